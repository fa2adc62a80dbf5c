import json
import shutil

import pytest

from famgui.cli.app import run
from famgui.library import duplicates
from tests.support.pictures import picture_bytes
from tests.support.scans import scan_in_this_process


@pytest.fixture
def call(tmp_path, model_dir, monkeypatch):
    scan_in_this_process(monkeypatch)
    monkeypatch.setenv("FAMGUI_LIBRARY", str(tmp_path / "library"))
    monkeypatch.setenv("FAMGUI_MODELS", str(model_dir))
    monkeypatch.setattr(duplicates, "send2trash", lambda path: path.rename(tmp_path / path.name))
    return lambda *arguments: run([str(each) for each in arguments], lambda *window: 0)


def test_import_indexes_the_copies_and_duplicates_go_only_when_told(call, tmp_path, capsys):
    (tmp_path / "card").mkdir()
    (tmp_path / "card/a.jpg").write_bytes(picture_bytes(taken="2019:05:17 10:00:00"))
    assert call("import", tmp_path / "card", tmp_path / "Photos") == 0
    assert "Photos: 1." in capsys.readouterr().err

    spare = shutil.copy(tmp_path / "Photos/2019/2019-05-17/a.jpg", tmp_path / "Photos/a copy.jpg")
    call("index")
    capsys.readouterr()
    assert call("duplicates", "--json") == 0
    [found] = json.loads(capsys.readouterr().out)
    assert [file["path"] for file in found["files"] if file["spare"]] == [str(spare)]
    assert (call("duplicates", "--keep-best"), spare.exists()) == (1, True)
    assert (call("duplicates", "--keep-best", "--yes"), spare.exists()) == (0, False)
