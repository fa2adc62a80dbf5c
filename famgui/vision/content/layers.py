"""A transformer's layers in 8-bit arithmetic, made from the weights alone, with no sample pictures.

A few channels of a transformer are far larger than the rest, and would use up a byte's range. So the tokens
are kept rotated (as in QuaRot, Ashkboos et al. 2024): after normalisation every channel is then about normal
with unit variance, and one range suits all. The rotation is folded into the weights and costs nothing.
Tokens are (1, count, WIDTH) throughout.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import hadamard

from famgui.vision.quantise import whole_weights
from famgui.vision.runtime import ops, ov

WIDTH, HEADS = 768, 12
HEAD_WIDTH = WIDTH // HEADS
NORMAL_REACH = 4.0  # standard deviations that a byte spans, each way
MIXED_TOGETHER = 16  # channels; see `mixed_linear`


class Affine(NamedTuple):
    weight: np.ndarray  # (outputs, inputs); for a normalisation, (WIDTH,)
    bias: np.ndarray  # (outputs,)


@cache
def rotation() -> np.ndarray:
    """(WIDTH, WIDTH), random but for keeping a token's mean, so that it commutes with normalisation."""
    random = np.random.default_rng(0)
    first, second = (
        np.linalg.qr(np.c_[np.ones(WIDTH), random.normal(size=(WIDTH, WIDTH - 1))])[0] for _ in range(2)
    )
    return (first @ second.T).astype(np.float32)


def with_rotated_input(layer: Affine, norm: Affine) -> Affine:
    """The layer for rotated, `normalised` tokens, with the normalisation's gain and bias folded in."""
    return Affine((layer.weight * norm.weight) @ rotation(), layer.bias + layer.weight @ norm.bias)


def with_rotated_output(layer: Affine) -> Affine:
    return Affine(rotation().T @ layer.weight, layer.bias @ rotation())


def floats(values: np.ndarray | float) -> ov.Node:
    return ops.constant(np.ascontiguousarray(values, np.float32))


def normalised(tokens: ov.Node) -> ov.Node:
    return ops.mvn(tokens, [2], True, 1e-6, "inside_sqrt")


def linear(tokens: ov.Node, layer: Affine) -> ov.Node:
    return ops.matmul(tokens, floats(layer.weight), False, True) + floats(layer.bias)


def byte_linear(tokens: ov.Node, layer: Affine, reach: float = NORMAL_REACH) -> ov.Node:
    """For values within `reach` of zero. As a convolution, which on AVX2 has twice a product's speed."""
    whole, scales = whole_weights(layer.weight)
    kernel = ops.convert(ops.constant(whole.astype(np.int8)[..., None, None]), "f32")
    kernel *= floats(scales[..., None, None] * 2 * reach / 255)
    bias = layer.bias - reach * (whole * scales).sum(1)  # byte 0 stands for -reach
    planes = ops.transpose(ops.unsqueeze(tokens, 1), [0, 3, 1, 2])
    levels = ops.fake_quantize(planes, floats(-reach), floats(reach), floats(0), floats(255), 256)
    result = ops.convolution(levels, kernel, [1, 1], [0, 0], [0, 0], [1, 1]) + floats(
        bias[None, :, None, None]
    )
    return ops.reshape(ops.transpose(result, [0, 2, 3, 1]), [1, -1, len(bias)], False)


def scaled_linear(tokens: ov.Node, layer: Affine) -> ov.Node:
    """For values of any size: each token is scaled to fill the bytes."""
    largest = ops.reduce_max(ops.absolute(tokens), [2], True) + floats(1e-9)
    unbiased = Affine(layer.weight, np.zeros_like(layer.bias))
    return byte_linear(tokens * (floats(1) / largest), unbiased, 1) * largest + floats(layer.bias)


def mixed_linear(tokens: ov.Node, layer: Affine) -> ov.Node:
    """For values with a few peaks, which a small rotation first spreads over their neighbours."""
    mixing = (hadamard(MIXED_TOGETHER) / np.sqrt(MIXED_TOGETHER)).astype(np.float32)
    mixed = ops.matmul(ops.reshape(tokens, [-1, MIXED_TOGETHER], False), floats(mixing), False, True)
    weight = (layer.weight.reshape(-1, MIXED_TOGETHER) @ mixing).reshape(layer.weight.shape)
    return scaled_linear(ops.reshape(mixed, [1, -1, weight.shape[1]], False), Affine(weight, layer.bias))


def attention(
    queries: ov.Output, keys: ov.Output, values: ov.Output, sizes: ov.Node | None, heads: int = HEADS
) -> ov.Node:
    """`sizes`, (1, count, 1), is how many patches each token stands for, once some have been merged.

    The tokens may have any width.
    """
    width = queries.get_partial_shape()[2].get_length()
    query, key, value = (
        ops.transpose(ops.reshape(part, [1, -1, heads, width // heads], False), [0, 2, 1, 3])
        for part in (queries, keys, values)
    )
    scores = ops.matmul(query, key, False, True) * floats((width // heads) ** -0.5)
    if sizes is not None:
        scores += ops.reshape(ops.log(sizes), [1, 1, 1, -1], False)
    mixed = ops.matmul(ops.softmax(scores, 3), value, False, False)
    return ops.reshape(ops.transpose(mixed, [0, 2, 1, 3]), [1, -1, width], False)


def merged(tokens: ov.Node, keys: ov.Output, fewer: int) -> tuple[ov.Node, ov.Node]:
    """Token merging (Bolya et al. 2023): the even tokens most like an odd one are averaged into it.

    Returns the tokens, and their sizes as `attention` takes them.
    """
    count = tokens.shape[1]
    even, odd = np.arange(0, count, 2), np.arange(1, count, 2)
    directions = ops.normalize_l2(ops.squeeze(keys, 0), [1], 1e-9, "add")
    likeness = ops.matmul(ops.gather(directions, even, 0), ops.gather(directions, odd, 0), False, True)
    closest, partner = (ops.squeeze(out, 1) for out in ops.topk(likeness, 1, 1, "max", "value").outputs())
    order = ops.topk(closest, len(even), 0, "max", "value").output(1)
    leaving, staying = ops.variadic_split(order, 0, [fewer, -1]).outputs()
    joins = ops.one_hot(ops.gather(partner, leaving, 0), len(odd), np.float32(1), np.float32(0), 0)

    def summed(values: ov.Node) -> ov.Node:
        evens = ops.gather(values, even, 1)
        odds = ops.gather(values, odd, 1) + ops.matmul(joins, ops.gather(evens, leaving, 1), False, False)
        return ops.concat([ops.gather(evens, staying, 1), odds], 1)

    sizes = summed(floats(np.ones((1, count, 1))))
    return summed(tokens) / sizes, sizes
