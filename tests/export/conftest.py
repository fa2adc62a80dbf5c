from pathlib import PurePath

import pytest

from famgui.domain.exports import ExportFormat, ExportItem, ExportTag, Layout
from famgui.domain.roles import Role
from famgui.library.export.writer import write_export
from tests.support.pictures import FACE, picture_bytes


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def item(tmp_path):
    """Writes an original and describes it for export. By default it shows Ann, the mother."""

    def make(name="a.jpg", data=None, beside=None, **fields):
        path = tmp_path / "originals" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data or picture_bytes(path.suffix[1:].lower()))
        for sidecar, content in (beside or {}).items():
            path.with_name(sidecar).write_bytes(content)
        defaults = {"relative": PurePath(name), "tags": (ExportTag("Ann", Role.MOTHER, FACE),)}
        return ExportItem(path, **defaults | fields)

    return make


@pytest.fixture
def export(out):
    def run(*items, format=ExportFormat.COPIES, layout=Layout.ORIGINALS, title="", dest=out):
        *_progress, report = write_export(items, dest, format, layout, title)
        return report

    return run
