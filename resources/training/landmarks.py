"""Teaches the built-in detector to place YuNet's landmarks, and to tell a face from what is not one."""

from collections.abc import Iterator

import cv2
import numpy as np

from famgui.vision.cascade import OUTLINE_TEMPLATE, aligned_outline
from famgui.vision.geometry import transformed
from famgui.vision.head import sigmoid
from resources.training.fairface import FairFace, worn
from resources.training.perceptron import Trainee

SURE_SCORE = 0.8  # below it, YuNet's own landmarks are too poor to learn from
CLUTTER_PICTURES = 300


def _displaced(landmarks: np.ndarray, turn: float, zoom: float, shift: np.ndarray) -> np.ndarray:
    """The shift is in spreads of the landmarks."""
    centre = landmarks.mean(0)
    matrix = cv2.getRotationMatrix2D(centre.tolist(), turn, zoom)
    return transformed(landmarks, matrix) + shift * np.linalg.norm(landmarks - centre, axis=1).mean()


def _clutter(random: np.random.Generator) -> np.ndarray:
    """Heaped shapes of all sizes, which have the statistics of natural scenes."""
    pyramid = np.full((448, 448, 3), 128, np.uint8)
    for size in 3 / random.uniform(0.0005, 1, 1500) ** random.uniform(0.45, 0.75):
        shape = (
            random.uniform(0, 448, 2),
            size * random.uniform(0.5, 4, 2),
            random.choice([0, random.uniform(0, 180)]),
        )
        colour = [random.uniform(0, 255)] * 3
        if random.random() < 0.6:
            cv2.ellipse(pyramid, shape, colour, cv2.FILLED)
        else:
            cv2.fillConvexPoly(pyramid, cv2.boxPoints(shape).astype(np.int32), colour)
    return cv2.GaussianBlur(pyramid, (0, 0), random.uniform(0.6, 3))


def _examples(data: FairFace) -> Iterator[np.ndarray]:
    """Rows of ten offsets, whether it is a face, and features."""
    random = np.random.default_rng(0)
    clutter = [_clutter(random) for _ in range(CLUTTER_PICTURES)]
    for clean, face in zip(data.pictures(), data.faces, strict=True):
        if face.score < SURE_SCORE:
            continue
        pixels, landmarks = worn(clean, random), face.landmarks
        for error in (1.0, 0.6, 0.25):  # as in the first, second and last round
            turn, zoom, *shift = error * random.normal(0, (12, 0.12, 0.16, 0.16))
            features, matrix = aligned_outline(
                pixels, _displaced(landmarks, turn, np.exp(zoom), np.array(shift))
            )
            yield np.concatenate([(transformed(landmarks, matrix) - OUTLINE_TEMPLATE).ravel(), [1], features])
        turn, zoom, shift = random.uniform(0, 360), random.uniform(0.2, 0.5), random.uniform(-1.6, 1.6, 2)
        wrong = [
            (pixels, _displaced(landmarks, random.uniform(60, 300), random.uniform(0.8, 1.2), shift / 6)),
            (pixels, _displaced(landmarks, turn, zoom, shift)),
            (
                clutter[random.integers(len(clutter))],
                _displaced(landmarks + 112, turn, 2 * zoom, shift * 1.5),
            ),
        ]
        for index in random.permutation(3)[:2]:
            yield np.concatenate([np.zeros(11), aligned_outline(*wrong[index])[0]])


def train_landmarks(data: FairFace) -> None:
    examples = data.kept("outlines", lambda: _examples(data))
    offsets, is_face, features = examples[:, :10], examples[:, 10:11], examples[:, 11:]

    def gradient(outputs: np.ndarray, rows: np.ndarray) -> np.ndarray:
        huber = np.clip(outputs[:, :10] - offsets[rows], -1, 1) * is_face[rows]
        return np.column_stack([huber, 3 * (sigmoid(outputs[:, 10:]) - is_face[rows])])

    network = Trainee(features, (256, 96, 11))
    network.fit(features, gradient, epochs=8, rate=1.5e-3).save("builtin_landmarks")
