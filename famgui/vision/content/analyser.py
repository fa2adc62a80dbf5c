"""From a picture to the record that is kept of its content, and from a text to what is sought."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import numpy as np

from famgui.atomic import replacing
from famgui.vision.content import matching, vocabulary
from famgui.vision.content.embedders import VARIANT, PictureEmbedder, TextEmbedder
from famgui.vision.download import download_folder


def vocabulary_embeddings(folder: Path) -> np.ndarray:
    """(texts + 2, 768), of `vocabulary.texts` and then APPEAL. They take some seconds, so they are cached."""
    texts = [text for _topic, text in vocabulary.texts()] + list(vocabulary.APPEAL)
    key = sha256(repr((VARIANT, texts)).encode()).hexdigest()[:16]
    file = download_folder().with_name("compiled") / f"vocabulary-{key}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.load(file)
    embeddings = np.array(list(map(TextEmbedder(folder), texts)))
    with suppress(OSError), replacing(file) as partial:  # a read-only cache only makes starting slower
        np.save(partial, embeddings)
    return embeddings


class TextAnalyser:
    def __init__(self, folder: Path) -> None:
        self._ordinary = vocabulary_embeddings(folder).mean(0)
        self._embed = TextEmbedder(folder)

    def __call__(self, text: str) -> matching.Sought | None:
        """None for a text that the model cannot read."""
        if not self._embed.can_read(text):
            return None
        embedding = self._embed(text)
        return matching.Sought(embedding, float(embedding @ self._ordinary))


class ContentAnalyser:
    def __init__(self, folder: Path) -> None:
        self._texts = vocabulary_embeddings(folder)
        self._embed = PictureEmbedder(folder)

    def __call__(self, pixels: np.ndarray) -> bytes:
        """Takes (height, width, 3) RGB bytes."""
        return matching.record(self._embed(pixels), self._texts).tobytes()
