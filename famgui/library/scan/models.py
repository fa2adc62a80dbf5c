"""Which face models a scan uses, and getting models ready without holding it up."""

import os
from collections.abc import Callable, Generator
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import TypeVar

from famgui.catalog import meta
from famgui.catalog.database import Catalog
from famgui.domain.errors import ModelsUnavailable
from famgui.domain.people import ModelKind
from famgui.domain.reports import ModelsMissing, Phase, Progress, Report
from famgui.vision.download import FACE_MODELS, ModelSet, OnProgress, cached_models, obtain_models

PULSE_SECONDS = 0.2

T = TypeVar("T")


def choose_models(
    catalog: Catalog, asked: Path | str | None, may_download: bool
) -> Generator[Report, None, Path | None]:
    """The folder of the full models, or None for the built-in ones. A folder that was asked for is kept."""
    if asked == ModelKind.BUILTIN:
        return None
    if asked is not None:
        folder = obtain_models(Path(asked).expanduser().resolve())
        with catalog.writing(visible=False) as db:
            meta.put(db, meta.Key.MODELS_FOLDER, os.fsencode(folder))
        return folder
    if (at_hand := models_at_hand(catalog)) or not may_download:
        return at_hand
    try:
        return (yield from download(FACE_MODELS))
    except ModelsUnavailable as error:
        yield ModelsMissing(str(error))
        return None


def models_at_hand(catalog: Catalog) -> Path | None:
    """The full models, if they need no download."""
    with catalog.reading() as db:
        remembered = meta.get(db, meta.Key.MODELS_FOLDER)
    with suppress(ModelsUnavailable):
        if remembered:
            return obtain_models(Path(os.fsdecode(remembered)))
    return cached_models()


def download(models: ModelSet) -> Generator[Report, None, Path]:
    return in_background(Phase.DOWNLOADING, lambda progress: obtain_models(None, progress, models))


def in_background(phase: Phase, work: Callable[[OnProgress], T]) -> Generator[Report, None, T]:
    """Gets models ready in a thread, so that the scan can report on it, and pausing the scan stops it."""
    latest, result, dropped = Progress(phase), Future[T](), Event()

    def note(done: int, total: int) -> None:
        nonlocal latest
        if dropped.is_set():
            raise CancelledError
        latest = Progress(phase, done, total)

    def run() -> None:
        try:
            result.set_result(work(note))
        except Exception as error:  # whatever the network or the runtime raises, the scan carries on
            result.set_exception(ModelsUnavailable(str(error)))

    Thread(target=run, daemon=True).start()
    try:
        while not result.done():
            yield latest
            wait([result], PULSE_SECONDS)
    finally:
        dropped.set()
    return result.result()
