"""Fits the limit of the search `blurry`, and scores it on photos that are blurred by simulation.

python benchmarks/blur.py FOLDER [COUNT]
"""

import sys
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from simplejpeg import decode_jpeg

from famgui.catalog.culling import BLURRY_BELOW
from famgui.media import thumbnails
from famgui.media.sharpness import sharpness

SIDE = 800
FALSE_SHARE = 0.02  # of the unchanged photos that may be found. Some of them are blurred to begin with
FOLDS = 5


def shaken(pixels, share, random):
    length, angle = share * SIDE, random.uniform(0, np.pi)
    size = int(length) // 2 * 2 + 3
    along = np.linspace(-length / 2, length / 2, 200)
    columns, rows = (np.round(size // 2 + along * part(angle)).astype(int) for part in (np.cos, np.sin))
    kernel = np.zeros((size, size), np.float32)
    np.add.at(kernel, (rows, columns), 1 / len(along))
    return cv2.filter2D(pixels, -1, kernel)


def unfocused(pixels, share, _random):
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(share * SIDE) // 2 * 2 + 1,) * 2)
    return cv2.filter2D(pixels, -1, disc / disc.sum())


CHANGES = {
    "unchanged": lambda pixels, _random: pixels,
    "dim": lambda pixels, _random: pixels // 4,
    **{
        f"{blur.__name__} by {share:.1%} of its length": lambda pixels, random, b=blur, s=share: b(
            pixels, s, random
        )
        for blur in (unfocused, shaken)
        for share in (0.005, 0.01, 0.02)
    },
}


def measure(path, random):
    with Image.open(path) as image:
        image.draft("RGB", (SIDE, SIDE))
        pixels = thumbnails.fitted(np.asarray(image.convert("RGB")), SIDE)
    for change in CHANGES.values():
        found = sharpness(decode_jpeg(thumbnails.thumbnail(change(pixels, random))))
        yield 1.0 if found is None else found


def main(folder, count="300"):
    cv2.setNumThreads(1)
    random, paths = np.random.default_rng(0), sorted(Path(folder).rglob("*.jpg"))
    scores = np.array(
        [list(measure(paths[at], random)) for at in random.permutation(len(paths))[: int(count)]]
    )
    fold = np.arange(len(scores)) % FOLDS
    limits = np.array([np.quantile(scores[fold != each, 0], FALSE_SHARE) for each in range(FOLDS)])
    fitted = np.quantile(scores[:, 0], FALSE_SHARE)
    print(f"{len(scores)} photos. Fitted limit {fitted:.2f}, in use {BLURRY_BELOW}")
    for name, column in zip(CHANGES, scores.T, strict=True):
        found, in_use = np.mean(column < limits[fold]), np.mean(column < BLURRY_BELOW)
        print(f"{name}: {found:.2f} found, cross-validated; {in_use:.2f} with the limit in use")


if __name__ == "__main__":
    main(*sys.argv[1:])
