"""The pages of a web album: the first, one for each person, and one for each year of a long album."""

import itertools
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import jinja2

from famgui.assets import RESOURCES
from famgui.domain.box import Box
from famgui.domain.exports import ExportItem
from famgui.domain.roles import GENERATION, Role
from famgui.i18n import _, ngettext

TEMPLATES = RESOURCES / "templates" / "album"
FIRST_PAGE = "index.html"
FILES = "album"  # the folder of all else, so that the page to open is plain to see
PAGE_PHOTOS = 500  # an old tablet still scrolls through this many
EVENT_PHOTOS = 4
FULL_PORTRAIT = 200  # pixels of face height, beyond which a portrait gets no sharper


@dataclass(frozen=True)
class Shown:
    item: ExportItem
    number: int
    width: int
    height: int

    @property
    def large(self) -> str:
        return f"photo-{self.number}.jpg"

    @property
    def small(self) -> str:
        return f"small-{self.number}.jpg"

    @property
    def year(self) -> str:
        return str(self.item.taken.year) if self.item.taken else _("No date")

    @property
    def day(self) -> str:
        return _day(self.item.taken) if self.item.taken else ""


@dataclass
class Gallery:
    """Everyone's photos, or one person's."""

    name: str
    stem: str
    photos: list[Shown] = field(default_factory=list)
    role: Role | None = None
    portrait: str | None = None

    @property
    def address(self) -> str:
        return f"{self.stem}.html"

    @property
    def summary(self) -> str:
        years = [photo.item.taken.year for photo in self.photos if photo.item.taken]
        count = ngettext("{count} photo", "{count} photos", len(self.photos)).format(count=len(self.photos))
        span = "–".join(map(str, sorted({min(years), max(years)}))) if years else ""
        return " · ".join(filter(None, (count, span)))

    def chapters(self) -> list["Gallery"]:
        """Empty where one page holds it all."""
        chapters: list[Gallery] = []
        for year, group in itertools.groupby(self.photos, lambda photo: photo.year):
            photos = list(group)
            for part, start in enumerate(range(0, len(photos), PAGE_PHOTOS), 1):
                name = (
                    year
                    if len(photos) <= PAGE_PHOTOS
                    else _("{year}, part {part}").format(year=year, part=part)
                )
                chapters.append(
                    Gallery(name, f"{self.stem}-{len(chapters) + 1}", photos[start : start + PAGE_PHOTOS])
                )
        return chapters if len(self.photos) > PAGE_PHOTOS else []

    def sections(self) -> Iterator[tuple[str, list[Shown]]]:
        """By year, with a section of its own for an event that fills a row."""
        sizes = Counter(photo.item.event for photo in self.photos)

        def heading(photo: Shown) -> str:
            return (
                photo.item.event
                if photo.item.event and sizes[photo.item.event] >= EVENT_PHOTOS
                else photo.year
            )

        return ((text, list(photos)) for text, photos in itertools.groupby(self.photos, heading))

    @property
    def cover(self) -> Shown:
        """The wide photo with most people, and of those the latest."""
        return max(
            self.photos, key=lambda photo: (photo.width > photo.height, len(photo.item.tags), photo.number)
        )


def best_faces(photos: Sequence[Shown]) -> dict[str, tuple[Shown, Box]]:
    """For each person the latest face that is large enough, or else the largest."""
    faces = [
        (tag.label, photo, tag.box) for photo in photos for tag in photo.item.tags if tag.box and tag.label
    ]
    faces.sort(key=lambda face: (min(face[2].height * face[1].height, FULL_PORTRAIT), face[1].number))
    return {label: (photo, box) for label, photo, box in faces}


def write_pages(folder: Path, title: str, photos: list[Shown], portraits: dict[str, str]) -> None:
    people = _people(photos, portraits)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.get_template("page.html")

    def write(path: Path, gallery: Gallery, **values: Any) -> None:
        files, home = (f"{FILES}/", FIRST_PAGE) if path.parent == folder else ("", f"../{FIRST_PAGE}")
        page = template.render(
            values, _=_, title=title, people=people, gallery=gallery, files=files, home=home
        )
        path.write_text(page, encoding="utf-8", errors="replace")

    everyone = Gallery(title, "all", photos)
    write(folder / FIRST_PAGE, everyone, is_first=True)
    for person in people.values():
        write(folder / FILES / person.address, person)
    for whole in (everyone, *people.values()):
        chapters = whole.chapters()
        for earlier, chapter, later in zip([None, *chapters], chapters, [*chapters[1:], None], strict=False):
            person_of = None if whole is everyone else whole
            write(folder / FILES / chapter.address, chapter, person=person_of, earlier=earlier, later=later)
    for name in ("album.css", "album.js"):
        shutil.copyfile(TEMPLATES / name, folder / FILES / name)


def _people(photos: list[Shown], portraits: dict[str, str]) -> dict[str, Gallery]:
    """The family by generation, then the others by how often they appear."""
    people: dict[str, Gallery] = {}
    for photo in photos:
        for label, role in {tag.label: tag.role for tag in photo.item.tags if tag.label}.items():
            if label not in people:
                people[label] = Gallery(label, f"person-{len(people) + 1}", [], role, portraits.get(label))
            people[label].photos.append(photo)

    def rank(person: Gallery) -> tuple[int, int]:
        return GENERATION.get(person.role, len(GENERATION)) if person.role else len(Role), -len(person.photos)

    return {person.name: person for person in sorted(people.values(), key=rank)}


def _day(moment: datetime) -> str:
    return _("{day} {month} {year}").format(day=moment.day, month=f"{moment:%B}", year=moment.year)
