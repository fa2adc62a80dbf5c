"""A library of iPhoto '11, Aperture 3, or Photos before macOS 10.15.

All keep a *master* for each file, and *versions* of it. A column that a program lacks reads as null.
"""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from famgui.catalog.foreign.apple import EPOCH, face_box
from famgui.catalog.foreign.apple_edits import Edit
from famgui.catalog.foreign.copying import columns_of, grouped
from famgui.catalog.sql import Db, column
from famgui.domain.box import Box
from famgui.domain.moving_in import Program, Record

DATABASES = "database/photos.db", "Database/apdb/Library.apdb"
FACES, PROPERTIES = "Faces.db", "Properties.apdb"  # beside that of iPhoto and Aperture
USER_ALBUM, EVENT = 3, 2  # a subclass of album, and a type of folder
OWN_ALBUMS = "lastImportAlbum", "rotationAlbum", "printAlbum"  # which have that subclass too
ORIENTATIONS = {90: 6, 180: 3, 270: 8}  # by degrees


class _Master(NamedTuple):
    uuid: str
    imagePath: str | None
    originalFileName: str | None
    fileIsReference: int | None
    isInTrash: int | None
    orientation: int | None


class _Version(NamedTuple):
    modelId: int
    uuid: str
    masterUuid: str
    rawMasterUuid: str | None
    nonRawMasterUuid: str | None
    projectUuid: str | None
    versionNumber: int | None
    showInLibrary: int
    isHidden: int
    isInTrash: int
    isFavorite: int | None
    mainRating: int | None
    name: str | None
    extendedDescription: str | None
    imageDate: float | None
    imageTimeZoneOffsetSeconds: int | None
    imageTimeZoneName: str | None
    latitude: float | None
    longitude: float | None
    exifLatitude: float | None
    exifLongitude: float | None
    orientation: int | None
    rotation: int | None
    hasAdjustments: int | None
    masterWidth: int | None
    masterHeight: int | None
    processedWidth: int | None
    processedHeight: int | None

    @property
    def shown_with(self) -> int:
        return _orientation(self.orientation) or ORIENTATIONS.get((self.rotation or 0) % 360, 1)

    @property
    def is_cropped(self) -> bool:
        return {self.masterWidth, self.masterHeight} != {self.processedWidth, self.processedHeight}


def database_of(library: Path) -> Path | None:
    return next((path for name in DATABASES if (path := library / name).is_file()), None)


class OldAppleLibrary:
    def __init__(self, db: Db, beside: Mapping[str, Db], library: Path) -> None:
        """`beside` has those of `FACES` and `PROPERTIES` that exist."""
        self._db, self._library = db, library
        self._masters = list(map(_Master._make, self._rows("RKMaster", _Master._fields)))
        self._volumes = column(db, "SELECT name FROM RKVolume") if columns_of(db, "RKVolume") else []
        self._albums, self._events = self._read_albums(), self._read_events()
        sql = "SELECT versionId, name FROM RKKeywordForVersion JOIN RKKeyword k ON k.modelId = keywordId"
        self._keywords = grouped(db.execute(sql))
        self._of_versions = _faces_of_versions(db) if columns_of(db, "RKFace") else {}
        self._of_masters = _faces_of_masters(beside[FACES]) if FACES in beside else {}
        self._captions = _captions(beside[PROPERTIES]) if PROPERTIES in beside else {}

    def count(self) -> int:
        return len(self._masters)

    def records(self) -> Iterator[tuple[str, Record]]:
        versions = defaultdict(list)
        for it in map(_Version._make, self._rows("RKVersion", _Version._fields)):
            for uuid in {it.masterUuid, it.rawMasterUuid, it.nonRawMasterUuid}:
                versions[uuid].append(it)
        for master in self._masters:
            if master.imagePath and master.uuid in versions:
                yield self._path(master), self._record(master, versions[master.uuid])

    def _rows(self, table: str, names: tuple[str, ...]) -> Iterator[tuple[Any, ...]]:
        known = columns_of(self._db, table)
        columns = ", ".join(name if name in known else "NULL" for name in names)
        return self._db.execute(f"SELECT {columns} FROM {table} ORDER BY modelId")

    def _path(self, master: _Master) -> str:
        """A file outside the library is known by its path on its drive."""
        if not master.fileIsReference:
            return os.path.normpath(f"{self._library}/Masters/{master.imagePath}")
        tops = ("", *(f"/Volumes/{name}" for name in self._volumes))
        paths = [os.path.normpath(f"{top}/{master.imagePath}") for top in tops]
        return next(filter(os.path.exists, paths), paths[0])

    def _record(self, master: _Master, versions: list[_Version]) -> Record:
        """The first version in sight speaks for the file. iPhoto's version 0 is the file as it came."""
        listed = [it for it in versions if it.showInLibrary] or versions
        in_sight = [it for it in listed if not (it.isHidden or it.isInTrash)]
        first, *_others = chosen = in_sight or listed
        untouched = next((it.shown_with for it in versions if it.versionNumber == 0), 0)
        name = master.originalFileName or PurePosixPath(master.imagePath or "").name
        position = (first.latitude, first.longitude), (first.exifLatitude, first.exifLongitude)
        offset = _offset(first)
        return Record(
            Program.APPLE,
            taken=None if first.imageDate is None else first.imageDate // 1 + EPOCH + (offset or 0),
            is_utc=offset is None,
            may_be_corrected=True,
            title=first.name if first.name not in (name, PurePosixPath(name).stem) else None,
            caption=first.extendedDescription or self._captions.get(first.modelId),
            keywords=sorted(
                {word for it in chosen for (word,) in self._keywords.get(it.modelId, ()) if word}
            ),
            rating=first.mainRating if first.mainRating in range(1, 6) else None,
            favourite=any(it.isFavorite for it in chosen),
            position=next(((y, x) for y, x in position if y is not None and x is not None), None),
            name=None if master.fileIsReference else name,
            archived=bool(master.isInTrash) or not in_sight,
            faces=self._of_masters.get(master.uuid) or self._faces(first),
            is_edited=bool(first.hasAdjustments),
            albums=[album for it in chosen for album in self._albums_of(it)],
            size=(first.masterWidth or 0, first.masterHeight or 0),
            orientation=first.shown_with,
            own_orientation=_orientation(master.orientation) or untouched,
        )

    def _faces(self, version: _Version) -> list[tuple[Any, ...]]:
        """Their places are in the edited picture, so after a crop only the names come."""
        return [
            (name,) if version.is_cropped else (name, *face_box(Edit(version.shown_with), *place))
            for name, *place in self._of_versions.get(version.modelId, ())
        ]

    def _albums_of(self, version: _Version) -> list[tuple[Any, ...]]:
        event = self._events.get(version.projectUuid or "")
        in_event = [(f"{Program.APPLE}:{version.projectUuid}", event, None)] if event else []
        return [*self._albums.get(version.modelId, ()), *in_event]

    def _read_albums(self) -> dict[int, list[tuple[Any, ...]]]:
        sql = "SELECT containerUuid, objectUuid, orderNumber FROM RKCustomSortOrder"
        ranks = {(album, version): rank for album, version, rank in self._db.execute(sql)}
        rows = self._db.execute(
            """SELECT versionId, v.uuid, a.uuid, a.name, a.sortKeyPath LIKE 'custom%' FROM RKAlbumVersion
                JOIN RKAlbum a ON a.modelId = albumId JOIN RKVersion v ON v.modelId = versionId
                WHERE albumSubclass = ? AND NOT ifnull(a.isInTrash, 0) AND a.name != '' ORDER BY albumId""",
            (USER_ALBUM,),
        )
        return grouped(
            (number, f"{Program.APPLE}:{album}", title, ranks.get((album, version)) if by_hand else None)
            for number, version, album, title, by_hand in rows
            if album not in OWN_ALBUMS
        )

    def _read_events(self) -> dict[str, str]:
        """iPhoto's events and Aperture's projects, which Photos makes into albums too."""
        sql = "SELECT uuid, name FROM RKFolder WHERE folderType = ? AND NOT isInTrash AND NOT isMagic"
        return dict(self._db.execute(sql, (EVENT,)))


def _orientation(stated: int | None) -> int:
    return stated if stated and stated in range(1, 9) else 0


def _offset(version: _Version) -> float | None:
    """Of the wall clock from UTC, in seconds."""
    if version.imageTimeZoneOffsetSeconds is None and version.imageDate and version.imageTimeZoneName:
        with suppress(LookupError, ValueError, OverflowError, OSError):
            moment = datetime(2001, 1, 1, tzinfo=UTC) + timedelta(seconds=version.imageDate)
            offset = moment.astimezone(ZoneInfo(version.imageTimeZoneName)).utcoffset()
            return None if offset is None else offset.total_seconds()
    return version.imageTimeZoneOffsetSeconds


def _faces_of_versions(db: Db) -> dict[int, list[tuple[Any, ...]]]:
    sql = """SELECT imageModelId, name, centerX, centerY, size, sourceWidth, sourceHeight FROM RKFace f
        JOIN RKPerson p ON p.modelId = personId
        WHERE name != '' AND NOT ifnull(f.isInTrash, 0) ORDER BY f.modelId"""
    return grouped(db.execute(sql))


def _faces_of_masters(db: Db) -> dict[str, list[tuple[Any, ...]]]:
    """Their corners are in the file's own pixels, and count from the bottom."""
    rows = db.execute(
        """SELECT masterUuid, coalesce(nullif(fullName, ''), name) AS called,
                topLeftX, 1 - topLeftY, bottomRightX, 1 - bottomRightY
            FROM RKDetectedFace f JOIN RKFaceName USING (faceKey)
            WHERE called != '' AND NOT ifnull(rejected, 0) AND NOT ifnull("ignore", 0) ORDER BY f.modelId"""
    )
    return grouped((master, name, *_between(corners)) for master, name, *corners in rows)


def _between(corners: list[float]) -> tuple[float, ...]:
    if None in corners:
        return ()
    (left, right), (top, bottom) = sorted(corners[::2]), sorted(corners[1::2])
    box = Box(left, top, right - left, bottom - top).clipped()
    return tuple(round(number, 4) for number in box) if box.area else ()


def _captions(db: Db) -> dict[int, str]:
    sql = """SELECT versionId, stringProperty FROM RKIptcProperty
        JOIN RKUniqueString s ON s.modelId = stringId WHERE propertyKey = 'Caption/Abstract'"""
    return dict(db.execute(sql))
