"""Videos through a real scan."""

import json
import shutil
from datetime import datetime
from functools import partial

import pytest
from simplejpeg import decode_jpeg

from famgui.domain.picture import Metadata
from famgui.domain.query import Shows
from famgui.domain.reports import Changed, Progress
from famgui.domain.video import box_at, unpack_path
from famgui.library.library import Library
from famgui.library.scan import video_worker
from famgui.library.scan.options import ScanOptions
from famgui.library.scan.videos import analyse_video
from famgui.media.video.tags import APPLE
from famgui.media.video.writer import copy_video
from famgui.vision.tracks import Tracker
from tests.support.pictures import picture_bytes
from tests.support.scans import faces_at, index, scan_in_this_process
from tests.support.videos import SCRIPT, write_video


@pytest.fixture
def library(tmp_path, monkeypatch):
    scan_in_this_process(monkeypatch)
    with Library(tmp_path / "library") as library:
        yield library


@pytest.fixture
def album(tmp_path):
    (tmp_path / "album").mkdir()
    return tmp_path / "album"


@pytest.fixture
def scan(library, album, model_dir):
    return partial(index, library, album, models=model_dir)


def shown(library):
    return sorted(library.browse.photos(library.browse.timeline().ids).values(), key=lambda photo: photo.path)


def tracks_at(library, path):
    return sorted(faces_at(library, path), key=lambda face: face.start)


def test_people_in_a_video_join_their_photos_and_it_counts_once(library, album, scan, clip, portraits):
    for name in ("obama", "obama3", "biden"):
        shutil.copy(portraits[name], album)
    shutil.copy(clip, album / "a.mp4")
    scan()
    [obama], tracks = faces_at(library, album / portraits["obama"].name), tracks_at(library, album / "a.mp4")
    assert [track.person == obama.person for track in tracks] == [True, False, False, True]
    assert (
        library.browse.person(obama.person).photos
        == len(library.browse.timeline(Shows(obama.person)).ids)
        == 3
    )
    video = shown(library)[0]
    assert (video.kind, video.seconds, video.width) == ("video", pytest.approx(10), 480)
    assert library.images.picture(video.id, 200).mean() > 50
    for track in tracks:
        stored, again = (
            decode_jpeg(each)
            for each in (library.images.portrait(track.id), library.images.close_up(track.id, 192))
        )
        assert abs(stored.astype(int) - again).mean() < 8


def test_a_correction_outlives_new_tags_a_new_name_a_turn_and_other_models(library, album, scan, clip):
    shutil.copy(clip, album / "a.mp4")
    scan()
    track = tracks_at(library, album / "a.mp4")[1]
    library.correct.assign_name([track.id], "Eileen")
    copy_video(album / "a.mp4", album / "b.mp4", Metadata(datetime(2001, 2, 3, 4, 5)))
    (album / "a.mp4").unlink()
    index(library, album, models="builtin")
    [video] = shown(library)
    tracks = tracks_at(library, album / "b.mp4")
    assert (video.id, video.taken, len(tracks)) == (track.photo, datetime(2001, 2, 3, 4, 5), len(SCRIPT))
    assert (tracks[1].id, tracks[1].confirmed, tracks[1].start) == (track.id, True, track.start)
    assert not any(isinstance(each, Progress) and each.total for each in library.scan("builtin"))
    library.correct.rotate([video.id])
    path = unpack_path(library.videos.paths(video.id)[track.id])
    assert box_at(path, track.time) == pytest.approx(library.browse.faces([track.id])[0].box, abs=0.002)


def test_photos_come_first_and_a_paused_video_carries_on(
    library, album, model_dir, clip, portraits, monkeypatch
):
    shutil.copy(clip, album / "a.mp4")
    shutil.copy(portraits["biden"], album / "z.jpg")
    monkeypatch.setattr(video_worker, "analyse_video", partial(analyse_video, turn_seconds=0))
    times, see = [], Tracker.see
    monkeypatch.setattr(
        Tracker, "see", lambda self, frame, time: times.append(time) or see(self, frame, time)
    )
    library.upkeep.add_folders([album])
    reports = library.scan_with(ScanOptions(model_dir, watched=True))
    while len(times) < 5:
        next(reports)
    reports.close()
    assert [photo.path.name for photo in shown(library) if photo.width and faces_at(library, photo.path)] == [
        "z.jpg"
    ]
    assert Changed() in list(library.scan(model_dir))
    assert times == list(range(10)) and len(tracks_at(library, album / "a.mp4")) == len(SCRIPT)
    assert not (library.folder / "unfinished").exists()


def test_a_bad_video_is_listed_with_its_reason_and_not_read_again(library, album, scan):
    (album / "a.mp4").write_text("#EXTM3U\nb.mp4\n")
    write_video(album / "b.mp4", 1)
    assert scan().skipped == 1
    [problem] = library.browse.problems()
    assert problem.path.name == "a.mp4" and "not a video" in problem.reason
    assert scan().read == 0


def test_dates_are_local_and_takeout_is_read(library, album, scan):
    tokyo = {"creation_time": "2019-05-17T20:00:00Z", "location": "+35.6800+139.7600/"}
    write_video(album / "a.mp4", 1, tags=tokyo)
    write_video(album / "b.mp4", 2, tags={"creation_time": "2024-01-01T10:00:00Z"})
    record = {"photoTakenTime": {"timestamp": "1558123200"}, "description": "Sports day"}
    record["geoData"] = {"latitude": 35.68, "longitude": 139.76}
    (album / "b.mp4.supplemental-metadata.json").write_text(json.dumps(record))
    scan()
    first, second = shown(library)
    assert first.taken == second.taken == datetime(2019, 5, 18, 5)
    assert (second.caption, first.position) == ("Sports day", pytest.approx((35.68, 139.76)))


@pytest.mark.parametrize("video_first", [False, True])
def test_a_live_photo_is_one_item_whichever_half_arrives_first(library, album, scan, video_first):
    write_video(album / "IMG_1.MOV", 2, tags={APPLE + "content.identifier": "AB"})
    write_video(album / "other.mov", 3)
    if video_first:
        scan()
    (album / "IMG_1.JPG").write_bytes(picture_bytes())
    scan()
    still, _other = shown(library)
    assert (still.kind, still.motion) == ("photo", album / "IMG_1.MOV")
    assert library.videos.playable(still).source == album / "IMG_1.MOV"
    assert scan().read == 0
    (album / "IMG_1.JPG").unlink()
    scan()
    assert [(photo.path.name, photo.kind) for photo in shown(library)] == [
        ("IMG_1.MOV", "video"),
        ("other.mov", "video"),
    ]


def test_a_shared_name_alone_does_not_hide_a_video(library, album, scan):
    write_video(album / "long.mp4", 9)
    write_video(album / "later.mov", 2, tags={APPLE + "creationdate": "2022-01-01T10:00:00+0100"})
    for name in ("long.jpg", "later.jpg"):
        (album / name).write_bytes(picture_bytes(taken="2019:05:17 14:03:22"))
    scan()
    assert sum(photo.kind == "video" for photo in shown(library)) == 2
    assert scan().read == 0
