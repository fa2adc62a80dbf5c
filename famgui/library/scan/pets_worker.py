"""A worker's search of one photo for animals. It opens the original only where the thumbnail is too small."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import cache
from multiprocessing import parent_process
from pathlib import Path

import numpy as np
from simplejpeg import decode_jpeg

from famgui.catalog import indexed, pets, prints
from famgui.catalog.database import Catalog
from famgui.domain.errors import UnreadableFile
from famgui.library.images.images import Images
from famgui.library.scan.analysers import NICENESS
from famgui.library.scan.jobs import Failure, FindPets, FoundPets
from famgui.media import thumbnails
from famgui.media.pictures import open_picture, read_file
from famgui.media.rendering import rendered
from famgui.vision.pets.finding import LARGER_SIDE, PetFinder
from famgui.vision.pets.models import PetModels


class PetsWorker:
    def __init__(self, library: Path, models: Path) -> None:
        self._catalog, self._finder = Catalog(library), PetFinder(PetModels(models))
        self._images = Images(self._catalog)
        if hasattr(os, "nice") and parent_process():
            os.nice(NICENESS)

    def do(self, job: FindPets) -> FoundPets | Failure:
        with self._catalog.reading() as db:
            known, cut = pets.animals_in(db, job.photo), prints.read(db, [job.photo]).get(job.photo)
            stored = indexed.faces(db, job.photo, animals=True)
        marked = [face for face in stored if face.id in known and (face.is_marked or not face.kind.is_animal)]
        marked.sort(key=lambda face: -face.box.area)
        if not (jpeg := self._images.stored_thumbnail(job.photo)):
            return Failure("", is_transient=True)
        thumbnail, turns = decode_jpeg(jpeg), job.extra_turns

        @cache
        def larger() -> np.ndarray:
            with suppress(UnreadableFile, OSError):  # the thumbnail will do while its drive is unplugged
                picture = open_picture(read_file(job.path), job.path)
                return rendered(picture, LARGER_SIDE, job.turns, cut.corners if cut else ())
            return thumbnail

        upright = self._finder.find(
            thumbnails.turned(thumbnail, turns),
            lambda: thumbnails.turned(larger(), turns),
            [face.box.turned(turns) for face in marked],
        )
        animals = [replace(animal, box=animal.box.turned(-turns)) for animal in upright]
        portraits = []
        for animal in animals[len(marked) :]:
            side = max(animal.box.width * thumbnail.shape[1], animal.box.height * thumbnail.shape[0])
            pixels = thumbnail if side >= thumbnails.PORTRAIT_SIZE else larger()
            portraits.append(thumbnails.portrait(pixels, animal.box, is_animal=True))
        return FoundPets([face.id for face in marked], animals, portraits)
