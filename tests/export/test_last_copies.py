"""Exporting again never costs a last copy, and still takes every hidden name away."""

import json
import os
import zipfile
from dataclasses import replace

import pytest

from famgui.domain.errors import Refused
from famgui.domain.exports import ExportFormat, ExportProgress, ExportTag, Layout
from famgui.domain.query import EVERYTHING
from famgui.library.library import Library
from famgui.media.proof import holder_of
from tests.export.test_videos import with_subtitle
from tests.support.pictures import FACE, picture_bytes, read, scene
from tests.support.videos import write_video

ZEBULON, ANN = ExportTag("Zebulon", None, None, 2), ExportTag("Ann", None, FACE, 1)


def everything_in(folder):
    """All names and bytes, with ZIP files opened."""
    found = b""
    for path in folder.rglob("*"):
        found += os.fsencode(path.relative_to(folder))
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                found += b"".join(name.encode() + archive.read(name) for name in archive.namelist())
        elif path.is_file():
            found += path.read_bytes()
    return found


def zeroed(path, _copy):
    status = path.stat()
    path.write_bytes(bytes(status.st_size))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def linked(path, copy):
    path.unlink()
    path.symlink_to(copy)


LOSSES = {
    "deleted": lambda path, _copy: path.unlink(),
    "cut short": lambda path, _copy: path.write_bytes(path.read_bytes()[:-200]),
    "shrunk": lambda path, _copy: path.write_bytes(picture_bytes(image=scene((32, 32)))),
    "zeroed": zeroed,
    "a link to the copy": linked,
}


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("stays_chosen", [True, False])
@pytest.mark.parametrize("options", [{}, {"complete": True}, {"size": 96}, {"format": ExportFormat.WEB}])
def test_a_copy_is_kept_as_it_is_once_its_original_is_lost(item, export, out, loss, stays_chosen, options):
    lost, other = item("a.jpg"), item("b.jpg")
    export(lost, other, **options)
    copy = next(out.rglob("a.jpg"))
    before = copy.read_bytes()
    LOSSES[loss](lost.source, copy)
    if loss == "shrunk":
        lost = item("a.jpg", lost.source.read_bytes(), size=(32, 32))
    chosen = [replace(lost, turns=1)] * stays_chosen
    first, second = (export(other, *chosen, hidden=["Quentin"], **options) for _repeat in range(2))
    [kept] = first.last + first.set_aside
    assert (kept.read_bytes(), second.last, second.set_aside) == (before, first.last, ())
    if options.get("complete") or ("format" not in options and (loss == "deleted" or not stays_chosen)):
        assert kept == copy


@pytest.mark.parametrize("photo", [1, 7], ids=["the same photo", "taken for a new one"])
@pytest.mark.parametrize("options", [{}, {"format": ExportFormat.WEB}])
@pytest.mark.parametrize("name", ["a.jpg", "a.mp4"])
def test_what_was_cropped_or_cut_from_an_original_leaves_the_export_and_is_not_lost(
    item, export, out, tmp_path, name, options, photo
):
    def saved(side, seconds, **fields):
        if name == "a.jpg":
            return item(name, picture_bytes(image=scene((side, side))), size=(side, side), **fields)
        return item(name, write_video(tmp_path / name, seconds).read_bytes(), seconds=seconds, **fields)

    export(saved(96, 2), **options)
    [copy] = out.rglob(name)
    before = copy.read_bytes()
    [kept] = export(saved(48, 1, photo=photo), content={"look_up": lambda _ids: []}, **options).set_aside
    assert kept.read_bytes() == before and before not in everything_in(out)
    assert list(copy.parent.glob("a*")) == [copy]


def test_a_drive_that_dies_during_the_export_costs_no_copy(item, steps, export, listed, out):
    leaving, same_name = item("x/a.jpg"), item("y/a.jpg", picture_bytes(image=scene((64, 64))))
    first = item("first.jpg")
    export(leaving, layout=Layout.FLAT)
    before = (out / "a.jpg").read_bytes()
    running = steps(first, same_name, layout=Layout.FLAT)
    while next(running).done < 1:
        pass
    leaving.source.unlink()
    assert list(running)[-1].last == (out / "a.jpg",)
    assert (listed(out), (out / "a.jpg").read_bytes()) == (["a (2).jpg", "a.jpg", "first.jpg"], before)


def test_a_last_copy_goes_once_its_original_is_back(item, export, listed, out, tmp_path):
    away, other = item("a.jpg"), item("b.jpg")
    export(away, other)
    away.source.rename(tmp_path / "elsewhere")
    export(replace(away, caption="New"), other)
    (tmp_path / "elsewhere").rename(away.source)
    assert export(replace(away, caption="New"), other).last == ()
    assert (listed(out), read(out / "a.jpg")[0].caption) == (["a.jpg", "b.jpg"], "New")


def test_a_live_photos_video_stays_when_only_the_still_is_left(item, export, out, tmp_path):
    live = item("a.jpg", motion=write_video(tmp_path / "a.mov", 1))
    export(live, complete=True)
    live.motion.unlink()
    assert out / "a.mov" in export(item("a.jpg"), complete=True).last


@pytest.mark.parametrize("name", ["Zebulon/Zebulon.jpg", "a.jpg", "a.png", "a.webp", "a.mp4", "a.mkv"])
@pytest.mark.parametrize("complete", [True, False])
def test_a_last_copy_loses_a_hidden_name_and_nothing_else(item, export, out, tmp_path, name, complete):
    is_video = name.endswith(("mp4", "mkv"))
    data = write_video(tmp_path / name, 1).read_bytes() if is_video else None
    words = {"caption": "Zebulon swims", "keywords": ("lake",), "tags": (ANN, ZEBULON)}
    lost, other = item(name, data, seconds=1 if is_video else None, **words), item("b.jpg")
    export(lost, other, complete=complete)
    assert b"Zebulon" in everything_in(out)
    original = lost.source.rename(tmp_path / f"original{lost.source.suffix}")
    [copy] = export(other, hidden=["Zebulon"], complete=complete).last
    assert b"Zebulon" not in everything_in(out) and holder_of(original, [copy])
    described = b"".join(path.read_bytes() for path in out.glob(f"{copy.stem}.*"))
    assert b">lake<" in described and b">Ann<" in described


def test_hidden_names_go_even_when_no_original_is_left(item, export, listed, out):
    lost = item("Zebulon.jpg", tags=(ZEBULON,))
    export(lost)
    lost.source.unlink()
    with pytest.raises(Refused):
        export(replace(lost, tags=()), hidden=["Zebulon"])
    assert listed(out) == ["Photo 1.jpg"] and b"Zebulon" not in everything_in(out)


def test_a_deleted_photo_leaves_a_web_album_for_the_library(item, export, out, tmp_path):
    deleted, other = item("a.jpg"), item("b.jpg", picture_bytes(image=scene((64, 64))))
    export(deleted, other, format=ExportFormat.WEB)
    before = (out / "album/photos/a.jpg").read_bytes()
    deleted.source.unlink()
    assert export(other, format=ExportFormat.WEB).set_aside == (tmp_path / "last copies/a.jpg",)
    assert (tmp_path / "last copies/a.jpg").read_bytes() == before and before not in everything_in(out)


def test_a_web_albums_copy_of_an_offline_photo_stays_and_loses_its_name(item, export, out):
    lost, other = item("Zebulon.jpg", tags=()), item("b.jpg")
    export(lost, other, format=ExportFormat.WEB)
    lost.source.unlink()
    assert export(lost, other, hidden=["Zebulon"], format=ExportFormat.WEB).last == (
        out / "album/photos/Photo 1.jpg",
    )
    assert b"Zebulon" not in everything_in(out) and b"Photo%201" not in (out / "index.html").read_bytes()


def test_a_last_copy_that_cannot_lose_the_name_is_set_aside_whole(item, export, out, tmp_path):
    data = with_subtitle(tmp_path / "a.mkv", "Zebulon").read_bytes()
    lost, other = item("a.mkv", data, seconds=1), item("b.jpg")
    export(lost, other, complete=True)
    lost.source.unlink()
    report = export(other, hidden=["Zebulon"], complete=True)
    assert data in [path.read_bytes() for path in report.set_aside]
    assert report.last == (out / "a.mkv",) and b"Zebulon" not in everything_in(out)


@pytest.mark.parametrize("name", ["folder", "all.zip"])
@pytest.mark.parametrize("options", [{}, {"complete": True, "size": 64}, {"complete": True, "jpeg": True}])
def test_a_lesser_export_does_not_replace_a_complete_one(item, export, out, name, options):
    export(item(), dest=out / name, complete=True)
    before = everything_in(out)
    with pytest.raises(Refused, match="complete export"):
        export(item(), dest=out / name, **options)
    assert everything_in(out) == before


def test_a_zip_files_last_copies_move_to_one_beside_it(item, export, listed, out, tmp_path):
    def packed(name):
        with zipfile.ZipFile(out / name) as archive:
            return archive.namelist()

    lost, left, other = item("Zebulon.jpg", tags=(ZEBULON,)), item("left.jpg"), item("b.jpg")
    export(lost, left, other, dest=out / "all.zip")
    lost.source.rename(tmp_path / "elsewhere")
    export(other, dest=out / "all.zip")
    assert (packed("all.zip"), packed("all (last copies).zip")) == (["b.jpg"], ["Zebulon.jpg"])
    export(other, dest=out / "all.zip", hidden=["Zebulon"])
    assert packed("all (last copies).zip") == ["Photo 1.jpg"] and b"Zebulon" not in everything_in(out)
    (tmp_path / "elsewhere").rename(lost.source)
    export(other, dest=out / "all.zip")
    assert listed(out) == ["all.zip"]


def test_another_photo_with_the_same_id_in_a_rebuilt_library_proves_nothing(item, export, out):
    lost = item("lost.jpg")
    export(lost, dest=out / "all.zip", size=64)
    lost.source.unlink()
    other = item("b.jpg", picture_bytes(image=scene((200, 200))), photo=lost.photo)
    assert export(other, dest=out / "all.zip", size=64).last == (out / "all (last copies).zip/lost.jpg",)


def test_an_export_by_the_last_release_is_brought_up_to_date(item, export, listed, out):
    kept, left, lost = item("a.jpg"), item("b.jpg"), item("c.jpg")
    export(kept, left, lost, size=96)
    [manifest] = out.glob(".famgui-*")
    entries = (list(json.loads(line).items())[:8] for line in manifest.read_text().splitlines())
    manifest.write_text("\n".join(json.dumps(dict(entry) | {"recipe": "old"}) for entry in entries))
    lost.source.unlink()
    export(kept, size=96)
    assert listed(out) == ["a.jpg", "c.jpg"]


def test_a_second_export_waits_and_then_sees_who_was_hidden_meanwhile(famgui, photos, out, tmp_path):
    with Library(tmp_path / "library") as library:
        first, second = (library.exports.write(EVERYTHING, out) for _each in range(2))
        while next(first).done < 1:
            pass
        assert next(second) == ExportProgress(0, 0)
        famgui("hide", "Eileen")
        list(first)
        assert b"Eileen" in everything_in(out)
        list(second)
    assert b"Eileen" not in everything_in(out)


@pytest.mark.parametrize("format_", ["copies", "web"])
def test_a_restored_library_takes_over_the_export(famgui, photos, listed, out, tmp_path, format_):
    famgui("export", out, "--format", format_)
    names = [
        name for name in listed(out) if not name.startswith(("album/small", "album/extra", "album/faces"))
    ]
    famgui("backup", tmp_path / "saved.famgui")
    [five] = photos.rglob("five.jpg")
    lost = next(path for path in photos.rglob("*.jpg") if path != five and any(out.rglob(path.name)))
    lost.unlink()
    for command in (("restore", tmp_path / "saved.famgui"), ("index",), ("hide", "Eileen")):
        famgui(*command, library="new")
    famgui("export", out, "--format", format_, library="new")
    assert b"Eileen" not in everything_in(out) and not any(out.rglob("* (2)*"))
    assert [name for name in names if not (out / name).exists()] == [f"album/photos/{lost.name}"] * (
        format_ == "web"
    )
    assert any((tmp_path / "new/last copies" if format_ == "web" else out).rglob(lost.name))
