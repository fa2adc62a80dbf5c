"""A short, seeded run of the fault benchmark."""

import os

import pytest

from tests.support.faults import ACTIVITIES, Trials

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture
def trials(tmp_path, model_dir, portraits):
    return Trials(tmp_path, tmp_path / "disk", model_dir, portraits)


def test_no_kill_loses_an_acknowledged_correction(trials):
    places = {activity: trials.kill(activity) for activity in ACTIVITIES}
    assert places["correcting"] and places["migrating"]


def test_a_seed_kills_at_the_same_line_again(trials):
    places = []
    for _again in range(2):
        trials.reset()
        trials.random.seed(1)
        places.append(trials.kill("correcting"))
    assert places[0] == places[1] is not None


def test_a_disk_that_takes_no_more_gives_a_message_and_a_sound_library(trials):
    for activity in ("correcting", "migrating"):
        assert "full" in trials.fill_disk(activity, really=False)
