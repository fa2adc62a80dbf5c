"""Facts about people: name, role, birth, portrait and ties."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta

from famgui.catalog import people, placements, said
from famgui.catalog.said import Fact, Verdict
from famgui.domain.dates import span
from famgui.domain.errors import NameTaken, Refused
from famgui.domain.reports import Outcome
from famgui.domain.roles import Role, Tie, TieKind, Wording
from famgui.domain.text import fold
from famgui.i18n import _
from famgui.library.correct.common import (
    Corrector,
    anchor,
    before_birth,
    checked_text,
    existing,
    one,
    rethink,
    rule,
    vouch,
    whom,
)
from famgui.social.kinship import objection

EARLIEST_BIRTH = 1750  # the oldest sitters of the first photographs


def _birth_date(text: str) -> str:
    parts = re.split(r"[-/.–\s]+", fold(text))
    try:
        start, _end = span("-".join(parts))
    except ValueError:
        raise Refused(_("Write the year first, as in 2019, 2019-05 or 2019-05-17.")) from None
    if start.year < EARLIEST_BIRTH or start > datetime.now() + timedelta(days=1):
        raise Refused(_("A birth date must lie between {year} and today.").format(year=EARLIEST_BIRTH))
    return "-".join(f"{int(part):02}" for part in parts)


class PersonCorrections(Corrector):
    def name(self, person: int, name: str) -> Outcome:
        """A first name also confirms the faces that are plainly theirs."""
        name = checked_text(name)
        with self._step() as step:
            db, who = step.db, one(step.db, person)
            namesake = people.called(db, name) if name else None
            if namesake not in (None, person) and people.read(db, [namesake]):
                message = _("Someone else is called {name}. Merge the two, or choose another name.")
                raise NameTaken(message.format(name=name), namesake)
            said.state(db, Fact.NAME, person, name)
            if name and not who.name:
                vouch(db, person)
                rethink(db, placements.guessed_as(db, person))
            elif name:
                anchor(db, person)
            label = _("Name {person} “{name}”") if name else _("Remove the name {person}")
            return step.done(label.format(person=who.label, name=name))

    def role(self, persons: Iterable[int], role: Role | None) -> Outcome:
        with self._step() as step:
            chosen = existing(step.db, persons)
            for who in chosen:
                said.state(step.db, Fact.ROLE, who.id, role or "")
                said.retract(step.db, Fact.NOT_ROLE, [who.id], role or "")
                anchor(step.db, who.id)
            rethink(step.db)
            label = _("Set the role of {person} to {role}") if role else _("Remove the role of {person}")
            return step.done(label.format(person=whom(chosen), role=role and role.label))

    def deny_role(self, person: int, role: Role) -> Outcome:
        with self._step() as step:
            who = one(step.db, person)
            said.state(step.db, Fact.NOT_ROLE, person, object_=role)
            if who.role is role:
                said.retract(step.db, Fact.ROLE, [person])
                people.drop_guessed_role(step.db, person)
            anchor(step.db, person)
            rethink(step.db)
            return step.done(_("Rule out {role} for {person}").format(person=who.label, role=role.label))

    def birth(self, person: int, text: str | None) -> Outcome:
        date = _birth_date(text) if text and text.strip() else None
        with self._step() as step:
            db = step.db
            if date:
                said.state(db, Fact.BIRTH, person, date)
                anchor(db, person)
            else:
                said.retract(db, Fact.BIRTH, [person])
            who = one(db, person)
            step.doubts += before_birth(db, placements.all_of(db, person), who) if date else []
            rethink(db, placements.guessed_as(db, person))
            label = _("Set the birth date of {person}") if date else _("Remove the birth date of {person}")
            return step.done(label.format(person=who.label))

    def cover(self, person: int, face: int) -> Outcome:
        with self._step() as step:
            who = one(step.db, person)
            if [found.person for found in placements.by_id(step.db, [face])] != [person]:
                raise Refused(_("That face is not one of {person}’s.").format(person=who.label))
            said.state(step.db, Fact.COVER, person, face)
            rule(step.db, [face], Verdict.IS, person)
            return step.done(_("Choose the portrait of {person}").format(person=who.label))

    def hide(self, persons: Iterable[int], hidden: bool = True) -> Outcome:
        with self._step() as step:
            chosen = existing(step.db, persons)
            for who in chosen:
                if hidden:
                    said.state(step.db, Fact.HIDDEN, who.id)
                    vouch(step.db, who.id)
                else:
                    said.retract(step.db, Fact.HIDDEN, [who.id])
            return step.done(
                (_("Hide {person}") if hidden else _("Show {person}")).format(person=whom(chosen))
            )

    def me(self, person: int | None) -> Outcome:
        with self._step() as step:
            said.retract(step.db, Fact.ME, said.values(step.db, Fact.ME))
            if person is None:
                return step.done(_("Clear “This is me”"))
            who = one(step.db, person)
            said.state(step.db, Fact.ME, person)
            anchor(step.db, person)
            return step.done(_("Mark {person} as me").format(person=who.label))

    def wording(self, persons: Iterable[int], wording: Wording) -> Outcome:
        with self._step() as step:
            chosen = existing(step.db, persons)
            for who in chosen:
                said.state(step.db, Fact.WORDING, who.id, wording)
                anchor(step.db, who.id)
            return step.done(_("Choose the family words for {person}").format(person=whom(chosen)))

    def tie(self, tie: Tie, holds: bool = True) -> Outcome:
        """A tie that does not hold is remembered too, so that it is never guessed again."""
        tie = Tie.between(*tie)
        with self._step() as step:
            db = step.db
            first, second = one(db, tie.first), one(db, tie.second)
            stated = [other for other, true in people.stated_ties(db).items() if true]
            if holds and (reason := objection(stated, tie)):
                raise Refused(reason)
            said.state(db, Fact(tie.kind), tie.first, int(holds), tie.second)
            anchor(db, first.id)
            anchor(db, second.id)
            rethink(db)
            made = {
                TieKind.PARTNER: _("Make {first} and {second} partners"),
                TieKind.PARENT: _("Make {first} a parent of {second}"),
                TieKind.SIBLING: _("Make {first} and {second} siblings"),
                TieKind.FRIEND: _("Make {first} and {second} friends"),
            }
            label = made[tie.kind] if holds else _("Remove the tie between {first} and {second}")
            return step.done(label.format(first=first.label, second=second.label))
