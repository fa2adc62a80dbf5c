"""Which faces belong to those people of the family tree who have none."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from scipy import sparse

from famgui.domain.dates import middle_year
from famgui.domain.kin_words import wording_of
from famgui.domain.people import Person
from famgui.domain.roles import Tie, TieKind, Wording
from famgui.domain.text import searchable

MOST_FACES = 150  # photographed people to find names for
# An estimated birth year is this uncertain for a newborn, and more so with each year of age when first seen.
AGE_ERROR, AGE_ERROR_A_YEAR = 1.5, 0.13
LONGEST_LIFE = 100
# Log-odds, set by judgement: no labelled set pairs photos with a genealogy.
UNKNOWN_PERSON = 1.5  # that a face is of nobody in the tree, against each person there
SAME_BIRTH = 2.5  # where the two years agree exactly
SAME_FIRST_NAME, OTHER_NAME, OTHER_FULL_NAME = 4.0, -1.0, -8.0
SHARED_RELATIVE = 2.0
IMPOSSIBLE = -30.0
ROUNDS = 8
LEAST_CHANCE = 0.5


def suggest_faces(
    people: Mapping[int, Person],
    ties: Mapping[Tie, bool],
    years_seen: Mapping[int, tuple[float, float]],
    different: Collection[tuple[int, int]],
) -> list[tuple[int, int, float]]:
    """(someone with photos, someone without, the chance that they are one), the likeliest first.

    Names, ages and looks give a first score. A pair then gains by each relative that the two seem to share,
    which is repeated so that a whole family is matched together.
    """
    with_faces = sorted((p for p in people.values() if p.cover), key=lambda p: (-p.photos, p.id))[:MOST_FACES]
    without_faces = [person for person in people.values() if not person.cover and person.name]
    if not with_faces or not without_faces:
        return []
    own_scores = _own_scores(with_faces, without_faces, years_seen)
    row_of, column_of = ({p.id: n for n, p in enumerate(side)} for side in (with_faces, without_faces))
    for pair in (*different, *(tie[1:] for tie, given in ties.items() if given)):
        for one, other in (pair, pair[::-1]):
            if one in row_of and other in column_of:
                own_scores[row_of[one], column_of[other]] = IMPOSSIBLE

    index = {person: number for number, person in enumerate(people)}
    rows, columns = ([index[person.id] for person in side] for side in (with_faces, without_faces))
    relations = [(links[rows], links[columns]) for links in _relation_matrices(ties, index)]
    known_shared = sum((row_links @ column_links.T).toarray() for row_links, column_links in relations)
    chances = _sinkhorn(own_scores + SHARED_RELATIVE * known_shared)
    for _round in range(ROUNDS):
        # A relative whom they are known to share does not count again through a likely double.
        shared = sum(
            (row_links[:, rows] @ chances * (1 - row_links[:, columns].toarray()))
            @ column_links[:, columns].T
            for row_links, column_links in relations
        )
        chances = _sinkhorn(own_scores + SHARED_RELATIVE * (known_shared + shared))
    found = [
        (with_faces[r].id, without_faces[c].id, float(chances[r, c]))
        for r, c in np.argwhere(chances > LEAST_CHANCE)
    ]
    return sorted(found, key=lambda suggestion: -suggestion[2])


def _own_scores(
    with_faces: Sequence[Person],
    without_faces: Sequence[Person],
    years_seen: Mapping[int, tuple[float, float]],
) -> np.ndarray:
    """(with faces, without) log-odds from each pair alone. An unknown year says nothing."""
    born = np.array([person.birth_year for person in without_faces], float)
    died = np.array(
        [person.death_given and middle_year(person.death_given) for person in without_faces], float
    )
    estimate = np.array([[person.birth_year] for person in with_faces], float)
    first, last = np.array([years_seen.get(p.id, (np.nan, np.nan)) for p in with_faces], float).T[:, :, None]
    is_given = np.array([[bool(person.birth_given)] for person in with_faces])
    error = np.where(is_given, 0.5, AGE_ERROR + AGE_ERROR_A_YEAR * np.nan_to_num(first - estimate).clip(0))
    scores = np.nan_to_num(SAME_BIRTH - ((estimate - born) / error) ** 2 / 2).clip(IMPOSSIBLE)
    scores[(first > np.fmin(died, born + LONGEST_LIFE) + 1) | (last < born - 1)] = IMPOSSIBLE

    male = np.array([[_chance_of_male(person)] for person in with_faces])
    stated = np.array([_chance_of_male(person) for person in without_faces])
    scores += np.log(2 * (male * stated + (1 - male) * (1 - stated)))
    names = [searchable(person.name or "").split() for person in without_faces]
    for row, person in enumerate(with_faces):
        if words := searchable(person.name or "").split():
            scores[row] += [_name_score(words, theirs) for theirs in names]
    return scores


def _chance_of_male(person: Person) -> float:
    wording = wording_of(None, person.role if person.role_confirmed else None, person.wording)
    looks = 0.5 if person.male is None else min(max(person.male, 0.03), 0.97)
    return {Wording.MASCULINE: 0.999, Wording.FEMININE: 0.001}.get(wording, looks)


def _name_score(words: list[str], theirs: list[str]) -> float:
    """One word may be a pet name, such as "Granny", so only a full name counts much against a pair."""
    if theirs and theirs[0] in words:
        return SAME_FIRST_NAME
    return OTHER_FULL_NAME if len(words) > 1 else OTHER_NAME


def _relation_matrices(ties: Iterable[Tie], index: Mapping[int, int]) -> list[sparse.csr_array]:
    """(people, people) of 0 or 1: their children, their parents, and their partners past and present."""

    def links(*kinds: TieKind) -> sparse.csr_array:
        pairs = np.array([(index[t.first], index[t.second]) for t in ties if t.kind in kinds], int)
        return sparse.csr_array((np.ones(len(pairs)), tuple(pairs.reshape(-1, 2).T)), (len(index),) * 2)

    children, partners = links(TieKind.PARENT), links(TieKind.PARTNER, TieKind.FORMER_PARTNER)
    return [children, children.T.tocsr(), (partners + partners.T).tocsr()]


def _sinkhorn(scores: np.ndarray) -> np.ndarray:
    """From (rows, columns) log-odds, chances of which no row and no column sums to more than 1."""
    odds = np.exp(scores.clip(max=50) - UNKNOWN_PERSON)
    column_scale = np.ones(odds.shape[1])
    for _round in range(30):
        row_scale = 1 / (1 + odds @ column_scale)
        column_scale = 1 / (1 + row_scale @ odds)
    return odds * row_scale[:, None] * column_scale
