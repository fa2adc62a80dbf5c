"""Looks at the pictures in a shared file, in other processes, since a decoder may crash or hang on them."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from zipfile import ZipFile

import numpy as np
from pebble import ProcessExpired, ProcessPool
from simplejpeg import decode_jpeg

from famgui.catalog.indexed import Content
from famgui.domain.dates import to_seconds
from famgui.domain.errors import UnreadableFile
from famgui.domain.family_file import Matrix
from famgui.domain.picture import DateSource
from famgui.domain.relatives import Stage, Watcher
from famgui.i18n import _
from famgui.library.processes import SCAN_IMPORTS, cores, start_picture_worker, worker_context
from famgui.library.stacking import rules
from famgui.media import thumbnails
from famgui.media.metadata import read_metadata
from famgui.media.pictures import OpenPicture, open_picture, pixel_digest, read_file, reading_file
from famgui.media.versions import closeup
from famgui.media.versions.alignment import Alignment, align
from famgui.media.versions.comparison import compare
from famgui.media.versions.fingerprints import fingerprint
from famgui.media.versions.layout import is_plain
from famgui.media.versions.marks import has_marks
from famgui.media.versions.originals import Original
from famgui.media.video.reader import open_video
from famgui.media.walk import FoundFile

T = TypeVar("T")

MOST_WORKERS, QUEUED_PER_WORKER = 8, 8
SECONDS_A_FILE, PULSE_SECONDS = 600, 0.2
SAME_FRAME = 0.97  # the share of each of two pictures that the other shows


class Look(NamedTuple):
    content: Content
    fingerprint: bytes
    exposed: float | None  # by the camera's clock
    camera: str | None
    is_screenshot: bool


class Likely(NamedTuple):
    """One of the library's photos that looks like a picture in the file."""

    thumbnail: bytes
    fingerprint: bytes
    original: Original | None  # if it can be read now


_archive = lru_cache(maxsize=1)(ZipFile)


def look_at_picture(path: Path, name: str) -> Look:
    data = _archive(path).read(name)
    picture = open_picture(data, name)
    stated, _warnings = read_metadata(FoundFile(name, len(data), 0, (), 0, False), data, picture)
    exposed = to_seconds(stated.taken) if stated.taken and stated.date_source is DateSource.EXIF else None
    small = decode_jpeg(thumbnails.thumbnail(picture.pixels(thumbnails.THUMBNAIL_SIZE)))
    content = Content(pixel_digest(data, picture), picture.orientation or 1, 0, *picture.size)
    return Look(content, fingerprint(small), exposed, stated.camera, stated.is_screenshot)


def look_at_video(path: Path) -> Content:
    with reading_file(), open_video(path) as video:
        return Content(video.digest(), video.orientation, 0, *video.size, video.seconds, 0)


def lay_on(path: Path, name: str, candidates: Mapping[int, Likely]) -> dict[int, Matrix]:
    """Those of the library's photos that are this picture at any size, each with the way from this to it."""
    picture = open_picture(_archive(path).read(name), name)
    theirs = decode_jpeg(thumbnails.thumbnail(picture.pixels(thumbnails.THUMBNAIL_SIZE)))
    found, their_print = {}, fingerprint(theirs)
    for photo, (thumbnail, our_print, original) in candidates.items():
        ours = decode_jpeg(thumbnail)
        rough = align(their_print, our_print, theirs.shape[1::-1], ours.shape[1::-1])
        if (
            rough
            and (exact := compare(theirs, ours, rough))
            and min(exact.coverage, exact.inverse().coverage) >= SAME_FRAME
            and not rules.is_one_of_several(exact, theirs, ours)
            and not has_marks(theirs, ours, exact)
            and not (is_plain(theirs) and _differs_closely(picture, original, exact))
        ):
            found[photo] = tuple(exact.matrix[:2].ravel().tolist())
    return found


def _differs_closely(theirs: OpenPicture, ours: Original | None, alignment: Alignment) -> bool:
    """A plain picture may be a portrait before a wall, or a page that differs by one word."""
    if not ours:
        return True
    with reading_file():
        pixels = open_picture(read_file(ours.path), ours.path.name).pixels(closeup.SIDE)
    pixels = np.ascontiguousarray(thumbnails.turned(pixels, ours.turns))
    return not closeup.show_the_same(theirs.pixels(closeup.SIDE), pixels, alignment)


class Workers:
    """Started when they are first needed."""

    def __init__(self, watch: Watcher) -> None:
        self._watch = watch
        self._pool: ProcessPool | None = None

    def each(
        self,
        text: str,
        work: Callable[..., T],
        numbers: list[int],
        arguments: Callable[[int], tuple[Any, ...]],
    ) -> Iterator[tuple[int, T | UnreadableFile]]:
        if numbers and not self._pool:
            context = worker_context(SCAN_IMPORTS)
            workers = min(cores(), MOST_WORKERS, len(numbers))
            self._pool = ProcessPool(workers, initializer=start_picture_worker, context=context)
        running: deque[Future[T]] = deque()
        for done, number in enumerate(numbers):
            assert self._pool
            for ahead in numbers[done + len(running) : done + MOST_WORKERS * QUEUED_PER_WORKER]:
                running.append(self._pool.schedule(work, arguments(ahead), timeout=SECONDS_A_FILE))
            future = running.popleft()
            self._watch(stage := Stage(text, done, len(numbers)))
            while not wait([future], PULSE_SECONDS).done:
                self._watch(stage)
            try:
                yield number, future.result()
            except UnreadableFile as error:
                yield number, error
            except (ProcessExpired, TimeoutError):
                yield number, UnreadableFile(_("It crashed the decoder"))

    def stop(self) -> None:
        if self._pool:
            self._pool.stop()
            self._pool.join()


@contextmanager
def workers(watch: Watcher) -> Iterator[Workers]:
    started = Workers(watch)
    try:
        yield started
    finally:
        started.stop()
