"""Scores the two things by which a burst's frame is suggested, on the largest face of each photo in a folder.

python -m benchmarks.bursts FOLDER MODELS [COUNT]

Whether a face is turned comes from YuNet's landmarks, which the suggestion does not use.
"""

import sys
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from simplejpeg import decode_jpeg
from sklearn.metrics import roc_auc_score

from famgui.domain.box import Box
from famgui.library.culling.frames import portrait_score
from famgui.media import thumbnails
from famgui.vision.builtin import BuiltinModels
from famgui.vision.full import FullModels

FRONTAL, TURNED = 0.15, 0.35  # the nose's distance from the middle between the eyes, in eye distances
SMALLEST_FACE = 40  # pixels, of 640
BLUR = 0.01  # of the face's height


def main(folder, models, count="200"):
    cv2.setNumThreads(1)
    full, builtin, rows = FullModels(Path(models)), BuiltinModels(), []
    for path in sorted(Path(folder).rglob("*.jpg"))[: int(count)]:
        with Image.open(path) as image:
            pixels = np.asarray(image.convert("RGB"))
        small = thumbnails.fitted(pixels, 640)[:480]
        face = max(
            (each for each in full.detect(small) if each.score > 0.8), key=lambda it: it.size, default=None
        )
        if face is None or face.size < SMALLEST_FACE:
            continue
        height, width = pixels.shape[:2]
        face = face.scaled(width / small.shape[1])
        box = Box(*np.divide(face.box, (width, height, width, height)))
        left, right, nose = face.landmarks[:3] @ (1, 1j)
        blurred = cv2.GaussianBlur(pixels, (0, 0), BLUR * face.box.height)
        scores = (
            portrait_score(decode_jpeg(thumbnails.portrait(each, box)), builtin) for each in (pixels, blurred)
        )
        rows.append((abs(((nose - left) / (right - left)).real - 0.5), *scores))
    turn, sharp, soft = np.array(rows).T
    clear = (turn < FRONTAL) | (turn > TURNED)
    print(f"{len(turn)} faces. A face beats its blurred copy {np.mean(sharp > soft):.2f} of the time")
    share = roc_auc_score(turn[clear] < FRONTAL, sharp[clear])
    print(f"One of {sum(turn < FRONTAL)} frontal faces beats one of {sum(turn > TURNED)} turned: {share:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
