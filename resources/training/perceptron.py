"""Trains the networks that `famgui.vision.head.Perceptron` runs: NumPy, AdamW, dropout."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from famgui.vision.head import WEIGHTS

BATCH = 256
# Given a batch's outputs and its row numbers, the gradient of each row's loss.
Gradient = Callable[[np.ndarray, np.ndarray], np.ndarray]


class Trainee:
    def __init__(self, inputs: np.ndarray, widths: Sequence[int]) -> None:
        self._random = np.random.default_rng(0)
        sample = inputs[:: 1 + len(inputs) // 10_000].astype(np.float32)
        self.mean, self.spread = sample.mean(0), sample.std(0) + 1e-3
        self.layers = [
            (self._random.normal(0, (1 / rows) ** 0.5, (rows, columns)).astype("f4"), np.zeros(columns, "f4"))
            for rows, columns in pairwise([inputs.shape[1], *widths])
        ]

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        return self._forward(inputs, 0.0)[-1]

    def _forward(self, inputs: np.ndarray, dropout: float) -> list[np.ndarray]:
        """What goes into each layer, then the outputs."""
        values = [(inputs.astype(np.float32) - self.mean) / self.spread]
        for number, (weights, bias) in enumerate(self.layers):
            if dropout:
                kept = self._random.integers(256, size=values[-1].shape, dtype=np.uint8) >= 256 * dropout
                values[-1] *= kept
                values[-1] *= 1 / (1 - dropout)
            sums = values[-1] @ weights + bias
            values.append(sums if number == len(self.layers) - 1 else np.maximum(sums, 0))
        return values

    def fit(
        self,
        inputs: np.ndarray,
        gradient: Gradient,
        *,
        epochs: int,
        rate: float = 1e-3,
        decay: float = 0.1,
        dropout: float = 0.0,
    ) -> "Trainee":
        parameters = [array for layer in self.layers for array in layer]
        moments = [(np.zeros_like(array), np.zeros_like(array)) for array in parameters]
        batches = len(inputs) // BATCH
        order = np.concatenate(
            [self._random.permutation(len(inputs))[: batches * BATCH] for _ in range(epochs)]
        )
        for step, rows in enumerate(order.reshape(-1, BATCH), 1):
            pace = rate * min(step / 100, 1 - step / (epochs * batches))
            *entering, outputs = self._forward(inputs[rows], dropout)
            error = gradient(outputs, rows).astype(np.float32) / BATCH
            slopes: list[np.ndarray] = []
            for number in reversed(range(len(self.layers))):
                slopes[:0] = entering[number].T @ error, error.sum(0)
                if number:
                    error = error @ self.layers[number][0].T * (entering[number] > 0) / (1 - dropout)
            for array, slope, (first, second) in zip(parameters, slopes, moments, strict=True):
                first *= 0.9
                first += slope
                slope *= slope
                second *= 0.99
                second += slope
                # The sums above are 10 and 100 times the usual averages, which cancels here.
                np.sqrt(second, out=slope)
                slope += 1e-7
                np.divide(first, slope, out=slope)
                slope *= pace
                array *= 1 - pace * decay
                array -= slope
        return self

    def save(self, name: str) -> None:
        """Weights take a byte each, with a scale for each unit."""
        arrays = {"mean": self.mean, "spread": self.spread, "layers": np.array(len(self.layers))}
        for number, (weights, bias) in enumerate(self.layers):
            scales = np.abs(weights).max(0) / 127 + np.float32(1e-12)
            arrays[f"weights{number}"] = np.round(weights / scales).astype(np.int8)
            arrays[f"scales{number}"], arrays[f"bias{number}"] = scales, bias
        np.savez_compressed(WEIGHTS / f"{name}.npz", **arrays)
