"""How far Enhance takes simulated fading back, and how much it changes good photos.

    python -m benchmarks.enhance FLICKR8K [--fit]

FLICKR8K has `images` and the captions, by which sunsets, snow and night are chosen. Every second photo is for
`--fit`, which prints new constants, and the others are for the report. Distances are mean CIE76 ΔE.
"""

import argparse
import re
import time
from dataclasses import fields, replace
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from benchmarks.prints import load, pictures_in
from famgui.media.enhance import Constants, enhance, tone_of
from famgui.media.thumbnails import resized
from tests.support.scoring import show
from tests.support.sheets import FADINGS, faded

SCENES = {"Sunsets": r"sunset|sunrise|dusk", "Snow": r"\bsnow", "Night": r"\bnight"}
GRID = 56  # colours are compared at this size, where the scan's grain and JPEG's losses average out
GOOD_WEIGHT = 0.03  # in the fit, a ΔE of 1 in a good photo costs as much as this share of the way back


def distance(first: np.ndarray, second: np.ndarray) -> float:
    first, second = (resized(each, GRID, GRID) for each in (first, second))
    first, second = (cv2.cvtColor(np.float32(each) / 255, cv2.COLOR_RGB2Lab) for each in (first, second))
    return float(np.linalg.norm(first - second, axis=2).mean())


def unforeseen(picture: np.ndarray, seed: int) -> np.ndarray:
    """A kind that is never fitted to: each channel gets its own gamma, black and white at random."""
    random = np.random.default_rng(seed)
    black, white, gamma = (random.uniform(*ends, 3) for ends in ((0.08, 0.3), (0.7, 0.95), (0.75, 1.25)))
    return np.uint8(255 * (black + (white - black) * (picture / 255) ** gamma))


def good_photos(folder: Path, half: int, count: int) -> dict[str, list[np.ndarray]]:
    paths = pictures_in(folder / "images", half)
    lines = (folder / "flickr8k.TrainImages.txt").read_text().splitlines()
    found = {"Any": [load(path) for path in paths[:count]]}
    for scene, words in SCENES.items():
        names = {line.split()[0] for line in lines if line.split()[-1] == "match" and re.search(words, line)}
        found[scene] = [load(path) for path in [path for path in paths if path.name in names][: count // 4]]
    greys = (cv2.cvtColor(each, cv2.COLOR_RGB2GRAY) for each in found["Any"][: count // 4])
    return found | {"Black and white": [cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB) for grey in greys]}


def fit(folder: Path) -> None:
    good = good_photos(folder, 0, 80)
    originals = good["Any"] + good["Black and white"][:10]
    pairs = [(each, faded(each, FADINGS[seed % len(FADINGS)], seed)) for seed, each in enumerate(originals)]
    weighted = [(original, given, 1 / distance(original, given)) for original, given in pairs]
    weighted += [(each, each, GOOD_WEIGHT) for photos in good.values() for each in photos[:14]]
    cases = [(resized(a, GRID, GRID), resized(b, GRID, GRID), b, weight) for a, b, weight in weighted]

    def cost(constants: Constants) -> float:
        return sum(
            weight * distance(original, tone_of(given, constants).apply(small))
            for original, small, given, weight in cases
        )

    best, least = Constants(), cost(Constants())
    for step, field in product((0.5, 0.3, 0.2), fields(Constants)):
        value = getattr(best, field.name)
        for sign in (1, -1):
            # Shares near 1 move by what they lack.
            moved = value + sign * step * (min(value, 1 - value) if field.name != "thinning" else value)
            if (tried := cost(offer := replace(best, **{field.name: round(moved, 3)}))) < least:
                best, least = offer, tried
                break
    print(best)


def report(folder: Path) -> None:
    good, rows = good_photos(folder, 1, 200), []
    for kind in (*FADINGS, "random curves"):
        shares = []
        for seed, original in enumerate(good["Any"][:100], 1000):
            given = faded(original, kind, seed) if kind in FADINGS else unforeseen(original, seed)
            shares.append(1 - distance(original, enhance(given)) / distance(original, given))
        rows.append((kind, np.mean(shares), np.mean(np.array(shares) >= 0.5), np.mean(np.array(shares) < 0)))
    show("Faded", ("Kind", "Share of the way back", "Photos at least half", "Photos made worse"), rows)
    changes = {kind: [distance(each, enhance(each)) for each in photos] for kind, photos in good.items()}
    rows = [(kind, len(it), np.mean(it), *np.percentile(it, (50, 90))) for kind, it in changes.items()]
    show("Good", ("Kind", "Photos", "Mean change", "Median", "90th percentile"), rows)

    screen, start = resized(faded(good["Any"][0], "bleached", 0), 2560, 1440), time.process_time()
    for _run in range(10):
        enhance(screen)
    print(f"2560 x 1440: {100 * (time.process_time() - start):.0f} ms of one processor")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("flickr8k", type=Path)
    parser.add_argument("--fit", action="store_true")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    (fit if args.fit else report)(args.flickr8k)


if __name__ == "__main__":
    main()
