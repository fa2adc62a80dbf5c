"""What tells two alike photos apart, short of comparing them patch by patch."""

import re

import cv2
import numpy as np

from famgui.catalog.versions import Candidate
from famgui.media.thumbnails import resized
from famgui.media.versions.alignment import Alignment
from famgui.media.versions.comparison import CONTAINED
from famgui.media.versions.layout import holds_more, is_plain

MINUTE, DAY = 60, 86400
ZONE_STEP = 900  # seconds; a copy whose time zone was put right differs by a multiple
SAME_LENGTH = 0.5  # seconds by which encoding a video again may change it
SAME_BYTES = 0.05  # the share by which the files of two frames differ in size
SAME_FRAME = 0.03  # the share by which their sides differ, as a scanner trims each page
TRIMMED = 0.75  # a page that keeps more than this is still that page
SAME_TONES = 3.0  # grey levels, on average


def are_two_exposures(one: Candidate, other: Candidate) -> bool:
    """An edit keeps the camera's time or loses it, and does not move it by a little."""
    same_size = (one.width, one.height) == (other.width, other.height)
    if one.is_screenshot and other.is_screenshot and same_size:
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


def may_be_one_shot(one: Candidate, other: Candidate) -> bool:
    if one.has_pages or other.has_pages:  # a thumbnail shows only the first
        return False
    if one.seconds is None or other.seconds is None:
        return one.seconds == other.seconds and not are_two_exposures(one, other)
    return abs(one.seconds - other.seconds) <= SAME_LENGTH and not are_two_exposures(one, other)


def is_moved_object(one: Candidate, other: Candidate, alignment: Alignment) -> bool:
    """With another date as well as a shifted frame, it is more likely one object before a plain wall."""
    dated_apart = None not in (one.exposed, other.exposed) and one.exposed != other.exposed
    return dated_apart and max(alignment.coverage, alignment.inverse().coverage) < CONTAINED


def are_of_one_series(one: Candidate, other: Candidate, ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Numbered files that no edit tells apart are frames of a fixed camera, even if nothing has moved."""
    if not (one.size and other.size and one.path and other.path) or one.path.parent != other.path.parent:
        return False
    return (
        (one.width, one.height) == (other.width, other.height)
        and abs(one.size / other.size - 1) < SAME_BYTES
        and (one.exposed is None or one.exposed != other.exposed)
        and _are_neighbours(one.name, other.name)
        and have_same_tones(ours, theirs)
    )


def have_one_size(one: Candidate, other: Candidate) -> bool:
    return max(abs(one.width / other.width - 1), abs(one.height / other.height - 1)) < SAME_FRAME


def have_same_tones(ours: np.ndarray, theirs: np.ndarray) -> bool:
    return bool(cv2.absdiff(resized(ours, 8, 8), resized(theirs, 8, 8)).mean() <= SAME_TONES)


def is_one_of_several(alignment: Alignment, ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Whether one is a piece of a sheet, a collage or a page, or they share only such a piece."""
    if not (holds_more(theirs, alignment) or holds_more(ours, alignment.inverse())):
        return False
    is_trimmed = min(alignment.coverage, alignment.inverse().coverage) > TRIMMED
    return not (is_trimmed and is_plain(ours) and is_plain(theirs))
