import csv
import errno
import json
import os
import zipfile
from datetime import datetime
from pathlib import Path, PurePath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from famgui.domain.dates import Precision
from famgui.domain.errors import FamguiError
from famgui.domain.exports import ExportFormat, ExportProgress, ExportTag, Layout
from famgui.domain.roles import Role
from famgui.library.export import files, jobs
from famgui.library.export.names import safe_name
from tests.support.pictures import FACE, picture_bytes, read, scene


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        (Layout.ORIGINALS, ["2019/a.jpg", "b.jpg"]),
        (Layout.FLAT, ["a.jpg", "b.jpg"]),
        (Layout.PERSON, ["Ann/a.jpg", "Child/a.jpg", "Other photos/b.jpg"]),
        (Layout.EVENT, ["Oslo_ May/a.jpg", "Other photos/b.jpg"]),
    ],
)
def test_layouts(item, export, listed, out, layout, expected):
    first = item("2019/a.jpg", event="Oslo: May", tags=(ExportTag("Ann"), ExportTag("", Role.CHILD)))
    before = first.source.read_bytes()
    assert export(first, item("b.jpg", tags=()), layout=layout).written == 2
    assert listed(out) == expected
    assert first.source.read_bytes() == before
    assert (out / expected[0]).stat().st_mtime_ns == first.source.stat().st_mtime_ns


@pytest.mark.parametrize("has_hard_links", [True, False])
def test_nothing_is_overwritten_and_a_repeat_adds_nothing(
    item, export, listed, out, monkeypatch, has_hard_links
):
    def refuse(*_paths):
        raise PermissionError(errno.EPERM, "as on a USB stick")

    if not has_hard_links:
        monkeypatch.setattr(os, "link", refuse)
    (out / "Ann").mkdir(parents=True)
    (out / "Ann/a.jpg").write_text("mine")
    items = (
        item("x/A.jpg"),
        item("y/a.jpg", picture_bytes(image=scene((64, 64)))),
        item("b.nef", picture_bytes("dng")),
    )
    for _repeat in range(2):
        export(*items, layout=Layout.PERSON, complete=True)
        assert listed(out / "Ann") == ["A (2).jpg", "a (3).jpg", "a.jpg", "b.nef", "b.xmp"]
    assert (out / "Ann/a.jpg").read_text() == "mine"


def test_a_copy_never_lands_beside_another_photos_sidecar(item, export, listed, out):
    out.mkdir()
    (out / "a.xmp").write_text("of some other photo")
    export(
        item(),
        item("b.jpg"),
        item("b.nef", picture_bytes("dng")),
        item("c.nef", picture_bytes("dng")),
        complete=True,
    )
    assert listed(out) == ["a (2).jpg", "a.xmp", "b (2).nef", "b (2).xmp", "b.jpg", "c.nef", "c.xmp"]
    assert read(out / "c.nef")[0].names[0].box == pytest.approx(FACE)


@pytest.mark.parametrize("layout", Layout)
def test_no_name_or_link_leads_outside(item, export, listed, out, tmp_path, layout):
    (tmp_path / "outside").mkdir()
    out.mkdir()
    (out / "Ann").symlink_to(tmp_path / "outside")
    names = ["..", "../outside", str(tmp_path / "outside"), "Ann", "花" * 200, "a\0b"]
    items = [
        item(photo=number, relative=PurePath(name, "a.jpg"), event=name, tags=(ExportTag(name),))
        for number, name in enumerate(names, 1)
    ]
    assert export(*items, layout=layout).written == len(names)
    assert (
        sum(name.startswith("out/") for name in listed(tmp_path)) == len(names) == len(listed(tmp_path)) - 1
    )


@given(st.text() | st.sampled_from(["CON", "nul.txt", "a.", " .hidden", "é" * 300]))
def test_safe_names_suit_every_file_system(text):
    name = safe_name(text, ".jpg")
    assert len(name.encode()) <= 201
    assert not set(name) & set('<>:"/\\|?*\0\n')
    assert name.partition(".")[0].strip().lower() not in ("", "con", "nul")


@pytest.mark.parametrize("format", [ExportFormat.COPIES, ExportFormat.WEB])
def test_an_unreadable_original_is_skipped_with_its_reason(item, export, format):
    gone, broken = item("gone.jpg"), item("broken.jpg", b"not a picture")
    gone.source.unlink()
    report = export(gone, broken, item(), format=format)
    assert report.written == 1
    assert [path for path, _reason in report.skipped] == [gone.source, broken.source]
    assert "missing" in report.skipped[0][1]


@pytest.mark.parametrize(
    ("format", "dest", "left"),
    [(ExportFormat.COPIES, "", ["0.jpg"]), (ExportFormat.COPIES, "all.zip", []), (ExportFormat.CSV, "", [])],
)
def test_cancelling_leaves_only_whole_copies(item, steps, listed, out, format, dest, left):
    running = steps(*(item(f"{number}.jpg") for number in range(6)), format=format, dest=out / dest)
    assert next(running) == ExportProgress(0, 6)
    assert next(running).done > 0
    running.close()
    assert listed(out) == left
    assert not list(out.glob("*.part"))


def test_many_photos_go_to_workers_and_an_albums_come_out_in_its_order(item, export, listed, out):
    names = [f"{letter}/{letter}.jpg" for letter in "zyxwvutsrqponm"]
    assert len(names) > jobs.FEW_JOBS
    assert export(*map(item, names), content={"is_album": True}).written == len(names)
    assert listed(out) == [f"{number:02} {name[2:]}" for number, name in enumerate(names, 1)]


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        (ExportFormat.COPIES, {"a.jpg", "a (2).jpg"}),
        (ExportFormat.WEB, {"index.html", "album/photos/a.jpg", "album/photos/a (2).jpg"}),
        (ExportFormat.CSV, {"Who is in which photo.csv"}),
    ],
)
def test_a_zip_holds_the_export_and_nothing_lies_beside_it(item, export, out, format, expected):
    report = export(item("x/a.jpg"), item("y/a.jpg"), format=format, layout=Layout.FLAT, dest=out / "Us.ZIP")
    with zipfile.ZipFile(report.destination) as archive:
        assert archive.testzip() is None
        assert expected <= set(archive.namelist())
    assert list(out.iterdir()) == [out / "Us.ZIP"]


@pytest.mark.parametrize("format", ExportFormat)
def test_a_full_disk_is_named_and_leaves_no_half_file(item, export, listed, out, monkeypatch, format):
    real_open = Path.open

    def filling(path, mode="r", *arguments, **options):
        file = real_open(path, mode, *arguments, **options)
        if mode[0] in "wx":
            file.close()
            raise OSError(errno.ENOSPC, "No space left on device")
        return file

    original = item()
    monkeypatch.setattr(Path, "open", filling)
    with pytest.raises(FamguiError, match="is full"):
        export(original, format=format)
    assert list(out.iterdir()) == []


def test_a_destination_that_is_a_file_is_refused(item, export, listed, out):
    out.write_text("mine")
    with pytest.raises(FamguiError, match="Could not write"):
        export(item())


def test_what_a_killed_export_left_is_cleared_by_a_later_one(item, export, listed, out, monkeypatch):
    out.mkdir()
    (out / ".famgui-0123.part").mkdir()
    (out / ".famgui-0123.part/copy").write_text("half")
    monkeypatch.setattr(files, "ABANDONED_SECONDS", -1)
    export(item())
    assert listed(out) == ["a.jpg"]


def test_csv_cells_are_never_formulas(item, export, listed, out):
    names = ["=1+1", "+Ann", "-Bo", "@Cy", "Di;=2+2", 'Zoë, "Z"']
    items = item(tags=tuple(ExportTag(name, Role.CHILD, FACE) for name in names)), item("b.jpg", tags=())
    report = export(*items, format=ExportFormat.CSV, dest=out / "list.csv")
    with report.destination.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert report.destination == out / "list.csv"
    assert [row["name"] for row in rows] == ["'=1+1", "'+Ann", "'-Bo", "'@Cy", "Di;'=2+2", 'Zoë, "Z"', ""]
    assert (rows[0]["photo"], rows[0]["role"], rows[0]["left"]) == ("a.jpg", "child", "0.125")


def test_json_lists_who_is_where_and_only_what_is_known_of_the_date(item, export):
    tags = (ExportTag("=Ann", Role.MOTHER, FACE),)
    original = item("2019/a.jpg", tags=tags, taken=datetime(1985, 7, 2, 12), precision=Precision.YEAR)
    [record] = json.loads(export(original, format=ExportFormat.JSON).destination.read_bytes())
    assert record["people"] == [{"name": "=Ann", "role": "mother", "word": "Mother", "box": list(FACE)}]
    assert (record["photo"], record["taken"], record["precision"]) == ("2019/a.jpg", "1985", "year")
