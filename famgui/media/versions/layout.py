"""What a thumbnail's blank parts tell: a page, a border, or several pictures side by side."""

import cv2
import numpy as np

from famgui.media.versions.alignment import WHOLE, Alignment

BLANK = 4  # the deviation, in grey levels, below which a line of pixels shows nothing
INK = 7  # pixels; thinner marks are writing, stars or the like
EVEN = 3  # grey levels by which a ground varies over that many pixels
PLAIN = 0.4  # the share of even ground from which a picture is plain
GUTTER = 2  # blank lines that set two things apart
LEAST_MARK = 0.012  # of the picture's side: anything thinner is dust or an edge
PHONE_SHAPE, PHONE_BARS = 1.7, 0.125  # a screen at least this tall has bars over this share of each end


def is_plain(pixels: np.ndarray) -> bool:
    """Whether it is mostly marks on an even ground. Their meaning is too small for a thumbnail."""
    grey, window = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.ones((INK, INK), np.uint8)
    grounds = (cv2.morphologyEx(grey, marks, window) for marks in (cv2.MORPH_CLOSE, cv2.MORPH_OPEN))
    return any(
        np.count_nonzero(cv2.morphologyEx(ground, cv2.MORPH_GRADIENT, window) <= EVEN) >= PLAIN * grey.size
        for ground in grounds
    )


def holds_more(whole: np.ndarray, part_onto_whole: Alignment) -> bool:
    """Whether blank strips surround the part, with more beyond them, as on a sheet of prints or in a post."""
    margins = [lines for lines in _margins(whole, part_onto_whole) if len(lines) > 2 * GUTTER]
    blanks = [np.flatnonzero(~lines) for lines in margins]
    return all(len(blank) >= GUTTER for blank in blanks) and any(
        lines[blank[GUTTER - 1] :].sum() > LEAST_MARK * max(whole.shape)
        for lines, blank in zip(margins, blanks, strict=True)
    )


def only_frames(whole: np.ndarray, part_onto_whole: Alignment) -> bool:
    """Whether all that it adds to the part is a border, on two opposite sides at least."""
    left, right, top, bottom = margins = _margins(whole, part_onto_whole)
    is_around = max(min(len(left), len(right)), min(len(top), len(bottom))) >= GUTTER
    return is_around and not any(lines.sum() > LEAST_MARK * max(whole.shape) for lines in margins)


def _margins(whole: np.ndarray, part_onto_whole: Alignment) -> list[np.ndarray]:
    """Left, right, top and bottom: whether each line beside the part shows anything, going outwards."""
    height, width = whole.shape[:2]
    box = part_onto_whole.box(WHOLE).clipped()
    left, right = round(box.left * width), round((box.left + box.width) * width)
    top, bottom = round(box.top * height), round((box.top + box.height) * height)
    if min(right - left, bottom - top) < 1 or (right - left, bottom - top) == (width, height):
        return [np.zeros(0, bool)] * 4
    grey = cv2.cvtColor(whole, cv2.COLOR_RGB2GRAY)
    beside, above_and_below = grey[top:bottom].T, grey[:, left:right]
    columns, rows = np.zeros(width, bool), np.zeros(height, bool)
    for shows, lines, start, end in ((columns, beside, left, right), (rows, above_and_below, top, bottom)):
        outside = np.r_[:start, end : len(shows)]
        shows[outside] = lines[outside].std(axis=1, dtype=np.float32) > BLANK
    bar = round(PHONE_BARS * height)
    if height >= PHONE_SHAPE * width and bar < top and bottom < height - bar:
        rows[:bar] = rows[-bar:] = False
    # The first line is left out, as the part's edge runs into it.
    return [lines[1:] for lines in (columns[:left][::-1], columns[right:], rows[:top][::-1], rows[bottom:])]
