"""Tells the page of a scan, and the scanner's lid around it, from what lies on them."""

from collections.abc import Iterator

import cv2
import numpy as np

RIM = 0.025  # of the sheet's longer side
RIM_SHARE = 0.08  # of the rim, which a plain area must take up to be page
LARGE_AREA = 0.08  # of the sheet: such a plain area is page if it goes around things
MAX_SOLIDITY = 0.8
MAX_AREAS = 4
CLEAN_STEP, GRAINY_STEP = 5, 9  # levels between neighbours on a plain page
NOISE = 2.0  # levels
DEVIATIONS = 3.5  # from a page's mean colour
MAX_COLOURS = 2
COMMON_COLOUR = 0.08  # of the sheet
COLOUR_RADIUS = 24  # levels
BINS = 24  # a channel
_SQUARES = ((np.arange(256) - 128) ** 2 // 100).astype(np.uint8)


def possible_pages(sheet: np.ndarray) -> Iterator[np.ndarray]:
    """(height, width) masks of what may be page, the likeliest first. `sheet` is RGB."""
    width = max(2, round(RIM * max(sheet.shape)))
    rim = np.ones(sheet.shape[:2], bool)
    rim[width:-width, width:-width] = False
    # A median keeps the prints' edges, and drops grain and scratches.
    for smooth, step in ((cv2.blur(sheet, (2, 2)), CLEAN_STEP), (cv2.medianBlur(sheet, 5), GRAINY_STEP)):
        plain = _plain_pages(smooth, step, rim, sheet)
        yield from plain
    yield _patterned(sheet, rim)
    # Prints may lie along some sides. The page's side has the fewest colours.
    sides = sheet[:width], sheet[-width:], sheet[:, :width], sheet[:, -width:]
    yield _like(sheet, min((side.reshape(-1, 3) for side in sides), key=_variety))
    # Prints may cut an album's page into small pieces, or hide its rim. Its colours are still the commonest.
    page = plain[-1] if plain else np.zeros_like(rim)
    for _colour in range(MAX_COLOURS):
        colours = _commonest(sheet[::3, ::3][~page[::3, ::3]])
        if 9 * len(colours) < COMMON_COLOUR * page.size:
            break
        page = page | _like(sheet, colours)
        yield page
    # A wrinkled foil glares in streaks, which cut the page into strips.
    matt = cv2.morphologyEx(sheet, cv2.MORPH_OPEN, np.ones((width | 1, width | 1), np.uint8))
    yield from _plain_pages(matt, GRAINY_STEP, rim, matt)


def _plain_pages(smooth: np.ndarray, step: int, rim: np.ndarray, sheet: np.ndarray) -> list[np.ndarray]:
    """All plain areas, and then the largest alone, since the others may be the skies of prints."""
    areas = [area | _coloured_like(sheet, area) for area in _plain_areas(smooth, step, rim)]
    return [np.logical_or.reduce(areas), areas[0]] if len(areas) > 1 else areas


def _variety(colours: np.ndarray) -> float:
    """The volume that (n, 3) colours take up. The two of a pattern, and their blends, lie on a line."""
    return np.linalg.det(_covariance(colours))


def _covariance(colours: np.ndarray) -> np.ndarray:
    return np.cov(colours.T) + NOISE**2 * np.eye(3)


def _commonest(colours: np.ndarray) -> np.ndarray:
    """Those of the (n, 3) colours that lie around the commonest."""
    if not len(colours):
        return colours
    bins = _bins(colours[None])[0]
    centre = colours[bins == np.bincount(bins).argmax()].mean(axis=0)
    return colours[((colours - centre) ** 2).sum(axis=1) < COLOUR_RADIUS**2]


def _like(sheet: np.ndarray, colours: np.ndarray) -> np.ndarray:
    whitening = np.linalg.inv(np.linalg.cholesky(_covariance(colours))) / DEVIATIONS
    # In bytes, for speed: a distance of 1 is 100 levels either side of 128, and its square is 100.
    apart = cv2.transform(sheet, np.c_[100 * whitening, 128 - 100 * whitening @ colours.mean(axis=0)])
    return cv2.transform(cv2.LUT(apart, _SQUARES), np.ones((1, 3))) < 100


def _bins(pixels: np.ndarray) -> np.ndarray:
    levels = cv2.LUT(pixels, (np.arange(256) * BINS // 256).astype(np.uint8))
    return cv2.transform(levels.astype(np.uint16), np.array([[BINS**2, BINS, 1.0]]))


def _plain_areas(smooth: np.ndarray, step: int, rim: np.ndarray) -> Iterator[np.ndarray]:
    """Those that lie along the rim or go around things, the largest first."""
    steps = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    flat = cv2.inRange(steps, np.zeros(3), np.full(3, float(step)))
    count, labels = cv2.connectedComponents(flat, connectivity=4)
    on_rim = np.bincount(labels[rim], minlength=count) / np.count_nonzero(rim)
    sizes = np.bincount(labels[::2, ::2].ravel(), minlength=count) * 4 / labels.size
    sizes[0] = 0
    for label in np.argsort(-sizes)[:MAX_AREAS]:
        if label and (on_rim[label] >= RIM_SHARE or sizes[label] >= LARGE_AREA):
            area = labels == label
            if on_rim[label] >= RIM_SHARE or _solidity(area) < MAX_SOLIDITY:
                yield area


def _solidity(area: np.ndarray) -> float:
    outline = np.vstack(cv2.findContours(area.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
    return np.count_nonzero(area) / cv2.contourArea(cv2.convexHull(outline))


def _coloured_like(sheet: np.ndarray, area: np.ndarray) -> np.ndarray:
    """What has the colours of that area and hangs together with it, such as a narrow gap between prints."""
    colours = sheet[::3, ::3][area[::3, ::3]]
    if len(colours) < 2:
        return area
    _count, labels = cv2.connectedComponents((_like(sheet, colours) | area).view(np.uint8), connectivity=8)
    return labels == labels.flat[area.argmax()]


def _patterned(sheet: np.ndarray, rim: np.ndarray) -> np.ndarray:
    """The colours that are not much rarer along the rim than on the whole sheet."""
    bins = _bins(sheet)
    on_rim, anywhere = (np.bincount(it, minlength=BINS**3) / len(it) for it in (bins[rim], bins.ravel()))
    return (on_rim > 0.5 * anywhere)[bins]
