"""Short digests of what a library states, which mean the same when it is sent, received and sent back.

A library remembers each that it has exchanged. One that it knows and no longer holds was taken back by the
user, so it does not come again.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice, product

import xxhash

from famgui.catalog import corrections, exchange, meta
from famgui.catalog.corrections import Correction
from famgui.catalog.labels import Label
from famgui.catalog.sql import Db
from famgui.catalog.tables import table
from famgui.domain.box import Box
from famgui.domain.family_file import FamilyFile, Row
from famgui.domain.relatives import Choices
from famgui.domain.roles import TieKind
from famgui.library.family_file.codec import MAX_IDS
from famgui.library.family_file.rules import RULES

BOX_DIGITS = 5
MOST_SPELLINGS = 64  # of one row
_LASTING = {"people": 1, "albums": 2}  # their columns in a row of LASTING_ID


def digest(*parts: object) -> int:
    """63 bits."""
    return xxhash.xxh3_64_intdigest("\0".join(map(str, parts)).encode(errors="replace")) >> 1


def library_id(identity: str) -> str:
    return xxhash.xxh3_128_hexdigest(f"library {identity}".encode())


def lasting_ids(db: Db, parent: str) -> dict[int, list[str]]:
    """Of all `people` or `albums`: those that were exchanged, or else one that follows from the library.

    A copy of a library's folder numbers its later people alike, so the time when each was found counts too.
    """
    identity, at = meta.get(db, meta.Key.IDENTITY), _LASTING[parent]
    found = exchange.first_found(db) if parent == "people" else corrections.values(db, Correction.ALBUM)
    stored = defaultdict(list)
    for row in corrections.rows(db, Correction.LASTING_ID):
        stored[row[at]].append(row[0])
    return {
        number: stored.get(number) or [xxhash.xxh3_128_hexdigest(f"{identity} {number} {mark}".encode())]
        for number, mark in found.items()
    }


def keep_ids(db: Db, parent: str, ids: Iterable[tuple[int, str]]) -> None:
    """An id that is known keeps its meaning."""
    known = {row[0] for row in corrections.rows(db, Correction.LASTING_ID)}
    rows = (
        (lasting, number, None) if parent == "people" else (lasting, None, number)
        for number, lasting in ids
        if lasting not in known
    )
    corrections.put_all(db, Correction.LASTING_ID, rows)


def face_name(photo_digest: bytes, box: Box, time: float | None) -> str:
    return f"{photo_digest.hex()} {round(box.left, BOX_DIGITS):.2f} {round(box.top, BOX_DIGITS):.2f} {time}"


class Spelling:
    """Knows what each person, photo, face and album of one library is called outside it."""

    def __init__(self, db: Db) -> None:
        self._names: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._layout = cache(lambda kind: _layout(db, kind))

    def call(self, parent: str, number: int, *names: str) -> None:
        """The first name that something is given is the one under which it is remembered."""
        known = self._names[parent][number]
        known += [name for name in dict.fromkeys(names[:MAX_IDS]) if name not in known]

    def first(self, kind: Correction, row: Row) -> int:
        return next(self.all(kind, row))

    def all(self, kind: Correction, row: Row) -> Iterator[int]:
        choices = [
            (self._names[parent].get(row[at]) or (f"#{row[at]}",)) if parent else (_plain(row[at]),)
            for at, parent in self._layout(kind)
        ]
        name, is_pair = kind.value, kind is Correction.DIFFERENT
        if kind is Correction.OTHER_NAME:  # a name that is received may become one of these
            name = Correction.NAME.value
        elif kind is Correction.FACE_LABEL and row[1] not in (Label.CONFIRMED, Label.ACCEPTED):
            name = row[1]
        elif kind is Correction.TIE:
            is_pair = row[2] != TieKind.PARENT
        for parts in islice(product(*choices), MOST_SPELLINGS):
            yield digest(name, *sorted(parts[:2]), *parts[2:]) if is_pair else digest(name, *parts)


def _layout(db: Db, kind: Correction) -> list[tuple[int, str | None]]:
    """The place of each column that counts, and the table that it refers to."""
    shape = table(db, kind)
    parents = {"id": kind.value} | shape.parents
    return [(at, parents.get(name)) for at, name in enumerate(shape.columns) if name not in RULES[kind].loose]


def _plain(value: object) -> str:
    if isinstance(value, str):
        return value
    return f"{value:.4f}" if isinstance(value, int | float) else ""


def photo_statement(photo_digest: bytes) -> int:
    return digest("photo", photo_digest.hex())


def copy_statement(photo_digest: bytes, side: int) -> int:
    return digest("copy", photo_digest.hex(), side)


def note_ids(db: Db, family: FamilyFile) -> None:
    """For a file that this library wrote, so that its people's ids outlast merging and restoring."""
    for parent, entries in (("people", family.people), ("albums", family.albums)):
        there = lasting_ids(db, parent)  # some may have gone while the file was written
        keep_ids(db, parent, ((it, each) for it, ids in entries.items() if it in there for each in ids))


def note_sent(db: Db, family: FamilyFile) -> None:
    """So that it is not taken for news when it comes back."""
    note_ids(db, family)
    spelling = Spelling(db)
    for parent, entries in (("people", family.people), ("albums", family.albums)):
        for number, ids in entries.items():
            spelling.call(parent, number, *ids)
    for number, photo in family.photos.items():
        spelling.call("photos", number, photo.digest.hex())
    for number, face in family.faces.items():
        name = face_name(family.photos[face.photo].digest, face.box, face.track and face.track[0])
        spelling.call("faces", number, name)
    for number, title in family.rows.get(Correction.OWN_EVENT, ()):
        spelling.call(Correction.OWN_EVENT, number, title or "")
    sent = [spelling.first(kind, row) for kind in Correction for row in family.rows.get(kind, ())]
    sent += (spelling.first(Correction.TIE, row) for row in family.implied_ties)
    sent += (photo_statement(photo.digest) for photo in family.photos.values())
    sent += (digest(ids[0]) for ids in (*family.people.values(), *family.albums.values()))
    exchange.remember(db, sent)


class Ledger:
    """What a library has exchanged before, while it takes in one file."""

    def __init__(self, db: Db, family: FamilyFile, choices: Choices) -> None:
        self._db, self._family, self.spelling = db, family, Spelling(db)
        self._met = set() if choices.everything else exchange.met(db)
        self._undone = exchange.undone_with(db, family.id)
        self._noted: set[int] = set()
        sources = corrections.values(db, Correction.RECEIVED)
        self._received = {statement for statement, library in sources.items() if library == family.library}
        self._before = frozenset(self._received)
        files = corrections.rows(db, Correction.RECEIVED_FILE)
        self.is_newest = all(
            serial <= family.serial for _, library, serial, _ in files if library == family.library
        )

    def has_met(self, statements: Iterable[int]) -> bool:
        """To receive the very file that was undone is to want it after all."""
        statements = list(statements)
        return not self._met.isdisjoint(statements) and self._undone.isdisjoint(statements)

    def note(self, statement: int) -> None:
        self._noted.add(statement)

    def is_senders(self, kind: Correction, row: Row) -> bool:
        """Whether the library holds this row only because an earlier file of this sender stated it."""
        return bool(self._before) and not self._before.isdisjoint(self.spelling.all(kind, row))

    def credit(self, kind: Correction, row: Row, replaced: Row | None = None) -> None:
        if replaced:
            self._received.difference_update(self.spelling.all(kind, replaced))
        self._received.add(self.spelling.first(kind, row))

    def store(self, is_own: bool) -> None:
        db, family = self._db, self._family
        exchange.remember(db, self._noted, family.id)
        corrections.remove(db, Correction.RECEIVED, self._before - self._received)
        new = sorted(self._received - self._before)
        corrections.put_all(db, Correction.RECEIVED, ((statement, family.library) for statement in new))
        corrections.put(db, Correction.RECEIVED_FILE, family.id, family.library, family.serial, is_own)
