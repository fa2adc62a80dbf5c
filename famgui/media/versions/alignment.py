"""How one picture lies on another, from the keypoints that their fingerprints share."""

from dataclasses import dataclass

import cv2
import numpy as np

from famgui.domain.box import Box
from famgui.media.versions.fingerprints import keypoints

MOST_DIFFERENT_BITS = 36  # about one pair of unrelated keypoints in 100,000 is this close
FEWEST_INLIERS = 3
INLIER_DISTANCE = 0.008  # of the second picture's longer side
WHOLE = Box(0.0, 0.0, 1.0, 1.0)


@dataclass(frozen=True, eq=False)
class Alignment:
    matrix: np.ndarray  # (3, 3): from (x, y, 1) in fractions of the first picture to those of the second

    @classmethod
    def of_turns(cls, turns: int) -> "Alignment":
        """The same frame, turned clockwise by that many quarters."""
        return cls(np.linalg.matrix_power(np.array([[0.0, -1, 1], [1, 0, 0], [0, 0, 1]]), turns % 4))

    @property
    def turns(self) -> int:
        """Clockwise quarters from the first picture to the second."""
        return round(np.arctan2(self.matrix[1, 0], self.matrix[0, 0]) / (np.pi / 2)) % 4

    @property
    def coverage(self) -> float:
        """The share of the first picture that the second shows."""
        return self.inverse().box(WHOLE).clipped().area

    def box(self, box: Box) -> Box:
        """Where a box of the first picture lies in the second. After a crop that may be outside it."""
        x, y, _one = self.matrix @ (*box.centre, 1)
        # Only whole quarters turn a box, so that straightening does not make it grow.
        stretch = np.abs(self.matrix[:2, :2])
        if self.turns % 2:
            width, height = stretch[0, 1] * box.height, stretch[1, 0] * box.width
        else:
            width, height = stretch[0, 0] * box.width, stretch[1, 1] * box.height
        return Box(*map(float, (x - width / 2, y - height / 2, width, height)))

    def inverse(self) -> "Alignment":
        return Alignment(cv2.invert(self.matrix)[1])

    def then(self, following: "Alignment") -> "Alignment":
        return Alignment(following.matrix @ self.matrix)

    def in_pixels(self, first_size: tuple[int, int], second_size: tuple[int, int]) -> np.ndarray:
        """(2, 3), as OpenCV takes it: between the centres of pixels."""
        return (_to_pixels(second_size) @ self.matrix @ _to_fractions(first_size))[:2]

    @classmethod
    def from_pixels(
        cls, matrix: np.ndarray, first_size: tuple[int, int], second_size: tuple[int, int]
    ) -> "Alignment":
        square = np.vstack([matrix, (0, 0, 1)])
        return cls(_to_fractions(second_size) @ square @ _to_pixels(first_size))


def align(
    first: bytes, second: bytes, first_size: tuple[int, int], second_size: tuple[int, int]
) -> Alignment | None:
    """The scale, rotation and shift on which most shared keypoints agree. Sizes are width and height."""
    ours, theirs = shared_keypoints(first, second)
    if len(ours) < FEWEST_INLIERS:
        return None
    source, target = _points(ours, first_size), _points(theirs, second_size)
    tolerance = INLIER_DISTANCE * max(second_size)
    matrix, inliers = cv2.estimateAffinePartial2D(source, target, ransacReprojThreshold=tolerance)
    if matrix is None or inliers.sum() < FEWEST_INLIERS or not np.linalg.det(matrix[:, :2]) > 1e-3:
        return None
    return Alignment.from_pixels(matrix, first_size, second_size)


def shared_keypoints(first: bytes, second: bytes) -> tuple[np.ndarray, np.ndarray]:
    """The KEYPOINTs of the first that the second has too, and their counterparts. Both are (shared,)."""
    ours, theirs = keypoints(first), keypoints(second)
    if not len(theirs):
        return theirs, theirs
    coarse, fine = (
        np.bitwise_count(ours["bits"][:, None, half] ^ theirs["bits"][:, half]) for half in (0, 1)
    )
    different = coarse + fine
    shared = different.min(axis=1) <= MOST_DIFFERENT_BITS
    return ours[shared], theirs[different.argmin(axis=1)[shared]]


def _points(found: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    return (np.column_stack([found["x"], found["y"]]) / 65535 * size - 0.5).astype(np.float32)


def _to_pixels(size: tuple[int, int]) -> np.ndarray:
    return np.array([[size[0], 0, -0.5], [0, size[1], -0.5], [0, 0, 1]])


def _to_fractions(size: tuple[int, int]) -> np.ndarray:
    width, height = size
    return np.array([[1 / width, 0, 0.5 / width], [0, 1 / height, 0.5 / height], [0, 0, 1]])
