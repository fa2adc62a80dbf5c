import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageFilter

from famgui.domain.errors import QueryError, Refused
from famgui.domain.exports import ExportOptions
from famgui.domain.photos import Timeline
from famgui.domain.query import EVERYTHING
from famgui.media.embedded import Embedded
from tests.library.test_deleting import XMP
from tests.support.layered import page
from tests.support.scans import index


def shoot(path, image, camera=("Canon", "Canon EOS 70D"), second=0, stars=None):
    exif = Image.Exif()
    exif.update({ExifTags.Base.Make: camera[0], ExifTags.Base.Model: camera[1]})
    exif.update({ExifTags.Base.Rating: stars} if stars else {})
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"2020:07:01 12:00:{second:02}"
    path.parent.mkdir(exist_ok=True)
    image.convert("RGB").save(path, exif=exif, quality=92)
    return path


def test_searching_for_blur_screenshots_cameras_and_stars(library, tmp_path, portraits):
    folder = tmp_path / "Photos"
    shoot(folder / "sharp.jpg", Image.open(portraits["astronaut"]), stars=4)
    soft = Image.open(portraits["grace_hopper"]).filter(ImageFilter.GaussianBlur(3))
    shoot(folder / "soft.jpg", soft, ("Apple", "iPhone 12"), 30)
    (folder / "soft.xmp").write_text(XMP.format(2))
    page(1).save(folder / "Screenshot_2020-07-02.png")
    index(library, folder)

    def found(text):
        ids = library.browse.timeline(library.search.read(text).query).ids
        return " ".join(sorted(photo.path.stem[:5] for photo in library.browse.photos(ids).values()))

    expected = {
        "soft": ("blurry", "iphone 12", "Apple iPhone", "camera:12", "2 stars", "1-3 stars", "iPhone 2020"),
        "sharp": ("Canon", "EOS 70D", 'camera:"eos 70d"', "3+ stars", "★★★★", "starred not blurry"),
        "Scree": ("screenshots", "unrated", "no stars"),
        "": ("apple", "5 stars"),
    }
    for names, searches in expected.items():
        assert {text: found(text) for text in searches} == dict.fromkeys(searches, names)
    for text in ("6 stars", "camera:Leica", "camera:"):
        with pytest.raises(QueryError):
            found(text)


def test_stars_reach_exports_and_sidecars_and_undo_takes_them_back(library, tmp_path):
    path = shoot(tmp_path / "Photos/a.jpg", page(1), stars=4)
    (sidecar := path.with_suffix(".jpg.xmp")).write_text(XMP.format(-1))
    index(library, path.parent)
    photo = library.browse.photo_at(path)
    with pytest.raises(Refused):
        library.correct.rate([photo], 6)
    library.correct.rate([photo], 2)
    list(library.exports.write(EVERYTHING, tmp_path / "out", ExportOptions()))
    [copy] = (Embedded(each.read_bytes()) for each in (tmp_path / "out").rglob("*.jpg"))
    assert b">2<" in b"".join(copy.xmp_packets()).replace(b'"2"', b">2<")
    assert not list(copy.numbers("Exif.Image.Rating"))

    library.sidecars.switch(True)
    assert library.sidecars.sync() == []
    assert ">2<" in sidecar.read_text().replace('"2"', ">2<")
    sidecar.write_text(sidecar.read_text() + "\n")  # as if another program had saved it
    index(library)
    library.history.undo()
    assert library.browse.photos([photo])[photo].rating == 0
    assert library.sidecars.sync() == []
    assert ">-1<" in sidecar.read_text().replace('"-1"', ">-1<")


def test_the_frame_with_the_sharpest_face_is_suggested_and_kept(library, tmp_path, portraits):
    whole, paths = Image.open(portraits["astronaut"]).convert("RGB"), []
    for second, blur in enumerate((2.5, 0, 1.5)):
        frame, head = whole.copy(), (150, 40, 310, 220)
        frame.paste(whole.crop(head).filter(ImageFilter.GaussianBlur(blur)), head)
        frame = frame.crop((12 * second, 0, 480 + 12 * second, 480))
        paths.append(shoot(tmp_path / f"Photos/{second}.jpg", frame, second=second))
    index(library, tmp_path / "Photos")
    frames = list(map(library.browse.photo_at, paths))
    assert library.bursts.among(EVERYTHING) == [frames]
    assert library.bursts.suggest(frames) == frames[1]
    library.correct.favourite([frames[0]])
    assert library.bursts.suggest(frames) == frames[0]
    library.correct.keep_only(frames[1], library.bursts.of(frames[1]))
    assert library.browse.timeline().ids == [frames[1]]
    library.history.undo()
    assert library.browse.photo_count() == 3


@given(st.lists(st.integers(0, 10**9), max_size=8), st.integers(0, 3))
def test_a_turned_timeline_runs_forward_and_keeps_the_undated_last(moments, undated):
    moments = [*sorted(moments, reverse=True), *[None] * undated]
    timeline = Timeline(list(range(len(moments))), moments, list(range(len(moments))))
    turned = timeline.turned()
    assert turned.moments == [*sorted(at for at in moments if at is not None), *[None] * undated]
    assert [moments[photo] for photo in turned.ids] == turned.moments
    assert turned.turned() == timeline
