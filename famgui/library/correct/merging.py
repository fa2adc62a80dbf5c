"""Two people are one, or are not."""

from collections.abc import Iterable

from famgui.catalog import people, placements, said
from famgui.catalog.said import Fact, Verdict
from famgui.catalog.sql import Db
from famgui.domain.errors import Refused
from famgui.domain.people import Person
from famgui.domain.reports import Outcome
from famgui.domain.roles import Tie
from famgui.i18n import _, ngettext
from famgui.library.correct.common import (
    SURE,
    Corrector,
    anchor,
    before_birth,
    existing,
    one,
    rethink,
    rule,
    vouch,
    whom,
)
from famgui.library.search.grammar import renumbered
from famgui.social.kinship import contradiction


class Merging(Corrector):
    def merge(self, persons: Iterable[int], into: int) -> Outcome:
        """Where both have a name, role or birth date, that of `into` stays."""
        others = [person for person in persons if person != into]
        if not others:
            raise Refused(_("Choose two different people to merge."))
        with self._step() as step:
            db, sources, target = step.db, existing(step.db, others), one(step.db, into)
            vouch(db, into)
            for source in sources:
                step.doubts += _doubts(db, source, one(db, into))
                _move_facts(db, source, into)
                _move_faces(db, source.id, into)
            step.person = into
            return step.done(
                _("Merge {person} into {other}").format(person=whom(sources), other=target.label)
            )

    def different(self, first: int, second: int) -> Outcome:
        if first == second:
            raise Refused(_("Choose two different people."))
        with self._step() as step:
            pair = existing(step.db, sorted((first, second)))
            said.state(step.db, Fact.DIFFERENT, pair[0].id, object_=pair[1].id)
            for who in pair:
                anchor(step.db, who.id)
            rethink(step.db)
            return step.done(
                _("Keep {first} and {second} apart").format(first=pair[0].label, second=pair[1].label)
            )


def _doubts(db: Db, source: Person, target: Person) -> list[str]:
    doubts = before_birth(db, placements.all_of(db, source.id), target)
    doubts += before_birth(db, placements.all_of(db, target.id), source)
    if shared := people.shared_photos(db, source.id, target.id):
        message = ngettext(
            "{first} and {second} are together in {count} photo.",
            "{first} and {second} are together in {count} photos.",
            shared,
        )
        doubts.append(message.format(first=source.label, second=target.label, count=shared))
    return doubts


def _move_faces(db: Db, source: int, target: int) -> None:
    faces = placements.all_of(db, source)
    said.give_verdict(db, placements.guessed_as(db, source, SURE), Verdict.IS, target)
    said.transfer_faces(db, source, target)
    said.harden(db, faces)
    denials = said.rows(db, Fact.NOT_PERSON)
    refused = [face for face, person, _true in denials if person == source]
    said.retract(db, Fact.NOT_PERSON, refused, source)
    theirs = set(placements.all_of(db, target))
    said.state_all(db, Fact.NOT_PERSON, ((face, target, 1) for face in refused if face not in theirs))
    said.retract(db, Fact.NOT_PERSON, faces, target)
    rule(db, faces, Verdict.ACCEPTED, target)
    people.drop_guesses(db, source)
    rethink(db, faces)


def _move_facts(db: Db, source: Person, target: int) -> None:
    def merged(person: int) -> int:
        return target if person == source.id else person

    ties = people.stated_ties(db)
    holding = [tie for tie, holds in ties.items() if holds]
    after = {Tie.between(tie.kind, merged(tie.first), merged(tie.second)) for tie in holding}
    reason = contradiction(tie for tie in after if tie.first != tie.second)
    if reason and not contradiction(holding):
        raise Refused(_("Their family ties do not allow this merge. {reason}").format(reason=reason))

    # Stated outright, so that a name that came from a file cannot displace the other.
    if name := people.names(db).get(target) or source.name:
        said.state(db, Fact.NAME, target, name)
    for kind in said.ABOUT_PEOPLE:
        for _source, object_, stated in said.rows(db, kind, [source.id]):
            if kind is not Fact.HIDDEN and said.fact(db, kind, target, object_) is None:
                said.state(db, kind, target, stated, object_)
        said.retract(db, kind, [source.id])
    for kind in said.ABOUT_PAIRS:
        for first, second, stated in said.rows(db, kind):
            if source.id in (first, second):
                said.retract(db, kind, [first], second)
                pair = [merged(first), merged(second)]
                first, second = pair if kind is Fact.PARENT else sorted(pair)
                if first != second and said.fact(db, kind, first, second) is None:
                    said.state(db, kind, first, stated, second)
    for title, text in said.values(db, Fact.SEARCH).items():
        if (new := renumbered(text, merged)) != text:
            said.state(db, Fact.SEARCH, title, new)
