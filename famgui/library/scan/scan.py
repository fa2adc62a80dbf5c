"""One scan from start to end: look through the folders, read what changed, infer."""

import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from famgui.catalog import contents, files, meta, placements
from famgui.catalog.database import plain_errors
from famgui.domain.people import Method, ModelKind
from famgui.domain.reports import Changed, Finished, Phase, Progress, Report
from famgui.inference.paper.limit import check_size
from famgui.library.scan.intake import Intake
from famgui.library.scan.jobs import Describe, Examine, Failure, Job, Result
from famgui.library.scan.models import choose_models
from famgui.library.scan.pool import Pool
from famgui.library.scan.survey import survey

if TYPE_CHECKING:
    from famgui.library.library import Library

STORE_EVERY = 0.7  # seconds of work that a crash can cost
# While a window watches, people are worked out as photos arrive, in at most this share of the time.
THINKING_SHARE, THINK_EVERY = 0.1, 1.4
THINKING_SECONDS_A_PHOTO = 1e-5  # as measured at 100,000; the estimate until a scan has timed it


class Scan:
    def __init__(
        self,
        library: "Library",
        models: Path | str | None,
        method: Method | None = None,
        watched: bool = False,
        may_download: bool = True,
    ) -> None:
        self._library, self._catalog = library, library.catalog
        self._models, self._method = models, method
        self._watched, self._may_download = watched, may_download
        self._read = self._skipped = self._done = self._total = 0
        self._began: float | None = None
        self._next_thought = 0.0

    def run(self) -> Generator[Report, None, None]:
        lock = FileLock(self._library.folder / "scan.lock", mode=0o600, thread_local=False)
        while not self._acquire(lock):
            yield Progress(Phase.WAITING)
        try:
            with ExitStack() as self._afterwards:
                yield from self._scan()
        finally:
            lock.release()

    def _acquire(self, lock: FileLock) -> bool:
        with plain_errors(self._library.folder):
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
        models, kind = None, self._library.browse.models()
        if jobs or self._models is not None or self._undescribed(ModelKind.FULL):
            models = yield from choose_models(self._catalog, self._models, self._may_download)
            kind = self._adopt(ModelKind.FULL if models else ModelKind.BUILTIN)
        self._total = len(jobs) + len(self._undescribed(kind))
        if self._total:
            intake = Intake(self._catalog, found.deleted)
            thought = self._library.browse.photo_count() * THINKING_SECONDS_A_PHOTO
            self._next_thought = time.monotonic() + thought / THINKING_SHARE
            with self._pool(models) as pool:
                # A RAW file joins its JPEG, so those go first.
                for is_raw in (False, True):
                    yield from self._work(pool, intake, [job for job in jobs if job.found.is_raw == is_raw])
                again = self._undescribed(kind)
                self._total = self._done + len(again)
                yield from self._work(pool, intake, again)
        if found.deleted:
            with self._catalog.writing() as db:
                files.drop(db, found.deleted)
                placements.mark_pending(db, [placements.NO_FACE], said=False)
        yield Progress(Phase.INFERRING)
        self._library.thinker.settle(self._method)
        yield Changed()
        yield Finished(self._read, self._skipped, found.left_out)

    def _refuse_too_many(self) -> None:
        if self._method is Method.PAPER:
            with self._catalog.reading() as db:
                check_size(placements.count(db))

    def _adopt(self, kind: ModelKind) -> ModelKind | None:
        """None where the built-in models only stand in: a library never goes back to them unasked."""
        if self._library.browse.models() is ModelKind.FULL and kind is ModelKind.BUILTIN and not self._models:
            return None
        with self._catalog.writing() as db:
            meta.put(db, meta.Key.MODELS, kind)
        return kind

    def _undescribed(self, kind: ModelKind | None) -> list[Describe]:
        with self._catalog.reading() as db:
            return [Describe(*row) for row in contents.undescribed(db, kind)] if kind else []

    @contextmanager
    def _pool(self, models: Path | None) -> Iterator[Pool]:
        pool = Pool(self._library.folder, models, self._total)
        self._afterwards.callback(pool.join)
        try:
            yield pool
        finally:
            pool.stop()

    def _work(self, pool: Pool, intake: Intake, jobs: Sequence[Job]) -> Iterator[Report]:
        unstored: list[tuple[Job, Result]] = []
        due, end = 0.0, self._done + len(jobs)
        for finished in pool.results(jobs):
            unstored += finished
            self._count(finished)
            if unstored and (time.monotonic() > due or self._done == end):
                intake.store(unstored)
                unstored, due = [], time.monotonic() + STORE_EVERY
                self._refuse_too_many()
                self._think_meanwhile()
                yield Changed()
            yield self._progress()

    def _count(self, finished: list[tuple[Job, Result]]) -> None:
        if finished and self._began is None:
            import_module("famgui.library.thinking")  # now, since later the other cores would stand idle
            self._began = time.monotonic()  # so that starting the workers does not skew the estimate
        self._done += len(finished)
        self._read += sum(isinstance(job, Examine) for job, _result in finished)
        self._skipped += sum(isinstance(result, Failure) for _job, result in finished)

    def _think_meanwhile(self) -> None:
        if self._watched and self._done < self._total and (start := time.monotonic()) > self._next_thought:
            self._library.think()
            self._next_thought = start + max(THINK_EVERY, (time.monotonic() - start) / THINKING_SHARE)

    def _progress(self) -> Progress:
        spent = time.monotonic() - self._began if self._began else 0
        left = spent / self._done * (self._total - self._done) if spent > 2 else None
        return Progress(Phase.READING, self._done, self._total, left)
