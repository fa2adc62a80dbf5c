"""Who goes with whom, as the fronts see it."""

from enum import StrEnum


class Predictor(StrEnum):
    """Ways to predict who comes: famgui's own, then the rows of the published table."""

    DEFAULT = "default"
    TEXT = "text"
    FREQUENCY_PRIOR = "frequency-prior"
    SEED_NAME = "seed-name"
    TEXT_AND_NAME = "text-and-name"
    PHOTO_NETWORK = "photo-network"
    EVENT_NETWORK = "event-network"
    PAGERANK = "pagerank"
    NETWORK_PRIOR = "network-prior"
    SMOOTHED_PRIOR = "smoothed-prior"
