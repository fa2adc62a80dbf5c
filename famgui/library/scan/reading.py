"""The longest part of a scan: the workers read files and find their faces, and the results are stored."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from famgui.catalog import assignments, indexed, meta, photos
from famgui.catalog.database import Catalog
from famgui.domain.errors import FamguiError
from famgui.domain.people import Method, ModelKind
from famgui.domain.reports import Changed, ModelsMissing, Phase, Report
from famgui.i18n import _
from famgui.inference.paper.limit import check_size
from famgui.library.scan.intake import Intake
from famgui.library.scan.jobs import Examine, Failure, FindFaces, Job, Result, Unfinished
from famgui.library.scan.models import choose_models
from famgui.library.scan.options import ScanOptions
from famgui.library.scan.pool import Pool, Pools
from famgui.library.scan.progress import Meter

if TYPE_CHECKING:
    from famgui.library.inferring.runner import InferenceRunner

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


class FileReader:
    def __init__(
        self, catalog: Catalog, inference: "Callable[[], InferenceRunner]", options: ScanOptions, pools: Pools
    ) -> None:
        self._catalog, self._inference, self._options, self._pools = catalog, inference, options, pools
        self._models: Path | None = None  # the folder of the full ones
        self._has_models = False
        self._next_inference = self._inference_pause = 0.0
        self.files_read = self.files_skipped = 0

    def read(self, jobs: list[Examine], deleted: list[int], videos: bool) -> Iterator[Report]:
        """Those files, and the stills or else the videos that these models have yet to analyse."""
        options = self._options
        if not jobs and options.models is None and not self._unanalysed(ModelKind.FULL, videos):
            return
        if not self._has_models:
            self._models = yield from choose_models(self._catalog, options.models, options.may_download)
            self._has_models = True
        while failure := (yield from self._try_models(jobs, deleted, videos)):
            message = _("The face models could not be started: {reason}.").format(reason=failure)
            if self._models is None:
                raise FamguiError(message)
            self._models = None
            yield ModelsMissing(message)

    def refuse_too_many(self) -> None:
        if self._options.method is Method.PAPER:
            with self._catalog.reading() as db:
                check_size(assignments.count(db))

    def _try_models(
        self, jobs: list[Examine], deleted: list[int], videos: bool
    ) -> Generator[Report, None, str | None]:
        """Returns the reason if they do not start."""
        kind = self._kind_to_keep()
        if not (total := len(jobs) + len(self._unanalysed(kind, videos))):
            self._adopt(kind)
            return None
        intake, meter = (
            Intake(self._catalog, deleted),
            Meter(Phase.VIDEOS if videos else Phase.READING, total),
        )
        with self._pools.open(self._models, total) as pool:
            if failure := pool.start_models():
                return failure
            self._adopt(kind)
            with self._catalog.reading() as db:
                self._put_off_inference(photos.count_read(db) * INFERENCE_SECONDS_A_PHOTO, at_least=0)
            for is_raw in (False, True):  # a RAW file joins its JPEG, so those go first
                yield from self._work(
                    pool, intake, meter, [job for job in jobs if job.found.is_raw == is_raw]
                )
                intake.store_postponed()
            yield from self._work(pool, intake, meter, list(intake.outdated))
            yield from self._work(pool, intake, meter, self._unanalysed(kind, videos))
        return None

    def _kind_to_keep(self) -> ModelKind | None:
        """None where the built-in models only stand in: a library never goes back to them unasked."""
        if self._models:
            return ModelKind.FULL
        with self._catalog.reading() as db:
            had_full = meta.get(db, meta.Key.MODELS) == ModelKind.FULL
        return None if had_full and self._options.models != ModelKind.BUILTIN else ModelKind.BUILTIN

    def _adopt(self, kind: ModelKind | None) -> None:
        if kind:
            with self._catalog.writing() as db:
                meta.put(db, meta.Key.MODELS, kind)

    def _unanalysed(self, kind: ModelKind | None, videos: bool) -> list[FindFaces]:
        with self._catalog.reading() as db:
            jobs = [FindFaces(*row) for row in indexed.unanalysed(db, kind)] if kind else []
        return [job for job in jobs if job.is_video == videos]

    def _work(self, pool: Pool, intake: Intake, meter: Meter, jobs: Sequence[Job]) -> Iterator[Report]:
        unstored: list[tuple[Job, Result]] = []
        due, left = 0.0, len(jobs)
        for finished in _in_turns(pool, jobs):
            unstored += finished
            left -= len(finished)
            self.files_read += sum(isinstance(job, Examine) for job, _result in finished)
            self.files_skipped += sum(isinstance(result, Failure) for _job, result in finished)
            progress = meter.advance(len(finished))
            if unstored and (time.monotonic() > due or not left):
                intake.store(unstored)
                unstored, due = [], time.monotonic() + STORE_EVERY
                self.refuse_too_many()
                self._inference().prepare()
                if self._options.watched and left:
                    self._infer_if_due(progress.seconds_left)
                yield Changed()
            yield progress

    def _infer_if_due(self, seconds_left: float | None) -> None:
        """Not shortly before the end, where inference runs anyway."""
        start = time.monotonic()
        if start > self._next_inference and (seconds_left is None or seconds_left > self._inference_pause):
            self._inference().update()
            self._put_off_inference(time.monotonic() - start, at_least=INFER_EVERY)

    def _put_off_inference(self, seconds_it_takes: float, at_least: float) -> None:
        self._inference_pause = max(at_least, seconds_it_takes / INFERENCE_SHARE)
        self._next_inference = time.monotonic() + self._inference_pause
