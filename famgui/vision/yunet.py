"""YuNet: boxes and five landmarks for faces of about 10 to 300 pixels."""

from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np

from famgui.domain.box import Box
from famgui.vision.geometry import SAME_FACE_OVERLAP, Detection, framing, roll_of, warped
from famgui.vision.head import sigmoid
from famgui.vision.models import TILE
from famgui.vision.runtime import Network, ops, ov, taking_pixels, unpack_weights

STRIDES = (8, 16, 32)
CANDIDATE_SCORE = 0.2  # on WIDER FACE, about one candidate in a hundred below this is a face
LEAST_OBJECTNESS = -np.log(CANDIDATE_SCORE**-2 - 1)  # the logit that such a score needs
CLOSE_UP_SIDE = 128
CLOSE_UP_FACE = 64
# Pictures are padded to the first of these that holds them. A network that takes any size is slower.
FRAMES = ((CLOSE_UP_SIDE, CLOSE_UP_SIDE), (256, 256), (384, 640), (640, 384), TILE, TILE[::-1])


def _rows_by_stride(model: ov.Model, frame: tuple[int, int]) -> ov.Model:
    """One row an anchor: the logits of class and objectness, the box and the landmarks."""
    model.reshape([1, 3, *frame])
    unpack_weights(model)
    first = next(node for node in model.get_ordered_ops() if node.get_type_name() == "Convolution")
    for_rgb = first.input_value(1).get_node().data[:, ::-1].copy()  # it was trained on BGR
    first.input(1).replace_source_output(ops.constant(for_rgb).output(0))
    rows = ops.concat([_joined_heads(model, stride) for stride in STRIDES], axis=0)
    return taking_pixels(ov.Model([rows], model.get_parameters()))


@cache
def _anchors(frame: tuple[int, int]) -> np.ndarray:
    """(rows, 3): the x, y and stride of each row."""
    grids = ((np.mgrid[: frame[0] : stride, : frame[1] : stride], stride) for stride in STRIDES)
    return np.vstack(
        [np.column_stack([x.ravel(), y.ravel(), np.full(x.size, step)]) for (y, x), step in grids]
    )


def _joined_heads(model: ov.Model, stride: int) -> ov.Node:
    """Each of the four heads is a 1x1 convolution, then a 3x3 one a channel. As one they cost a quarter."""
    heads = []
    for part in ("cls", "obj", "bbox", "kps"):
        node = model.output(f"{part}_{stride}").get_node()
        weights: list[np.ndarray] = []
        while len(weights) < 4:
            if node.get_type_name() in ("Add", "Convolution", "GroupConvolution"):
                weights.insert(0, node.input_value(1).get_node().data.ravel())
            node = node.input_value(0).get_node()
        heads.append(weights)
    mixing, bias, filters, last_bias = (np.concatenate(arrays) for arrays in zip(*heads, strict=True))
    one, none, channels = [1, 1], [0, 0], len(bias)
    node = ops.convolution(node, mixing.reshape(channels, -1, 1, 1), one, none, none, one)
    node = ops.add(node, bias.reshape(1, -1, 1, 1))
    node = ops.group_convolution(node, filters.reshape(-1, 1, 1, 3, 3), one, one, one, one)
    node = ops.add(node, last_bias.reshape(1, -1, 1, 1))
    return ops.reshape(ops.transpose(node, np.array([0, 2, 3, 1])), np.array([-1, channels]), False)


def _suppress_overlaps(boxes: np.ndarray, scores: np.ndarray) -> list[int]:
    """Greedy non-maximum suppression of (n, 4) boxes: the rows that stay, best first.

    OpenCV's is in its dnn module, which the bundle does without.
    """
    starts, ends, areas = boxes[:, :2], boxes[:, :2] + boxes[:, 2:], boxes[:, 2] * boxes[:, 3]
    is_open, best = scores > CANDIDATE_SCORE, []
    for row in np.argsort(-scores, kind="stable").tolist():
        if is_open[row]:
            best.append(row)
            sides = np.maximum(np.minimum(ends, ends[row]) - np.maximum(starts, starts[row]), 0)
            shared = sides[:, 0] * sides[:, 1]
            is_open &= shared <= SAME_FACE_OVERLAP * (areas + areas[row] - shared)
    return best


class YuNet:
    smallest_face = 14

    def __init__(self, file: Path) -> None:
        self._file = file
        self._networks: dict[tuple[int, int], Network] = {}

    def _network(self, frame: tuple[int, int]) -> Network:
        if frame not in self._networks:
            adapt = partial(_rows_by_stride, frame=frame)
            self._networks[frame] = Network(self._file, adapt, f"RGB, joined heads and strides, {frame}")
        return self._networks[frame]

    def detect(self, pixels: np.ndarray) -> list[Detection]:
        height, width = pixels.shape[:2]
        frame = next(frame for frame in FRAMES if height <= frame[0] and width <= frame[1])
        (rows,) = self._network(frame)(pixels)
        hits = (rows[:, 1] > LEAST_OBJECTNESS).nonzero()[0]
        if not len(hits):
            return []
        rows, anchors = rows[hits], _anchors(frame)[hits]
        points, strides = anchors[:, :2], anchors[:, 2:]
        scores = np.sqrt(sigmoid(rows[:, :2]).prod(1))
        sizes = np.exp(rows[:, 4:6]) * strides
        boxes = np.concatenate([points + rows[:, 2:4] * strides - sizes / 2, sizes], 1)
        landmarks = points[:, None] + (rows[:, 6:] * strides).reshape(-1, 5, 2)
        best = _suppress_overlaps(boxes, scores)
        return [Detection(Box(*boxes[i].tolist()), landmarks[i], float(scores[i])) for i in best]

    def refine(self, pixels: np.ndarray, candidate: Detection) -> Detection | None:
        """The same face seen upright at the size YuNet is best at: a truer score and finer landmarks."""
        scale = CLOSE_UP_FACE / candidate.size
        matrix = framing(candidate.box.centre, scale, CLOSE_UP_SIDE, roll_of(candidate.landmarks))
        expected = candidate.moved(matrix).box
        seen = self.detect(warped(pixels, matrix, CLOSE_UP_SIDE, pad=True))
        best = max(seen, key=lambda face: face.box.overlap(expected), default=None)
        if best is None or best.box.overlap(expected) < SAME_FACE_OVERLAP:
            return None
        return best.moved(cv2.invertAffineTransform(matrix))
