"""Small catalogues of other programs, with just the tables and columns that famgui reads."""

import json
import plistlib
import sqlite3
import zlib
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime

from famgui.domain.box import Box
from famgui.domain.dates import to_seconds


@dataclass
class Listed:
    """A photo as the user of another program sees it. Boxes are in the picture as that program shows it."""

    file: str
    size: tuple = (400, 300)  # before its orientation
    orientation: int = 1
    faces: dict = field(default_factory=dict)  # name: box
    albums: tuple = ()
    keywords: tuple = ()
    favourite: bool = False
    hidden: bool = False
    trashed: bool = False
    title: str | None = None
    caption: str | None = None
    taken: datetime | None = None
    position: tuple | None = None
    name: str | None = None
    crop: tuple | None = None  # Apple's: left, bottom, width and height in pixels
    file_size: int = 0
    dogs: tuple = ()  # of the faces

    @property
    def shown_size(self):
        size = self.crop[2:] if self.crop else self.size
        return size[::-1] if self.orientation > 4 else size


def original(library, photo):
    return library / "originals" / photo.file[0] / photo.file


def _fill(path, tables):
    """Each table is its name with its columns, and its rows."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA synchronous = OFF")
        for definition, rows in tables.items():
            db.execute(f"CREATE TABLE {definition}")
            marks = ", ".join("?" * (definition.count(",") + 1))
            db.executemany(f"INSERT INTO {definition.split()[0]} VALUES ({marks})", rows)


def _numbered(values):
    return {value: number for number, value in enumerate(dict.fromkeys(values), 1)}


def write_apple(library, photos, model=19320, titles=None):
    """Before model 14000 it has the names of macOS 10.15. `titles` renames albums."""
    assets, edited, asset, person, n = (
        ("ZASSET", "ZADJUSTMENTSSTATE", "ZASSETFORFACE", "ZPERSONFORFACE", 33)
        if model >= 14000
        else ("ZGENERICASSET", "ZHASADJUSTMENTS", "ZASSET", "ZPERSON", 26)
    )
    people = _numbered(name for photo in photos for name in photo.faces)
    albums = _numbered(title for photo in photos for title in photo.albums)
    words = _numbered(word for photo in photos for word in photo.keywords)
    rows, offset, key = list(enumerate(photos, 1)), 7200, "Z_PK INTEGER PRIMARY KEY"
    tables = {
        "Z_METADATA (Z_PLIST)": [(plistlib.dumps({"PLModelVersion": model}, fmt=plistlib.FMT_BINARY),)],
        f"{assets} ({key}, ZDIRECTORY, ZFILENAME, ZSAVEDASSETTYPE, ZKIND, ZDURATION, {edited}, ZFAVORITE,"
        " ZHIDDEN, ZTRASHEDSTATE, ZDATECREATED, ZADDEDDATE, ZLATITUDE, ZLONGITUDE)": [
            (
                *(at, it.file[0], it.file, 3, 0, 0, bool(it.crop), it.favourite, it.hidden, it.trashed),
                it.taken and to_seconds(it.taken) - to_seconds(datetime(2001, 1, 1)) - offset,
                *(7e8, *(it.position or (-180, -180))),
            )
            for at, it in rows
        ],
        f"ZADDITIONALASSETATTRIBUTES ({key}, ZASSET, ZTIMEZONEOFFSET, ZORIGINALFILENAME, ZTITLE,"
        " ZASSETDESCRIPTION, ZORIGINALWIDTH, ZORIGINALHEIGHT, ZORIGINALORIENTATION)": [
            (-at, at, offset, it.name, it.title, at, *it.size, it.orientation) for at, it in rows
        ],
        f"ZASSETDESCRIPTION ({key}, ZLONGDESCRIPTION)": [(at, it.caption) for at, it in rows],
        f"ZPERSON ({key}, ZFULLNAME, ZDISPLAYNAME)": [(at, name, "") for name, at in people.items()],
        f"ZDETECTEDFACE ({key}, {asset}, {person}, ZCENTERX, ZCENTERY, ZSIZE, ZSOURCEWIDTH,"
        " ZSOURCEHEIGHT, ZDETECTIONTYPE)": [
            (None, at, people[name], *_apple_place(Box(*box), it.shown_size), 3 if name in it.dogs else 1)
            for at, it in rows
            for name, box in it.faces.items()
        ],
        f"ZKEYWORD ({key}, ZTITLE)": [(at, word) for word, at in words.items()],
        f"Z_1KEYWORDS (Z_1ASSETATTRIBUTES, Z_{n + 19}KEYWORDS)": [
            (-at, words[word]) for at, it in rows for word in it.keywords
        ],
        f"ZGENERICALBUM ({key}, ZUUID, ZTITLE, ZKIND, ZPARENTFOLDER, ZTRASHEDSTATE, ZCUSTOMSORTKEY)": [
            (at, f"ID-{title}", (titles or {}).get(title, title), 2, None, title == "Deleted", 0)
            for title, at in albums.items()
        ],
        f"Z_{n}ASSETS (Z_{n}ALBUMS, Z_3ASSETS, Z_FOK_3ASSETS)": [
            (albums[title], at, at * 1024) for at, it in rows for title in it.albums
        ],
    }
    _fill(library / "database" / "Photos.sqlite", tables)
    (library / "database/DataModelVersion.plist").write_bytes(plistlib.dumps({"LibrarySchemaVersion": 5001}))
    for photo in photos:
        if photo.crop:
            _write_crop(library, photo)


def _apple_place(box, size):
    return box.centre[0], 1 - box.centre[1], box.width * size[0] / max(size), *size


def _write_crop(library, photo):
    settings = dict(zip(("xOrigin", "yOrigin", "width", "height"), photo.crop, strict=True))
    master = {"masterWidth": photo.size[0], "masterHeight": photo.size[1], "orientation": photo.orientation}
    recipe = json.dumps({"metadata": master, "adjustments": [{"identifier": "Crop", "settings": settings}]})
    path = (library / "resources/renders" / photo.file[0] / photo.file).with_suffix(".plist")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(plistlib.dumps({"adjustmentData": zlib.compress(recipe.encode(), wbits=-15)}))


def write_iphoto(library, photos):
    """Files are under Masters. Boxes are in the file, and `orientation` is a rotation in degrees."""
    people = _numbered(name for photo in photos for name in photo.faces)
    albums = _numbered(title for photo in photos for title in photo.albums)
    rows, since = list(enumerate(photos, 1)), to_seconds(datetime(2001, 1, 1))
    tables = {
        "RKMaster (modelId, uuid, imagePath)": [(at, at, it.file) for at, it in rows],
        "RKVersion (modelId, uuid, masterUuid, versionNumber, showInLibrary, isHidden, isInTrash, mainRating,"
        " name, imageDate, imageTimeZoneName, rotation, masterWidth, masterHeight)": [
            version
            for at, it in rows
            for date in [(it.taken and to_seconds(it.taken) - since, "GMT")]
            for version in (
                (-at, -at, at, 0, 0, 0, 0, 0, None, *date, 0, *it.size),
                (
                    at,
                    at,
                    at,
                    1,
                    1,
                    it.hidden,
                    it.trashed,
                    5 * it.favourite,
                    it.title,
                    *date,
                    it.orientation,
                    *it.size,
                ),
            )
        ],
        "RKAlbum (modelId, uuid, name, albumSubclass, isInTrash, sortKeyPath)": [
            (at, title, title, 3, 0, "") for title, at in albums.items()
        ],
        "RKAlbumVersion (versionId, albumId)": [(at, albums[each]) for at, it in rows for each in it.albums],
        "RKCustomSortOrder (containerUuid, objectUuid, orderNumber)": [],
        "RKFolder (uuid, name, folderType, isInTrash, isMagic)": [],
        "RKKeyword (modelId, name)": [],
        "RKKeywordForVersion (versionId, keywordId)": [],
    }
    _fill(library / "Database/apdb/Library.apdb", tables)
    faces = {
        "RKFaceName (faceKey, name, fullName)": [(at, name, None) for name, at in people.items()],
        "RKDetectedFace (modelId, masterUuid, faceKey, topLeftX, topLeftY, bottomRightX, bottomRightY,"
        " rejected, ignore)": [
            (at, at, people[name], x, 1 - y, x + width, 1 - y - height, 0, 0)
            for at, it in rows
            for name, (x, y, width, height) in it.faces.items()
        ],
    }
    _fill(library / "Database/apdb/Faces.db", faces)
    (library / "AlbumData.xml").touch()


def write_digikam(path, photos, collection="/home/ann/Pictures", version=16):
    """Files and keywords have slashes between their parts."""
    folders = _numbered("/" + photo.file.rpartition("/")[0] for photo in photos)
    names = [f"People/{name}" for photo in photos for name in photo.faces]
    paths = [word.split("/") for word in (*names, *(word for photo in photos for word in photo.keywords))]
    tags = _numbered("/".join(parts[: end + 1]) for parts in paths for end in range(len(parts)))
    rows, key, changed = list(enumerate(photos, 1)), "INTEGER PRIMARY KEY", "2025-03-22T04:58:01.072Z"
    tables = {
        "Settings (keyword, value)": [("DBVersion", str(version))],
        "AlbumRoots (id, identifier, specificPath)": [(1, "volumeid:?uuid=24560d00", collection)],
        f"Albums (id {key}, albumRoot, relativePath)": [(at, 1, folder) for folder, at in folders.items()],
        "Images (id, album, name, status, fileSize, modificationDate)": [
            (at, folders["/" + folder], name, 3 if it.trashed else 1, it.file_size, changed)
            for at, it in rows
            for folder, _slash, name in [it.file.rpartition("/")]
        ],
        f"ImageInformation (imageid {key}, rating, creationDate, digitizationDate, orientation, width,"
        " height, format)": [
            (at, 5 if it.favourite else -1, str(it.taken or changed), None, it.orientation, *it.size, "JPG")
            for at, it in rows
        ],
        f"ImagePositions (imageid {key}, latitudeNumber, longitudeNumber)": [
            (at, *it.position) for at, it in rows if it.position
        ],
        "ImageComments (id, imageid, type, language, comment)": [
            (at, at, kind, "x-default", text)
            for at, it in rows
            for kind, text in ((1, it.caption), (3, it.title))
        ],
        "Tags (id, pid, name)": [
            (at, tags.get(tag.rpartition("/")[0], 0), tag.rpartition("/")[2]) for tag, at in tags.items()
        ],
        "TagProperties (tagid, property, value)": [
            (tags[tag], "unknownPerson" if tag == "People/Unknown" else "person", "") for tag in set(names)
        ],
        "ImageTags (imageid, tagid)": [(at, tags[word]) for at, it in rows for word in it.keywords],
        "ImageTagProperties (imageid, tagid, property, value)": [
            (at, tags[f"People/{name}"], "tagRegion", _digikam_region(box, it.shown_size))
            for at, it in rows
            for name, box in it.faces.items()
        ],
    }
    _fill(path, tables)


def _digikam_region(box, size):
    pixels = (round(part * side) for part, side in zip(box, size * 2, strict=True))
    return '<rect x="{}" y="{}" width="{}" height="{}"/>'.format(*pixels)
