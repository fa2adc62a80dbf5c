"""How far Enhance takes simulated fading back, and how much it changes good photos.

    python -m benchmarks.enhance FLICKR8K [--fit]

FLICKR8K has `images` and the captions, by which sunsets, snow and night are chosen. Every second photo is for
`--fit`, which prints new weights, and the others are for the report. Distances are mean CIE76 ΔE.
"""

import argparse
import re
import time
from pathlib import Path

import cv2
import numpy as np

from benchmarks.prints import load, pictures_in
from famgui.media.enhance import LUMA, Symptoms, enhance
from famgui.media.thumbnails import resized
from tests.support.scoring import show
from tests.support.sheets import FADINGS, faded

SCENES = {"Sunsets": r"sunset|sunrise|dusk", "Snow": r"\bsnow", "Night": r"\bnight"}
GRID = 56  # colours are compared at this size, where the scan's grain and JPEG's losses average out
NUDGE = 0.01
GOOD_WEIGHT = 0.03  # in the fit, a ΔE of 1 in a good photo costs as much as this share of the way back


def distance(first: np.ndarray, second: np.ndarray) -> float:
    first, second = (resized(each, GRID, GRID) for each in (first, second))
    return float(np.linalg.norm(lab(first / 255) - lab(second / 255), axis=1).mean())


def good_photos(folder: Path, half: int, count: int) -> dict[str, list[np.ndarray]]:
    paths = pictures_in(folder / "images", half)
    lines = (folder / "flickr8k.TrainImages.txt").read_text().splitlines()
    found = {"Any": [load(path) for path in paths[:count]]}
    for scene, words in SCENES.items():
        names = {line.split()[0] for line in lines if line.split()[-1] == "match" and re.search(words, line)}
        found[scene] = [load(path) for path in [path for path in paths if path.name in names][: count // 4]]
    greys = (cv2.cvtColor(each, cv2.COLOR_RGB2GRAY) for each in found["Any"][: count // 4])
    return found | {"Black and white": [cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB) for grey in greys]}


def lab(levels: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(np.float32(levels), cv2.COLOR_RGB2Lab).reshape(-1, 3)


def restored(symptoms: Symptoms, estimate: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    """As `Tone.apply`, but in Lab and without rounding, so that it has a gradient."""
    tone = symptoms.tone(estimate)
    levels = tone.curves[pixels, np.arange(3)]
    luma = (levels @ LUMA)[..., None]
    return lab(np.clip(luma + tone.saturation * (levels - luma), 0, 1))


def fit(folder: Path) -> None:
    """Gauss-Newton steps, reweighted so that they lower the mean share of the way that is left."""
    good = good_photos(folder, 0, 560)
    pairs = [(each, each) for photos in good.values() for each in photos[:60]]
    for seed, each in enumerate(good["Any"] + good["Black and white"][:30]):
        pairs.append((each, faded(each, FADINGS[seed % len(FADINGS)], seed)))
    pairs += [(each, np.uint8(each * (0.3 + seed / 100))) for seed, each in enumerate(good["Any"][:30])]
    cases = []
    for original, given in pairs:
        if (symptoms := Symptoms.of(given)).fading:
            weight = GOOD_WEIGHT if given is original else 1 / distance(original, given)
            cases.append((symptoms, resized(given, 24, 24), lab(resized(original, 24, 24) / 255), weight))
    weights = np.zeros(cases[0][0].design.shape[1])
    for _step in range(6):
        curvature, slope = 1e-2 * np.eye(len(weights)), np.zeros(len(weights))
        for symptoms, given, original, weight in cases:
            estimate = symptoms.design @ weights
            now = restored(symptoms, estimate, given)
            moved = [restored(symptoms, estimate + nudge, given) for nudge in NUDGE * np.eye(len(estimate))]
            jacobian = (np.array(moved) - now).reshape(len(estimate), -1) / NUDGE
            weighted = (
                jacobian * np.repeat(weight / (1 + np.linalg.norm(now - original, axis=1)), 3) / len(now)
            )
            curvature += symptoms.design.T @ (weighted @ jacobian.T) @ symptoms.design
            slope += symptoms.design.T @ (weighted @ (now - original).ravel())
        weights -= np.linalg.solve(curvature, slope)
    for row in np.split(weights, [11, 22, 33]):
        print("    " + " ".join(f"{value:.3f}," for value in row))


def report(folder: Path) -> None:
    good, rows = good_photos(folder, 1, 200), []
    for kind in FADINGS:
        shares = []
        for seed, original in enumerate(good["Any"][:100], 1000):
            given = faded(original, kind, seed)
            shares.append(1 - distance(original, enhance(given)) / distance(original, given))
        rows.append(
            (
                kind,
                np.mean(shares),
                np.median(shares),
                np.mean(np.array(shares) >= 0.5),
                np.mean(np.array(shares) < 0),
            )
        )
    show(
        "Faded",
        ("Kind", "Share of the way back", "Median", "Photos at least half", "Photos made worse"),
        rows,
    )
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
