from itertools import pairwise
from random import Random

import pytest

from famgui.catalog.best_of import Candidate
from famgui.library.best_of.picking import moments, pick


def shot(photo, time, burst=None, favourite=False, blurry=False):
    return Candidate(photo, time, burst, None, favourite, 0, blurry)


@pytest.mark.parametrize("seed", range(20))
def test_everyone_appears_and_a_moment_comes_again_only_for_someone_new(seed):
    random, photos, time = Random(seed), [], 0
    for photo in range(200):
        time += random.choice([2, 20, 4000])
        photos.append(shot(photo, time))
    present = {it.photo: random.sample(range(4), random.randrange(3)) for it in photos}
    for guest in range(4, 8):
        present[random.randrange(200)].append(guest)
    chosen = pick(photos, present, dict.fromkeys(range(8), 1), 12, random.choice)
    assert len(chosen) == 12
    assert chosen == sorted(chosen)
    assert {person for photo in chosen for person in present[photo]} == set(range(8))
    moment = moments(photos)
    for first, second in pairwise(chosen):
        assert moment[first] != moment[second] or set(present[first]) != set(present[second])


def test_marks_come_before_the_best_frame_and_a_burst_gives_one_photo():
    photos = [shot(1, 0, 1), shot(2, 1, 1, favourite=True), shot(3, 2, 1), shot(4, 900), shot(5, 901)]
    photos += [shot(6, 902, blurry=True), shot(7, None), shot(8, None)]
    assert pick(photos, {}, {}, 10, max) == [2, 5, 7, 8]
    assert len(pick(photos[:3], {1: [1], 3: [2]}, {1: 1, 2: 1}, 3, max)) == 1


def test_the_picks_spread_over_the_whole_time():
    chosen = pick([shot(photo, 1000 * photo) for photo in range(100)], {}, {}, 5, max)
    assert chosen[0] < 20
    assert chosen[-1] >= 79
