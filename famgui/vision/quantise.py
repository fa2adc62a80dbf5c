"""Makes convolutions multiply bytes instead of floats. In SFace that is where nearly all the time goes."""

import numpy as np

from famgui.vision.runtime import ops, ov, unpack_weights

# Standard deviations that a channel's byte covers. At 8 clipping costs accuracy, and at 16 rounding does.
BYTE_RANGE = 12


def quantise(model: ov.Model) -> None:
    """Needs no sample pictures: batch normalisation states each channel's range."""
    unpack_weights(model)
    for node in model.get_ordered_ops():
        if node.get_type_name() == "Convolution" and _constant(node, 1).shape[-1] == 1:
            activation = _source(node)
            _replace(node, in_bytes(activation, _constant(node, 1), *_activated_range(activation)))
        elif node.get_type_name() == "MatMul":
            # As a convolution of one pixel, since OpenVINO's own product of matrices is slower in bytes.
            flat, weights = _source(node), _constant(node, 1)
            low, high = (end.repeat(weights.shape[1] // len(end)) for end in _normalised_range(_source(flat)))
            pixel = ops.reshape(flat, np.array([1, -1, 1, 1]), False)
            product = in_bytes(pixel, weights[:, :, None, None], low, high)
            _replace(node, ops.reshape(product, np.array([1, -1]), False))


def in_bytes(
    inputs: ov.Node, weights: np.ndarray, low: np.ndarray, high: np.ndarray, stride: int = 1
) -> ov.Node:
    """A convolution by `weights`, (outputs, channels, n, n), of inputs between `low` and `high`, (channels,).

    Each channel fills a byte of its own range; the weights and a bias make up for that.
    A kernel of more than one pixel is padded with `low`.
    """
    low, high = (end.reshape(1, -1, 1, 1).astype(np.float32) for end in (low, high + 1e-6))
    step = (high - low) / 255
    whole, scales = whole_weights(weights * step)
    levels = ops.fake_quantize(inputs, low, high, np.float32(0), np.float32(255), 256)
    scaled = ops.multiply(ops.convert(ops.constant(whole.astype(np.int8)), "f32"), scales)
    padding = [weights.shape[-1] // 2] * 2
    convolution = ops.convolution(levels, scaled, [stride] * 2, padding, padding, [1, 1])
    return ops.add(convolution, (whole * scales * low / step).sum((1, 2, 3)).reshape(1, -1, 1, 1))


def _normalised_range(normalisation: ov.Node) -> tuple[np.ndarray, np.ndarray]:
    gain, mean, _, variance = (_constant(normalisation, number) for number in (1, 2, 3, 4))
    epsilon = normalisation.get_attributes()["epsilon"]
    spread = BYTE_RANGE * np.abs(gain) * np.sqrt(variance / (variance + epsilon))
    return mean - spread, mean + spread


def _activated_range(activation: ov.Node) -> tuple[np.ndarray, np.ndarray]:
    """Of a PReLU after a normalisation. A slope may be negative, so an extreme may also lie at the bend."""
    low, high = _normalised_range(_source(activation))
    inputs = np.array([low, np.clip(0, low, high), high])
    outputs = np.where(inputs > 0, inputs, inputs * _constant(activation, 1).ravel())
    return outputs.min(0), outputs.max(0)


def whole_weights(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From (outputs, inputs, ...): whole numbers of that shape, and scales of (outputs, 1, ...).

    AVX2 adds the products of two neighbouring inputs in 16 bits, and clips what does not fit. So neither a
    weight nor the sum of such a pair exceeds 128. That loses less than holding every weight to seven bits.
    """
    pairs = weights[:, ::2] + weights[:, 1::2]
    inner = tuple(range(1, weights.ndim))
    largest = np.maximum(np.abs(weights).max(inner, keepdims=True), np.abs(pairs).max(inner, keepdims=True))
    scales = largest / 127 + 1e-20
    return np.round(weights / scales), scales


def _constant(node: ov.Node, number: int) -> np.ndarray:
    return node.input_value(number).get_node().data


def _source(node: ov.Node) -> ov.Node:
    return node.input_value(0).get_node()


def _replace(node: ov.Node, other: ov.Node) -> None:
    for reader in node.output(0).get_target_inputs():
        reader.replace_source_output(other.output(0))
