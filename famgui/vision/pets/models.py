"""Runs the three networks for pets. `pixels` are RGB bytes, (height, width, 3)."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from famgui.vision.download import DETR, DINO, PET_MODELS, RESNET, ModelFile, obtain_models
from famgui.vision.pets import networks
from famgui.vision.pets.networks import DINO_SIDE, STRIDE
from famgui.vision.runtime import compiled, ov

VARIANT = "2"  # change it with the networks, or the compiled ones stay in use
# Rows and columns of cells, squeezed to the nearest shape. Each further shape would cost memory.
GLANCE_SHAPES = (9, 12), (10, 10), (12, 9)
DETECTOR_SHAPES = (12, 16), (14, 14), (16, 12)
CLOSE_SHAPE = 6, 6
_IMAGENET_DOGS, _IMAGENET_CATS = (
    slice(151, 276),
    slice(281, 288),
)  # with wolves and lynxes, which pets pass for
_COCO_DOG, _COCO_CAT = 18, 17
_COCO_OTHERS = [16, 19, 20, 21, 22, 23, 88]  # bird, horse, sheep, cow, elephant, bear and teddy bear


def _squeezed(pixels: np.ndarray, width: int, height: int) -> np.ndarray:
    shrinks = pixels.shape[0] * pixels.shape[1] > width * height
    return cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)[
        None
    ]


def _in_cells(pixels: np.ndarray, *shapes: tuple[int, int]) -> np.ndarray:
    aspect = pixels.shape[0] / pixels.shape[1]
    rows, columns = min(shapes, key=lambda shape: abs(np.log(shape[0] / shape[1] / aspect)))
    return _squeezed(pixels, STRIDE * columns, STRIDE * rows)


def _dog_and_cat(logits: np.ndarray) -> np.ndarray:
    """From (1000, ...) to the chances of each, (2, ...)."""
    odds = np.exp(logits - logits.max(0))
    return np.array([odds[_IMAGENET_DOGS].sum(0), odds[_IMAGENET_CATS].sum(0)]) / odds.sum(0)


class PetModels:
    """For one thread at a time. The weights are verified when they are read, which is only to compile."""

    def __init__(self, folder: Path) -> None:
        def network(file: ModelFile, build: Callable[[Path], ov.Model]) -> ov.InferRequest:
            def verified() -> ov.Model:
                return build(obtain_models(folder, models=PET_MODELS._replace(files=(file,))) / file.name)

            return compiled(f"pets-{build.__name__}", VARIANT, verified).create_infer_request()

        self._classifier = network(RESNET, networks.classifier)
        self._detector = network(DETR, networks.detector)
        self._describer = network(DINO, networks.describer)

    def glance(self, pixels: np.ndarray) -> np.ndarray:
        """(rows, columns): the chance that each part of the picture shows a dog or a cat."""
        logits = self._classifier.infer(_in_cells(pixels, *GLANCE_SHAPES))[0][0]
        logits = logits[:, 1:] + logits[:, :-1]
        return _dog_and_cat((logits[:, :, 1:] + logits[:, :, :-1]) / 4).sum(0)

    def classify(self, crop: np.ndarray) -> np.ndarray:
        """The chances that it shows a dog, and a cat."""
        return _dog_and_cat(self._classifier.infer(_in_cells(crop, CLOSE_SHAPE))[0][0].mean((1, 2)))

    def detect(self, pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(100, 4) boxes, as `Box` has them, and (100, 3) chances of dog, cat and other animal."""
        batch = _in_cells(pixels, *DETECTOR_SHAPES)
        places = networks.cell_positions(batch.shape[1] // STRIDE, batch.shape[2] // STRIDE)
        result = self._detector.infer([batch, places])
        centres, sizes = np.split(result[1][0], 2, axis=1)
        classes = result[0][0].T
        chances = classes[_COCO_DOG], classes[_COCO_CAT], classes[_COCO_OTHERS].sum(0)
        return np.hstack([centres - sizes / 2, sizes]), np.column_stack(chances)

    def describe(self, crop: np.ndarray) -> np.ndarray:
        """(1 + patches, 384): DINOv2's token of the whole, and then of each patch."""
        return self._describer.infer(_squeezed(crop, DINO_SIDE, DINO_SIDE))[0][0]
