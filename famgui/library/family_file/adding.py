"""Adds a family file's rows of one kind to a library. What the library's owner said always stays."""

import math
from collections.abc import Container, Hashable, Iterable
from dataclasses import dataclass, field

from famgui.catalog import corrections, exchange
from famgui.catalog.corrections import Correction
from famgui.catalog.exchange import KnownFace
from famgui.catalog.sql import Db
from famgui.catalog.tables import table
from famgui.domain.family_file import FamilyFile, Row
from famgui.domain.relatives import Arrival
from famgui.domain.text import name_key
from famgui.library.family_file.disagreements import Questions
from famgui.library.family_file.identities import Identities
from famgui.library.family_file.pictures import Match
from famgui.library.family_file.rules import RULES
from famgui.library.family_file.statements import Ledger


@dataclass
class Intake:
    """One file on its way into a library, and what its numbers mean there."""

    db: Db
    family: FamilyFile
    is_own: bool  # the file is from the owner's earlier library
    ledger: Ledger
    questions: Questions
    photos: dict[int, Match]
    faces: dict[int, KnownFace]
    people: Identities
    arrival: Arrival
    copied: Container[int]  # the known photos that also come as a file
    ids: dict[str, dict[int, int]] = field(default_factory=dict)  # by table: from the file's number
    new_albums: set[int] = field(default_factory=set)


class Adder:
    """Serves any kind as it is. The subclasses in `kinds.py` know what is particular to some."""

    counts_as: str | None = "details"  # the field of `Arrival`

    def __init__(self, intake: Intake, kind: Correction) -> None:
        self.intake, self.db, self.kind = intake, intake.db, kind
        shape, self._rule = table(self.db, kind), RULES[kind]
        self._keys = len(shape.keys)
        parents = {"id": kind.value} | shape.parents
        self._references = [(at, parents[name]) for at, name in enumerate(shape.columns) if name in parents]
        stating = enumerate(shape.columns[self._keys :], self._keys)
        self._values = [at for at, name in stating if name not in self._rule.loose]
        self.ours = {self.key(row): row for row in exchange.stated(self.db, kind).values()}
        # The copies in the owner's own export state no more than other programs can read.
        overrules_files = intake.is_own and not self._rule.asks
        self._firm = set(map(self.key, corrections.rows(self.db, kind))) if overrules_files else None
        self._waiting: list[Row] = []

    def add(self, rows: Iterable[Row]) -> None:
        intake, kind, ledger = self.intake, self.kind, self.intake.ledger
        local = [(self.key(found), found) for row in rows if (found := self.local(row))]
        holding = {row for key, row in local if self.holds(self.ours.get(key), row)}
        settled = set(map(self.key, holding))  # two of the file's people or photos may be one here
        for key, row in local:
            ours = self.ours.get(key)
            ledger.note(ledger.spelling.first(kind, row))
            if row in holding or (key in settled and self.holds(ours, row)):
                intake.questions.close(kind, key)
                continue
            is_senders = ours is not None and key not in settled and self.is_senders(ours)
            if is_senders and not ledger.is_newest:
                continue
            is_free = (is_senders or ours is None or self.gives_way(ours, row)) and not self.is_barred(row)
            if not is_senders and ledger.has_met(ledger.spelling.all(kind, row)):
                intake.arrival.taken_back += is_free
            elif is_free:
                self.write(row)
                self.ours[key] = row
                settled.add(key)
                intake.questions.close(kind, key)
                if self._values:
                    ledger.credit(kind, row, ours)
                if self.counts_as:
                    setattr(intake.arrival, self.counts_as, getattr(intake.arrival, self.counts_as) + 1)
            else:
                self.differs(row)
        self.finish()

    def key(self, row: Row) -> tuple[Hashable, ...]:
        if self._keys == 1 and self._references:
            return row[:1]
        return tuple(name_key(part) if isinstance(part, str) else part for part in row[: self._keys])

    def local(self, row: Row) -> Row | None:
        """In the library's own ids. None where it is about something that the library lacks."""
        values = list(row)
        for at, parent in self._references:
            if row[at] is not None:
                values[at] = self.intake.ids[parent].get(row[at])
                if values[at] is None:
                    return None
        return tuple(values)

    def holds(self, ours: Row | None, row: Row) -> bool:
        """Whether the row says nothing new. `ours` has the same key."""
        return ours is not None and all(_same(ours[at], row[at]) for at in self._values)

    def is_senders(self, ours: Row) -> bool:
        return self.intake.ledger.is_senders(self.kind, ours)

    def gives_way(self, ours: Row, row: Row) -> bool:
        """Whether `ours` is less than the owner's word."""
        return self._firm is not None and self.key(ours) not in self._firm

    def is_barred(self, row: Row) -> bool:
        """By something else that the owner said."""
        return False

    def write(self, row: Row) -> None:
        self._waiting.append(row)

    def differs(self, row: Row) -> None:
        if self._rule.asks:
            self.intake.questions.ask(self.kind, self.key(row), row)

    def finish(self) -> None:
        corrections.put_all(self.db, self.kind, self._waiting)
        self._waiting = []


def _same(ours: object, theirs: object) -> bool:
    if isinstance(ours, float) and isinstance(theirs, int | float):
        return math.isclose(ours, theirs, rel_tol=0, abs_tol=1e-4)
    return ours == theirs
