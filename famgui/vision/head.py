"""The small networks that ship in `resources/models`, trained by `resources/training`."""

import numpy as np

from famgui.assets import RESOURCES

WEIGHTS = RESOURCES / "models"
AGE_AND_GENDER = 10  # a head's first outputs are the logits of the nine age groups and of being male


class Perceptron:
    """Standardised inputs, then dense layers with ReLU between them."""

    def __init__(self, name: str) -> None:
        with np.load(WEIGHTS / f"{name}.npz") as stored:
            self._mean, self._deviation = stored["mean"], stored["spread"]
            self._layers = [
                (stored[f"weights{layer}"] * stored[f"scales{layer}"], stored[f"bias{layer}"])
                for layer in range(int(stored["layers"]))
            ]

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """From (..., inputs) to (..., outputs)."""
        values = ((features - self._mean) / self._deviation).astype(np.float32)
        for weights, bias in self._layers[:-1]:
            values = np.maximum(values @ weights + bias, 0)
        weights, bias = self._layers[-1]
        return values @ weights + bias


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


def age_and_gender(outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From a head's (..., outputs): the probability of each age group, (..., 9), and of being male, (...)."""
    return softmax(outputs[..., : AGE_AND_GENDER - 1]), sigmoid(outputs[..., AGE_AND_GENDER - 1])
