"""A worker's search of one photo for lying faces. It opens the original only if the thumbnail shows one."""

import os
from multiprocessing import parent_process
from pathlib import Path

from simplejpeg import decode_jpeg

from famgui.catalog import indexed, photos, prints
from famgui.catalog.database import Catalog
from famgui.catalog.indexed import FaceState
from famgui.domain.errors import UnreadableFile
from famgui.library.images.images import Images
from famgui.library.scan.analysers import NICENESS
from famgui.library.scan.jobs import Failure, FindLying, LyingFaces
from famgui.media import thumbnails
from famgui.media.pictures import open_picture, read_file
from famgui.media.rendering import Print
from famgui.vision.analyser import load_analyser
from famgui.vision.lying import lying_candidates, lying_faces
from famgui.vision.pyramid import Pyramid


class LyingWorker:
    def __init__(self, library: Path, models: Path | None) -> None:
        self._catalog, self._analyser = Catalog(library), load_analyser(models)
        self._images = Images(self._catalog)
        if hasattr(os, "nice") and parent_process():
            os.nice(NICENESS)

    def do(self, job: FindLying) -> LyingFaces | Failure:
        with self._catalog.reading() as db:
            known = [face.box for face in indexed.faces(db, job.photo) if face.state != FaceState.LOST]
            cut = prints.read(db, [job.photo]).get(job.photo)
            if not photos.with_a_file(db, [job.photo]):  # a print whose splitting was undone meanwhile
                return Failure("", is_transient=True)
        thumbnail = self._images.stored_thumbnail(job.photo)
        if not thumbnail or not (
            likely := lying_candidates(self._analyser.models, decode_jpeg(thumbnail), known)
        ):
            return LyingFaces([], [])
        try:
            picture = open_picture(read_file(job.path), job.path)
            pyramid = Pyramid(Print(picture, job.turns, cut.corners)) if cut else Pyramid(picture, job.turns)
            faces = lying_faces(self._analyser, pyramid, likely, known)
        except UnreadableFile as error:
            return Failure(str(error))
        except OSError as error:
            return Failure(str(error), is_transient=True)
        sides = (thumbnails.PORTRAIT_SIZE / max(*face.box[2:], 1e-3) for face in faces)
        portraits = [
            thumbnails.portrait(pyramid.at_least(side), face.box)
            for face, side in zip(faces, sides, strict=True)
        ]
        return LyingFaces(faces, portraits)
