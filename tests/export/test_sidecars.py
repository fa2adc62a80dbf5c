"""Sidecars, by the commands."""

import errno
import json
import os
import shutil
from pathlib import Path

import pytest
from PIL import Image, ImageOps

from famgui.catalog.database import Catalog
from famgui.domain.box import Box
from tests.support.exiftool import exiftool
from tests.support.pictures import bag, mwg, region, xmp
from tests.support.videos import write_video


@pytest.fixture
def five(famgui, photos, out):
    famgui("export", out, "--accept", "--format", "csv")
    return photos / "Winter/five.jpg"


@pytest.fixture
def sidecar(five):
    return five.with_name("five.jpg.xmp")


def tags_in(path):
    return json.loads(exiftool("-json", "-struct", "-n", path))[0]


def facts(famgui, library="library"):
    """For each file: its date, caption, and confirmed names from left to right."""
    names = {person["id"]: person["name"] for person in famgui("people", "--json", library=library)}
    faces = famgui("faces", "--json", library=library)
    return {
        Path(photo["path"]).name: (
            photo["taken"] and photo["taken"][: 10 if photo["precision"] == "second" else 7],
            photo["precision"],
            photo["caption"],
            [names[face["person"]] for face in faces if face["photo"] == photo["path"] and face["confirmed"]],
        )
        for photo in famgui("photos", "--json", library=library)
    }


def test_an_empty_library_recovers_everything_and_exiftool_reads_it(famgui, photos, five, sidecar):
    originals = {path: path.read_bytes() for path in photos.rglob("*.jpg")}
    famgui("date", "summer 1985", five)
    assert not list(photos.rglob("*.xmp"))

    famgui("sidecars", "on")
    famgui("caption", "Zoë’s <first> swim", five)
    famgui("date", "1990-06-14 09:30", photos / "Summer/one.jpg")
    famgui("date", "about 1970", photos / "Summer/two.jpg")
    famgui("rotate", five)
    famgui("undo")
    found = tags_in(sidecar)
    assert (found["Description"], found["DateTimeOriginal"]) == ("Zoë’s <first> swim", 1985)
    assert [each["Name"] for each in found["RegionInfo"]["RegionList"]] == [
        "Joe Biggs",
        "Barack Quill",
        "Eileen",
    ]

    famgui("index", photos, library="empty")
    assert facts(famgui, "empty") == facts(famgui)
    assert {path: path.read_bytes() for path in photos.rglob("*") if path.suffix == ".jpg"} == originals
    assert not list(photos.rglob(".*"))


def test_a_sidecar_in_the_cloud_is_neither_missed_nor_written_over(famgui, photos, five, sidecar):
    def caption(library="library"):
        famgui("index", photos, library=library)
        return facts(famgui, library)["five.jpg"][2]

    exiftool("-XMP-dc:Description=Theirs", sidecar)
    assert caption() == "Theirs"
    stub = sidecar.rename(sidecar.with_name(f".{sidecar.name}.icloud"))
    famgui("sidecars", "on")
    assert (caption(), caption("new"), sidecar.exists()) == ("Theirs", None, False)
    assert "five.jpg.xmp is kept in the cloud" in str(famgui("problems", "--json", library="new"))
    stub.rename(sidecar)
    assert (caption("new"), famgui("problems", "--json", library="new")) == ("Theirs", [])


def test_its_own_writing_is_never_news_so_undo_takes_it_back(famgui, five, sidecar):
    famgui("sidecars", "on")
    before = facts(famgui)
    famgui("date", "1985", five)
    famgui("caption", "Ours", five)
    famgui("name", "Eileen", "Ellen")
    famgui("index")
    assert "Files read now: 0" in famgui.errors

    exiftool("-overwrite_original", "-Rating=4", "-Subject+=lake", sidecar)
    famgui("index")
    for _correction in range(3):
        famgui("undo")
    assert facts(famgui) == before
    found = tags_in(sidecar)
    assert (found["Rating"], set(found["Subject"])) == (4, {"lake", "Joe Biggs", "Barack Quill", "Eileen"})
    assert not found.keys() & {"Description", "DateTimeOriginal", "CreateDate"}
    assert len(famgui("photos", "lake", "--json")) == 1


@pytest.mark.parametrize("name", ["five.jpg.xmp", "five.xmp"])
def test_what_other_tools_wrote_stays_even_before_a_scan_has_read_it(famgui, five, name):
    sidecar = five.with_name(name)
    theirs = 'xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/" crs:Exposure2012="+0.50"'
    theirs += ' exif:DateTimeOriginal="1999-05-17T14:03:22+02:00"'
    sidecar.write_bytes(
        xmp(mwg(region("Rex", kind="Pet"), region("")) + bag("ext:PersonInImage", "Di"), theirs)
    )
    sidecar.chmod(0o640)
    famgui("sidecars", "on")
    exiftool("-overwrite_original", "-Description=Theirs", "-Subject+=lake", sidecar)
    famgui("date", "1985", five)
    famgui("undo")

    found = tags_in(sidecar)
    assert (found["Exposure2012"], found["Description"]) == ("+0.50", "Theirs")
    assert found["DateTimeOriginal"] == "1999:05:17 14:03:22+02:00"
    assert {"lake", "Di", "Eileen"} <= set(found["Subject"])
    assert [each["Name"] for each in found["RegionInfo"]["RegionList"]][2:] == ["Eileen", "Rex", ""]
    assert list(five.parent.glob("five*.xmp")) == [sidecar]
    assert os.name == "nt" or sidecar.stat().st_mode & 0o777 == 0o640
    famgui("index")
    assert facts(famgui)["five.jpg"][::2] == ("1999-05-17", "Theirs")
    assert len(famgui("photos", "Di", "--json")) == 1


def test_another_tools_region_stays_as_it_is_until_the_user_corrects_it(famgui, five, sidecar):
    joe, barack, _eileen = (face for face in famgui("faces", "--json") if face["photo"] == str(five))
    regions = (
        region(name, Box(*face["box"])) for name, face in (("Joe Biggs", joe), ("Barack Quill", barack))
    )
    sidecar.write_bytes(
        xmp(mwg(*regions)).replace(b"mwg-rs:Type=", b'mwg-rs:Description="Theirs" mwg-rs:Type=')
    )
    famgui("index")
    famgui("sidecars", "on")
    famgui("name", "Barack Quill", "Barry")
    found = {each["Name"]: each.get("Description") for each in tags_in(sidecar)["RegionInfo"]["RegionList"]}
    assert found == {"Joe Biggs": "Theirs", "Barry": None, "Eileen": None}


def test_switching_on_takes_nothing_from_any_copys_sidecar(famgui, photos, five, sidecar):
    here, there = Box(0.01, 0.8, 0.1, 0.15), Box(0.85, 0.8, 0.1, 0.15)
    bookkeeping = bag("lr:hierarchicalSubject", "darktable|format|jpg") + bag("dc:subject", "darktable")
    sidecars = {
        sidecar: (mwg(region("Di", here)) + bookkeeping, "Dad"),
        photos / "copy.jpg.xmp": (mwg(region("Di", there)), "Dad on the day he retired"),
        photos / "cropped.jpg.xmp": (mwg(region("Di", here), region("Rex", kind="Pet")), "Cropped since"),
    }
    for path, (content, caption) in sidecars.items():
        path.with_suffix("").write_bytes(five.read_bytes())
        path.write_bytes(xmp(content))
        width = 100 if "cropped" in path.name else 0
        size = [f"-RegionAppliedToDimensions={{W={width},H=900,Unit=pixel}}"] * bool(width)
        exiftool("-overwrite_original", f"-XMP-dc:Description={caption}", *size, path)
    before = {path: tags_in(path) for path in sidecars}
    famgui("index")
    famgui("sidecars", "on")
    for path, old in before.items():
        new = tags_in(path)
        assert new["Description"] == old["Description"]
        for key in ("Subject", "HierarchicalSubject"):
            assert set(old.get(key, ())) <= set(new[key])
        for was in old["RegionInfo"]["RegionList"]:
            assert any(
                each["Name"] == was["Name"]
                and float(each["Area"]["X"]) == pytest.approx(float(was["Area"]["X"]), abs=0.01)
                for each in new["RegionInfo"]["RegionList"]
            )
    assert new["RegionInfo"] == old["RegionInfo"] and "Eileen" in new["PersonInImage"]


@pytest.mark.parametrize("field", ["Description", "Title"])
def test_a_corrected_caption_reaches_immich_and_undo_restores_every_field(famgui, five, sidecar, field):
    def captions():
        return {key: text for key, text in tags_in(sidecar).items() if "Description" in key or "Title" in key}

    exiftool(f"-XMP-dc:{field}=Mum", f"-XMP-dc:{field}-de=Mutti", "-XMP-tiff:ImageDescription=Ma", sidecar)
    before = captions()
    famgui("index")
    famgui("sidecars", "on")
    for text in ("Ours", ""):
        famgui("caption", text, five)
        assert {
            "Description": text,
            "ImageDescription": text,
            f"{field}-de": "Mutti",
        }.items() <= captions().items()
    for _correction in range(2):
        famgui("undo")
    assert captions() == before


def test_a_hidden_name_stays_a_forgotten_one_goes_and_off_means_untouched(famgui, five, sidecar, tmp_path):
    famgui("sidecars", "on")
    famgui("hide", "Eileen")
    famgui("forget", "--yes", "Barack Quill")
    assert tags_in(sidecar)["PersonInImage"] == ["Joe Biggs", "Eileen"]
    assert b"Quill" not in sidecar.read_bytes() + (tmp_path / "library/catalogue.sqlite").read_bytes()
    sidecar.unlink()
    famgui("index")
    written = sidecar.read_bytes()
    assert "off" in famgui("sidecars", "off")
    famgui("caption", "Later", five)
    assert sidecar.read_bytes() == written


def test_renumbering_photos_without_their_sidecars_moves_no_name_or_date(famgui, photos, five, sidecar):
    famgui("sidecars", "on")
    famgui("date", "1985", five)
    famgui("caption", "Ours", five)
    before, other = facts(famgui), photos / "Summer/one.jpg"
    five.rename(five.with_name("six and a half.jpg"))
    other.rename(five)
    famgui("index")
    after = facts(famgui)
    assert (after["five.jpg"], after["six and a half.jpg"]) == (before["one.jpg"], before["five.jpg"])
    assert tags_in(sidecar)["PersonInImage"] == before["one.jpg"][3]
    famgui("index", photos, library="empty")
    assert facts(famgui, "empty") == after


def test_copies_smaller_versions_and_videos_get_sidecars_too(famgui, photos, five):
    shutil.copy(five, photos / "copy.jpg")
    with Image.open(five) as picture:
        ImageOps.scale(picture, 0.8).save(photos / "smaller.jpg")
    film = write_video(photos / "film.mp4", 1)
    famgui("index")
    famgui("sidecars", "on")
    famgui("caption", "Ours", five, film)
    for name in ("copy.jpg.xmp", "smaller.jpg.xmp"):
        found = tags_in(photos / name)
        assert (found["Description"], found["PersonInImage"]) == (
            "Ours",
            ["Joe Biggs", "Barack Quill", "Eileen"],
        )
    assert tags_in(photos / "film.mp4.xmp")["Description"] == "Ours"


def test_a_read_only_folder_is_reported_once_and_caught_up_later(famgui, photos, five, sidecar, monkeypatch):
    real_open = Path.open

    def read_only(path, mode="r", *arguments, **options):
        if mode[0] in "wx" and path.parent == five.parent:
            raise OSError(errno.EROFS, os.strerror(errno.EROFS), str(path))
        return real_open(path, mode, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", read_only)
        famgui("caption", "First", *five.parent.glob("*.jpg"))
        famgui("sidecars", "on")
        assert famgui.errors.count(str(five.parent)) == 1
        famgui("caption", "Second", five, photos / "Summer/one.jpg")
        assert famgui.errors == ""
        assert (photos / "Summer/one.jpg.xmp").exists()
    famgui("caption", "Third", photos / "Summer/one.jpg")
    assert tags_in(sidecar)["Description"] == "Second"


def test_a_sidecar_that_another_program_has_open_holds_up_no_other(famgui, five, sidecar, monkeypatch):
    pictures, real_replace = sorted(five.parent.glob("*.jpg")), Path.replace

    def as_on_windows(path, target):
        if target == sidecar:
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        return real_replace(path, target)

    famgui("caption", "First", *pictures)
    famgui("sidecars", "on")
    with sidecar.open("rb"), monkeypatch.context() as patch:
        if os.name != "nt":
            patch.setattr(Path, "replace", as_on_windows)
        famgui("caption", "Second", *pictures)
        assert "five.jpg.xmp" in famgui.errors
    captions = {each.name: tags_in(each.with_suffix(".jpg.xmp"))["Description"] for each in pictures}
    assert captions.pop("five.jpg") == "First"
    assert set(captions.values()) == {"Second"}

    famgui("sidecars", "on")
    assert tags_in(sidecar)["Description"] == "Second"
    assert not list(five.parent.glob(".*"))


def test_a_damaged_sidecar_is_left_alone_and_a_failed_write_leaves_the_old_one(
    famgui, five, sidecar, monkeypatch
):
    sidecar.write_bytes(b"<x:xmpmeta>half")
    famgui("sidecars", "on")
    assert "five.jpg.xmp was not read" in famgui.errors
    assert sidecar.read_bytes() == b"<x:xmpmeta>half"

    def full(_file):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    sidecar.write_bytes(xmp())
    monkeypatch.setattr(os, "fsync", full)
    famgui("sidecars", "on")
    assert "No space" in famgui.errors
    assert sidecar.read_bytes() == xmp()
    assert not list(five.parent.glob(".*"))


def test_a_sidecar_that_another_tool_saves_while_famgui_waits_for_the_library_is_kept(
    famgui, five, sidecar, monkeypatch
):
    theirs, writing = xmp(bag("dc:subject", "lake")), Catalog.writing

    def after_a_wait(catalog, *arguments, **options):
        if any(five.parent.glob(".famgui-*.xmp")):
            sidecar.write_bytes(theirs)
        return writing(catalog, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Catalog, "writing", after_a_wait)
        famgui("sidecars", "on")
    famgui("index")
    assert {"lake", "Eileen"} <= set(tags_in(sidecar)["Subject"])
