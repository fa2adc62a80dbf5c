"""The three networks for pets, built from their published weights with OpenVINO's operators.

Each takes (1, height, width, 3) RGB bytes.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image
from safetensors import safe_open

from famgui.vision.content.layers import Affine, attention, floats, linear, normalised
from famgui.vision.quantise import BYTE_RANGE, in_bytes
from famgui.vision.runtime import is_x86, ops, ov

STRIDE = 32  # pixels to a cell of a ResNet's last layer
DETR_WIDTH, DETR_HEADS, DETR_DEPTH = 256, 8, 6
DINO_SIDE, DINO_PATCH, DINO_HEADS, DINO_DEPTH = 168, 14, 6, 12
_MEAN, _DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])  # ImageNet's


class _Weights:
    def __init__(self, file: Path, prefix: str = "") -> None:
        self._file, self._prefix = safe_open(file, "numpy"), prefix
        self._names = set(self._file.keys())

    def __contains__(self, layer: str) -> bool:
        return f"{self._prefix}{layer}.weight" in self._names

    def __getitem__(self, name: str) -> np.ndarray:
        return self._file.get_tensor(self._prefix + name)

    def layer(self, name: str) -> Affine:
        return Affine(self[f"{name}.weight"], self[f"{name}.bias"])


def _planes(pixels: ov.Node) -> ov.Node:
    standard = (ops.convert(pixels, "f32") - floats(255 * _MEAN)) * floats(1 / (255 * _DEVIATION))
    return ops.transpose(standard, [0, 3, 1, 2])


def _convolved(planes: ov.Node, layer: Affine, stride: int = 1, padding: int = 0) -> ov.Node:
    result = ops.convolution(planes, floats(layer.weight), [stride] * 2, [padding] * 2, [padding] * 2, [1, 1])
    return result + floats(layer.bias[None, :, None, None])


def _tokens(planes: ov.Node) -> ov.Node:
    """(1, channels, rows, columns) to (1, cells, channels)."""
    return ops.transpose(ops.reshape(planes, [0, 0, -1], True), [0, 2, 1])


def _layer_norm(tokens: ov.Node, norm: Affine) -> ov.Node:
    return normalised(tokens) * floats(norm.weight) + floats(norm.bias)


class _Planes(NamedTuple):
    """With what batch normalisation states of each channel, which gives the range of its bytes."""

    node: ov.Node
    mean: np.ndarray
    variance: np.ndarray

    def rectified(self) -> "_Planes":
        return self._replace(node=ops.relu(self.node), mean=np.maximum(self.mean, 0))

    def plus(self, other: "_Planes") -> "_Planes":
        return _Planes(ops.add(self.node, other.node), self.mean + other.mean, self.variance + other.variance)


def _resnet(pixels: ov.Node, weights: _Weights) -> ov.Node:
    """The last layer's planes. The weights tell how deep it is, and whether its blocks have a bottleneck."""

    def step(planes: _Planes, convolution: str, norm: str, stride: int) -> _Planes:
        kernel, (gain, mean) = weights[f"{convolution}.weight"], weights.layer(norm)
        scale = gain / np.sqrt(weights[f"{norm}.running_var"] + 1e-5)
        folded = Affine(kernel * scale[:, None, None, None], mean - scale * weights[f"{norm}.running_mean"])
        if is_x86() and convolution != "conv1":  # whose input can be negative
            high = planes.mean + BYTE_RANGE * np.sqrt(planes.variance)
            node = in_bytes(planes.node, folded.weight, 0 * high, high, stride)
            node += floats(folded.bias[None, :, None, None])
        else:
            node = _convolved(planes.node, folded, stride, kernel.shape[-1] // 2)
        return _Planes(node, mean, scale**2 * weights[f"{norm}.running_var"])

    planes = step(_Planes(_planes(pixels), np.zeros(3), np.ones(3)), "conv1", "bn1", 2).rectified()
    planes = planes._replace(node=ops.max_pool(planes.node, [2, 2], [1, 1], [1, 1], [1, 1], [3, 3]).output(0))
    for stage, block in np.ndindex(4, 6):
        if f"{(name := f'layer{stage + 1}.{block}')}.conv1" not in weights:
            continue
        stride, last = 2 if stage and not block else 1, 3 if f"{name}.conv3" in weights else 2
        inner = planes
        for n in range(1, last + 1):
            inner = step(inner, f"{name}.conv{n}", f"{name}.bn{n}", stride if n == last - 1 else 1)
            inner = inner if n == last else inner.rectified()
        if f"{name}.downsample.0" in weights:
            planes = step(planes, f"{name}.downsample.0", f"{name}.downsample.1", stride)
        planes = inner.plus(planes).rectified()
    return planes.node


def classifier(file: Path) -> ov.Model:
    """ResNet-18 without its pooling: (1, 1000, rows, columns) logits of ImageNet's classes, at any size."""
    weights, pixels = _Weights(file), ops.parameter([1, -1, -1, 3], np.uint8)
    weight, bias = weights.layer("fc")
    return ov.Model([_convolved(_resnet(pixels, weights), Affine(weight[..., None, None], bias))], [pixels])


def cell_positions(rows: int, columns: int) -> np.ndarray:
    """DETR's second input: (1, rows * columns, DETR_WIDTH), the sines and cosines of each cell's place."""
    periods = 10000 ** (np.arange(DETR_WIDTH // 4) / (DETR_WIDTH // 4))
    shares = (np.indices((rows, columns)) + 1) / np.array([rows, columns])[:, None, None]
    angles = 2 * np.pi * shares.transpose(1, 2, 0)[..., None] / periods
    return np.stack([np.sin(angles), np.cos(angles)], -1).reshape(1, -1, DETR_WIDTH).astype(np.float32)


def detector(file: Path) -> ov.Model:
    """DETR: (1, 100, 92) chances of COCO's classes, and (1, 100, 4) centres and sizes, at any size."""
    weights = _Weights(file)
    pixels, places = ops.parameter([1, -1, -1, 3], np.uint8), ops.parameter([1, -1, DETR_WIDTH], np.float32)

    def attend(name: str, tokens: ov.Node, queries: ov.Node, keys: ov.Node, values: ov.Node) -> ov.Node:
        sources = zip("qkv", (queries, keys, values), strict=True)
        query, key, value = (linear(it, weights.layer(f"{name}.{part}_proj")) for part, it in sources)
        mixed = attention(query.output(0), key, value, None, DETR_HEADS)
        result = tokens + linear(mixed, weights.layer(f"{name}.out_proj"))
        return _layer_norm(result, weights.layer(f"{name}_layer_norm"))

    def feed_forward(name: str, tokens: ov.Node) -> ov.Node:
        hidden = ops.relu(linear(tokens, weights.layer(f"{name}.fc1")))
        result = tokens + linear(hidden, weights.layer(f"{name}.fc2"))
        return _layer_norm(result, weights.layer(f"{name}.final_layer_norm"))

    planes = _resnet(pixels, _Weights(file, "model.backbone.conv_encoder.model."))
    cells = _tokens(_convolved(planes, weights.layer("model.input_projection")))
    for name in (f"model.encoder.layers.{depth}" for depth in range(DETR_DEPTH)):
        placed = cells + places
        cells = feed_forward(name, attend(f"{name}.self_attn", cells, placed, placed, cells))
    slots = weights["model.query_position_embeddings.weight"][None]
    objects, placed = floats(np.zeros_like(slots)), cells + places
    for name in (f"model.decoder.layers.{depth}" for depth in range(DETR_DEPTH)):
        asking = objects + floats(slots)
        objects = attend(f"{name}.self_attn", objects, asking, asking, objects)
        objects = attend(f"{name}.encoder_attn", objects, objects + floats(slots), placed, cells)
        objects = feed_forward(name, objects)
    boxes = objects = _layer_norm(objects, weights.layer("model.decoder.layernorm"))
    for number, activation in enumerate((ops.relu, ops.relu, ops.sigmoid)):
        boxes = activation(linear(boxes, weights.layer(f"bbox_predictor.layers.{number}")))
    chances = ops.softmax(linear(objects, weights.layer("class_labels_classifier")), 2)
    return ov.Model([chances, boxes], [pixels, places])


def _resized_positions(positions: np.ndarray) -> np.ndarray:
    """DINOv2's (patches, width), from the grid that it was trained on to that of DINO_SIDE."""
    before, after = round(len(positions) ** 0.5), DINO_SIDE // DINO_PATCH
    planes = (Image.fromarray(plane.reshape(before, before)) for plane in positions.T)
    resized = [np.array(plane.resize((after, after), Image.Resampling.BICUBIC)) for plane in planes]
    return np.array(resized).reshape(-1, after**2).T


def describer(file: Path) -> ov.Model:
    """DINOv2 for a square of DINO_SIDE: (1, 1 + patches, 384), the whole's token and each patch's."""
    weights, pixels = _Weights(file), ops.parameter([1, DINO_SIDE, DINO_SIDE, 3], np.uint8)

    def scaled(layer: str, scale: str) -> Affine:
        (weight, bias), factors = weights.layer(layer), weights[f"{scale}.lambda1"]
        return Affine(weight * factors[:, None], bias * factors)

    positions = weights["embeddings.position_embeddings"][0]
    patches = _convolved(_planes(pixels), weights.layer("embeddings.patch_embeddings.projection"), DINO_PATCH)
    patches = _tokens(patches) + floats(_resized_positions(positions[1:])[None])
    tokens = ops.concat([floats(weights["embeddings.cls_token"] + positions[0]), patches], 1)
    for name in (f"encoder.layer.{depth}" for depth in range(DINO_DEPTH)):
        normed = _layer_norm(tokens, weights.layer(f"{name}.norm1"))
        parts = (f"{name}.attention.attention.{part}" for part in ("query", "key", "value"))
        query, key, value = (linear(normed, weights.layer(part)) for part in parts)
        mixed = attention(query.output(0), key, value, None, DINO_HEADS)
        tokens += linear(mixed, scaled(f"{name}.attention.output.dense", f"{name}.layer_scale1"))
        normed = _layer_norm(tokens, weights.layer(f"{name}.norm2"))
        hidden = ops.gelu(linear(normed, weights.layer(f"{name}.mlp.fc1")), "ERF")
        tokens += linear(hidden, scaled(f"{name}.mlp.fc2", f"{name}.layer_scale2"))
    return ov.Model([_layer_norm(tokens, weights.layer("layernorm"))], [pixels])
