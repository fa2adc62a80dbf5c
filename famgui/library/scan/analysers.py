"""The analysers besides that of faces. Each is run, resumed and redone by itself."""

import os
from collections.abc import Callable, Generator
from functools import cache, partial
from pathlib import Path

import numpy as np

from famgui.catalog import analyses, content_analysis, culling, prints, versions
from famgui.catalog.database import Catalog
from famgui.catalog.details import PhotoState
from famgui.domain.errors import ModelsUnavailable
from famgui.domain.reports import FeatureStalled, Phase, Report
from famgui.library.content.content import ContentSearch
from famgui.library.scan.jobs import Analyser
from famgui.library.scan.models import download, in_background
from famgui.library.switch import Switch
from famgui.media import sharpness
from famgui.media.versions import fingerprints
from famgui.vision.download import download_folder, obtain_models

CONTENT_BATCH = 4
NICENESS = 10
MOST_SLOW_WORKERS = 4  # each holds a large model

# Deleted photos too: their corrections pass to a version that takes their place.
FINGERPRINT = Analyser(
    versions.FINGERPRINT, fingerprints.VERSION, fingerprints.fingerprint, 200, tuple(PhotoState)
)


def _count_prints(pixels: np.ndarray) -> bytes:
    from famgui.media.prints import find_prints  # door: SciPy

    return bytes(len(find_prints(pixels)))


# Only a window can offer to split a sheet, so a command runs it only when asked to be thorough.
SHEETS = Analyser(prints.ANALYSER, "1", _count_prints, 40, (PhotoState.SHOWN,))


# It comes with the faces too, so only photos from before it existed wait for it.
SHARPNESS = Analyser(
    culling.SHARPNESS, culling.VERSION, sharpness.analysed, 200, (PhotoState.SHOWN, PhotoState.ARCHIVED)
)


def slow_analysers(catalog: Catalog, may_download: bool) -> Generator[Report, None, list[Analyser]]:
    """Those that are turned on, once their models are there. They run after the scan has named everyone."""
    search, states = ContentSearch(catalog), (PhotoState.SHOWN, PhotoState.ARCHIVED)
    if not search.is_on():
        return []
    with catalog.reading() as db:
        is_due = bool(analyses.waiting(db, content_analysis.ANALYSER, content_analysis.VERSION, states))
    try:
        folder = yield from models_of(search, may_download, is_due)
        if not is_due or not folder:
            return []
        yield from in_background(Phase.ANALYSING, lambda _progress: _prepare(folder))
    except ModelsUnavailable as error:
        yield FeatureStalled(str(error))
        return []
    return [
        Analyser(
            content_analysis.ANALYSER,
            content_analysis.VERSION,
            partial(_content_of, folder),
            CONTENT_BATCH,
            states,
        )
    ]


def models_of(feature: Switch, may_download: bool, is_due: bool) -> Generator[Report, None, Path | None]:
    """The folder of its models, after any download. Their hashes are checked only if work `is_due`."""
    folder, chosen = feature.model_folder(), feature.chosen_folder()
    if chosen and not folder:  # its drive may be unplugged, which is no reason for a large download
        return obtain_models(chosen, models=feature.models)
    if may_download and (not folder or (is_due and folder == download_folder())):
        return (yield from download(feature.models))  # only what is missing or damaged
    return folder


def _prepare(folder: Path) -> None:
    """Compiles the networks into the cache, which the first time could outlast a worker's time limit."""
    from famgui.vision.content.analyser import ContentAnalyser  # door: it brings OpenVINO

    ContentAnalyser(folder)


@cache
def _worker_analyser(folder: Path) -> Callable[[np.ndarray], bytes]:
    from famgui.vision.content.analyser import ContentAnalyser  # door: it brings OpenVINO

    if hasattr(os, "nice"):
        os.nice(NICENESS)
    return ContentAnalyser(folder)


def _content_of(folder: Path, pixels: np.ndarray) -> bytes:
    return _worker_analyser(folder)(pixels)
