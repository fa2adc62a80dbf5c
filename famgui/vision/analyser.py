"""From a picture to its described faces."""

from collections.abc import Sequence
from pathlib import Path

import cv2

from famgui.domain.box import Box
from famgui.domain.picture import DescribedFace, Picture
from famgui.vision.clothing import clothing
from famgui.vision.geometry import Detection, same_face
from famgui.vision.models import FaceModels
from famgui.vision.search import DECODED_SIDE, confirmed, find_faces, longest


class Analyser:
    def __init__(self, models: FaceModels) -> None:
        self._models = models
        self.kind = models.kind

    def analyse(
        self, picture: Picture, boxes: Sequence[Box] = (), may_lie_sideways: bool = False
    ) -> tuple[int, list[DescribedFace]]:
        found = find_faces(self._models, picture)
        pixels = picture.pixels(DECODED_SIDE)
        across, down = (side / max(picture.size) for side in picture.size)
        faces = []
        for box in boxes:
            given = Box(box.left * across, box.top * down, box.width * across, box.height * down)
            match = max(
                (f for f in found if same_face(f.box, given)),
                key=lambda f: f.box.overlap(given),
                default=None,
            )
            if match:
                found.remove(match)
            assumed = Detection.assumed(given)
            faces.append(match or confirmed(self._models, pixels, assumed) or assumed)
        shown = [
            *boxes,
            *(
                Box(
                    f.box.left / across, f.box.top / down, f.box.width / across, f.box.height / down
                ).clipped()
                for f in found
            ),
        ]
        faces = [face.scaled(longest(pixels)) for face in faces + found]
        return 0, [
            DescribedFace(
                box,
                *self._models.describe(pixels, face),
                clothing(pixels, face.box, [other.box for other in faces if other is not face]),
            )
            for box, face in zip(shown, faces, strict=True)
        ]


def load_analyser(folder: Path | None) -> Analyser:
    """With the full models in a folder that `obtain_models` gave, or with the built-in ones."""
    cv2.setNumThreads(1)
    if folder is None:
        raise NotImplementedError
    from famgui.vision.full import FullModels

    return Analyser(FullModels(folder))
