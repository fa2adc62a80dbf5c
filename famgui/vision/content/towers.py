"""SigLIP's two networks, built from the published weights with OpenVINO's operators."""

from pathlib import Path

import numpy as np
from safetensors import safe_open

from famgui.vision.content import layers
from famgui.vision.content.layers import HEAD_WIDTH, HEADS, WIDTH, Affine, floats, linear, normalised
from famgui.vision.runtime import ops, ov

SIDE, PATCH, TEXT_LENGTH, DEPTH = 224, 16, 64, 12
# Bytes alone are not quite twice as fast. Merging in the first layers would cost several times the error.
MERGING_LAYER, MERGED_TOKENS = 6, 60


class _Weights:
    def __init__(self, file: Path, tower: str) -> None:
        self._file, self._tower = safe_open(file, "numpy"), tower

    def __getitem__(self, name: str) -> np.ndarray:
        return self._file.get_tensor(f"{self._tower}.{name}")

    def layer(self, name: str) -> Affine:
        return Affine(self[f"{name}.weight"], self[f"{name}.bias"])


def _attend(
    tokens: ov.Node, sizes: ov.Node | None, weights: _Weights, depth: int
) -> tuple[ov.Node, ov.Output]:
    """The tokens after one layer's attention, and their keys."""
    name = f"encoder.layers.{depth}"
    parts = [weights.layer(f"{name}.self_attn.{part}_proj") for part in "qkv"]
    joined = Affine(*map(np.concatenate, zip(*parts, strict=True)))
    projection = layers.with_rotated_input(joined, weights.layer(f"{name}.layer_norm1"))
    queries, keys, values = ops.split(layers.byte_linear(normalised(tokens), projection), 2, 3).outputs()
    output = layers.with_rotated_output(weights.layer(f"{name}.self_attn.out_proj"))
    return tokens + layers.scaled_linear(layers.attention(queries, keys, values, sizes), output), keys


def _feed_forward(tokens: ov.Node, weights: _Weights, depth: int) -> ov.Node:
    name = f"encoder.layers.{depth}"
    first = layers.with_rotated_input(weights.layer(f"{name}.mlp.fc1"), weights.layer(f"{name}.layer_norm2"))
    hidden = ops.gelu(layers.byte_linear(normalised(tokens), first), "TANH")
    return tokens + layers.mixed_linear(hidden, layers.with_rotated_output(weights.layer(f"{name}.mlp.fc2")))


def _patches(pixels: ov.Node, weights: _Weights) -> ov.Node:
    across = SIDE // PATCH
    rows = ops.reshape(ops.convert(pixels, "f32"), [across, PATCH, across, PATCH * 3], False)
    patches = ops.reshape(ops.transpose(rows, [0, 2, 1, 3]), [1, across**2, -1], False)
    kernel, bias = weights.layer("embeddings.patch_embedding")
    weight = kernel.transpose(0, 2, 3, 1).reshape(WIDTH, -1)
    # The published network takes values from -1 to 1.
    bias = bias - weight.sum(1) + weights["embeddings.position_embedding.weight"]
    return linear(patches, layers.with_rotated_output(Affine(weight / 127.5, bias)))


def _pooled(tokens: ov.Node, sizes: ov.Node, weights: _Weights) -> ov.Node:
    """Attention with one fixed query, so keys and values need not be worked out for each token."""
    stacked = weights["head.attention.in_proj_weight"], weights["head.attention.in_proj_bias"]
    query, key, value = map(Affine, *(np.split(part, 3) for part in stacked))
    key, value = (layers.with_rotated_input(part, weights.layer("post_layernorm")) for part in (key, value))
    probe = (query.weight @ weights["head.probe"].ravel() + query.bias) / np.sqrt(HEAD_WIDTH)
    by_head = HEADS, HEAD_WIDTH, WIDTH
    sought = np.einsum("hd,hdw->hw", probe.reshape(HEADS, -1), key.weight.reshape(by_head))
    tokens = normalised(tokens)
    scores = ops.matmul(floats(sought), tokens, False, True) + ops.reshape(ops.log(sizes), [1, 1, -1], False)
    means = ops.reshape(ops.matmul(ops.softmax(scores, 2), tokens, False, False), [HEADS, 1, WIDTH], False)
    heads = ops.matmul(means, floats(value.weight.reshape(by_head)), False, True)
    joined = ops.reshape(heads, [1, 1, WIDTH], False) + floats(value.bias)
    return linear(joined, weights.layer("head.attention.out_proj"))


def picture_tower(file: Path) -> ov.Model:
    """(1, SIDE, SIDE, 3) RGB bytes to a (1, 1, WIDTH) embedding."""
    weights, pixels = _Weights(file, "vision_model"), ops.parameter([1, SIDE, SIDE, 3], np.uint8)
    tokens, sizes = _patches(pixels, weights), None
    for depth in range(DEPTH):
        tokens, keys = _attend(tokens, sizes, weights, depth)
        if depth == MERGING_LAYER:
            tokens, sizes = layers.merged(tokens, keys, MERGED_TOKENS)
        tokens = _feed_forward(tokens, weights, depth)
    pooled = _pooled(tokens, sizes, weights)
    gain, bias = weights.layer("head.layernorm")
    hidden = linear(normalised(pooled) * floats(gain) + floats(bias), weights.layer("head.mlp.fc1"))
    return ov.Model([pooled + linear(ops.gelu(hidden, "TANH"), weights.layer("head.mlp.fc2"))], [pixels])


def text_tower(file: Path) -> ov.Model:
    """(1, TEXT_LENGTH) token ids to a (1, 1, WIDTH) embedding."""
    weights, ids = _Weights(file, "text_model"), ops.parameter([1, TEXT_LENGTH], np.int32)
    table = weights["embeddings.token_embedding.weight"] @ layers.rotation()
    scales = np.abs(table).max(1, keepdims=True) / 127
    whole = ops.gather(ops.constant(np.round(table / scales).astype(np.int8)), ids, 0)
    tokens = ops.convert(whole, "f32") * ops.gather(floats(scales), ids, 0)
    tokens += floats(weights["embeddings.position_embedding.weight"] @ layers.rotation())
    for depth in range(DEPTH):
        tokens, _keys = _attend(tokens, None, weights, depth)
        if depth == DEPTH - 1:
            tokens = ops.gather(tokens, [TEXT_LENGTH - 1], 1)  # only the last token is read
        tokens = _feed_forward(tokens, weights, depth)
    head = layers.with_rotated_input(weights.layer("head"), weights.layer("final_layer_norm"))
    return ov.Model([linear(normalised(tokens), head)], [ids])
