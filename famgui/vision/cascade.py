"""The built-in detector: OpenCV's Haar cascade, and a small network that places landmarks and scores."""

from pathlib import Path

import cv2
import numpy as np
from cv2.data import haarcascades

from famgui.domain.box import Box
from famgui.vision.geometry import ALIGNED_SIZE, TEMPLATE, Detection, part_of, similarity, transformed, warped
from famgui.vision.head import Perceptron, sigmoid
from famgui.vision.texture import OUTLINE_SIDE, outline

SCALE_STEP = 1.15
LEAST_HITS = 2
# A cascade's square, as the box that YuNet would draw: medians over FairFace.
FACE_IN_SQUARE = (0.075, -0.02, 0.85, 1.08)
OUTLINE_TEMPLATE = TEMPLATE * OUTLINE_SIDE / ALIGNED_SIZE
LANDMARK_ROUNDS = 3
# Puts scores on YuNet's scale: on WIDER no false face then reaches 0.9, and most true ones do.
OVERCONFIDENCE = 3


def aligned_outline(pixels: np.ndarray, landmarks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The (features,) of the face as its (5, 2) landmarks would align it, and the (2, 3) transform."""
    matrix = similarity(landmarks, OUTLINE_TEMPLATE)
    return outline(warped(pixels, matrix, OUTLINE_SIDE)), matrix


class Cascade:
    smallest_face = 27  # its window is 20 pixels wide

    def __init__(self) -> None:
        # Read here, since OpenCV cannot open a path outside ASCII on Windows.
        text = (Path(haarcascades) / "haarcascade_frontalface_alt2.xml").read_text("utf-8")
        stored = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
        self._cascade = cv2.CascadeClassifier()
        self._cascade.read(stored.getFirstTopLevelNode())
        self._landmarks = Perceptron("builtin_landmarks")

    def detect(self, pixels: np.ndarray) -> list[Detection]:
        grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
        squares, hits = self._cascade.detectMultiScale2(grey, SCALE_STEP, LEAST_HITS - 1)
        return [
            Detection.assumed(part_of(Box(*map(float, square)), FACE_IN_SQUARE), count / (count + 1))
            for square, count in zip(squares, map(int, hits), strict=True)
        ]

    def refine(self, pixels: np.ndarray, candidate: Detection) -> Detection:
        landmarks = candidate.landmarks
        for _ in range(LANDMARK_ROUNDS):
            features, matrix = aligned_outline(pixels, landmarks)
            outputs = self._landmarks(features)
            placed = OUTLINE_TEMPLATE + outputs[:10].reshape(5, 2)
            landmarks = transformed(placed, cv2.invertAffineTransform(matrix))
        box = candidate.moved(similarity(candidate.landmarks, landmarks)).box
        return Detection(box, landmarks, float(sigmoid(outputs[10] / OVERCONFIDENCE)))
