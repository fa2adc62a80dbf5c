"""Libraries for tests and benchmarks: simulated ones of any size, and albums of real portraits."""

import colorsys
import io
import os
from datetime import datetime
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
from PIL import ExifTags, Image, ImageDraw, ImageOps

from famgui.catalog import analyses, assignments, details, embeddings, files, folders, indexed, meta
from famgui.domain.box import Box
from famgui.domain.dates import from_year
from famgui.domain.evidence import FaceTable
from famgui.domain.people import ModelKind
from famgui.domain.picture import AnalysedFace, DateSource, Metadata
from famgui.library.images.renditions import portraits_in, thumbnails_in
from famgui.library.library import Library
from famgui.library.scan import lying
from famgui.library.scan.analysers import FINGERPRINT, SHARPNESS
from tests.support.simulate import simulate

SCENES = 48
OCCASIONS = ("Birthday", "Beach", "Christmas", "Picnic", "School play", "Hiking", "Wedding", "Zoo")


def _jpeg(image):
    image.save(data := io.BytesIO(), "JPEG", quality=85)
    return data.getvalue()


def _colour(hue, lightness):
    return tuple(round(255 * part) for part in colorsys.hls_to_rgb(hue * 0.381 % 1, lightness, 0.45))


@cache
def _scene(number):
    image = Image.new("RGB", (400, 300), _colour(number, 0.75))
    pen = ImageDraw.Draw(image)
    pen.ellipse((40 + number * 6, 30, 100 + number * 6, 90), "#fff3c4")
    pen.ellipse((-150, 170 + number, 350, 520), _colour(number + 0.4, 0.45))
    pen.ellipse((130, 220 - number, 620, 560), _colour(number + 0.6, 0.35))
    return _jpeg(image)


@cache
def drawn_portrait(person):
    image = Image.new("RGB", (192, 192), _colour(person, 0.7))
    pen = ImageDraw.Draw(image)
    pen.ellipse((20, 140, 172, 270), _colour(person + 1, 0.4))
    pen.ellipse((46, 22, 146, 128), ("#3b2a20", "#8a5a2b", "#1d1d1f", "#b9b4ad")[person % 4])
    pen.ellipse((52, 42, 140, 150), ("#f3cfb3", "#c98f66", "#8d5b3e")[person % 3])
    for eye in (76, 108):
        pen.ellipse((eye, 88, eye + 8, 97), "#2a2020")
    pen.arc((78, 102, 114, 130), 20, 160, "#7a2f2f", 3)
    return _jpeg(image)


def make_library(folder, faces=400, seed=0, *, simulated=None, portrait_of=drawn_portrait):
    """An open, inferred library in `folder`/library, of small real files in `folder`/Photos.

    The faces are simulated, so no models are needed: a household of five, their relatives, a friend for every
    400 faces, and strangers. `simulated` is a (table, truth) from `World.develop` to use instead.
    `library.truth` maps each face to its true person, whose JPEG portrait `portrait_of` gives.
    """
    table, truth = simulated or simulate(faces, seed)
    album, library = Path(folder).resolve() / "Photos", Library(Path(folder) / "library")
    thumbnails, portraits = thumbnails_in(library.folder), portraits_in(library.folder)
    library.truth, first_copies, added = {}, {}, []
    order = np.argsort(table.photos, kind="stable")
    with library.catalog.writing() as db:
        folders.add(db, album)
        (album_id,) = folders.paths(db)
        for rows in np.split(order, np.flatnonzero(np.diff(table.photos[order])) + 1):
            number, event, year = (
                column[rows[0]].item() for column in (table.photos, table.events, table.years)
            )
            taken = None if np.isnan(year) else from_year(year).replace(microsecond=0)
            title = f"{OCCASIONS[event % len(OCCASIONS)]} {event}"
            path = album / (str(taken.year) if taken else "Scans") / title / f"IMG_{number:05}.jpg"
            _write_or_link(path, _scene(number % SCENES), first_copies)
            status = path.stat()
            photo = indexed.add_photo(db, indexed.Content(number.to_bytes(16), 1, 0, 400, 300))
            entry = files.FileEntry(album_id, str(path), status.st_size, status.st_mtime_ns, 0, False, False)
            caption = "Blowing out the candles" if number % 17 == 0 else None
            found = Metadata(taken, taken and DateSource.EXIF, caption)
            files.attach(db, files.note(db, entry, None), photo, 0, found)
            indexed.set_models(db, photo, ModelKind.FULL)
            thumbnails.write(photo, _scene(number % SCENES))
            added.append(photo)
            for row in rows.tolist():
                box = Box(*table.boxes[row].tolist()).clipped()
                columns = (table.embeddings, table.ages, table.male, table.quality, table.clothing)
                face = indexed.add_face(db, photo, box)
                embeddings.store(db, face, ModelKind.FULL, AnalysedFace(box, *(c[row] for c in columns)))
                library.truth[face] = int(truth.persons[row])
                portraits.write(face, portrait_of(library.truth[face] % 1000))
        details.refresh(db, added)
        # The drawn scenes repeat, and would be taken for versions of each other.
        analyses.store(db, FINGERPRINT.name, FINGERPRINT.version, ((photo, None) for photo in added))
        analyses.store(db, SHARPNESS.name, SHARPNESS.version, ((photo, None) for photo in added))
        # Or a window would first search every drawn scene, which takes long in a large library.
        analyses.store(db, lying.ANALYSER, lying.VERSION, ((photo, None) for photo in added))
        assignments.apply_corrections(db)
        meta.put(db, meta.Key.MODELS, ModelKind.FULL)
        meta.bump(db, meta.Key.CHANGED_FACES, len(table))
        meta.put(db, meta.Key.NEWLY_READ, 1)
    library.inference.after_scan()
    return library


def _write_or_link(path, data, first_copies):
    path.parent.mkdir(parents=True, exist_ok=True)
    if data in first_copies:
        os.link(first_copies[data], path)
    else:
        path.write_bytes(data)
        first_copies[data] = path


def write_photo(path, portraits, taken=None, backdrop=0):
    """The portraits side by side in one JPEG. Another `backdrop` makes it another photo."""
    image = Image.new("RGB", (320 * len(portraits) + 80, 480), _colour(backdrop, 0.5))
    for place, portrait in enumerate(portraits):
        with Image.open(portrait) as source:
            cell = ImageOps.fit(source.convert("RGB"), (300, 380), centering=(0.5, 0.2))
        image.paste(cell, (20 + backdrop * 13 % 60 + 320 * place, 10 + backdrop * 29 % 80))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 1
    if taken:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, quality=90, exif=exif)
    return path


def write_scenery(path, seed):
    """A picture without faces, of shapes that the seed arranges."""
    random, image = Random(seed), Image.new("RGB", (640, 480), _colour(seed, 0.6))
    pen = ImageDraw.Draw(image)
    for _shape in range(60):
        x, y = random.randrange(640), random.randrange(480)
        corners = [(x + random.randint(-70, 70), y + random.randint(-70, 70)) for _corner in range(4)]
        pen.polygon(corners, _colour(random.random() * 9, random.uniform(0.1, 0.9)))
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, quality=90)
    return path


ALBUM = {
    "Summer/one.jpg": ("obama",),
    "Summer/two.jpg": ("obama2", "biden"),
    "Summer/three.jpg": ("astronaut", "obama3"),
    "Winter/four.jpg": ("biden", "astronaut"),
    "Winter/five.jpg": ("biden", "obama", "astronaut"),
    "Winter/six.jpg": ("grace_hopper",),
}


def family_album(portraits, folder):
    """Six dated photos: of one man four times, another man and a woman three times, and a woman once."""
    for number, (name, cast) in enumerate(ALBUM.items()):
        taken = datetime(2015, 7 if name.startswith("Summer") else 12, 20, 10 + number)
        write_photo(folder / name, [portraits[who] for who in cast], taken, number)
    return folder


def add_faces(library: Library, name: str, table: FaceTable) -> list[int]:
    """Stores them as a scan of a folder of that name would, undated, and returns their ids."""
    folder, ids = library.folder / name, []
    with library.catalog.writing() as db:
        folders.add(db, folder)
        folder_id, added = max(folders.paths(db)), []
        for number in np.unique(table.photos).tolist():
            rows = np.flatnonzero(table.photos == number)
            size = round(1000 * table.aspects[rows[0]]), 1000
            photo = indexed.add_photo(db, indexed.Content(f"{name}{number}".encode(), 1, 0, *size))
            entry = files.FileEntry(folder_id, str(folder / f"{number}.jpg"), 1, 1, 0, False, False)
            files.attach(db, files.note(db, entry, None), photo, 0, Metadata())
            indexed.set_models(db, photo, table.models)
            added.append(photo)
            for row in rows.tolist():
                box = Box(*table.boxes[row].tolist()).clipped()
                columns = table.embeddings, table.ages, table.male, table.quality, table.clothing
                ids.append(face := indexed.add_face(db, photo, box))
                embeddings.store(db, face, table.models, AnalysedFace(box, *(c[row] for c in columns)))
        details.refresh(db, added)
        # Or a window would first search every drawn scene, which takes long in a large library.
        analyses.store(db, lying.ANALYSER, lying.VERSION, ((photo, None) for photo in added))
        assignments.apply_corrections(db)
        meta.put(db, meta.Key.MODELS, table.models)
        meta.bump(db, meta.Key.CHANGED_FACES, len(table))
        meta.put(db, meta.Key.NEWLY_READ, 1)
    return ids
