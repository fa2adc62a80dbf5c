import json
import shutil

import pytest
from PIL import Image, ImageOps

from famgui.cli.app import run
from tests.support.bins import use_bin
from tests.support.pictures import picture_bytes
from tests.support.scans import scan_in_this_process


@pytest.fixture
def call(tmp_path, model_dir, monkeypatch):
    scan_in_this_process(monkeypatch)
    monkeypatch.setenv("FAMGUI_LIBRARY", str(tmp_path / "library"))
    monkeypatch.setenv("FAMGUI_MODELS", str(model_dir))
    use_bin(monkeypatch, tmp_path / "bin")
    return lambda *arguments: run([str(each) for each in arguments], lambda *window: 0)


def test_import_indexes_the_copies_and_duplicates_go_only_when_told(call, tmp_path, capsys):
    (tmp_path / "card").mkdir()
    (tmp_path / "card/a.jpg").write_bytes(picture_bytes(taken="2019:05:17 10:00:00"))
    assert call("import", tmp_path / "card", tmp_path / "Photos") == 0
    said = capsys.readouterr().err
    assert ("Photos: 1." in said, "It is safe to erase the folder" in said) == (True, True)
    (tmp_path / "card/will.pdf").write_bytes(b"%PDF")
    assert call("import", tmp_path / "card", tmp_path / "Photos") == 1
    said = capsys.readouterr().err
    assert ("will.pdf" in said, said.endswith("Do not erase the card yet.\n")) == (True, True)

    spare = shutil.copy(tmp_path / "Photos/2019/2019-05-17/a.jpg", tmp_path / "Photos/a copy.jpg")
    call("index")
    capsys.readouterr()
    assert call("duplicates", "--json") == 0
    [found] = json.loads(capsys.readouterr().out)
    assert [file["path"] for file in found["files"] if file["spare"]] == [str(spare)]
    assert (call("duplicates", "--keep-best"), spare.exists()) == (1, True)
    assert (call("duplicates", "--keep-best", "--yes"), spare.exists()) == (0, False)


def test_a_version_goes_only_when_it_is_named(call, tmp_path, portraits):
    (photos := tmp_path / "Photos").mkdir()
    best, small = shutil.copy(portraits["astronaut"], photos / "a.png"), photos / "small.png"
    ImageOps.scale(Image.open(best), 0.5).save(small)
    call("index", photos)
    assert (call("duplicates", "--keep-best", "--yes"), small.exists()) == (0, True)
    assert call("duplicates", "--discard", best, "--discard", small, "--yes") == 1
    assert (call("duplicates", "--discard", small, "--yes"), list(photos.iterdir())) == (0, [best])
