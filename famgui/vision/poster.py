"""How well a frame would stand for its video."""

from collections.abc import Sequence

import cv2
import numpy as np

from famgui.domain.box import Box
from famgui.domain.picture import Picture

JUDGED_SIDE = 240
FULL_CONTRAST = 40  # the standard deviation of grey levels in an ordinary picture
FULL_SHARPNESS = 20  # and of their Laplacian
FULL_FACE = 0.1  # of the frame's side: a larger face makes no better poster


def poster_score(picture: Picture, faces: Sequence[tuple[Box, float]]) -> float:
    """Faces come with their quality, and outweigh the rest. A black, faded or blurred frame scores least."""
    grey = cv2.cvtColor(picture.reduced(JUDGED_SIDE), cv2.COLOR_RGB2GRAY)
    contrast = min(1, cv2.meanStdDev(grey)[1].item() / FULL_CONTRAST)
    sharpness = np.tanh(cv2.meanStdDev(cv2.Laplacian(grey, cv2.CV_16S))[1].item() / FULL_SHARPNESS)
    people = sum(quality * min(1, box.area**0.5 / FULL_FACE) for box, quality in faces)
    return float(contrast * (1 + sharpness) * (1 + 2 * people**0.5))
