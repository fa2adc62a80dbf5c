"""The simulated libraries that timings share. Each is made once, and timed in a copy of its catalogue."""

import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from famgui.catalog import analyses, meta
from famgui.library.library import Library
from famgui.library.scan.analysers import FINGERPRINT, SHARPNESS, SHEETS
from famgui.library.stacking.update import STACKED_UP_TO
from famgui.media.versions.fingerprints import KEYPOINT, KEYPOINTS
from tests.support.libraries import make_library

FACES = {"small": 2_000, "medium": 20_000, "large": 200_000}  # in half as many photos


def simulated(work, size):
    if not (work / size / "ready").exists():
        shutil.rmtree(work / size, ignore_errors=True)
        with make_library(work / size, FACES[size]) as library:
            _skip_slow_analysers(library)
        (work / size / "ready").touch()
    return work / size / "library"


def _skip_slow_analysers(library):
    """Or a window would spend its first hour on them, and never come to rest."""
    with library.catalog.writing() as db:
        photos = [(photo, None) for (photo,) in db.execute("SELECT id FROM photos")]
        for analyser in (SHARPNESS, SHEETS):
            analyses.store(db, analyser.name, analyser.version, photos)


@contextmanager
def scratch(work):
    with tempfile.TemporaryDirectory(dir=work) as folder:
        yield Path(folder)


@contextmanager
def copy_of(work, size):
    source = simulated(work, size)
    with scratch(work) as folder:
        shutil.copy(source / "catalogue.sqlite", folder)
        _give_fingerprints(folder)
        os.sync()
        yield folder


def _give_fingerprints(folder):
    """Random ones, as a simulated photo has none, and the search for versions goes through them all."""
    random = np.random.default_rng(0)
    with Library(folder) as library, library.catalog.writing() as db:
        photos = [photo for (photo,) in db.execute("SELECT id FROM photos")]
        made = ((photo, random.bytes(KEYPOINTS * KEYPOINT.itemsize)) for photo in photos)
        analyses.store(db, FINGERPRINT.name, FINGERPRINT.version, made)
        meta.put(db, STACKED_UP_TO, db.execute("SELECT max(id) FROM analyses").fetchone()[0])
