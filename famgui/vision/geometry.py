"""Where faces are, and how to cut them out.

Positions are in pixels of some picture. Between decodes of different sizes they are kept in units of the
picture's longest side, which, unlike fractions of each side, preserves angles.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from famgui.domain.box import Box

ALIGNED_SIZE = 112
# Where SFace expects the eyes, the tip of the nose and the corners of the mouth: the ArcFace template.
TEMPLATE = np.array(
    [[38.2946, 51.6963], [73.5318, 51.5014], [56.0252, 71.7366], [41.5493, 92.3655], [70.7299, 92.2041]]
)
# The same five points in fractions of a detected box: the mean over FairFace.
TYPICAL_LANDMARKS = np.array([[0.28, 0.38], [0.72, 0.38], [0.5, 0.57], [0.31, 0.74], [0.69, 0.74]])

# Two boxes show one face if they overlap this much, or if this share of the smaller lies in the larger.
SAME_FACE_OVERLAP = 0.3
SAME_FACE_NESTING = 0.7

_AS_COMPLEX = np.array([1, 1j])  # a turn and a scale are then one product


@dataclass(frozen=True, eq=False)
class Detection:
    box: Box
    landmarks: np.ndarray  # (5, 2), in the order of TEMPLATE
    score: float  # 0 to 1; 0 for a box in which no face was seen

    @classmethod
    def assumed(cls, box: Box, score: float = 0.0) -> "Detection":
        """An upright, frontal face that fills the box."""
        return cls(box, TYPICAL_LANDMARKS * box[2:] + box[:2], score)

    @property
    def size(self) -> float:
        return self.box.area**0.5

    def moved(self, matrix: np.ndarray) -> "Detection":
        """After a similarity transform. The box stays parallel to the axes."""
        (cosine, _, across), (sine, _, down) = matrix.tolist()
        turn = complex(cosine, sine)
        centre = turn * complex(*self.box.centre) + complex(across, down)
        width, height = self.box.width * abs(turn), self.box.height * abs(turn)
        if abs(sine) > abs(cosine):
            width, height = height, width
        box = Box(centre.real - width / 2, centre.imag - height / 2, width, height)
        return Detection(box, transformed(self.landmarks, matrix), self.score)

    def rotated(self, turns: int) -> "Detection":
        """As if the head in this box were turned clockwise by that many quarters."""
        turn, centre = 1j**turns, complex(*self.box.centre)
        return replace(self, landmarks=transformed(self.landmarks, _matrix(turn, centre - turn * centre)))

    def scaled(self, factor: float) -> "Detection":
        return Detection(Box(*(value * factor for value in self.box)), self.landmarks * factor, self.score)


def transformed(points: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """`points` are (n, 2). Every transform here is a (2, 3) matrix, as OpenCV takes it."""
    return points @ matrix[:, :2].T + matrix[:, 2]


def part_of(box: Box, part: tuple[float, float, float, float]) -> Box:
    """A box given in fractions of another."""
    left, top, width, height = part
    return Box(
        box.left + left * box.width, box.top + top * box.height, width * box.width, height * box.height
    )


def same_face(first: Box, second: Box) -> bool:
    shared = first.intersection(second).area
    if not shared:
        return False
    nested = shared > SAME_FACE_NESTING * min(first.area, second.area)
    return nested or first.overlap(second) >= SAME_FACE_OVERLAP


def distinct(detections: Iterable[Detection]) -> list[Detection]:
    """The surest detection of each face, surest first."""
    kept: list[Detection] = []
    for detection in sorted(detections, key=lambda found: -found.score):
        if not any(same_face(detection.box, other.box) for other in kept):
            kept.append(detection)
    return kept


def similarity(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The turn, scale and shift that best takes one set of points, (n, 2), to another."""
    start, end = source @ _AS_COMPLEX, target @ _AS_COMPLEX
    origin, goal = (sum(points.tolist()) / len(points) for points in (start, end))
    start -= origin
    turn = complex(np.vdot(start, end)) / max(np.vdot(start, start).real, 1e-12)
    return _matrix(turn, goal - turn * origin)


def framing(centre: tuple[float, float], scale: float, side: int, roll: float = 0.0) -> np.ndarray:
    """The transform that puts `centre` in the middle of a square, undoing a clockwise `roll` in radians."""
    turn = scale * np.exp(-1j * roll)
    return _matrix(turn, side / 2 * (1 + 1j) - turn * complex(*centre))


def _matrix(turn: complex, shift: complex) -> np.ndarray:
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])


def roll_of(landmarks: np.ndarray) -> float:
    """How far the head leans clockwise, in radians, from (5, 2) landmarks."""
    matrix = similarity(TEMPLATE, landmarks)
    return float(np.arctan2(matrix[1, 0], matrix[0, 0]))


def halved(pixels: np.ndarray) -> np.ndarray:
    """Drops an odd last row or column, since an exact half takes OpenCV's fast path."""
    height, width = (side // 2 for side in pixels.shape[:2])
    return cv2.resize(pixels[: 2 * height, : 2 * width], (width, height))


def shrunk(pixels: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Resized without aliasing. Halving first is several times as fast as one area filter."""
    while pixels.shape[1] >= 2 * size[0] and pixels.shape[0] >= 2 * size[1]:
        pixels = halved(pixels)
    return cv2.resize(pixels, size)


def warped(pixels: np.ndarray, matrix: np.ndarray, side: int, *, pad: bool = False) -> np.ndarray:
    """The square that the transform frames. Past the picture's edge it is grey if `pad`, else smeared."""
    scale = float(np.hypot(*matrix[0, :2]))
    if scale < 0.6:  # warping only interpolates, so a large face would alias
        corners = np.array([[0, 0, 1], [side, 0, 1], [0, side, 1], [side, side, 1]])
        covered = corners @ cv2.invertAffineTransform(matrix).T
        limit = np.array(pixels.shape[1::-1])
        start = np.clip(covered.min(0).astype(int) - 1, 0, limit - 1)
        end = np.clip(covered.max(0).astype(int) + 2, start + 1, limit)
        size = np.ceil((end - start) * scale * 1.2).astype(int)
        pixels = shrunk(pixels[start[1] : end[1], start[0] : end[0]], tuple(size))
        step = (end - start) / size
        origin = start + (step - 1) / 2
        matrix = np.column_stack([matrix[:, :2] * step, matrix[:, :2] @ origin + matrix[:, 2]])
    border = cv2.BORDER_CONSTANT if pad else cv2.BORDER_REPLICATE
    return cv2.warpAffine(pixels, matrix, (side, side), borderMode=border, borderValue=(118, 118, 118))


def aligned(pixels: np.ndarray, landmarks: np.ndarray, side: int = ALIGNED_SIZE) -> np.ndarray:
    """The face as (side, side, 3), with its landmarks nearest to the template's."""
    return warped(pixels, similarity(landmarks, TEMPLATE * side / ALIGNED_SIZE), side)
