"""SigLIP exactly as published, in float32: what the product's faster networks are compared with."""

import numpy as np
from safetensors import safe_open

from famgui.vision.runtime import ops, ov


class Reference:
    """`tower` is "vision" or "text". Called with (224, 224, 3) pixels or 64 token ids."""

    def __init__(self, file, tower):
        self.weights, self.tower = safe_open(file, "numpy"), tower
        source, result = self.vision() if tower == "vision" else self.text()
        settings = {
            "INFERENCE_PRECISION_HINT": "f32",
            "INFERENCE_NUM_THREADS": 1,
            "ENABLE_CPU_PINNING": False,
        }
        self.network = ov.Core().compile_model(ov.Model([result], [source]), "CPU", settings)

    def __call__(self, values):
        embedding = self.network(values[None])[0].ravel()
        return embedding / np.linalg.norm(embedding)

    def get(self, name):
        return self.weights.get_tensor(f"{self.tower}_model.{name}")

    def linear(self, x, name):
        return ops.matmul(x, self.get(f"{name}.weight"), False, True) + self.get(f"{name}.bias")

    def norm(self, x, name):
        return ops.mvn(x, [2], True, 1e-6, "inside_sqrt") * self.get(f"{name}.weight") + self.get(
            f"{name}.bias"
        )

    def mlp(self, x, name):
        return self.linear(ops.gelu(self.linear(x, f"{name}.fc1"), "TANH"), f"{name}.fc2")

    def attend(self, *parts):
        heads = [ops.transpose(ops.reshape(part, [1, -1, 12, 64], False), [0, 2, 1, 3]) for part in parts]
        mixed = ops.scaled_dot_product_attention(*heads)
        return ops.reshape(ops.transpose(mixed, [0, 2, 1, 3]), [1, -1, 768], False)

    def encode(self, x):
        x = x + self.get("embeddings.position_embedding.weight")
        for layer in (f"encoder.layers.{number}" for number in range(12)):
            normed = self.norm(x, f"{layer}.layer_norm1")
            mixed = self.attend(*(self.linear(normed, f"{layer}.self_attn.{part}_proj") for part in "qkv"))
            x = x + self.linear(mixed, f"{layer}.self_attn.out_proj")
            x = x + self.mlp(self.norm(x, f"{layer}.layer_norm2"), f"{layer}.mlp")
        return x

    def text(self):
        ids = ops.parameter([1, 64], np.int64)
        x = self.encode(ops.gather(self.get("embeddings.token_embedding.weight"), ids, 0))
        return ids, self.linear(ops.gather(self.norm(x, "final_layer_norm"), [63], 1), "head")

    def vision(self):
        pixels = ops.parameter([1, 224, 224, 3], np.uint8)
        planes = ops.transpose(
            ops.convert(pixels, "f32") / np.full(3, 127.5, "f4") - np.ones(3, "f4"), [0, 3, 1, 2]
        )
        x = ops.convolution(
            planes, self.get("embeddings.patch_embedding.weight"), [16, 16], [0, 0], [0, 0], [1, 1]
        )
        x = ops.transpose(ops.reshape(x, [1, 768, 196], False), [0, 2, 1])
        x = self.norm(self.encode(x + self.get("embeddings.patch_embedding.bias")), "post_layernorm")
        weights, biases = (
            np.split(self.get(f"head.attention.in_proj_{kind}"), 3) for kind in ("weight", "bias")
        )
        sources = (ops.constant(self.get("head.probe")), x, x)
        mixed = self.attend(
            *(ops.matmul(s, w, False, True) + b for s, w, b in zip(sources, weights, biases, strict=True))
        )
        x = self.linear(mixed, "head.attention.out_proj")
        return pixels, x + self.mlp(self.norm(x, "head.layernorm"), "head.mlp")
