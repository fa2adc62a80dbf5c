"""The lists that Apple's download of an iCloud library has beside the photos.

Each part has Photos/Photo Details.csv, and one part has Albums/TITLE.csv with the names of files.
"""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path

from famgui.domain.dates import to_seconds
from famgui.domain.errors import UnreadableFile
from famgui.domain.moving_in import Program, Record
from famgui.i18n import _
from famgui.media import zips
from famgui.media.pairing import folded
from famgui.media.text import decoded, read_sidecar

DELETED, ALBUMS, FAVOURITES = "Recently Deleted", "Albums", "Favorites"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE = re.compile(r"\w+,? ([a-z]{3})\w* (\d+), ?(\d{4}),? (\d+):(\d\d)\s([ap])m gmt")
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
    albums: dict[str, list[tuple[str, str, int]]] = defaultdict(list)
    titles, rank = {path.stem for path in lists if path.parent.name == ALBUMS}, 0
    for path in sorted(lists, key=lambda path: (len(path.name), path)):
        try:
            header, *rows = _rows(path)
            if path.parent.name == ALBUMS:
                title = whole if (whole := _CONTINUED.sub("", path.stem)) in titles else path.stem
                for row in rows:
                    albums[folded(row[0])].append((f"{Program.ICLOUD}:{title}", title, rank := rank + 1))
            elif "imgname" not in (keys := [key.lower() for key in header]):
                raise UnreadableFile(_("it has no column “{name}”").format(name="imgName"))
            else:
                for stated in (dict(zip(keys, row, strict=False)) for row in rows):
                    details[folded(stated.get("imgname", ""))][path.parent] = stated
        except (OSError, UnreadableFile, csv.Error) as error:
            reason = getattr(error, "strerror", None) or error
            problems.append(_("{source} was not read: {reason}").format(source=path.name, reason=reason))
    for file in files:
        listed, within = details.get(folded(file.name), {}), albums.get(folded(file.name), [])
        # Cameras reuse names, so another part's row counts only if it is not that of a file there.
        strays = (row for folder, row in listed.items() if not _exists(folder / file.name))
        found = listed.get(file.parent) or next(strays, {})
        if found or within or file.parent.name == DELETED:
            yield str(file), _record(found, within, file.parent.name == DELETED)


def _exists(path: Path) -> bool:
    try:
        return bool(zips.stat(path))
    except OSError:
        return False


def _rows(path: Path) -> list[list[str]]:
    """Also as a spreadsheet saves them, with semicolons or tabs."""
    text = decoded(read_sidecar(str(path)))
    first = text.lstrip().partition("\n")[0]
    rows = csv.reader(io.StringIO(text, newline=None), delimiter=max(",;\t", key=first.count))
    return [cells for row in rows if any(cells := [cell.strip() for cell in row])] or [[]]


def _record(row: dict[str, str], albums: list[tuple[str, str, int]], is_deleted: bool) -> Record:
    def says(key: str) -> bool:
        return row.get(key, "").lower() in ("yes", "true")

    taken = _seconds(row.get("originalcreationdate", ""))
    return Record(
        Program.ICLOUD,
        taken=taken,
        is_utc=True,
        may_be_corrected=True,
        is_arrival=taken == _seconds(row.get("importdate", "")),
        favourite=says("favorite") or any(title == FAVOURITES for _key, title, _rank in albums),
        archived=is_deleted or says("hidden") or says("deleted"),
        albums=[album for album in albums if album[1] != FAVOURITES],
    )


def _seconds(text: str) -> float | None:
    """Of "Saturday May 12,2018 1:30 PM GMT", which is English on any computer."""
    if not (found := _DATE.fullmatch(text.lower())):
        return None
    month, day, year, hour, minute, half = found.groups()
    try:
        hours = int(hour) % 12 + 12 * (half == "p")
        return to_seconds(datetime(int(year), _MONTHS.index(month) + 1, int(day), hours, int(minute)))
    except (ValueError, OverflowError):
        return None
