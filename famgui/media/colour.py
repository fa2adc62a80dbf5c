"""Turns any mode, depth and colour profile into 8-bit sRGB."""

import io
from functools import cache, lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageCms

from famgui.media.tone import HLG, PQ, TO_SRGB, tone_mapped

SAME_COLOUR = 3  # levels of 255 by which the many sRGB profiles differ from one another
LIGHT_STEPS = 2**15  # from black to white
STRIP_PIXELS = 16_000  # converted at a time, so that the steps in between stay in the processor's cache


def to_srgb(image: Image.Image, profile: bytes | None) -> np.ndarray:
    """(height, width, 3) bytes. Transparent parts become white, as on paper."""
    if image.mode in ("I", "F") or image.mode.startswith("I;16"):
        image = _eight_bit(np.asarray(image))
    if image.has_transparency_data:
        page = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(page, image.convert("RGBA"))
    if image.mode not in ("RGB", "CMYK", "L"):
        image = image.convert("RGB")
    if image.mode == "RGB":
        return rgb_to_srgb(np.asarray(image), profile)
    transform = _transform(profile, image.mode) if profile else None
    return np.asarray(transform.apply(image) if transform else image.convert("RGB"))


def rgb_to_srgb(pixels: np.ndarray, profile: bytes | None) -> np.ndarray:
    """Both are 8-bit and (height, width, 3)."""
    if not profile or not (transform := _transform(profile, "RGB")):
        return pixels
    if shortcut := _shortcut(profile):
        return shortcut.apply(pixels)
    return np.asarray(transform.apply(Image.fromarray(pixels)))


def coded_to_srgb(pixels: np.ndarray, colours: tuple[int, int] | None) -> np.ndarray:
    """Like `rgb_to_srgb`, for a file that gives its primaries and transfer curve as numbers."""
    primaries, transfer = colours or (0, 0)
    if transfer in (PQ, HLG):
        return tone_mapped(pixels, transfer, primaries)
    if primaries not in TO_SRGB:
        return pixels
    # Screens show all the ordinary curves as sRGB's.
    to_light = _light_of(np.arange(256)).round().astype(np.uint16)
    return _CurveAndMatrix(to_light, TO_SRGB[primaries]).apply(pixels)


class _CurveAndMatrix(NamedTuple):
    """A simple profile, such as an iPhone's, as a table and a matrix. Five times as fast as LittleCMS."""

    to_light: np.ndarray  # (256,): each level's share of white, in LIGHT_STEPS
    matrix: np.ndarray  # (3, 3): from the profile's primaries to sRGB's

    def apply(self, pixels: np.ndarray) -> np.ndarray:
        converted = np.empty(pixels.shape, np.uint8)
        rows = max(1, STRIP_PIXELS // pixels.shape[1])
        for top in range(0, len(pixels), rows):
            light: np.ndarray = cv2.transform(cv2.LUT(pixels[top : top + rows], self.to_light), self.matrix)
            _srgb_levels().take(light, out=converted[top : top + rows], mode="wrap")  # the fastest mode
        return converted


@lru_cache(maxsize=16)
def _shortcut(profile: bytes) -> _CurveAndMatrix | None:
    """None unless it gives the same colours as LittleCMS does."""
    transform, source = _transform(profile, "RGB"), ImageCms.ImageCmsProfile(io.BytesIO(profile)).profile
    if not transform or not source.is_matrix_shaper:
        return None
    theirs, ours = (
        np.array(
            [colour[0] for colour in (each.red_colorant, each.green_colorant, each.blue_colorant) if colour]
        )
        for each in (source, ImageCms.createProfile("sRGB"))
    )
    greys = np.asarray(transform.apply(Image.linear_gradient("L").convert("RGB")))[:, 0, 1]
    shortcut = _CurveAndMatrix(_light_of(greys).round().astype(np.uint16), np.linalg.solve(ours.T, theirs.T))
    probe = _probe("RGB")
    error = np.asarray(transform.apply(probe), dtype=int) - shortcut.apply(np.asarray(probe))
    return shortcut if np.abs(error).max() <= SAME_COLOUR else None


def _light_of(levels: np.ndarray) -> np.ndarray:
    """sRGB's curve, from levels of 255 to LIGHT_STEPS."""
    shares = levels / 255
    return LIGHT_STEPS * np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)


@cache
def _srgb_levels() -> np.ndarray:
    """The nearest level for each 16-bit amount of light."""
    return np.searchsorted(_light_of(np.arange(255) + 0.5), np.arange(2**16)).astype(np.uint8)


def _probe(mode: str) -> Image.Image:
    return Image.frombytes(mode, (256, 1), np.random.default_rng(0).bytes(256 * Image.getmodebands(mode)))


def _eight_bit(levels: np.ndarray) -> Image.Image:
    """Scanners put 12 or 14 bits in 16, so white is the next power of two above the brightest pixel."""
    levels = np.nan_to_num(levels.astype(np.float32), posinf=0, neginf=0).clip(0)
    white = 2 ** np.ceil(np.log2(max(float(levels.max()), 1)))
    return Image.fromarray((levels * np.float32(255 / white)).round().astype(np.uint8))


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None where the profile changes nothing, is damaged, or is for another kind of picture."""
    try:
        transform = ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        return None
    probe = _probe(mode)
    change = np.asarray(transform.apply(probe), dtype=int) - np.asarray(probe.convert("RGB"))
    return transform if np.abs(change).max() > SAME_COLOUR else None
