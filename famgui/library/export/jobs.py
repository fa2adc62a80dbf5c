"""The work for one photo of an export, and the processes that do it."""

import shutil
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from pebble import ProcessExpired, ProcessPool

from famgui.domain.errors import UnreadableFile
from famgui.domain.exports import ExportItem
from famgui.i18n import _
from famgui.library.processes import (
    EXPORT_IMPORTS,
    cores,
    start_picture_worker,
    worker_context,
)
from famgui.media import zips
from famgui.media.pictures import reading_file

FEW_JOBS = 12  # up to here, starting the workers takes longer than the work
MOST_WORKERS = 16  # each holds a decoded picture
QUEUED_PER_WORKER = 8
PULSE_SECONDS = 0.2
RECIPE = 2  # raise it when copies that were made before must be made again


class Output(NamedTuple):
    """Finished files that belong side by side under one stem, such as a picture and its sidecar."""

    folders: tuple[str, ...]
    stem: str
    files: dict[str, Path]  # by suffix, in the order in which they should arrive


@dataclass(frozen=True)
class Job:
    item: ExportItem
    folders: tuple[tuple[str, ...], ...]  # all that its outputs go into
    recipe: str  # differs whenever the outputs would, for the same original
    make: Callable[[Path], list[Output]]  # given a folder to work in; must be picklable
    settings: dict[str, Any] = field(default_factory=dict)  # what it takes to plan the job again
    side: int | None = None  # the longest that its picture may be


Result = list[Output] | UnreadableFile


def results(jobs: Sequence[Job], scratch: Path) -> Generator[Result | None, None, None]:
    """In the order of the jobs, with None several times a second while one takes long."""
    if len(jobs) <= FEW_JOBS and not any(job.item.is_video for job in jobs):
        yield from (_do(job, scratch / str(number)) for number, job in enumerate(jobs))
        return
    workers = min(cores(), MOST_WORKERS, len(jobs))
    pool = ProcessPool(workers, initializer=start_picture_worker, context=worker_context(EXPORT_IMPORTS))
    running: deque[Future[Result]] = deque()
    try:
        for done in range(len(jobs)):
            for number in range(done + len(running), min(done + workers * QUEUED_PER_WORKER, len(jobs))):
                running.append(pool.schedule(_do, (jobs[number], scratch / str(number))))
            while (result := _awaited(running[0])) is None:
                yield None
            running.popleft()
            yield result
    finally:
        pool.stop()
        pool.join()


def _awaited(future: Future[Result]) -> Result | None:
    try:
        return future.result(PULSE_SECONDS)
    except TimeoutError:
        return None
    except ProcessExpired:
        return UnreadableFile(_("It crashed the decoder"))


def _do(job: Job, folder: Path) -> Result:
    folder.mkdir()
    try:
        with reading_file():
            status = zips.stat(job.item.source)
        # A changed file may show other people now.
        if job.item.scanned not in (None, (status.st_size, status.st_mtime_ns)):
            raise UnreadableFile(_("It is new or has changed since the last scan. Scan, and export again"))
        return job.make(folder)
    except UnreadableFile as error:
        shutil.rmtree(folder)
        return error
