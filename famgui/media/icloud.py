"""The lists that Apple's download of an iCloud library has beside the photos.

Each part has Photos/Photo Details.csv, and one part has Albums/TITLE.csv with the names of files.
"""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cache
from pathlib import Path

from famgui.domain.dates import to_seconds
from famgui.domain.errors import UnreadableFile
from famgui.domain.moving_in import Program, Record
from famgui.i18n import _
from famgui.media import zips
from famgui.media.pairing import folded
from famgui.media.text import decoded, read_sidecar

DELETED, ALBUMS = "Recently Deleted", "Albums"
# Lists among the albums that are none.
FAVOURITES = frozenset({"favorites", "favourites", "favoriten", "favoritos", "favoris", "preferiti"})
HIDDEN = frozenset(
    {"hidden", "ausgeblendet", "oculto", "ocultas", "masquées", "nascosti", "recently deleted"}
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE = re.compile(r"\w+,? ([a-z]{3})\w* (\d+), ?(\d{4}),? (\d+):(\d\d) ([ap])m gmt")
_CONTINUED = re.compile(r"-\d+$")  # a long list goes on in TITLE-1.csv


def download_of(path: Path) -> Path:
    """The folder that holds all parts, given a list or a photo of one."""
    holder = path.parent.parent
    if archive := zips.zip_of(holder):
        return archive.parent
    # Unpacking may put a part into another folder of its own name.
    return holder.parent.parent if holder.parent.name == holder.name else holder.parent


def records(
    lists: Sequence[Path], files: Iterable[Path], problems: list[str]
) -> Iterator[tuple[str, Record]]:
    """A list that cannot be read costs only what it held."""
    details: dict[str, dict[Path, dict[str, str]]] = defaultdict(dict)
    albums: dict[str, list[str]] = defaultdict(list)
    titles = {path.stem for path in lists if path.parent.name == ALBUMS}
    for path in sorted(lists, key=lambda path: (len(path.name), path)):
        try:
            rows = _rows(path)
            if path.parent.name == ALBUMS:
                title = whole if (whole := _CONTINUED.sub("", path.stem)) in titles else path.stem
                albums[title] += (folded(cell) for row in rows for cell in row)  # a heading names no file
            else:
                for stated in _details(rows):
                    details[folded(stated.get("imgname", ""))][path.parent] = stated
        except (OSError, UnreadableFile, csv.Error) as error:
            reason = getattr(error, "strerror", None) or error
            problems.append(_("{source} was not read: {reason}").format(source=path.name, reason=reason))
    rows_of: dict[Path, dict[str, str]] = {}
    for file in files:
        listed = details.get(folded(file.name), {})
        # Cameras reuse names, so another part's row counts only if it is not that of a file there.
        strays = (row for folder, row in listed.items() if not _exists(folder / file.name))
        rows_of[file] = listed.get(file.parent) or next(strays, {})
    within = _members(albums, rows_of)
    for file, row in rows_of.items():
        if row or file in within or file.parent.name == DELETED:
            yield str(file), _record(row, within.get(file, []), file.parent.name == DELETED)


def _details(rows: list[list[str]]) -> Iterator[dict[str, str]]:
    for at, header in enumerate(rows):
        if "imgname" in (keys := [key.lower() for key in header]):
            return (dict(zip(keys, row, strict=False)) for row in rows[at + 1 :])
    raise UnreadableFile(_("it has no column “{name}”").format(name="imgName"))


def _members(
    albums: Mapping[str, list[str]], rows: Mapping[Path, dict[str, str]]
) -> dict[Path, list[tuple[str, int]]]:
    """Each file's lists and places in them. Of namesakes, a list means the nearest in time to its others."""
    called, within = defaultdict(list), defaultdict(list)
    for file in rows:
        called[folded(file.name)].append(file)
    taken = cache(lambda file: _seconds(rows[file].get("originalcreationdate", "")))
    for title, names in albums.items():
        uses = Counter(name for name in names if name in called)
        sure = [moment for name in uses if len(called[name]) == 1 and (moment := taken(called[name][0]))]
        for rank, (name, count) in enumerate(uses.items(), 1):
            meant = called[name]
            if len(meant) > count and sure and all(map(taken, meant)) and folded(title) not in HIDDEN:
                meant = sorted(meant, key=lambda it: min(abs((taken(it) or 0) - at) for at in sure))[:count]
            for file in meant:
                within[file].append((title, rank))
    return within


def _exists(path: Path) -> bool:
    try:
        return bool(zips.stat(path))
    except OSError:
        return False


def _rows(path: Path) -> list[list[str]]:
    """Also as a spreadsheet saves them, with semicolons or tabs."""
    text = decoded(read_sidecar(str(path)))
    start = text[:1000]
    rows = csv.reader(io.StringIO(text, newline=None), delimiter=max(",;\t", key=start.count))
    return [cells for row in rows if any(cells := [cell.strip() for cell in row])]


def _record(row: dict[str, str], lists: list[tuple[str, int]], is_deleted: bool) -> Record:
    def says(key: str, titles: frozenset[str] = frozenset()) -> bool:
        """Its own row knows best, since a list may mean another file of that name."""
        if stated := row.get(key):
            return stated.lower() in ("yes", "true")
        return any(folded(title) in titles for title, _rank in lists)

    taken = _seconds(row.get("originalcreationdate", ""))
    return Record(
        Program.ICLOUD,
        taken=taken,
        is_utc=True,
        may_be_corrected=True,
        is_arrival=taken == _seconds(row.get("importdate", "")),
        favourite=says("favorite", FAVOURITES),
        archived=is_deleted or says("hidden", HIDDEN) or says("deleted"),
        albums=[
            (f"{Program.ICLOUD}:{title}", title, rank)
            for title, rank in lists
            if folded(title) not in FAVOURITES | HIDDEN
        ],
    )


def _seconds(text: str) -> float | None:
    """Of "Saturday May 12,2018 1:30 PM GMT", which is English on any computer."""
    if not (found := _DATE.fullmatch(" ".join(text.lower().split()))):
        return None
    month, day, year, hour, minute, half = found.groups()
    try:
        hours = int(hour) % 12 + 12 * (half == "p")
        return to_seconds(datetime(int(year), _MONTHS.index(month) + 1, int(day), hours, int(minute)))
    except (ValueError, OverflowError):
        return None
