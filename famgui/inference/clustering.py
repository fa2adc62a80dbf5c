"""Groups faces into people by their own evidence, before the family is looked at."""

from typing import NamedTuple

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints, FaceTable
from famgui.domain.guesses import Question
from famgui.domain.people import FaceReason
from famgui.inference import moves, questions
from famgui.inference.anchors import attach_names, corrected_people, pinned_faces, without_refused
from famgui.inference.assignments import are_people, conclude
from famgui.inference.continuity import carry_ids
from famgui.inference.dismissals import marked_reasons
from famgui.inference.features import FaceFeatures
from famgui.inference.groups import Groups

MAX_ROUNDS = 4
# The share of faces that may still be moving when a large library counts as stable.
TOLERANCE = 0.005
# A library above this size starts from the people found in every eighth event, and takes only clear matches.
MAX_UNSAMPLED, SAMPLING, CLEAR_MATCH = 3000, 8, 0.85


class Identities(NamedTuple):
    """The arrays are (faces,), as in `Guesses`."""

    persons: np.ndarray
    confidences: np.ndarray
    reasons: np.ndarray
    questions: list[Question]


def identify(faces: FaceTable, constraints: Constraints, previous: np.ndarray) -> Identities:
    """Takes about linear time. `previous` (faces,) is each one's person from the last run."""
    reasons = marked_reasons(faces, constraints)
    persons, confidences = np.full(len(faces), NOBODY, np.int64), np.zeros(len(faces), np.float32)
    kept = np.flatnonzero(reasons == FaceReason.UNMATCHED)
    asked: list[Question] = []
    if len(kept):
        features = FaceFeatures(faces if len(kept) == len(faces) else faces.take(kept), constraints)
        previous, singles = without_refused(features, previous[kept]), Groups.singles(features)
        groups = cluster(singles, pinned_faces(features, previous, corrected_people(constraints)))
        candidates = moves.score_faces(singles, groups, np.ones(len(features), bool))
        assigned = conclude(candidates, are_people(groups), faces.take(np.flatnonzero(reasons)))
        persons[kept] = carry_ids(assigned.labels, previous, groups.pinned)
        confidences[kept], reasons[kept] = assigned.confidences, assigned.reasons
        asked = questions.about_identities(candidates, assigned, persons[kept], persons)
    return Identities(persons, confidences, reasons, asked)


def cluster(singles: Groups, pinned: np.ndarray) -> Groups:
    """Merges, splits and reassigns until almost nothing moves. `pinned` is (faces,), as in `Groups`."""
    features, everyone = singles.features, np.ones(len(pinned), bool)
    groups = _start(singles, pinned)
    for turn in range(MAX_ROUNDS):
        before = groups.labels
        groups = moves.merge(groups, turn)
        groups = moves.split(groups)
        groups = attach_names(groups)
        candidates = moves.score_faces(singles, groups, everyone)
        groups = moves.assign(candidates, everyone, features.calibration.min_confidence)
        if turn and count_moved(before, groups.labels) <= TOLERANCE * len(features):
            break
    return groups


def _start(singles: Groups, pinned: np.ndarray) -> Groups:
    """Every face by itself, apart from those pinned to one person and the regulars of a large library."""
    features, labels = singles.features, singles.labels.copy()
    if len(features) > MAX_UNSAMPLED:
        # Undated folders can be huge, so their photos are sampled one by one.
        rows = np.flatnonzero(features.occasions % SAMPLING == 0)
        if len(rows) > len(features) / 2:
            rows = np.flatnonzero(features.photos % SAMPLING == 0)[: len(features) // 2]
        sample = cluster(
            Groups.singles(FaceFeatures(features.faces.take(rows), features.constraints)), pinned[rows]
        )
        labels[rows] = len(features) + sample.labels
        pinned = pinned.copy()
        pinned[rows] = np.where(np.isin(sample.pinned, pinned), pinned[rows], sample.pinned)
    groups = singles.regrouped(labels).pinning(pinned)
    if len(groups) == len(features):
        return groups
    everyone = np.ones(len(features), bool)
    return moves.assign(
        moves.score_faces(singles, groups, everyone), groups.sizes[groups.labels] == 1, CLEAR_MATCH
    )


def count_moved(before: np.ndarray, after: np.ndarray) -> int:
    """How many faces are not with most of their earlier group. Both labellings are (faces,)."""
    return int((carry_ids(after, before + 1, np.full(len(after), NOBODY)) != before + 1).sum())
