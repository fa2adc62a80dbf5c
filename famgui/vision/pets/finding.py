"""From a photo to its animals: a cheap glance at every thumbnail, and the detector where that sees one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from famgui.domain.box import Box
from famgui.domain.people import PersonKind
from famgui.domain.pets import AnalysedAnimal
from famgui.vision.pets.embedding import embedding_of
from famgui.vision.pets.models import PetModels
from famgui.vision.pets.networks import DINO_SIDE

LARGER_SIDE = 1000  # pixels of the original, for what is too small in the thumbnail
CLOSE_UP = 0.45  # of each side of the picture
EDGE = 0.01  # likewise: a box this near to the close-up's edge touches it
SAME_ANIMAL = 0.6  # overlap
MOST_ANIMALS = 12
SMALLEST = 24  # pixels of a box's shorter side, below which any blob passes for a dog
WHOLE = Box(0, 0, 1, 1)


class Thresholds(NamedTuple):
    """Chances. `benchmarks/pets_finding.py` fits the first three."""

    glance: float = 0.5  # from which the detector runs
    # Of the classifier, that a box holds a dog or a cat: where the detector agrees, and where it does not.
    agreeing: float = 0.01
    overruling: float = 0.5
    detection: float = 0.6  # of any animal. The detector's chances are rarely in the middle
    close_up: float = 0.95  # of the glance, from which a part with no detection is looked at again

    def judged(self, classified: np.ndarray, detected: PersonKind) -> PersonKind:
        """PET for neither a dog nor a cat. The detector can take a woolly dog for a sheep."""
        if classified.max() >= self.overruling:
            return _kind(classified)
        return detected if classified.sum() >= self.agreeing else PersonKind.PET


THRESHOLDS = Thresholds()


def cropped(pixels: np.ndarray, box: Box) -> np.ndarray:
    height, width = pixels.shape[:2]
    left, top = min(int(box.left * width), width - 1), min(int(box.top * height), height - 1)
    return pixels[
        top : top + max(1, round(box.height * height)), left : left + max(1, round(box.width * width))
    ]


def _kind(chances: np.ndarray) -> PersonKind:
    """From those of a dog, a cat and perhaps another animal."""
    return (PersonKind.DOG, PersonKind.CAT, PersonKind.PET)[int(chances.argmax())]


def _is_cut(box: Box, part: Box) -> bool:
    """Whether it runs on beyond the part. Out of context, a piece of a rock or a child passes for a dog."""
    around = Box(box.left - EDGE, box.top - EDGE, box.width + 2 * EDGE, box.height + 2 * EDGE).clipped()
    return around.intersection(part).area < around.area - 1e-6


class PetFinder:
    def __init__(self, models: PetModels, thresholds: Thresholds = THRESHOLDS) -> None:
        self._models, self._least = models, thresholds

    def find(
        self, thumbnail: np.ndarray, larger: Callable[[], np.ndarray], marked: Sequence[Box] = ()
    ) -> list[AnalysedAnimal]:
        """First one for each `marked` box, which may hold just a head, and then the others.

        `larger` gives the picture at LARGER_SIDE, and is called only where that is needed.
        """
        chances = self._models.glance(thumbnail)
        if chances.max() < self._least.glance and not marked:
            return []

        def crop(box: Box) -> np.ndarray:
            small = cropped(thumbnail, box)
            return small if max(small.shape[:2]) >= DINO_SIDE else cropped(larger(), box)

        found = self._detected(thumbnail, WHOLE, {})
        if part := self._unexplained(chances, [*found, *marked]):
            found = self._detected(cropped(larger(), part), part, found)
        animals = []
        for box in marked:
            bodies = (it for it in found if box.is_mostly_in(it) or box.overlap(it) >= SAME_ANIMAL)
            body = max(bodies, key=box.overlap, default=box)
            pixels = crop(body)
            animals.append(
                self._described(box, self._judged(pixels, found.pop(body, PersonKind.PET)), pixels)
            )
        for box, detected in list(found.items())[:MOST_ANIMALS]:
            is_clear = min((pixels := crop(box)).shape[:2]) >= SMALLEST
            if is_clear and (kind := self._judged(pixels, detected)) is not PersonKind.PET:
                animals.append(self._described(box, kind, pixels))
        return animals

    def _judged(self, crop: np.ndarray, detected: PersonKind) -> PersonKind:
        return self._least.judged(self._models.classify(crop), detected)

    def _described(self, box: Box, kind: PersonKind, crop: np.ndarray) -> AnalysedAnimal:
        return AnalysedAnimal(box, kind, embedding_of(self._models, crop))

    def _detected(self, pixels: np.ndarray, part: Box, known: dict[Box, PersonKind]) -> dict[Box, PersonKind]:
        """The `known` animals and then those in `pixels`, surest first. They show that `part`."""
        boxes, chances = self._models.detect(pixels)
        found, sureness = dict(known), chances.sum(1)
        for index in np.argsort(-sureness)[: np.count_nonzero(sureness >= self._least.detection)]:
            left, top, width, height = Box(*boxes[index].tolist()).clipped()
            box = Box(
                part.left + left * part.width,
                part.top + top * part.height,
                width * part.width,
                height * part.height,
            )
            is_known = any(box.overlap(it) >= SAME_ANIMAL for it in found)
            is_known |= any(box.is_mostly_in(it) for it in known)
            if box.area and not is_known and not _is_cut(box, part):
                found[box] = _kind(chances[index])
        return found

    def _unexplained(self, chances: np.ndarray, boxes: list[Box]) -> Box | None:
        """The part around the glance's likeliest animal, if none of the boxes is near it."""
        cell = 1 / (np.array(chances.shape) + 1)
        for row, column in np.argwhere(chances == chances.max())[:1]:
            down, across = (np.array([row, column]) + 1) * cell
            near = Box(across - 2 * cell[1], down - 2 * cell[0], 4 * cell[1], 4 * cell[0])
            if chances.max() >= self._least.close_up and not any(near.overlap(box) for box in boxes):
                left, top = (float(np.clip(it - CLOSE_UP / 2, 0, 1 - CLOSE_UP)) for it in (across, down))
                return Box(left, top, CLOSE_UP, CLOSE_UP)
        return None
