"""An Apple Photos library of macOS 10.15 or later.

Each release renames some tables and columns, so their names are looked up and not tied to versions.
"""

import os
import plistlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from xml.parsers.expat import ExpatError

from famgui.catalog.foreign.apple_edits import Edit, read_edit
from famgui.catalog.foreign.copying import columns_of, grouped
from famgui.catalog.sql import Db, column, value
from famgui.domain.box import Box
from famgui.domain.errors import UnreadableFile
from famgui.domain.moving_in import Program, Record
from famgui.domain.people import PersonKind
from famgui.i18n import _

DATABASE = "database/Photos.sqlite"
KNOWN_SCHEMAS, KNOWN_MODELS = range(5000, 6001), range(13_000, 20_000)  # macOS 10.15 to 26
EPOCH = 978_307_200  # Apple counts from 2001
USER_ALBUM, BY_HAND = 2, 0  # a kind of album, and an order
REFERENCED = 10  # a way of saving: the file stays outside the library
VIDEO = 1
PETS = (3, 4)  # kinds of face
SAME_MOMENT = 5  # seconds


class _Asset(NamedTuple):
    id: int
    attributes: int
    directory: str
    file_name: str
    saved_as: int
    kind: int
    seconds: float | None
    is_edited: int
    favourite: int
    hidden: int
    trashed: int
    created: float | None
    added: float | None
    offset: int | None
    latitude: float | None
    longitude: float | None
    name: str | None
    title: str | None
    caption: str | None
    width: int
    height: int
    orientation: int


def schema_version(library: Path) -> int | None:
    for folder in ("database", "Database"):
        with suppress(OSError, ValueError, LookupError, TypeError, ExpatError):
            stated = plistlib.loads((library / folder / "DataModelVersion.plist").read_bytes())
            return int(stated.get("LibrarySchemaVersion") or stated["DatabaseVersion"])
    return None


def model_version(db: Db) -> int | None:
    if columns_of(db, "Z_METADATA"):
        with suppress(ValueError, LookupError, TypeError, ExpatError):
            return int(plistlib.loads(value(db, "SELECT Z_PLIST FROM Z_METADATA"))["PLModelVersion"])
    return None


class AppleLibrary:
    def __init__(self, db: Db, library: Path) -> None:
        self._db, self._library = db, library
        self._assets = "ZASSET" if columns_of(db, "ZASSET") else "ZGENERICASSET"

    def count(self) -> int:
        return value(self._db, f"SELECT count(*) FROM {self._assets}")

    def records(self) -> Iterator[tuple[str, Record]]:
        """Without shared albums and what came in messages, which Photos keeps only as a cache."""
        faces, keywords, albums = self._faces(), self._keywords(), self._albums()
        originals = f"{self._library}{os.sep}originals{os.sep}"
        companions = _companions(originals)
        for asset in self._read_assets():
            if asset.saved_as == REFERENCED:
                path = os.path.normpath(f"{asset.directory}/{asset.file_name}")
            elif len(asset.directory) == 1:
                path = f"{originals}{asset.directory}{os.sep}{asset.file_name}"
            else:
                continue
            words = [word for (word,) in keywords.get(asset.attributes, ())]
            record = self._record(asset, faces.get(asset.id, []), words, albums.get(asset.id, []))
            yield path, record
            for other in companions.get(asset.file_name.rpartition(".")[0], ()):
                name = asset.name and Path(asset.name).stem + Path(other).suffix
                beside = record._replace(name=name, may_be_in_cloud=False, seconds=None)
                yield (
                    other,
                    beside._replace(
                        faces=[[it for it in face if isinstance(it, str)] for face in record.faces]
                    ),
                )

    def _record(self, asset: _Asset, faces: list[Any], keywords: list[str], albums: list[Any]) -> Record:
        own = asset.orientation if asset.orientation in range(1, 9) else 1
        is_video = asset.kind == VIDEO
        is_edited = bool(asset.is_edited) and not is_video
        edit = read_edit(self._library, asset.file_name, own) if is_edited else Edit(own)
        is_placed = asset.latitude is not None and abs(asset.latitude) <= 90  # -180 stands for none
        created = asset.created
        return Record(
            Program.APPLE,
            taken=None if created is None else created // 1 + EPOCH + (asset.offset or 0),
            is_utc=asset.offset is None,
            may_be_corrected=True,
            is_arrival=bool(created and asset.added and abs(created - asset.added) < SAME_MOMENT),
            title=asset.title,
            caption=asset.caption,
            keywords=sorted(set(keywords)),
            favourite=bool(asset.favourite),
            position=(asset.latitude or 0, asset.longitude or 0) if is_placed else None,
            name=asset.name if asset.saved_as != REFERENCED else None,
            archived=bool(asset.hidden or asset.trashed),
            faces=[
                (name, *face_box(edit, *place), *[PersonKind.PET] * (kind in PETS))
                for name, kind, *place in faces
            ],
            is_edited=is_edited,
            albums=albums,
            size=(asset.width or 0, asset.height or 0),
            orientation=edit.orientation,
            own_orientation=own,
            seconds=(asset.seconds or 0) if is_video else None,
            may_be_in_cloud=asset.saved_as != REFERENCED and not asset.trashed,
        )

    def _column(self, table: str, *names: str) -> str:
        known = columns_of(self._db, table)
        return next((name for name in names if name in known), names[0])

    def _read_assets(self) -> Iterator[_Asset]:
        """The plus lets SQLite make an index for the join, whatever type the column has."""
        edited = self._column(self._assets, "ZADJUSTMENTSSTATE", "ZHASADJUSTMENTS")
        rows = self._db.execute(
            f"""SELECT a.Z_PK, x.Z_PK, ZDIRECTORY, ZFILENAME, ZSAVEDASSETTYPE, ZKIND, ZDURATION, {edited},
                    ZFAVORITE, ZHIDDEN, ZTRASHEDSTATE, ZDATECREATED, ZADDEDDATE, ZTIMEZONEOFFSET, ZLATITUDE,
                    ZLONGITUDE, ZORIGINALFILENAME, ZTITLE, ZLONGDESCRIPTION, ZORIGINALWIDTH, ZORIGINALHEIGHT,
                    ZORIGINALORIENTATION
                FROM {self._assets} a LEFT JOIN ZADDITIONALASSETATTRIBUTES x ON x.ZASSET = +a.Z_PK
                    LEFT JOIN ZASSETDESCRIPTION d ON d.Z_PK = x.ZASSETDESCRIPTION
                WHERE ZDIRECTORY NOT IN ('', '.') AND ZFILENAME != '' AND ZFILENAME NOT GLOB '*[/\\]*'"""
        )
        return map(_Asset._make, rows)

    def _faces(self) -> dict[int, list[Any]]:
        asset = self._column("ZDETECTEDFACE", "ZASSETFORFACE", "ZASSET")
        person = self._column("ZDETECTEDFACE", "ZPERSONFORFACE", "ZPERSON")
        kind = "f.ZDETECTIONTYPE" if "ZDETECTIONTYPE" in columns_of(self._db, "ZDETECTEDFACE") else "NULL"
        return grouped(
            self._db.execute(
                f"""SELECT f.{asset}, coalesce(nullif(ZFULLNAME, ''), ZDISPLAYNAME) AS name, {kind},
                        ZCENTERX, ZCENTERY, ZSIZE, ZSOURCEWIDTH, ZSOURCEHEIGHT
                    FROM ZDETECTEDFACE f JOIN ZPERSON p ON p.Z_PK = f.{person}
                    WHERE name != '' AND f.{asset} NOTNULL ORDER BY f.Z_PK"""
            )
        )

    def _link(self, table: str, *wanted: str) -> list[str]:
        """A table that joins two others, and its columns. The numbers in their names vary."""
        for name in column(self._db, "SELECT name FROM sqlite_master WHERE type = 'table'"):
            if re.fullmatch(rf"Z_\d+{table}", name):
                columns = columns_of(self._db, name)
                found = [each for word in wanted for each in columns if re.fullmatch(word, each)]
                if len(found) == len(wanted):
                    return [name, *found]
        raise UnreadableFile(_("it has no table {name}").format(name=table))

    def _keywords(self) -> dict[int, list[Any]]:
        table, photo, keyword = self._link("KEYWORDS", r"Z_\d+ASSETATTRIBUTES", r"Z_\d+KEYWORDS")
        sql = f"SELECT {photo}, ZTITLE FROM {table} JOIN ZKEYWORD ON Z_PK = {keyword} WHERE ZTITLE != ''"
        return grouped(self._db.execute(sql))

    def _albums(self) -> dict[int, list[Any]]:
        """Albums of one title are told apart by their folders."""
        rows = self._db.execute(
            """SELECT a.Z_PK, a.ZUUID, a.ZTITLE, folder.ZTITLE, a.ZCUSTOMSORTKEY FROM ZGENERICALBUM a
                LEFT JOIN ZGENERICALBUM folder ON folder.Z_PK = a.ZPARENTFOLDER
                WHERE a.ZKIND = ? AND NOT ifnull(a.ZTRASHEDSTATE, 0) AND a.ZTITLE != ''""",
            (USER_ALBUM,),
        ).fetchall()
        uses = Counter(row[2] for row in rows)
        albums = {
            album: (
                f"{Program.APPLE}:{key}",
                f"{folder} / {title}" if folder and uses[title] > 1 else title,
                order,
            )
            for album, key, title, folder, order in rows
        }
        table, *columns = self._link("ASSETS", r"Z_\d+ASSETS", r"Z_\d+ALBUMS", r"Z_FOK_\d+ASSETS")
        return grouped(
            (asset, *albums[album][:2], rank if albums[album][2] == BY_HAND else None)
            for asset, album, rank in self._db.execute(f"SELECT {', '.join(columns)} FROM {table} ORDER BY 2")
            if album in albums
        )


def face_box(edit: Edit, x: float, y: float, size: float, width: int, height: int) -> tuple[float, ...]:
    """Photos states the centre from the bottom left, and the size as a share of the longer side."""
    if not (size and width and height) or x is None or y is None:
        return ()
    across, down = (size * max(width, height) / side for side in (width, height))
    box = edit.in_original(Box(x - across / 2, 1 - y - down / 2, across, down)).clipped()
    return tuple(round(number, 4) for number in box) if box.area else ()


def _companions(originals: str) -> dict[str, list[str]]:
    """Live Photos' videos and the RAW halves of pairs, which are named as ID_3.mov is."""
    found = defaultdict(list)
    for folder, _folders, names in os.walk(originals):
        for name in names:
            if "_" in name:
                found[name.partition("_")[0]].append(f"{folder}{os.sep}{name}")
    return found
