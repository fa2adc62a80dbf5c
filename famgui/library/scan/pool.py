"""One worker process a core."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, TypeVar

from pebble import ProcessExpired, ProcessPool

from famgui.i18n import _
from famgui.library.processes import SCAN_IMPORTS, cores, start_as_child, worker_context
from famgui.library.scan.jobs import Failure, FindLying, FindPets, Job, Result, StartModels

if TYPE_CHECKING:
    from famgui.library.scan.lying_worker import LyingWorker
    from famgui.library.scan.pets_worker import PetsWorker
    from famgui.library.scan.worker import Worker

SECONDS_A_FILE = 120
MOST_WORKERS = 16
# Enough for the workers to go on while the scan stores results and infers.
QUEUED_A_WORKER = 64
PULSE_SECONDS = 0.2

AnyJob = TypeVar("AnyJob", bound=Job | FindLying | FindPets)


@cache
def _worker(library: Path, models: Path | None) -> "Worker":
    from famgui.library.scan.worker import Worker  # door: only workers need the decoders and models

    return Worker(library, models)


@cache
def _lying_worker(library: Path, models: Path | None) -> "LyingWorker":
    from famgui.library.scan.lying_worker import LyingWorker  # door: as above

    return LyingWorker(library, models)


@cache
def _pets_worker(library: Path, models: Path) -> "PetsWorker":
    from famgui.library.scan.pets_worker import PetsWorker  # door: as above

    return PetsWorker(library, models)


def _do(library: Path, models: Path | None, job: Job | FindLying | FindPets) -> Result:
    if isinstance(job, FindPets):
        return _pets_worker(library, models).do(job)
    if isinstance(job, FindLying):
        return _lying_worker(library, models).do(job)
    return _worker(library, models).do(job)


class Pool:
    def __init__(self, library: Path, models: Path | None, jobs: int) -> None:
        self._arguments = library, models
        self._size = max(1, min(cores(), MOST_WORKERS, jobs))
        self._pool = ProcessPool(self._size, initializer=start_as_child, context=worker_context(SCAN_IMPORTS))
        # Pebble ends its workers only when joined, and until then each holds its models in memory.
        self._ending = Thread(target=self._pool.join, daemon=True)

    def start_models(self) -> str | None:
        """Returns the reason if they do not start."""
        futures = [self._submit(StartModels(worker)) for worker in range(self._size)]
        error = futures[0].exception()
        return (str(error) or type(error).__name__) if error else None

    def results(self, jobs: Iterable[AnyJob]) -> Iterator[list[tuple[AnyJob, Result]]]:
        """What has finished, in the order of the jobs, several times a second. So a list may be empty."""
        waiting = iter(jobs)
        running: dict[AnyJob, Future[Result]] = {}
        retried: set[AnyJob] = set()
        while True:
            for job in islice(waiting, self._size * QUEUED_A_WORKER - len(running)):
                running[job] = self._submit(job)
            if not running:
                return
            wait(list(islice(running.values(), 1)), PULSE_SECONDS)
            finished = []
            for job, future in list(running.items()):
                if not future.done():
                    break
                # Once could be the system short of memory; twice is the file.
                if isinstance(future.exception(), ProcessExpired) and job not in retried:
                    retried.add(job)
                    running[job] = self._submit(job)
                    break
                finished.append((job, _outcome(running.pop(job))))
            yield finished

    def _submit(self, job: Job | FindLying | FindPets) -> Future[Result]:
        return self._pool.schedule(_do, (*self._arguments, job), timeout=SECONDS_A_FILE)

    def stop(self) -> None:
        """Returns at once; the workers end within a tenth of a second."""
        self._pool.stop()
        self._ending.start()

    def join(self) -> None:
        self._ending.join()


class Pools:
    """Those of one scan. Each stops when its work is done, and the scan waits for them only at its end."""

    def __init__(self, library: Path) -> None:
        self._library = library
        self._stopped: list[Pool] = []

    @contextmanager
    def open(self, models: Path | None, jobs: int) -> Iterator[Pool]:
        pool = Pool(self._library, models, jobs)
        try:
            yield pool
        finally:
            pool.stop()
            self._stopped.append(pool)

    def join(self) -> None:
        for pool in self._stopped:
            pool.join()


def _outcome(future: Future[Result]) -> Result:
    match error := future.exception():
        case None:
            return future.result()
        case TimeoutError():
            return Failure(_("Reading it took more than {limit} seconds").format(limit=SECONDS_A_FILE))
        case ProcessExpired():
            return Failure(_("It crashed the picture decoder"))
    return Failure(_("It could not be read: {reason}").format(reason=repr(error)))
