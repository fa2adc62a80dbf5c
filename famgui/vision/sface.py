"""SFace: an identity embedding for an aligned face, and the inner features that the head reads."""

from pathlib import Path

import numpy as np

from famgui.vision import runtime
from famgui.vision.quantise import quantise
from famgui.vision.runtime import Network, ops, ov, taking_pixels

# The blocks whose activations join the embedding. Later ones have learned to ignore age.
TAPPED_BLOCKS = (8, 10, 12, 13)


def _with_taps(model: ov.Model) -> ov.Model:
    if runtime.is_x86():  # what bytes do to speed and accuracy on ARM is not known
        quantise(model)
    tensors = {name: out for node in model.get_ops() for out in node.outputs() for name in out.get_names()}
    outputs = [tensors["fc1"]]
    for block in TAPPED_BLOCKS:
        activation = tensors[f"conv_{block}_relu"]
        side = activation.shape[2]
        half = (side + 1) // 2
        upper_and_lower = ops.avg_pool(activation, [side - half, 1], [0, 0], [0, 0], [half, side], True)
        outputs.append(upper_and_lower.output(0))
    # The published file also lists its weights as inputs.
    return taking_pixels(ov.Model(outputs, model.get_parameters()[:1]))


class SFace:
    def __init__(self, file: Path) -> None:
        variant = f"all bytes in safe pairs, interleaved, halves of {TAPPED_BLOCKS}"
        self._network = Network(file, _with_taps, variant)

    def features(self, face: np.ndarray) -> np.ndarray:
        """From an aligned face, (112, 112, 3), to (features,).

        They are the raw embedding, then each tapped channel's mean over the upper and the lower half.
        """
        return np.concatenate([output.ravel() for output in self._network(face)])
