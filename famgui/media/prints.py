"""Finds the prints on a scanned sheet or album page, and cuts them out. Pixels are (height, width, 3) RGB.

The page is whatever looks like the rim of the scan. There are several ways to tell that, for plain and for
patterned pages. Each leaves patches, which `rectangles` explains as prints, and the best explanation wins.
"""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter, maximum_filter

from famgui.media.rectangles import Rectangle, rectangles_in
from famgui.media.thumbnails import fitted

Point = tuple[float, float]
Corners = tuple[Point, Point, Point, Point]  # fractions of the sheet, clockwise from the print's top left

WORKING_SIDE = 640
SMALLEST_SHEET = 64  # pixels
SHORTEST_SIDE = 0.08  # of the sheet's longer side: 24 mm on A4, which is less than a passport photo
RIM = 0.025  # of the sheet's longer side
RIM_SHARE = 0.1  # of the rim, which a plain area must take up to be page
PLAIN_STEPS = (5, 12)  # levels between neighbours on a plain page: clean, and grainy or under foil
MIN_PAGE = 0.06  # of the sheet
MIN_EXPLAINED = 0.7  # of what is not page
MIN_COVERED = 0.08  # of the sheet
MIN_SUPPORT = 0.75  # of the prints' outlines, on average
CERTAIN = 0.93  # a score at which no other page is tried
MAX_FLAT = 0.7  # the share of a print that may be of one shade: more is a form, a note or a print's back
INSET = 0.6  # working pixels, so that no sliver of the page stays on a print


def find_prints(pixels: np.ndarray, fewest: int = 2) -> list[Corners]:
    """The prints in reading order, or none if this is no sheet with that many.

    A thumbnail is enough to tell a sheet; WORKING_SIDE gives the best corners.
    """
    sheet = np.ascontiguousarray(fitted(pixels, WORKING_SIDE))
    if min(sheet.shape[:2]) < SMALLEST_SHEET:
        return []
    best: list[Rectangle] = []
    best_score = 0.0
    for page in _pages(sheet):
        score, found = _explain(sheet, page)
        if score > best_score and len(found) >= fewest:
            best_score, best = score, found
        if best_score >= CERTAIN:
            break
    return [_in_fractions(each.corners, sheet.shape) for each in _in_reading_order(best)]


def print_size(size: tuple[int, int], corners: Sequence[Point]) -> tuple[int, int]:
    """The width and height of what `cut_print` makes of a sheet of that width and height."""
    points = np.array(corners) * size
    top, right, bottom, left = np.linalg.norm(np.roll(points, -1, axis=0) - points, axis=1)
    return max(1, round((top + bottom) / 2)), max(1, round((left + right) / 2))


def cut_print(pixels: np.ndarray, corners: Sequence[Point]) -> np.ndarray:
    """The print, straight and at the sheet's resolution. The first corner becomes its top left."""
    size = pixels.shape[1], pixels.shape[0]
    width, height = print_size(size, corners)
    source = np.array(corners) * size - 0.5
    target = np.array([[0, 0], [width, 0], [width, height], [0, height]]) - 0.5
    transform = cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32))
    return cv2.warpPerspective(
        pixels, transform, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )


def _pages(sheet: np.ndarray) -> Iterator[np.ndarray]:
    """Masks of what may be the page."""
    width = max(2, round(RIM * max(sheet.shape)))
    rim = np.ones(sheet.shape[:2], bool)
    rim[width:-width, width:-width] = False
    smooth = cv2.GaussianBlur(sheet, (3, 3), 0)
    steps = _largest_channel(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, _square(3)))
    for step in PLAIN_STEPS:
        yield _plain_page(sheet, steps <= step, rim, step)
    yield _patterned_page(sheet, rim)


def _plain_page(sheet: np.ndarray, flat: np.ndarray, rim: np.ndarray, step: int) -> np.ndarray:
    """The flat areas along the rim, such as the lid and an album's page, and all else of their colours."""
    count, areas = cv2.connectedComponents(flat.astype(np.uint8), connectivity=4)
    shares = np.bincount(areas[rim], minlength=count) / rim.sum()
    shares[0] = 0
    page = (shares >= RIM_SHARE)[areas]
    if not page.any():
        return page
    return page | _coloured_like(sheet, page, 4, 0.004, 1)


def _patterned_page(sheet: np.ndarray, rim: np.ndarray) -> np.ndarray:
    """The colours that are no rarer along the rim than on the whole sheet."""
    bins = _bins(sheet, 8)
    on_rim, anywhere = (_histogram(each, 8) for each in (bins[rim], bins.ravel()))
    return (on_rim > 0.6 * anywhere).ravel()[bins]


def _coloured_like(sheet: np.ndarray, area: np.ndarray, width: int, share: float, reach: int) -> np.ndarray:
    bins = _bins(sheet, width)
    side = 256 // width
    counts = np.bincount(bins[area], minlength=side**3).reshape(side, side, side)
    return maximum_filter(counts >= share * counts.sum(), 2 * reach + 1).ravel()[bins]


def _bins(sheet: np.ndarray, width: int) -> np.ndarray:
    side = 256 // width
    red, green, blue = (channel.astype(np.int32) for channel in cv2.split(sheet // width))
    return (red * side + green) * side + blue


def _histogram(bins: np.ndarray, width: int) -> np.ndarray:
    side = 256 // width
    return gaussian_filter(np.bincount(bins, minlength=side**3).reshape(side, side, side) / len(bins), 0.6)


def _explain(sheet: np.ndarray, page: np.ndarray) -> tuple[float, list[Rectangle]]:
    """The prints on that page, after a score from 0 to 1."""
    if page.mean() < MIN_PAGE:
        return 0, []
    shortest = SHORTEST_SIDE * max(sheet.shape)
    found, rest = [], np.zeros(page.shape, np.uint8)
    for patch in _patches(page, shortest):
        for each in rectangles_in(sheet, patch, shortest):
            if _is_picture(sheet, each):
                found.append(each)
            else:
                cv2.fillConvexPoly(patch, np.round(each.corners).astype(np.int32), (0,))
        rest |= patch
    if not found:
        return 0, []
    covered = np.zeros_like(rest)
    for each in found:
        cv2.fillConvexPoly(covered, np.round(each.corners).astype(np.int32), (1,))
    explained = np.count_nonzero(covered & rest) / max(1, np.count_nonzero(rest))
    support = np.average([each.support for each in found], weights=[each.area for each in found])
    if explained < MIN_EXPLAINED or support < MIN_SUPPORT or covered.mean() < MIN_COVERED:
        return 0, []
    return float(explained * support), found


def _patches(page: np.ndarray, shortest: float) -> Iterator[np.ndarray]:
    """Masks of what is not page and may hold a print, without handwriting, specks and holes."""
    rest = (~page).astype(np.uint8)
    rest = cv2.morphologyEx(rest, cv2.MORPH_OPEN, _square(3))
    count, holes, sizes, _ = cv2.connectedComponentsWithStats(1 - rest, connectivity=8)
    rest |= (sizes[:, cv2.CC_STAT_AREA] < shortest**2 / 2)[holes]
    rest = cv2.morphologyEx(rest, cv2.MORPH_OPEN, _square(int(shortest / 8) | 1))
    count, labels, sizes, _ = cv2.connectedComponentsWithStats(rest, connectivity=4)
    for label in range(1, count):
        if sizes[label, cv2.CC_STAT_AREA] >= shortest**2:
            yield (labels == label).astype(np.uint8)


def _is_picture(sheet: np.ndarray, rectangle: Rectangle) -> bool:
    cut = cut_print(sheet, _in_fractions(rectangle.corners, sheet.shape))
    grey = cv2.cvtColor(cut, cv2.COLOR_RGB2GRAY)
    return np.convolve(np.bincount(grey.ravel()), np.ones(9)).max() <= MAX_FLAT * grey.size


def _in_reading_order(rectangles: list[Rectangle]) -> list[Rectangle]:
    ordered: list[Rectangle] = []
    left = sorted(rectangles, key=lambda each: each.corners[:, 1].mean())
    while left:
        bottom = left[0].corners[:, 1].max()
        row = [each for each in left if each.corners[:, 1].mean() <= bottom]
        ordered += sorted(row, key=lambda each: each.corners[:, 0].mean())
        left = left[len(row) :]
    return ordered


def _in_fractions(corners: np.ndarray, shape: tuple[int, ...]) -> Corners:
    inwards = np.roll(corners, 1, axis=0) - corners, np.roll(corners, -1, axis=0) - corners
    inset = corners + INSET * sum(side / np.linalg.norm(side, axis=1, keepdims=True) for side in inwards)
    a, b, c, d = ((x, y) for x, y in np.clip((inset + 0.5) / (shape[1], shape[0]), 0, 1).tolist())
    return a, b, c, d


def _largest_channel(pixels: np.ndarray) -> np.ndarray:
    red, green, blue = cv2.split(pixels)
    return cv2.max(cv2.max(red, green), blue)


def _square(side: int) -> np.ndarray:
    return np.ones((side, side), np.uint8)
