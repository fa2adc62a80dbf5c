"""From a photo folder to an export, by the commands."""

import json
import re
import shutil

import numpy as np
import pytest
from PIL import Image

from tests.support.exiftool import exiftool
from tests.support.pictures import opened, picture_bytes, read, scene, xmp
from tests.support.videos import write_video


def test_only_accepted_names_go_out_and_corrections_reach_the_copies(famgui, photos, out, listed):
    five = photos / "Winter/five.jpg"
    famgui("export", out)
    assert "Add --accept" in famgui.errors
    assert sum(len(read(path)[0].names) for path in out.rglob("*.jpg")) == 3

    famgui("date", "summer 1985", five)
    famgui("caption", "At the lake", five)
    famgui("export", out, "--accept", "--layout", "flat", "--size", 200)
    assert all("/" not in name for name in listed(out))
    copy = read(out / "five.jpg")[0]
    assert [tag.name for tag in copy.names] == ["Joe Biggs", "Barack Quill", "Eileen"]
    assert (copy.taken.year, copy.precision, copy.caption) == (1985, "season", "At the lake")
    assert max(opened(out / "five.jpg").size) == 200
    famgui("export", out, "--size", 0, status=1)
    assert "longest side" in famgui.errors


@pytest.mark.parametrize("command", [["hide"], ["forget", "--yes"]])
def test_a_hidden_or_forgotten_person_leaves_an_earlier_export(famgui, photos, out, tmp_path, command):
    (photos / "Winter").rename(photos / "Barack birthday")
    famgui("index")
    famgui("caption", "Quill's last summer", photos / "Barack birthday/five.jpg")
    formats = [["--layout", "person"], ["--format", "web"], ["--format", "json"]]
    for number, options in enumerate(formats):
        famgui("export", out / str(number), "--accept", *options)
    famgui(*command, "Barack Quill")
    for number, options in enumerate(formats):
        famgui("export", out / str(number), *options)
    everything = b"".join(
        str(path.relative_to(out)).encode() + (path.read_bytes() if path.is_file() else b"")
        for path in out.rglob("*")
    )
    assert b"Joe Biggs" in everything
    assert not any(
        word.encode() in everything for word in ("Barack", "Quill", "last summer", " (2)", tmp_path.name)
    )


def test_leaving_someone_out_still_works_once_they_are_hidden(famgui, photos, out, listed):
    famgui("export", out / "before", "not", "Eileen")
    famgui("hide", "Eileen")
    famgui("export", out / "after", "not", "Eileen")
    assert listed(out / "after") == listed(out / "before")
    assert "Winter/five.jpg" not in listed(out / "after")


def test_a_file_that_was_replaced_since_the_scan_does_not_get_the_old_pictures_names(famgui, photos, out):
    shutil.copy(photos / "Summer/one.jpg", photos / "Winter/five.jpg")
    famgui("export", out, "--accept")
    assert "five.jpg: It is new or has changed since the last scan" in famgui.errors
    assert not (out / "Winter/five.jpg").exists()


def test_an_event_goes_out_only_under_the_users_own_words(famgui, out, tmp_path, listed):
    def add(folder, count, month, latitude, caption=""):
        for minute in range(1, count + 1):
            path = tmp_path / "Photos" / folder / f"{month}-{minute}.jpg"
            path.parent.mkdir(parents=True, exist_ok=True)
            noise = Image.fromarray(
                np.random.default_rng([month, minute]).integers(0, 255, (48, 64, 3), np.uint8)
            )
            position = f'exif:GPSLatitude="{latitude}N" exif:GPSLongitude="10,45.0E"'
            packet = xmp(attributes=f'{position} dc:description="{caption}"')
            path.write_bytes(
                picture_bytes(image=noise, taken=f"2010:{month:02}:01 10:{minute:02}:00", xmp=packet)
            )

    for month in range(1, 5):
        add("DCIM", 1, month, "45,33.0")
    add("DCIM", 5, 6, "59,54.5")
    add("DCIM", 3, 8, "45,33.0", "The farewell party that went on all night and half of the next day for Bob")
    add("Wedding", 3, 10, "45,33.0")
    famgui("index", tmp_path / "Photos")
    famgui("person", "Bob")
    famgui("hide", "Bob")
    events = famgui("events")
    assert "Oslo" in events
    assert "farewell" in events
    famgui("export", out, "--layout", "event")
    assert {name.partition("/")[0] for name in listed(out)} == {"Other photos", "Wedding"}


def test_a_video_is_indexed_and_goes_out_with_its_caption(famgui, out, tmp_path):
    (tmp_path / "Camera").mkdir()
    film = write_video(tmp_path / "Camera/film.mp4", 1)
    famgui("index", film.parent)
    famgui("caption", "First steps", film)
    famgui("export", out)
    assert exiftool("-s3", "-XMP:Description", out / "film.mp4") == b"First steps\n"


def test_nothing_is_written_among_the_originals(famgui, photos, tmp_path, listed):
    for folder in ("Pictures/More", "elsewhere/deep"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "a.jpg").write_bytes(picture_bytes(image=scene((len(folder) * 9, 90))))
    (photos / "linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "lone").mkdir()
    (tmp_path / "lone/b.jpg").write_bytes(picture_bytes(image=scene((50, 300))))
    (photos / "b.jpg").symlink_to(tmp_path / "lone/b.jpg")
    (tmp_path / "shortcut").symlink_to(photos / "Winter")
    famgui("index", tmp_path / "Pictures/More")
    before = sorted([*(tmp_path / "Pictures").rglob("*"), *(tmp_path / "elsewhere").rglob("*")])
    for dest in (
        "Pictures",
        "shortcut",
        "shortcut/all.zip",
        "elsewhere",
        "elsewhere/new",
        "lone",
        "Pictures/More/new",
    ):
        famgui("export", tmp_path / dest, status=1)
        assert "holds your originals" in famgui.errors
    assert sorted([*(tmp_path / "Pictures").rglob("*"), *(tmp_path / "elsewhere").rglob("*")]) == before

    famgui("export", tmp_path / "Pictures/Copies")
    assert "More/a.jpg" in listed(tmp_path / "Pictures/Copies")


def test_an_album_goes_out_in_its_order_and_under_its_title(famgui, photos, out, listed):
    order = [photos / "Winter/five.jpg", photos / "Summer/one.jpg", photos / "Summer/two.jpg"]
    famgui("album", "add", "For Gran", *order)
    famgui("export", out / "copies", "album:Gran")
    assert listed(out / "copies") == ["01 five.jpg", "02 one.jpg", "03 two.jpg"]
    famgui("export", out / "web", "album:Gran", "--format", "web")
    page = (out / "web/index.html").read_text(encoding="utf-8")
    assert "<title>For Gran</title>" in page
    assert page.index("photos/five.jpg") < page.index("photos/one.jpg") < page.index("photos/two.jpg")

    famgui("album", "remove", "For Gran", order[0])
    famgui("export", out / "copies", "album:Gran")
    assert listed(out / "copies") == ["01 one.jpg", "02 two.jpg"]


def test_a_web_album_knows_which_photo_stands_for_the_one_that_a_link_named(famgui, photos, out):
    [first] = photos.rglob("five.jpg")
    with Image.open(first) as image:
        image.resize((image.width * 3 // 4, image.height * 3 // 4)).save(second := photos / "smaller.jpg")
    famgui("index")
    famgui("best", second)
    ids = {photo["path"]: photo["id"] for photo in famgui("photos", "--json")}
    famgui("export", out, "--format", "web")
    versions = json.loads(re.findall(r'"versions":({.*?})', (out / "index.html").read_text("utf-8"))[0])
    assert versions[str(ids[str(first)])] == ids[str(second)]
