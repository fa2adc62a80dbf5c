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
MAX_GAIN = 3.0  # more would mostly show grain
MAX_GAMMA = 1.6
MAX_SATURATION = 1.6
MONOCHROME = (0.008, 0.02)  # variety of colour up to which there is none to boost, and from which there is
DIM = (
    0.2,
    0.45,
)  # what all highlights lack where a picture begins to be underexposed, and where it plainly is
LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_LEVELS = np.linspace(0, 1, 256)[:, None]


@dataclass(frozen=True)
class Constants:
    """Fitted by `python -m benchmarks.enhance --fit`. Levels run from 0 to 1."""

    lift_from: float = 0.06  # the black level at which a picture begins to count as faded
    lift_span: float = 0.07
    loss_from: float = 0.54  # likewise, what the weakest channel's highlights lack
    loss_span: float = 0.667
    loss_weight: float = 0.3
    black: float = 0.004  # where a restored picture's ends go
    white: float = 0.952
    reach: float = 0.61  # the share of the way to that white, as not every scene holds any
    own_black: float = 0.95  # how far a channel follows its own end, and not the mean of the three
    own_white: float = 0.9
    thinning: float = (
        0.54  # gamma for each unit of black level: a dye that is thin in the shadows is so all over
    )
    balance: float = 0.15  # the share of the midtones' cast that is removed
    warmth: float = 0.072  # how much redder than blue the midtones of a good photo are
    exposure: float = 0.034  # the share of the way to the usual brightness
    brightness: float = 0.42
    colourfulness: float = 0.092  # the usual variety of colour
    saturation: float = 0.24  # the share of the way to it


FITTED = Constants()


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


def tone_of(pixels: np.ndarray, constants: Constants = FITTED) -> Tone:
    sample = resized(pixels, SAMPLE_SIDE, SAMPLE_SIDE)[MARGIN:-MARGIN, MARGIN:-MARGIN]
    darkest, lightest = _ends(sample)
    fading = _fading(darkest, lightest, constants)

    black = _towards(darkest.mean(), darkest, constants.own_black)
    white = _towards(lightest.mean(), lightest, constants.own_white)
    room = _towards(white.max(), constants.white, constants.reach) - constants.black
    gain = np.minimum(room / np.maximum(white - black, 1e-3), MAX_GAIN)
    # Where the gain is capped, the spare range is shared as it was, so that fog stays light and night dark.
    spare = room - gain * (white - black)
    floor = constants.black + spare * black.mean() / max(1e-3, 1 - (white - black).mean())

    density = np.minimum(1 + constants.thinning * (black - floor).clip(0) / np.maximum(white, 0.1), MAX_GAMMA)

    def levelled(values: np.ndarray) -> np.ndarray:
        return (np.clip(floor + gain * (values - black), 0, 1) ** density).astype(np.float32)

    colours = levelled(sample[::4, ::4].reshape(-1, 3) / 255)
    colour = _ramp(_variety(colours), *MONOCHROME)
    gamma = _gamma(colours, colour, constants)
    wanted = (constants.colourfulness / max(_variety(colours**gamma), 1e-3)) ** constants.saturation
    saturation = _towards(1, np.clip(wanted, 1, MAX_SATURATION), fading * colour)
    return Tone(_towards(_LEVELS, levelled(_LEVELS) ** gamma, fading), float(saturation))


def _ends(sample: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The darkest and the lightest level of each channel."""
    counts = np.array([cv2.calcHist([sample], [it], None, [256], [0, 256]).ravel() for it in range(3)])
    shares = counts.cumsum(axis=1) / counts[0].sum()
    return (shares < TAIL).sum(axis=1) / 255, (shares < 1 - TAIL).sum(axis=1) / 255


def _fading(darkest: np.ndarray, lightest: np.ndarray, constants: Constants) -> float:
    """From 0, for a picture with true blacks and highlights, to 1."""
    lift = (darkest.mean() + darkest.max()) / 2
    lifted = _ramp(lift, constants.lift_from, constants.lift_from + constants.lift_span)
    lost = _ramp(1 - lightest.min(), constants.loss_from, constants.loss_from + constants.loss_span)
    dim = _ramp(1 - lightest.max(), *DIM)
    return 1 - (1 - lifted) * (1 - constants.loss_weight * lost) * (1 - dim)


def _gamma(colours: np.ndarray, colour: float, constants: Constants) -> np.ndarray:
    """(3,) exponents that take the nearly grey midtones towards grey, and all to the usual brightness."""
    luma = colours @ LUMA
    tint = colours - luma[:, None]
    weights = luma * (1 - luma) / (0.005 + (tint**2).sum(axis=1)) + 1e-6
    grey = np.clip(weights @ colours / weights.sum(), 0.05, 0.95)
    neutral = grey @ LUMA + colour * constants.warmth * np.array([0.5, 0, -0.5])
    balance = np.log(np.clip(neutral, 0.05, 0.95)) / np.log(grey)
    exposure = np.log(constants.brightness) / np.log(np.clip(luma.mean(), 0.05, 0.95))
    gamma = balance ** _towards(1, constants.balance, colour) * exposure**constants.exposure
    return np.clip(gamma, 1 / MAX_GAMMA, MAX_GAMMA).astype(np.float32)


def _variety(colours: np.ndarray) -> float:
    """The deviation of the colours from a tint that follows brightness. Sepia has next to none."""
    luma = colours @ LUMA
    powers = np.stack([np.ones_like(luma), luma, luma**2], axis=1)
    tint = colours - luma[:, None]
    fit = np.linalg.solve(powers.T @ powers + 1e-2 * np.eye(3), powers.T @ tint)
    return float(np.sqrt(((tint - powers @ fit) ** 2).mean()))


def _ramp(value: float, start: float, end: float) -> float:
    return float(np.clip((value - start) / (end - start), 0, 1))


def _towards(start: float | np.ndarray, end: float | np.ndarray, share: float) -> np.ndarray:
    return np.asarray(start + share * (end - start))
