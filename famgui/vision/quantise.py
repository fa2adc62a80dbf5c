"""Makes SFace multiply bytes instead of floats, where nearly all of its time goes."""

import numpy as np

from famgui.vision.runtime import ops, ov, unpack_weights

# Standard deviations that a channel's byte covers. At 8 clipping costs accuracy, and at 16 rounding does.
BYTE_RANGE = 12


def quantise(model: ov.Model) -> None:
    """Needs no sample pictures: batch normalisation states each channel's range."""
    unpack_weights(model)
    for node in model.get_ordered_ops():
        if node.get_type_name() == "MatMul":
            weights, scales = whole_weights(_constant(node, 1))
            # OpenVINO keeps this layer's weights small only if they are unsigned.
            signed = _as_floats(weights + 128, np.uint8) - _as_floats(np.full(scales.shape, 128), np.uint8)
            node.input(1).replace_source_output(ops.multiply(signed, scales).output(0))
        elif node.get_type_name() == "Convolution" and _constant(node, 1).shape[-1] == 1:
            _quantise_pointwise(node)


def _quantise_pointwise(convolution: ov.Node) -> None:
    """Each input channel fills a byte of its own range; the weights and a bias make up for that."""
    activation = convolution.input_value(0).get_node()
    low, high = _range_of(activation)
    step = (high - low) / 255
    weights, scales = whole_weights(_constant(convolution, 1) * step)
    readers = convolution.output(0).get_target_inputs()
    levels = ops.fake_quantize(activation, low, high, np.float32(0), np.float32(255), 256)
    convolution.input(0).replace_source_output(levels.output(0))
    convolution.input(1).replace_source_output(ops.multiply(_as_floats(weights, np.int8), scales).output(0))
    shifted = ops.add(convolution, (weights * scales * low / step).sum(1).reshape(1, -1, 1, 1))
    for reader in readers:
        reader.replace_source_output(shifted.output(0))


def _range_of(activation: ov.Node) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and highest output, each (1, channels, 1, 1), of a PReLU that follows a normalisation."""
    normalisation = activation.input_value(0).get_node()
    gain, mean, _, variance = (_constant(normalisation, number) for number in (1, 2, 3, 4))
    epsilon = normalisation.get_attributes()["epsilon"]
    spread = BYTE_RANGE * np.abs(gain) * np.sqrt(variance / (variance + epsilon))
    # A slope may be negative, so an extreme lies at either end of the input's range or at the bend.
    inputs = np.array([mean - spread, np.clip(0, mean - spread, mean + spread), mean + spread])
    outputs = np.where(inputs > 0, inputs, inputs * _constant(activation, 1).ravel()).astype(np.float32)
    return outputs.min(0).reshape(1, -1, 1, 1), outputs.max(0).reshape(1, -1, 1, 1) + 1e-6


def whole_weights(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From (outputs, inputs, ...): whole numbers of that shape, and scales of (outputs, 1, ...).

    AVX2 adds the products of two neighbouring inputs in 16 bits, and clips what does not fit. So neither a
    weight nor the sum of such a pair exceeds 128. That loses less than holding every weight to seven bits.
    """
    pairs = weights[:, ::2] + weights[:, 1::2]
    largest = np.maximum(np.abs(weights).max(1, keepdims=True), np.abs(pairs).max(1, keepdims=True))
    scales = largest / 127 + 1e-20
    return np.round(weights / scales), scales


def _constant(node: ov.Node, number: int) -> np.ndarray:
    return node.input_value(number).get_node().data


def _as_floats(values: np.ndarray, kind: type) -> ov.Node:
    return ops.convert(ops.constant(values.astype(kind)), "f32")
