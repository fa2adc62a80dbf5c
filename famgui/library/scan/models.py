"""Which face models a scan uses."""

import os
from collections.abc import Generator
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from threading import Thread

from famgui.catalog import meta
from famgui.catalog.database import Catalog
from famgui.domain.errors import ModelsUnavailable
from famgui.domain.people import ModelKind
from famgui.domain.reports import ModelsMissing, Phase, Progress, Report
from famgui.vision.download import cached_models, obtain_models

PULSE_SECONDS = 0.2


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
        return (yield from _download())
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


def _download() -> Generator[Report, None, Path]:
    """In a thread, so that the scan can report on it and be paused."""
    latest, result = [Progress(Phase.DOWNLOADING)], Future[Path]()

    def fetch() -> None:
        try:
            result.set_result(
                obtain_models(None, lambda *counts: latest.append(Progress(Phase.DOWNLOADING, *counts)))
            )
        except Exception as error:  # whatever the network's libraries raise, the scan carries on
            result.set_exception(ModelsUnavailable(str(error)))

    Thread(target=fetch, daemon=True).start()
    while not result.done():
        yield latest[-1]
        wait([result], PULSE_SECONDS)
    return result.result()
