import random

import numpy as np
import pytest
import simplejpeg
from PIL import Image

from famgui.domain.box import Box
from famgui.media import thumbnails
from famgui.media.versions.candidates import candidate_pairs
from famgui.media.versions.comparison import compare
from famgui.media.versions.fingerprints import fingerprint
from tests.support import edits


def small(picture):
    return simplejpeg.decode_jpeg(thumbnails.thumbnail(np.asarray(picture)))


@pytest.fixture(scope="module")
def shots(portraits):
    opened = {name: Image.open(path).convert("RGB") for name, path in portraits.items()}
    return {name: Image.fromarray(thumbnails.fitted(np.asarray(shot), 800)) for name, shot in opened.items()}


@pytest.mark.parametrize("edit", edits.EDITS)
def test_an_edit_is_found_and_is_the_same_shot_both_ways(shots, edit):
    pictures = [small(shot) for shot in (shots["astronaut"], shots["biden"], shots["obama"])]
    pictures.append(small(edit(shots["astronaut"], random.Random(1))))
    assert candidate_pairs(dict(enumerate(map(fingerprint, pictures)))).tolist() == [[0, 3]]
    assert compare(pictures[0], pictures[3])
    assert compare(pictures[3], pictures[0])
    assert not compare(pictures[1], pictures[3])


@pytest.mark.parametrize("turns", range(4))
def test_boxes_follow_a_crop_and_a_turn(shots, turns):
    shot = shots["astronaut"]
    edited = shot.crop((64, 0, 448, 320)).rotate(-90 * turns, expand=True)
    found = compare(small(shot), small(edited))
    face = Box(0.25, 0.125, 0.25, 0.375)
    assert found.turns == turns
    assert found.box(face) == pytest.approx(Box(1 / 6, 0.2, 1 / 3, 0.6).turned(turns), abs=0.01)
    assert found.inverse().box(found.box(face)) == pytest.approx(face, abs=1e-4)
    assert found.coverage == pytest.approx(0.75 * 0.625, abs=0.01)


def test_the_next_shot_of_a_burst_is_another_shot(shots):
    shot = shots["astronaut"]
    nodded = shot.copy()
    nodded.paste(shot.crop((170, 60, 280, 180)), (173, 65))
    assert not compare(small(shot), small(nodded))
    assert not compare(small(shot.crop((0, 0, 490, 490))), small(shot.crop((15, 10, 505, 500))))


def test_a_picture_in_a_collage_is_not_the_collage(shots):
    collage = Image.new("RGB", (1536, 1536), "white")
    collage.paste(shots["astronaut"], (100, 100))
    assert not compare(small(shots["astronaut"]), small(collage))


@pytest.mark.parametrize("size", [(300, 200), (1, 1), (400, 2)])
def test_blank_pictures_differ_by_their_colour(size):
    red, blue = (small(Image.new("RGB", size, colour)) for colour in ("red", "blue"))
    assert fingerprint(red) == b""
    assert not len(candidate_pairs({1: b""}, [(2, b"")]))
    assert not compare(red, blue)


def test_pairs_among_known_fingerprints_are_not_found_again(shots):
    first, second = (fingerprint(small(shots[name])) for name in ("obama", "biden"))
    found = candidate_pairs({3: second, 4: first}, enumerate([first, first, second]))
    assert sorted(found.tolist()) == [[0, 4], [1, 4], [2, 3]]
    assert not len(candidate_pairs({}, enumerate([first, first])))
