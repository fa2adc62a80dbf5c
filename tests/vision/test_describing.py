"""Embeddings, ages, quality and clothes."""

from itertools import combinations

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from famgui.domain.box import Box
from famgui.domain.picture import AGE_EDGES, CLOTHING_SIZE, EMBEDDING_SIZE
from famgui.vision.clothing import clothing
from famgui.vision.geometry import TEMPLATE, framing, roll_of, similarity, transformed
from famgui.vision.texture import fplbp_codes
from tests.vision.scenes import picture


def describe(analyser, pixels):
    return analyser.analyse(picture(pixels))[1][0]


def test_photos_of_one_man_are_closer_than_any_two_people(full, studio):
    faces = {name: describe(full, pixels) for name, pixels in studio.pixels.items()}
    for first, second in combinations(faces, 2):
        likeness = faces[first].embedding @ faces[second].embedding
        assert likeness > 0.6 if first[:5] == second[:5] else likeness < 0.35


def test_the_built_in_models_tell_one_man_from_others(builtin, studio):
    faces = {name: describe(builtin, pixels).embedding for name, pixels in studio.pixels.items()}
    ranked = sorted(faces, key=lambda name: -faces[name] @ faces["obama"])
    assert set(ranked[:3]) == {"obama", "obama2", "obama3"}


def test_a_description_is_well_formed_and_repeatable(analyser, studio):
    first, _, again = (describe(analyser, studio.pixels[name]) for name in ("obama", "astronaut", "obama"))
    assert first.embedding.shape == (EMBEDDING_SIZE,) and first.clothing.shape == (CLOTHING_SIZE,)
    assert [np.linalg.norm(first.embedding), first.ages.sum(), first.clothing.sum()] == pytest.approx(
        [1] * 3, 1e-4
    )
    assert 0 < first.quality <= 1
    for field in ("embedding", "ages", "clothing"):
        assert np.array_equal(getattr(first, field), getattr(again, field))


def test_age_and_gender_are_plausible(analyser, studio):
    man, young, old = (
        describe(analyser, studio.pixels[name]) for name in ("obama", "astronaut", "grace_hopper")
    )
    assert man.male > 0.5 > young.male
    assert 25 < young.ages @ AGE_EDGES[:-1] < old.ages @ AGE_EDGES[:-1] - 5


def test_a_tiny_face_has_lower_quality(analyser, studio):
    large, tiny = (studio.scene((400, 300), ("obama", (200, 150), width))[0] for width in (130, 22))
    assert describe(analyser, tiny).quality < describe(analyser, large).quality


def test_a_tilted_or_grey_face_keeps_its_embedding(analyser, studio):
    pixels = studio.pixels["astronaut"]
    tilted = cv2.warpAffine(pixels, cv2.getRotationMatrix2D((225, 120), 15, 1), (512, 512))
    grey = cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    for other in (tilted, grey):
        assert describe(analyser, other).embedding @ describe(analyser, pixels).embedding > 0.8


FACE = Box(80, 20, 40, 50)


def dressed(shirt, wall):
    pixels = np.full((200, 200, 3), wall, np.int16)
    pixels[78:, 68:132] = shirt
    return (pixels + np.random.default_rng(0).integers(-8, 9, pixels.shape)).clip(0, 255).astype(np.uint8)


def test_clothes_follow_the_shirt_and_not_the_wall():
    red, blue, green, white = (190, 30, 40), (30, 60, 170), (60, 150, 70), (235, 235, 230)
    worn = clothing(dressed(red, green), FACE, [])
    assert np.minimum(worn, clothing(dressed(red, white), FACE, [])).sum() > 0.85
    assert np.minimum(worn, clothing(dressed((170, 25, 35), green), FACE, [])).sum() > 0.7
    assert np.minimum(worn, clothing(dressed(blue, green), FACE, [])).sum() < 0.2


def test_there_are_no_clothes_where_no_torso_shows():
    pixels = dressed((190, 30, 40), (60, 150, 70))
    assert not clothing(pixels[:90], FACE, []).any()
    assert not clothing(pixels, FACE, [Box(75, 90, 50, 60)]).any()  # a child stands in front
    assert not clothing(np.full_like(pixels, 118), FACE, []).any()


boxes = st.builds(Box, *[st.floats(-50, 250)] * 2, *[st.floats(0, 200)] * 2)


@given(boxes, st.lists(boxes, max_size=3))
def test_clothes_are_a_histogram_or_nothing(face, others):
    worn = clothing(dressed((190, 30, 40), (60, 150, 70)), face, others)
    assert worn.min() >= 0 and round(float(worn.sum()), 4) in (0, 1)


@given(st.floats(-3, 3), st.floats(0.05, 20), st.floats(-500, 500))
def test_alignment_undoes_any_turn_zoom_and_shift(roll, scale, shift):
    landmarks = transformed(TEMPLATE, framing((shift, -shift), scale, 112, -roll))
    assert roll_of(landmarks) == pytest.approx(roll, abs=1e-6)
    assert transformed(landmarks, similarity(landmarks, TEMPLATE)) == pytest.approx(TEMPLATE, abs=1e-6)


def test_fplbp_ignores_brightness_and_flat_areas():
    grey = np.random.default_rng(0).integers(200, size=(40, 40), dtype=np.uint8)
    codes = fplbp_codes(grey, 2, 3)
    assert set(codes.ravel()) == set(range(16))
    assert np.array_equal(codes, fplbp_codes(grey + 50, 2, 3))
    assert not fplbp_codes(np.full_like(grey, 99), 2, 3).any()
