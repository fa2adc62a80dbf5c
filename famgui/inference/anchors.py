"""Which faces are pinned to which person: by a correction, to keep an id, or by a name without a box."""

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints
from famgui.inference.arrays import Cells, dense
from famgui.inference.continuity import confirmed_persons
from famgui.inference.features import FaceFeatures
from famgui.inference.groups import Groups
from famgui.inference.matching import match

# Set by judgement. Log-odds for a group being a name: for each photo with that name that shows the group,
# for each that does not, and for each photo of the group that has only other names.
SHOWN, NOT_SHOWN, NAMED_OTHERWISE = 2.2, -0.7, -1.0
MIN_NAME_CHANCE = 0.85
MAX_NAME_ODDS = 10


def corrected_people(constraints: Constraints) -> set[int]:
    """The people whom some correction refers to, and those shown as the kin of someone named."""
    people = {person for _, person in constraints.not_person} | {
        person for person, _ in constraints.not_roles
    }
    people |= {person for pair in constraints.different for person in pair} | {
        *constraints.roles,
        *constraints.births,
        *constraints.kin_of_settled,
    }
    return people | {
        person for tie in (*constraints.ties, *constraints.not_ties) for person in (tie.first, tie.second)
    }


def without_refused(features: FaceFeatures, persons: np.ndarray) -> np.ndarray:
    """`persons` (faces,), with NOBODY wherever the user said that the face is not that person."""
    rows, refused = features.refusals
    persons = persons.copy()
    persons[rows[persons[rows] == refused]] = NOBODY
    return persons


def pinned_faces(features: FaceFeatures, previous: np.ndarray, wanted: set[int]) -> np.ndarray:
    """(faces,) each one's person if confirmed, or else NOBODY.

    A wanted person without such a face keeps the most typical of theirs in `previous` (faces,).
    """
    pinned = confirmed_persons(features.faces, features.constraints)
    loose = np.isin(previous, list(wanted - set(np.unique(pinned).tolist()))) & (pinned == NOBODY)
    if loose.any():
        rows = Groups(features, dense(np.where(loose, previous, NOBODY)), pinned).most_typical()
        pinned[rows[loose[rows]]] = previous[rows[loose[rows]]]
    return pinned


def attach_names(groups: Groups) -> Groups:
    """Gives a name without a box to the group that its photos agree on, if they do."""
    features, (photos, persons) = groups.features, groups.features.tags
    open_tags = ~np.isin(persons, groups.owners)
    if not open_tags.any():
        return groups
    names, name = np.unique(persons[open_tags], return_inverse=True)
    tag, rows = features.rows_in(photos[open_tags])
    free = groups.owners[groups.labels[rows]] == NOBODY
    cells = Cells.of(name[tag[free]], groups.labels[rows[free]], len(names))
    shown = cells.total(0.5 + 0.5 * features.prominence[rows[free]])
    count = np.bincount(cells.of_row)
    tagged = groups.total(np.isin(features.photos, photos))[cells.keys]
    odds = SHOWN * shown + NOT_SHOWN * (np.bincount(name)[cells.groups] - count)
    odds += NAMED_OTHERWISE * (tagged - count)
    for row, person in zip(*features.refusals, strict=True):
        odds[(cells.keys == groups.labels[row]) & (names[cells.groups] == person)] = -np.inf
    # `match` caps large odds. Lowering all of a name's odds together keeps their differences.
    highest = np.zeros(len(names))
    np.maximum.at(highest, cells.groups, odds)
    odds -= np.maximum(highest - MAX_NAME_ODDS, 0)[cells.groups]
    established = np.flatnonzero(match(cells.groups, cells.keys, odds) > MIN_NAME_CHANCE)
    if not len(established):
        return groups
    pinned = groups.pinned.copy()
    pinned[groups.most_typical()[cells.keys[established]]] = names[cells.groups[established]]
    return attach_names(groups.pinning(pinned))
