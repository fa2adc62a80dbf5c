"""Which of two versions is the better. One point is worth twice the pixels on the same subject."""

import math
import os
import re

import cv2
import numpy as np

from famgui.catalog.versions import Candidate
from famgui.media.versions.alignment import WHOLE, Alignment
from famgui.media.versions.layout import is_plain, only_frames
from famgui.media.versions.originals import Findings

DECISIVE = 20.0  # no number of pixels makes up for lost sound or a missing end
VIEW = 3.0  # for showing twice as much
FADED_BLACK, FADED_RANGE = 25, 0.85  # grey levels by which black has risen, and the share of contrast left
SAMPLES = 48  # along each side
_EDITED = re.compile(
    r"edit|copy|kopie|copie|copia|bearbeitet|modifi|\(\d+\)|[-~]\d\.|-WA\d|^IMG_E\d", re.IGNORECASE
)


def lead(one: Candidate, other: Candidate, ours: np.ndarray, theirs: np.ndarray, found: Findings) -> float:
    """By how much the first is better. The arrays are their thumbnails, (height, width, 3)."""
    alignment, back = found.alignment, found.alignment.inverse()
    sharpness = (
        -1.0 if found.enlarged[0] else 1.0 if found.enlarged[1] else math.log2(density(one, other, alignment))
    )
    tones = _shared_colours(ours, alignment), _shared_colours(theirs, back)
    return (
        sharpness
        + _view(ours, theirs, alignment)
        - _view(theirs, ours, back)
        + _tones(*tones)
        - _tones(*tones[::-1])
        + _originality(one)
        - _originality(other)
        + DECISIVE * (found.cut_short[1] - found.cut_short[0])
        + DECISIVE * (found.sound_tracks[0] - found.sound_tracks[1])
    )


def density(one: Candidate, other: Candidate, alignment: Alignment) -> float:
    """The first's pixels for each of the second's, on the same subject."""
    return one.width * one.height / (other.width * other.height * abs(np.linalg.det(alignment.matrix)))


def _view(ours: np.ndarray, theirs: np.ndarray, alignment: Alignment) -> float:
    """Points for what ours shows beyond theirs. A border counts against it, but not a page's margin."""
    if only_frames(ours, alignment.inverse()) and not is_plain(theirs):
        return -2.0
    return -VIEW * math.log2(max(alignment.coverage, 0.01))


def _shared_colours(pixels: np.ndarray, onto_other: Alignment) -> np.ndarray:
    """(samples, 3), from the part that the other shows too."""
    box, (height, width) = onto_other.inverse().box(WHOLE).clipped(), pixels.shape[:2]
    steps = (np.arange(SAMPLES) + 0.5) / SAMPLES
    rows = (box.top + steps * box.height) * (height - 1)
    columns = (box.left + steps * box.width) * (width - 1)
    return pixels[np.ix_(rows.astype(int), columns.astype(int))].reshape(-1, 3)


def _tones(ours: np.ndarray, theirs: np.ndarray) -> float:
    """A penalty for ours if it is grey or has faded. Both are (samples, 3)."""
    (black, white), (their_black, their_white) = map(_black_and_white, (ours, theirs))
    is_faded = black > their_black + FADED_BLACK and white - black < FADED_RANGE * (their_white - their_black)
    is_grey = np.linalg.eigvalsh(np.cov(ours, rowvar=False))[1] < 4  # or tinted, as sepia is
    return -2.5 * is_faded - 1.0 * is_grey


def _black_and_white(colours: np.ndarray) -> list[int]:
    """The grey levels of the darkest and the lightest hundredth."""
    levels = np.sort(cv2.cvtColor(colours[None], cv2.COLOR_RGB2GRAY)[0], kind="stable")
    return levels[[len(levels) // 100, -1 - len(levels) // 100]].tolist()


def _originality(photo: Candidate) -> float:
    """Higher for a file that is nearer to what the camera wrote."""
    bits_a_pixel = 8 * (photo.size or 0) / (photo.width * photo.height) / (30 * (photo.seconds or 0) or 1)
    return (
        0.3 * math.log2(min(max(bits_a_pixel, 0.01), 4))  # beyond 4, a format is only less compact
        + 1.0 * (photo.exposed is not None)
        + 1.0 * (photo.camera is not None)
        + 0.5 * photo.stated
        + 1.0 * photo.has_motion
        + 0.5 * photo.name.lower().endswith((".tif", ".tiff"))  # a scanner's master
        - 1.0 * bool(photo.has_problem)
        - 2.0 * photo.is_screenshot
        - 3.0 * bool(photo.path and os.path.islink(photo.path))  # noqa: PTH114 (it raises nothing)
        - 0.5 * bool(_EDITED.search(photo.name))
        - 0.2 * math.log2(len(photo.name) or 1)  # editors add to a name
        - 0.5 * bool(photo.is_raw)  # most programs cannot show it
    )
