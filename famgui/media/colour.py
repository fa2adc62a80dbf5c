"""Turns any mode, depth and colour profile into 8-bit sRGB."""

import io
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms

SAME_COLOUR = 3  # levels of 255 by which the many sRGB profiles differ from one another


def to_srgb(image: Image.Image, profile: bytes | None) -> np.ndarray:
    """Transparent parts become white, as on paper."""
    if image.mode in ("I", "F") or image.mode.startswith("I;16"):
        image = _eight_bit(np.asarray(image))
    if image.has_transparency_data:
        page = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(page, image.convert("RGBA"))
    if image.mode not in ("RGB", "CMYK", "L"):
        image = image.convert("RGB")
    if profile and (transform := _transform(profile, image.mode)):
        image = transform.apply(image)
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def rgb_to_srgb(pixels: np.ndarray, profile: bytes | None) -> np.ndarray:
    if profile and (transform := _transform(profile, "RGB")):
        return np.asarray(transform.apply(Image.fromarray(pixels)))
    return pixels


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
    probe = Image.frombytes(mode, (256, 1), np.random.default_rng(0).bytes(256 * Image.getmodebands(mode)))
    change = np.asarray(transform.apply(probe), dtype=int) - np.asarray(probe.convert("RGB"))
    return transform if np.abs(change).max() > SAME_COLOUR else None
