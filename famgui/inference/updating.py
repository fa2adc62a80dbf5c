"""Updates identities after a correction or a few new photos, without looking at the rest of the library."""

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints, FaceTable, Guesses
from famgui.domain.guesses import Question, QuestionKind
from famgui.domain.people import FaceReason
from famgui.inference import moves, questions
from famgui.inference.anchors import attach_names, corrected_people, pinned_faces, without_refused
from famgui.inference.arrays import dense
from famgui.inference.assignments import are_people, conclude
from famgui.inference.clustering import MAX_ROUNDS, MAX_UNSAMPLED, Identities, count_moved, identify
from famgui.inference.continuity import UNGROUPED, carry_ids, confirmed_persons, rows_of
from famgui.inference.dismissals import marked_reasons
from famgui.inference.features import FaceFeatures
from famgui.inference.focus import focus
from famgui.inference.groups import Groups
from famgui.inference.profiles import Profiles

# A face that has a person leaves them only for someone this likely.
MIN_CHANCE_TO_MOVE = 0.7


def update(faces: FaceTable, constraints: Constraints, previous: Guesses, changed: np.ndarray) -> Identities:
    """Only the rows `changed`, the others in their photos and their look-alikes may move."""
    changed, marked = np.asarray(changed, np.int64), marked_reasons(faces, constraints)
    confirmed = np.where(marked, NOBODY, confirmed_persons(faces, constraints))
    persons = without_refused(FaceFeatures(faces, constraints), np.where(marked, NOBODY, previous.persons))
    persons = np.where(confirmed != NOBODY, confirmed, persons)
    if (persons[changed] == NOBODY).sum() > max(MAX_UNSAMPLED, len(faces) / 2):
        return identify(faces, constraints, persons)
    confidences = np.where(persons == NOBODY, 0, previous.confidences).astype(np.float32)
    reasons = np.select([marked > 0, confirmed != NOBODY], [marked, FaceReason.CONFIRMED], previous.reasons)
    reasons = reasons.astype(np.int8)
    people = Profiles(faces, constraints, persons)
    part = focus(people, previous, changed, confirmed)
    rows = np.flatnonzero(part.rows & (marked == 0))
    if not len(rows):
        return Identities(
            persons, confidences, reasons, _unaffected(previous.questions, faces, part.scored, set())
        )

    features = FaceFeatures(faces.take(rows), constraints, people.all_in_company[rows])
    before, movable = persons[rows], part.movable[rows]
    singles = Groups.singles(features)
    pinned = pinned_faces(features, before, corrected_people(constraints) | set(features.tags[1].tolist()))
    groups = Groups(
        features, dense(np.where(before == NOBODY, singles.labels, len(rows) + dense(before))), pinned
    )
    # Faces that were set aside as look-alikes of a marked face stay out unless they are scored again.
    touched = np.flatnonzero(np.isin(rows, changed) | movable & (before == NOBODY))
    groups = _adjust(singles, groups, part.scored[rows], movable, touched, before != NOBODY)
    candidates = moves.score_faces(singles, groups, part.scored[rows])
    known = groups.total(before != NOBODY) > 1
    founded = are_people(groups) & (groups.total(movable) > 0) | (groups.owners != NOBODY)
    known |= groups.total((before != NOBODY) & ~movable) > 0
    assigned = conclude(candidates, known | founded, faces.take(np.flatnonzero(marked)))
    labels = np.where(
        movable | (before == NOBODY) & (groups.pinned != NOBODY), assigned.labels, groups.labels
    )
    labels[~movable & (before == NOBODY) & (assigned.labels == UNGROUPED)] = UNGROUPED
    after = carry_ids(labels, before, groups.pinned)
    after[(after < 0) & ~np.isin(after, before)] += min(int(persons.min()), 0)

    # A person who merged takes along their faces that were not looked at.
    updated = persons.copy()
    stayed = ~movable & (before != NOBODY) & (after != before)
    for old, new in sorted(set(zip(before[stayed].tolist(), after[stayed].tolist(), strict=True))):
        updated[persons == old] = new
    updated[rows] = after
    updated = np.where(
        confirmed != NOBODY, confirmed, without_refused(FaceFeatures(faces, constraints), updated)
    )
    fresh = part.scored[rows] & (movable | (after != before) | np.isin(rows, changed))
    confidences[rows[fresh]], reasons[rows[fresh]] = assigned.confidences[fresh], assigned.reasons[fresh]

    asked = questions.about_identities(
        candidates, assigned._replace(labels=labels, reasons=reasons[rows]), after, updated
    )
    asked += _unaffected(previous.questions, faces, part.scored | (updated != persons), set(after.tolist()))
    return Identities(updated, confidences, reasons, asked)


def _adjust(
    singles: Groups,
    groups: Groups,
    scored: np.ndarray,
    movable: np.ndarray,
    touched: np.ndarray,
    shown: np.ndarray,
) -> Groups:
    """The main loop for a few faces: they join people, found new ones, and their people may merge."""
    if not len(touched) and not movable.any():
        return groups
    least = groups.features.calibration.min_confidence
    for turn in range(MAX_ROUNDS):
        before, candidates = groups, moves.score_faces(singles, groups, scored)
        alone = groups.sizes[groups.labels] == 1
        sure = np.zeros(len(movable), bool)
        sure[candidates.pairs.a[candidates.chances > MIN_CHANCE_TO_MOVE]] = True
        groups = moves.assign(
            candidates, movable & (alone | sure), least if turn else max(least, MIN_CHANCE_TO_MOVE)
        )
        if not turn:
            groups = attach_names(moves.merge(groups, active=touched, shown=shown))
        elif not count_moved(before.labels, groups.labels):
            break
    return groups


def _unaffected(
    earlier: tuple[Question, ...], faces: FaceTable, scored: np.ndarray, seen: set[int]
) -> list[Question]:
    """The earlier questions about faces that were not scored again, and about people who were not seen."""
    about_faces = [question for question in earlier if question.face is not None]
    rows, found = rows_of(faces.ids, np.array([question.face for question in about_faces], np.int64))
    found[found] = ~scored[rows]
    pairs = [q for q in earlier if q.kind is QuestionKind.SAME_PERSON and not {q.person, q.other} <= seen]
    return pairs + [question for question, keep in zip(about_faces, found, strict=True) if keep]
