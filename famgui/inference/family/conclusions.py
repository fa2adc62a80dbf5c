"""Puts the family model's results together as `Guesses`."""

from dataclasses import replace

import numpy as np

from famgui.domain.evidence import NOBODY, Guesses
from famgui.domain.guesses import PersonGuess
from famgui.domain.people import FaceReason
from famgui.domain.roles import TieKind
from famgui.inference.assignments import SOLE_FACE
from famgui.inference.clustering import Identities
from famgui.inference.family import doubts
from famgui.inference.family.households import Households
from famgui.inference.family.joins import Joins
from famgui.inference.family.members import seen_once
from famgui.inference.family.roles import Roles
from famgui.inference.family.rows import row_of_siblings
from famgui.inference.family.sightings import min_chance
from famgui.inference.family.ties import childless_couple, consistent, shown_ties
from famgui.inference.family.timeline import estimated_years
from famgui.inference.family.weights import Weights
from famgui.inference.profiles import Profiles
from famgui.inference.questions import queue

LENIENCY_TO_ASK = 1.5  # log-odds, by judgement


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
    unsure, strangers = _unsure_and_strangers(households, weights, shown is not None)
    row = row_of_siblings(households, joins)
    in_row = {members.ids[member] for pair in row for member in pair}
    children = {members.ids[young] for young, _ in row}

    chances = shown_ties(households, thresholds["tie"], thresholds["role"], unsure, shown)
    # Children who may be the adults' own younger selves are neither their children nor anyone's parents.
    ties = {
        tie: chance
        for tie, chance in chances.items()
        if not (tie.kind is TieKind.PARENT and (tie.first in children or set(tie[1:]) <= in_row))
        and not (tie.kind is TieKind.PARTNER and children & set(tie[1:]))
    }
    ties |= childless_couple(members, [*ties, *constraints.ties])
    roles = Roles(households, consistent(ties, constraints), shown.people if shown else {})

    guesses = {person: guess for person, guess in people.guesses().items() if person not in strangers}
    for person, (role, confidence, reason) in roles.guesses.items():
        if role and confidence >= thresholds["role"]:
            guess = guesses.get(person, PersonGuess())
            male = roles.male.get(person, guess.male)
            guesses[person] = replace(
                guess, role=role, confidence=float(confidence), reason=reason, male=male
            )

    persons, confidences, reasons, asked = _without_strangers(people, identities, strangers)
    asked += doubts.about_joins(members, joins, strangers)
    asked += doubts.about_ties(households, strangers) + doubts.about_roles(roles)
    if row:
        # The row's one question stands for all others about its children.
        asked = [question for question in asked if question.face or not question.people & children]
        asked.append(doubts.about_row(members, row))
    questions = queue(asked, constraints, set(people.index) - strangers)
    years = estimated_years(people, members.indices)
    return Guesses(persons, confidences, reasons, guesses, roles.guessed, questions, years, roles.head)


def _unsure_and_strangers(households: Households, weights: Weights, is_update: bool) -> tuple[set[int], ...]:
    """Of those seen once: who gets no role, and who among them is not even worth a question."""
    members = households.members
    # Likeness alone is not enough: they must be in the picture with someone who is seen more often.
    accompanied = members.frames_together[:, ~members.seen_once].any(1)
    in_household = dict(zip(members.ids, (households.chances.sum(0) * accompanied).tolist(), strict=True))
    to_show, to_ask = (min_chance(members, weights, leniency) for leniency in (0, LENIENCY_TO_ASK))
    once = members.people.ids[seen_once(members.people)].tolist()
    unsure = {person for person in once if in_household.get(person, 0) < to_show}
    # A correction must not make people appear who only may belong.
    return unsure, {who for who in unsure if in_household.get(who, 0) < to_ask or (is_update and who < 0)}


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
