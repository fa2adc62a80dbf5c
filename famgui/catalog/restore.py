"""Puts a backup's corrections in place of the catalogue's, whichever library the backup is from."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from famgui.catalog import assignments, corrections, folders, indexed, meta, migrations, people, tags
from famgui.catalog.corrections import Correction
from famgui.catalog.database import connect, format_of, plain_errors
from famgui.catalog.indexed import FaceState, StoredFace
from famgui.catalog.meta import Key
from famgui.catalog.sql import Db, column, value
from famgui.catalog.tables import table
from famgui.domain.errors import DamagedBackup, DamagedLibrary
from famgui.domain.people import PersonKind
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
        migrations.migrate(copy)
        yield copy


def restore(db: Db, backup: Db, renumber: Callable[[str, Callable[[int], int]], str]) -> None:
    """`renumber` rewrites the people in a saved search."""
    ids = _Ids(db, backup)
    for kind in reversed(Correction):
        corrections.clear(db, kind)
    for path in folders.paths(backup).values():
        folders.add(db, path)
    for kind in Correction:
        rows = [ids.row(kind, row) for row in corrections.rows(backup, kind)]
        if kind is Correction.SEARCH:
            rows = [[title, renumber(text, ids.person)] for title, text in rows]
        corrections.put_all(db, kind, rows)
    _restore_aliases(db, backup, ids)
    for name in ("forgotten_names", "exchanged"):
        sql = f"INSERT INTO {name} VALUES (?, ?) ON CONFLICT DO NOTHING"
        db.executemany(sql, backup.execute(f"SELECT * FROM {name}"))
    for face in column(backup, "SELECT id FROM faces WHERE state = ?", FaceState.FORGOTTEN):
        ids.face(face)
    for key in (Key.MODELS_FOLDER, Key.CONTENT, Key.CONTENT_FOLDER, Key.PETS, Key.PETS_FOLDER):
        meta.put(db, key, meta.get(db, key, meta.get(backup, key, None)))
    former = " ".join(meta.get(each, Key.FORMER_IDENTITIES, "") for each in (db, backup)).split()
    others = {*former, meta.get(backup, Key.IDENTITY)} - {meta.get(db, Key.IDENTITY)}
    meta.put(db, Key.FORMER_IDENTITIES, " ".join(sorted(others)))
    meta.put(db, Key.RESTORED_FROM, meta.get(backup, Key.IDENTITY))
    meta.put(db, Key.LAST_EVENT, max(meta.get(db, Key.LAST_EVENT), meta.get(backup, Key.LAST_EVENT)))

    assignments.apply_corrections(db)
    labelled = column(db, "SELECT face FROM face_labels")
    assignments.mark_pending(db, [assignments.NO_FACE, *labelled], corrected=True)
    meta.bump(db, Key.CHANGED_FACES, assignments.count(db))
    meta.put(db, Key.NEWLY_READ, 1)
    meta.put(db, Key.SCAN_DUE, 1)  # which infers afresh


def _restore_aliases(db: Db, backup: Db, ids: "_Ids") -> None:
    """Names in files come to mean the backup's people."""
    seen = Counter[str]()
    for key, name, person in backup.execute("SELECT key, name, person FROM aliases ORDER BY id"):
        is_pet = key == tags.key_of(name, is_pet=True)
        unclaimed = list(tags.aliases_for(db, name, is_pet))[seen[key] :]
        seen[key] += 1
        if unclaimed:
            db.execute("UPDATE aliases SET person = ? WHERE id = ?", (ids.person(person), unclaimed[0]))
        else:
            tags.add_alias(db, name, ids.person(person), is_pet=is_pet)
    pets = people.pets(db)
    for person, name in corrections.values(db, Correction.NAME).items():
        if (key := tags.key_of(name, person in pets)) not in seen:
            db.execute("UPDATE aliases SET person = ? WHERE key = ?", (person, key))


class _Ids:
    """From the backup's ids to the catalogue's. A photo or face that is not there yet is added, to wait."""

    def __init__(self, db: Db, backup: Db) -> None:
        self.db, self.backup = db, backup
        self.same_library = meta.get(db, Key.IDENTITY) == meta.get(backup, Key.IDENTITY)
        self.photo, self.face = cache(self._photo), cache(self._face)
        self._people: dict[int, int] = {}
        in_order = backup.execute("SELECT id, kind FROM people ORDER BY id")  # which pairs rely on
        for person, kind in in_order:
            if self.same_library:
                sql = "INSERT INTO people (id, kind) VALUES (?, ?) ON CONFLICT DO NOTHING"
                db.execute(sql, (person, kind))
            else:
                self._people[person] = people.new_person(db, PersonKind(kind))

    def person(self, person: int) -> int:
        return self._people.get(person, person)

    def row(self, kind: Correction, row: tuple[Any, ...]) -> list[Any]:
        shape = table(self.db, kind)
        translations: dict[str, Callable[[int], int]] = {
            "people": self.person,
            "faces": self.face,
            "photos": self.photo,
        }
        translated = []
        for name, stored in zip(shape.columns, row, strict=True):
            translate = translations.get(shape.parents.get(name, ""))
            translated.append(translate(stored) if translate and stored is not None else stored)
        return translated

    def _photo(self, photo: int) -> int:
        content = indexed.content(self.backup, photo)
        if known := indexed.recognise(self.db, content.digest, content.orientation):
            return known[0]
        if self.same_library and indexed.existing(self.db, [photo]):
            return photo  # retouched since
        if longer := indexed.continuing(self.db, content.digest):  # the backup is of format 2
            return longer
        new = indexed.add_photo(self.db, content)
        root = value(
            self.backup, "SELECT path FROM photos JOIN folders d ON d.id = folder WHERE photos.id = ?", photo
        )
        self.db.execute(
            "UPDATE photos SET folder = (SELECT id FROM folders WHERE path = ?) WHERE id = ?", (root, new)
        )
        return new

    def _face(self, face: int) -> int:
        their_photo, drawn = self.backup.execute(
            "SELECT photo, drawn FROM faces WHERE id = ?", (face,)
        ).fetchone()
        theirs = next(it for it in indexed.faces(self.backup, their_photo, True, True) if it.id == face)
        photo = self.photo(their_photo)

        def agreement(ours: StoredFace) -> float:
            return 2.0 if self.same_library and ours.id == face else _overlap(ours, theirs)

        nearest = max(indexed.faces(self.db, photo, bool(drawn), animals=True), key=agreement, default=None)
        if nearest is None or agreement(nearest) < SAME_FACE:
            found = indexed.add_face(self.db, photo, theirs.box, drawn, theirs.timing, theirs.kind)
        elif FaceState.FORGOTTEN in (nearest.state, theirs.state) and nearest.state != theirs.state:
            found = nearest.id
        else:
            return nearest.id
        if theirs.state == FaceState.FORGOTTEN:
            indexed.forget_faces(self.db, [found])
        else:
            indexed.set_state(self.db, [found], FaceState(theirs.state))
            indexed.set_models(self.db, photo, None)
        return found


def _overlap(one: StoredFace, other: StoredFace) -> float:
    """Two tracks must have the same best frame, and an animal is no person's face."""
    is_alike = one.timing.time == other.timing.time and one.kind.is_animal == other.kind.is_animal
    return one.box.overlap(other.box) if is_alike else 0.0
