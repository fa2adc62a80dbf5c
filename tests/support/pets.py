"""Simulated animals for a simulated library, and the real models for pets."""

import os
import subprocess
import sys

import numpy as np
import pytest
from filelock import FileLock

from famgui.domain.box import Box
from famgui.domain.people import PersonKind
from famgui.domain.pets import AnalysedAnimal
from famgui.library.scan import pets
from famgui.library.scan.jobs import FoundPets
from famgui.vision.download import PET_MODELS
from tests.support import downloads
from tests.support.libraries import drawn_portrait

WIDTH = 96
BODY = Box(0.55, 0.55, 0.4, 0.4)
_FETCH = "import sys, huggingface_hub as hub; hub.hf_hub_download(*sys.argv[1:3], local_dir=sys.argv[3])"


def looks(animal, random, noise=0.35):
    """One photo of that animal. Two of one animal have a cosine of about 0.9, and of two about 0."""
    embedding = np.random.default_rng(animal).normal(size=WIDTH) + noise * random.normal(size=WIDTH)
    return (embedding / np.linalg.norm(embedding)).astype(np.float32)


def add_animal(library, animal, photos, kind=PersonKind.DOG):
    """Stores it in those photos as a scan would, and returns its faces."""
    random = np.random.default_rng(len(photos))
    found = {
        photo: FoundPets([], [AnalysedAnimal(BODY, kind, looks(animal, random))], [drawn_portrait(animal)])
        for photo in photos
    }
    pets.store_all(library.catalog, found)
    library.infer()
    return [face.id for face in library.browse.faces_in(photos) if face.kind.is_animal]


def add_household(library):
    """A dog on eight days, a cat on five, and a stranger's dog on one. Returns the faces of each."""
    timeline = library.browse.timeline()
    dated = zip(timeline.ids, timeline.moments, strict=True)
    one_a_day = list({moment // 86400: photo for photo, moment in dated if moment}.values())
    return (
        add_animal(library, 1, one_a_day[:8]),
        add_animal(library, 2, one_a_day[8:13], PersonKind.CAT),
        add_animal(library, 3, one_a_day[13:14]),
    )


def model_folder():
    """Skips the test, saying why, where the hub does not serve the models."""
    folder = downloads.CACHE / "pets"
    folder.mkdir(parents=True, exist_ok=True)
    online = {name: value for name, value in os.environ.items() if name != "HF_HUB_OFFLINE"}
    with FileLock(folder.with_suffix(".lock")):
        for file in (file for file in PET_MODELS.files if not file.seems_in(folder)):
            path = folder / file.name
            command = [sys.executable, "-c", _FETCH, file.repository, path.name, path.parent]
            if subprocess.run(command, env=online, capture_output=True).returncode:
                pytest.skip(f"Finding pets is NOT tested: {file.repository} could not be fetched.")
    return folder
