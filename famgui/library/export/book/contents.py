"""What a book says. It has only what any export may hold, and ages only from births that the user gave."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from famgui.domain.ages import age_text
from famgui.domain.dates import PhotoDate, Precision
from famgui.domain.exports import ExportItem
from famgui.domain.people import Person
from famgui.i18n import _, listed

MOST_LINES = 12  # of a caption; more are run together


class Plate(NamedTuple):
    """A picture with its words."""

    file: Path
    caption: str
    people: str
    occasion: str  # the event and the date, unless the picture before has the same


class Book(NamedTuple):
    title: str
    years: str
    cover: Path
    plates: list[Plate]


def book_of(
    title: str,
    items: Sequence[ExportItem],
    files: Mapping[int, Path],
    people: Mapping[int, Person],
    cover: int | None,
) -> Book:
    plates, before = [], None
    for item in items:
        date = _date(item)
        event = None if item.event == item.caption else item.event
        occasion = " · ".join(filter(None, (event, date and date.text)))
        lines = (item.caption or "").splitlines()
        caption = ("\n" if len(lines) <= MOST_LINES else " ").join(lines)
        plates.append(
            Plate(files[item.photo], caption, _names(item, people), occasion * (occasion != before))
        )
        before = occasion
    years = sorted({item.taken.year for item in items if item.taken})
    span = "–".join(map(str, dict.fromkeys(years[:1] + years[-1:])))
    fullest = max(items, key=lambda item: (not item.is_video, len(item.labels), item.rating or 0))
    return Book(title, "" if span in title else span, files.get(cover or 0, files[fullest.photo]), plates)


def _date(item: ExportItem) -> PhotoDate | None:
    precision = Precision.DAY if item.precision is Precision.SECOND else item.precision
    return PhotoDate(item.taken, precision) if item.taken else None


def _names(item: ExportItem, people: Mapping[int, Person]) -> str:
    """From left to right."""
    names = {}
    for tag in sorted(item.tags, key=lambda tag: tag.box.left if tag.box else 1):
        person = people.get(tag.person)
        age = age_text(person, _date(item)) if person and person.birth_given else ""
        # Isolated, or a name in Arabic or Hebrew would pull its neighbours and the brackets out of order.
        name = f"\u2068{tag.label}\u2069" if not tag.label.isascii() else tag.label
        if tag.label:
            names[tag.person, tag.label] = _("{name} ({age})").format(name=name, age=age) if age else name
    return listed(names.values())
