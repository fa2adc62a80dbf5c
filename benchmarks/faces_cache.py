"""Analyses benchmark albums once and keeps each one's faces in an .npz file, for the other benchmarks.

    python -m benchmarks.faces_cache ALBUMS CACHE --models DIR|builtin
    python -m benchmarks.faces_cache FAIRFACE/val CACHE/strangers.npz --models DIR --portraits 1500

ALBUMS holds one folder an album, each with a truth.json: file name to a list of faces, each with a point
`at`, a `who` and a `role`. A CACHE that ends in .npz takes the whole folder as one album; truth is optional.
"""

import argparse
import json
from dataclasses import dataclass, fields
from datetime import datetime
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image

from famgui.atomic import replacing
from famgui.domain.dates import to_year
from famgui.domain.evidence import NOBODY, FaceTable
from famgui.domain.people import ModelKind
from famgui.domain.picture import CLOTHING_SIZE, EMBEDDING_SIZE
from famgui.media.pictures import open_picture
from famgui.vision.analyser import FaceAnalyser, load_analyser
from famgui.vision.download import obtain_models

MISSED = -1


@dataclass(frozen=True, eq=False)
class Album:
    name: str
    faces: FaceTable  # every face found, in the truth or not
    files: np.ndarray  # the file name of each row of `faces`
    rows: np.ndarray  # for each true face, its row of `faces` or MISSED
    who: np.ndarray  # for each true face, its person
    roles: np.ndarray  # for each true face, its role or ""

    def of_true_faces(self, values, missing=NOBODY) -> np.ndarray:
        """From one value a row of `faces` to one a true face."""
        return np.array([missing if row == MISSED else values[row] for row in self.rows])


def load(file: Path | str) -> Album:
    with np.load(file) as stored:
        columns = {column.name: stored[column.name] for column in fields(FaceTable) if column.name in stored}
        table = FaceTable(**columns | {"models": ModelKind(str(stored["models"]))})
        return Album(Path(file).stem, table, *(stored[name] for name in ("files", "rows", "who", "roles")))


def load_all(cache: Path | str) -> list[Album]:
    return [load(file) for file in sorted(Path(cache).glob("*.npz"))]


def analyser_for(models: str) -> FaceAnalyser:
    return load_analyser(None if models == ModelKind.BUILTIN else obtain_models(Path(models)))


def _taken(photo: Path) -> datetime | None:
    with Image.open(photo) as image:
        text = image.getexif().get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal)
    return datetime.strptime(text, "%Y:%m:%d %H:%M:%S") if text else None


def _covers(box, x, y) -> bool:
    return box.left <= x <= box.left + box.width and box.top <= y <= box.top + box.height


def analyse_album(folder: Path, analyser: FaceAnalyser, file: Path, portraits: int | None = None) -> None:
    """With `portraits`, takes that many photos and the largest face of each."""
    truth = json.loads((folder / "truth.json").read_text()) if (folder / "truth.json").exists() else {}
    faces, places, rows, who, roles, events = [], [], [], [], [], {}
    for number, photo in enumerate(sorted(folder.rglob("*.jpg"))[:portraits], 1):
        picture, taken = open_picture(photo.read_bytes(), photo.name), _taken(photo)
        found = analyser.analyse(picture)[1]
        if portraits:
            found = sorted(found, key=lambda face: face.box.area)[-1:]
        for true in truth.get(photo.name, ()):
            covering = (row for row, face in enumerate(found, len(faces)) if _covers(face.box, *true["at"]))
            rows.append(next(covering, MISSED))
            who.append(true["who"])
            roles.append(true["role"] or "")
        event = events.setdefault(taken.date() if taken else photo.parent, len(events) + 1)
        year = to_year(taken) if taken else np.nan
        places += [(photo.name, number, event, year, picture.size[0] / picture.size[1])] * len(found)
        faces += found

    def place(column, kind):
        return np.array([row[column] for row in places], kind)

    def described(name, *shape, kind=np.float32):
        return np.array([getattr(face, name) for face in faces], kind).reshape(-1, *shape)

    with replacing(file) as partial:
        np.savez(
            partial,
            ids=np.arange(1, len(faces) + 1),
            files=place(0, str),
            photos=place(1, np.int64),
            events=place(2, np.int64),
            years=place(3, np.float64),
            aspects=place(4, np.float32),
            boxes=described("box", 4),
            embeddings=described("embedding", EMBEDDING_SIZE),
            ages=described("ages", 9),
            male=described("male"),
            quality=described("quality"),
            clothing=described("clothing", CLOTHING_SIZE, kind=np.float16),
            models=analyser.kind.value,
            rows=np.array(rows, np.int64),
            who=np.array(who, str),
            roles=np.array(roles, str),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("albums", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--models", required=True, help="the folder of the full models, or builtin")
    parser.add_argument("--portraits", type=int, help="take this many photos, and one face of each")
    args = parser.parse_args()
    analyser = analyser_for(args.models)
    if args.cache.suffix == ".npz":
        analyse_album(args.albums, analyser, args.cache, args.portraits)
        print(len(load(args.cache).faces), "faces")
        return
    for truth in sorted(args.albums.glob("*/truth.json")):
        analyse_album(truth.parent, analyser, args.cache / f"{truth.parent.name}.npz")
    albums = load_all(args.cache)
    found = np.mean([np.mean(album.rows != MISSED) for album in albums])
    others = sum(len(album.faces) - np.sum(album.rows != MISSED) for album in albums)
    print(f"{len(albums)} albums: {found:.3f} of the true faces found, and {others} others")


if __name__ == "__main__":
    main()
