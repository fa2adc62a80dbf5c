"""What a user is told where the window or a video cannot start."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Other systems need no packages")

LACKING = """
import sys
from famgui.ui import system
system.NEEDS = [system.Need("libabsent.so.1", "absent", "absent", "absent")]
sys.modules["PySide6.QtWidgets"] = None
"""


def started(tmp_path, first=""):
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_SESSION_TYPE")
    environment = {name: value for name, value in os.environ.items() if name not in screens}
    script = f"{first}\nfrom famgui.__main__ import main\nmain()"
    command = [sys.executable, "-c", script, "--library", tmp_path / "library"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=100)
    assert done.returncode == 1
    return done.stderr


def test_without_a_display_it_says_so(tmp_path):
    assert started(tmp_path).startswith("The window cannot open. There is no display.")


def test_without_a_library_of_the_system_it_names_the_package(tmp_path):
    assert started(tmp_path, LACKING).startswith(
        "The window cannot open. This computer lacks libabsent.so.1."
    )
