"""Cartoon portraits for the manual's pictures, which show nobody real."""

import io
from functools import cache
from random import Random

from PIL import Image, ImageDraw

SIZE, PHOTO = 192, (400, 300)
OVERSAMPLING = 3  # Pillow draws without smoothing
SKINS = ("#f3cfb3", "#e8b793", "#c98f66", "#a9714b")
HAIRS = ("#3b2a20", "#8a5a2b", "#1d1d1f", "#b5651d", "#d1a23f")
GREYS = ("#b9b4ad", "#dcd9d4")
BACKDROPS = ("#cfe3f5", "#d7ecd3", "#fbe7bd", "#f6d6d6", "#e0d9f3", "#cdebe8")
SHIRTS = ("#3f72af", "#c8553d", "#4c956c", "#e0a030", "#7d5ba6", "#35495e", "#d4668e")


@cache
def figure(person, male, young, old, occasion):
    """Head and shoulders on nothing. The person decides skin and hair, and the occasion shirt and pose."""
    looks, day = Random(person), Random(1000 * person + occasion)
    skin, hair = looks.choice(SKINS), (GREYS if old else HAIRS)[person % (2 if old else 5)]
    image = Image.new("RGBA", (SIZE * OVERSAMPLING,) * 2)
    pen, shift = ImageDraw.Draw(image), day.randint(-6, 6)
    scale = 0.88 if young else 1

    def box(x, y, half_width, half_height):
        """Around (x, y), which are measured from the middle of the face."""
        x, y = SIZE / 2 + shift + x * scale, (104 if young else 94) + y * scale
        across, down = half_width * scale, half_height * scale
        return [OVERSAMPLING * each for each in (x - across, y - down, x + across, y + down)]

    if not male:
        pen.ellipse(box(0, 0 if old else 10, 58, 62 if old else 76), hair)
    pen.ellipse(box(0, 116, 76, 62), day.choice(SHIRTS))
    pen.ellipse(box(0, 52, 16, 18), skin)
    pen.ellipse(box(0, -18, 49, 48), hair)
    pen.ellipse(box(0, 4, 44, 48 if young else 52), skin)
    pen.chord(box(looks.choice((-5, 5)), -30, 40, 26), 175, 365, hair)
    for side in (-17, 17):
        pen.ellipse(box(side, 2, 4, 5), "#2a2020")
        if old:
            pen.ellipse(box(side, 2, 14, 13), None, "#4a4a4a", 2 * OVERSAMPLING)
    pen.arc(box(0, 22, day.randint(13, 19), 13), 20, 160, "#7a2f2f", 3 * OVERSAMPLING)
    return image.reduce(OVERSAMPLING)


def portrait(figure, occasion):
    image = Image.new("RGB", figure.size, BACKDROPS[occasion % len(BACKDROPS)])
    image.paste(figure, mask=figure)
    return _jpeg(image)


def photo(figures, boxes, occasion):
    """The figures in a meadow, with their faces in the boxes: rows of left, top, width and height."""
    width, height = PHOTO
    image = Image.new("RGB", PHOTO, BACKDROPS[occasion % len(BACKDROPS)])
    pen = ImageDraw.Draw(image)
    pen.ellipse((-width / 2, height * 0.7, width * 1.2, height * 2), "#8fc48a")
    for each, (left, top, across, down) in zip(figures, boxes, strict=True):
        side = round(1.7 * across * width)
        x, y = round((left + across / 2) * width - side / 2), round((top + down / 2) * height - side / 2)
        shirt = each.getpixel((SIZE // 2, SIZE - 1))
        pen.rounded_rectangle(
            (x + side * 0.14, y + side * 0.87, x + side * 0.86, 2 * height), side / 4, shirt
        )
        image.paste(small := each.resize((side, side)), (x, y), small)
    return _jpeg(image)


def _jpeg(image):
    image.save(data := io.BytesIO(), "JPEG", quality=95)
    return data.getvalue()
