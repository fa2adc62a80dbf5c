"""One automatic correction of tone and colour, which also undoes the fading of a print.

Dyes fade at different rates and paper yellows, so each channel gets its own black point, white point and
gamma. A sunset has a strong cast too, but it keeps its blacks and highlights. So the correction is weighted
by how much of those the picture has lost. Pixels are (height, width, 3) bytes of sRGB.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from famgui.media.thumbnails import resized

SAMPLE_SIDE = 224
MARGIN = 12  # pixels of the sample that are left out all round, where a print has its border
TAIL = 0.001  # of the pixels at each end that may be dust or scratches
NARROWEST = 1 / 3  # of the range of levels: stretching less than this would mostly show grain
GAMMAS, SATURATIONS = (0.6, 1.8), (0.8, 1.6)
# Each pair is where something begins to count, and where it counts in full. Levels run from 0 to 1.
LIFTED = (0.06, 0.13)  # the level of the blacks
TINTED = (0.25, 0.6)  # what the highlights lack in their weakest channel; it counts only half, as in a sunset
DIM = (0.2, 0.45)  # what they lack in their strongest
COLOURED = (0.008, 0.02)  # the variety of colour
LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_LEVELS = np.linspace(0, 1, 256)[:, None]

# Fitted by `python -m benchmarks.enhance --fit`. `Symptoms.design` has what each of them multiplies.
# fmt: off
WEIGHTS = np.array([
    0.018, 0.242, -0.101, 0.020, 0.055, 0.147, 0.085, -0.026, 0.040, -0.010, -0.004,
    0.181, 0.027, -0.212, -0.070, -0.304, -0.055, -0.024, 0.108, -0.091, -0.003, -0.029,
    -0.196, -0.129, 0.294, 0.003, 0.505, 0.934, -0.283, 0.229, -0.485, -0.017, 0.077,
    0.288, 0.396, -0.289, -0.066, -1.105,
])
# fmt: on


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
    return symptoms.tone(symptoms.design @ WEIGHTS)


@dataclass(frozen=True, eq=False)
class Symptoms:
    """What a picture shows of fading, from which a linear model estimates how it once was."""

    black: np.ndarray  # (3,) the ends of each channel
    white: np.ndarray
    fading: float  # from 0, for a picture with true blacks and highlights, to 1
    design: np.ndarray  # (10, weights); the rows are those of the `estimate` in `tone`

    @classmethod
    def of(cls, pixels: np.ndarray) -> "Symptoms":
        sample = resized(pixels, SAMPLE_SIDE, SAMPLE_SIDE)[MARGIN:-MARGIN, MARGIN:-MARGIN]
        black, white = _ends(sample)
        fading = _fading(black, white)
        # A narrow range is widened where there is room, so that fog stays light and night dark.
        lacking = np.maximum(0, NARROWEST - (white - black)) / np.maximum(1e-3, 1 - (white - black))
        black, white = black - lacking * black, white + lacking * (1 - white)
        colours = np.clip((sample[::4, ::4].reshape(-1, 3) / 255 - black) / (white - black), 0, 1)
        variety, mean = _variety(colours), _darkness(colours.mean(axis=0))
        colour = _ramp(variety, *COLOURED)
        overall = np.array([1, black.mean(), white.mean(), mean.mean(), colour * variety])
        by_channel = np.c_[black, white, mean, _darkness(_grey(colours)), colour * np.eye(3)[:, ::2]]
        of_curve = np.c_[np.tile(overall, (3, 1)), by_channel - by_channel.mean(axis=0)]
        design = np.zeros((10, 3 * of_curve.shape[1] + len(overall)))
        design[:9, : -len(overall)], design[9, -len(overall) :] = (
            np.kron(np.eye(3), of_curve),
            colour * overall,
        )
        return cls(black, white, fading, design)

    def tone(self, estimate: np.ndarray) -> Tone:
        """`estimate` has each channel's black, what its white lacks, and log gamma; then log saturation."""
        black, lack, gamma = estimate[:9].reshape(3, 3)
        lack = lack - max(0, lack.mean() - (1 - self.white.mean()))  # white must not turn grey
        stretched = np.maximum(0, (_LEVELS - self.black) / (self.white - self.black))
        curves = np.clip(black + (1 - lack - black) * stretched ** np.clip(np.exp(gamma), *GAMMAS), 0, 1)
        saturation = np.clip(np.exp(self.fading * estimate[9]), *SATURATIONS)
        return Tone(_LEVELS + self.fading * (curves - _LEVELS), float(saturation))


def _ends(sample: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The darkest and the lightest level of each channel."""
    counts = np.array([cv2.calcHist([sample], [it], None, [256], [0, 256]).ravel() for it in range(3)])
    shares = counts.cumsum(axis=1) / counts[0].sum()
    return (shares < TAIL).sum(axis=1) / 255, (shares < 1 - TAIL).sum(axis=1) / 255


def _fading(black: np.ndarray, white: np.ndarray) -> float:
    lifted = _ramp((black.mean() + black.max()) / 2, *LIFTED)
    tinted, dim = _ramp(1 - white.min(), *TINTED) / 2, _ramp(1 - white.max(), *DIM)
    return 1 - (1 - lifted) * (1 - tinted) * (1 - dim)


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
