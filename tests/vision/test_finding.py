"""Faces of any size, in pictures of any shape, whichever way up."""

from itertools import cycle, islice, product

import cv2
import numpy as np
import pytest

from famgui.domain.box import Box
from tests.vision.scenes import FACES, found_at, picture

SCENES = {
    "frame-filling": ((900, 1100), [("obama", (450, 550), 820)]),
    "an icon": ((64, 64), [("obama", (32, 32), 40)]),
    "near and far": ((4000, 3000), [("obama", (1200, 1500), 1400), ("astronaut", (3300, 900), 170)]),
    "a panorama": ((9000, 1200), [("obama", (700, 600), 700), ("astronaut", (7000, 500), 130)]),
    "a strip of photos": ((300, 3000), [("obama", (150, y), 120) for y in (300, 1500, 2700)]),
    "square": ((1080, 1080), [("grace_hopper", (300, 540), 200), ("astronaut", (800, 540), 90)]),
}


@pytest.mark.parametrize(("size", "heads"), SCENES.values(), ids=SCENES)
def test_each_face_is_found_once(analyser, studio, size, heads):
    pixels, boxes = studio.scene(size, *heads)
    turns, faces = analyser.analyse(picture(pixels), may_lie_sideways=True)
    assert (turns, len(faces)) == (0, len(boxes))
    assert all(found_at(faces, box) for box in boxes)


def test_a_crowd_is_found_to_its_back_rows(analyser, studio):
    rows = zip((2300, 1700, 1200, 800), (190, 130, 72, 50), strict=True)
    places = product(rows, range(300, 4000, 480))
    heads = [(name, (x, y), width) for name, ((y, width), x) in zip(cycle(["obama", "astronaut"]), places)]
    pixels, boxes = studio.scene((4000, 3000), *heads)
    faces = analyser.analyse(picture(pixels))[1]
    assert [len(found_at(faces, box)) for box in boxes] == [1] * len(faces)


@pytest.mark.parametrize(
    ("size", "count"), [((6000, 4000), 20), ((4000, 6000), 3), ((5184, 3888), 8), ((8000, 6000), 2)]
)
def test_small_sharp_faces_in_a_large_photo_are_all_found(full, studio, size, count):
    places = product(range(1500, 4000, 700), range(300, size[0], 550))
    heads = [(name, (x, y), 62) for name, (y, x) in zip(islice(cycle(FACES), count), places, strict=False)]
    pixels, boxes = studio.scene(size, *heads)
    faces = full.analyse(picture(pixels))[1]
    assert [len(found_at(faces, box)) for box in boxes] == [1] * len(faces) == [1] * count


@pytest.mark.parametrize("seed", range(6))
def test_no_place_in_a_wide_picture_is_blind(full, studio, seed):
    random = np.random.default_rng(seed)
    size = (int(random.integers(2000, 5000)), 600)
    across = np.arange(300, size[0] - 300, 600) + random.integers(-50, 50)
    pixels, boxes = studio.scene(size, *[("obama", (x, 300), int(random.integers(50, 300))) for x in across])
    faces = full.analyse(picture(pixels))[1]
    assert [len(found_at(faces, box)) for box in boxes] == [1] * len(faces)


@pytest.mark.parametrize("size", [(1, 1), (2, 5000), (5000, 1), (31, 33), (641, 481), (700, 700)])
def test_a_picture_without_faces_has_none_and_is_not_turned(analyser, size):
    noise = np.random.default_rng(0).integers(256, size=(*size, 3), dtype=np.uint8)
    assert analyser.analyse(picture(cv2.blur(noise, (5, 5))), may_lie_sideways=True) == (0, [])


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("name", ["astronaut", "obama", "grace_hopper"])
def test_a_scan_on_its_side_is_righted(full, studio, name, turns):
    found, faces = full.analyse(picture(np.rot90(studio.pixels[name], turns)), may_lie_sideways=True)
    assert found == turns
    assert found_at(faces, studio.box(name))


def test_the_built_in_models_right_most_scans_and_turn_none_wrongly(builtin, studio):
    results = [
        (turns, builtin.analyse(picture(np.rot90(studio.pixels[name], turns)), may_lie_sideways=True)[0])
        for name in ("astronaut", "obama", "grace_hopper")
        for turns in range(4)
    ]
    assert all(found in (0, turns) for turns, found in results)
    assert sum(found != 0 for _turns, found in results) >= 6  # of 9


def test_someone_lying_down_is_recognised_and_does_not_turn_the_others(full, studio):
    pixels, _ = studio.scene(
        (1200, 600), *[(name, (x, 300), 150) for name, x in [("obama", 200), ("biden", 600)]]
    )
    pixels[100:500, 800:] = np.rot90(pixels[100:500, :400])
    turns, faces = full.analyse(picture(pixels), may_lie_sideways=True)
    standing, _, lying = sorted(faces, key=lambda face: face.box.left)
    assert turns == 0
    assert standing.embedding @ lying.embedding > 0.8


def test_a_picture_that_states_its_orientation_or_has_boxes_is_not_turned(analyser, studio):
    lying = picture(np.rot90(studio.pixels["obama"]))
    assert analyser.analyse(lying)[0] == 0
    assert analyser.analyse(lying, [studio.box("obama").turned(-1)], may_lie_sideways=True)[0] == 0


def test_given_boxes_come_first_unchanged_and_are_not_found_twice(analyser, studio):
    names = ["obama", "astronaut", "grace_hopper"]
    pixels, boxes = studio.scene(
        (1200, 600), *[(name, (200 + 400 * i, 250), 140) for i, name in enumerate(names)]
    )
    alone = analyser.analyse(picture(pixels))[1]
    left, top, width, height = boxes[2]
    loose, wall = Box(left - width / 4, top - height / 4, 1.5 * width, 1.5 * height), Box(0.3, 0.8, 0.05, 0.1)
    faces = analyser.analyse(picture(pixels), [loose, wall, boxes[0]])[1]
    assert [face.box for face in faces[:3]] == [loose, wall, boxes[0]]
    assert found_at(faces, boxes[1]) == faces[3:] != []
    assert faces[0].embedding @ found_at(alone, boxes[2])[0].embedding > 0.99
    assert faces[1].quality <= 0.1 < faces[0].quality


def test_a_box_drawn_around_a_missed_face_describes_that_face(full, studio):
    pixels, (box,) = studio.scene((4000, 3000), ("obama", (2000, 1500), 36))
    assert full.analyse(picture(pixels))[1] == []
    (drawn,) = full.analyse(picture(pixels), [box])[1]
    (portrait,) = full.analyse(picture(studio.pixels["obama"]))[1]
    assert drawn.embedding @ portrait.embedding > 0.6


@pytest.mark.parametrize(
    "box",
    [Box(0, 0, 1, 1), Box(0.5, 0.5, 0, 0), Box(1, 1, 0, 0), Box(0.9, -0.2, 0.4, 0.3), Box(0, 0.5, 1, 1e-4)],
)
def test_any_box_gets_a_usable_description(analyser, studio, box):
    face = analyser.analyse(picture(studio.pixels["astronaut"]), [box])[1][0]
    assert face.box == box
    assert np.linalg.norm(face.embedding) == pytest.approx(1, abs=1e-4)
    assert np.isfinite([*face.ages, face.male, face.quality, *face.clothing]).all()


@pytest.mark.parametrize("name", FACES)
def test_a_real_photo_has_one_face(analyser, studio, name):
    faces = analyser.analyse(picture(studio.pixels[name]))[1]
    assert len(faces) == 1 and found_at(faces, studio.box(name))
