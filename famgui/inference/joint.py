"""Who is who and each person's role, inferred together. docs/inference.md describes the model."""

from dataclasses import replace

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints, FaceTable, Guesses
from famgui.domain.people import FaceReason, Question, QuestionKind
from famgui.inference import moves, questions
from famgui.inference.anchors import attach_names, held_faces, spoken_of, without_refused
from famgui.inference.arrays import dense
from famgui.inference.continuity import UNGROUPED, carry_ids, confirmed_persons, rows_of
from famgui.inference.cues import Cues
from famgui.inference.dismissals import marked_reasons
from famgui.inference.focus import focus
from famgui.inference.groups import Groups
from famgui.inference.placement import Placement, are_people, place
from famgui.inference.profiles import Profiles
from famgui.inference.roles import find_family

MOST_ROUNDS = 4
# The share of faces that may still be moving when a large library counts as stable.
RESTLESS = 0.002
# A library above this size starts from the people found in every eighth event, placing only plain matches.
DIRECT, SAMPLING, PLAIN = 3000, 8, 0.85
# In a refresh, a face that has a person leaves them only for someone this likely.
CONVINCED = 0.7


def settle(singles: Groups, held: np.ndarray) -> Groups:
    """The main loop: identities and roles improve each other until nothing moves."""
    cues, everyone = singles.cues, np.ones(len(held), bool)
    groups = _start(singles, held)
    for turn in range(MOST_ROUNDS):
        before = groups.labels
        groups = moves.merge(groups, turn)
        groups = moves.split(groups)
        groups = attach_names(groups)
        options = moves.weigh(singles, groups, everyone)
        groups = moves.assign(options, everyone, cues.calibration.least_confidence)
        if turn and _moved(before, groups.labels) <= RESTLESS * len(cues):
            break
        groups = _with_roles(groups)
    return groups


def _start(singles: Groups, held: np.ndarray) -> Groups:
    """Every face by itself, apart from those held to one person and the regulars of a large library."""
    cues, labels = singles.cues, singles.labels.copy()
    if len(cues) > DIRECT:
        # Undated folders can be huge, so their photos are sampled one by one.
        rows = np.flatnonzero(cues.occasions % SAMPLING == 0)
        if len(rows) > len(cues) / 2:
            rows = np.flatnonzero(cues.photos % SAMPLING == 0)[: len(cues) // 2]
        sample = settle(Groups.singles(Cues(cues.faces.take(rows), cues.said)), held[rows])
        labels[rows] = len(cues) + sample.labels
        held = held.copy()
        held[rows] = np.where(np.isin(sample.held, held), held[rows], sample.held)
    groups = singles.regrouped(labels).holding(held)
    if len(groups) == len(cues):
        return groups
    everyone = np.ones(len(cues), bool)
    return moves.assign(moves.weigh(singles, groups, everyone), groups.sizes[groups.labels] == 1, PLAIN)


def _moved(before: np.ndarray, after: np.ndarray) -> int:
    """How many faces are not with most of their earlier group."""
    return int((carry_ids(after, before + 1, np.full(len(after), NOBODY)) != before + 1).sum())


def _with_roles(groups: Groups) -> Groups:
    """Chooses roles over the people so far, and notes who competes for a parent's."""
    labels = np.where(are_people(groups)[groups.labels], groups.labels, UNGROUPED)
    persons = carry_ids(labels, np.full(len(labels), NOBODY), groups.held)
    people = Profiles(groups.cues.faces, groups.cues.said, persons)
    by_person, claims = np.zeros((len(people), 2)), np.zeros((len(persons), 2))
    for index, claim in find_family(people).claims.items():
        by_person[index] = claim
    claims[people.rows] = by_person[people.who]
    return replace(groups, claims=claims)


def infer(faces: FaceTable, said: Constraints, previous: np.ndarray) -> Guesses:
    """Full inference, in about linear time. `previous` is each row's person from the last run."""
    reasons = marked_reasons(faces, said)
    persons, confidences = np.full(len(faces), NOBODY, np.int64), np.zeros(len(faces), np.float32)
    kept = np.flatnonzero(reasons == FaceReason.UNMATCHED)
    asked: list[Question] = []
    if len(kept):
        cues = Cues(faces if len(kept) == len(faces) else faces.take(kept), said)
        previous, singles = without_refused(cues, previous[kept]), Groups.singles(cues)
        groups = settle(singles, held_faces(cues, previous, spoken_of(said)))
        options = moves.weigh(singles, groups, np.ones(len(cues), bool))
        placed = place(options, are_people(groups), faces.take(np.flatnonzero(reasons)))
        persons[kept] = carry_ids(placed.labels, previous, groups.held)
        confidences[kept], reasons[kept] = placed.confidences, placed.reasons
        asked = _ask(options, placed, persons[kept], persons)
    return _guesses(Profiles(faces, said, persons), confidences, reasons, asked)


def refresh(faces: FaceTable, said: Constraints, previous: Guesses, changed: np.ndarray) -> Guesses:
    """The quick update after a correction or some new photos, whose rows are `changed`.

    Only those faces, the others in their photos and their look-alikes may move, and only their people merge.
    """
    changed, marked = np.asarray(changed, np.int64), marked_reasons(faces, said)
    confirmed = np.where(marked, NOBODY, confirmed_persons(faces, said))
    persons = without_refused(Cues(faces, said), np.where(marked, NOBODY, previous.persons))
    persons = np.where(confirmed != NOBODY, confirmed, persons)
    if (persons[changed] == NOBODY).sum() > max(DIRECT, len(faces) / 2):
        return infer(faces, said, persons)
    confidences = np.where(persons == NOBODY, 0, previous.confidences).astype(np.float32)
    reasons = np.select([marked > 0, confirmed != NOBODY], [marked, FaceReason.CONFIRMED], previous.reasons)
    reasons = reasons.astype(np.int8)
    people = Profiles(faces, said, persons)
    part = focus(people, previous, changed, confirmed)
    rows = np.flatnonzero(part.rows & (marked == 0))
    if not len(rows):
        return _guesses(people, confidences, reasons, [])

    cues, before, movable = Cues(faces.take(rows), said), persons[rows], part.movable[rows]
    singles = Groups.singles(cues)
    held = held_faces(cues, before, spoken_of(said) | set(cues.tags[1].tolist()))
    groups = Groups(cues, dense(np.where(before == NOBODY, singles.labels, len(rows) + dense(before))), held)
    # Faces that were set aside as look-alikes of a marked face stay out unless they are weighed again.
    touched = np.flatnonzero(np.isin(rows, changed) | movable & (before == NOBODY))
    groups = _adjust(singles, groups, part.weighed[rows], movable, touched)
    options = moves.weigh(singles, groups, part.weighed[rows])
    known = groups.total(before != NOBODY) > 1
    founded = are_people(groups) & (groups.total(movable) > 0) | (groups.owners != NOBODY)
    known |= groups.total((before != NOBODY) & ~movable) > 0
    placed = place(options, known | founded, faces.take(np.flatnonzero(marked)))
    labels = np.where(movable | (before == NOBODY) & (groups.held != NOBODY), placed.labels, groups.labels)
    labels[~movable & (before == NOBODY) & (placed.labels == UNGROUPED)] = UNGROUPED
    after = carry_ids(labels, before, groups.held)
    after[(after < 0) & ~np.isin(after, before)] += min(int(persons.min()), 0)

    # A person who merged takes along their faces that were not looked at.
    updated = persons.copy()
    stayed = ~movable & (before != NOBODY) & (after != before)
    for old, new in sorted(set(zip(before[stayed].tolist(), after[stayed].tolist(), strict=True))):
        updated[persons == old] = new
    updated[rows] = after
    updated = np.where(confirmed != NOBODY, confirmed, without_refused(Cues(faces, said), updated))
    fresh = part.weighed[rows] & (movable | (after != before) | np.isin(rows, changed))
    confidences[rows[fresh]], reasons[rows[fresh]] = placed.confidences[fresh], placed.reasons[fresh]

    asked = _ask(options, placed._replace(labels=labels, reasons=reasons[rows]), after, updated)
    asked += _unaffected(previous.questions, faces, part.weighed | (updated != persons), set(after.tolist()))
    if not np.array_equal(updated, persons):
        people = Profiles(faces, said, updated)
    return _guesses(people, confidences, reasons, asked)


def _adjust(
    singles: Groups, groups: Groups, weighed: np.ndarray, movable: np.ndarray, touched: np.ndarray
) -> Groups:
    """The main loop for a few faces: they join people, found new ones, and their people may merge."""
    if not len(touched) and not movable.any():
        return groups
    least = groups.cues.calibration.least_confidence
    for turn in range(MOST_ROUNDS):
        before, options = groups, moves.weigh(singles, groups, weighed)
        alone = groups.sizes[groups.labels] == 1
        convinced = np.zeros(len(movable), bool)
        convinced[options.pairs.a[options.chances > CONVINCED]] = True
        groups = moves.assign(
            options, movable & (alone | convinced), least if turn else max(least, CONVINCED)
        )
        if not turn:
            groups = attach_names(moves.merge(groups, active=touched))
        elif not _moved(before.labels, groups.labels):
            break
    return groups


def _unaffected(
    earlier: tuple[Question, ...], faces: FaceTable, weighed: np.ndarray, seen: set[int]
) -> list[Question]:
    """The earlier questions about faces that were not weighed again, and about people who were not seen."""
    about_faces = [question for question in earlier if question.face is not None]
    rows, found = rows_of(faces.ids, np.array([question.face for question in about_faces], np.int64))
    found[found] = ~weighed[rows]
    pairs = [q for q in earlier if q.kind is QuestionKind.SAME_PERSON and not {q.person, q.other} <= seen]
    return pairs + [question for question, apt in zip(about_faces, found, strict=True) if apt]


def _ask(
    options: moves.Options, placed: Placement, persons: np.ndarray, everyone: np.ndarray
) -> list[Question]:
    """`persons` follows the faces that were weighed, and `everyone` the whole library."""
    groups = options.pairs.second
    person_of, sizes = np.full(len(groups), NOBODY), np.zeros(len(groups))
    person_of[groups.labels[persons != NOBODY]] = persons[persons != NOBODY]
    ids, counts = np.unique(everyone, return_counts=True)
    rows, found = rows_of(ids, person_of)
    sizes[found] = counts[rows]
    return questions.about_faces(options, placed, person_of) + questions.about_people(
        groups, person_of, sizes
    )


def _guesses(
    people: Profiles, confidences: np.ndarray, reasons: np.ndarray, asked: list[Question]
) -> Guesses:
    if not len(people):
        return Guesses(people.persons, confidences, reasons, {})
    family = find_family(people)
    queue = questions.queue(asked + family.questions(), people.said, set(people.index))
    return Guesses(
        people.persons, confidences, reasons, family.guesses(), dict.fromkeys(family.ties, 1.0), queue
    )
