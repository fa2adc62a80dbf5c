"""Faces that the user marked as a stranger or as not a face, and the faces that are like them."""

from collections.abc import Set

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints, FaceTable
from famgui.domain.people import FaceReason
from famgui.inference.arrays import nearest, ratio, row_dots, unit
from famgui.inference.continuity import rows_of
from famgui.inference.features import FaceFeatures
from famgui.inference.groups import Groups

# Set by judgement. A stranger is recognised at this many standard deviations of unrelated faces' cosine.
STRANGER_LIKENESS = 4.3
# A picture on a wall is the same picture every time, unlike the person in it.
PICTURE_DEGREE = 0.36
# How much more like the marked face than like its own group a face must be to leave that group.
LEAD = 0.12
# One marked face takes at most this many others along as a whole group.
FOLLOWING = 5


def _rows(faces: FaceTable, ids: Set[int]) -> np.ndarray:
    return rows_of(faces.ids, np.sort(np.fromiter(ids, np.int64)))[0]


def marked_reasons(faces: FaceTable, constraints: Constraints) -> np.ndarray:
    """(faces,) each one's reason if the user dismissed it, and otherwise UNMATCHED, which is 0."""
    reasons = np.zeros(len(faces), np.int8)
    reasons[_rows(faces, constraints.strangers)] = FaceReason.LIKE_STRANGER
    reasons[_rows(faces, constraints.not_faces)] = FaceReason.LIKE_NOT_A_FACE
    return reasons


def lookalike_reasons(groups: Groups, dismissed: FaceTable) -> np.ndarray:
    """(faces,) the same for the faces of `groups` that are like a dismissed one."""
    constraints, reasons = groups.features.constraints, np.zeros(len(groups.features), np.int8)
    stranger = STRANGER_LIKENESS * groups.features.calibration.stranger_spread
    picture = float(groups.features.calibration.plainly_alike(PICTURE_DEGREE))
    for ids, least, following, reason in (
        (constraints.strangers, stranger, FOLLOWING, FaceReason.LIKE_STRANGER),
        (constraints.not_faces, picture, len(reasons), FaceReason.LIKE_NOT_A_FACE),
    ):
        if len(rows := _rows(dismissed, ids)):
            reasons[_like(groups, FaceFeatures(dismissed.take(rows), constraints), least, following)] = reason
    return reasons


def _like(groups: Groups, marked: FaceFeatures, least: float, following: int) -> np.ndarray:
    features, labels = groups.features, groups.labels
    found, cosines = (column[:, 0] for column in nearest(features.embeddings, unit(marked.embeddings), 1))
    cosines = cosines / features.clarity
    # A marked reflection must not take the real face beside it along.
    alike = (cosines >= least) & (features.faces.photos != marked.faces.photos[found])
    own = (
        row_dots(features.embeddings, np.arange(len(features)), groups.embeddings, labels) / features.clarity
        - features.clarity
    )
    own = ratio(own, groups.sums.weight[labels] - features.clarity)
    examples = np.bincount(np.unique((labels * len(marked) + found)[alike]) // len(marked), None, len(groups))
    whole = (groups.total(alike) > groups.sizes / 2) & (groups.sizes <= following * examples)
    whole &= (groups.total(cosines - own + LEAD) > 0) & (groups.owners == NOBODY)
    return (whole[labels] | alike & (cosines > own + LEAD)) & (groups.pinned == NOBODY)
