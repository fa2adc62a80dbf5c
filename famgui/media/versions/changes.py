"""Points out where one version of a picture shows something that another does not."""

import math
from contextlib import suppress
from typing import NamedTuple

import cv2
import numpy as np

from famgui.domain.box import Box
from famgui.media.versions.comparison import compare
from famgui.media.versions.patches import size_of, zoom

ALIGNING_SIDE = 512
WHOLE_FRAME = 0.96  # share of the picture from which the other is not called a crop
LEAST_CHANGE = 14  # grey levels that resizing and JPEG do not reach
EDGE_ALLOWANCE = 0.3  # of the contrast nearby: edges move and soften a little in any copy
MOST_AREAS = 12


class Changes(NamedTuple):
    areas: tuple[Box, ...]  # the largest first
    frame: Box | None  # the part that the other shows, unless that is all of it
    has_other_tones: bool


def changes(picture: np.ndarray, other: np.ndarray) -> Changes | None:
    """Of RGB pixels, (height, width, 3), in fractions of `picture`. None if they cannot be laid together."""
    alignment = compare(_fitted(other, ALIGNING_SIDE), _fitted(picture, ALIGNING_SIDE), limit=math.inf)
    if alignment is None:
        return None
    frame = alignment.box(Box(0.0, 0.0, 1.0, 1.0)).clipped()
    # Both at the coarser of their two resolutions, so that mere sharpness is no change.
    scale = zoom(alignment.in_pixels(size_of(other), size_of(picture)))
    picture = _fitted(picture, max(size_of(picture)) / max(scale, 1))
    other = _fitted(other, max(size_of(other)) * min(scale, 1))
    matrix = _refined(picture, other, alignment.in_pixels(size_of(other), size_of(picture)))
    laid = cv2.warpAffine(other, matrix, size_of(picture), borderMode=cv2.BORDER_REPLICATE)
    inside = cv2.warpAffine(np.ones(other.shape[:2], np.uint8), matrix, size_of(picture))
    shared = cv2.erode(inside, np.ones((9, 9), np.uint8), borderValue=0) > 0
    if not shared.any():
        return None
    tones = cv2.absdiff(*(cv2.blur(each, (9, 9)) for each in (picture, laid)))[shared].max(axis=1).mean()
    has_other_tones = bool(tones > LEAST_CHANGE / 2)
    areas = _areas(picture, laid, shared, by_colour=not has_other_tones)
    return Changes(areas, frame if frame.area < WHOLE_FRAME else None, has_other_tones)


def _refined(picture: np.ndarray, other: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """(2, 3), from the other to the picture, to a fraction of a pixel. Thumbnails align only roughly."""
    ours, theirs = (cv2.cvtColor(each, cv2.COLOR_RGB2GRAY) for each in (picture, other))
    with suppress(cv2.error):  # it did not settle
        until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-4)
        return cv2.findTransformECC(theirs, ours, matrix.astype(np.float32), cv2.MOTION_AFFINE, until)[1]
    return matrix


def _changed(ours: np.ndarray, theirs: np.ndarray, shared: np.ndarray, blur: float) -> np.ndarray:
    """Where one channel, (height, width), differs by more than other tones or a softer edge explain."""
    ours, theirs = (cv2.GaussianBlur(each.astype(np.float32), (0, 0), blur) for each in (ours, theirs))
    shares = np.linspace(0, 1, 17)
    shares[[0, -1]] = 0.01, 0.99  # or writing, as the darkest thing there, would set the tones
    levels, wanted = (np.quantile(each[shared], shares) for each in (theirs, ours))
    theirs = theirs + np.interp(theirs, levels, wanted - levels).astype(np.float32)
    difference = ours - theirs
    difference -= cv2.blur(difference * shared, (81, 81))  # broad light and shade
    near = np.ones((5, 5), np.uint8)
    contrast = np.minimum(*(cv2.morphologyEx(each, cv2.MORPH_GRADIENT, near) for each in (ours, theirs)))
    return (np.abs(difference) > LEAST_CHANGE + EDGE_ALLOWANCE * contrast) & shared


def _areas(picture: np.ndarray, laid: np.ndarray, shared: np.ndarray, by_colour: bool) -> tuple[Box, ...]:
    ours, theirs = (cv2.split(cv2.cvtColor(each, cv2.COLOR_RGB2YCrCb)) for each in (picture, laid))
    changed = _changed(ours[0], theirs[0], shared, blur=1)
    for channel in (1, 2) if by_colour else ():  # yellow writing on white is as bright as its ground
        changed |= _changed(ours[channel], theirs[channel], shared, blur=2)
    joined = cv2.dilate(changed.astype(np.uint8), np.ones((15, 15), np.uint8))
    _count, labels, boxes, _centres = cv2.connectedComponentsWithStats(joined)
    pixels = np.bincount(labels[changed], minlength=len(boxes))
    largest = [label for label in np.argsort(-pixels)[:MOST_AREAS] if pixels[label] >= 4]
    return tuple(Box(*map(float, boxes[label, :4] / (size_of(picture) * 2))) for label in largest)


def _fitted(pixels: np.ndarray, side: float) -> np.ndarray:
    scale = min(1, side / max(size_of(pixels)))
    width, height = (max(1, round(each * scale)) for each in size_of(pixels))
    return cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA)
