"""Explains a patch of a scan that is not page as rectangles, which may be tilted, touch or overlap."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

Size = tuple[float, float]  # the shorter and the longer side, in pixels

MAX_ANGLES = 4
MAX_LINES = 14  # in each direction
EDGE_STEP = 7  # levels between the two sides of an edge
INNER_EDGE = 0.8  # what an edge counts that has no page beside it, since a horizon looks the same
OUTER_EDGE = 0.7  # and one with page on both sides: a white sky's, or the album page's own
MIN_SUPPORT = 0.55
MAX_ASPECT = 3.6  # a panoramic print is 3 to 1
USUAL_ASPECT = 1.85
MIN_NEW = 0.4  # the share of a print that is neither page nor another print
LONGEST_HALF = 2.4  # of two or more prints side by side, some gap leaves halves no longer than this
RIDGE_STEP = 14  # levels by which a narrow gap is lighter or darker than both its sides
FEWEST_STRETCHES, SHORTEST_STRETCH = 4, 30  # pixels; any ragged outline has shorter ones
LEFT_OVER = 0.04  # of a patch, which is its ragged edge
LARGE_FIRST, CLEAR_FIRST = 0.7, 0.15  # the power of a rectangle's area in its merit
GOOD_COVER, CLEARLY_BETTER = 0.76, 0.06
MAX_SIZES = 4
SAME_SIZE = 0.03  # of the longer side
ALIKE_MERIT, ALIKE_WORTH = 5, 0.15  # how much sharing a size counts for a rectangle, and for a cover
PAD = 6
SKY = 0.35  # of a patch's size: how far a print may reach beyond it, where it has the colour of the page


@dataclass(frozen=True, eq=False)
class Rectangle:
    corners: np.ndarray  # (4, 2) pixels, clockwise from the top left
    support: float  # from 0 to 1: how much of its outline shows

    @property
    def area(self) -> float:
        return cv2.contourArea(self.corners)

    @cached_property
    def size(self) -> Size:
        shorter, longer = sorted(np.linalg.norm(self.corners[[1, 3]] - self.corners[0], axis=1))
        return shorter, longer

    @property
    def aspect(self) -> float:
        return self.size[1] / self.size[0]


class Cover(NamedTuple):
    quality: float  # from 0 to 1: how well they fit their patch
    rectangles: list[Rectangle]


def rectangles_in(pixels: np.ndarray, masks: list[np.ndarray], shortest: float) -> list[list[Rectangle]]:
    """Those of each patch, which is a (height, width) mask of 0 and 1. No side is less than `shortest` long.

    Prints that lie together mostly share a size. So each size that was found is tried on all patches again,
    which parts prints that touch, and mends those that a horizon cuts in two.
    """
    patches = [_Patch(pixels, mask, shortest) for mask in masks]
    first = [patch.first_cover() for patch in patches]
    best, best_worth = first, 0.0
    for size in _sizes([each for cover in first for each in cover.rectangles]):
        covers = [patch.with_size(cover, size) for patch, cover in zip(patches, first, strict=True)]
        worth = sum(patch.area * _worth(cover, size) for patch, cover in zip(patches, covers, strict=True))
        alike = sum(_fits(*each.size, size) for cover in covers for each in cover.rectangles)
        if alike > 1 and worth > best_worth:
            best, best_worth = covers, worth
    return [cover.rectangles for cover in best]


def _sizes(rectangles: list[Rectangle]) -> list[Size]:
    """The different sizes, the commonest and clearest first."""
    usual = [each for each in rectangles if each.aspect <= USUAL_ASPECT]
    sizes: list[Size] = []
    for each in sorted(usual, key=lambda one: -sum(it.support for it in usual if _fits(*it.size, one.size))):
        if not any(_fits(*each.size, size) for size in sizes):
            sizes.append(each.size)
    return sizes[:MAX_SIZES]


def _fits(shorter: np.ndarray | float, longer: np.ndarray | float, size: Size) -> np.ndarray:
    return np.maximum(abs(shorter - size[0]), abs(longer - size[1])) <= SAME_SIZE * size[1]


def _worth(cover: Cover, size: Size) -> float:
    alike = sum(each.area for each in cover.rectangles if _fits(*each.size, size))
    return cover.quality + ALIKE_WORTH * alike / max(1, sum(each.area for each in cover.rectangles))


class _Patch:
    def __init__(self, pixels: np.ndarray, mask: np.ndarray, shortest: float) -> None:
        self._mask, self._shortest, self.area = mask, shortest, np.count_nonzero(mask)
        outline = np.vstack(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])[:, 0]
        self._frames = [_Frame(pixels, mask, outline, angle, shortest) for angle in _angles(mask, shortest)]

    def first_cover(self) -> Cover:
        cover = self._cover(LARGE_FIRST)
        if cover.quality < GOOD_COVER:  # perhaps one rectangle around a heap of prints
            other = self._cover(CLEAR_FIRST)
            return other if other.quality > cover.quality + CLEARLY_BETTER else cover
        return cover

    def with_size(self, first: Cover, size: Size) -> Cover:
        """A cover that prefers that size, if it is better than the first."""
        if first.rectangles and all(_fits(*each.size, size) for each in first.rectangles):
            return first
        return max(first, self._cover(LARGE_FIRST, size), key=lambda cover: _worth(cover, size))

    def _cover(self, area_power: float, size: Size | None = None) -> Cover:
        """Takes the best rectangle again and again."""
        mask, covered = self._mask, np.zeros_like(self._mask)
        found: list[Rectangle] = []
        while np.count_nonzero(mask > covered) > max(self._shortest**2, LEFT_OVER * self.area):
            offers = [offer for frame in self._frames if (offer := frame.best(covered, area_power, size))]
            if not offers:
                break
            found.append(max(offers, key=lambda offer: offer[0])[1])
            cv2.fillConvexPoly(covered, np.round(found[-1].corners).astype(np.int32), (1,))
        if not found:
            return Cover(0, [])
        support = float(np.average([each.support for each in found], weights=[each.area for each in found]))
        return Cover(support * np.count_nonzero(mask & covered) / np.count_nonzero(mask | covered), found)


def straight_share(mask: np.ndarray, shortest: float) -> float:
    """How much of a mask's outline is in long straight stretches. The end of the picture does not count."""
    ends, stretches = np.array(mask.shape[::-1]) - 1, [0.0]
    for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        start = cv2.approxPolyDP(contour, 1.5, True)[:, 0]
        end = np.roll(start, 1, axis=0)
        is_inside = ((np.maximum(start, end) > 2) & (np.minimum(start, end) < ends - 2)).all(axis=1)
        stretches += np.hypot(*(end - start).T)[is_inside].tolist()
    long = [length for length in stretches if length > max(shortest, SHORTEST_STRETCH)]
    return sum(long) / sum(stretches) if len(long) >= FEWEST_STRETCHES else 0.0


def _angles(patch: np.ndarray, shortest: float) -> list[float]:
    """The tilts of the outline's straight stretches in degrees, from -45 to 45, the longest first."""
    stretches = []
    for contour in cv2.findContours(patch, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        if len(contour) < 2 * shortest:
            continue
        points = contour[:, 0]
        bends = cv2.approxPolyDP(contour, 2, True)[:, 0]
        ends = np.unique([(points == bend).all(axis=1).argmax() for bend in bends])
        twice = np.vstack([points, points]).astype(np.float32)
        for start, end in zip(ends, [*ends[1:], ends[0] + len(points)], strict=True):
            if end - start > shortest / 2:
                across, down = cv2.fitLine(twice[start + 2 : end - 1], cv2.DIST_HUBER, 0, 0.01, 0.01)[:2, 0]
                stretches.append((np.degrees(np.arctan2(down, across)), end - start))
    tilts, lengths = np.array(stretches).reshape(-1, 2).T
    angles: list[float] = []
    while len(angles) < MAX_ANGLES and lengths.any():
        apart = (tilts[None] - tilts[:, None] + 45) % 90 - 45
        near = np.abs(apart) < 0.8
        most = (near @ lengths).argmax()
        if near[most] @ lengths < shortest:
            break
        mean = tilts[most] + np.average(apart[most], weights=near[most] * lengths**2)
        angles.append((mean + 45) % 90 - 45)
        lengths = lengths * ~near[most]
    return angles


class _Frame:
    """The patch turned by one angle, where the candidates are all pairs of rows with all pairs of columns."""

    def __init__(
        self, pixels: np.ndarray, patch: np.ndarray, outline: np.ndarray, angle: float, shortest: float
    ) -> None:
        self._turn = cv2.getRotationMatrix2D((0, 0), angle, 1)
        turned = outline @ self._turn[:, :2].T
        pad = PAD + SKY * np.ptp(turned, axis=0).max()
        sheet = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * patch.shape[::-1] @ self._turn[:, :2].T
        first = np.maximum(turned.min(axis=0) - pad, sheet.min(axis=0) - PAD).round()
        last = np.minimum(turned.max(axis=0) + pad, sheet.max(axis=0) + PAD)
        self._turn[:, 2] = -first
        self._size = tuple(int(side) for side in last - first)
        self._patch = patch = self._turned(patch)
        picture = cv2.warpAffine(pixels, self._turn, self._size, borderMode=cv2.BORDER_REPLICATE)
        unlike = _unlike_page(picture, patch)
        self._rows = _Lines(picture, patch, unlike, shortest)
        self._columns = _Lines(cv2.transpose(picture), cv2.transpose(patch), cv2.transpose(unlike), shortest)

    @cached_property
    def _parted(self) -> np.ndarray:
        return np.maximum(self._rows.parted(self._columns), self._columns.parted(self._rows).T)

    def best(
        self, covered: np.ndarray, area_power: float, size: Size | None
    ) -> tuple[float, Rectangle] | None:
        """The best rectangle beside those that are found already, after its merit."""
        rows, columns = self._rows, self._columns
        if not len(rows.starts) or not len(columns.starts):
            return None
        covered = self._turned(covered)
        top, bottom = rows.starts[:, None], rows.ends[:, None]
        left, right = columns.starts[None], columns.ends[None]
        height, width = bottom - top, right - left

        def share(mask: np.ndarray) -> np.ndarray:
            sums = cv2.integral(mask)
            return (sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]) / (
                height * width
            )

        across, down = rows.shown(covered, columns), columns.shown(covered.T, rows)
        sides = np.concatenate([across, down.transpose(0, 2, 1)])
        support = (sides.mean(axis=0) + sides.min(axis=0)) / 2
        aspect = np.maximum(height / width, width / height)
        new = share((self._patch > covered).astype(np.uint8))
        whole = np.clip((0.93 - self._parted) / 0.2, 0.1, 1) ** 2
        if size:  # a line through a print of the right size is glare or a pole
            whole[_fits(np.minimum(height, width), np.maximum(height, width), size)] = ALIKE_MERIT
        merit = (new * height * width) ** area_power * support**4 * share(self._patch) * whole
        merit *= np.minimum(1, USUAL_ASPECT / aspect) ** 3
        merit *= (support >= MIN_SUPPORT) & (aspect <= MAX_ASPECT) & (new >= MIN_NEW) & (share(covered) < 0.4)
        row, column = np.unravel_index(merit.argmax(), merit.shape)
        if not merit[row, column]:
            return None
        y0, y1, x0, x1 = rows.starts[row], rows.ends[row], columns.starts[column], columns.ends[column]
        corners = np.array([[[x0, y0], [x1, y0], [x1, y1], [x0, y1]]], np.float32) - 0.5
        corners = cv2.transform(corners, cv2.invertAffineTransform(self._turn))[0]
        return merit[row, column], Rectangle(corners, float(support[row, column]))

    def _turned(self, mask: np.ndarray) -> np.ndarray:
        return cv2.warpAffine(mask, self._turn, self._size, flags=cv2.INTER_NEAREST)


class _Lines:
    """The rows at which a rectangle may start or end. Line y runs between the pixels of rows y - 1 and y."""

    def __init__(self, picture: np.ndarray, patch: np.ndarray, unlike: np.ndarray, shortest: float) -> None:
        smooth = cv2.blur(picture, (5, 1))
        step = cv2.absdiff(np.roll(smooth, 1, axis=0), smooth)
        step = cv2.max(cv2.max(step[..., 0], step[..., 1]), step[..., 2])
        # Foliage has steps everywhere, so an edge must stand out from the rows around it.
        edge = (step >= EDGE_STEP) & (step >= 1.5 * cv2.blur(step, (1, 9)))
        tall = np.ones((3, 1), np.uint8)
        worth = np.where(cv2.dilate(patch, tall), np.float32(INNER_EDGE), np.float32(OUTER_EDGE))
        inner = worth * cv2.dilate(edge.view(np.uint8), tall)
        # A gap too narrow to show as page is still a line that is much nearer to the page's colour.
        beside = cv2.morphologyEx(unlike, cv2.MORPH_CLOSE, np.ones((7, 1), np.uint8))
        line, near = beside - unlike > RIDGE_STEP, unlike <= np.maximum(beside // 2, RIDGE_STEP)
        seam = cv2.morphologyEx((line & near).view(np.uint8), cv2.MORPH_OPEN, np.ones((1, 15), np.uint8))
        solid = patch > seam
        above = np.roll(solid, 1, axis=0)
        opens, closes = (solid > above).view(np.uint8), (solid < above).view(np.uint8)
        self._opening = np.maximum(cv2.dilate(opens, tall), inner)
        self._closing = np.maximum(cv2.dilate(closes, tall), inner)
        between = np.maximum.accumulate(patch) & np.maximum.accumulate(patch[::-1])[::-1]
        self._partings = [
            cv2.dilate(each.view(np.uint8), tall) for each in (edge, between > patch, line, near)
        ]
        starts, ends = _peaks(opens, edge, shortest), _peaks(closes, edge, shortest)
        first, second = np.nonzero(ends[None] - starts[:, None] >= shortest)
        self.starts, self.ends = starts[first], ends[second]

    def shown(self, covered: np.ndarray, other: "_Lines") -> np.ndarray:
        """(2, n, m): how much of both sides shows, for each pair of these lines and of the others."""
        length = other.ends - other.starts
        hidden = INNER_EDGE * cv2.erode(np.ascontiguousarray(covered), np.ones((5, 1), np.uint8))
        sides = []
        for evidence, lines in ((self._opening, self.starts), (self._closing, self.ends)):
            sums = np.cumsum(np.maximum(evidence[lines], hidden[lines]), axis=1)
            sides.append((sums[:, other.ends] - sums[:, other.starts]) / length)
        return np.array(sides)

    def parted(self, other: "_Lines") -> np.ndarray:
        """(n, m): how much of a row between the lines tells that two prints meet there."""
        length = other.ends - other.starts
        sums = (np.diff(cv2.integral(each), axis=0) for each in self._partings)
        cut, page, line, near = ((each[:, other.ends] - each[:, other.starts]) / length for each in sums)
        gap = np.maximum(page, (near - 0.05) * (line > 0.5))
        rows = np.flatnonzero(np.maximum(cut, gap).max(axis=1) > 0.65)
        height = (self.ends - self.starts)[:, None, None]
        depth = np.minimum(rows - self.starts[:, None], self.ends[:, None] - rows)[:, :, None]
        # An edge from side to side may be a horizon, unless only the halves are shaped like prints.
        is_pair = (depth > length / USUAL_ASPECT) & (height > length * USUAL_ASPECT)
        return np.maximum(gap[rows] * (depth > length / LONGEST_HALF), cut[rows] * is_pair).max(
            axis=1, initial=0
        )


def _unlike_page(picture: np.ndarray, patch: np.ndarray) -> np.ndarray:
    """Levels by which each pixel lies outside the colours of the page around the patch."""
    near, nearest = (cv2.dilate(patch, np.ones((side, side), np.uint8)) for side in (11, 5))
    around = picture[near > nearest]
    if not len(around):
        return np.full_like(patch, 255)
    low, high = np.percentile(around[::5], (15, 85), axis=0).round()
    above, below = cv2.subtract(picture, np.append(high, 0)), cv2.subtract(np.append(low, 0), picture)
    red, green, blue = cv2.split(cv2.max(above, below))
    return cv2.max(cv2.max(red, green), blue)


def _peaks(outline: np.ndarray, edge: np.ndarray, shortest: float) -> np.ndarray:
    """The rows with the most outline or edge in long runs."""
    run = np.ones((1, max(3, int(shortest / 5))), np.uint8)
    strength = 2.0 * cv2.erode(outline, run).sum(axis=1) + outline.sum(axis=1) / 2
    strength += cv2.erode(edge.astype(np.uint8), run).sum(axis=1) / 2
    peaks: list[int] = []
    while len(peaks) < MAX_LINES and strength.max() > shortest / 8:
        peaks.append(int(strength.argmax()))
        strength[max(0, peaks[-1] - 2) : peaks[-1] + 3] = 0
    return np.array(peaks, int)
