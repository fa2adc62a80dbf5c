"""The world's countries, regions and towns, from the table that resources/training/gazetteer.py derives.

The table is a zip file of columns with one row a place, in order of id. Each column is read on first use,
and without NumPy, because quick commands print places.
"""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate
from zipfile import ZipFile

from famgui.assets import RESOURCES
from famgui.domain.places import Place, PlaceKind
from famgui.domain.text import searchable

FILE = RESOURCES / "places" / "gazetteer.zip"
STEPS_A_DEGREE = 500
# These columns hold the difference from the row before, which compresses better.
DIFFERENCED = ("id", "latitude", "longitude")
NO_PARENT = -1
MOST_MATCHES = 3000  # a prefix such as "s" fits far more places than anyone would look through


def _read(name: str) -> bytes:
    with ZipFile(FILE) as archive:
        return archive.read(name)


@cache
def column(name: str) -> array:
    """One of id, kind, parent (a row), latitude, longitude (in steps) and population."""
    values = array("i", _read(name))
    return array("i", accumulate(values)) if name in DIFFERENCED else values


@cache
def names() -> list[str]:
    return _read("name").decode().split("\n")


@cache
def _spellings() -> list[str]:
    """Each row's other names as `key` gives them, with a bar between two."""
    return _read("spellings").decode().split("\n")


def key(name: str) -> str:
    """Equal for "St. Ives" and "saint ives"."""
    return re.sub(r"\bst\b", "saint", searchable(name)).strip()


def _row(place: int) -> int | None:
    ids = column("id")
    row = bisect_left(ids, place)
    return row if row < len(ids) and ids[row] == place else None


def _outwards(row: int | None) -> Iterator[int]:
    """The row, then all that it lies in."""
    while row is not None and row != NO_PARENT:
        yield row
        row = column("parent")[row]


@cache
def _keys(row: int) -> tuple[str, ...]:
    return key(names()[row]), *filter(None, _spellings()[row].split("|"))


@cache
def place(number: int) -> Place | None:
    """None for an id that this edition of the table does not have."""
    if (row := _row(number)) is None:
        return None
    innermost = {column("kind")[each]: names()[each] for each in reversed(list(_outwards(row)))}
    return Place(
        number,
        innermost.get(PlaceKind.DISTRICT) or innermost.get(PlaceKind.TOWN),
        innermost.get(PlaceKind.REGION),
        innermost[PlaceKind.COUNTRY],
        column("latitude")[row] / STEPS_A_DEGREE,
        column("longitude")[row] / STEPS_A_DEGREE,
    )


def containing(number: int) -> list[int]:
    """The place itself, then each wider one."""
    return [column("id")[row] for row in _outwards(_row(number))]


def _lies_in(row: int, wider: list[str]) -> bool:
    """Whether each of the keys in `wider` begins a name of something around the row."""
    around = [name for outer in list(_outwards(row))[1:] for name in _keys(outer)]
    return all(any(name.startswith(wanted) for name in around) for wanted in wider)


def called(text: str, among: Iterable[int]) -> list[int]:
    """Those of the places that are, or lie in, what the text names: "Munich", "Bayern", "Paris, Texas"."""
    first, *wider = map(key, text.split(","))
    return [
        number
        for number in among
        if any(first in _keys(row) and _lies_in(row, wider) for row in _outwards(_row(number)))
    ]


def lookup(text: str, most: int) -> list[Place]:
    """Places whose name begins with the text: whole names first, then the largest."""
    first, *wider = map(key, text.split(","))
    if not first:
        return []
    rows = [row for row in _rows_beginning(first) if _lies_in(row, wider)]
    if not rows and not wider and " " in first:  # "Paris Texas"
        return lookup(",".join(first.rsplit(" ", 1)), most)

    def rank(row: int) -> tuple[bool, int]:
        # Another spelling counts for less, as many are obscure: Rome is among those of Lomé.
        own = _keys(row)[0].startswith(first)
        return first not in _keys(row), -column("population")[row] * (20 if own else 1)

    found = (place(column("id")[row]) for row in sorted(rows, key=rank)[:most])
    return [each for each in found if each]


def districts_called(text: str) -> list[Place]:
    first, *wider = map(key, text.split(","))
    rows = _rows_beginning(f"{first}|") if first else []
    rows = [row for row in rows if column("kind")[row] == PlaceKind.DISTRICT and _lies_in(row, wider)]
    return [each for row in rows if (each := place(column("id")[row]))]


@cache
def _index() -> tuple[str, array, list[int]]:
    """All keys between bars, the largest place's first; where each place's keys start; and its row."""
    spellings = _spellings()
    rows = sorted(range(len(spellings)), key=column("population").__getitem__, reverse=True)
    # Most names are plain, and `key` would take a second for all of them.
    own = [name.lower() if name.isascii() and name.isalpha() else key(name) for name in names()]
    lines = [f"|{own[row]}|{spellings[row]}|" for row in rows]
    return "".join(lines), array("i", accumulate(map(len, lines))), rows


def _rows_beginning(prefix: str) -> list[int]:
    text, ends, rows = _index()
    found: dict[int, None] = {}
    for match in re.finditer(re.escape(f"|{prefix}"), text):
        found[rows[bisect_left(ends, match.start() + 1)]] = None
        if len(found) == MOST_MATCHES:
            break
    return list(found)
