"""The method's family in the terms that the rest of the product uses."""

from collections.abc import Mapping
from itertools import permutations

import numpy as np
from scipy.special import expit

from famgui.domain.evidence import NOBODY, Constraints, Guesses
from famgui.domain.people import FaceReason, PersonGuess
from famgui.domain.roles import Role, Tie, TieKind
from famgui.i18n import _
from famgui.inference.ages import Births, apparent_age
from famgui.inference.arrays import ratio
from famgui.inference.continuity import carry_ids
from famgui.inference.paper.classifiers import ROLES
from famgui.inference.paper.collection import Collection
from famgui.inference.paper.postprocess import Family
from famgui.inference.paper.stages import NO_ROLE

TIE_OF_ROLES = {
    (Role.FATHER, Role.MOTHER): TieKind.PARTNER,
    (Role.GRANDFATHER, Role.GRANDMOTHER): TieKind.PARTNER,
    (Role.FATHER, Role.CHILD): TieKind.PARENT,
    (Role.MOTHER, Role.CHILD): TieKind.PARENT,
}


def report(
    collection: Collection, family: Family, odds: np.ndarray, rows: np.ndarray, previous: np.ndarray
) -> Guesses:
    """`rows` are the collection's places among all faces; the others were set aside by the user."""
    found = carry_ids(family.labels, previous[rows], collection.anchors)
    fellows = (found[:, None] == found) & (found != NOBODY) & ~np.eye(len(found), dtype=bool)
    likeness = ratio((expit(odds) * fellows).sum(axis=1), fellows.sum(axis=1))
    people = {
        person: _person(collection, family, person, np.flatnonzero(found == person), likeness)
        for person in np.unique(found[found != NOBODY]).tolist()
    }
    persons = np.full(len(previous), NOBODY, np.int64)
    confidences = np.zeros(len(previous), np.float32)
    persons[rows], confidences[rows] = found, likeness
    reasons = np.where(persons == NOBODY, FaceReason.UNMATCHED, FaceReason.LOOKS_ALIKE).astype(np.int8)
    reasons[rows[np.isin(collection.faces.ids, list(collection.said.person_of))]] = FaceReason.CONFIRMED
    return Guesses(persons, confidences, reasons, people, _ties(people, collection.said))


def _person(
    collection: Collection, family: Family, person: int, rows: np.ndarray, likeness: np.ndarray
) -> PersonGuess:
    faces, said = collection.faces.take(rows), collection.said
    ages, variances = apparent_age(faces.ages)
    births = Births.of(np.zeros(len(rows), int), 1, faces.years, ages, variances)
    estimate = float(births.years.sum() / births.weight.sum()) if births.weight.any() else None
    birth = said.births.get(person, estimate)
    cover = int(faces.ids[(faces.quality * (1 + likeness[rows])).argmax()])
    role = family.roles[rows[0]]
    if person in said.roles:
        return PersonGuess(said.roles[person], 1.0, "", birth, cover)
    if role == NO_ROLE:
        return PersonGuess(birth_year=birth, cover=cover)
    probabilities = collection.role_probabilities[rows].sum(axis=0)
    reason = _("Looks about {age:.0f}, and this role best fits the others in their photos")
    confidence = float(probabilities[role] / probabilities.sum())
    return PersonGuess(ROLES[role], confidence, reason.format(age=np.median(ages)), birth, cover)


def _ties(people: Mapping[int, PersonGuess], said: Constraints) -> frozenset[Tie]:
    """What the roles imply, except between two people whose tie the user gave or denied."""
    settled = {frozenset((tie.first, tie.second)) for tie in said.ties}
    roles = [(person, guess.role) for person, guess in people.items() if guess.role]
    implied = {
        Tie.between(TIE_OF_ROLES[role, other_role], person, other)
        for (person, role), (other, other_role) in permutations(roles, 2)
        if (role, other_role) in TIE_OF_ROLES and frozenset((person, other)) not in settled
    }
    return frozenset(implied - said.not_ties)
