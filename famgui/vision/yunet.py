"""YuNet: boxes and five landmarks for faces of about 10 to 300 pixels."""

from functools import partial
from pathlib import Path

import cv2
import numpy as np

from famgui.domain.box import Box
from famgui.vision.geometry import SAME_FACE_OVERLAP, Detection, framing, roll_of, warped
from famgui.vision.runtime import Network, ops, ov, taking_pixels

STRIDES = (8, 16, 32)
CANDIDATE_SCORE = 0.4  # on WIDER FACE, seven in eight candidates below this are not faces
CLOSE_UP_SIDE = 128
CLOSE_UP_FACE = 64


def _rows_by_stride(model: ov.Model, side: int) -> ov.Model:
    """One row an anchor: class, objectness, box and landmarks. A side of -1 takes any size."""
    model.reshape([1, 3, side, side])
    by_stride = [
        ops.concat([_source(model, f"{part}_{stride}") for part in ("cls", "obj", "bbox", "kps")], axis=2)
        for stride in STRIDES
    ]
    return taking_pixels(ov.Model(by_stride, model.get_parameters()), reverse_channels=True)


def _source(model: ov.Model, output: str) -> ov.Output:
    return model.output(output).get_node().input_value(0)


class YuNet:
    def __init__(self, file: Path) -> None:
        # A change of input size costs five times what a close-up does, so close-ups have their own copy.
        self._any_size, self._close_up = (
            Network(file, partial(_rows_by_stride, side=side), f"rows by stride, {side}")
            for side in (-1, CLOSE_UP_SIDE)
        )

    def detect(self, pixels: np.ndarray) -> list[Detection]:
        height, width = pixels.shape[:2]
        if max(height, width) <= CLOSE_UP_SIDE:
            network, below, right = self._close_up, CLOSE_UP_SIDE - height, CLOSE_UP_SIDE - width
        else:
            network, below, right = self._any_size, -height % STRIDES[-1], -width % STRIDES[-1]
        outputs = network(cv2.copyMakeBorder(pixels, 0, below, 0, right, cv2.BORDER_CONSTANT))
        rows = []
        for stride, (anchors,) in zip(STRIDES, outputs, strict=True):
            products = anchors[:, 0] * anchors[:, 1]
            hits = np.flatnonzero(products >= CANDIDATE_SCORE**2)
            if hits.size:
                cells = np.column_stack(np.divmod(hits, (width + right) // stride)[::-1])
                sizes = np.exp(anchors[hits, 4:6]) * stride
                corners = (cells + anchors[hits, 2:4]) * stride - sizes / 2
                landmarks = (np.tile(cells, 5) + anchors[hits, 6:]) * stride
                rows += np.column_stack([np.sqrt(products[hits]), corners, sizes, landmarks]).tolist()
        best = cv2.dnn.NMSBoxes([row[1:5] for row in rows], [row[0] for row in rows], 0.0, SAME_FACE_OVERLAP)
        return [Detection(Box(*rows[i][1:5]), np.reshape(rows[i][5:], (5, 2)), rows[i][0]) for i in best]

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
