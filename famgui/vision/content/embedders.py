"""Pictures and texts as unit vectors, whose product says how well they fit each other."""

import string
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image
from sentencepiece import SentencePieceProcessor

from famgui.vision.content import towers
from famgui.vision.download import CONTENT_MODEL, SIGLIP, SIGLIP_WORDS, obtain_models
from famgui.vision.runtime import compiled, ov

VARIANT = "rotated bytes 2"  # change it with the towers, or the compiled ones stay in use
END_OF_TEXT = 1  # also pads


def _network(name: str, folder: Path, tower: Callable[[Path], ov.Model]) -> ov.InferRequest:
    """The weights are verified when they are read, which is only to build the network."""

    def build() -> ov.Model:
        return tower(obtain_models(folder, models=CONTENT_MODEL) / SIGLIP.name)

    return compiled(name, VARIANT, build).create_infer_request()


def _embedding(network: ov.InferRequest, values: np.ndarray) -> np.ndarray:
    embedding = network.infer(values[None])[0].ravel()
    return embedding / np.linalg.norm(embedding)


class PictureEmbedder:
    """For one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self._network = _network("siglip-pictures", folder, towers.picture_tower)

    def __call__(self, pixels: np.ndarray) -> np.ndarray:
        """(height, width, 3) RGB bytes to (768,). The picture is squeezed square, as in training."""
        square = Image.fromarray(pixels).resize((towers.SIDE, towers.SIDE), Image.Resampling.BICUBIC)
        return _embedding(self._network, np.array(square))


class TextEmbedder:
    """For one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self._network = _network("siglip-texts", folder, towers.text_tower)
        if not SIGLIP_WORDS.is_in(folder):
            obtain_models(folder, models=CONTENT_MODEL)  # says what is wrong
        self._pieces = SentencePieceProcessor(model_proto=(folder / SIGLIP_WORDS.name).read_bytes())

    def ids(self, text: str) -> np.ndarray:
        """(64,) tokens of the text in lower case and without punctuation, as in training."""
        plain = text.lower().translate(str.maketrans("", "", string.punctuation + "’"))
        ids = self._pieces.encode(" ".join(plain.split()))[: towers.TEXT_LENGTH - 1]
        return np.array(ids + [END_OF_TEXT] * (towers.TEXT_LENGTH - len(ids)), np.int32)

    def can_read(self, text: str) -> bool:
        """Whether it has more than punctuation."""
        return bool(self.ids(text)[0] != END_OF_TEXT)

    def __call__(self, text: str) -> np.ndarray:
        return _embedding(self._network, self.ids(text))
