"""What was shown stays: which of the earlier guesses are kept, and who may get new ones."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints
from famgui.domain.guesses import PersonGuess, ReasonKind
from famgui.domain.kinship import Kinship
from famgui.domain.roles import GENERATION, IS_MALE, Role, Tie
from famgui.inference.profiles import Profiles, given_genders

BABY_AGE = 5.0  # apparent ages of infants run high


def generation(role: Role | None) -> int | None:
    return GENERATION.get(role) if role else None


def shown_role(constraints: Constraints, person: int) -> Role | None:
    return constraints.shown.people.get(person, PersonGuess()).role if constraints.shown else None


def moved(constraints: Constraints) -> set[int]:
    """Those whom a new role takes out of the generation in which they were shown."""
    roles = constraints.roles.items()
    return {who for who, role in roles if generation(role) != generation(shown_role(constraints, who))}


def kept_ties(people: Profiles, facts: Iterable[Tie]) -> dict[Tie, float]:
    """The guesses shown in a family with someone named, or in one that no new photo shows.

    A role that moves someone shows the tree to be wrong, so then only the other named people's ties stay.
    """
    constraints = people.constraints
    if not (shown := constraints.shown):
        return {}
    family = Kinship([*shown.ties, *facts])
    staying = family.relatives(constraints.settled)
    if moved(constraints):
        staying = constraints.settled - moved(constraints)
    else:
        staying |= untouched(people, facts)

    known = {*people.index, *constraints.settled, *(who for tie in constraints.ties for who in tie[1:])}
    return {
        tie: confidence
        for tie, confidence in shown.ties.items()
        if staying & {*tie[1:]} and known >= {*tie[1:]}
    }


def untouched(people: Profiles, facts: Iterable[Tie]) -> set[int]:
    """Those shown before of whose family there is no news: nothing said, and no new photo."""
    if not (shown := people.constraints.shown) or people.constraints.restated:
        return set()
    in_new_photos = people.ids[_new_faces(people) > 0].tolist()
    return shown.people.keys() - Kinship([*shown.ties, *facts]).relatives(in_new_photos)


def _new_faces(people: Profiles) -> np.ndarray:
    """(people,) how many of their faces are in photos in which nobody was known before."""
    assert people.constraints.shown
    photos = people.faces.photos
    is_new = ~np.isin(photos, photos[people.constraints.shown.persons != NOBODY])
    return people.total(is_new[people.rows])


def babies(people: Profiles) -> set[int]:
    """Small children who are mostly in new photos with a date, and so may have been born since."""
    if not people.constraints.shown:
        return set()
    dated = people.total(np.isfinite(people.face_years)) > people.sizes / 2
    return set(people.ids[dated & (_new_faces(people) > people.sizes / 2) & (people.age < BABY_AGE)].tolist())


def with_kept_roles(
    guesses: Mapping[int, PersonGuess], kinship: Kinship, constraints: Constraints
) -> dict[int, PersonGuess]:
    """Someone named keeps their role, unless what the user has said since gives them another."""
    kept, genders = dict(guesses), given_genders(constraints)
    for person in constraints.settled - constraints.roles.keys():
        assert constraints.shown
        old, new = constraints.shown.people[person], guesses.get(person, PersonGuess())
        if constraints.restated and _is_outdated(person, old, new, kinship, constraints):
            continue
        # Whether they are a son or a daughter stays too.
        new = new if person in genders else replace(new, male=old.male)
        if old.role is not new.role:
            new = replace(new, role=old.role, confidence=old.confidence, reason=old.reason)
        kept[person] = new
    return kept


def _is_outdated(
    person: int, old: PersonGuess, new: PersonGuess, kinship: Kinship, constraints: Constraints
) -> bool:
    if old.reason.kind is ReasonKind.GIVEN or (person, old.role) in constraints.not_roles:
        return True
    if generation(old.role) != generation(new.role):
        return True
    if old.role in IS_MALE:
        return given_genders(constraints).get(person, IS_MALE[old.role]) != IS_MALE[old.role]
    # Outside the household, a role goes with the ties that it rested on, or when one is stated.
    by_ties = old.reason.kind in (ReasonKind.IN_THE_TREE, ReasonKind.FOLLOWS_FROM_TIE, ReasonKind.COUPLE)
    has_lost_them = by_ties and kinship.relatives([person]) == {person}
    return has_lost_them or any(person in tie[1:] for tie in constraints.ties)
