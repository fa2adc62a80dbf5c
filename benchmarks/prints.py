"""How many prints are found on scanned sheets, and how many ordinary pictures are taken for sheets.

    python -m benchmarks.prints FLICKR8K [OTHER_PHOTOS...] [--scans FOLDER CORNERS.json] [--develop]

Sheets are composed from FLICKR8K. CORNERS.json gives, for each scan's name, the four corners of each print
in pixels. `--develop` takes other photos and seeds than the report does.
"""

import argparse
import json
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from famgui.media.prints import find_prints
from famgui.media.thumbnails import THUMBNAIL_SIZE, fitted
from tests.support import papers
from tests.support.scoring import show
from tests.support.sheets import ARRANGEMENTS, PAGES, compose, overlap

ENOUGH_OVERLAP = 0.9
HEADINGS = ("Sheets", "Prints", "Found", "Found with its border", "Wrong", "Offered from a thumbnail")


def pictures_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".jpg", ".png"))


def captioned(flickr8k: Path, for_report: bool) -> dict[Path, str]:
    """The first 1,200 captioned photos, which are for development, or else the next 800."""
    captions: dict[Path, str] = defaultdict(str)
    for line in (flickr8k / "flickr8k.TrainImages.txt").read_text().splitlines():
        name, caption, verdict = line.split("\t")
        if verdict == "match":
            captions[flickr8k / "images" / name] += f" {caption}"
    return dict(sorted(captions.items())[slice(1200, 2000) if for_report else slice(1200)])


def load(path: Path, side: int = 1000) -> np.ndarray:
    with Image.open(path) as image:
        image.draft("RGB", (side // 2, side // 2))
        return fitted(np.asarray(image.convert("RGB")), side)


def tally(sheet: np.ndarray, prints: Sequence[Sequence[np.ndarray]]) -> np.ndarray:
    """Each print is its paper, and perhaps the picture inside its border, which will do as well."""
    found = find_prints(sheet)

    def hits(outlines: Iterable[np.ndarray]) -> bool:
        return any(overlap(outline, each) >= ENOUGH_OVERLAP for outline in outlines for each in found)

    right, whole = sum(map(hits, prints)), sum(hits(each[:1]) for each in prints)
    is_offered = bool(find_prints(fitted(sheet, THUMBNAIL_SIZE)))
    return np.array([len(prints), right, whole, len(found) - right, is_offered, bool(prints)])


def row(name: str, tallies: list[np.ndarray]) -> tuple:
    prints, right, whole, wrong, offered, sheets = np.sum(tallies, axis=0).tolist()
    return name, prints, right / prints, whole / prints, wrong, f"{offered} of {sheets}"


def composed(paths: list[Path], each: int, half: int) -> list[tuple]:
    random, tallies = np.random.default_rng(half), {}
    for seed, (page, arrangement, number) in enumerate(product(PAGES, ARRANGEMENTS, range(each))):
        pictures = (load(paths[index]) for index in random.choice(len(paths), 6, replace=False))
        tallies[page, arrangement, number] = tally(*compose(pictures, page, arrangement, 2 * seed + half))
    kinds = [row(kind, [it for key, it in tallies.items() if kind in key]) for kind in PAGES + ARRANGEMENTS]
    return [*kinds, row("All composed", list(tallies.values()))]


def scanned(folder: Path, labels: Path) -> tuple:
    tallies = []
    for name, prints in json.loads(labels.read_text()).items():
        with Image.open(folder / name) as image:
            sheet, size = np.asarray(image.convert("RGB")), image.size
        tallies.append(tally(sheet, [[np.array(corners) / size] for corners in prints]))
    return row("Real scans", tallies)


def offered(name: str, pictures: Iterable[np.ndarray]) -> tuple:
    answers, seconds = [], 0.0
    for picture in pictures:
        small, start = fitted(picture, THUMBNAIL_SIZE), time.process_time()
        answers.append(bool(find_prints(small)))
        seconds += time.process_time() - start
    return name, len(answers), sum(answers), 1000 * seconds / len(answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("flickr8k", type=Path)
    parser.add_argument("others", type=Path, nargs="*")
    parser.add_argument("--scans", type=Path, nargs=2)
    parser.add_argument("--develop", action="store_true")
    parser.add_argument("--each", type=int, default=8, help="sheets of each page and arrangement")
    parser.add_argument("--ordinary", type=int, default=1000)
    args = parser.parse_args()
    cv2.setNumThreads(1)
    half = 0 if args.develop else 1
    photos = list(captioned(args.flickr8k, for_report=not args.develop))
    folders = {args.flickr8k.name: photos} | {each.name: pictures_in(each)[half::2] for each in args.others}
    rows = composed(photos, args.each, half)
    show("Prints", HEADINGS, [*rows, scanned(*args.scans)] if args.scans else rows)

    if not args.ordinary:
        return
    rows, left = [], args.ordinary
    for number, (name, paths) in enumerate(sorted(folders.items(), key=lambda pair: len(pair[1]))):
        chosen = paths[: left // (len(folders) - number)]
        left -= len(chosen)
        rows.append(offered(name, map(load, chosen)))
    for draw in (papers.form, papers.screenshot, papers.back_of_print):
        drawn = (np.asarray(draw(2 * seed + half, seed).convert("RGB")) for seed in range(20))
        rows.append(offered(f"Drawn: {draw.__name__}", drawn))
    show("Ordinary pictures", ("Kind", "Pictures", "Offered as sheets", "Processor ms each"), rows)


if __name__ == "__main__":
    main()
