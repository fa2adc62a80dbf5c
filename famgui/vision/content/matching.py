"""What is kept of a photo's content, and when a text counts as fitting it."""

import numpy as np

from famgui.domain.topics import Topic
from famgui.vision.content import vocabulary

# catalog/content.py reads the first two bytes.
RECORD = np.dtype(
    [("topic", "u1"), ("appeal", "u1"), ("level", "<f4"), ("scale", "<f4"), ("embedding", "i1", 768)]
)

LEVEL_WEIGHT, LEAST_FIT = 0.5, 0.04
ALIKE = 0.7
APPEAL_RANGE = 0.15  # of the difference between two cosines, each way


def record(picture: np.ndarray, texts: np.ndarray) -> np.ndarray:
    """A RECORD, from a (768,) embedding and those of the vocabulary."""
    *fits, good, bad = texts @ picture
    topics = np.array([topic for topic, _text in vocabulary.texts()])
    level, best = np.max(fits, where=topics == Topic.NONE, initial=-1), np.argmax(fits)
    topic = topics[best] if shows(fits[best], level) else Topic.NONE
    appeal = np.clip(128 + 128 * (good - bad) / APPEAL_RANGE, 0, 255)
    scale = np.abs(picture).max() / 127
    return np.array((topic, appeal, level, scale, np.round(picture / scale)), RECORD)


def shows(likeness: np.ndarray, levels: np.ndarray) -> np.ndarray:
    return likeness - LEVEL_WEIGHT * levels >= LEAST_FIT
