"""One scan from start to end: look through the folders, read what changed, infer, and run the analysers."""

import shutil
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from famgui.catalog import analyses, assignments, contents, files, live_photos, meta, photos
from famgui.catalog.database import Catalog, plain_errors
from famgui.domain.errors import FamguiError
from famgui.domain.people import Method, ModelKind
from famgui.domain.reports import Changed, Finished, ModelsMissing, Phase, Progress, Report
from famgui.i18n import _
from famgui.inference.paper.limit import check_size
from famgui.library.places.places import Places
from famgui.library.scan import names
from famgui.library.scan.analysers import FINGERPRINT, slow_analysers
from famgui.library.scan.intake import Intake
from famgui.library.scan.jobs import (
    UNFINISHED_FOLDER,
    Analyse,
    Analyser,
    Examine,
    Failure,
    FindFaces,
    Job,
    Result,
    Unfinished,
)
from famgui.library.scan.models import choose_models
from famgui.library.scan.pool import Pool
from famgui.library.scan.progress import Meter
from famgui.library.scan.survey import Survey, survey
from famgui.library.stacking.update import update_stacks
from famgui.media.walk import describe

if TYPE_CHECKING:
    from famgui.library.inferring import InferenceRunner

STORE_EVERY = 0.7  # seconds of work that a crash can cost
# While a window watches, people are worked out as photos arrive, in at most this share of the time.
INFERENCE_SHARE, INFER_EVERY = 0.1, 1.4
INFERENCE_SECONDS_A_PHOTO = 1e-5  # as measured at 100,000; the estimate until a scan has timed it


def _in_turns(pool: Pool, jobs: Sequence[Job]) -> Iterator[list[tuple[Job, Result]]]:
    """Like `pool.results`, but a job that is unfinished goes to the back of the queue."""
    while jobs:
        again = []
        for results in pool.results(jobs):
            again += [job for job, result in results if isinstance(result, Unfinished)]
            yield [(job, result) for job, result in results if not isinstance(result, Unfinished)]
        jobs = again


class Scan:
    def __init__(
        self,
        catalog: Catalog,
        inference: "Callable[[], InferenceRunner]",
        models: Path | str | None,
        method: Method | None,
        watched: bool,
        may_download: bool,
    ) -> None:
        """`inference` is a function, so that the workers can start before its libraries are imported."""
        self._catalog, self._inference = catalog, inference
        self._models, self._method = models, method
        self._watched, self._may_download = watched, may_download
        self._chosen: Path | None = None  # the models' folder
        self._has_chosen = False
        self._read = self._skipped = 0
        self._next_inference = 0.0
        self._afterwards = ExitStack()

    def run(self) -> Generator[Report, None, None]:
        lock = FileLock(self._catalog.folder / "scan.lock", mode=0o600, thread_local=False)
        while not self._acquire(lock):
            yield Progress(Phase.WAITING)
        try:
            with self._afterwards:
                yield from self._scan()
        finally:
            lock.release()

    def _acquire(self, lock: FileLock) -> bool:
        with plain_errors(self._catalog.folder):
            try:
                return bool(lock.acquire(timeout=0.2))
            except Timeout:
                return False

    def _scan(self) -> Iterator[Report]:
        self._refuse_too_many()
        yield Progress(Phase.LOOKING)
        found = survey(self._catalog)
        yield Changed()
        jobs = [Examine(*each) for each in found.changed]
        yield from self._find_faces([job for job in jobs if not job.found.is_video], found, videos=False)
        if found.deleted:
            with self._catalog.writing() as db:
                files.drop(db, found.deleted)
                assignments.mark_pending(db, [assignments.NO_FACE], corrected=False)
        videos = list(dict.fromkeys([*(job for job in jobs if job.found.is_video), *self._mispaired()]))
        if videos and self._read and self._watched:  # tapes can take hours, and the photos are ready now
            yield from self._conclude(found)
        yield from self._find_faces(sorted(videos, key=lambda job: job.found.size), found, videos=True)
        shutil.rmtree(self._catalog.folder / UNFINISHED_FOLDER, ignore_errors=True)
        yield from self._conclude(found)
        yield Finished(self._read, self._skipped, found.left_out)
        for analyser in (yield from slow_analysers(self._catalog, self._may_download)):
            if (yield from self._analyse(analyser, Phase.ANALYSING)):
                yield Finished(0, 0, found.left_out)

    def _conclude(self, found: Survey) -> Iterator[Report]:
        """Works out what follows from the files read so far."""
        if found.deleted or self._read:
            with self._catalog.writing() as db:
                names.reconcile(db)
        Places(self._catalog).name_positions()
        yield from self._analyse(FINGERPRINT, Phase.COMPARING)
        yield from update_stacks(self._catalog)
        yield Progress(Phase.INFERRING)
        self._inference().after_scan(self._method)
        yield Changed()

    def _mispaired(self) -> Iterator[Examine]:
        with self._catalog.reading() as db:
            videos = live_photos.mispaired(db)
        for folder, path in videos:
            with suppress(OSError):
                yield Examine(folder, describe(Path(path)))

    def _refuse_too_many(self) -> None:
        if self._method is Method.PAPER:
            with self._catalog.reading() as db:
                check_size(assignments.count(db))

    @contextmanager
    def _pool(self, models: Path | None, jobs: int) -> Iterator[Pool]:
        pool = Pool(self._catalog.folder, models, jobs)
        self._afterwards.callback(pool.join)
        try:
            yield pool
        finally:
            pool.stop()

    # Faces

    def _find_faces(self, jobs: list[Examine], found: Survey, videos: bool) -> Iterator[Report]:
        """In the stills or in the videos: those files, and the ones that other models analysed."""
        if not jobs and self._models is None and not self._unanalysed(ModelKind.FULL, videos):
            return
        if not self._has_chosen:
            self._chosen = yield from choose_models(self._catalog, self._models, self._may_download)
            self._has_chosen = True
        failure = yield from self._work_with(self._chosen, jobs, found, videos)
        if failure and self._chosen:
            self._chosen = None
            yield ModelsMissing(_("The face models could not be started: {reason}.").format(reason=failure))
            failure = yield from self._work_with(None, jobs, found, videos)
        if failure:
            raise FamguiError(_("The face models could not be started: {reason}.").format(reason=failure))

    def _work_with(
        self, models: Path | None, jobs: list[Examine], found: Survey, videos: bool
    ) -> Generator[Report, None, str | None]:
        """Returns the reason if those models do not start."""
        kind = self._kind_to_keep(ModelKind.FULL if models else ModelKind.BUILTIN)
        if not (total := len(jobs) + len(self._unanalysed(kind, videos))):
            self._adopt(kind)
            return None
        intake, meter = Intake(self._catalog, found.deleted), Meter(Phase.READING, total)
        with self._pool(models, total) as pool:
            if failure := pool.start_models(meanwhile=self._inference):
                return failure
            self._adopt(kind)
            with self._catalog.reading() as db:
                self._put_off_inference(photos.count(db) * INFERENCE_SECONDS_A_PHOTO, at_least=0)
            for is_raw in (False, True):  # a RAW file joins its JPEG, so those go first
                yield from self._work(
                    pool, intake, meter, [job for job in jobs if job.found.is_raw == is_raw]
                )
                intake.store_postponed()
            yield from self._work(pool, intake, meter, list(intake.outdated))
            yield from self._work(pool, intake, meter, self._unanalysed(kind, videos))
        return None

    def _kind_to_keep(self, kind: ModelKind) -> ModelKind | None:
        """None where the built-in models only stand in: a library never goes back to them unasked."""
        with self._catalog.reading() as db:
            had_full = meta.get(db, meta.Key.MODELS) == ModelKind.FULL
        return None if had_full and kind is ModelKind.BUILTIN and self._models != ModelKind.BUILTIN else kind

    def _adopt(self, kind: ModelKind | None) -> None:
        if kind:
            with self._catalog.writing() as db:
                meta.put(db, meta.Key.MODELS, kind)

    def _unanalysed(self, kind: ModelKind | None, videos: bool) -> list[FindFaces]:
        with self._catalog.reading() as db:
            jobs = [FindFaces(*row) for row in contents.unanalysed(db, kind)] if kind else []
        return [job for job in jobs if job.is_video == videos]

    def _work(self, pool: Pool, intake: Intake, meter: Meter, jobs: Sequence[Job]) -> Iterator[Report]:
        unstored: list[tuple[Job, Result]] = []
        due, left = 0.0, len(jobs)
        for finished in _in_turns(pool, jobs):
            unstored += finished
            left -= len(finished)
            self._read += sum(isinstance(job, Examine) for job, _result in finished)
            self._skipped += sum(isinstance(result, Failure) for _job, result in finished)
            if unstored and (time.monotonic() > due or not left):
                intake.store(unstored)
                unstored, due = [], time.monotonic() + STORE_EVERY
                self._refuse_too_many()
                if self._watched and left and (start := time.monotonic()) > self._next_inference:
                    self._inference().update()
                    self._put_off_inference(time.monotonic() - start, at_least=INFER_EVERY)
                yield Changed()
            yield meter.advance(len(finished))

    def _put_off_inference(self, seconds_it_takes: float, at_least: float) -> None:
        self._next_inference = time.monotonic() + max(at_least, seconds_it_takes / INFERENCE_SHARE)

    # The other analysers

    def _analyse(self, analyser: Analyser, phase: Phase) -> Generator[Report, None, bool]:
        """Returns whether there was anything to do."""
        with self._catalog.reading() as db:
            waiting = analyses.waiting(db, analyser.name, analyser.version, analyser.states)
        if not waiting:
            return False
        starts = range(0, len(waiting), analyser.batch)
        jobs = [Analyse(analyser, tuple(waiting[start : start + analyser.batch])) for start in starts]
        meter = Meter(phase, len(waiting))
        with self._pool(None, len(jobs)) as pool:
            for finished in pool.results(jobs):
                results: list[tuple[int, bytes | None]] = []
                for job, result in finished:
                    assert isinstance(job, Analyse)
                    if isinstance(result, Failure):
                        raise FamguiError(
                            _("The photos could not be analysed. {reason}").format(reason=result.reason)
                        )
                    assert isinstance(result, list)
                    results += zip(job.photos, result, strict=True)
                if results:
                    with self._catalog.writing(visible=False) as db:
                        analyses.store(db, analyser.name, analyser.version, results)
                yield meter.advance(len(results))
        return True
