"""Faces that the user marked as a stranger or as not a face, and the faces that are like them."""

from collections.abc import Set

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints, FaceTable
from famgui.domain.people import FaceReason
from famgui.inference.arrays import nearest, ratio, row_dots, unit
from famgui.inference.continuity import rows_of
from famgui.inference.cues import Cues
from famgui.inference.groups import Groups

# Set by judgement. A stranger is known again at this many standard deviations of unrelated faces' cosine.
STRANGER_LIKENESS = 4.3
# A picture on a wall is the same picture every time, unlike the person in it.
PICTURE_DEGREE = 0.36
# How much more like the marked face than like its own group a face must be to leave that group.
LEAD = 0.12
# One marked face takes at most this many others along as a whole group.
FOLLOWING = 5


def _rows(faces: FaceTable, ids: Set[int]) -> np.ndarray:
    return rows_of(faces.ids, np.sort(np.fromiter(ids, np.int64)))[0]


def marked_reasons(faces: FaceTable, said: Constraints) -> np.ndarray:
    """Each row's reason if the user dismissed it, and otherwise UNMATCHED, which is 0."""
    reasons = np.zeros(len(faces), np.int8)
    reasons[_rows(faces, said.strangers)] = FaceReason.LIKE_STRANGER
    reasons[_rows(faces, said.not_faces)] = FaceReason.LIKE_NOT_A_FACE
    return reasons


def lookalike_reasons(groups: Groups, dismissed: FaceTable) -> np.ndarray:
    """The same for the faces of `groups` that are like a dismissed one."""
    said, reasons = groups.cues.said, np.zeros(len(groups.cues), np.int8)
    stranger = STRANGER_LIKENESS * groups.cues.calibration.stranger_spread
    picture = float(groups.cues.calibration.plainly_alike(PICTURE_DEGREE))
    for ids, least, following, reason in (
        (said.strangers, stranger, FOLLOWING, FaceReason.LIKE_STRANGER),
        (said.not_faces, picture, len(reasons), FaceReason.LIKE_NOT_A_FACE),
    ):
        if len(rows := _rows(dismissed, ids)):
            reasons[_like(groups, Cues(dismissed.take(rows), said), least, following)] = reason
    return reasons


def _like(groups: Groups, marked: Cues, least: float, following: int) -> np.ndarray:
    cues, labels = groups.cues, groups.labels
    found, cosines = (column[:, 0] for column in nearest(cues.looks, unit(marked.looks), 1))
    cosines = cosines / cues.clarity
    # A marked reflection must not take the real face beside it along.
    alike = (cosines >= least) & (cues.faces.photos != marked.faces.photos[found])
    own = row_dots(cues.looks, np.arange(len(cues)), groups.looks, labels) / cues.clarity - cues.clarity
    own = ratio(own, groups.tally.weight[labels] - cues.clarity)
    examples = np.bincount(np.unique((labels * len(marked) + found)[alike]) // len(marked), None, len(groups))
    whole = (groups.total(alike) > groups.sizes / 2) & (groups.sizes <= following * examples)
    whole &= (groups.total(cosines - own + LEAD) > 0) & (groups.owners == NOBODY)
    return (whole[labels] | alike & (cosines > own + LEAD)) & (groups.held == NOBODY)
