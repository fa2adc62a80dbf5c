"""Corrections follow their photos through moves, edits, outages and deletion."""

import shutil
from datetime import datetime
from io import BytesIO

import exiv2
import pytest
from PIL import ExifTags, Image, ImageEnhance

from famgui.domain.box import Box
from famgui.domain.query import Chosen
from tests.support.libraries import write_photo
from tests.support.scans import faces_at, index, names_at

CORNER = Box(0.9, 0.8, 0.08, 0.15)


@pytest.fixture
def six(named, album):
    """A photo whose one face is named, which nothing but that correction could tell."""
    (face,) = faces_at(named, path := album / "Winter/six.jpg")
    named.correct.assign_name([face.id], "Grace")
    named.correct.favourite([face.photo])
    named.infer()
    return path


def edit(source, target, change, keep_exif=True):
    with Image.open(source) as image:
        change(image).save(target, quality=80, exif=image.getexif() if keep_exif else b"")


def favourites(library):
    return [file.path for file in library.browse.files(library.search.find("favourites").ids)]


def test_a_drawn_box_outlives_scans(named, album, six):
    named.correct.draw(named.browse.photo_at(six), CORNER, "Bo")
    index(named)
    index(named)
    assert names_at(named, six) == ["Grace", "Bo"]
    assert faces_at(named, six)[1].box == pytest.approx(CORNER)


def test_a_moved_folder_is_not_read_again(named, album, six):
    (album / "Winter").rename(album / "Christmas")
    assert index(named).read == 0
    assert names_at(named, album / "Christmas/six.jpg") == ["Grace"]
    assert len(named.search.find("album:christmas").ids) == 3


def test_a_renamed_file_keeps_its_corrections(named, album, six):
    renamed = six.rename(album / "grace.jpg")
    index(named)
    assert (names_at(named, renamed), favourites(named)) == (["Grace"], [renamed])


def test_a_renamed_album_replaces_the_old_one(named, album, six, tmp_path):
    index(named, moved := album.rename(tmp_path / "Pictures"))
    assert [(folder.path, folder.offline, folder.photos) for folder in named.browse.folders()] == [
        (moved, False, 6)
    ]
    assert favourites(named) == [moved / "Winter/six.jpg"]


@pytest.mark.parametrize("keep_exif", [True, False])
@pytest.mark.parametrize(
    "change",
    [
        lambda image: ImageEnhance.Brightness(image).enhance(1.25),
        lambda image: image.convert("L"),
        lambda image: image.resize((300, 360)),
        lambda image: image.crop((40, 0, 400, 400)),
    ],
    ids=["brighter", "grey", "smaller", "cropped"],
)
def test_a_retouched_photo_is_the_same_photo(named, six, change, keep_exif):
    (before,) = faces_at(named, six)
    edit(six, six, change, keep_exif)
    assert index(named).read == 1
    assert [face.id for face in faces_at(named, six)] == [before.id]
    assert (names_at(named, six), favourites(named), named.browse.photo_count()) == (["Grace"], [six], 6)


def test_a_face_that_was_cropped_away_returns_with_the_original(named, album):
    path = album / "Summer/two.jpg"
    original = path.read_bytes()
    named.correct.assign_name([faces_at(named, path)[1].id], "Joe’s double")
    edit(path, path, lambda image: image.crop((0, 0, 350, 480)))
    index(named)
    assert names_at(named, path) == ["Barack"]
    path.write_bytes(original)
    index(named)
    assert names_at(named, path) == ["Barack", "Joe’s double"]


def test_an_edited_copy_inherits_corrections(named, album, six):
    edit(six, copy := album / "six-edited.jpg", lambda image: ImageEnhance.Contrast(image).enhance(1.2))
    index(named)
    assert [face.confirmed for face in faces_at(named, copy)] == [True]
    assert names_at(named, copy) == names_at(named, six) == ["Grace"]


def test_another_photo_under_the_same_name_inherits_nothing(named, six, portraits):
    write_photo(six, [portraits["biden"]], datetime(2020, 1, 1), backdrop=5)
    index(named)
    assert (names_at(named, six), favourites(named)) == (["Joe"], [])


def test_changed_metadata_changes_nothing_else(named, six):
    image = exiv2.ImageFactory.open(str(six))
    image.readMetadata()
    image.xmpData()["Xmp.dc.description"] = "In uniform"
    image.writeMetadata()
    del image
    index(named)
    assert named.search.find("uniform and Grace and favourite").ids == [named.browse.photo_at(six)]
    assert named.browse.photo_count() == 6


def test_a_photo_set_upright_by_its_tag_keeps_its_corrections(library, portraits, tmp_path):
    path = write_photo(tmp_path / "Photos/a.jpg", [portraits["biden"]])
    edit(path, path, lambda image: image.rotate(90, expand=True))
    index(library, path.parent)
    library.correct.favourite([library.browse.photo_at(path)])
    image = exiv2.ImageFactory.open(str(path))
    image.readMetadata()
    image.exifData()[f"Exif.Image.{ExifTags.Base.Orientation.name}"] = 6
    image.writeMetadata()
    del image
    index(library)
    assert (favourites(library), len(faces_at(library, path))) == ([path], 1)


@pytest.mark.parametrize("mounted_empty", [False, True])
def test_an_absent_drive_makes_its_photos_offline(named, album, six, tmp_path, mounted_empty):
    people = named.browse.people()
    album.rename(away := tmp_path / "away")
    if mounted_empty:
        album.mkdir()
    index(named)
    photos = named.browse.photos(named.browse.timeline().ids).values()
    assert [photo.offline for photo in photos] == [True] * 6
    assert all(named.images.thumbnail(photo.id) for photo in photos)
    assert (named.browse.people(), named.browse.folders()[0].offline) == (people, True)
    shutil.rmtree(album, ignore_errors=True)
    away.rename(album)
    assert index(named).read == 0
    assert not any(file.offline for file in named.browse.files(photo.id for photo in photos))


def test_a_deleted_photo_leaves_and_returns_with_its_corrections(named, album, six):
    data = six.read_bytes()
    six.unlink()
    index(named)
    assert named.browse.photo_count() == 5
    assert "Grace" not in [person.name for person in named.browse.people()]
    (back := album / "from the bin.jpg").write_bytes(data)
    index(named)
    assert (names_at(named, back), favourites(named)) == (["Grace"], [back])


def test_a_rotation_turns_the_picture_its_boxes_and_its_export(named, six, tmp_path):
    (face,) = faces_at(named, six)
    named.correct.rotate([face.photo])
    drawn = named.correct.draw(face.photo, CORNER).face
    index(named)
    assert [each.box for each in named.browse.faces([face.id, drawn])] == [
        pytest.approx(face.box.turned(1)),
        pytest.approx(CORNER),
    ]
    assert named.images.picture(face.photo, 480).shape == (400, 480, 3)
    assert Image.open(BytesIO(named.images.thumbnail(face.photo))).size == (400, 333)
    list(named.exports.write(Chosen((face.photo,)), tmp_path / "out"))
    with Image.open(tmp_path / "out/Winter/six.jpg") as copy:
        assert copy.getexif()[ExifTags.Base.Orientation] == 6
