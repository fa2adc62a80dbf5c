import json
from contextlib import suppress
from pathlib import PurePath

import pytest

from famgui.cli.app import run
from famgui.domain.errors import UnreadableFile
from famgui.domain.exports import ExportItem, ExportOptions, ExportTag
from famgui.domain.roles import Role
from famgui.domain.withheld import Withheld
from famgui.library.export.items import Destination, ExportContent
from famgui.library.export.writer import write_export
from tests.support.libraries import family_album
from tests.support.pictures import FACE, SIZE, picture_bytes, read
from tests.support.scans import scan_in_this_process


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def item(tmp_path):
    """Writes an original and describes it as a library would. By default it shows Ann, the mother."""
    numbers, made = {}, {}

    def make(name="a.jpg", data=None, beside=None, prepare=None, **fields):
        path = tmp_path / "originals" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data or picture_bytes(path.suffix[1:].lower()))
        for sidecar, content in (beside or {}).items():
            path.with_name(sidecar).write_bytes(content)
        if prepare:
            prepare(path)
        defaults = {
            "relative": PurePath(name),
            "photo": numbers.setdefault(name, len(numbers) + 1),
            "size": SIZE,
            "tags": (ExportTag("Ann", Role.MOTHER, FACE, 1),),
        }
        with suppress(UnreadableFile):
            stated = vars(read(path)[0])
            defaults |= {key: stated[key] for key in ("taken", "precision", "caption", "keywords")}
        new = ExportItem(path, **defaults | fields)
        made[new.photo] = new
        return new

    make.look_up = lambda photos: [made[id_] for id_ in photos if id_ in made and made[id_].source.exists()]
    return make


@pytest.fixture
def steps(out, tmp_path, item):
    def start(*items, dest=out, hidden=(), content=None, **options):
        content = ExportContent(list(items), Withheld(hidden), **{"look_up": item.look_up} | (content or {}))
        return write_export(
            content, Destination(dest, "library", tmp_path / "marks"), ExportOptions(**options)
        )

    return start


@pytest.fixture
def export(steps):
    return lambda *items, **options: list(steps(*items, **options))[-1]


@pytest.fixture
def listed():
    """The visible files under a folder."""
    return lambda folder: sorted(
        path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*") if path.is_file()
    )


@pytest.fixture
def famgui(capsys, tmp_path, model_dir, monkeypatch):
    """Runs a command, and returns its JSON or text. `famgui.errors` is what it wrote to standard error."""

    def famgui(*arguments, status=0, library="library"):
        code = run([*map(str, arguments), "--library", str(tmp_path / library)], lambda *_window: 0)
        printed, famgui.errors = capsys.readouterr()
        assert code == status, famgui.errors
        return json.loads(printed) if "--json" in arguments else printed

    scan_in_this_process(monkeypatch)
    monkeypatch.setenv("FAMGUI_MODELS", str(model_dir))
    return famgui


@pytest.fixture
def photos(famgui, portraits, tmp_path):
    """An indexed folder, in which the three people of Winter/five.jpg have names."""
    folder = family_album(portraits, tmp_path / "Pictures/Photos")
    famgui("index", folder)
    faces = [face for face in famgui("faces", "--json") if face["photo"].endswith("five.jpg")]
    for face, name in zip(faces, ("Joe Biggs", "Barack Quill", "Eileen"), strict=True):
        famgui("name", face["person"], name)
    return folder
