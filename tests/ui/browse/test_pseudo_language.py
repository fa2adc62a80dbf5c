"""In a language of long words, no page or dialog shows English or clips its text."""

import json
import subprocess
import sys
from pathlib import Path

from famgui.ui.routes import Section


def test_every_page_and_dialog(library):
    command = [sys.executable, "-m", "tests.support.pseudo", library.folder]
    done = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert {section.name for section in Section} | {"ExportDialog", "DateDialog"} <= set(found["seen"])
    assert found["faults"] == []
