"""What metadata says about two alike photos, and which version of a shot is the best."""

import math
import re

import cv2
import numpy as np

from famgui.catalog.versions import Candidate
from famgui.media.versions.alignment import Alignment
from famgui.media.versions.comparison import CONTAINED, SAME_SHOT, UNEDITED

MINUTE, DAY = 60, 86400
ZONE_STEP = 900  # seconds; a copy whose time zone was put right differs by a multiple
MOSTLY_BLANK = 0.2  # a wide photo in a tall frame still fills more than this
SAME_LENGTH = 0.5  # seconds by which encoding a video again may change it
_EDITED = re.compile(
    r"edit|copy|kopie|copie|copia|bearbeitet|modifi|\(\d+\)|[-~]\d\.|-WA\d|^IMG_E\d", re.IGNORECASE
)


def are_two_exposures(one: Candidate, other: Candidate) -> bool:
    """An edit keeps the camera's time or loses it, and does not move it by a little."""
    same_size = (one.width, one.height) == (other.width, other.height)
    if one.is_screenshot and other.is_screenshot and same_size:  # a thumbnail cannot show that a word differs
        return True
    if one.exposed is None or other.exposed is None:
        return False
    apart = abs(one.exposed - other.exposed)
    same_camera = one.camera is not None and one.camera == other.camera
    if not apart:  # a burst has several frames a second
        return same_camera and same_size and _are_neighbours(one.name, other.name)
    return apart <= MINUTE or (same_camera and apart < DAY and apart % ZONE_STEP > 0)


def _are_neighbours(name: str, other: str) -> bool:
    """Whether they differ only in the last digits of a counter."""
    if re.sub(r"[0-9]", "0", name) != re.sub(r"[0-9]", "0", other):
        return False
    numbers = [int(re.sub(r"[^0-9]", "", each.rpartition(".")[0]) or 0) for each in (name, other)]
    return 0 < abs(numbers[0] - numbers[1]) < 1000


def allowed_difference(one: Candidate, other: Candidate, alignment: Alignment) -> float:
    """The limit for `compare`, or 0 where they cannot be one shot."""
    if one.seconds is not None and other.seconds is not None:
        posters_apart = abs((one.poster_time or 0) - (other.poster_time or 0))
        return UNEDITED if max(abs(one.seconds - other.seconds), posters_apart) <= SAME_LENGTH else 0
    if one.seconds is not None or other.seconds is not None:
        return 0
    # With another date as well as a shifted frame, it is more likely one object before a plain wall.
    dated_apart = None not in (one.exposed, other.exposed) and one.exposed != other.exposed
    is_shifted = max(alignment.coverage, alignment.inverse().coverage) < CONTAINED
    return 0 if dated_apart and is_shifted else SAME_SHOT


def is_cut_out(alignment: Alignment, *thumbnails: np.ndarray) -> bool:
    """Whether they only share something small on a blank page, as two collages may."""
    is_reframed = min(alignment.coverage, alignment.inverse().coverage) < 0.95
    return is_reframed and any(_share_inside_border(_sample(pixels)) < MOSTLY_BLANK for pixels in thumbnails)


def merit(photo: Candidate, thumbnail: np.ndarray) -> float:
    """Higher for the version that is nearer to what the camera wrote. One point is twice the pixels."""
    pixels = photo.width * photo.height
    bits_a_pixel = 8 * (photo.size or 0) / pixels / (30 * (photo.seconds or 0) or 1)
    sample = _sample(thumbnail)
    colours = cv2.resize(sample, (24, 24), interpolation=cv2.INTER_NEAREST).reshape(-1, 3).astype(float)
    colours -= colours.mean(axis=0)
    is_grey = np.linalg.eigvalsh(colours.T @ colours / len(colours))[1] < 4  # or tinted, as sepia is
    return (
        math.log2(pixels)
        + 2 * math.log2(_share_inside_border(sample))
        + 0.3 * math.log2(min(max(bits_a_pixel, 0.01), 4))  # beyond 4, a format is only less compact
        + 1.0 * (photo.exposed is not None)
        + 1.0 * (photo.camera is not None)
        - 1.0 * is_grey
        - 1.0 * bool(photo.has_problem)
        - 0.5 * bool(_EDITED.search(photo.name))
        - 0.2 * math.log2(len(photo.name) or 1)  # editors add to a name
        - 0.5 * bool(photo.is_raw)  # most programs cannot show it
    )


def _sample(thumbnail: np.ndarray) -> np.ndarray:
    return cv2.resize(thumbnail, (64, 64), interpolation=cv2.INTER_NEAREST)


def _share_inside_border(pixels: np.ndarray) -> float:
    rows, columns = (np.ptp(pixels[..., 1].copy(), axis=axis) > 8 for axis in (1, 0))
    return max(0.1, float(rows.mean() * columns.mean()))
