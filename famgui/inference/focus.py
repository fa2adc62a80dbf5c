"""The small part of a library that a correction or a few new photos can affect."""

from typing import NamedTuple

import numpy as np

from famgui.domain.evidence import NOBODY, Guesses
from famgui.domain.people import FaceReason
from famgui.inference.arrays import nearest, spaced
from famgui.inference.calibration import personal_embeddings
from famgui.inference.continuity import rows_of
from famgui.inference.features import mates
from famgui.inference.profiles import Profiles

# These sizes keep a refresh of 200,000 faces well under a second. A smaller table is taken whole.
MAX_WHOLE_TABLE = 1500
MAX_EXAMPLES, MAX_LOOKALIKES, MAX_DOUBTS = 64, 1000, 40
NEAREST_PEOPLE = 3
# A look-alike's cosine is SIMILAR standard deviations above SHARED, the mean of strangers' raw embeddings.
SIMILAR, SHARED = 2.5, 0.1


class Focus(NamedTuple):
    """Masks of (faces,)."""

    rows: np.ndarray  # what inference is to look at
    scored: np.ndarray  # whole photos among those, whose faces are scored again
    movable: np.ndarray  # faces among those that may change person


def _some(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[:: len(rows) // most + 1]


def _lookalikes(people: Profiles, examples: np.ndarray, among: np.ndarray) -> np.ndarray:
    """The rows of the mask `among` that are most like an example, unless they share its person."""
    faces, persons = people.faces, people.persons
    if not len(examples):
        return examples
    rows = np.flatnonzero(among)
    if len(rows) > len(faces) / 4:  # cheaper than copying them
        found, cosines = (side[rows, 0] for side in nearest(faces.embeddings, faces.embeddings[examples], 1))
    else:
        found, cosines = (
            side[:, 0] for side in nearest(faces.embeddings[rows], faces.embeddings[examples], 1)
        )
    keep = cosines > SHARED + SIMILAR * people.calibration.stranger_spread
    keep &= (persons[rows] != persons[examples[found]]) | (persons[rows] == NOBODY)
    return rows[keep][np.argsort(-cosines[keep], kind="stable")[:MAX_LOOKALIKES]]


def _doubts(people: Profiles, previous: Guesses) -> np.ndarray:
    """Faces worth asking about: those next in the queue, and those that should follow them."""
    asked = [question.face for question in previous.questions if question.face is not None][:MAX_DOUBTS]
    unsure = (people.persons != NOBODY) & (previous.reasons != FaceReason.CONFIRMED)
    rows = np.flatnonzero(unsure | (previous.reasons == FaceReason.NEAR_TIE))
    rows = rows[previous.confidences[rows] < 0.9]
    rows = rows[np.argsort(previous.confidences[rows], kind="stable")[:MAX_DOUBTS]]
    return np.union1d(rows, rows_of(people.faces.ids, np.array(asked, np.int64))[0])


def around(people: Profiles, rows: np.ndarray, count: int = NEAREST_PEOPLE) -> np.ndarray:
    """(faces,) a mask of those rows, and of a sample of their people and of the people most like them.

    It also holds one photo of each two look-alikes together, without which siblings could pass for one.
    """
    faces, mask = people.faces, np.zeros(len(people.faces), bool)
    mask[rows] = True
    if not len(people):
        return mask
    near = np.zeros(len(people), bool)
    near[people.who[mask[people.rows]]] = True
    queries = np.vstack([personal_embeddings(faces.take(rows)), people.embeddings[0][near]])
    found, cosines = nearest(queries, people.embeddings[0], count)
    near[found[cosines > people.calibration.stranger_spread * 1.5]] = True
    mask[people.rows[people.sample[near[people.who[people.sample]]]]] = True

    theirs = np.flatnonzero(near[people.who])
    first, second = (theirs[side] for side in mates(people.face_photos[theirs]))
    low, high = np.sort([people.who[first], people.who[second]], axis=0)
    witness = np.unique(low * len(people) + high, return_index=True)[1]
    alike = np.einsum("ij,ij->i", people.embeddings[0][low[witness]], people.embeddings[0][high[witness]])
    witness = witness[alike > people.calibration.parent]
    mask[people.rows[first[witness]]] = mask[people.rows[second[witness]]] = True
    return mask


def focus(people: Profiles, previous: Guesses, changed: np.ndarray, confirmed: np.ndarray) -> Focus:
    """`changed` holds rows, and `confirmed` (faces,) each one's confirmed person or NOBODY."""
    faces, persons, constraints = people.faces, people.persons, people.constraints
    corrected = confirmed != NOBODY
    corrected[rows_of(faces.ids, np.fromiter((face for face, _ in constraints.not_person), np.int64))[0]] = (
        True
    )
    corrected[
        rows_of(faces.ids, np.fromiter((*constraints.strangers, *constraints.not_faces), np.int64))[0]
    ] = True
    examples, fresh = changed[corrected[changed]], changed[confirmed[changed] == NOBODY]
    movable = np.zeros(len(faces), bool)
    movable[fresh[persons[fresh] == NOBODY]] = movable[_some(fresh, MAX_LOOKALIKES)] = True
    movable[_lookalikes(people, _some(examples, MAX_EXAMPLES), confirmed == NOBODY)] = True
    movable[_lookalikes(people, _some(fresh, MAX_LOOKALIKES), persons == NOBODY)] = True
    # Assigning one face of a photo bears on the others in it.
    movable |= np.isin(faces.photos, faces.photos[_some(changed, MAX_EXAMPLES)])
    if len(faces) <= MAX_WHOLE_TABLE:
        return Focus(np.ones(len(faces), bool), np.ones(len(faces), bool), movable)
    scored = movable.copy()
    scored[_doubts(people, previous)] = True
    scored = np.isin(faces.photos, faces.photos[scored])
    rows = around(people, np.flatnonzero(scored))
    # Confirmed faces say whose a group is, and include its exemplars.
    theirs = np.flatnonzero((confirmed != NOBODY) & np.isin(persons, np.unique(persons[rows])))
    rows[theirs[spaced(np.unique(persons[theirs], return_inverse=True)[1], 2)]] = True
    rows[theirs[np.argsort(previous.confidences[theirs], kind="stable")[:MAX_EXAMPLES]]] = True
    return Focus(rows, scored, movable)
