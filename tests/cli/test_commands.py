"""The commands, as the docs give them."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from famgui.cli.app import run
from tests.support.libraries import family_album, make_library
from tests.support.scans import scan_in_this_process


@pytest.fixture
def famgui(capsys, tmp_path, model_dir, monkeypatch):
    """Runs a command, and returns its JSON or text. `famgui.errors` is what it wrote to standard error."""

    def famgui(*arguments, status=0):
        code = run([str(each) for each in arguments], lambda *given: famgui.windows.append(given) or 0)
        printed, famgui.errors = capsys.readouterr()
        assert code == status, famgui.errors
        return json.loads(printed) if "--json" in arguments else printed

    scan_in_this_process(monkeypatch)
    monkeypatch.setenv("FAMGUI_LIBRARY", str(tmp_path / "library"))
    monkeypatch.setenv("FAMGUI_MODELS", str(model_dir))
    famgui.windows = []
    return famgui


@pytest.fixture
def album(famgui, portraits, tmp_path):
    album = family_album(portraits, tmp_path / "Photos")
    escape = "" if sys.platform == "win32" else "\x1b"  # which Windows allows in no name
    (album / f"broken{escape}[2J.jpg").write_bytes(b"not a picture")
    shutil.copy(album / "Summer/one.jpg", album / "copy.jpg")
    famgui("index", album)
    return album


def faces_in(famgui, name):
    return [face for face in famgui("faces", "--json") if Path(face["photo"]).name == name]


def test_index_skips_a_bad_file_and_the_lists_have_their_fields(famgui, album):
    assert "Skipped" in famgui.errors
    assert "\x1b" not in famgui.errors + famgui("problems")
    people = famgui("people", "--json")
    assert sorted((person["photos"], person["name"]) for person in people) == [
        (3, None),
        (3, None),
        (4, None),
    ]
    (face,), (copy,) = faces_in(famgui, "one.jpg"), faces_in(famgui, "copy.jpg")
    assert (face["id"], face["confirmed"], len(face["box"])) == (copy["id"], False, 4)
    photos = {Path(photo["path"]).name: photo for photo in famgui("photos", "--json")}
    assert len(photos) == 7
    expected = {"width": 400, "height": 480, "taken": "2015-07-20T10:00:00", "people": [face["person"]]}
    assert expected.items() <= photos["one.jpg"].items()


def test_corrections_by_id_and_name_with_undo_and_redo(famgui, album):
    joe, barack, eileen = (face["person"] for face in faces_in(famgui, "five.jpg"))
    famgui("name", joe, "Joe Biden")
    famgui("role", "joe", "Grandfather")
    famgui("name", barack, "joe biden")
    assert f"famgui merge {barack} {joe}" in famgui.errors
    famgui("undo")
    famgui("merge", eileen, "Joe Biden")
    assert "together in 2 photos" in famgui.errors
    assert "Undone" in famgui("undo")
    assert len(famgui("people", "--json")) == 3
    famgui("redo")
    famgui("redo", status=1)
    famgui("assign", faces_in(famgui, "six.jpg")[0]["id"], "Grace")
    assert [(face["name"], face["confirmed"]) for face in faces_in(famgui, "six.jpg")] == [("Grace", True)]
    assert [(face["name"], face["role"]) for face in faces_in(famgui, "four.jpg")] == [
        ("Joe Biden", "grandfather")
    ] * 2
    assert len(famgui("photos", "Joe", "in", "July 2015", "--json")) == 2


def test_an_export_indexed_into_an_empty_library_has_the_same_names(famgui, album, tmp_path):
    for face, name in zip(faces_in(famgui, "five.jpg"), ("Joe", "=Barack <b>", "Eileen"), strict=True):
        famgui("name", face["person"], name)
    famgui("hide", "Eileen")
    famgui("export", album / "inside", status=1)
    famgui("export", tmp_path / "out", "--accept")
    famgui("index", tmp_path / "out", "--library", tmp_path / "empty")

    def named(*options):
        found = famgui("faces", "--json", *options)
        return {(face["name"], *(round(side, 2) for side in face["box"])) for face in found if face["name"]}

    assert named("--library", tmp_path / "empty") == named()
    assert {name for name, *_box in named()} == {"Joe", "=Barack <b>"}


def test_every_other_command_runs(famgui, tmp_path):
    with make_library(tmp_path, 150) as library:
        one, other = (person.id for person in library.browse.people()[:2])
        first, second, third = library.browse.faces_of(one)[:3]
        photo = library.browse.files([1])[0].path
    for command in (
        ("birth", one, "1971-05"),
        ("different", one, other),
        ("me", one),
        ("tie", one, "friend", other),
        ("reject", first),
        ("split", first),
        ("stranger", second),
        ("stranger", second, "--off"),
        ("not-a-face", third),
        ("draw", photo, 0.0, 0.8, 0.1, 0.2, "--name", "Bo"),
        ("date", "1985", 1),
        ("rotate", photo, "--left"),
        ("accept", "Bo"),
        ("faces", "Bo"),
        ("people", "--hidden"),
        ("review",),
        ("folders",),
        ("searches",),
        ("export", tmp_path / "list.csv", "--format", "csv"),
        ("backup", tmp_path / "mine.famgui"),
        ("backups",),
        ("restore", tmp_path / "mine.famgui"),
    ):
        assert famgui(*command)
    assert [each["path"] for each in famgui("photos", "Bo 1985", "--json")] == [str(photo)]
    assert not famgui("photos", "Bo 1986")
    assert "No photos match" in famgui.errors
    assert "erased" in famgui("forget", "Bo", "--yes")
    assert "erased" in famgui("remove-folder", tmp_path / "Photos", "--yes")
    assert famgui("photos", "--json") == famgui("people", "--json") == []


@pytest.mark.parametrize(
    ("command", "status", "says"),
    [
        (("index",), 1, "no folders yet"),
        (("index", "nowhere"), 1, "not a folder"),
        (("name", "7", "Ann"), 1, "Nobody has"),
        (("assign", "9" * 30, "Ann"), 1, "not in the library"),
        (("rotate", "7"), 1, "not a photo"),
        (("role", "1", "boss"), 2, "child, father"),
        (("photos", "2019 and (2020"), 1, "never closed.\n  2019 and (2020\n           ^\n"),
        (("poeple",), 2, "people"),
    ],
)
def test_a_mistake_gets_a_message(famgui, command, status, says):
    famgui(*command, status=status)
    assert says in famgui.errors


def test_without_a_command_the_window_opens(famgui, tmp_path):
    famgui("--library", "people", tmp_path, "--models", "builtin")
    assert famgui.windows == [(Path("people"), [tmp_path], "builtin")]
    assert famgui("--library", tmp_path / "other", "people", "--json") == []


def test_a_pipe_gets_names_in_any_script(tmp_path):
    command = [
        sys.executable,
        "-m",
        "famgui",
        "backup",
        tmp_path / "Семья.famgui",
        "--library",
        tmp_path / "library",
    ]
    assert "Семья.famgui" in subprocess.check_output(command).decode("utf-8")


def test_listing_people_loads_nothing_heavy(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "famgui", "people", "--library", tmp_path]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "famgui.library.browse.browse" in imported
    assert not {"numpy", "cv2", "PySide6", "networkx"}.intersection(imported)
