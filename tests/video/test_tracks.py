from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from famgui.domain.box import Box
from famgui.domain.picture import AnalysedFace
from famgui.domain.video import Sighting, Track, box_at, pack_path, unpack_path
from famgui.library.scan.jobs import Unfinished
from famgui.library.scan.videos import analyse_video
from famgui.media.video.reader import open_video
from famgui.vision.analyser import load_analyser
from famgui.vision.tracks import PortrayedTrack, best_tracks
from tests.support.videos import SCRIPT


@pytest.fixture(scope="module")
def analyser(model_dir):
    return load_analyser(model_dir)


def analyse(clip, analyser, folder, **options):
    with open_video(clip) as video:
        return analyse_video(video, analyser, folder, **options)


def spans(analysis):
    return [(track.start, track.end) for track, _portrait in analysis.tracks]


@pytest.mark.parametrize("models", ["full", "builtin"])
def test_each_appearance_is_one_track_even_across_a_cut(clip, analyser, models, tmp_path):
    found = analyse(clip, analyser if models == "full" else load_analyser(None), tmp_path)
    assert spans(found) == [(start, end - 1) for _name, _left, start, end in SCRIPT]
    for (track, portrait), (_name, left, _start, _end) in zip(found.tracks, SCRIPT, strict=True):
        assert track.start <= track.time <= track.end
        assert box_at(unpack_path(track.path), track.time) == pytest.approx(track.face.box, abs=0.002)
        assert (track.face.box.centre[0] < 0.5) == left
        assert portrait.startswith(b"\xff\xd8")


def test_someone_who_returns_looks_like_themselves(clip, analyser, tmp_path):
    tracks = [each.track for each in analyse(clip, analyser, tmp_path).tracks]
    alike = {(a, b) for (a, one), (b, other) in combinations(enumerate(tracks), 2)
             if one.face.embedding @ other.face.embedding > 0.5}  # fmt: skip
    assert alike == {(0, 3)}


def test_the_poster_shows_the_most_people_and_is_not_black(clip, analyser, tmp_path):
    found = analyse(clip, analyser, tmp_path)
    assert sum(start <= found.poster_time <= end for start, end in spans(found)) == 2
    assert found.poster.reduced(100).mean() > 50


def test_work_in_turns_gives_the_same_tracks(clip, analyser, tmp_path):
    whole, shares = analyse(clip, analyser, tmp_path), []
    while isinstance(found := analyse(clip, analyser, tmp_path, turn_seconds=0), Unfinished):
        shares.append(found.share)
    assert len(shares) > 5 and shares == sorted(set(shares))
    assert spans(found) == spans(whole)
    for (one, _portrait), (other, _again) in zip(found.tracks, whole.tracks, strict=True):
        assert one.path == other.path and one.face.embedding @ other.face.embedding > 0.95
    assert not list(tmp_path.iterdir())


def test_saved_work_that_was_cut_short_only_costs_starting_again(clip, analyser, tmp_path):
    analyse(clip, analyser, tmp_path, turn_seconds=0)
    [saved] = tmp_path.iterdir()
    saved.write_bytes(saved.read_bytes()[:200])
    assert len(analyse(clip, analyser, tmp_path).tracks) == len(SCRIPT)
    assert not saved.exists()


def test_someone_seen_once_outlasts_the_limit_on_tracks():
    def track(person, seconds):
        face = AnalysedFace(Box(0, 0, 1, 1), np.eye(3)[person], np.ones(9), 0.5, 0.8, np.zeros(64))
        return PortrayedTrack(Track(face, 0, 0, seconds, b""), b"")

    kept = best_tracks([track(2, 0), *(track(index % 2, index + 5) for index in range(20))], 4, 0.6)
    assert sorted(each.track.end for each in kept) == [0, 22, 23, 24]


boxes = st.builds(Box, *[st.floats(0, 0.5)] * 2, *[st.floats(0.02, 0.5)] * 2)


@given(st.dictionaries(st.integers(0, 43_200_000), boxes, min_size=1, max_size=8))
def test_a_path_passes_through_its_sightings_and_nowhere_else(seen):
    sightings = [Sighting(moment / 1000, box) for moment, box in sorted(seen.items())]
    path = unpack_path(pack_path(sightings))
    for time, box in sightings:
        assert np.allclose(box_at(path, time), box, atol=0.001)
    assert box_at(path, sightings[0].time - 1) is box_at(path, sightings[-1].time + 1) is None
