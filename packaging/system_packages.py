"""Installs the Linux system packages that famgui and its tests need."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))  # famgui is not installed yet

from famgui.ui.system import NEEDS, Need, advice, install_commands, missing


def _has_chromium(_name: str) -> bool:
    return any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))


FOR_THE_WINDOW = NEEDS
FOR_THE_TESTS = (
    *NEEDS,
    Need("libatomic.so.1", "libatomic1", "libatomic", "gcc-libs"),  # for the Node.js inside Playwright
    Need("exiftool", "libimage-exiftool-perl", "perl-Image-ExifTool", "perl-image-exiftool", shutil.which),
    Need("readelf", "binutils", "binutils", "binutils", shutil.which),
    Need("strace", "strace", "strace", "strace", shutil.which),
    Need("Chromium", "chromium", "chromium", "chromium", _has_chromium),
)
_FOR_OPENCV = (
    Need("cmake", "cmake", "cmake", "cmake", shutil.which),
    Need("ninja", "ninja-build", "ninja-build", "ninja", shutil.which),
)
FOR_THE_BUNDLE = (*NEEDS, *_FOR_OPENCV, Need("g++", "g++", "gcc-c++", "gcc", shutil.which))
FOR_WINE = (
    Need(
        "x86_64-w64-mingw32-g++-posix",
        "g++-mingw-w64-x86-64-posix",
        "mingw64-gcc-c++",
        "mingw-w64-gcc",
        shutil.which,
    ),
    Need("exiftool", "libimage-exiftool-perl", "perl-Image-ExifTool", "perl-image-exiftool", shutil.which),
    Need("fc-match", "fontconfig", "fontconfig", "fontconfig", shutil.which),
    Need("wine", "wine", "wine", "wine", shutil.which),
    Need("ld", "binutils", "binutils", "binutils", shutil.which),
)
FOR_THE_WINDOWS_BUNDLE = (
    *_FOR_OPENCV,
    Need("makensis", "nsis", "mingw64-nsis", "nsis", shutil.which),
)


def provide(needs: Sequence[Need]) -> bool:
    """Installs what is missing when run as root, and otherwise says how. True if nothing is left missing."""
    if not (lacking := missing(needs)):
        return True
    if os.geteuid() == 0 and (commands := install_commands(lacking)):
        print(f"Installing {', '.join(need.name for need in lacking)}.", file=sys.stderr)
        if _run(commands):
            return True
    print(advice(lacking), end="\n\n", file=sys.stderr)
    return False


def _run(commands: list[list[str]]) -> bool:
    """The last command decides: `apt-get update` fails over any one broken source, needed or not."""
    unattended = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    results = [subprocess.call(command, env=unattended, stdout=sys.stderr) for command in commands]
    return results[-1] == 0


if __name__ == "__main__":
    sys.exit(not provide(FOR_THE_TESTS))
