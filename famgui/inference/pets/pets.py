"""From groups of animals to pets: who recurs, who keeps which id, and what is worth asking."""

from collections import Counter
from collections.abc import Iterator
from itertools import count

import numpy as np
from scipy.special import expit

from famgui.domain.evidence import NOBODY, Guesses
from famgui.domain.guesses import PersonGuess, Question, QuestionKind
from famgui.domain.people import FaceReason
from famgui.domain.pets import AnimalTable, PetConstraints
from famgui.inference.pets.grouping import PARAMETERS, Groups, Parameters, clustered

# These are judgements.
FEWEST_DAYS = 3  # since two strangers that look alike make two
FEWEST_PHOTOS = 3  # of a pet. It grows with the library, as look-alikes among strangers add up
ONE_DAY_FACTOR = 5  # times as many photos make a pet of an animal seen on one day, and half that on two
DISMISSED_SHARE = 0.25  # of a group, from which all of it is set aside
SOFTNESS = 0.06  # of likeness, which changes the odds by a factor of e
LEAST_CHANCE, MOST_QUESTIONS = 0.03, 60
LEAST_DOUBT = 0.2  # from which a guess is asked about
HALF_A_DAY = 0.5 / 365.25  # in years. A longer gap parts two days
_DISMISSED = -1  # stands for a pet, so that dismissed animals are kept from the others as rejected ones are


def infer(
    table: AnimalTable, said: PetConstraints, previous: np.ndarray, parameters: Parameters = PARAMETERS
) -> Guesses:
    """`previous`, (n,), is whom each animal was taken for, so that pets keep their ids."""
    persons, confidences = np.full(len(table), NOBODY, np.int64), np.zeros(len(table), np.float32)
    reasons, doubts = np.full(len(table), FaceReason.UNMATCHED, np.int8), np.zeros(len(table))
    if not len(table):
        return Guesses(persons, confidences, reasons, {})
    faces = table.ids.tolist()
    owners = np.array([said.pet_of.get(face, NOBODY) for face in faces], np.int64)
    denied = {pet for _face, pet in said.not_pet}
    pets = np.array(sorted({_DISMISSED, *said.pet_of.values(), *said.lives, *denied}))
    groups = Groups.singles(table, owners, _barred(table, said, owners, pets), pets)
    groups = clustered(groups, table.photos, parameters)
    groups = groups.take(np.argsort(-groups.sizes, kind="stable"))
    ids, people = np.full(len(groups), NOBODY, np.int64), {}
    taken, new_ids = {NOBODY, *owners.tolist()}, count(-1, -1)
    for group, members in enumerate(groups.members):
        dismissed = [said.dismissed[faces[row]] for row in members if faces[row] in said.dismissed]
        rows = np.array([row for row in members if faces[row] not in said.dismissed], np.int64)
        if len(dismissed) >= DISMISSED_SHARE * len(members):
            reasons[rows] = dismissed[0]
            continue
        if not groups.owners[group] and not _recurs(table, rows):
            continue
        rows = _once_a_photo(table, rows, owners[rows] != NOBODY)
        barred = set(pets[groups.barred[group]].tolist())
        earlier = (pet for pet, _count in Counter(previous[rows].tolist()).most_common())
        free = (pet for pet in earlier if pet not in taken and pet not in barred)
        ids[group] = persons[rows] = pet = int(groups.owners[group]) or next(free, 0) or next(new_ids)
        taken.add(pet)
        typical = _typicality(table.embeddings[rows], parameters.centring)
        # Without the credit, as an export may take a sure guess unseen.
        confidences[rows], reasons[rows] = _chance(typical, False, parameters), FaceReason.LOOKS_ALIKE
        doubts[rows] = 1 - _chance(typical, True, parameters)
        cover = rows[np.argmax(typical + 0.2 * np.sqrt(table.areas[rows]))]
        people[pet] = PersonGuess(cover=faces[cover])
    asked = [*_about_groups(table, said, groups, ids, reasons, parameters)]
    for row in np.flatnonzero((owners == NOBODY) & (doubts > LEAST_DOUBT)):
        doubt = float(doubts[row])
        asked.append(Question(QuestionKind.IS_PERSON, int(persons[row]), face=faces[row], settles=doubt))
    asked.sort(key=lambda question: -question.settles)
    return Guesses(persons, confidences, reasons, people, questions=tuple(asked[:MOST_QUESTIONS]))


def _barred(table: AnimalTable, said: PetConstraints, owners: np.ndarray, pets: np.ndarray) -> np.ndarray:
    """(n, pets): who each animal cannot be."""
    barred = np.zeros((len(table), len(pets)), bool)
    barred[np.isin(table.ids, list(said.dismissed))] = True
    for column, pet in enumerate(pets.tolist()):
        born, died = said.lives.get(pet, (-np.inf, np.inf))
        barred[:, column] |= (table.years < born) | (table.years >= died)
        barred[:, column] |= np.isin(table.ids, [face for face, other in said.not_pet if other == pet])
        barred[:, column] |= np.isin(table.photos, table.photos[owners == pet])
    return barred


def _once_a_photo(table: AnimalTable, rows: np.ndarray, is_bound: np.ndarray) -> np.ndarray:
    """Without any guess that shares a photo with a more typical one."""
    free = rows[~is_bound]
    free = free[np.argsort(-table.embeddings[free] @ table.embeddings[rows].sum(0))]
    return np.sort(np.r_[rows[is_bound], free[np.unique(table.photos[free], return_index=True)[1]]])


def _recurs(table: AnimalTable, rows: np.ndarray) -> bool:
    """A dog in the park may be in several photos, but they are of one day. An undated one is half a day."""
    fewest, years = max(FEWEST_PHOTOS, len(table) ** 0.5 / 4), table.years[rows]
    if len(rows) < fewest:
        return False
    dated = np.sort(years[np.isfinite(years)])
    occasions = bool(len(dated)) + np.count_nonzero(np.diff(dated) > HALF_A_DAY) + np.isnan(years).sum() / 2
    return bool(occasions >= FEWEST_DAYS or len(rows) * occasions >= ONE_DAY_FACTOR * fewest)


def _typicality(embeddings: np.ndarray, centring: float) -> np.ndarray:
    """Each one's likeness to the rest of its group, as `Groups.likeness` has it."""
    if len(embeddings) < 2:
        return np.ones(len(embeddings))
    others = embeddings.sum(0) - embeddings
    scales = (len(embeddings) - 1) ** (1 - centring) * np.linalg.norm(others, axis=1) ** centring
    return (others * embeddings).sum(1) / scales


def _chance(likeness: np.ndarray, recurs: np.ndarray | bool, parameters: Parameters) -> np.ndarray:
    return expit((likeness + parameters.credit * recurs - parameters.threshold) / SOFTNESS)


def _about_groups(
    table: AnimalTable,
    said: PetConstraints,
    groups: Groups,
    ids: np.ndarray,
    reasons: np.ndarray,
    parameters: Parameters,
) -> Iterator[Question]:
    """For each group, whether it is the larger pet that it is most like."""
    found = np.flatnonzero(ids != NOBODY)
    if not len(found):
        return
    place = {group: index for index, group in enumerate(found.tolist())}
    recurs = (ids != NOBODY) | (groups.last - groups.first > HALF_A_DAY)
    chances = _chance(
        np.array([groups.likeness(pet, parameters.centring) for pet in place]), recurs, parameters
    )
    for pair in groups.sharing_a_photo(table.photos):
        for one, other in (pair, pair[::-1]):
            if one in place:
                chances[place[one], other] = 0
    chances[(found[:, None] >= np.arange(len(groups))) & (ids != NOBODY)] = 0
    for group in np.flatnonzero(chances.max(0) >= LEAST_CHANCE):
        pet, members = int(ids[found[chances[:, group].argmax()]]), groups.members[group]
        settles, other = float(chances[:, group].max() * len(members)), int(ids[group])
        if other and (min(pet, other), max(pet, other)) not in said.different:
            yield Question(QuestionKind.SAME_PERSON, pet, other, settles=settles)
        elif not other and reasons[members[0]] == FaceReason.UNMATCHED:
            face = int(table.ids[members[0]])
            if face not in said.dismissed and (face, pet) not in said.not_pet:
                yield Question(QuestionKind.IS_PERSON, pet, face=face, settles=settles / len(members))
