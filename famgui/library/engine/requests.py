"""What the window can ask of the engine."""

from enum import Enum, auto


class Request(Enum):
    SCAN = auto()
    INFER = auto()
    PAUSE = auto()
    RESUME = auto()
    STOP = auto()
