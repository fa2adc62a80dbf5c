"""Corrections to people: name, role, birth, portrait, hiding and ties."""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta

from famgui.catalog import assignments, corrections, labels, people
from famgui.catalog.corrections import Correction
from famgui.catalog.labels import Label
from famgui.catalog.sql import Db
from famgui.domain.dates import Precision, parse_date, span, to_seconds
from famgui.domain.errors import NameTaken, Refused
from famgui.domain.people import Person
from famgui.domain.reports import Outcome
from famgui.domain.roles import Role, Tie, Wording
from famgui.i18n import _
from famgui.library.correct.common import (
    Corrector,
    before_birth,
    checked_text,
    existing_people,
    existing_person,
    infer_again,
    label_faces,
    refuse_pets,
    required_text,
    whom,
)
from famgui.library.correct.faces import reject_faces
from famgui.library.correct.statements import state_role, state_ties, view_household

EARLIEST_BIRTH = 1000
# A hidden person keeps the faces that inference is at least this sure of, so that none turns up elsewhere.
SURE = 0.6


def life_date(text: str) -> str:
    date = parse_date(text)
    start = date.span()[0]
    if start.year < EARLIEST_BIRTH or start > datetime.now() + timedelta(days=1):
        raise Refused(_("That date must lie between {year} and today.").format(year=EARLIEST_BIRTH))
    letters = {Precision.SECOND: 10, Precision.DAY: 10, Precision.MONTH: 7}.get(date.precision, 4)
    return date.moment.isoformat()[:letters]


def _set_name(db: Db, who: Person, name: str, may_share: bool) -> None:
    namesakes = [
        other
        for other in people.read(db, people.called(db, name))
        if other.id != who.id and other.is_pet == who.is_pet
    ]
    if not may_share and (namesake := next((other for other in namesakes if other.photos), None)):
        message = _("Someone else is called {name}. Are they the same person?")
        raise NameTaken(message.format(name=name), namesake.id)
    if who.name and who.name != name:
        corrections.put(db, Correction.FORMER_NAME, who.id, who.name)
    corrections.put(db, Correction.NAME, who.id, name)


def _naming_label(who: Person, name: str) -> str | None:
    """None unless the name is new."""
    if not name or name == who.name:
        return None
    label = _("Rename {person} to “{name}”") if who.name else _("Name {person} “{name}”")
    return label.format(person=who.label, name=name)


def _set_portrait(db: Db, person: int, face: int) -> None:
    corrections.put(db, Correction.PORTRAIT, person, face)
    label_faces(db, [face], Label.CONFIRMED, person)


class PersonCorrections(Corrector):
    def add_person(self, name: str) -> Outcome:
        """Someone who is in no photo."""
        name = required_text(name)
        with self._step() as step:
            step.person = people.add(step.db, name)
            return step.done(_("Add {name}").format(name=name))

    def name(self, person: int, name: str, may_share: bool = False) -> Outcome:
        """A first name confirms their portrait, which is the one face that the user saw, and keeps it.

        Raises NameTaken if someone else in the photos has that name, unless the two `may_share` it.
        """
        name = checked_text(name)
        with self._step() as step:
            db, who = step.db, existing_person(step.db, person)
            _set_name(db, who, name, may_share)
            if name and not who.name and who.cover:
                _set_portrait(db, person, who.cover)
            same = _("Keep the name {person}") if name else _("Remove the name {person}")
            return step.done(_naming_label(who, name) or same.format(person=who.label))

    def introduce(
        self,
        person: int,
        name: str,
        role: Role | None,
        confirmed: Collection[int],
        strays: Collection[int] = (),
        may_share: bool = False,
    ) -> Outcome:
        """One step for a sheet of faces that the user looked over. Without a name or role, theirs stays."""
        name = checked_text(name)
        with self._step() as step:
            db, who = step.db, existing_person(step.db, person)
            if name:
                _set_name(db, who, name, may_share)
            if role:
                state_role(db, [who], role)
            label_faces(db, [face.id for face in assignments.by_id(db, confirmed)], Label.CONFIRMED, person)
            if who.cover and who.cover not in strays:
                _set_portrait(db, person, who.cover)
            reject_faces(db, assignments.by_id(db, strays), person)
            return step.done(_naming_label(who, name) or _("Confirm {person}").format(person=who.label))

    def role(self, persons: Iterable[int], role: Role | None) -> Outcome:
        with self._step() as step:
            chosen = existing_people(step.db, persons)
            replaced = state_role(step.db, chosen, role)
            label = _("Set the role of {person} to {role}") if role else _("Remove the role of {person}")
            if replaced:
                label = _("Set the role of {person} to {role}, in place of {other}")
            other = replaced and existing_person(step.db, replaced).label
            return step.done(label.format(person=whom(chosen), role=role and role.label, other=other))

    def deny_role(self, person: int, role: Role) -> Outcome:
        with self._step() as step:
            who = existing_person(step.db, person)
            corrections.put(step.db, Correction.DENIED_ROLE, person, role)
            if who.role is role:
                corrections.remove(step.db, Correction.ROLE, [person])
                people.drop_guessed_place(step.db, who.id, role)
            return step.done(_("Rule out {role} for {person}").format(person=who.label, role=role.label))

    def birth(self, person: int, text: str | None) -> Outcome:
        date = life_date(text) if text and text.strip() else None
        with self._step() as step:
            db, who = step.db, existing_person(step.db, person)
            if date:
                corrections.put(db, Correction.BIRTH, person, date)
                too_early = assignments.before(db, person, to_seconds(span(date)[0]))
                labels.release(db, too_early)
                assignments.apply_corrections(db, too_early)
                infer_again(db, too_early)
                step.doubts += before_birth(
                    db, people.earliest_moment(db, too_early), existing_person(db, person)
                )
            else:
                corrections.remove(db, Correction.BIRTH, [person])
            infer_again(db, assignments.sampled_guesses(db, person))
            label = _("Set the birth date of {person}") if date else _("Remove the birth date of {person}")
            return step.done(label.format(person=who.label))

    def cover(self, person: int, face: int) -> Outcome:
        with self._step() as step:
            who = existing_person(step.db, person)
            if [found.person for found in assignments.by_id(step.db, [face])] != [person]:
                raise Refused(_("That face is not one of {person}’s.").format(person=who.label))
            _set_portrait(step.db, person, face)
            return step.done(_("Choose the portrait of {person}").format(person=who.label))

    def hide(self, persons: Iterable[int], hidden: bool = True) -> Outcome:
        with self._step() as step:
            chosen = existing_people(step.db, persons)
            for who in chosen:
                if hidden:
                    corrections.put(step.db, Correction.HIDDEN, who.id)
                    assignments.hold(step.db, who.id, SURE)
                else:
                    corrections.remove(step.db, Correction.HIDDEN, [who.id])
            label = _("Hide {person}") if hidden else _("Show {person}")
            return step.done(label.format(person=whom(chosen)))

    def me(self, person: int | None) -> Outcome:
        return self._choose(Correction.ME, person, _("Mark {person} as me"), _("Clear “This is me”"))

    def household(self, person: int | None) -> Outcome:
        """Roles are seen from the household that this person heads, or else grew up in."""
        labels = _("View the household of {person}"), _("Let famgui choose the household")
        return self._choose(Correction.HOUSEHOLD, person, *labels)

    def _choose(self, kind: Correction, person: int | None, chosen: str, cleared: str) -> Outcome:
        with self._step() as step:
            refuse_pets(step.db, [person or 0])
            if kind is Correction.HOUSEHOLD:
                view_household(step.db, person)
            corrections.clear(step.db, kind)
            if person is None:
                return step.done(cleared)
            who = existing_person(step.db, person)
            corrections.put(step.db, kind, person)
            return step.done(chosen.format(person=who.label))

    def wording(self, persons: Iterable[int], wording: Wording) -> Outcome:
        with self._step() as step:
            chosen = existing_people(step.db, persons)
            for who in chosen:
                corrections.put(step.db, Correction.WORDING, who.id, wording)
            return step.done(_("Choose the family words for {person}").format(person=whom(chosen)))

    def tie(self, tie: Tie, holds: bool = True) -> Outcome:
        """A tie that does not hold is remembered too, so that it is never guessed again."""
        tie = Tie.between(*tie)
        with self._step() as step:
            db = step.db
            first, second = existing_person(db, tie.first), existing_person(db, tie.second)
            refuse_pets(db, tie[1:])
            if holds or first == second:
                state_ties(db, [tie])
            else:
                people.state_tie(db, tie, holds=False)
            label = tie.kind.undo_label if holds else _("Remove the tie between {first} and {second}")
            return step.done(label.format(first=first.label, second=second.label))
