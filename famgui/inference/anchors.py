"""Which faces are held to which person: by the user's word, to keep an id, or by a name without a box."""

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints
from famgui.inference.arrays import Cells, dense
from famgui.inference.continuity import confirmed_persons
from famgui.inference.cues import Cues
from famgui.inference.groups import Groups
from famgui.inference.matching import match

# Set by judgement. Log-odds for a group being a name: for each photo with that name that shows the group,
# for each that does not, and for each photo of the group that has only other names.
SHOWN, NOT_SHOWN, NAMED_OTHERWISE = 2.2, -0.7, -1.0
SETTLED = 0.85


def spoken_of(said: Constraints) -> set[int]:
    """The people whom some correction refers to."""
    people = {person for _, person in said.not_person} | {person for person, _ in said.not_roles}
    people |= {person for pair in said.different for person in pair} | {*said.roles, *said.births}
    return people | {person for tie in (*said.ties, *said.not_ties) for person in (tie.first, tie.second)}


def without_refused(cues: Cues, persons: np.ndarray) -> np.ndarray:
    rows, refused = cues.refusals
    persons = persons.copy()
    persons[rows[persons[rows] == refused]] = NOBODY
    return persons


def held_faces(cues: Cues, previous: np.ndarray, wanted: set[int]) -> np.ndarray:
    """Each row's person if confirmed. A wanted person with no such face is held by their most typical one."""
    held = confirmed_persons(cues.faces, cues.said)
    loose = np.isin(previous, list(wanted - set(np.unique(held).tolist()))) & (held == NOBODY)
    if loose.any():
        rows = Groups(cues, dense(np.where(loose, previous, NOBODY)), held).most_typical()
        held[rows[loose[rows]]] = previous[rows[loose[rows]]]
    return held


def attach_names(groups: Groups) -> Groups:
    """Gives a name without a box to the group that its photos settle on, if they do."""
    cues, (photos, persons) = groups.cues, groups.cues.tags
    open_tags = ~np.isin(persons, groups.owners)
    if not open_tags.any():
        return groups
    names, name = np.unique(persons[open_tags], return_inverse=True)
    tag, rows = cues.rows_in(photos[open_tags])
    free = groups.owners[groups.labels[rows]] == NOBODY
    cells = Cells.of(name[tag[free]], groups.labels[rows[free]], len(names))
    shown = cells.total(0.5 + 0.5 * cues.prominence[rows[free]])
    count = np.bincount(cells.of_row)
    tagged = groups.total(np.isin(cues.photos, photos))[cells.keys]
    odds = SHOWN * shown + NOT_SHOWN * (np.bincount(name)[cells.groups] - count)
    odds += NAMED_OTHERWISE * (tagged - count)
    for row, person in zip(*cues.refusals, strict=True):
        odds[(cells.keys == groups.labels[row]) & (names[cells.groups] == person)] = -np.inf
    # Matching copes only with moderate odds, and a lead counts for as much at any height.
    highest = np.zeros(len(names))
    np.maximum.at(highest, cells.groups, odds)
    odds -= np.maximum(highest - 10, 0)[cells.groups]
    settled = np.flatnonzero(match(cells.groups, cells.keys, odds) > SETTLED)
    if not len(settled):
        return groups
    held = groups.held.copy()
    held[groups.most_typical()[cells.keys[settled]]] = names[cells.groups[settled]]
    return attach_names(groups.holding(held))
