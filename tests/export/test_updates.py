"""Exporting again to the same place."""

import json
from contextlib import closing
from dataclasses import replace
from itertools import islice
from random import Random

import pytest

from famgui.domain.exports import ExportFormat, ExportTag, Layout
from tests.support.exiftool import exiftool
from tests.support.pictures import FACE, read

BOB = ExportTag("Bob", None, FACE, 2)


def test_a_newly_hidden_person_leaves_and_other_files_stay(item, export, listed, out):
    party, other = item("Bob's cake.jpg", tags=(BOB,)), item("b.jpg")
    export(party, other, layout=Layout.PERSON)
    (out / "Ann/notes.txt").write_text("mine")
    export(replace(party, tags=()), other, layout=Layout.PERSON, hidden=["Bob"])
    assert listed(out) == ["Ann/b.jpg", "Ann/notes.txt", "Other photos/Photo 1.jpg"]
    assert not (out / "Bob").exists()
    assert not any(b"Bob" in path.read_bytes() for path in out.rglob("*") if path.is_file())


@pytest.mark.parametrize("format", [ExportFormat.COPIES, ExportFormat.WEB])
def test_only_what_changed_is_written_and_what_left_is_removed(item, export, out, format):
    same, edited, gone = item("a.jpg"), item("b.jpg"), item("c.jpg")
    export(same, edited, gone, format=format)
    before = next(out.rglob("a.jpg")).stat().st_ctime_ns
    exiftool("-overwrite_original", "-Rating=4", edited.source)
    report = export(same, edited, format=format)
    assert (report.written, report.unchanged, report.removed) == (2, 1, 1)
    assert next(out.rglob("a.jpg")).stat().st_ctime_ns == before
    assert sorted(path.name for path in out.rglob("[a-z]*.jpg")) == ["a.jpg", "b.jpg"]


@pytest.mark.parametrize("seed", range(3))
def test_after_any_changes_and_stops_the_folder_holds_what_a_fresh_export_would(
    item, steps, export, out, tmp_path, seed
):
    def contents(folder):
        return sorted((path.parent.relative_to(folder), path.read_bytes()) for path in folder.rglob("*.jpg"))

    random = Random(seed)
    originals = [item(name) for name in ("x/a.jpg", "y/a.jpg", "y/A.jpg", "x/Bob.jpg", "Bob/b.jpg")]
    for turn in range(6):
        items = [
            replace(each, caption=random.choice([None, "Bob swims", f"Number {each.photo}"]))
            for each in random.sample(originals, random.randint(2, 5))
        ]
        options = {"layout": random.choice(list(Layout)), "hidden": random.choice([(), ["Bob"]])}
        with closing(steps(*random.sample(originals, 3), layout=random.choice(list(Layout)))) as stopped:
            list(islice(stopped, random.randint(1, 3)))
        export(*items, **options)
        export(*items, **options, dest=tmp_path / str(turn))
        assert contents(out) == contents(tmp_path / str(turn))


def test_a_copy_that_someone_edited_is_neither_replaced_nor_removed(item, export, listed, out):
    first, second = item("a.jpg"), item("b.jpg")
    export(first, second)
    for name in ("a.jpg", "b.jpg"):  # of the same size
        (out / name).write_bytes((out / name).read_bytes().replace(b"Ann", b"Amy"))
    report = export(replace(first, caption="New"))
    assert listed(out) == ["a (2).jpg", "a.jpg", "b.jpg"]
    assert set(report.edited) == {out / "a.jpg", out / "b.jpg"}
    assert read(out / "a.jpg")[0].names[0].name == "Amy"


def test_a_copy_that_was_deleted_comes_back(item, export, listed, out):
    original = item(tags=(BOB, ExportTag("Ann")))
    export(original, layout=Layout.PERSON)
    (out / "Bob/a.jpg").unlink()
    export(original, layout=Layout.PERSON)
    assert listed(out) == ["Ann/a.jpg", "Bob/a.jpg"]


def test_another_search_adds_to_the_folder_and_keeps_the_earlier_copies_current(item, export, listed, out):
    earlier, deleted = item("x/a.jpg", tags=(BOB,)), item("x/deleted.jpg")
    export(earlier, deleted, content={"search": "2019"}, layout=Layout.FLAT, size=96)
    library = {"search": "2020", "look_up": lambda photos: [replace(earlier, tags=())] * (1 in photos)}
    report = export(item("y/b.jpg"), content=library, hidden=["Bob"])
    assert (report.written, report.removed, listed(out)) == (1, 0, ["a.jpg", "deleted.jpg", "y/b.jpg"])
    assert read(out / "a.jpg")[0].names == ()


def test_a_stopped_export_carries_on(item, steps, export, listed, out):
    items = [item(f"{number}.jpg") for number in range(4)]
    running = steps(*items)
    while next(running).done < 2:
        pass
    running.close()
    assert export(*items).unchanged == 2
    assert listed(out) == ["0.jpg", "1.jpg", "2.jpg", "3.jpg"]


def test_a_damaged_manifest_removes_nothing_outside_the_folder(item, export, listed, out, tmp_path):
    export(item("a.jpg"))
    [manifest] = out.glob(".famgui-*")
    entry = json.loads(manifest.read_text())
    (tmp_path / "a.jpg").write_bytes((out / "a.jpg").read_bytes())
    (out / "link").symlink_to(tmp_path)
    paths = ["../a.jpg", str(tmp_path / "a.jpg"), "link/a.jpg", 5, ""]
    manifest.write_text("\n".join(["{half", "[]", *(json.dumps(entry | {"path": path}) for path in paths)]))
    export(item("b.jpg"))
    assert (tmp_path / "a.jpg").exists()


@pytest.mark.parametrize(
    ("name", "format"), [("list.csv", ExportFormat.CSV), ("all.zip", ExportFormat.COPIES)]
)
def test_a_list_or_zip_replaces_only_its_own_unchanged_forerunner(item, export, out, name, format):
    for caption in ("First", "Second"):
        assert export(item(caption=caption), format=format, dest=out / name).destination == out / name
    assert b"Second" in (out / name).read_bytes()
    (out / name).write_text("mine")
    for _repeat in range(2):
        assert export(item(), format=format, dest=out / name).destination.name == name.replace(".", " (2).")
    assert (out / name).read_text() == "mine"


def test_a_web_album_gets_its_own_folder_inside_one_in_use_and_stays_there(item, export, out):
    out.mkdir()
    (out / "index.html").write_text("mine")
    for _repeat in range(2):
        assert (
            export(item(), format=ExportFormat.WEB, title="Us/2019").destination == out / "Us_2019/index.html"
        )
    assert (out / "index.html").read_text() == "mine"


def test_an_albums_folder_loses_the_name_of_someone_who_is_hidden_now(item, export, out):
    (out / "mine").mkdir(parents=True)
    for hidden in ((), ["Bob"]):
        export(item(), format=ExportFormat.WEB, title="Bob at 70", hidden=hidden)
    assert sorted(path.name for path in out.iterdir()) == ["Family album", "mine"]
    assert b"Bob" not in (out / "Family album/index.html").read_bytes()
