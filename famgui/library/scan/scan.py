"""One scan from start to end: look through the folders, read what changed, infer, and run the analysers."""

import shutil
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from famgui.catalog import live_photos, meta
from famgui.catalog.database import Catalog, plain_errors
from famgui.domain.reports import Changed, Finished, Phase, Progress, Report
from famgui.library.images.renditions import UNFINISHED_FOLDER
from famgui.library.moving_in.reading import settle
from famgui.library.places.places import Places
from famgui.library.scan import first_look, names
from famgui.library.scan.analysers import FINGERPRINT, MOST_SLOW_WORKERS, SHARPNESS, SHEETS, slow_analysers
from famgui.library.scan.analysing import analyse
from famgui.library.scan.family_files import read_family_files
from famgui.library.scan.jobs import Examine
from famgui.library.scan.lying import find_lying_faces
from famgui.library.scan.options import ScanOptions
from famgui.library.scan.pets import find_pets
from famgui.library.scan.pool import Pools
from famgui.library.scan.reading import FileReader
from famgui.library.scan.survey import survey, survey_arrivals
from famgui.library.scan.zones import lend_zones
from famgui.library.stacking.framing import drop_files
from famgui.library.stacking.update import update_stacks
from famgui.media.walk import describe

if TYPE_CHECKING:
    from famgui.library.inferring.runner import InferenceRunner


class Scan:
    def __init__(
        self, catalog: Catalog, inference: "Callable[[], InferenceRunner]", options: ScanOptions
    ) -> None:
        """`inference` is a function, so that the workers can start before its libraries are imported."""
        self._catalog, self._inference, self._options = catalog, inference, options
        self._pools = Pools(catalog.folder)
        self._reader = FileReader(catalog, inference, options, self._pools)

    def run(self) -> Generator[Report, None, None]:
        lock = FileLock(self._catalog.folder / "scan.lock", mode=0o600, thread_local=False)
        while not self._acquire(lock):
            yield Progress(Phase.WAITING)
        try:
            yield from self._scan()
        finally:
            self._pools.join()
            lock.release()

    def _acquire(self, lock: FileLock) -> bool:
        with plain_errors(self._catalog.folder):
            try:
                return bool(lock.acquire(timeout=0.2))
            except Timeout:
                return False

    def _scan(self) -> Iterator[Report]:
        catalog, reader, options = self._catalog, self._reader, self._options
        reader.refuse_too_many()
        yield Progress(Phase.LOOKING)
        found = survey_arrivals(catalog, options.arrivals) or (yield from survey(catalog, options.watched))
        yield Changed()
        jobs = [Examine(*each) for each in found.changed]
        stills = [job for job in jobs if not job.found.is_video]
        if is_large := options.watched and len(stills) >= first_look.FEWEST_FILES:
            yield from first_look.show_timeline(catalog, self._pools, stills)
            stills = first_look.family_first(catalog, stills)
        yield from reader.read(stills, found.deleted, videos=False)
        if is_large:
            first_look.replace_previews(catalog)
        if found.deleted:
            with catalog.writing() as db:
                drop_files(db, found.deleted)
        videos = list(dict.fromkeys([*(job for job in jobs if job.found.is_video), *self._mispaired()]))
        if videos and reader.files_read and options.watched:  # tapes can take hours, and the photos are ready
            yield from self._conclude(files_changed=True)
        yield from reader.read(sorted(videos, key=lambda job: job.found.size), found.deleted, videos=True)
        shutil.rmtree(catalog.folder / UNFINISHED_FOLDER, ignore_errors=True)
        yield from self._conclude(bool(found.deleted or found.absent or reader.files_read))
        yield from settle(catalog)
        yield from read_family_files(catalog, self._catch_up)
        yield Finished(reader.files_read, reader.files_skipped, found.left_out)
        later = self._run_slow_analysers()
        if first := next(later, None):
            yield first
            yield from later
            yield Finished(0, 0, found.left_out)

    def _conclude(self, files_changed: bool) -> Iterator[Report]:
        """Works out what follows from the files read so far."""
        if files_changed:
            with self._catalog.writing() as db:
                names.reconcile(db)
            lend_zones(self._catalog)
        Places(self._catalog).name_positions()
        yield from analyse(self._catalog, self._pools, FINGERPRINT, Phase.COMPARING)
        yield from update_stacks(self._catalog)
        yield Progress(Phase.INFERRING)
        self._inference().after_scan(self._options.method)
        yield Changed()

    def _catch_up(self) -> Iterator[Report]:
        """With the prints and faces that a family file added."""
        for are_videos in (False, True):
            yield from self._reader.read([], [], are_videos)
        yield from self._conclude(files_changed=False)

    def _run_slow_analysers(self) -> Iterator[Report]:
        may_download = self._options.may_download
        yield from find_pets(self._catalog, self._pools, may_download, lambda: self._inference().update())
        for analyser in (yield from slow_analysers(self._catalog, may_download)):
            yield from analyse(self._catalog, self._pools, analyser, Phase.ANALYSING, MOST_SLOW_WORKERS)
            with self._catalog.writing() as db:
                meta.put(db, meta.Key.EVENTS_STALE, 1)  # what photos show gives events their titles
            self._inference().update()
        if self._options.thorough:
            yield from analyse(self._catalog, self._pools, SHARPNESS, Phase.ANALYSING, MOST_SLOW_WORKERS)
            yield from analyse(self._catalog, self._pools, SHEETS, Phase.SHEETS, MOST_SLOW_WORKERS)
            yield from find_lying_faces(self._catalog, self._pools)
            self._inference().update()

    def _mispaired(self) -> Iterator[Examine]:
        with self._catalog.reading() as db:
            videos = live_photos.mispaired(db)
        for folder, path in videos:
            with suppress(OSError):
                yield Examine(folder, describe(Path(path)))
