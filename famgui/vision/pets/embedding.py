"""The numbers by which one animal is told from another, with little of the background in them."""

import cv2
import numpy as np

from famgui.vision.pets.models import PetModels
from famgui.vision.pets.networks import DINO_PATCH, DINO_SIDE

ACROSS = DINO_SIDE // DINO_PATCH
SPREAD, ROUNDS, SOFTNESS = (
    2.5,
    4,
    0.04,
)  # of the first guess, in patches; of refining it; of its edge, a cosine
GREY = 124
_MIDDLE = np.exp(-((np.indices((ACROSS, ACROSS)) - (ACROSS - 1) / 2) ** 2).sum(0) / (2 * SPREAD**2)).ravel()


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def _foreground(patches: np.ndarray) -> np.ndarray:
    """(ACROSS, ACROSS), from 0 to 1: the patches more like the box's middle than its corners."""
    patches, inside = _unit(patches), _MIDDLE
    for _round in range(ROUNDS):
        outside = (1 - inside) * (1 - _MIDDLE) + 1e-12
        inside = 1 / (
            1 + np.exp(-(patches @ _unit(inside @ patches) - patches @ _unit(outside @ patches)) / SOFTNESS)
        )
    return inside.reshape(ACROSS, ACROSS).astype(np.float32)


def embedding_of(models: PetModels, crop: np.ndarray) -> np.ndarray:
    """(384,), of unit length: the mean of the crop as it is, and of its mirror image on grey.

    Otherwise a sofa or a lawn, and which way it faces, would count as part of the animal.
    """
    tokens = models.describe(crop)
    grown = cv2.dilate(cv2.resize(_foreground(tokens[1:]), (4 * ACROSS, 4 * ACROSS)), np.ones((3, 3)))
    mask = cv2.resize(grown, (DINO_SIDE, DINO_SIDE))[..., None]
    square = cv2.resize(crop, (DINO_SIDE, DINO_SIDE), interpolation=cv2.INTER_AREA)
    on_grey = (mask * square + (1 - mask) * GREY).astype(np.uint8)
    return _unit(_unit(tokens[0]) + _unit(models.describe(np.ascontiguousarray(on_grey[:, ::-1]))[0]))
