"""Times in UTC among photos that state their zone, borders, and libraries read by earlier rules."""

from datetime import datetime

import pytest
from PIL import Image

from famgui.catalog.sql import run_script
from famgui.catalog.upgrades import format_2
from famgui.library.places import gazetteer
from famgui.library.places.naming import name_all
from tests.support.pictures import picture_bytes
from tests.support.scans import index
from tests.support.videos import write_video

WINDSOR, DETROIT = (42.3125, -83.0350), (42.3314, -83.0458)


def write_photo(path, taken, offset=None, position=None):
    exif = Image.Exif()
    exif[0x010F] = "Camera"
    exif.get_ifd(0x8769).update({0x9003: taken} | ({0x9011: offset} if offset else {}))
    if position:
        exif.get_ifd(0x8825).update({1: "N", 2: (position[0], 0, 0), 3: "W", 4: (-position[1], 0, 0)})
    path.parent.mkdir(exist_ok=True)
    colour = tuple(path.stem.encode()[:3])
    path.write_bytes(picture_bytes(image=Image.new("RGB", (64, 48), colour), exif=exif))
    return path


@pytest.fixture
def clip(tmp_path):
    (tmp_path / "in").mkdir()
    return write_video(tmp_path / "in/clip.mp4", 0.3, tags={"creation_time": "2022-07-04T01:30:00Z"})


def taken(library, path):
    number = library.browse.photo_at(path)
    return library.browse.photos([number])[number].taken


def test_a_video_takes_the_zone_of_photos_that_come_later_unless_its_own_camera_is_nearer(library, clip):
    write_photo(clip.with_name("far.jpg"), "2022:07:01 12:00:00", "+02:00")
    index(library, clip.parent)
    assert taken(library, clip) == datetime(2022, 7, 4, 1, 30)

    write_photo(clip.parent / "phone/near.jpg", "2022:07:03 19:00:00", "-05:00")
    index(library)
    assert taken(library, clip) == datetime(2022, 7, 3, 20, 30)

    write_photo(clip.with_name("old camera.jpg"), "2022:07:04 01:29:00")
    index(library)
    assert taken(library, clip) == datetime(2022, 7, 4, 1, 30)


@pytest.mark.parametrize(
    ("position", "country"),
    [
        (WINDSOR, "Canada"),
        (DETROIT, "United States"),
        ((42.9850, -82.4300), "United States"),  # Port Huron
        ((31.7587, -106.4869), "United States"),  # El Paso
        ((31.7386, -106.4870), "Mexico"),  # Ciudad Juárez
        ((48.5730, 7.8150), "Germany"),  # Kehl
        ((47.5900, 7.5650), "France"),  # Saint-Louis, beside Basel
        ((46.1930, 6.2340), "France"),  # Annemasse, beside Geneva
        ((1.4600, 103.7630), "Malaysia"),  # Johor Bahru
        ((-4.2700, 15.2830), "Republic of the Congo"),  # Brazzaville
    ],
)
def test_a_position_beside_a_border_stays_in_its_country(position, country):
    assert gazetteer.place(name_all([position])[position]).country == country


def test_the_upgrade_has_only_doubtful_files_read_again_and_places_named_anew(library, clip):
    write_photo(clip.with_name("near.jpg"), "2022:07:03 20:29:00", "-05:00")
    write_photo(clip.with_name("border.jpg"), "2010:01:01 12:00:00", position=WINDSOR)
    index(library, clip.parent)
    with library.catalog.writing() as db:
        db.execute("UPDATE files SET taken = ifnull(utc, taken), utc = NULL, utc_offset = NULL")
        for table in ("files", "photos"):
            db.execute(f"UPDATE {table} SET place = ? WHERE latitude", (name_all([DETROIT])[DETROIT],))
        db.execute("UPDATE photos SET moment = (SELECT taken FROM files WHERE id = file)")
        run_script(db, format_2._READ_AGAIN)

    assert index(library).read == 2
    assert taken(library, clip) == datetime(2022, 7, 3, 20, 30)
    assert len(library.search.find("place:Canada").ids) == 1
