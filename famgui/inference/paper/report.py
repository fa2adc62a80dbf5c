"""The method's family in the terms that the rest of the product uses."""

from itertools import permutations

import numpy as np
from scipy.special import expit

from famgui.domain.evidence import NOBODY, Guesses
from famgui.domain.people import FaceReason
from famgui.domain.roles import Role, TieKind
from famgui.i18n import _
from famgui.inference.arrays import ratio
from famgui.inference.continuity import carry_ids
from famgui.inference.paper.classifiers import ROLES
from famgui.inference.paper.collection import Collection
from famgui.inference.paper.postprocess import Members
from famgui.inference.paper.stages import NO_ROLE
from famgui.inference.profiles import Profiles
from famgui.inference.roles import Family, Verdict

TIE_OF_ROLES: dict[tuple[Role | None, Role | None], TieKind] = {
    (Role.FATHER, Role.MOTHER): TieKind.PARTNER,
    (Role.GRANDFATHER, Role.GRANDMOTHER): TieKind.PARTNER,
    (Role.FATHER, Role.CHILD): TieKind.PARENT,
    (Role.MOTHER, Role.CHILD): TieKind.PARENT,
}


def report(collection: Collection, members: Members, odds: np.ndarray) -> Guesses:
    """A face's confidence is the verifier's mean belief that it and another of its person's faces match."""
    persons = carry_ids(members.labels, collection.previous, collection.anchors)
    fellows = (persons[:, None] == persons) & (persons != NOBODY) & ~np.eye(len(persons), dtype=bool)
    confidences = ratio((expit(odds) * fellows).sum(axis=1), fellows.sum(axis=1)).astype(np.float32)
    reasons = np.where(persons == NOBODY, FaceReason.UNMATCHED, FaceReason.LOOKS_ALIKE).astype(np.int8)
    reasons[np.isin(collection.faces.ids, list(collection.constraints.person_of))] = FaceReason.CONFIRMED
    people = Profiles(collection.faces, collection.constraints, persons)
    if not len(people):
        return Guesses(persons, confidences, reasons, {})
    family = Family(people, {i: _verdict(collection, members, people, i) for i in range(len(people))})
    for (index, verdict), (other, others) in permutations(family.verdicts.items(), 2):
        if kind := TIE_OF_ROLES.get((verdict.role, others.role)):
            family.tie(kind, index, other)
    return Guesses(persons, confidences, reasons, family.guesses(), dict.fromkeys(family.ties, 1.0))


def _verdict(collection: Collection, members: Members, people: Profiles, index: int) -> Verdict:
    person, rows = int(people.ids[index]), people.rows[people.who == index]
    if person in collection.constraints.roles:
        return Verdict(collection.constraints.roles[person], 1.0)
    if (role := members.roles[rows[0]]) == NO_ROLE:
        return Verdict()
    probabilities = collection.role_probabilities[rows].sum(axis=0)
    reason = _("Looks about {age:.0f}, and this role best fits the others in their photos")
    confidence = float(probabilities[role] / probabilities.sum())
    return Verdict(ROLES[role], confidence, reason.format(age=people.age[index]))
