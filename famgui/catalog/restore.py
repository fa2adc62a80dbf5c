"""Puts what a backup says in place of what the catalogue says, whichever library the backup is from."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from famgui.catalog import contents, folders, meta, photos, placements, said, schema
from famgui.catalog.contents import FaceState
from famgui.catalog.database import connect, format_of, plain_errors
from famgui.catalog.meta import Key
from famgui.catalog.said import Fact
from famgui.catalog.sql import Db, column, value
from famgui.domain.box import Box
from famgui.domain.errors import DamagedBackup, DamagedLibrary
from famgui.domain.text import name_key
from famgui.i18n import _

SAME_FACE = 0.4  # overlap


@contextmanager
def opened(path: Path) -> Iterator[Db]:
    """A copy in memory, in today's format. The file is left as it is."""
    unusable = DamagedBackup(_("{path} is not a famgui backup, or is damaged.").format(path=path))
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
        try:
            if not path.is_file() or not format_of(path):
                raise unusable
            with plain_errors(path.parent), closing(connect(path, "ro")) as source:
                source.backup(copy)
                if value(copy, "PRAGMA integrity_check(1)") != "ok":
                    raise unusable
        except DamagedLibrary as error:
            raise unusable from error
        schema.migrate(copy)
        yield copy


def restore(db: Db, backup: Db, renumber: Callable[[str, Callable[[int], int]], str]) -> None:
    """`renumber` rewrites the people in a saved search."""
    ids = _Ids(db, backup)
    redated = list(said.values(db, Fact.DATE))
    db.execute("DELETE FROM verdicts")
    db.execute("DELETE FROM facts")
    for path in folders.paths(backup).values():
        folders.add(db, path)
    for face, verdict, person in backup.execute("SELECT * FROM verdicts"):
        said.give_verdict(db, [ids.face(face)], said.Verdict(verdict), person and ids.person(person))
    for kind in Fact:
        rows = (ids.fact(kind, *row) for row in said.rows(backup, kind))
        if kind is Fact.SEARCH:
            rows = ((title, 0, renumber(text, ids.person)) for title, _none, text in rows)
        said.state_all(db, kind, list(rows))
    for key, name, person in backup.execute("SELECT * FROM aliases"):
        sql = "INSERT INTO aliases VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET person = excluded.person"
        db.execute(sql, (key, name, ids.person(person)))
    for person, name in said.values(db, Fact.NAME).items():
        if not value(backup, "SELECT 1 FROM aliases WHERE key = ?", name_key(name)):
            db.execute("UPDATE aliases SET person = ? WHERE key = ?", (person, name_key(name)))
    for face in column(backup, "SELECT id FROM faces WHERE state = ?", FaceState.FORGOTTEN):
        ids.face(face)
    if folder := meta.get(db, Key.MODELS_FOLDER, None) or meta.get(backup, Key.MODELS_FOLDER, None):
        meta.put(db, Key.MODELS_FOLDER, folder)

    photos.settle(db, redated + list(said.values(db, Fact.DATE)))
    placements.obey(db)
    placements.mark_pending(db, [placements.NO_FACE, *column(db, "SELECT face FROM verdicts")], said=True)
    meta.put(db, Key.EVENTS_STALE, 1)
    meta.bump(db, Key.UNSETTLED, placements.count(db))


class _Ids:
    """From the backup's ids to the catalogue's. A photo or face that is not there yet is added, to wait."""

    def __init__(self, db: Db, backup: Db) -> None:
        self.db, self.backup = db, backup
        self.same_library = meta.get(db, Key.IDENTITY) == meta.get(backup, Key.IDENTITY)
        self.people_before, self.events_before = map(self._make_room, (Key.LAST_PERSON, Key.LAST_EVENT))
        self.photo, self.face = cache(self._photo), cache(self._face)

    def _make_room(self, counter: Key) -> int:
        offset = 0 if self.same_library else meta.get(self.db, counter)
        meta.put(self.db, counter, max(meta.get(self.db, counter), offset + meta.get(self.backup, counter)))
        return offset

    def person(self, person: int) -> int:
        return person + self.people_before

    def fact(self, kind: Fact, subject: Any, object_: Any, stated: Any) -> said.Row:
        if kind in said.ABOUT_PAIRS:
            return self.person(subject), self.person(object_), stated
        if kind in said.ABOUT_PEOPLE:
            return self.person(subject), object_, self.face(stated) if kind is Fact.COVER else stated
        if kind in said.ABOUT_FACES:
            return self.face(subject), object_ and self.person(object_), stated
        if kind in said.ABOUT_PHOTOS:
            return self.photo(subject), object_, stated - self.events_before if kind is Fact.EVENT else stated
        return subject - self.events_before if kind is Fact.EVENT_TITLE else subject, object_, stated

    def _photo(self, photo: int) -> int:
        content = contents.content(self.backup, photo)
        if known := contents.recognise(self.db, content.digest, content.orientation):
            return known[0]
        if self.same_library and value(self.db, "SELECT 1 FROM photos WHERE id = ?", photo):
            return photo  # retouched since
        new = contents.add_photo(self.db, content)
        album = value(
            self.backup, "SELECT path FROM photos JOIN folders d ON d.id = folder WHERE photos.id = ?", photo
        )
        self.db.execute(
            "UPDATE photos SET folder = (SELECT id FROM folders WHERE path = ?) WHERE id = ?", (album, new)
        )
        return new

    def _face(self, face: int) -> int:
        sql = "SELECT photo, x, y, width, height, drawn, state FROM faces WHERE id = ?"
        their_photo, *sides, drawn, state = self.backup.execute(sql, (face,)).fetchone()
        photo, box = self.photo(their_photo), Box(*sides)
        known = [
            other
            for other in contents.faces(self.db, photo, undrawn=bool(drawn))
            if (self.same_library and other.id == face) or other.box.overlap(box) >= SAME_FACE
        ]
        if known:
            nearest = max(
                known, key=lambda other: (self.same_library and other.id == face, other.box.overlap(box))
            )
            if nearest.state != FaceState.FORGOTTEN or state != FaceState.HERE:
                return nearest.id
            found = nearest.id
        else:
            found = contents.add_face(self.db, photo, box, drawn)
        contents.set_state(self.db, [found], state)
        contents.set_models(self.db, photo, None)
        return found
