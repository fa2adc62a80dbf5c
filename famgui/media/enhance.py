"""One automatic correction of tone and colour, which also undoes the fading of a print.

Dyes fade at different rates and paper yellows, so each channel gets its own black point, white point and
gamma. A sunset has a strong cast too, but it keeps its blacks and highlights. So the correction is weighted
by how much of those the picture has lost. Pixels are (height, width, 3) bytes of sRGB.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from famgui.media.enhance_weights import LIFTED, WEIGHTS
from famgui.media.thumbnails import halved, resized

SAMPLE_SIDE = 224
MARGIN = 12  # pixels of the sample that are left out all round, where a print has its border
TAIL = 0.001  # of the pixels at each end that may be dust or scratches
EXTREME = 0.02  # of the pixels, which are the shadows or the highlights
NARROWEST = 1 / 3  # of the range of levels: stretching less than this would mostly show grain
USUAL_EDGES = 0.25  # only so that its sign lies around 0
DARK = 0.1  # the `_darkness` of a level of a third
GAMMAS, SATURATIONS = (0.6, 1.8), (0.8, 1.6)
# Each pair is where something begins to count, and where it counts in full. Levels run from 0 to 1.
TINTED = (0.25, 0.6)  # what the highlights lack in their weakest channel; it counts only half, as in a sunset
DIM = (0.2, 0.45)  # what they lack in their strongest
COLOURED = (0.008, 0.02)  # the variety of colour
LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_LEVELS = np.linspace(0, 1, 256)[:, None]


@dataclass(frozen=True, eq=False)
class Tone:
    curves: np.ndarray  # (256, 3): what each level of each channel becomes, from 0 to 1
    saturation: float

    def apply(self, pixels: np.ndarray, strength: float = 1.0) -> np.ndarray:
        curves = _LEVELS + strength * (self.curves - _LEVELS)
        table = np.round(255 * np.clip(curves, 0, 1)).astype(np.uint8)
        pixels = cv2.LUT(pixels, table.reshape(256, 1, 3))
        saturation = 1 + strength * (self.saturation - 1)
        if saturation == 1:
            return pixels
        return cv2.transform(pixels, saturation * np.eye(3) + (1 - saturation) * LUMA)


def enhance(pixels: np.ndarray, strength: float = 1.0) -> np.ndarray:
    """Strength 0 changes nothing, and 1 is the whole correction. Every size of a picture gets the same."""
    return tone_of(pixels).apply(pixels, strength)


def tone_of(pixels: np.ndarray) -> Tone:
    symptoms = Symptoms.of(pixels)
    estimate = [sum(weight * symptoms.term(name) for name, weight in part.items()) for part in WEIGHTS]
    return symptoms.tone(np.array(estimate), symptoms.fading(LIFTED))


@dataclass(frozen=True, eq=False)
class Symptoms:
    """What a picture shows of fading, from which a linear model estimates how it once was.

    Its terms are signs, and products of two. A product lets it doubt a sign: the darkest green of a lawn
    is no cast.
    """

    black: np.ndarray  # (3,) the ends of each channel
    white: np.ndarray
    signs: dict[str, np.ndarray]  # each (3,)
    colour: float  # from 0, for black and white or sepia, to 1

    @classmethod
    def of(cls, pixels: np.ndarray) -> "Symptoms":
        sample = resized(pixels, SAMPLE_SIDE, SAMPLE_SIDE)[MARGIN:-MARGIN, MARGIN:-MARGIN]
        ends = _ends(sample)
        black, white = _widened(*ends)
        small = np.clip((halved(halved(sample)) / 255 - black) / (white - black), 0, 1)
        colours = small.reshape(-1, 3)
        by_luma, few = colours[np.argsort(colours @ LUMA)], round(EXTREME * len(colours))
        measures = {
            "black": black,
            "lack": 1 - white,
            "range": np.log(white - black),
            "mean": _darkness(colours.mean(axis=0)),
            "grey": _darkness(_grey(colours)),
            "shadows": by_luma[:few].mean(axis=0),
            "highlights": 1 - by_luma[-few:].mean(axis=0),
            "edges": np.log(np.abs(cv2.Laplacian(small, -1)).mean(axis=(0, 1)) / USUAL_EDGES + 0.05),
        }
        variety = _variety(colours)
        colour = _ramp(variety, *COLOURED)
        overall = {name: each.mean() for name, each in measures.items()}
        overall |= {
            "one": 1,
            "variety": colour * variety,
            "black cast": black.std(),
            "white cast": white.std(),
        }
        signs = {name: np.full(3, each) for name, each in overall.items()}
        signs |= {f"{name} tint": each - each.mean() for name, each in measures.items()}
        signs |= dict(zip(("red", "green", "blue"), colour * (np.eye(3) - 1 / 3), strict=True))
        return cls(*ends, signs, colour)

    def term(self, name: str) -> np.ndarray:
        return np.prod([self.signs[sign] for sign in name.split(" * ")], axis=0)

    def fading(self, weights: Sequence[float]) -> float:
        """From 0, for a picture with true blacks and highlights, to 1. `weights` are like `LIFTED`."""
        lack = 1 - self.white
        lifted = np.dot(weights, (1, self.black.min(), self.black.max(), min(lack.max(), TINTED[0])))
        tinted, dim = _ramp(lack.max(), *TINTED) / 2, _ramp(lack.min(), *DIM)
        return 1 - (1 - _ramp(lifted, 0, 1)) * (1 - tinted) * (1 - dim)

    def tone(self, estimate: np.ndarray, fading: float) -> Tone:
        """`estimate` is (4, 3): each channel's black, what its white lacks, log gamma and log saturation."""
        black, lack, gamma, saturation = estimate
        low, high = _widened(self.black, self.white)
        lack = lack - max(0, lack.mean() - (1 - high.mean()))  # white must not turn grey
        black = black - min(0, black.mean())  # nor shadows lose their detail
        room = max(0, DARK - self.signs["mean"][0])
        gamma = gamma - max(0, gamma.mean() - room)  # nor a dark picture get darker
        stretched = np.maximum(0, (_LEVELS - low) / (high - low))
        curves = np.clip(black + (1 - lack - black) * stretched ** np.clip(np.exp(gamma), *GAMMAS), 0, 1)
        saturation = np.clip(np.exp(fading * self.colour * saturation.mean()), *SATURATIONS)
        return Tone(_LEVELS + fading * (curves - _LEVELS), float(saturation))


def _ends(sample: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The darkest and the lightest level of each channel."""
    counts = np.array([cv2.calcHist([sample], [it], None, [256], [0, 256]).ravel() for it in range(3)])
    shares = counts.cumsum(axis=1) / counts[0].sum()
    return (shares < TAIL).sum(axis=1) / 255, (shares < 1 - TAIL).sum(axis=1) / 255


def _widened(black: np.ndarray, white: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A narrow range is widened where there is room, so that fog stays light and night dark."""
    lacking = np.maximum(0, NARROWEST - (white - black)) / np.maximum(1e-3, 1 - (white - black))
    return black - lacking * black, white + lacking * (1 - white)


def _grey(colours: np.ndarray) -> np.ndarray:
    """The mean of the nearly grey midtones."""
    luma = colours @ LUMA
    weights = luma * (1 - luma) / (0.005 + ((colours - luma[:, None]) ** 2).sum(axis=1)) + 1e-6
    return weights @ colours / weights.sum()


def _darkness(levels: np.ndarray) -> np.ndarray:
    """A scale on which a gamma moves all levels alike."""
    return np.log(-np.log(np.clip(levels, 0.05, 0.95)))


def _variety(colours: np.ndarray) -> float:
    """The deviation of the colours from a tint that follows brightness. Sepia has next to none."""
    luma = colours @ LUMA
    powers = np.stack([np.ones_like(luma), luma, luma**2], axis=1)
    tint = colours - luma[:, None]
    fit = np.linalg.solve(powers.T @ powers + 1e-2 * np.eye(3), powers.T @ tint)
    return float(np.sqrt(((tint - powers @ fit) ** 2).mean()))


def _ramp(value: float, start: float, end: float) -> float:
    return float(np.clip((value - start) / (end - start), 0, 1))
