"""Puts many new files in the timeline by their headers alone, and orders the slow work that follows."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from famgui.catalog import changes, details, files, folders, indexed
from famgui.catalog.database import Catalog
from famgui.catalog.indexed import Content
from famgui.domain.reports import Change, Changed, Phase, Report
from famgui.library.scan import stated
from famgui.library.scan.jobs import Examine, LookAt
from famgui.library.scan.pool import Pools
from famgui.library.scan.progress import Meter
from famgui.library.scan.survey import entry

if TYPE_CHECKING:
    from famgui.media.glance import Glance

FEWEST_FILES = 200  # fewer are read whole within seconds
FILES_A_JOB = 250
STORE_EVERY = 1.5  # seconds
# Every SAMPLE_STEP-th of the SAMPLED newest photos is read first, to find today's family on many days.
SAMPLED, SAMPLE_STEP = 12_000, 8


def show_timeline(catalog: Catalog, pools: Pools, jobs: Sequence[Examine]) -> Iterator[Report]:
    with catalog.reading() as db:
        known = files.known(db)
    new = [job for job in jobs if job.found.path not in known]
    batches = [LookAt(tuple(new[start : start + FILES_A_JOB])) for start in range(0, len(new), FILES_A_JOB)]
    meter, due = Meter(Phase.LOOKING, len(new)), 0.0
    unstored: list[tuple[Examine, Glance | None]] = []
    with pools.open(None, len(batches)) as pool:
        for finished in pool.results(batches):
            for batch, glances in finished:
                # A batch that failed is left to the reading of each file, which finds the one to blame.
                if isinstance(batch, LookAt) and isinstance(glances, dict):
                    unstored += ((job, glances[job.found.path]) for job in batch.jobs)
                    yield meter.advance(len(batch.jobs))
            if unstored and time.monotonic() > due:
                _store(catalog, unstored)
                unstored, due = [], time.monotonic() + STORE_EVERY
                yield Changed()
            yield meter.advance(0)
    _store(catalog, unstored)
    yield Changed()


def _store(catalog: Catalog, glances: Iterable[tuple[Examine, "Glance | None"]]) -> None:
    """Each becomes a photo without a digest, until its file is read whole."""
    with catalog.writing() as db:
        roots, added = folders.paths(db), []
        excluded = tuple(f"{path}{os.sep}" for path in folders.excluded(db))
        for job, glance in glances:
            if glance and job.folder in roots and not job.found.path.startswith(excluded):
                added.append(
                    photo := indexed.add_photo(db, Content(None, glance.orientation, 0, *glance.size))
                )
                # Without its time the file counts as changed, so a scan that is cut short still reads it.
                file = files.note(db, entry(job.folder, job.found)._replace(modified=None), None)
                found = stated.with_catalogue(db, job.found.path, glance.metadata, photo, is_video=False)
                stated.attach(db, file, photo, 0, found)
        details.refresh(db, added)


def family_first(catalog: Catalog, jobs: Sequence[Examine]) -> list[Examine]:
    """A sample of the newest, then the rest from newest to oldest, and screenshots last."""
    with catalog.reading() as db:
        rank = {path: at for at, path in enumerate(files.unread(db))}
    ordered = sorted(jobs, key=lambda job: rank.get(job.found.path, len(rank)))
    return list(dict.fromkeys([*ordered[:SAMPLED:SAMPLE_STEP], *ordered]))


def replace_previews(catalog: Catalog) -> None:
    """Has the window drop the cameras' small previews, now that the thumbnails are there."""
    with catalog.writing() as db:
        changes.note(db, Change.PICTURES)
