"""Who is who and how they are related, inferred together. See docs/developers/inference.md."""

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints, FaceTable, Guesses
from famgui.domain.people import FaceReason
from famgui.inference.clustering import Identities, identify
from famgui.inference.family.conclusions import conclusions
from famgui.inference.family.households import Households
from famgui.inference.family.joins import accepted, likely_joins
from famgui.inference.family.members import Members
from famgui.inference.family.sightings import with_sightings
from famgui.inference.family.weights import Weights, load_weights
from famgui.inference.profiles import Profiles
from famgui.inference.updating import update

FEEDBACK_ROUNDS = 3


def infer(faces: FaceTable, constraints: Constraints, previous: np.ndarray) -> Guesses:
    """Full inference, in about linear time. `previous` (faces,) is each one's person from the last run."""
    identities = identify(faces, constraints, previous)
    return with_family(faces, constraints, identities, previous, load_weights(faces.models))


def refresh(faces: FaceTable, constraints: Constraints, previous: Guesses, changed: np.ndarray) -> Guesses:
    """The quick update after a correction or some new photos, whose rows are `changed`.

    The tree joins nobody here, so that a correction changes only what it must. It asks instead.
    """
    identities = update(faces, constraints, previous, changed)
    return with_family(
        faces, constraints, identities, previous.persons, load_weights(faces.models), shown=previous
    )


def with_family(
    faces: FaceTable,
    constraints: Constraints,
    identities: Identities,
    previous: np.ndarray,
    weights: Weights,
    shown: Guesses | None = None,
) -> Guesses:
    """The main loop: find the likely trees, join the groups that they show to be one person, and repeat.

    `shown` is what the user saw before the correction, if this follows one.
    """
    persons = with_sightings(faces, constraints, identities, previous)
    confidences, reasons = identities.confidences.copy(), identities.reasons.copy()
    if not (persons != NOBODY).any():
        return Guesses(persons, confidences, reasons, {})
    for rounds_left in range(0 if shown else FEEDBACK_ROUNDS, -1, -1):
        households = Households.of(Members.of(Profiles(faces, constraints, persons)), weights)
        joins = likely_joins(households, weights)
        merges = accepted(joins, households.members, weights) if rounds_left else []
        if not merges:
            break
        persons = persons.copy()
        for moving, staying, kept_id, chance in merges:
            moved = persons == moving
            confidences[moved], reasons[moved] = chance, FaceReason.FITS_THE_FAMILY
            persons[moved | (persons == staying)] = kept_id
    identities = identities._replace(persons=persons, confidences=confidences, reasons=reasons)
    return conclusions(households, joins, identities, weights, shown)
