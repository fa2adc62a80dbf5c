"""The steps of a scan that bring what other programs know."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import closing

from famgui.catalog import brought_albums, folders, meta, records
from famgui.catalog.database import Catalog
from famgui.domain.errors import UnreadableFile
from famgui.domain.moving_in import Record
from famgui.domain.reports import MovedIn, Notice, Phase, Progress, Report
from famgui.i18n import _
from famgui.library.moving_in.sources import Source, sources_in
from famgui.media.text import writable
from famgui.media.walk import Listing

BATCH = 4000  # records: a fifth of a second, which is as long as Pause and corrections wait
SCRATCH = "moving in"  # in the library


def read_catalogues(catalog: Catalog, listings: Mapping[int, Listing], notices: bool) -> Iterator[Report]:
    """Those that have changed. Without `notices`, their problems are only listed with those of files."""
    sources = sources_in(listings)
    for source in sources:
        with catalog.reading() as db:
            if records.state_of(db, source.path) == source.state:
                continue
        problems: list[str] = []
        state = None
        try:
            yield from _read(catalog, source, problems)
            state = source.state
        except (OSError, UnreadableFile) as error:
            if problems:  # it will be no better until it changes
                state = source.state
            else:
                message = _("The catalogue of {program} was not read: {reason}")
                reason = getattr(error, "strerror", None) or error
                problems.append(message.format(program=source.program.label, reason=reason))
        finally:
            shutil.rmtree(catalog.folder / SCRATCH, ignore_errors=True)
        problem = writable("; ".join(problems)) or None
        with catalog.writing() as db:
            is_new = source.folder in folders.paths(db) and records.note_source(
                db, source.path, source.folder, source.program, state, problem
            )
        if is_new and notices:
            yield Notice(f"{writable(source.path.name)}: {problem}.")
    with catalog.writing() as db:
        in_reach = [folder for folder, listing in listings.items() if listing.files or listing.catalogues]
        records.keep_sources(db, [source.path for source in sources], in_reach)


def _read(catalog: Catalog, source: Source, problems: list[str]) -> Iterator[Report]:
    paths: list[str] = []
    batch: list[tuple[str, Record]] = []
    total = 0

    def store() -> None:
        with catalog.writing(visible=False) as db:
            if source.folder in folders.paths(db):  # the user may have removed it meanwhile
                records.put_all(db, source.path, source.folder, batch)
        paths.extend(path for path, _record in batch)
        batch.clear()

    with closing(source.read(catalog.folder / SCRATCH, problems)) as steps:
        for step in steps:
            if isinstance(step, tuple):
                batch.append(step)
                if len(batch) < BATCH:
                    continue
                store()
            elif step:
                total = step
            yield Progress(Phase.MOVING_IN, min(len(paths), total), total)
    store()
    if paths or not problems:
        with catalog.writing(visible=False) as db:
            records.drop_deleted(db, source.path, paths)


def settle(catalog: Catalog) -> Iterator[Report]:
    """Makes the albums, and says what has come if that is news. Call it once versions are stacked."""
    with catalog.writing() as db:
        brought_albums.bring(db)
    with catalog.reading() as db:
        arrived, told = records.arrived(db), json.loads(meta.get(db, meta.Key.MOVED_IN, "{}"))
    now = {each.program: [each.photos, each.people, each.albums] for each in arrived}
    if now != told:
        with catalog.writing(visible=False) as db:
            meta.put(db, meta.Key.MOVED_IN, json.dumps(now))
    for each in arrived:
        before = told.get(each.program)
        if not before or any(new > old for new, old in zip(now[each.program], before, strict=True)):
            yield MovedIn(each, is_first=not before)
