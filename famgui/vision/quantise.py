"""Makes SFace multiply bytes instead of floats, where nearly all of its time goes."""

import numpy as np

from famgui.vision.runtime import ops, ov, unpack_weights

REACH = 10  # standard deviations: at 6 clipping costs accuracy, and at 16 rounding does


def quantise(model: ov.Model) -> None:
    """Needs no sample pictures: batch normalisation states each channel's range."""
    unpack_weights(model)
    for node in model.get_ordered_ops():
        if node.get_type_name() == "MatMul":
            weights, scales = _rounded(_constant(node, 1))
            # OpenVINO keeps this layer's weights small only if they are unsigned.
            signed = _as_floats(weights + 128, np.uint8) - _as_floats(np.full(scales.shape, 128), np.uint8)
            node.input(1).replace_source_output(ops.multiply(signed, scales).output(0))
        elif node.get_type_name() == "Convolution" and _constant(node, 1).shape[-1] == 1:
            _quantise_mixing(node)


def _quantise_mixing(convolution: ov.Node) -> None:
    """Each input channel fills a byte of its own range; the weights and a bias make up for that."""
    activation = convolution.input_value(0).get_node()
    normalisation = activation.input_value(0).get_node()
    gain, mean, _, variance = (_constant(normalisation, number) for number in (1, 2, 3, 4))
    epsilon = normalisation.get_attributes()["epsilon"]
    reach = REACH * np.abs(gain) * np.sqrt(variance / (variance + epsilon))
    ends = np.array([mean - reach, np.clip(0, mean - reach, mean + reach), mean + reach])
    ends = np.where(ends > 0, ends, ends * _constant(activation, 1).ravel()).astype(np.float32)
    low, high = (end.reshape(1, -1, 1, 1) for end in (ends.min(0), ends.max(0) + 1e-6))
    step = (high - low) / 255
    weights, scales = _rounded(_constant(convolution, 1) * step)
    readers = convolution.output(0).get_target_inputs()
    levels = ops.fake_quantize(activation, low, high, np.float32(0), np.float32(255), 256)
    convolution.input(0).replace_source_output(levels.output(0))
    convolution.input(1).replace_source_output(ops.multiply(_as_floats(weights, np.int8), scales).output(0))
    shifted = ops.add(convolution, (weights * scales * low / step).sum(1).reshape(1, -1, 1, 1))
    for reader in readers:
        reader.replace_source_output(shifted.output(0))


def _constant(node: ov.Node, number: int) -> np.ndarray:
    return node.input_value(number).get_node().data


def _rounded(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers up to 127, and a scale for each output."""
    scales = np.abs(weights).max(tuple(range(1, weights.ndim)), keepdims=True) / 127 + 1e-20
    return np.round(weights / scales), scales


def _as_floats(values: np.ndarray, kind: type) -> ov.Node:
    return ops.convert(ops.constant(values.astype(kind)), "f32")
