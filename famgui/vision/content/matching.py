"""What is kept of a photo's content, and when a text counts as fitting it."""

from typing import NamedTuple

import numpy as np

from famgui.domain.topics import Topic
from famgui.vision.content import vocabulary

# catalog/content_analysis.py reads the first two bytes.
RECORD = np.dtype([("topic", "u1"), ("appeal", "u1"), ("scale", "<f4"), ("embedding", "i1", 768)])


class Thresholds(NamedTuple):
    """In cosines. The best photo decides whether anything matches; a lower bar then picks the others."""

    present: float  # the best photo must reach this, or nothing matches
    allowance: float  # times the text's ordinariness, lowers `present`: beaches are likelier than camels
    floor: float  # other photos must reach `floor + share * (best - floor)`
    share: float


THRESHOLDS = Thresholds(0.466, 0.523, 0.0, 0.6)  # fitted by benchmarks/content.py
# Bounds on what the best photo must reach. Nearly all true sentences reach the upper; chance, the lower.
REQUIRED_RANGE = 0.06, 0.085
# Chosen by looking at the weakest photos of each topic. A dress is easily taken for a costume.
LEAST_FOR_A_PLAIN_TOPIC, LEAST_FOR_AN_OCCASION = 0.05, 0.075
PLAIN_TOPICS = (Topic.DOCUMENT, Topic.BEACH, Topic.SNOW, Topic.HIKING, Topic.SWIMMING)
ALIKE = 0.72  # about one in twenty pairs of unrelated snapshots reaches it
APPEAL_RANGE = 0.15  # of the difference between two cosines, each way


class Sought(NamedTuple):
    embedding: np.ndarray  # (768,)
    ordinariness: float  # its mean cosine with the vocabulary


def matches(likeness: np.ndarray, ordinary: float, thresholds: Thresholds = THRESHOLDS) -> np.ndarray:
    """(photos,) which of them show what a text describes, from (photos,) cosines with it."""
    present, allowance, floor, share = thresholds
    best = likeness.max()
    required = np.clip(present - allowance * ordinary, *REQUIRED_RANGE)
    return (best >= required) & (likeness >= floor + share * (best - floor))


def record(picture: np.ndarray, texts: np.ndarray) -> np.ndarray:
    """A RECORD, from a (768,) embedding and those of the vocabulary."""
    *fits, good, bad = texts @ picture
    topic, _text = vocabulary.texts()[np.argmax(fits)]
    if max(fits) < (LEAST_FOR_A_PLAIN_TOPIC if topic in PLAIN_TOPICS else LEAST_FOR_AN_OCCASION):
        topic = Topic.NONE
    appeal = np.clip(128 + 128 * (good - bad) / APPEAL_RANGE, 0, 255)
    scale = np.abs(picture).max() / 127
    return np.array((topic, appeal, scale, np.round(picture / scale)), RECORD)
