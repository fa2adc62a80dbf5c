"""Review's questions about what the family model is unsure of."""

from collections.abc import Mapping, Set

import numpy as np

from famgui.domain.guesses import PersonGuess, Question, QuestionKind, ReasonKind
from famgui.domain.people import FaceReason
from famgui.domain.roles import GENERATION, Role, Tie, TieKind
from famgui.inference.energy import BIRTH_SLACK
from famgui.inference.family.households import Households
from famgui.inference.family.joins import Joins
from famgui.inference.family.members import Members
from famgui.inference.family.roles import Roles
from famgui.inference.family.rows import ROW_CHANCE
from famgui.inference.profiles import Profiles

# All set by judgement. A question must have this chance of either answer.
MIN_CHANCE_TO_ASK = 0.1
# What a wrong tie, and each face with a wrong role, cost beside a face with the wrong person.
TIE_WORTH, ROLE_WORTH = 2.0, 0.25
MAX_TIE_QUESTIONS, MAX_LEAD_TO_ASK = 8, 0.45
# Nobody is asked to be the parent of someone who does not seem this many years younger.
MIN_PARENT_GAP = 10.0
PLAIN_GENDER = 0.8  # a role is not asked about if the face contradicts its gender this surely
# The chance from which Review asks about a tie or role that is kept for someone named.
DISPUTED = 0.75
BEFORE_BIRTH_CONFIDENCE = 0.2


def faces_before_birth(people: Profiles) -> np.ndarray:
    """The rows of faces dated before the birth that the user gave. The person or the date is wrong."""
    births = people.constraints.births
    born = np.array([births.get(person, -np.inf) for person in people.ids.tolist()])
    return people.rows[people.face_years < born[people.who] - BIRTH_SLACK]


def about_faces(
    people: Profiles, rows: np.ndarray, confidences: np.ndarray, reasons: np.ndarray
) -> list[Question]:
    """Those of `rows` that are from before their person's birth, or that only the family speaks for."""
    early = np.isin(rows, faces_before_birth(people))
    joined = (reasons[rows] == FaceReason.FITS_THE_FAMILY) & (confidences[rows] < 1 - MIN_CHANCE_TO_ASK)
    return [
        Question(
            QuestionKind.IS_PERSON,
            int(people.persons[row]),
            face=int(people.faces.ids[row]),
            settles=1 - float(confidences[row]),
        )
        for row in rows[early | joined].tolist()
    ]


def about_joins(members: Members, joins: Joins, strangers: Set[int]) -> list[Question]:
    ids, questions = members.ids, []
    for smaller, larger, chance in zip(*(column.tolist() for column in joins), strict=True):
        gain = chance * int(members.people.sizes[members.indices[smaller]])
        if chance > MIN_CHANCE_TO_ASK and ids[smaller] in strangers:
            face = int(members.people.covers[members.indices[smaller]])
            questions.append(Question(QuestionKind.IS_PERSON, ids[larger], face=face, settles=gain))
        elif chance > MIN_CHANCE_TO_ASK:
            questions.append(Question(QuestionKind.SAME_PERSON, ids[larger], ids[smaller], settles=gain))
    return questions


def about_row(members: Members, row: list[tuple[int, int]]) -> Question:
    """Each join is worth its faces, and the two parent ties of the duplicate that it removes."""
    sizes = members.people.sizes[members.indices]
    gain = ROW_CHANCE * sum(min(sizes[young], sizes[grown]) + 2 * TIE_WORTH for young, grown in row)
    pairs = tuple((members.ids[young], members.ids[grown]) for young, grown in row)
    return Question(QuestionKind.SAME_PEOPLE, *pairs[0], settles=float(gain), pairs=pairs)


def about_ties(households: Households, strangers: Set[int]) -> list[Question]:
    """Doubtful parents, by how many wrong ties the answer is expected to mend in the whole tree."""
    members, trees = households.members, households.trees
    known = ~np.isin(members.ids, list(strangers))
    chances = trees.mean(trees.is_parent)
    # Ties matter less the further they are from the household.
    nearness = 0.2 + 0.8 * np.maximum.outer(*[households.chances.sum(0)] * 2)
    parents, children = np.nonzero((np.abs(chances - 0.5) < 0.49) & np.outer(known, known))
    holds, chance = trees.is_parent[:, parents, children].astype(float), chances[parents, children]
    # (asked, affected): the chance that both ties hold, and that only the affected one does.
    both = holds.T @ (holds * trees.chances[:, None])
    only = chance - both
    before = chance * (1 - chance)
    after = both * (1 - both / chance[:, None]) + only * (1 - only / (1 - chance[:, None]))
    gains = TIE_WORTH * 2 * (before - after) @ nearness[parents, children]
    plausible = members.line.gaps[parents, children] > MIN_PARENT_GAP
    best: list[int] = []
    for k in np.argsort(-gains, kind="stable").tolist():
        # An answer about one of a parent's children mostly answers for the rest.
        is_new = parents[k] not in parents[best] and children[k] not in children[best]
        if plausible[k] and is_new and abs(chance[k] - 0.5) < MAX_LEAD_TO_ASK:
            best.append(k)
    return [
        Question(
            QuestionKind.HAS_TIE,
            members.ids[parents[k]],
            members.ids[children[k]],
            tie=TieKind.PARENT,
            settles=float(gains[k]),
        )
        for k in best[:MAX_TIE_QUESTIONS]
    ]


def about_kept_ties(
    households: Households, likely: Mapping[Tie, float], shown: Mapping[Tie, float]
) -> list[Question]:
    """Where the ties of someone named stay as they were, although the trees now speak against that."""
    members, placing, index = households.members, households.placing, households.members.index
    settled, facts = members.people.constraints.settled, members.people.constraints.skeleton()
    chances = households.trees.mean(households.trees.is_parent)
    wrong = {tie: chance for tie, chance in likely.items() if tie not in shown and facts.admits(tie)}
    wrong |= {
        tie: 1 - chances[index[tie.first], index[tie.second]]
        for tie in shown
        if tie.first in index and tie.second in index
    }
    # A grandparent must be on one side of the family, but only the user knows on which.
    wrong |= {tie: DISPUTED for tie in placing.required if shown.get(tie, 1) < DISPUTED}
    best: list[Tie] = []
    for tie in sorted(wrong, key=lambda tie: -wrong[tie]):
        is_new = all(tie.second != other.second for other in best)
        if tie.kind is TieKind.PARENT and wrong[tie] >= DISPUTED and settled & {*tie[1:]} and is_new:
            best.append(tie)
    return [
        Question(
            QuestionKind.HAS_TIE, tie.first, tie.second, tie=tie.kind, settles=TIE_WORTH * float(wrong[tie])
        )
        for tie in best[:MAX_TIE_QUESTIONS]
    ]


def about_kept_roles(fresh: Mapping[int, PersonGuess], shown: Mapping[int, PersonGuess]) -> list[Question]:
    """Where the role of someone named stays as it was, although another now seems right."""
    return [
        Question(QuestionKind.HAS_ROLE, person, role=guess.role, settles=TIE_WORTH * guess.confidence)
        for person, guess in fresh.items()
        if guess.role and guess.role is not shown[person].role and guess.confidence >= DISPUTED
    ]


def about_roles(roles: Roles) -> list[Question]:
    """The household's own roles, where the tree leaves them open. Nobody is asked if a man is the mother."""
    people = roles.households.members.people
    return [
        Question(
            QuestionKind.HAS_ROLE,
            person,
            role=role,
            settles=float(ROLE_WORTH * people.sizes[people.index[person]] * min(confidence, 1 - confidence)),
        )
        for person, (role, confidence, reason) in roles.guesses.items()
        if role in GENERATION and person in people.index and reason.kind is not ReasonKind.FOLLOWS_FROM_TIE
        if MIN_CHANCE_TO_ASK < confidence < 1 - MIN_CHANCE_TO_ASK
        if role is Role.CHILD
        or abs(people.male[people.index[person]] - roles.male[person]) < 1 - PLAIN_GENDER
    ]
