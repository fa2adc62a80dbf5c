"""Who is in which photo, as CSV or JSON."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO

from famgui.domain.exports import ExportFormat, ExportItem, ExportProgress, ExportTag

COLUMNS = ("photo", "taken", "event", "caption", "name", "role", "left", "top", "width", "height")
PROGRESS_EVERY = 200  # photos
# Where a spreadsheet would see a formula, also one that splits the line at semicolons or tabs.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]{0,20}[=+\-@＝＋－＠])")


def write_list(items: Sequence[ExportItem], path: Path, format_: ExportFormat) -> Iterator[ExportProgress]:
    # Excel takes a file without a byte order mark to be in the system's old code page.
    encoding, write = ("utf-8-sig", _write_csv) if format_ is ExportFormat.CSV else ("utf-8", _write_json)
    with path.open("x", encoding=encoding, errors="backslashreplace", newline="") as file:
        for done in write(items, file):
            if done % PROGRESS_EVERY == 0 or done == len(items):
                yield ExportProgress(done, len(items))


def _write_csv(items: Sequence[ExportItem], file: TextIO) -> Iterator[int]:
    """A row for each person in each photo, and one for a photo with nobody."""
    table = csv.writer(file)
    table.writerow(COLUMNS)
    for done, item in enumerate(items, 1):
        taken = item.iso_date and item.iso_date.replace("T", " ")
        for tag in item.tags or [ExportTag("")]:
            texts = (item.relative.as_posix(), taken, item.event, item.caption, tag.name, tag.role)
            box: Sequence[object] = _box(tag) or ("",) * 4
            table.writerow([*(_FORMULA.sub("'", text or "") for text in texts), *box])
        yield done


def _write_json(items: Sequence[ExportItem], file: TextIO) -> Iterator[int]:
    file.write("[")
    for done, item in enumerate(items, 1):
        file.write(("\n" if done == 1 else ",\n") + json.dumps(_record(item), ensure_ascii=False))
        yield done
    file.write("\n]\n")


def _record(item: ExportItem) -> dict[str, Any]:
    return {
        "photo": item.relative.as_posix(),
        "taken": item.iso_date,
        "precision": item.precision if item.taken else None,
        "event": item.event,
        "caption": item.caption,
        "people": [
            {"name": tag.name or None, "role": tag.role, "word": tag.called or None, "box": _box(tag)}
            for tag in item.tags
        ],
    }


def _box(tag: ExportTag) -> list[float] | None:
    return [round(number, 4) for number in tag.box.clipped()] if tag.box else None
