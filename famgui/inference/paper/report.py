"""The method's family in the terms that the rest of the product uses."""

from dataclasses import replace
from itertools import permutations

import numpy as np
from scipy.special import expit

from famgui.domain.evidence import NOBODY, Guesses
from famgui.domain.guesses import PersonGuess, ReasonKind, RoleReason
from famgui.domain.people import FaceReason
from famgui.domain.roles import Role, Tie, TieKind
from famgui.inference.arrays import ratio
from famgui.inference.continuity import carry_ids
from famgui.inference.paper.classifiers import ROLES
from famgui.inference.paper.collection import Collection
from famgui.inference.paper.postprocess import FamilyLabels
from famgui.inference.paper.stages import NO_ROLE
from famgui.inference.profiles import Profiles

TIE_OF_ROLES: dict[tuple[Role | None, Role | None], TieKind] = {
    (Role.FATHER, Role.MOTHER): TieKind.PARTNER,
    (Role.GRANDFATHER, Role.GRANDMOTHER): TieKind.PARTNER,
    (Role.FATHER, Role.CHILD): TieKind.PARENT,
    (Role.MOTHER, Role.CHILD): TieKind.PARENT,
}


def report(collection: Collection, members: FamilyLabels, odds: np.ndarray) -> Guesses:
    """A face's confidence is the verifier's mean belief that it and another of its person's faces match."""
    persons = carry_ids(members.labels, collection.previous, collection.anchors)
    fellows = (persons[:, None] == persons) & (persons != NOBODY) & ~np.eye(len(persons), dtype=bool)
    confidences = ratio((expit(odds) * fellows).sum(axis=1), fellows.sum(axis=1)).astype(np.float32)
    reasons = np.where(persons == NOBODY, FaceReason.UNMATCHED, FaceReason.LOOKS_ALIKE).astype(np.int8)
    reasons[np.isin(collection.faces.ids, list(collection.constraints.person_of))] = FaceReason.CONFIRMED
    people = Profiles(collection.faces, collection.constraints, persons)
    guesses = {
        person: _with_role(guess, collection, members, people, person)
        for person, guess in people.guesses().items()
    }
    ties = {
        Tie.between(kind, first, second): min(guesses[first].confidence, guesses[second].confidence)
        for first, second in permutations(guesses, 2)
        if (kind := TIE_OF_ROLES.get((guesses[first].role, guesses[second].role)))
    }
    skeleton = collection.constraints.skeleton()
    skeleton.add_guesses(ties)
    return Guesses(persons, confidences, reasons, guesses, skeleton.guesses)


def _with_role(
    guess: PersonGuess, collection: Collection, members: FamilyLabels, people: Profiles, person: int
) -> PersonGuess:
    index = people.index[person]
    rows = people.rows[people.who == index]
    if person in collection.constraints.roles:
        return replace(guess, role=collection.constraints.roles[person], confidence=1.0)
    if (role := members.roles[rows[0]]) == NO_ROLE:
        return guess
    probabilities = collection.role_probabilities[rows].sum(axis=0)
    reason = RoleReason(ReasonKind.APPARENT_AGE, round(people.age[index]))
    confidence = float(probabilities[role] / probabilities.sum())
    return replace(guess, role=ROLES[role], confidence=confidence, reason=reason)
