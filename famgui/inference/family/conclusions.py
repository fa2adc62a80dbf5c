"""Puts the family model's results together as `Guesses`."""

from dataclasses import replace

import numpy as np

from famgui.domain.evidence import NOBODY, Guesses
from famgui.domain.guesses import PersonGuess, ReasonKind, RoleReason
from famgui.domain.people import FaceReason
from famgui.domain.roles import Role, TieKind
from famgui.inference.assignments import SOLE_FACE
from famgui.inference.clustering import Identities
from famgui.inference.family import doubts
from famgui.inference.family.belonging import possible_guests, unsure_sightings
from famgui.inference.family.households import Households
from famgui.inference.family.joins import Joins
from famgui.inference.family.keeping import shown_role, with_kept_roles
from famgui.inference.family.members import seen_once
from famgui.inference.family.roles import RoleGuess, Roles
from famgui.inference.family.rows import ROW_CHANCE, row_of_siblings
from famgui.inference.family.ties import childless_couple, likely_ties
from famgui.inference.family.timeline import estimated_years
from famgui.inference.family.weights import Weights
from famgui.inference.profiles import Profiles
from famgui.inference.questions import queue


def conclusions(
    households: Households,
    joins: Joins,
    identities: Identities,
    weights: Weights,
    shown: Guesses | None = None,
) -> Guesses:
    """`shown` is what the user saw before the correction, if this follows one."""
    members, thresholds = households.members, weights["thresholds"]
    people, constraints = members.people, members.people.constraints
    placing = households.placing
    duplicate_chance = np.bincount(joins.smaller, joins.chances, len(members))
    unsure, strangers = unsure_sightings(households, weights, duplicate_chance, shown)
    unsure |= possible_guests(households, weights)
    row = row_of_siblings(households, joins)
    children = {members.ids[young] for young, _ in row}
    # Their photos may be decades old, so a face seen only there may be anyone's younger self.
    beside_them = members.frames_together[:, [young for young, _ in row]].any(1) & members.seen_once
    unsure |= {members.ids[member] for member in np.flatnonzero(beside_them)}

    chances = likely_ties(households, thresholds["tie"], thresholds["role"], unsure)
    # Until the user says, they are neither more children nor anyone's parents.
    ties = {t: p for t, p in chances.items() if t.kind is TieKind.SIBLING or children.isdisjoint(t[1:])}
    ties |= childless_couple(members, [*ties, *placing.facts, *placing.ties])
    roles = Roles.of(households, placing.completed(ties, after_scan=not shown))
    strangers -= {who for tie in roles.guessed for who in tie[1:]}

    guesses = {person: guess for person, guess in people.guesses().items() if person not in strangers}
    # Whether or not they are the adults' younger selves, they are kin.
    akin = RoleGuess(Role.RELATIVE, ROW_CHANCE, RoleReason(ReasonKind.LOOKS_RELATED))
    doubles = {child: akin for child in children if (child, Role.RELATIVE) not in constraints.not_roles}
    for person, (role, confidence, reason) in (doubles | roles.guesses).items():
        is_kept = person in constraints.settled and role is shown_role(constraints, person)
        if role and (confidence >= thresholds["role"] or is_kept):
            guess = guesses.get(person, PersonGuess())
            male = roles.male.get(person, guess.male)
            guesses[person] = replace(
                guess, role=role, confidence=float(confidence), reason=reason, male=male
            )
    fresh, guesses = guesses, with_kept_roles(guesses, roles.kinship, constraints)

    persons, confidences, reasons, asked = _without_strangers(people, identities, strangers)
    asked += doubts.about_joins(members, joins, strangers)
    asked += doubts.about_ties(households, strangers) + doubts.about_roles(roles)
    asked += doubts.about_kept_ties(households, ties, roles.guessed) + doubts.about_kept_roles(fresh, guesses)
    if row:
        # One question about the whole row replaces those about each of its children.
        asked = [question for question in asked if question.face or not question.people & children]
        asked.append(doubts.about_row(members, row))
    questions = queue(asked, constraints, set(people.index) - strangers)
    years = estimated_years(people, members.indices)
    return Guesses(persons, confidences, reasons, guesses, roles.guessed, questions, years, roles.head)


def _without_strangers(people: Profiles, identities: Identities, strangers: set[int]) -> Identities:
    """Also sets the confidence, the reason and the question of each face that the family bears on."""
    persons, confidences, reasons, asked = identities
    persons = np.where(np.isin(persons, list(strangers)), NOBODY, persons)
    alone = np.isin(persons, people.ids[seen_once(people)])
    confidences = np.select([alone, persons == NOBODY], [SOLE_FACE, 0], confidences).astype(np.float32)
    dropped = (persons == NOBODY) & (reasons == FaceReason.FITS_THE_FAMILY)
    reasons = np.select([alone, dropped], [FaceReason.FITS_THE_FAMILY, FaceReason.UNMATCHED], reasons)
    too_early = doubts.faces_before_birth(people)
    confidences[too_early] = np.minimum(confidences[too_early], doubts.BEFORE_BIRTH_CONFIDENCE)

    no_longer_loose = set(people.faces.ids[reasons == FaceReason.FITS_THE_FAMILY].tolist())
    asked = [question for question in asked if question.face not in no_longer_loose]
    asked += doubts.about_faces(people, np.flatnonzero(~alone & (persons != NOBODY)), confidences, reasons)
    return Identities(persons, confidences, reasons.astype(np.int8), asked)
