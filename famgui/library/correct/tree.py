"""Corrections that add to the family tree: several ties at once, a death, or a whole GEDCOM file.

This is a door: the GEDCOM parsers load only for an import.
"""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING
from zipfile import BadZipFile, ZipFile

from famgui.catalog import assignments, corrections, labels, people
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import Db
from famgui.domain.dates import from_seconds, span
from famgui.domain.errors import FamguiError, Refused
from famgui.domain.names import NameKind, OtherName
from famgui.domain.people import Person, humans
from famgui.domain.reports import Outcome
from famgui.domain.roles import Tie, TieKind
from famgui.domain.text import name_key
from famgui.domain.tree import NEWCOMER
from famgui.i18n import _, ngettext
from famgui.library.correct.common import (
    after_death,
    checked_text,
    existing_people,
    existing_person,
    infer_again,
)
from famgui.library.correct.people import life_date
from famgui.library.correct.relating import Relating
from famgui.library.correct.statements import keep_parents, state_ties
from famgui.library.history.history import Step

if TYPE_CHECKING:
    from famgui.genealogy.gedcom_import import Genealogy, Individual

LARGEST_MEGABYTES = 50
LINES_NAMED = 3


class TreeCorrections(Relating):
    def relate(self, ties: Sequence[Tie], newcomer: int | str = NEWCOMER) -> Outcome:
        """States these ties in one step. NEWCOMER in them is that person, or a new one of that name."""
        with self._step() as step:
            db = step.db
            if isinstance(newcomer, str):
                newcomer = step.person = people.add(db, checked_text(newcomer))
            main, *further = (
                Tie.between(kind, first or newcomer, second or newcomer) for kind, first, second in ties
            )
            # Whoever was chosen may be the very relative that a further tie names.
            further = [tie for tie in further if tie.first != tie.second]
            return step.done(_label(main, further, _state_all(db, [main, *further])))

    def confirm_ties(self, ties: Sequence[Tie]) -> Outcome:
        with self._step() as step:
            _state_all(step.db, ties)
            return step.done(
                ngettext("Confirm {count} tie", "Confirm {count} ties", len(ties)).format(count=len(ties))
            )

    def death(self, person: int, text: str) -> Outcome:
        """No text removes the date."""
        date = life_date(text) if text.strip() else None
        with self._step() as step:
            who = existing_person(step.db, person)
            if not date:
                corrections.remove(step.db, Correction.DEATH, [person])
            elif who.birth_given and span(date)[1] <= span(who.birth_given)[0]:
                raise Refused(_("That is before {person} was born.").format(person=who.label))
            else:
                corrections.put(step.db, Correction.DEATH, person, date)
            if who.is_pet:
                _part_from_successor(step, existing_person(step.db, person))
            label = (
                _("Set the date of death of {person}") if date else _("Remove the date of death of {person}")
            )
            return step.done(label.format(person=who.label))

    def import_gedcom(self, path: Path) -> Outcome:
        """Adds the people and ties that are new. Whatever the user has already said stays as it is."""
        from famgui.genealogy.gedcom_matching import already_known

        genealogy = _read(path)
        with self._step() as step:
            db = step.db
            known = {person.id: person for person in humans(people.read(db))}
            former_names = corrections.rows(db, Correction.FORMER_NAME)
            ids = already_known(genealogy, known.values(), former_names, people.ties(db))
            added = len(genealogy.people) - len(ids)
            for key, individual in genealogy.people.items():
                if key not in ids:
                    ids[key] = people.add(db, individual.name)
                _add_facts(db, ids[key], individual, known.get(ids[key]))
            left_out = _add_ties(db, genealogy.ties, ids)
            for lines, doubt in (
                (left_out, _("Left out for contradicting other ties or your corrections: {lines}.")),
                (genealogy.broken_links, _("Left out for pointing to nobody in the file: {lines}.")),
            ):
                step.doubts += [doubt.format(lines=_lines_text(lines))] if lines else []
            label = ngettext(
                "Import {count} new person from {file}", "Import {count} new people from {file}", added
            )
            return step.done(label.format(count=added, file=path.name))


def _state_all(db: Db, ties: Sequence[Tie]) -> dict[int, str]:
    """Returns what everyone involved is called."""
    involved = existing_people(db, (person for tie in ties for person in tie[1:]))
    state_ties(db, ties)
    return {person.id: person.label for person in involved}


def _label(main: Tie, further: Iterable[Tie], name: Mapping[int, str]) -> str:
    first, second = name[main.first], name[main.second]
    others = [
        tie.first for tie in further if tie.kind is main.kind is TieKind.PARENT and tie.second == main.second
    ]
    if len(others) == 1:
        label = _("Make {first} and {other} the parents of {second}")
        return label.format(first=first, other=name[others[0]], second=second)
    return main.kind.undo_label.format(first=first, second=second)


def _read(path: Path) -> "Genealogy":
    from famgui.genealogy.gedcom_import import read_gedcom

    try:
        genealogy = read_gedcom(_content(path))
        if not genealogy.people:
            raise FamguiError(_("There are no people in it."))
    except (OSError, FamguiError) as error:
        reason = f"{error.strerror}." if isinstance(error, OSError) else str(error)
        raise FamguiError(
            _("Cannot import {file}. {reason}").format(file=path.name, reason=reason)
        ) from error
    return genealogy


def _content(path: Path) -> bytes:
    """Ancestry's download and GEDZIP are ZIP files with the tree inside."""

    def limited(file: IO[bytes]) -> bytes:
        if len(content := file.read((LARGEST_MEGABYTES << 20) + 1)) > LARGEST_MEGABYTES << 20:
            raise FamguiError(_("It is larger than {limit} MB.").format(limit=LARGEST_MEGABYTES))
        return content

    if path.suffix.lower() not in (".zip", ".gdz"):
        with path.open("rb") as file:
            return limited(file)
    try:
        with ZipFile(path) as archive:
            trees = [
                name
                for name in archive.namelist()
                if name.lower().endswith(".ged") and "__MACOSX" not in name
            ]
            if len(trees) != 1:
                raise FamguiError(
                    _("It should hold one .ged file, but holds {count}.").format(count=len(trees))
                )
            with archive.open(trees[0]) as packed:
                return limited(packed)
    except (BadZipFile, RuntimeError, zlib.error) as error:
        raise FamguiError(_("It cannot be unpacked. It may be damaged, or have a password.")) from error


def _add_facts(db: Db, person: int, individual: "Individual", known: Person | None) -> None:
    """A date of the user's is only made more exact."""
    for kind, date, given in (
        (Correction.BIRTH, individual.birth, known and known.birth_given),
        (Correction.DEATH, individual.death, known and known.death_given),
    ):
        if date and date.startswith(given or ""):
            corrections.put(db, kind, person, date)
    theirs = set(map(name_key, known.names if known else [individual.name]))
    # The file may know them under another name than the user does.
    for other in (*individual.other_names, OtherName(individual.name, NameKind.OTHER)):
        if (
            other.name
            and name_key(other.in_full(individual.name)) not in theirs
            and (not known or known.name)
        ):
            corrections.put(db, Correction.OTHER_NAME, person, *other)
            theirs.add(name_key(other.in_full(individual.name)))
    if individual.wording and not (known and known.wording):
        corrections.put(db, Correction.WORDING, person, individual.wording)


def _add_ties(db: Db, ties: Mapping[Tie, int], ids: Mapping[int, int]) -> list[int]:
    """Returns the lines of those that cannot hold."""
    stated, skeleton, left_out = people.stated_ties(db), people.skeleton(db), []
    for (kind, first, second), line in ties.items():
        tie = Tie.between(kind, ids[first], ids[second])
        if (
            stated.get(tie) is False
            or (tie.replaced and stated.get(tie.replaced))
            or skeleton.contradicts(tie)
        ):
            left_out.append(line)
        elif tie not in stated:
            skeleton.kinship.add(tie)
            people.state_tie(db, tie)
    if skeleton.facts - stated.keys():  # some follow from roles alone
        keep_parents(db, skeleton.facts, people.skeleton(db))
    return left_out


def _lines_text(lines: Iterable[int]) -> str:
    numbers = sorted(set(lines))
    shown = ", ".join(map(str, numbers[:LINES_NAMED])) + "…" * (len(numbers) > LINES_NAMED)
    return ngettext("the link on line {lines}", "{count} links, on lines {lines}", len(numbers)).format(
        count=len(numbers), lines=shown
    )


def _part_from_successor(step: Step, pet: Person) -> None:
    """Later photos go, but for those that the user confirmed, which raise a doubt."""
    labels.release(db := step.db, later := after_death(db, pet))
    assignments.apply_corrections(db, later)
    infer_again(db, later)
    if confirmed := [face.id for face in assignments.by_id(db, later) if face.confirmed]:
        year = from_seconds(people.earliest_moment(db, confirmed) or 0).year
        doubt = _("{name} has died, but is confirmed in a later photo, dated {year}.")
        step.doubts.append(doubt.format(name=pet.label, year=year))
