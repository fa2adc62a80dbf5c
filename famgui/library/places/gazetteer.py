"""The world's countries, regions and towns, from the table that resources/training/gazetteer.py derives.

The table is a zip file of columns with one row a place, in order of id. Each column is read on first use,
and without NumPy, because quick commands print places.
"""

import math
import re
from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import accumulate, compress
from zipfile import ZipFile

from famgui.assets import RESOURCES
from famgui.domain.places import Place, PlaceKind
from famgui.domain.text import searchable
from famgui.i18n import joined, translated
from famgui.i18n.choice import available, language, understood
from famgui.i18n.formats import place_name

FILE = RESOURCES / "places" / "gazetteer.zip"
STEPS_A_DEGREE = 500
# These columns hold the difference from the row before, which compresses better.
DIFFERENCED = ("id", "latitude", "longitude")
NO_PARENT = -1
# At this density London reaches 22 km from its centre, Munich 8, and a town of 20,000 one.
PEOPLE_A_SQUARE_KM = 6000
WELL_KNOWN = range(100_000, 2**31)  # people
# How likely it is that a typed name means a place goes by its population, times these.
FAMILIARITY = 5  # for each of its country, its region and itself where the family has been
UNLIKELY = 0.05  # for another spelling, as Rome is of Lomé, and for "Cambridgeshire" while "Cambri" is typed
CLEAR_LEAD = 4
MOST_IN_A_TITLE = 3
MOST_MATCHES = 3000  # a prefix such as "s" fits far more places than anyone would look through
_BETWEEN = "¦"  # is in no name, and `key` keeps it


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


def _keys_of(names: list[str]) -> list[str]:
    """Each one's `key`. Most are plain, and the rest are far quicker as one text."""
    are_plain = [name.isascii() and name.isalpha() for name in names]
    others = f" {_BETWEEN} ".join(name for name, plain in zip(names, are_plain, strict=True) if not plain)
    keys = map(str.strip, key(others).split(_BETWEEN))
    return [name.lower() if plain else next(keys) for name, plain in zip(names, are_plain, strict=True)]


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
def _own_keys(row: int) -> tuple[str, ...]:
    """Of the names that famgui prints: the English, then any other language's."""
    if column("kind")[row] != PlaceKind.COUNTRY and names()[row] not in _translated_names():
        return (key(names()[row]),)
    return tuple(key(translated(name_of(row), code)) for code in available())


def _has_own_name(row: int, beginning: str, codes: Collection[str]) -> bool:
    named = zip(available(), _own_keys(row), strict=False)
    return any(name.startswith(beginning) for code, name in named if code in codes)


@cache
def _keys(row: int) -> tuple[str, ...]:
    return *_own_keys(row), *filter(None, _spellings()[row].split("|"))


@cache
def _translated_names() -> set[str]:
    return {name for code in available() for names in language(code).places.values() for name in names}


def name_of(row: int) -> str:
    """In the user's language."""
    *_inner, country = _outwards(row)
    return place_name(names()[row], names()[country])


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


@cache
def containing(number: int) -> tuple[int, ...]:
    """The place itself, then each wider one."""
    return tuple(column("id")[row] for row in _outwards(_row(number)))


def _lies_in(row: int, wider: list[str]) -> bool:
    """Whether each of the keys in `wider` begins a name of something around the row."""
    around = [name for outer in list(_outwards(row))[1:] for name in _keys(outer)] if wider else []
    return all(any(name.startswith(wanted) for name in around) for wanted in wider)


class PlaceNames:
    """The names of a few places, and of all that they lie in."""

    def __init__(self, places: Iterable[int]) -> None:
        self._held = Counter(row for number in places for row in _outwards(_row(number)))
        self._rows: dict[str, list[int]] = defaultdict(list)
        for row in self._held:
            for name in _keys(row):
                self._rows[name].append(row)

    def called(self, text: str) -> set[int]:
        """Those that the text names: "Munich", "Bayern", "Paris, Texas"."""
        first, *wider = map(key, text.split(","))
        rows = [row for row in self._rows.get(first, ()) if _lies_in(row, wider)]
        # Other spellings are often obscure, so they count only where no place has the name itself.
        own = [row for row in rows if _has_own_name(row, first, available())]
        return {column("id")[row] for row in own or rows}

    def beginning(self, text: str) -> list[str]:
        """Names, of the places that hold the most first."""
        prefix = key(text)
        rows = {row for name, rows in self._rows.items() if name.startswith(prefix) for row in rows}
        return list(dict.fromkeys(name_of(row) for row in sorted(rows, key=lambda r: (-self._held[r], r))))


@cache
def _keys_where(name: str, values: range) -> set[str]:
    """Of the own names of the rows whose column has one of those values."""
    return set(_keys_of(list(compress(names(), map(values.__contains__, column(name))))))


def is_country(text: str) -> bool:
    return key(text) in _keys_where("kind", range(PlaceKind.COUNTRY, PlaceKind.REGION))


def is_well_known(text: str) -> bool:
    """Whether a country or a large place has just this name. Quicker than `lookup`."""
    return is_country(text) or key(text) in _keys_where("population", WELL_KNOWN)


def _weighed(text: str, visited: Iterable[int]) -> list[tuple[bool, float, int]]:
    """(whole name, weight, row) of the places whose name begins with the text, the likeliest first."""
    first, *wider = map(key, text.split(","))
    rows = [row for row in _rows_beginning(first) if _lies_in(row, wider)] if first else []
    if not rows and not wider and " " in first:  # "Paris Texas", "Paris New South Wales"
        words = first.split()
        splits = (f"{' '.join(words[:n])},{' '.join(words[n:])}" for n in range(len(words) - 1, 0, -1))
        return next(filter(None, (_weighed(split, visited) for split in splits)), [])
    familiar = {row for number in visited for row in _outwards(_row(number))}

    def weight(row: int) -> float:
        nearness = sum(outer in familiar for outer in _outwards(row))
        own = _has_own_name(row, first, understood())
        is_begun_region = column("kind")[row] == PlaceKind.REGION and first not in _keys(row)
        discount = UNLIKELY if not own or is_begun_region else 1
        return (column("population")[row] + 1) * FAMILIARITY**nearness * discount

    return sorted(((first in _keys(row), weight(row), row) for row in rows), reverse=True)


def _places(rows: Iterable[int]) -> list[Place]:
    """Of a city and its region that read the same, only the first."""
    found: dict[str, Place] = {}
    for row in rows:
        if each := place(column("id")[row]):
            found.setdefault(each.label, each)
    return list(found.values())


def lookup(text: str, most: int, visited: Iterable[int] = ()) -> list[Place]:
    """Places whose name begins with the text: whole names first, then the large and the familiar."""
    return _places(row for _whole, _weight, row in _weighed(text, visited)[:most])


def likeliest(text: str, visited: Iterable[int] = ()) -> list[Place]:
    """The place of just this name, and any others that are nearly as likely."""
    exact = [(weight, row) for whole, weight, row in _weighed(text, visited) if whole]
    rivals = [row for weight, row in exact if weight * CLEAR_LEAD > exact[0][0]]
    if in_full := [each for each in _places(row for _weight, row in exact) if key(each.label) == key(text)]:
        return in_full
    around = {outer for row in rivals for outer in list(_outwards(row))[1:]}
    return _places(row for row in rivals if row not in around)  # "New York" is the city


def districts_called(text: str) -> list[tuple[Place, float]]:
    """Each with its rough radius in kilometres."""
    rows = [row for whole, _weight, row in _weighed(text, ()) if whole]
    districts = [row for row in rows if column("kind")[row] == PlaceKind.DISTRICT]
    radii = (math.sqrt(column("population")[row] / (math.pi * PEOPLE_A_SQUARE_KM)) for row in districts)
    return [(each, radius) for row, radius in zip(districts, radii, strict=True) for each in _places([row])]


@cache
def _index() -> tuple[str, array, list[int]]:
    """All keys between bars, the largest place's first; where each place's keys start; and its row."""
    spellings = _spellings()
    rows = sorted(range(len(spellings)), key=column("population").__getitem__, reverse=True)
    own = _keys_of(names())
    for row in compress(range(len(own)), map(_translated_names().__contains__, names())):
        own[row] = "|".join(_own_keys(row))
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


def title_for(numbers: Iterable[int]) -> str:
    """The name of the narrowest place that holds them all, or else their countries'."""
    chains = [chain for number in numbers if (chain := containing(number))]
    shared = [area for area in chains[0] if all(area in chain for chain in chains)] if chains else []
    areas = shared[:1] or list(dict.fromkeys(chain[-1] for chain in chains))
    named = joined(", ", (found.name for area in areas[:MOST_IN_A_TITLE] if (found := place(area))))
    return joined("", (named, "…" * (len(areas) > MOST_IN_A_TITLE)))
