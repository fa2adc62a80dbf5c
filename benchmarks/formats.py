"""Checks famgui's reading of real cameras' and photo tools' files against known answers.

    python -m benchmarks.formats FOLDER

FOLDER holds test files of PiGallery2, Pillow, pillow_heif, PhotoPrism, ExifTool, Exiv2, kim, immich-go and
exif-orientation-examples, sorted as the checks below expect.
"""

import json
import shutil
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from famgui.domain.errors import UnreadableFile
from famgui.media import moments, walk
from famgui.media.thumbnails import fitted
from tests.support.pictures import opened, picture_bytes, read, scene

PIXELS_OFF = 2  # the answers are rounded
CUT_DOWN = ("CanonRaw.cr2", "CanonRaw.cr3", "Nikon.nef", "ultrahdr.jpg")  # to their metadata
CURIES = {"Marie Curie": (262, 146, 95, 139), "Pierre Curie": (537, 83, 81, 169)}
PICASA = {  # the stored size, the orientation, the name and the upright box
    "plain.jpg": ((3024, 4032), 1, "Ann Example", (264, 1449, 382, 458)),
    "orient3.jpg": ((4608, 3456), 3, "Béla Example", (2108, 1164, 883, 1058)),
    "orient6.jpg": ((3264, 4912), 6, "Ann Example", (1412, 663, 493, 588)),
    "orient8.jpg": ((4912, 3264), 8, "Cy Example", (2284, 1974, 190, 229)),
}


def pictures_in(folder):
    return [Path(found.path) for found in walk.walk(folder).files]


def wrong_faces(path, size, expected, slack=PIXELS_OFF):
    """What differs from the upright size and the (name, pixel box) pairs, or nothing."""
    actual = opened(path).size
    found = sorted(
        (tag.name, tuple(np.multiply(tag.box, actual * 2))) for tag in read(path)[0].names if tag.box
    )
    same = len(found) == len(expected) and all(
        name == other and np.allclose(box, known, atol=slack)
        for (name, box), (other, known) in zip(found, sorted(expected), strict=True)
    )
    return "" if same and actual == size else f"{actual} {[(name, np.round(box)) for name, box in found]}"


def opening(folder):
    for path in pictures_in(folder):
        try:
            picture = opened(path)
            height, width, _colours = picture.pixels(640).shape
            fits = abs(width * picture.size[1] / (height * picture.size[0]) - 1) < 0.02
            yield path, "" if fits else f"{width}x{height} pixels for {picture.size}"
        except UnreadableFile as error:
            print(f"  refused {path.name}: {error}")
            yield path, "" if path.name in CUT_DOWN else str(error)


def orientations(folder):
    for path in pictures_in(folder / "orientation"):
        first = path.with_name(path.name.partition("_")[0] + "_1.jpg")
        one, other = (fitted(opened(each).pixels(200), 200).astype(int) for each in (path, first))
        yield path, "" if one.shape == other.shape and np.abs(one - other).mean() < 5 else "not upright"


def turned_regions(folder):
    for path in pictures_in(folder / "regions_orientation"):
        if path.name.startswith("Portrait"):
            yield path, wrong_faces(path, (1200, 1800), [("Joe", (468, 1090, 123, 133))])
        else:
            yield path, wrong_faces(path, (840, 700), CURIES.items(), slack=4)


def pigallery(folder):
    for path in (
        path for part in ("regions", "sidecars", "jpeg", "heic") for path in pictures_in(folder / part)
    ):
        if path.with_suffix(".json").exists():
            answer = json.loads(path.with_suffix(".json").read_bytes())
            sides = ("left", "top", "width", "height")
            faces = [(face["name"], tuple(map(face["box"].get, sides))) for face in answer.get("faces", [])]
            wrong = wrong_faces(path, (answer["size"]["width"], answer["size"]["height"]), faces)
            taken = read(path)[0].taken
            yield path, wrong + ("" if taken == wall_clock(answer) else f" {taken}, not {wall_clock(answer)}")


def wall_clock(answer):
    if not isinstance(answer["creationDate"], int):  # PiGallery2 falls back on the time of modification
        return None
    hours = int(answer.get("creationDateOffset", "+00")[:3])
    return datetime(1970, 1, 1) + timedelta(hours=hours, seconds=answer["creationDate"] // 1000)


def picasa(folder):
    with tempfile.TemporaryDirectory() as scratch:
        album = shutil.copytree(
            folder / "picasa_synthetic", Path(scratch, "album"), copy_function=shutil.copyfile
        )
        album.chmod(0o700)
        for name, (size, orientation, person, box) in PICASA.items():
            (album / name).write_bytes(picture_bytes(orientation=orientation, image=scene(size)))
            yield (
                album / name,
                wrong_faces(album / name, size[:: -1 if orientation > 4 else 1], [(person, box)]),
            )


def takeout(folder):
    """Each JSON file is given the picture that its title names."""
    for source in sorted(folder.glob("takeout*/**/*.*.json")):
        with tempfile.TemporaryDirectory() as scratch:
            answer = json.loads(shutil.copyfile(source, Path(scratch, source.name)).read_bytes())
            path = Path(scratch, answer["title"])
            if "(1)" in source.name:
                path = path.with_stem(path.stem + "(1)")
            path.write_bytes(picture_bytes())
            metadata, warnings = read(path)
            names = [person["name"] for person in answer.get("people", [])]
            utc = datetime.fromtimestamp(int(answer["photoTakenTime"]["timestamp"]), UTC)
            taken = moments.wall_clock(utc, metadata.position)
            right = (metadata.taken, [tag.name for tag in metadata.names], warnings) == (taken, names, [])
            yield source, "" if right else f"{metadata} {warnings}"


def main(folder):
    failed = False
    for check in (opening, orientations, turned_regions, pigallery, picasa, takeout):
        results = list(check(folder))
        print(f"{check.__name__}: {sum(not wrong for _path, wrong in results)} of {len(results)} right")
        for path, wrong in results:
            if wrong:
                print(f"  WRONG {path.name}: {wrong}")
        failed |= not results or any(wrong for _path, wrong in results)
    return failed


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
