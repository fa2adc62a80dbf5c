"""Keeps each person's id from one run of inference to the next."""

from collections.abc import Mapping

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints, FaceTable

UNGROUPED = -1


def rows_of(ids: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the sorted `ids` that hold `wanted`, and a mask of the wanted ones that were found."""
    rows = np.searchsorted(ids, wanted)
    found = rows < len(ids)
    found[found] = ids[rows[found]] == wanted[found]
    return rows[found], found


def confirmed_persons(faces: FaceTable, constraints: Constraints) -> np.ndarray:
    """(faces,) each one's confirmed person, or NOBODY."""
    rows, found = rows_of(faces.ids, np.fromiter(constraints.person_of, np.int64))
    persons = np.full(len(faces), NOBODY, np.int64)
    persons[rows] = np.fromiter(constraints.person_of.values(), np.int64)[found]
    return persons


def match_ids(groups: np.ndarray, previous: np.ndarray, fixed: Mapping[int, int]) -> dict[int, int]:
    """Group to person, where `groups` and `previous` are (faces,).

    `fixed` groups have theirs already. The others take ids from `previous`, largest overlap first.
    """
    ids, taken = dict(fixed), set(fixed.values())
    assigned = (groups != UNGROUPED) & (previous != NOBODY)
    earlier, index = np.unique(previous[assigned], return_inverse=True)
    pairs, shared = np.unique(groups[assigned].astype(np.int64) * len(earlier) + index, return_counts=True)
    for pair in pairs[np.argsort(-shared, kind="stable")].tolist():
        group, person = pair // len(earlier), int(earlier[pair % len(earlier)])
        if group not in ids and person not in taken:
            ids[group] = person
            taken.add(person)
    labels, sizes = np.unique(groups[groups != UNGROUPED], return_counts=True)
    new = [group for group in labels[np.argsort(-sizes, kind="stable")].tolist() if group not in ids]
    first = min([0, *taken, int(previous.min(initial=0))]) - 1
    return ids | {group: first - rank for rank, group in enumerate(new)}


def carry_ids(groups: np.ndarray, previous: np.ndarray, confirmed: np.ndarray) -> np.ndarray:
    """Each face's person, given its group (UNGROUPED for none). All arrays are (faces,).

    A group that holds confirmed faces is their person. Any other takes the id that most of its faces had
    before, if that is free, or else a negative one, the largest new group first.
    """
    pinned = (confirmed != NOBODY) & (groups != UNGROUPED)
    fixed = dict(zip(groups[pinned].tolist(), confirmed[pinned].tolist(), strict=True))
    previous = np.where(np.isin(previous, confirmed), NOBODY, previous)
    persons = relabel(groups, match_ids(groups, previous, fixed))
    return np.where(confirmed != NOBODY, confirmed, persons)


def relabel(groups: np.ndarray, ids: Mapping[int, int]) -> np.ndarray:
    """(faces,) each one's person, given its group in `groups` (faces,) and the person of each group."""
    table = np.full(max(int(groups.max(initial=0)), *ids, 0) + 2, NOBODY, np.int64)
    table[list(ids)] = list(ids.values())
    return table[groups]
