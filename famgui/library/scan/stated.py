"""Stores what is stated of a file, by itself and by another program's catalogue."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from famgui.catalog import assignments, files, folders, indexed, photos, records
from famgui.catalog.database import Catalog
from famgui.catalog.files import FileEntry
from famgui.catalog.indexed import Content
from famgui.catalog.sql import Db
from famgui.domain.moving_in import Record
from famgui.domain.picture import Metadata
from famgui.domain.reports import Changed, Phase, Progress, Report
from famgui.library.places import gazetteer
from famgui.library.scan import names
from famgui.media.records import with_record
from famgui.media.regions import Frame
from famgui.media.walk import RAW_SUFFIXES, suffix_of

BATCH = 2000


def with_catalogue(db: Db, path: str, own: Metadata, photo: int, is_video: bool) -> Metadata:
    if (record := records.of_path(db, path)) is None:
        return own
    return with_record(own, record, None if is_video else _frame(indexed.content(db, photo)))


def _frame(content: Content) -> Frame:
    size = content.width, content.height
    return Frame(content.orientation, size[::-1] if content.turns % 2 else size)


def attach(db: Db, file: int, photo: int, turns: int, found: Metadata, is_motion: bool = False) -> None:
    files.attach(db, file, photo, turns, found, is_motion)
    if found.location and not found.position:
        files.set_place(db, file, _place_called(found.location))


@lru_cache(maxsize=4096)
def _place_called(location: str) -> int | None:
    """The narrowest place that the words leave no doubt about. Unknown parts are passed over."""
    parts = [part.strip() for part in location.split(",")][-4:]
    for start, name in enumerate(parts):
        wider = parts[start + 1 :]
        for around in (wider, wider[-1:]):
            if len(found := gazetteer.likeliest(", ".join([name, *around]))) == 1:
                return found[0].id
    return None


def show_absent(catalog: Catalog, absent: Sequence[tuple[int, str]]) -> Iterator[Report]:
    """Photos whose originals are only in the cloud, by photo folder and path. They show as offline."""
    for start in range(0, len(absent), BATCH):
        yield Progress(Phase.MOVING_IN, start, len(absent))
        with catalog.writing() as db:
            roots, noted, faces = folders.paths(db), [], list[int]()
            for folder, path in absent[start : start + BATCH]:
                if folder in roots and (record := records.of_path(db, path)):
                    photo = photos.at_path(db, path) or indexed.add_photo(db, _content(record))
                    content = indexed.content(db, photo)
                    # Without its time the file counts as changed, so it is read once it is there.
                    is_raw = suffix_of(path) in RAW_SUFFIXES
                    file = files.note(db, FileEntry(folder, path, 0, None, 0, is_raw, False), None)
                    has_faces = content.digest is not None and content.seconds is None
                    found = with_record(Metadata(), record, _frame(content) if has_faces else None)
                    attach(db, file, photo, content.turns, found)
                    faces += names.store(db, photo, file, content.turns, found.names)
                    noted.append(file)
            files.set_offline(db, noted, True)
            if faces:
                assignments.apply_corrections(db, faces)
            assignments.faces_changed(db, faces)
        yield Changed()


def _content(record: Record) -> Content:
    width, height = (max(1, int(side)) for side in record.size or (1, 1))
    frame = Frame.of_stored(record.own_orientation or 1, (width, height))
    return Content(None, frame.orientation, 0, *frame.upright_size, record.seconds)
