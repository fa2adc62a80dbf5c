"""The user's corrections: one table a kind, declared here with its effects, and read and written in one way.

Undo, backups, merging, erasing and stacks go by these tables' foreign keys, and need no code for a new one.
"""

from collections.abc import Iterable, Sequence
from enum import Flag, StrEnum, auto
from typing import Any, NamedTuple, Self

from famgui.catalog.sql import LIST, Db, listed, value
from famgui.catalog.tables import FACE, MAYBE_FACE, MAYBE_PERSON, PERSON, PHOTO, table
from famgui.domain.reports import Change


class Effect(Flag):
    """What follows when a step writes a kind of correction."""

    NONE = 0
    ANCHOR = auto()  # each person in a written row gets a face that inference cannot take from them
    INFER = auto()  # inference runs again, also on the row's face, or on the faces in the row's photo
    DETAIL = auto()  # `details.refresh` reads it, and runs for the row's photo
    REGROUP = auto()  # events are found again
    ONE_VERSION = auto()  # it is not copied to the photo's other versions, as all else is


class Kind(NamedTuple):
    definition: str  # as it follows CREATE TABLE. The first column is what the correction is about
    change: Change  # the views of these parts read again
    effects: Effect = Effect.NONE


_A_PERSON, _A_FACE, _A_PHOTO = (
    f"{column} PRIMARY KEY" for column in (f"person {PERSON}", f"face {FACE}", f"photo {PHOTO}")
)
_PAIR = f"first {PERSON}, second {PERSON}"
_A_PRINT = (
    f"{_A_PHOTO}, sheet {PHOTO}, number INTEGER NOT NULL, x1 REAL, y1 REAL, x2 REAL, y2 REAL,"
    " x3 REAL, y3 REAL, x4 REAL, y4 REAL, UNIQUE (sheet, photo)"
)
_OF_PEOPLE = Change.PEOPLE, Effect.ANCHOR
_OF_FAMILY = Change.PEOPLE, Effect.ANCHOR | Effect.INFER
_OF_PHOTOS = Change.PHOTOS, Effect.DETAIL
_OF_VERSIONS = Change.PHOTOS, Effect.DETAIL | Effect.ONE_VERSION


class Correction(StrEnum):
    """Each is its table's name, and comes after the tables that it refers to."""

    definition: str
    change: Change
    effects: Effect

    def __new__(cls, definition: str, change: Change, effects: Effect) -> Self:
        kind = str.__new__(cls, name := definition.split()[0])
        kind._value_, kind.definition, kind.change, kind.effects = name, definition, change, effects
        return kind

    ADDED_PERSON = Kind(f"added_people ({_A_PERSON})", Change.PEOPLE)  # listed also without a photo
    NAME = Kind(f"names ({_A_PERSON}, name TEXT NOT NULL)", *_OF_PEOPLE)  # "" for none, whatever files say
    # Whatever was typed before, typing errors too. Never shown or searched.
    FORMER_NAME = Kind(f"former_names (person {PERSON}, name TEXT, PRIMARY KEY (person, name))", *_OF_PEOPLE)
    OTHER_NAME = Kind(  # nicknames, maiden names and the like
        f"other_names (person {PERSON}, name TEXT, kind TEXT NOT NULL, PRIMARY KEY (person, name))",
        *_OF_PEOPLE,
    )
    KIND = Kind(f"kinds ({_A_PERSON}, kind TEXT NOT NULL)", *_OF_FAMILY)  # a `people.PersonKind`
    NOTE = Kind(f"notes ({_A_PERSON}, note TEXT NOT NULL)", *_OF_PEOPLE)
    CIRCLE = Kind(
        "circles (id INTEGER PRIMARY KEY, title TEXT NOT NULL)", Change.PEOPLE
    )  # "": famgui's title
    CIRCLE_MEMBER = Kind(  # NULL for no circle
        f"circle_members ({_A_PERSON}, circle INTEGER REFERENCES circles ON DELETE CASCADE,"
        " moved INTEGER NOT NULL)",
        *_OF_PEOPLE,
    )
    ROLE = Kind(f"roles ({_A_PERSON}, role TEXT NOT NULL)", *_OF_FAMILY)  # in the household in view, or ""
    OTHER_ROLE = Kind(  # in the households that were in view before, which are numbered
        f"other_roles (person {PERSON}, household INTEGER, role TEXT NOT NULL,"
        " PRIMARY KEY (person, household))",
        *_OF_FAMILY,
    )
    DENIED_ROLE = Kind(f"denied_roles (person {PERSON}, role TEXT, PRIMARY KEY (person, role))", *_OF_FAMILY)
    BIRTH = Kind(f"births ({_A_PERSON}, date TEXT NOT NULL)", *_OF_FAMILY)  # as `dates.span` reads it
    DEATH = Kind(f"deaths ({_A_PERSON}, date TEXT NOT NULL)", *_OF_PEOPLE)
    PORTRAIT = Kind(f"portraits ({_A_PERSON}, face {FACE})", Change.PEOPLE)
    WORDING = Kind(f"wordings ({_A_PERSON}, wording TEXT NOT NULL)", *_OF_FAMILY)
    HIDDEN = Kind(f"hidden_people ({_A_PERSON})", Change.PEOPLE | Change.FACES, Effect.ANCHOR)
    ME = Kind(f"me ({_A_PERSON})", *_OF_FAMILY)
    HOUSEHOLD = Kind(f"household ({_A_PERSON})", *_OF_FAMILY)  # whose household the roles are seen from
    DIFFERENT = Kind(
        f"different_people ({_PAIR}, PRIMARY KEY (first, second))", *_OF_FAMILY
    )  # lower id first
    TIE = Kind(  # also denied ones, so that they are never guessed again
        f"ties ({_PAIR}, kind TEXT, holds INTEGER NOT NULL, PRIMARY KEY (first, second, kind)) WITHOUT ROWID",
        *_OF_FAMILY,
    )

    FACE_LABEL = Kind(
        f"face_labels ({_A_FACE}, label TEXT NOT NULL, person {MAYBE_PERSON})", Change.FACES, Effect.INFER
    )
    REJECTION = Kind(  # the face is not that person
        f"rejections (face {FACE}, person {PERSON}, PRIMARY KEY (face, person)) WITHOUT ROWID",
        Change.PEOPLE | Change.FACES,
        Effect.ANCHOR | Effect.INFER,
    )
    # Goes out in exports, for as long as the face is guessed to be that person.
    TRUSTED = Kind(f"trusted_guesses ({_A_FACE}, person {PERSON})", Change.FACES)
    DRAWN = Kind(f"drawn_faces ({_A_FACE})", Change.FACES, Effect.INFER | Effect.ONE_VERSION)

    DATE = Kind(  # the moment is NULL for undated
        f"dates ({_A_PHOTO}, moment REAL, precision TEXT)", Change.PHOTOS, Effect.DETAIL | Effect.INFER
    )
    CAPTION = Kind(f"captions ({_A_PHOTO}, caption TEXT NOT NULL)", *_OF_PHOTOS)
    TITLE = Kind(f"titles ({_A_PHOTO}, title TEXT NOT NULL)", *_OF_PHOTOS)
    KEYWORD = Kind(  # added to those of the files, or taken from them
        f"keywords (photo {PHOTO}, keyword TEXT, present INTEGER NOT NULL, PRIMARY KEY (photo, keyword))"
        " WITHOUT ROWID",
        *_OF_PHOTOS,
    )
    FAVOURITE = Kind(f"favourites ({_A_PHOTO}, favourite INTEGER NOT NULL)", *_OF_PHOTOS)
    RATING = Kind(f"ratings ({_A_PHOTO}, stars INTEGER NOT NULL)", *_OF_PHOTOS)  # 0 overrules a file's stars
    ARCHIVE = Kind(f"archive ({_A_PHOTO}, archived INTEGER NOT NULL)", *_OF_PHOTOS)
    # The version that the user had in sight when archiving. The others follow it only by a guess.
    ARCHIVED_VERSION = Kind(f"archived_versions ({_A_PHOTO})", Change.PHOTOS, Effect.ONE_VERSION)
    ROTATION = Kind(f"rotations ({_A_PHOTO}, turns INTEGER NOT NULL)", *_OF_VERSIONS)  # clockwise quarters
    PLACE = Kind(f"photo_places ({_A_PHOTO}, place INTEGER)", *_OF_PHOTOS)  # NULL for no place
    BINNED_DETAILS = Kind(  # what was stated only by a file that the user moved to the bin
        f"binned_details (photo {PHOTO}, number INTEGER, name TEXT NOT NULL, taken REAL, precision TEXT,"
        " date_rank INTEGER, caption TEXT, keywords TEXT, rating INTEGER, latitude REAL, longitude REAL,"
        " place INTEGER, PRIMARY KEY (photo, number))",
        *_OF_VERSIONS,
    )
    EDIT = Kind(  # as `domain.edits.Edit`, without the user's turns
        f"edits ({_A_PHOTO}, x REAL NOT NULL, y REAL NOT NULL, width REAL NOT NULL, height REAL NOT NULL,"
        " angle REAL NOT NULL, strength REAL NOT NULL)",
        Change.PHOTOS | Change.PICTURES | Change.FACES,
        Effect.DETAIL | Effect.ONE_VERSION,
    )
    PRINT = Kind(f"prints ({_A_PRINT})", *_OF_VERSIONS)  # see `catalog/prints.py`
    # It was taken back, and its corrections pass to the next print in that place.
    FORMER_PRINT = Kind(f"former_prints ({_A_PRINT})", Change.PHOTOS, Effect.ONE_VERSION)
    WHOLE_PHOTO = Kind(f"whole_photos ({_A_PHOTO})", Change.PHOTOS)  # never offered for splitting
    UNSTACKED = Kind(f"unstacked ({_A_PHOTO})", *_OF_VERSIONS)
    BEST_VERSION = Kind(f"best_versions ({_A_PHOTO})", *_OF_VERSIONS)

    OWN_EVENT = Kind("own_events (id INTEGER PRIMARY KEY, title TEXT)", Change.EVENTS)
    EVENT_PHOTO = Kind(
        f"event_photos ({_A_PHOTO}, event INTEGER NOT NULL REFERENCES own_events ON DELETE CASCADE)",
        Change.EVENTS,
        Effect.REGROUP,
    )
    EVENT_COVER = Kind(f"event_covers ({_A_PHOTO})", Change.EVENTS)
    ALBUM = Kind("albums (id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT NOT NULL)", Change.ALBUMS)
    ALBUM_PHOTO = Kind(
        f"album_photos (photo {PHOTO}, album INTEGER NOT NULL REFERENCES albums ON DELETE CASCADE,"
        " rank REAL NOT NULL, is_cover INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (photo, album)) WITHOUT ROWID",
        Change.ALBUMS,
    )
    # What came from other programs' albums. Each comes once, so that what the user then removes stays out.
    BROUGHT_ALBUM = Kind(
        "brought_albums (key TEXT PRIMARY KEY, album INTEGER NOT NULL, title TEXT NOT NULL)", Change.ALBUMS
    )
    BROUGHT_ALBUM_PHOTO = Kind(
        f"brought_album_photos (photo {PHOTO}, key TEXT, PRIMARY KEY (photo, key)) WITHOUT ROWID",
        Change.ALBUMS,
    )
    # What was exchanged with other libraries: see `library/family_file`.
    LASTING_ID = Kind(  # by which any library knows that person or album
        f"lasting_ids (lasting TEXT PRIMARY KEY, person {MAYBE_PERSON},"
        " album INTEGER REFERENCES albums ON DELETE CASCADE) WITHOUT ROWID",
        Change(0),
    )
    RENDITION = Kind(  # as `family_file.Rendition`, with the matrix as JSON
        f"renditions (photo {PHOTO}, digest BLOB, orientation INTEGER NOT NULL, matrix TEXT NOT NULL,"
        " edited INTEGER NOT NULL, PRIMARY KEY (photo, digest)) WITHOUT ROWID",
        Change(0),
        Effect.ONE_VERSION,
    )
    RECEIVED_FILE = Kind(
        "received_files (file INTEGER PRIMARY KEY, library TEXT NOT NULL, serial INTEGER NOT NULL,"
        " is_own INTEGER NOT NULL)",
        Change(0),
    )
    RECEIVED = Kind(  # it holds on that library's word, so that library may change it
        "received (statement INTEGER PRIMARY KEY, library TEXT NOT NULL)", Change(0)
    )
    DISAGREEMENT = Kind(  # another library's row of that kind, as JSON without its references
        "disagreements (id INTEGER PRIMARY KEY AUTOINCREMENT, topic INTEGER NOT NULL, kind TEXT NOT NULL,"
        f" person {MAYBE_PERSON}, other {MAYBE_PERSON}, face {MAYBE_FACE},"
        " photo INTEGER REFERENCES photos ON DELETE CASCADE, stated TEXT NOT NULL, sender TEXT NOT NULL)",
        Change.PEOPLE,
    )
    SEARCH = Kind(  # with people as #id
        "saved_searches (title TEXT PRIMARY KEY, query TEXT NOT NULL) WITHOUT ROWID", Change.SEARCHES
    )
    EXCLUDED_FOLDER = Kind(
        "excluded_folders (path BLOB PRIMARY KEY) WITHOUT ROWID", Change.FOLDERS, Effect.INFER
    )


def having(effect: Effect) -> list[Correction]:
    return [kind for kind in Correction if effect in kind.effects]


def about(db: Db, parent: str) -> list[Correction]:
    """The kinds whose subject is one of the `people`, `faces` or `photos`."""
    return [kind for kind in Correction if table(db, kind).about == parent]


def put(db: Db, kind: Correction, *row: object) -> None:
    put_all(db, kind, [row])


def put_all(db: Db, kind: Correction, rows: Iterable[Sequence[object]]) -> None:
    db.executemany(table(db, kind).upsert, rows)


def remove(db: Db, kind: Correction, subjects: Iterable[int | str], second: object = None) -> None:
    """All rows about those subjects, or only those with `second` in the second column."""
    columns = table(db, kind).columns
    sql = f"DELETE FROM {kind} WHERE {columns[0]} IN {LIST}"
    if second is None:
        db.execute(sql, (listed(subjects),))
    else:
        db.execute(f"{sql} AND {columns[1]} = ?", (listed(subjects), second))


def clear(db: Db, kind: Correction) -> None:
    db.execute(f"DELETE FROM {kind}")


def rows(db: Db, kind: Correction, subjects: Iterable[int] | None = None) -> list[Any]:
    if subjects is None:
        return db.execute(f"SELECT * FROM {kind}").fetchall()
    sql = f"SELECT * FROM {kind} WHERE {table(db, kind).subject} IN {LIST}"
    return db.execute(sql, (listed(subjects),)).fetchall()


def values(db: Db, kind: Correction, subjects: Iterable[int] | None = None) -> dict[Any, Any]:
    """Subject: the last column."""
    return {row[0]: row[-1] for row in rows(db, kind, subjects)}


def get(db: Db, kind: Correction, subject: object) -> Any:
    """The last column of the subject's row, or None."""
    columns = table(db, kind).columns
    return value(db, f"SELECT {columns[-1]} FROM {kind} WHERE {columns[0]} = ?", subject)


def copy(db: Db, kinds: Iterable[Correction], pairs: Sequence[tuple[int, int]]) -> None:
    """Gives the second of each pair the corrections of the first, where it has none of its own."""
    for kind in kinds:
        subject, *others = table(db, kind).columns
        db.executemany(
            f"INSERT INTO {kind} SELECT {', '.join(['?2', *others])} FROM {kind} WHERE {subject} = ?1"
            " ON CONFLICT DO NOTHING",
            pairs,
        )


def transfer(db: Db, parent: str, source: int, target: int) -> None:
    """Whatever refers to `source` now refers to `target`. Where both have a row, that of `target` stays."""
    for kind in Correction:
        shape = table(db, kind)
        for name in shape.referring_to(parent):
            if name not in shape.keys:
                db.execute(f"UPDATE {kind} SET {name} = ? WHERE {name} = ?", (target, source))
                continue
            moved = ", ".join("?1" if each == name else each for each in shape.columns)
            db.execute(
                f"INSERT INTO {kind} SELECT {moved} FROM {kind} WHERE {name} = ?2 ON CONFLICT DO NOTHING",
                (target, source),
            )
            db.execute(f"DELETE FROM {kind} WHERE {name} = ?", (source,))
