"""What people and programs do to a photo. Each edit takes a Pillow image and a `random.Random`."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps


def saved(picture, quality):
    data = io.BytesIO()
    picture.save(data, "JPEG", quality=quality)
    return Image.open(data).convert("RGB")


def resized(picture, random):
    return ImageOps.scale(picture, random.uniform(0.25, 0.8))


def recompressed(picture, random):
    return saved(picture, random.randint(20, 60))


def _cut(picture, random, across, down):
    width, height = round(picture.width * across), round(picture.height * down)
    left, top = random.randint(0, picture.width - width), random.randint(0, picture.height - height)
    return picture.crop((left, top, left + width, top + height))


def trimmed(picture, random):
    return _cut(picture, random, random.uniform(0.9, 1), random.uniform(0.9, 1))


def cropped(picture, random):
    return _cut(picture, random, random.uniform(0.6, 0.9), random.uniform(0.6, 0.9))


def squared(picture, random):
    return ImageOps.fit(picture, (min(picture.size),) * 2)


def turned(picture, random):
    return picture.rotate(90 * random.randint(1, 3), expand=True)


def straightened(picture, random):
    tilted = picture.rotate(random.uniform(-4, 4), Image.Resampling.BICUBIC)
    return ImageOps.crop(tilted, round(0.04 * max(picture.size)))


def filtered(picture, random):
    for enhancer, most in (
        (ImageEnhance.Color, 0.6),
        (ImageEnhance.Contrast, 0.35),
        (ImageEnhance.Brightness, 0.25),
    ):
        picture = enhancer(picture).enhance(1 + random.uniform(-most, most))
    curves = [
        255 * (level / 255) ** gamma
        for gamma in (random.uniform(0.75, 1.3) for _ in "RGB")
        for level in range(256)
    ]
    return picture.point([round(level) for level in curves])


def vignetted(picture, random):
    mask = ImageOps.invert(Image.radial_gradient("L")).resize(picture.size)
    darkened = Image.composite(picture, ImageEnhance.Brightness(picture).enhance(0.4), mask)
    return darkened.filter(ImageFilter.UnsharpMask(2, random.randint(50, 150)))


def black_and_white(picture, random):
    mix = np.array([random.uniform(0.15, 0.6) for _ in "RGB"])
    grey = picture.convert("L", (*mix / mix.sum(), 0))
    return ImageOps.colorize(grey, "black", random.choice(["white", "#ffe8c0"]))


def bordered(picture, random):
    colour, side = random.choice(["white", "black", "#f0e8d8"]), max(picture.size)
    if random.random() < 0.3:
        return ImageOps.pad(picture, (side, side), color=colour)
    return ImageOps.expand(picture, round(side * random.uniform(0.02, 0.1)), colour)


def shared(picture, random):
    """Cropped, filtered and sent through a messenger."""
    return saved(ImageOps.scale(filtered(cropped(picture, random), random), 0.7), 60)


EDITS = [
    *(resized, recompressed, trimmed, cropped, squared, turned, straightened),
    *(filtered, vignetted, black_and_white, bordered, shared),
]


def messaged(picture, random):
    """As a messenger sends it."""
    scale = min(0.9, random.choice([1280, 1600]) / max(picture.size))
    return saved(ImageOps.scale(picture, scale), random.randint(60, 80))


def enlarged(picture, random):
    return ImageOps.scale(picture, random.uniform(1.5, 3), random.choice(_SMOOTH))


def enlarged_crop(picture, random):
    return enlarged(cropped(picture, random), random)


def faded(picture, random):
    return Image.blend(picture, Image.new("RGB", picture.size, (220, 180, 140)), random.uniform(0.25, 0.45))


def on_a_phone(picture, random):
    """A screenshot of it in a gallery."""
    screen = ImageOps.pad(picture, (750, 1624), color="black")
    draw, font = ImageDraw.Draw(screen), ImageFont.load_default(30)
    draw.text((40, 20), f"9:{random.randint(10, 59)}", "white", font)
    draw.text((60, 1540), "Share          Edit          Delete", "white", font)
    return screen


def written_on(picture, random):
    """No version: it says something that the photo does not."""
    written, ink = picture.copy(), random.choice(["yellow", "red", "lime", "blue", "black", "white"])
    at = picture.width * random.uniform(0.02, 0.5), picture.height * random.uniform(0.02, 0.96)
    font = ImageFont.load_default(0.015 * max(picture.size))
    ImageDraw.Draw(written).text(at, "Left to right: Joe, May, Ann", ink, font)
    return written


_SMOOTH = Image.Resampling.BILINEAR, Image.Resampling.BICUBIC, Image.Resampling.LANCZOS
# What comes of these is worse than the photo, so it must not stand for it.
SPOILING = [messaged, enlarged, enlarged_crop, faded, on_a_phone]
