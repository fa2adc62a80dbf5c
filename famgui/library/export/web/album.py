"""Plans a web album's pictures, and writes its page."""

import itertools
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from famgui.assets import RESOURCES
from famgui.domain.box import Box
from famgui.domain.dates import PhotoDate, Precision
from famgui.domain.exports import WEB_SIZE, ExportItem
from famgui.i18n import _, ngettext, pgettext, speaking, translated
from famgui.i18n.choice import chosen, current
from famgui.i18n.formats import locale_of
from famgui.library.export.items import ExportContent
from famgui.library.export.jobs import RECIPE, Job, Output
from famgui.library.export.manifest import short_digest
from famgui.library.export.web import pictures
from famgui.library.export.web.people import people_in, person_data, tree_data

TEMPLATES = RESOURCES / "templates" / "album"
EVENT_PHOTOS = 4  # an event that fills a row gets a heading


class WebAlbum:
    def __init__(
        self, content: ExportContent, title: str, side: int | None, language: str | None = None
    ) -> None:
        self._content, self._side = content, side or WEB_SIZE
        self._language = language or chosen()
        with speaking(self._language):
            self.title = title or _("Family album")
            self._people = people_in(content)
        self._faces: dict[int, dict[int, Box]] = defaultdict(dict)  # by photo, then by person
        for person in self._people.values():
            for item, box in person.faces.values():
                self._faces[item.photo][person.id] = box

    def jobs(self) -> list[Job]:
        folders = (pictures.LARGE, pictures.SMALL, pictures.EXTRA, pictures.FACES)
        jobs = []
        for item in self._content.items:
            faces = self._faces[item.photo] = dict(sorted(self._faces[item.photo].items()))
            recipe = short_digest(
                RECIPE, item.relative.stem, item.turns, item.corners, item.edit, self._side, faces
            )
            make = partial(pictures.write_pictures, item, self._side, faces)
            jobs.append(Job(item, folders, recipe, make, side=self._side))
        return jobs

    def page(self, files: Mapping[int, Sequence[str]], scratch: Path) -> Output:
        """`files` holds the paths of each photo's outputs, in their order."""
        with speaking(self._language):
            return self._page(files, scratch)

    def _page(self, files: Mapping[int, Sequence[str]], scratch: Path) -> Output:
        items = [item for item in self._content.items if item.photo in files]
        addresses = {photo: [quote(path) for path in paths] for photo, paths in files.items()}
        portraits = {
            (item.photo, person): address
            for item in items
            for person, address in zip(self._faces[item.photo], addresses[item.photo][3:], strict=True)
        }
        present = {tag.person for item in items for tag in item.tags}
        people = {id_: person for id_, person in self._people.items() if id_ in present}
        photos = [
            _photo_data(item, heading, addresses[item.photo])
            for item, heading in zip(items, self._headings(items), strict=True)
        ]
        data = {
            "photos": photos,
            "people": [person_data(person, self._content, portraits) for person in people.values()],
            "versions": dict(self._content.versions),
            "tree": tree_data(self._content, people),
            "cover": self._content.cover
            if self._content.cover in files
            else max(items, key=_cover_rank).photo,
        }
        environment = jinja2.Environment(loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True)
        environment.policies["json.dumps_function"] = partial(
            json.dumps, ensure_ascii=False, separators=(",", ":")
        )
        page = environment.get_template("page.html").render(
            _=_,
            pgettext=pgettext,
            ngettext=_every_form,
            language=self._language.replace("_", "-"),
            title=self.title,
            folder=pictures.TOP,
            data=data,
        )
        (scratch / "page").write_text(page, encoding="utf-8", errors="replace")
        return Output((), "index", {".html": scratch / "page"})

    def _headings(self, items: Sequence[ExportItem]) -> Iterator[str]:
        """An album keeps its own order, so it has none. Undated photos belong to no event."""
        if self._content.is_album:
            yield from itertools.repeat("", len(items))
            return
        sizes = Counter((item.event, item.taken.year) for item in items if item.taken)
        for item in items:
            if not item.taken:
                yield _("No date") if sizes else ""
            elif item.event and sizes[item.event, item.taken.year] >= EVENT_PHOTOS:
                yield translated(item.event)
            else:
                yield str(item.taken.year)


def _every_form(one: str, many: str, _count: int) -> dict[str, str]:
    """By the names of the browser's `Intl.PluralRules`, since only the page knows its counts."""
    category = locale_of(current()).plural_form
    counts = {category(count): count for count in reversed(range(1, 200))}
    return {"other": ngettext(one, many, 100)} | {name: ngettext(one, many, n) for name, n in counts.items()}


def _photo_data(item: ExportItem, heading: str, addresses: Sequence[str]) -> dict[str, Any]:
    """Empty values are left out, since an album may have very many photos."""
    boxes = {tag.person: None if item.is_video else tag.box for tag in item.tags}
    people = sorted(boxes.items(), key=lambda pair: pair[1].left if pair[1] else 1)
    data = {
        "id": item.photo,
        "file": addresses[0],
        "small": addresses[1],
        "poster" if item.is_video else "script": addresses[2],
        "shape": round(item.size[0] / item.size[1], 4),
        "seconds": item.seconds and max(1, round(item.seconds)),
        "heading": heading,
        "year": item.taken and item.taken.year,
        "date": item.taken and _date_text(PhotoDate(item.taken, item.precision)),
        "caption": item.caption,
        "people": [[person, *(round(side, 3) for side in box or ())] for person, box in people],
    }
    return {key: value for key, value in data.items() if value or key == "id"}


def _date_text(date: PhotoDate) -> str:
    return date._replace(precision=Precision.DAY).text if date.precision is Precision.SECOND else date.text


def _cover_rank(item: ExportItem) -> tuple[bool, bool, int, int]:
    """A wide photo with many people."""
    return not item.is_video, item.size[0] > item.size[1], len(item.tags), item.photo
