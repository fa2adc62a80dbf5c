"""YuNet: boxes and five landmarks for faces of about 10 to 300 pixels."""

from pathlib import Path

import cv2
import numpy as np

from famgui.domain.box import Box
from famgui.vision.geometry import SAME_FACE_OVERLAP, Detection, framing, roll_of, warped
from famgui.vision.runtime import Network, ops, ov, taking_pixels

STRIDES = (8, 16, 32)
# Every new input shape costs the runtime time and memory, so sides are rounded up to a few.
SHAPE_STEP = 32
CANDIDATE_SCORE = 0.4
CLOSE_UP_SIDE = 128
CLOSE_UP_FACE = 64


def _any_size(model: ov.Model) -> ov.Model:
    model.reshape([1, 3, -1, -1])
    # One row an anchor: class, objectness, box and landmarks.
    by_stride = [
        ops.concat([_source(model, f"{part}_{stride}") for part in ("cls", "obj", "bbox", "kps")], axis=2)
        for stride in STRIDES
    ]
    return taking_pixels(ov.Model(by_stride, model.get_parameters()), reverse_channels=True)


def _source(model: ov.Model, output: str) -> ov.Output:
    return model.output(output).get_node().input_value(0)


class YuNet:
    def __init__(self, file: Path) -> None:
        self._network = Network(file, _any_size, "any size, rows by stride")

    def detect(self, pixels: np.ndarray, least_score: float = CANDIDATE_SCORE) -> list[Detection]:
        below, right = (-side % SHAPE_STEP for side in pixels.shape[:2])
        padded = cv2.copyMakeBorder(pixels, 0, below, 0, right, cv2.BORDER_CONSTANT)
        rows = []
        for stride, (anchors,) in zip(STRIDES, self._network(padded), strict=True):
            products = anchors[:, 0] * anchors[:, 1]
            hits = np.flatnonzero(products >= least_score**2)
            cells = np.column_stack(np.divmod(hits, padded.shape[1] // stride)[::-1])
            sizes = np.exp(anchors[hits, 4:6]) * stride
            corners = (cells + anchors[hits, 2:4]) * stride - sizes / 2
            landmarks = (np.tile(cells, 5) + anchors[hits, 6:]) * stride
            rows.append(np.column_stack([np.sqrt(products[hits]), corners, sizes, landmarks]))
        found = np.concatenate(rows)
        best = cv2.dnn.NMSBoxes(found[:, 1:5].tolist(), found[:, 0].tolist(), 0.0, SAME_FACE_OVERLAP)
        return [
            Detection(Box(*row[1:5].tolist()), row[5:].reshape(5, 2), float(row[0]))
            for row in found[list(best)]
        ]

    def confirm(self, pixels: np.ndarray, candidate: Detection) -> Detection | None:
        """The same face seen upright at the size YuNet is best at: a truer score and finer landmarks."""
        scale = CLOSE_UP_FACE / candidate.size
        matrix = framing(candidate.box.centre, scale, CLOSE_UP_SIDE, roll_of(candidate.landmarks))
        expected = candidate.moved(matrix).box
        seen = self.detect(warped(pixels, matrix, CLOSE_UP_SIDE, pad=True))
        best = max(seen, key=lambda face: face.box.overlap(expected), default=None)
        if best is None or best.box.overlap(expected) < SAME_FACE_OVERLAP:
            return None
        return best.moved(cv2.invertAffineTransform(matrix))
