"""Different pictures that look alike when small: forms, screenshots, backs of prints and night skies.

Each maker takes the seed of a layout and the number of a filling. Two fillings of one layout differ in
a few fields, in one word or in one digit.
"""

import random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

WORDS = ("the", "of", "and", "child", "parent", "district", "register", "certify", "entry", "true", "copy")
NAMES = ("Anna", "Emma", "Jack", "Joan", "Mary", "Mark", "Tom", "Tim", "Ruth", "Rosa", "Omar", "Olga")
SCREENS = ((1170, 2532), (1080, 2340), (750, 1334), (720, 1600), (1920, 1080), (1366, 768), (1536, 2048))


def _font(chance, fonts):
    path = chance.choice(fonts) if fonts else None
    return lambda size: ImageFont.truetype(path, size) if path else ImageFont.load_default(size)


def _sentence(chance, words):
    return " ".join(chance.choices(WORDS, k=words))


def _fields(chance, filling):
    name, number, day = chance.randrange(12), chance.randrange(1000, 9999), chance.randrange(1, 12)
    digit, varying = chance.randrange(10), chance.choice(["all", "word", "digit"])
    return [
        f"{NAMES[(name + filling * (varying != 'digit')) % 12]} Smith",
        f"{day + 3 * filling * (varying == 'all')} May 2016",
        f"{number}{(digit + filling * (varying != 'word')) % 10}",
    ]


def _grainy(picture, seed, grain):
    pixels = np.asarray(picture)
    noise = np.random.default_rng(seed).standard_normal(pixels.shape[:2], np.float32) * grain
    return Image.fromarray(cv2.add(pixels, cv2.merge([noise] * 3), dtype=cv2.CV_8U))


def _scanned(picture, layout, filling):
    """Never laid on the glass twice in quite the same way."""
    chance = random.Random(f"{layout} {filling}")
    matrix = cv2.getRotationMatrix2D((picture.width / 2, picture.height / 2), chance.uniform(-0.2, 0.2), 1)
    matrix[:, 2] += chance.uniform(-4, 4), chance.uniform(-4, 4)
    pixels = cv2.warpAffine(np.asarray(picture), matrix, picture.size, borderMode=cv2.BORDER_REPLICATE)
    return _grainy(pixels, [layout, filling], random.Random(layout).uniform(1, 3))


def form(layout, filling, fonts=(), photo=None):
    chance = random.Random(layout)
    width = chance.choice([1240, 1240, 1654, 2480])
    size = (width, round(width * 1.414))[:: chance.choice([1, 1, -1])]
    page = Image.new("RGB", size, tuple(chance.randint(215, 255) for _ in "RGB"))
    draw, font, unit = ImageDraw.Draw(page), _font(chance, fonts), width / 100
    if chance.random() < 0.3:  # security print
        across = np.arange(0, size[0], 8)
        for top in np.arange(0, size[1], unit * chance.uniform(0.8, 2)):
            wave = top + 2 * unit * np.sin(across / unit / 3 + top)
            draw.line(np.column_stack([across, wave]).ravel().tolist(), (170, 200, 190), 2)
    if chance.random() < 0.6:
        draw.rectangle(
            (4 * unit, 4 * unit, size[0] - 4 * unit, size[1] - 4 * unit), None, "navy", chance.randint(2, 12)
        )
    draw.text((chance.uniform(8, 30) * unit, 7 * unit), _sentence(chance, 3).upper(), "black", font(4 * unit))
    if photo and chance.random() < 0.3:
        page.paste(photo.resize((round(22 * unit), round(28 * unit))), (round(70 * unit), round(14 * unit)))
    letters = font(round(unit * chance.uniform(1.4, 2.4)))
    ink, top = chance.choice(["black", "navy", "#555"]), chance.uniform(16, 25) * unit
    for value in _fields(chance, filling):
        draw.text((9 * unit, top), _sentence(chance, 1), "black", letters)
        draw.text((28 * unit, top), value, ink, letters)
        draw.line((27 * unit, top + 3 * unit, 66 * unit, top + 3 * unit), "black", 2)
        top += chance.uniform(4, 8) * unit
    for line in np.arange(top, size[1] * chance.uniform(0.5, 0.92), unit * chance.uniform(2.6, 4)):
        draw.text((9 * unit, line), _sentence(chance, chance.randint(4, 12)), "#222", letters)
    return _scanned(page, layout, filling)


def screenshot(layout, filling, fonts=(), photo=None):
    chance = random.Random(layout)
    width, height = size = chance.choice(SCREENS)
    ground, ink = chance.choice([("white", "black"), ("#f2f2f7", "#666"), ("#111", "#ddd")])
    screen, unit = Image.new("RGB", size, ground), min(size) / 100
    accent = tuple(chance.randrange(200) for _ in "RGB")
    if photo and (use := chance.random()) < 0.5:  # as wallpaper, or in a post
        part = 1 if use < 0.2 else chance.uniform(0.3, 0.5)
        screen.paste(photo.resize((width, round(height * part))), (0, round(height * (1 - part) * 0.9)))
    draw, font = ImageDraw.Draw(screen), _font(chance, fonts)
    draw.rectangle((0, 0, width, chance.uniform(6, 14) * unit), accent)
    draw.text((4 * unit, unit), _sentence(chance, 2), "white", font(4 * unit))
    letters = font(round(unit * (chance.uniform(1.6, 2.4) if width > height else chance.uniform(3, 4.5))))
    rows = [*_fields(chance, filling), *(_sentence(chance, 3) for _ in range(chance.randint(1, 9)))]
    for top, value in zip(np.arange(16 * unit, height, unit * chance.uniform(7, 11)), rows, strict=False):
        left = chance.uniform(12, 35) * unit
        bubble = (left - 2 * unit, top - unit, left + chance.uniform(48, 60) * unit, top + 5.5 * unit)
        draw.rounded_rectangle(bubble, 2 * unit, ground, chance.choice([accent, None]), 2)
        draw.ellipse((3 * unit, top, 8 * unit, top + 5 * unit), tuple(chance.randrange(255) for _ in "RGB"))
        draw.text((left, top), value, ink, letters)
    return screen


def back_of_print(layout, filling, fonts=(), photo=None):
    """The paper maker's marks, and a note in faint pencil."""
    chance = random.Random(layout)
    paper = chance.randint(225, 248)
    back, font = Image.new("RGB", (1500, 1000), (paper,) * 3), _font(chance, fonts)
    draw, mark = ImageDraw.Draw(back), (paper - chance.randint(15, 70),) * 3
    for _ in range(chance.randint(0, 9)):
        draw.text((chance.randrange(1200), chance.randrange(900)), "PHOTO PAPER", mark, font(48))
    pencil, at = (paper - chance.randint(35, 90),) * 3, (chance.randrange(50, 600), chance.randrange(50, 900))
    draw.text(at, ", ".join(_fields(chance, filling)), pencil, font(chance.randint(30, 50)))
    return _scanned(back, layout, filling)


def night_sky(layout, filling, fonts=(), photo=None):
    """Other stars above the same lit windows."""
    chance, sky = random.Random(layout), Image.new("RGB", (1600, 1200), (8, 8, 14))
    draw = ImageDraw.Draw(sky)
    for _ in range(chance.randint(0, 20)):
        left, top = chance.randrange(1550), chance.randrange(950, 1150)
        draw.rectangle((left, top, left + chance.randint(10, 50), top + chance.randint(10, 40)), "#c93")
    stars, light = random.Random(f"{layout} {filling}"), (chance.randint(70, 220),) * 3
    for _ in range(chance.randint(20, 200)):
        draw.circle((stars.randrange(1600), stars.randrange(900)), 1, light)
    return _grainy(sky, [layout, filling], 2)


def sheet(prints, ground="white"):
    """Prints side by side on a scanner's glass."""
    gap = prints[0].width // 12
    size = sum(each.width + gap for each in prints) + gap, max(each.height for each in prints) + 2 * gap
    glass, left = Image.new("RGB", size, ground), gap
    for each in prints:
        glass.paste(each, (left, gap))
        left += each.width + gap
    return glass
