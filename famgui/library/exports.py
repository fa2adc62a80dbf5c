"""Chooses what an export holds: only the names and roles that the user gave or accepted."""

from collections import defaultdict
from collections.abc import Generator
from pathlib import Path, PurePath

from famgui.catalog import assignments, events, folders, people, photos, search
from famgui.catalog.database import Catalog
from famgui.catalog.sql import Db
from famgui.domain.errors import Refused
from famgui.domain.exports import ExportFormat, ExportItem, ExportProgress, ExportReport, ExportTag, Layout
from famgui.domain.people import Person
from famgui.domain.query import Query
from famgui.domain.reports import ExportPreview
from famgui.i18n import _


def _goes_out(person: Person) -> bool:
    return not person.hidden and bool(person.name or (person.role_confirmed and person.role))


class Exports:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def preview(self, query: Query) -> ExportPreview:
        with self._catalog.reading() as db:
            ids = search.timeline(db, query).ids
            guessed = assignments.guesses_in(db, ids)
            known = [person for person in people.read(db, guessed) if _goes_out(person)]
            return ExportPreview(
                photos=len(ids),
                guessed_faces=sum(guessed[person.id] for person in known),
                guessed_roles=sum(bool(person.role) and not person.role_confirmed for person in known),
                offline=photos.count_offline(db, ids),
            )

    def run(
        self, query: Query, destination: Path, format_: ExportFormat, layout: Layout, title: str = ""
    ) -> Generator[ExportProgress | ExportReport, None, None]:
        """Closing the generator cancels the export."""
        from famgui.library.export.writer import write_export

        destination = destination.expanduser().resolve()
        with self._catalog.reading() as db:
            if format_ in (ExportFormat.COPIES, ExportFormat.WEB):
                _refuse_inside_albums(db, destination)
            items = _items(db, search.timeline(db, query).ids[::-1])
        if not items:
            raise Refused(_("No photos match, so there is nothing to export."))
        yield from write_export(items, destination, format_, layout, title)


def _refuse_inside_albums(db: Db, destination: Path) -> None:
    for album in folders.paths(db).values():
        if destination.is_relative_to(album.resolve()):
            message = _(
                "{folder} is one of your photo folders, which famgui never writes to. "
                "Choose a place outside it."
            )
            raise Refused(message.format(folder=album))


def _items(db: Db, ids: list[int]) -> list[ExportItem]:
    everyone, titles = people.read(db), events.titles(db)
    known = {person.id: person for person in everyone if _goes_out(person)}
    tags: dict[int, list[ExportTag]] = defaultdict(list)
    boxed = set()
    for face in assignments.in_photos(db, ids):
        if face.confirmed and (who := known.get(face.person or 0)):
            tags[face.photo].append(
                ExportTag(who.name or "", who.role if who.role_confirmed else None, face.box)
            )
            boxed.add((face.photo, who.id))
    for photo, person in sorted(set(people.mentions(db)) - boxed):
        if who := known.get(person):
            tags[photo].append(ExportTag(who.name or "", who.role if who.role_confirmed else None))

    withheld = people.withheld(db).hidden
    found, several = photos.read(db, ids), len(folders.paths(db)) > 1
    return [
        ExportItem(
            source=photo.path,
            relative=PurePath(photo.folder.name if several else "", photo.path.relative_to(photo.folder)),
            taken=photo.taken,
            date_corrected=photo.date_corrected,
            caption=photo.caption,
            event=titles.get(photo.event or 0) or None,
            turns=photo.turns,
            tags=tuple(tags[photo.id]),
            withheld=withheld,
        )
        for photo in map(found.__getitem__, ids)
    ]
