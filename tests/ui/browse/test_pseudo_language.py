"""In a language of long words, no page or dialog shows English or clips its text."""

import json
import re
import subprocess
import sys
from pathlib import Path

from famgui.ui.routes import Section

ROOT = Path(__file__).parents[3]


def dialogs_in_source():
    for path in ROOT.glob("famgui/ui/**/*.py"):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for name in re.findall(r"^class (\w+)\(\w*Dialog\)", path.read_text("utf-8"), re.MULTILINE):
            yield f"{module}.{name}"


def test_every_page_and_dialog(library):
    command = [sys.executable, "-m", "tests.support.pseudo", library.folder]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    unseen = {*(section.name for section in Section), *dialogs_in_source()} - set(found["seen"])
    assert not unseen, "Open it in tests/support/page_dialogs.py"
    assert found["faults"] == []
