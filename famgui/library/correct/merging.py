"""Two people are one, or are not."""

import math
from collections.abc import Iterable

from famgui.catalog import assignments, corrections, merging, people
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import Db
from famgui.domain.dates import from_year, to_seconds
from famgui.domain.errors import Refused
from famgui.domain.kinship import objection_to_merge
from famgui.domain.people import Person, PersonKind
from famgui.domain.reports import Outcome
from famgui.domain.roles import GENERATION, Role
from famgui.i18n import _, ngettext
from famgui.library.correct.common import (
    Corrector,
    anchor,
    before_birth,
    existing_people,
    existing_person,
    infer_again,
    whom,
)
from famgui.library.correct.statements import without_contradiction
from famgui.library.history.history import Step
from famgui.library.search.grammar import renumbered


class Merging(Corrector):
    def merge(self, persons: Iterable[int], into: int) -> Outcome:
        """Where both have a name, role or birth date, that of `into` stays.

        A role in the household beats one outside it, or a mother's children would lose her.
        """
        others = [person for person in persons if person != into]
        if not others:
            raise Refused(_("Choose two different people to merge."))
        with self._step() as step:
            sources, target = existing_people(step.db, others), existing_person(step.db, into)
            for source in sources:
                merge_into(step, source, into)
            label = _("Merge {person} into {other}")
            return step.done(label.format(person=whom(sources), other=target.label))

    def different(self, first: int, second: int) -> Outcome:
        if first == second:
            raise Refused(_("Choose two different people."))
        with self._step() as step:
            lower, higher = existing_people(step.db, sorted((first, second)))
            keep_apart(step.db, first, second)
            label = _("Keep {first} and {second} apart")
            return step.done(label.format(first=lower.label, second=higher.label))


def keep_apart(db: Db, first: int, second: int) -> None:
    corrections.put(db, Correction.DIFFERENT, *sorted((first, second)))


def merge_into(step: Step, source: Person, into: int) -> None:
    db, target = step.db, existing_person(step.db, into)
    if source.is_pet != target.is_pet:
        human, pet = sorted((source, target), key=lambda who: who.is_pet)
        message = _("{pet} is a pet, and {person} is a person. If they are one, first say what they are.")
        raise Refused(message.format(pet=pet.label, person=human.label))
    ties = [tie for tie, holds in people.stated_ties(db).items() if holds]
    if reason := objection_to_merge(ties, source.id, into):
        raise Refused(_("Their family ties do not allow this merge. {reason}").format(reason=reason))
    step.doubts += _doubts(db, source, target)
    anchor(db, into)
    moved = assignments.sampled_guesses(db, source.id)
    # A nameless double's place in the tree was a mistake, unless it is the only place that the two have.
    tied = {person for tie in people.ties(db) for person in tie[1:]}
    if source.name and not target.name and not target.role_confirmed and source.id in tied:
        people.drop_guessed_place(db, into, Role.RELATIVE)
        people.show_role(db, into, source.role)
    if source.name or into not in tied:
        people.copy_guessed_ties(db, source.id, into)
    with without_contradiction(db):
        if source.role_confirmed and source.role in GENERATION and target.role not in GENERATION:
            corrections.remove(db, Correction.ROLE, [into])
        merge_people(db, source.id, into)
    if source.kind is not target.kind:
        corrections.put(
            db, Correction.KIND, into, source.kind if target.kind is PersonKind.PET else target.kind
        )
    # Stated outright, so that a name that came from a file cannot displace the other.
    if name := target.name or source.name:
        corrections.put(db, Correction.NAME, into, name)
    infer_again(db, moved)
    step.person = into


def merge_people(db: Db, source: int, target: int) -> None:
    merging.merge(db, source, target)
    for title, text in corrections.rows(db, Correction.SEARCH):
        if (new := renumbered(text, lambda person: target if person == source else person)) != text:
            corrections.put(db, Correction.SEARCH, title, new)


def _doubts(db: Db, source: Person, target: Person) -> list[str]:
    doubts = []
    for older, younger in ((source, target), (target, source)):
        born = to_seconds(from_year(younger.birth_year)) if younger.birth_year else -math.inf
        doubts += before_birth(
            db, people.earliest_moment(db, assignments.before(db, older.id, born)), younger
        )
    if shared := people.shared_photos(db, source.id, target.id):
        message = ngettext(
            "{first} and {second} are together in {count} photo.",
            "{first} and {second} are together in {count} photos.",
            shared,
        )
        doubts.append(message.format(first=source.label, second=target.label, count=shared))
    return doubts
