"""Faces seen once. Each is tried as a person, and stays one only if the family tree has room for it."""

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints, FaceTable
from famgui.domain.people import FaceReason
from famgui.inference.assignments import MIN_QUALITY
from famgui.inference.clustering import Identities
from famgui.inference.features import frames, prominence

# Among more than this many, no one face has the evidence to be taken for a relative.
MAX_SIGHTINGS = 200
MIN_PROMINENCE = 0.5


def with_sightings(
    faces: FaceTable, constraints: Constraints, identities: Identities, previous: np.ndarray
) -> np.ndarray:
    """(faces,) persons, with one more for each clear face in a still that is nobody's.

    It keeps the id that it had in `previous` (faces,), if that was its alone.
    """
    persons = identities.persons.copy()
    unmatched = np.isin(identities.reasons, (FaceReason.UNMATCHED, FaceReason.NEAR_TIE))
    loose = (persons == NOBODY) & unmatched & (faces.quality >= MIN_QUALITY) & np.isnan(faces.spans[:, 0])
    loose &= prominence(faces, frames(faces)) >= MIN_PROMINENCE
    if not 0 < loose.sum() <= MAX_SIGHTINGS or not persons.any():
        return persons
    rows = np.flatnonzero(loose)
    ids, counts = np.unique(previous, return_counts=True)
    refused = [person for _, person in constraints.not_person]
    free = np.setdiff1d(ids[counts == 1], [NOBODY, *np.unique(persons), *refused])
    new = min(persons.min(), previous.min(), 0) - 1 - np.arange(len(rows))
    persons[rows] = np.where(np.isin(previous[rows], free), previous[rows], new)
    # The user has already turned down a guess about these.
    persons[rows[np.isin(faces.ids[rows], [face for face, _ in constraints.not_person])]] = NOBODY
    return persons
