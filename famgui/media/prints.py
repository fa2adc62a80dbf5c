"""Finds the prints on a scanned sheet or album page, and cuts them out. Pixels are (height, width, 3) RGB.

The page is whatever looks like the rim of the scan. There are several ways to tell that, for plain and for
patterned pages. Each leaves patches, which `rectangles` explains as prints, and the best explanation wins.
"""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from famgui.media.pages import possible_pages
from famgui.media.rectangles import USUAL_ASPECT, Rectangle, rectangles_in, straight_share
from famgui.media.thumbnails import THUMBNAIL_SIZE, fitted

Point = tuple[float, float]
Corners = tuple[Point, Point, Point, Point]  # fractions of the sheet, clockwise from the print's top left

WORKING_SIDE = 640
SMALLEST_SHEET = 64  # pixels
SHORTEST_SIDE = 0.08  # of the sheet's longer side: 24 mm on A4, which is less than a passport photo
MIN_PAGE = 0.1  # of the sheet
SAME_PAGE = 0.005  # of the sheet: pages that differ by less are tried once
MIN_STRAIGHT = 0.45  # of the page's outline: this turns most ordinary photos down quickly
MIN_EXPLAINED = 0.7  # of what is not page
MIN_COVERED = 0.08  # of the sheet
MIN_SIZE = 0.12  # of the largest print's area: a passport photo beside a postcard
MIN_SUPPORT = 0.78  # of the prints' outlines, on average
CLEAR_SUPPORT, PERFECT_SUPPORT = 0.8, 0.96  # a perfect outline counts as two clear ones
MAX_AREA = 0.55  # of the sheet, for one of several prints
CERTAIN = 0.9  # a score at which no other page is tried
FINER_BONUS = 0.03
MAX_FLAT = 0.7  # the share of a print that may be of one shade: more is a form, a note or a print's back
INSET = 0.6  # working pixels, so that no sliver of the page stays on a print


def find_prints(pixels: np.ndarray, fewest: int = 2) -> list[Corners]:
    """The prints in reading order, or none if this is no sheet with that many.

    A thumbnail is enough to tell a sheet; WORKING_SIDE gives the best corners.
    """
    score, found = _search(fitted(pixels, WORKING_SIDE), fewest)
    if score < CERTAIN and max(pixels.shape[:2]) > THUMBNAIL_SIZE:
        # A page's pattern is finer there, and whatever was offered from its thumbnail must be found again.
        coarse_score, coarse = _search(fitted(pixels, THUMBNAIL_SIZE), fewest)
        return coarse if coarse_score > score + FINER_BONUS else found
    return found


def _search(pixels: np.ndarray, fewest: int) -> tuple[float, list[Corners]]:
    sheet = np.ascontiguousarray(pixels)
    if min(sheet.shape[:2]) < SMALLEST_SHEET:
        return 0, []
    best: list[Rectangle] = []
    best_score = 0.0
    tried: list[np.ndarray] = []
    for page in possible_pages(sheet):
        if any(np.count_nonzero(page != other) < SAME_PAGE * page.size for other in tried):
            continue
        tried.append(page)
        score, found = _explain(sheet, page)
        if score > best_score and _are_enough(found, fewest, sheet[..., 0].size):
            best_score, best = score, found
        if best_score >= CERTAIN:
            break
    return best_score, [_in_fractions(each.corners, sheet.shape) for each in _in_reading_order(best)]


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


def _explain(sheet: np.ndarray, page: np.ndarray) -> tuple[float, list[Rectangle]]:
    """The prints on that page, after a score from 0 to 1."""
    if page.mean() < MIN_PAGE:
        return 0, []
    shortest = SHORTEST_SIDE * max(sheet.shape)
    things = _things_on(page, shortest)
    if straight_share(things, shortest) < MIN_STRAIGHT:
        return 0, []
    found, rest = [], np.zeros_like(things)
    patches = list(_patches(things, shortest))
    for patch, rectangles in zip(patches, rectangles_in(sheet, patches, shortest), strict=True):
        for each in rectangles:
            if _is_picture(sheet, each):
                found.append(each)
            else:
                cv2.fillConvexPoly(patch, np.round(each.corners).astype(np.int32), (0,))
        rest |= patch
    if not found:
        return 0, []
    largest = max(each.area for each in found)
    found = [each for each in found if each.area >= MIN_SIZE * largest]
    covered = np.zeros_like(rest)
    for each in found:
        cv2.fillConvexPoly(covered, np.round(each.corners).astype(np.int32), (1,))
    explained = np.count_nonzero(covered & rest) / max(1, int(np.count_nonzero(rest)))
    support = np.mean([each.support for each in found])
    if explained < MIN_EXPLAINED or support < MIN_SUPPORT or covered.mean() < MIN_COVERED:
        return 0, []
    return float(explained * (3 * support + min(each.support for each in found)) / 4), found


def _are_enough(found: list[Rectangle], fewest: int, sheet_area: int) -> bool:
    """Windows, doors and frames make rectangles too, but seldom clear ones of a print's shape."""
    if fewest > 1 and any(each.area > MAX_AREA * sheet_area for each in found):
        return False
    supports = [each.support for each in found if each.aspect <= USUAL_ASPECT]
    clear = sum((support >= CLEAR_SUPPORT) + (support >= PERFECT_SUPPORT) for support in supports)
    return len(found) >= fewest and clear >= max(fewest, len(found) / 3)


def _things_on(page: np.ndarray, shortest: float) -> np.ndarray:
    """A mask of what is not page, without handwriting, specks and holes."""
    things = cv2.morphologyEx((~page).view(np.uint8), cv2.MORPH_OPEN, _square(3))
    contours, nesting = cv2.findContours(things, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for number, contour in enumerate(contours):
        if nesting[0, number, 3] >= 0 and cv2.contourArea(contour) < shortest**2 / 2:
            cv2.fillPoly(things, [contour], (1,))
    return cv2.morphologyEx(things, cv2.MORPH_OPEN, _square(int(shortest / 8) | 1))


def _patches(things: np.ndarray, shortest: float) -> Iterator[np.ndarray]:
    """A mask of each connected part that is large enough to hold a print."""
    _count, labels, sizes, _centres = cv2.connectedComponentsWithStats(things, connectivity=4)
    for label in np.flatnonzero(sizes[1:, cv2.CC_STAT_AREA] >= shortest**2) + 1:
        yield (labels == label).view(np.uint8)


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


def _square(side: int) -> np.ndarray:
    return np.ones((side, side), np.uint8)
