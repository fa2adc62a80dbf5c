"""Counts the true faces found, by WIDER FACE's boxes, beside digiKam's recipe, and times the analysis.

    python -m benchmarks.detection WIDER_FACE_VAL.MAT PHOTOS --models DIR [--enlarged DIR]
        [--builtin] [--sideways] [--lying] [--every N]

PHOTOS holds WIDER's pictures, at any depth. With --enlarged, their enlarged copies are analysed instead;
the names of the copies must sort as the originals' paths do.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from scipy.io import loadmat

from benchmarks.faces_cache import analyser_for
from famgui.domain.box import Box
from famgui.media.pictures import open_picture
from famgui.media.thumbnails import THUMBNAIL_SIZE, fitted
from famgui.vision.download import YUNET
from famgui.vision.lying import lying_candidates, lying_faces
from famgui.vision.pyramid import Pyramid

MATCH = 0.5  # WIDER's own rule
RECIPE_SIDE, RECIPE_SCORE, RECIPE_OVERLAP = 620, 0.71, 0.4
CLEAR_FACE = 0.03  # of the picture's longer side


def wider_boxes(file: Path) -> dict[str, np.ndarray]:
    """Left, top, width and height in pixels, by the picture's name without its suffix."""
    table = loadmat(file)
    events = zip(table["file_list"][:, 0], table["face_bbx_list"][:, 0], strict=True)
    return {name[0][0]: boxes[0] for event in events for name, boxes in zip(*event, strict=True)}


def recipe_boxes(detector, photo: Path) -> list[Box]:
    pixels = cv2.imread(str(photo))
    scale = RECIPE_SIDE / max(pixels.shape)
    pixels = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    size = pixels.shape[1::-1]
    detector.setInputSize(size)
    rows = detector.detect(pixels)[1]
    return [] if rows is None else [Box(*row[:4] / (size * 2)) for row in rows]


def tally(found: list[Box], truth: list[Box], clear: list[bool]) -> Counter:
    hit = [any(box.overlap(true) >= MATCH for box in found) for true in truth]
    return Counter(
        {
            "true": sum(hit),
            "clear": sum(a and b for a, b in zip(hit, clear, strict=True)),
            "false": sum(not any(box.overlap(true) > 0.1 for true in truth) for box in found),
        }
    )


def turns_found(analyser, photo: Path, boxes: np.ndarray) -> Counter:
    """What becomes of the picture when it is laid on each side, and when its faces are painted out."""
    pixels = cv2.imread(str(photo))
    faceless = pixels.copy()
    for box in map(Box._make, boxes.tolist()):
        cv2.ellipse(faceless, (box.centre, (2 * box.width, 2 * box.height), 0), [110] * 3, cv2.FILLED)
    cases = [("lying" if turns else "upright", np.rot90(pixels, turns), turns) for turns in range(4)]
    results = Counter()
    for case, shown, turns in [*cases, ("faceless", faceless, 0)]:
        picture = open_picture(cv2.imencode(".jpg", shown)[1].tobytes(), photo.name)
        found = analyser.analyse(picture, may_lie_sideways=True)[0]
        results[f"{case}: {'right' if found == turns else 'wrong' if found else 'left lying'}"] += 1
    return results


def lying_found(analyser, photo: Path, boxes: np.ndarray) -> Counter:
    """The faces that the search for lying ones adds, and the milliseconds of each search."""
    picture, start = open_picture(photo.read_bytes(), photo.name), time.process_time()
    known = [face.box for face in analyser.analyse(picture)[1]]
    thumbnail, middle = fitted(picture.reduced(THUMBNAIL_SIZE), THUMBNAIL_SIZE), time.process_time()
    added = []
    if likely := lying_candidates(analyser.models, thumbnail, known):
        added = lying_faces(analyser, Pyramid(open_picture(photo.read_bytes(), photo.name)), likely, known)
    truth = [Box(*row / (picture.size * 2)) for row in boxes]
    false = tally([face.box for face in added], truth, [True] * len(truth))["false"]
    spent = {
        "first ms": round(1000 * (middle - start)),
        "lying ms": round(1000 * (time.process_time() - middle)),
    }
    return Counter(photos=1, opened=bool(likely), added=len(added), false=false, **spent)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("boxes", type=Path)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--models", type=Path, required=True)
    parser.add_argument("--enlarged", type=Path)
    parser.add_argument("--builtin", action="store_true", help="measure the built-in models")
    parser.add_argument("--sideways", action="store_true", help="measure the righting of turned pictures")
    parser.add_argument("--lying", action="store_true", help="measure the search for lying faces")
    parser.add_argument("--every", type=int, default=1)
    args = parser.parse_args()
    analyser = analyser_for("builtin" if args.builtin else str(args.models))
    originals = sorted(args.photos.rglob("*.jpg"))
    photos = sorted(args.enlarged.glob("*.jpg")) if args.enlarged else originals
    pairs = list(zip(originals, photos, strict=True))[:: args.every]
    boxes = wider_boxes(args.boxes)
    if args.sideways or args.lying:
        results = (
            (lying_found if args.lying else turns_found)(analyser, photo, boxes[photo.stem])
            for photo, _ in pairs
        )
        print(dict(sorted(sum(results, Counter()).items())))
        return
    detector = cv2.FaceDetectorYN.create(
        str(args.models / YUNET.name), "", (1, 1), RECIPE_SCORE, RECIPE_OVERLAP
    )
    totals, seconds = {name: Counter() for name in ("labelled", "recipe", "famgui")}, 0.0
    for original, photo in pairs:
        with Image.open(original) as image:
            truth = [Box(*row / (image.size * 2)) for row in boxes[original.stem]]
            clear = [min(row[2:]) >= CLEAR_FACE * max(image.size) for row in boxes[original.stem]]
        data, start = photo.read_bytes(), time.process_time()
        turns, faces = analyser.analyse(open_picture(data, photo.name), may_lie_sideways=True)
        seconds += time.process_time() - start
        totals["labelled"].update(tally(truth, truth, clear))
        totals["recipe"].update(tally(recipe_boxes(detector, photo), truth, clear))
        totals["famgui"].update(tally([face.box.turned(-turns) for face in faces], truth, clear))
    for name, total in totals.items():
        print(f"{name:9}{total['true']:6} true faces{total['clear']:6} of them clear{total['false']:5} false")
    print(f"{len(pairs)} photos; decoding and analysis took {1000 * seconds / len(pairs):.1f} ms of CPU each")


if __name__ == "__main__":
    main()
