"""Breaks a book's photos into pages and rows. They keep their order, uncropped. Lengths are points."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

MOST_A_PAGE, MOST_A_ROW, MOST_ROWS = 5, 3, 3
GAP, ROW_GAP = 12.0, 18.0
NARROWEST = 120.0  # of a photo that shares its page, so that its caption can be read
TALLEST_WORDS = 0.7  # of the page; what a caption has beyond that is cut off
SHRINK = 0.96
SMALL_COST = 0.012  # divided by a photo's share of the page, it keeps pages from crowding
BLUR_COST = 0.2  # for each doubling of a photo beyond the width up to which it looks sharp
ALONE_COST = 0.15  # of a page with one photo, so that a book does not become a pile of single prints


class Slot(NamedTuple):
    """A picture's place. Its words begin right beneath, and may be wider than a narrow picture."""

    photo: int  # its index
    left: float
    top: float
    width: float
    height: float
    words_width: float


WordsHeight = Callable[[int, float], float]  # of the photo with that index, at that width


def pages(
    aspects: Sequence[float], sharp_widths: Sequence[float], words: WordsHeight, width: float, height: float
) -> list[list[Slot]]:
    """The breaks that leave the least empty, found as a paragraph's line breaks are."""
    best: list[tuple[float, list[Slot]]] = [(0, [])]  # for the first n photos: the cost, and the last page
    for end in range(1, len(aspects) + 1):
        offers = []
        for rows in _arrangements(end):
            if slots := _place(rows, aspects, words, width, height):
                offers.append((best[rows[0].start][0] + _cost(slots, sharp_widths, width * height), slots))
        best.append(min(offers, key=lambda offer: offer[0]))
    found, end = [], len(aspects)
    while end:
        found.append(best[end][1])
        end -= len(found[-1])
    return found[::-1]


def _arrangements(end: int) -> Iterator[list[range]]:
    """Each way to put the photos just before `end` in the rows of one page."""
    for count in range(1, MOST_ROWS + 1):
        for sizes in product(range(1, MOST_A_ROW + 1), repeat=count):
            if sum(sizes) <= min(MOST_A_PAGE, end):
                yield [range(end - sum(sizes[row:]), end - sum(sizes[row + 1 :])) for row in range(count)]


def _place(
    rows: list[range], aspects: Sequence[float], words: WordsHeight, width: float, height: float
) -> list[Slot]:
    """Rows of one width, as wide as fits, in the middle of the page. Empty if a photo would get too small."""
    is_alone, across = len(rows) == len(rows[0]) == 1, width
    while True:
        heights = [(across - GAP * (len(row) - 1)) / sum(aspects[it] for it in row) for row in rows]
        widths = {it: aspects[it] * tall for row, tall in zip(rows, heights, strict=True) for it in row}
        if not is_alone and min(widths.values()) < NARROWEST:
            return []
        if sum(heights) <= height:
            room = {it: max(wide, width / 2) if is_alone else wide for it, wide in widths.items()}
            below = [min(TALLEST_WORDS * height, max(words(it, room[it]) for it in row)) for row in rows]
            if (spare := height - sum(heights) - sum(below) - ROW_GAP * (len(rows) - 1)) >= 0:
                break
        across *= min(SHRINK, height / sum(heights))
    slots, top = [], spare / 2
    for row, tall, words_height in zip(rows, heights, below, strict=True):
        left = (width - across) / 2
        for index in row:
            slots.append(Slot(index, left, top, widths[index], tall, room[index]))
            left += widths[index] + GAP
        top += tall + words_height + ROW_GAP
    return slots


def _cost(slots: list[Slot], sharp_widths: Sequence[float], page: float) -> float:
    shares = [slot.width * slot.height / page for slot in slots]
    empty = len(slots) * (1 - sum(shares)) ** 2
    blur = sum(max(0, math.log2(slot.width / sharp_widths[slot.photo])) for slot in slots)
    return (
        empty
        + SMALL_COST * sum(1 / share for share in shares)
        + BLUR_COST * blur
        + ALONE_COST * (len(slots) == 1)
    )
