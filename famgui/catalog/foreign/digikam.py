"""A digiKam database. Its albums are folders on disk, so they need no reading."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qs

from famgui.catalog.foreign.copying import columns_of, grouped
from famgui.catalog.sql import Db, value
from famgui.domain.box import Box
from famgui.domain.dates import to_seconds
from famgui.domain.moving_in import Program, Record

KNOWN_VERSIONS = range(5, 18)
VISIBLE, HIDDEN = 1, 2  # the other states are of files that have gone
CAPTION, TITLE = 1, 3
INTERNAL, PEOPLE = "_Digikam_Internal_Tags_", "People"
NOBODY = frozenset({"unknownPerson", "unconfirmedPerson", "ignoredPerson", "internalTag"})
TURNED_BY_DECODER = ("RAW", "HEI", "AVIF", "JXL")
DEEPEST_TAG = 50
MOST_NAMESAKES = 50  # files of one name that are tried as the place of a collection
_SIDE = re.compile(r'\b(x|y|width|height)="(-?\d+)"')


class _Image(NamedTuple):
    id: int
    collection: int
    relative: str  # from a slash on
    status: int
    file_size: int
    modified: str | None
    rating: int | None
    created: str | None
    digitised: str | None
    orientation: int | None
    width: int | None
    height: int | None
    format: str | None
    latitude: float | None
    longitude: float | None


class _Tag(NamedTuple):
    person: str | None
    keywords: tuple[str, ...]  # itself, then its parents


def version(db: Db) -> int | None:
    sql = "SELECT CAST(value AS INTEGER) FROM Settings WHERE keyword = 'DBVersion'"
    return value(db, sql) if columns_of(db, "Settings") else None


def collections(db: Db) -> dict[int, str]:
    """Where each was when digiKam last saw it. On a drive of its own, that is the path within the drive."""
    found = {}
    for number, identifier, inner in db.execute("SELECT id, identifier, specificPath FROM AlbumRoots"):
        stated = parse_qs((identifier or "").partition("?")[2])
        mount = (stated.get("path") or stated.get("mountpath") or [""])[0]
        found[number] = os.path.normpath(mount.rstrip("/") + (inner or "/"))
    return found


class DigikamDatabase:
    def __init__(self, db: Db, database: Path, sizes: Mapping[str, int]) -> None:
        """`sizes` has all files in the photo folders."""
        self._db, self._folder, self._sizes = db, str(database.parent), sizes
        self._images = list(
            map(
                _Image._make,
                db.execute(
                    f"""SELECT i.id, albumRoot, rtrim(relativePath, '/') || '/' || name, status, fileSize,
                    i.modificationDate, rating, creationDate, digitizationDate, n.orientation, width, height,
                    format, latitudeNumber, longitudeNumber
                FROM Images i JOIN Albums a ON a.id = album LEFT JOIN ImageInformation n ON n.imageid = i.id
                    LEFT JOIN ImagePositions p ON p.imageid = i.id WHERE status IN ({VISIBLE}, {HIDDEN})"""
                ),
            )
        )
        self._stated = collections(db)
        self._roots = self._find_collections()

    def count(self) -> int:
        return len(self._images)

    def elsewhere(self) -> Counter[str]:
        """How many photos each collection has that is not among the photo folders."""
        absent = (image.collection for image in self._images if image.collection not in self._roots)
        return Counter(self._stated[number] for number in absent if number in self._stated)

    def _find_collections(self) -> dict[int, str]:
        """Drives are mounted elsewhere and folders are moved, so each is the folder that holds its files.

        Cameras reuse names. So a file counts only if its size agrees too, or the folder is a likely one.
        """
        by_name = defaultdict(list)
        for path in self._sizes:
            by_name[path.rpartition(os.sep)[2]].append(path)
        votes: dict[int, Counter[str]] = defaultdict(Counter)
        for image in self._images:
            relative, stated = image.relative.replace("/", os.sep), self._stated.get(image.collection, "")
            for path in by_name.get(relative.rpartition(os.sep)[2], ())[:MOST_NAMESAKES]:
                if path.endswith(relative):
                    root = path[: -len(relative)]
                    is_likely = (
                        root == self._folder or root.rpartition(os.sep)[2] == stated.rpartition(os.sep)[2]
                    )
                    if is_likely or self._sizes[path] == image.file_size:
                        votes[image.collection][root] += 1

        def merit(number: int, root: str) -> tuple[int, bool, bool]:
            return votes[number][root], root.endswith(self._stated.get(number, "")), root == self._folder

        return {
            number: max((merit(number, root), root) for root in found)[1] for number, found in votes.items()
        }

    def records(self) -> Iterator[tuple[str, Record]]:
        db, tags = self._db, self._tags()
        tagged = grouped(db.execute("SELECT imageid, tagid FROM ImageTags ORDER BY 1, 2"))
        # Only the faces that someone confirmed have this property.
        sql = "SELECT imageid, tagid, value FROM ImageTagProperties WHERE property = 'tagRegion'"
        regions = grouped(db.execute(sql))
        sql = "SELECT imageid, type, comment FROM ImageComments WHERE comment != ''"
        texts = grouped(db.execute(f"{sql} ORDER BY language = 'x-default', id DESC"))  # the last one counts
        sql = "SELECT imageid, property, value FROM ImageProperties"
        properties = grouped(db.execute(sql)) if columns_of(db, "ImageProperties") else {}
        for image in self._images:
            if image.collection in self._roots:
                own = [tags[tag] for (tag,) in tagged.get(image.id, ()) if tag in tags]
                boxed = [(tags[tag], box) for tag, box in regions.get(image.id, ()) if tag in tags]
                stated = dict([*texts.get(image.id, ()), *properties.get(image.id, ())])
                path = self._roots[image.collection] + image.relative.replace("/", os.sep)
                yield path, _record(image, own, boxed, stated)

    def _tags(self) -> dict[int, _Tag]:
        """Without digiKam's own."""
        rows = {
            tag: (parent, name) for tag, parent, name in self._db.execute("SELECT id, pid, name FROM Tags")
        }
        properties = grouped(self._db.execute("SELECT tagid, property, value FROM TagProperties"))
        parents, found = {parent for parent, _name in rows.values()}, {}
        for tag, (parent, name) in rows.items():
            path, own = [name], dict(properties.get(tag, ()))
            while parent in rows and len(path) < DEEPEST_TAG:
                parent, above = rows[parent]
                path.append(above)
            if path[-1] != INTERNAL and NOBODY.isdisjoint(own):
                is_named = path[-1] == PEOPLE and tag not in parents and not name.islower()
                found[tag] = _Tag(name, ()) if "person" in own or is_named else _Tag(None, tuple(path))
        return found


def _record(
    image: _Image, tags: list[_Tag], regions: list[tuple[_Tag, str]], texts: dict[Any, str]
) -> Record:
    orientation = image.orientation if image.orientation and 1 <= image.orientation <= 8 else 1
    size = image.width or 0, image.height or 0
    faces = [(tag.person or tag.keywords[0], *_box(region, size, orientation)) for tag, region in regions]
    named = {face[0] for face in faces}
    faces += [(tag.person,) for tag in tags if tag.person and tag.person not in named]
    places = (texts.get(key) for key in ("city", "provinceState", "country"))
    latitude, longitude = image.latitude, image.longitude
    return Record(
        Program.DIGIKAM,
        taken=_taken(image),
        may_be_corrected=image.created != image.digitised,
        title=texts.get(TITLE),
        caption=texts.get(CAPTION),
        keywords=[word for tag in tags for word in tag.keywords],
        rating=image.rating if image.rating and 1 <= image.rating <= 5 else None,
        position=None if latitude is None or longitude is None else (latitude, longitude),
        location=", ".join(filter(None, places)),
        archived=image.status == HIDDEN,
        faces=faces,
        size=size,
        orientation=orientation,
        own_orientation=orientation if (image.format or "").startswith(TURNED_BY_DECODER) else 0,
    )


def _taken(image: _Image) -> float | None:
    """digiKam gives an undated photo the time of its file, which a typed date's whole seconds tell apart.

    Newer versions mark the wall clock as UTC.
    """
    try:
        moment = datetime.fromisoformat(image.created or "").replace(tzinfo=None)
    except ValueError:
        return None
    is_files_time = moment.microsecond or (image.created or "")[:19] == (image.modified or "")[:19]
    return None if is_files_time and not image.digitised else to_seconds(moment.replace(microsecond=0))


def _box(region: str, size: tuple[int, int], orientation: int) -> tuple[float, ...]:
    """Unlike in its XMP, digiKam's database has pixels of the upright picture."""
    sides = {name: int(number) for name, number in _SIDE.findall(region or "")}
    width, height = size[::-1] if orientation > 4 else size
    if len(sides) < 4 or not width or not height:
        return ()
    upright = Box(sides["x"] / width, sides["y"] / height, sides["width"] / width, sides["height"] / height)
    box = upright.clipped().stored(orientation)
    return tuple(round(number, 4) for number in box) if box.area else ()
