"""Moving in: does all of a catalogue arrive, and how long does a large one take?

    python -m benchmarks.moving_in check FOLDER... --models DIR [--crops FILE]
    python -m benchmarks.moving_in speed [--photos N]

FOLDER is an Apple library, or holds a digikam4.db.
`check` asks each source's own tables, with queries and geometry of its own. `--crops` draws each named face
as famgui has it.
"""

import argparse
import random
import re
import shutil
import sqlite3
import tempfile
import time
from collections import Counter
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from PIL import Image, ImageDraw

from famgui.catalog import details, files, indexed, photos
from famgui.catalog.files import FileEntry
from famgui.catalog.indexed import Content
from famgui.domain.box import Box
from famgui.domain.picture import Metadata
from famgui.library.library import Library
from famgui.library.moving_in.reading import read_catalogues, settle
from famgui.library.scan import names, stated
from famgui.library.scan.survey import survey
from famgui.media.walk import FoundFile, Listing
from tests.support.other_programs import Listed, original, write_apple, write_digikam

CROP = 120


def apple_truth(library, db):
    """Faces as (file, name, centre unless edited), albums as (file, title), favourites and hidden files."""
    schema = " ".join(sql for (sql,) in db.execute("SELECT sql FROM sqlite_master WHERE type = 'table'"))

    def first(pattern):
        return re.search(pattern, schema)[1]

    assets, edited = first(r'TABLE "?(Z(GENERIC)?ASSET)\b'), first(r"(ZHASADJUSTMENTS|ZADJUSTMENTSSTATE)")
    suffix = "FORFACE" * ("ZASSETFORFACE" in schema)
    path = f"'{library}/originals/' || ZDIRECTORY || '/' || ZFILENAME"
    faces = db.execute(
        f"""SELECT {path}, ZFULLNAME, {edited}, ZCENTERX, 1 - ZCENTERY FROM ZDETECTEDFACE f
            JOIN {assets} a ON a.Z_PK = ZASSET{suffix} JOIN ZPERSON p ON p.Z_PK = ZPERSON{suffix}
            WHERE ZFULLNAME != ''"""
    )
    link, member = first(r'TABLE "?Z_(\d+)ASSETS\b'), first(r"Z_FOK_(\d+ASSETS)")
    albums = db.execute(
        f"""SELECT {path}, l.ZTITLE FROM Z_{link}ASSETS JOIN ZGENERICALBUM l ON l.Z_PK = Z_{link}ALBUMS
            JOIN {assets} a ON a.Z_PK = Z_{member}
            WHERE l.ZKIND = 2 AND NOT l.ZTRASHEDSTATE"""
    )
    marked = f"SELECT {path} FROM {assets} WHERE"
    return (
        [(file, name, None if is_edited else centre) for file, name, is_edited, *centre in faces],
        albums.fetchall(),
        db.execute(f"{marked} ZFAVORITE").fetchall(),
        db.execute(f"{marked} ZHIDDEN OR ZTRASHEDSTATE").fetchall(),
    )


def old_apple_truth(library, db):
    """iPhoto keeps its faces in a database of their own, in the frame of the file."""
    path = f"'{library}/Masters/' || imagePath"
    shown = "RKVersion v JOIN RKMaster m ON m.uuid = v.masterUuid AND showInLibrary"
    if (names := library / "Database/apdb/Faces.db").is_file():
        db.execute("ATTACH ? AS faces", (f"{names.as_uri()}?immutable=1",))
        faces = f"""SELECT {path}, n.name, rotation,
                (topLeftX + bottomRightX) / 2, 1 - (topLeftY + bottomRightY) / 2
            FROM {shown} JOIN RKDetectedFace f ON f.masterUuid = m.uuid JOIN RKFaceName n USING (faceKey)"""
        is_favourite = "mainRating = 5"
    else:
        faces = f"""SELECT {path}, p.name, hasAdjustments, centerX, 1 - centerY FROM {shown}
            JOIN RKFace ON imageModelId = v.modelId JOIN RKPerson p ON p.modelId = personId
            WHERE p.name != ''"""
        is_favourite = "isFavorite"
    albums = f"""SELECT {path}, a.name FROM {shown} JOIN RKAlbumVersion ON versionId = v.modelId
        JOIN RKAlbum a ON a.modelId = albumId WHERE NOT a.isInTrash AND a.folderUuid != 'LibraryFolder'"""
    return (
        [(file, name, None if is_edited else centre) for file, name, is_edited, *centre in db.execute(faces)],
        db.execute(albums).fetchall(),
        db.execute(f"SELECT {path} FROM {shown} WHERE {is_favourite}").fetchall(),
        db.execute(f"SELECT {path} FROM {shown} WHERE isHidden OR v.isInTrash").fetchall(),
    )


def digikam_truth(folder, db):
    def file(relative):
        return str(next(folder.glob(f"**/{relative.lstrip('/')}"), folder / "absent"))

    images = """FROM Images i JOIN Albums a ON a.id = album JOIN ImageInformation n ON n.imageid = i.id"""
    path, faces = "relativePath || '/' || i.name", []
    for relative, name, region, orientation, *size in db.execute(
        f"""SELECT {path}, t.name, value, orientation, width, height {images}
            JOIN ImageTagProperties p ON p.imageid = i.id JOIN Tags t ON t.id = tagid
            WHERE property = 'tagRegion'"""
    ):
        x, y, width, height = map(int, re.findall(r"\d+", region))
        across, down = size[::-1] if orientation > 4 else size
        faces.append((file(relative), name, ((x + width / 2) / across, (y + height / 2) / down)))
    favourites = db.execute(f"SELECT {path} {images} WHERE rating = 5")
    return faces, [], [(file(relative),) for (relative,) in favourites], []


def check(folder, models, work, crops):
    readers = {
        "Photos.sqlite": apple_truth,
        "photos.db": old_apple_truth,
        "apdb/Library.apdb": old_apple_truth,
        "digikam4.db": digikam_truth,
    }
    source, read = next((path, read) for name, read in readers.items() for path in folder.rglob(name))
    for file in source.parent.glob(f"{source.name}*"):
        shutil.copyfile(file, work / file.name)
    with closing(sqlite3.connect((work / source.name).as_uri(), uri=True)) as db:
        truth = read(folder, db)
    faces, albums, favourites, hidden = ([row for row in rows if Path(row[0]).is_file()] for rows in truth)
    with Library(work / "library") as library:
        library.upkeep.add_folders([folder])
        for _again in range(2):
            list(library.scan(models))
        with library.catalog.reading() as db:
            photo_at = {row[0]: photos.at_path(db, row[0]) for row in (*faces, *albums, *favourites, *hidden)}
            members = db.execute("SELECT photo, title FROM album_photos JOIN albums ON id = album").fetchall()
        shown = library.browse.photos(photo_at.values())
        people = {person.id: person.name for person in library.browse.people(hidden=True)}
        right = Counter()
        for file, name, centre in faces:
            photo = shown[photo_at[file]]
            for face in library.browse.faces_in([photo.id], hidden=True):
                box = face.box
                is_there = not centre or Box(*centre, 1e-6, 1e-6).intersection(box).area
                if people.get(face.person) == name and is_there:
                    right["faces"] += 1
                    picture = Image.fromarray(library.images.picture(photo.id, 1200))
                    crops.append((name, _cropped(picture, box)))
                    break
            else:
                print(f"  missing: {name} in {photo.file_name}")
        right["albums"] = sum(
            any(photo == photo_at[file] and title in ours for photo, ours in members)
            for file, title in albums
        )
        right["favourites"] = sum(shown[photo_at[file]].favourite for (file,) in favourites)
        in_sight = set(library.browse.timeline().ids)
        right["hidden"] = sum(photo_at[file] not in in_sight for (file,) in hidden)
        print(*(each.text for each in library.moving_in.arrived()))
    totals = {"faces": faces, "albums": albums, "favourites": favourites, "hidden": hidden}
    print(folder.name, *(f"{what} {right[what]}/{len(rows)}" for what, rows in totals.items()), sep="  ")


def _cropped(picture, box):
    left, top, width, height = (part * side for part, side in zip(box, picture.size * 2, strict=True))
    return picture.crop((left, top, left + width, top + height)).resize((CROP, CROP))


def draw(crops, path, across=12):
    sheet = Image.new("RGB", (across * CROP, -(-len(crops) // across) * (CROP + 14)), "white")
    for number, (name, crop) in enumerate(crops):
        left, top = number % across * CROP, number // across * (CROP + 14)
        sheet.paste(crop, (left, top))
        ImageDraw.Draw(sheet).text((left, top + CROP), name[:20], "black")
    sheet.save(path)


def listed(count):
    """A named face a photo among 200 people, a keyword and an album for every second, and 300 albums."""
    rng = random.Random(0)
    return [
        Listed(
            f"{number % 16:X}{number:07}.jpeg",
            faces={f"Person {rng.randrange(200)}": (0.3, 0.2, 0.15, 0.2)},
            albums=(f"Album {number * 300 // count}",) * (number % 2),
            keywords=(f"Word {number % 50}",) * (number % 2),
            favourite=number % 20 == 0,
            taken=datetime(2005, 1, 1) + timedelta(hours=number),
            name=f"IMG_{number}.JPG",
        )
        for number in range(count)
    ]


class Clock:
    """Processor time, and the longest that Pause had to wait."""

    def __init__(self):
        self.total = self.longest = 0.0

    def run(self, steps):
        last = time.process_time()
        for now in [*(time.process_time() for _step in steps), time.process_time()]:
            self.total += now - last
            self.longest, last = max(self.longest, now - last), now


def store(library, paths, with_catalogue):
    """The part of a scan that a catalogue changes, for files that have been read and have one face."""
    for start in range(0, len(paths), 500):
        with library.catalog.writing() as db:
            added = []
            for path in paths[start : start + 500]:
                added.append(photo := indexed.add_photo(db, Content(path.encode(), 1, 0, 400, 300)))
                indexed.add_face(db, photo, Box(0.3, 0.2, 0.15, 0.2))
                file = files.note(db, FileEntry(1, path, 1, 1, 0, False, False), None)
                found = (
                    stated.with_catalogue(db, path, Metadata(), photo, False)
                    if with_catalogue
                    else Metadata()
                )
                stated.attach(db, file, photo, 0, found)
                names.store(db, photo, file, 0, found.names)
            details.refresh(db, added)
        yield


def speed(count, work):
    rows, apple, digikam = listed(count), work / "Photos.photoslibrary", work / "Pictures"
    write_apple(apple, rows)
    write_digikam(digikam / "digikam4.db", rows)
    cases = {
        "No catalogue": (digikam, None, [str(digikam / row.file) for row in rows]),
        "Apple": (apple, apple, [str(original(apple, row)) for row in rows]),
        "digiKam": (digikam, digikam / "digikam4.db", [str(digikam / row.file) for row in rows]),
    }
    plain = 0.0
    for title, (folder, source, paths) in cases.items():
        found = [FoundFile(path, 0, 0, (), 0, False) for path in paths]
        listings = {1: Listing(found, catalogues=[str(source)] if source else [])}
        with Library(work / title) as library:
            library.upkeep.add_folders([folder])
            first, again = Clock(), Clock()
            first.run(read_catalogues(library.catalog, listings, False))
            first.run(store(library, paths, bool(source)))
            first.run(settle(library.catalog))
            again.run(read_catalogues(library.catalog, listings, False))
            again.run(settle(library.catalog))
        plain = plain or first.total
        if source:
            added = first.total - plain
            longest = f"longest step {first.longest:.1f} s"
            print(f"{title}: adds {added:.1f} s, and {again.total:.1f} s later; {longest}")
    with Library(work / "cloud") as library:
        library.upkeep.add_folders([apple])
        clock = Clock()
        clock.run(survey(library.catalog))
        clock.run(settle(library.catalog))
        print(f"Apple, all in iCloud: {clock.total:.1f} s; longest step {clock.longest:.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["check", "speed"])
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--models", type=Path)
    parser.add_argument("--crops", type=Path)
    parser.add_argument("--photos", type=int, default=100_000)
    options, crops = parser.parse_args(), []
    for folder in options.folders if options.what == "check" else [None]:
        with tempfile.TemporaryDirectory() as work:
            if folder:
                check(folder.resolve(), options.models, Path(work), crops)
            else:
                speed(options.photos, Path(work).resolve())
    if options.crops:
        draw(crops, options.crops)


if __name__ == "__main__":
    main()
