"""Who is who and each person's role, inferred together. docs/inference.md describes the model."""

from dataclasses import replace

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints, FaceTable, Guesses
from famgui.domain.people import FaceReason, Question, QuestionKind
from famgui.inference import moves, questions
from famgui.inference.anchors import attach_names, corrected_people, pinned_faces, without_refused
from famgui.inference.arrays import dense
from famgui.inference.assignments import Assignments, are_people, conclude
from famgui.inference.continuity import UNGROUPED, carry_ids, confirmed_persons, rows_of
from famgui.inference.dismissals import marked_reasons
from famgui.inference.features import FaceFeatures
from famgui.inference.focus import focus
from famgui.inference.groups import Groups
from famgui.inference.profiles import Profiles
from famgui.inference.roles import find_family

MAX_ROUNDS = 4
# The share of faces that may still be moving when a large library counts as stable.
TOLERANCE = 0.002
# A library above this size starts from the people found in every eighth event, placing only plain matches.
MAX_UNSAMPLED, SAMPLING, CLEAR_MATCH = 3000, 8, 0.85
# In a refresh, a face that has a person leaves them only for someone this likely.
MIN_CHANCE_TO_MOVE = 0.7


def cluster(singles: Groups, pinned: np.ndarray) -> Groups:
    """The main loop: identities and roles improve each other until nothing moves."""
    features, everyone = singles.features, np.ones(len(pinned), bool)
    groups = _start(singles, pinned)
    for turn in range(MAX_ROUNDS):
        before = groups.labels
        groups = moves.merge(groups, turn)
        groups = moves.split(groups)
        groups = attach_names(groups)
        candidates = moves.score_faces(singles, groups, everyone)
        groups = moves.assign(candidates, everyone, features.calibration.min_confidence)
        if turn and _moved(before, groups.labels) <= TOLERANCE * len(features):
            break
        groups = _with_roles(groups)
    return groups


def _start(singles: Groups, pinned: np.ndarray) -> Groups:
    """Every face by itself, apart from those held to one person and the regulars of a large library."""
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


def _moved(before: np.ndarray, after: np.ndarray) -> int:
    """How many faces are not with most of their earlier group."""
    return int((carry_ids(after, before + 1, np.full(len(after), NOBODY)) != before + 1).sum())


def _with_roles(groups: Groups) -> Groups:
    """Chooses roles over the people so far, and notes who competes for a parent's."""
    labels = np.where(are_people(groups)[groups.labels], groups.labels, UNGROUPED)
    persons = carry_ids(labels, np.full(len(labels), NOBODY), groups.pinned)
    people = Profiles(groups.features.faces, groups.features.constraints, persons)
    by_person, claims = np.zeros((len(people), 2)), np.zeros((len(persons), 2))
    for index, claim in find_family(people).claims.items():
        by_person[index] = claim
    claims[people.rows] = by_person[people.who]
    return replace(groups, claims=claims)


def infer(faces: FaceTable, constraints: Constraints, previous: np.ndarray) -> Guesses:
    """Full inference, in about linear time. `previous` is each row's person from the last run."""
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
        asked = _ask(candidates, assigned, persons[kept], persons)
    return _guesses(Profiles(faces, constraints, persons), confidences, reasons, asked)


def refresh(faces: FaceTable, constraints: Constraints, previous: Guesses, changed: np.ndarray) -> Guesses:
    """The quick update after a correction or some new photos, whose rows are `changed`.

    Only those faces, the others in their photos and their look-alikes may move, and only their people merge.
    """
    changed, marked = np.asarray(changed, np.int64), marked_reasons(faces, constraints)
    confirmed = np.where(marked, NOBODY, confirmed_persons(faces, constraints))
    persons = without_refused(FaceFeatures(faces, constraints), np.where(marked, NOBODY, previous.persons))
    persons = np.where(confirmed != NOBODY, confirmed, persons)
    if (persons[changed] == NOBODY).sum() > max(MAX_UNSAMPLED, len(faces) / 2):
        return infer(faces, constraints, persons)
    confidences = np.where(persons == NOBODY, 0, previous.confidences).astype(np.float32)
    reasons = np.select([marked > 0, confirmed != NOBODY], [marked, FaceReason.CONFIRMED], previous.reasons)
    reasons = reasons.astype(np.int8)
    people = Profiles(faces, constraints, persons)
    part = focus(people, previous, changed, confirmed)
    rows = np.flatnonzero(part.rows & (marked == 0))
    if not len(rows):
        return _guesses(people, confidences, reasons, [])

    features, before, movable = FaceFeatures(faces.take(rows), constraints), persons[rows], part.movable[rows]
    singles = Groups.singles(features)
    pinned = pinned_faces(features, before, corrected_people(constraints) | set(features.tags[1].tolist()))
    groups = Groups(
        features, dense(np.where(before == NOBODY, singles.labels, len(rows) + dense(before))), pinned
    )
    # Faces that were set aside as look-alikes of a marked face stay out unless they are weighed again.
    touched = np.flatnonzero(np.isin(rows, changed) | movable & (before == NOBODY))
    groups = _adjust(singles, groups, part.scored[rows], movable, touched)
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

    asked = _ask(candidates, assigned._replace(labels=labels, reasons=reasons[rows]), after, updated)
    asked += _unaffected(previous.questions, faces, part.scored | (updated != persons), set(after.tolist()))
    if not np.array_equal(updated, persons):
        people = Profiles(faces, constraints, updated)
    return _guesses(people, confidences, reasons, asked)


def _adjust(
    singles: Groups, groups: Groups, scored: np.ndarray, movable: np.ndarray, touched: np.ndarray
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
            groups = attach_names(moves.merge(groups, active=touched))
        elif not _moved(before.labels, groups.labels):
            break
    return groups


def _unaffected(
    earlier: tuple[Question, ...], faces: FaceTable, scored: np.ndarray, seen: set[int]
) -> list[Question]:
    """The earlier questions about faces that were not weighed again, and about people who were not seen."""
    about_faces = [question for question in earlier if question.face is not None]
    rows, found = rows_of(faces.ids, np.array([question.face for question in about_faces], np.int64))
    found[found] = ~scored[rows]
    pairs = [q for q in earlier if q.kind is QuestionKind.SAME_PERSON and not {q.person, q.other} <= seen]
    return pairs + [question for question, keep in zip(about_faces, found, strict=True) if keep]


def _ask(
    candidates: moves.Candidates, assigned: Assignments, persons: np.ndarray, everyone: np.ndarray
) -> list[Question]:
    """`persons` follows the faces that were weighed, and `everyone` the whole library."""
    groups = candidates.pairs.second
    person_of, sizes = np.full(len(groups), NOBODY), np.zeros(len(groups))
    person_of[groups.labels[persons != NOBODY]] = persons[persons != NOBODY]
    ids, counts = np.unique(everyone, return_counts=True)
    rows, found = rows_of(ids, person_of)
    sizes[found] = counts[rows]
    return questions.about_faces(candidates, assigned, person_of) + questions.about_people(
        groups, person_of, sizes
    )


def _guesses(
    people: Profiles, confidences: np.ndarray, reasons: np.ndarray, asked: list[Question]
) -> Guesses:
    if not len(people):
        return Guesses(people.persons, confidences, reasons, {})
    family = find_family(people)
    queue = questions.queue(asked + family.questions(), people.constraints, set(people.index))
    return Guesses(
        people.persons, confidences, reasons, family.guesses(), dict.fromkeys(family.ties, 1.0), queue
    )
