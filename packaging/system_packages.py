"""What pip cannot install on Linux: the libraries that Qt links to, a font, and programs for the tests."""

import ctypes
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple


class Need(NamedTuple):
    """Something that the system must have, with its package under each package manager."""

    name: str
    is_present: Callable[[str], object]
    apt: str
    dnf: str
    pacman: str


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _has_font(_name: str) -> bool:
    folders = ("/usr/share/fonts", "/usr/local/share/fonts")
    return any(any(Path(folder).rglob("*.[ot]t[fc]")) for folder in folders)


def _has_chromium(_name: str) -> bool:
    return any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))


# From `readelf -d` on Qt's Core, Gui, DBus, Multimedia and XcbQpa libraries and its plugins.
FOR_THE_WINDOW = (
    Need("libEGL.so.1", _loads, "libegl1", "libglvnd-egl", "libglvnd"),
    Need("libGL.so.1", _loads, "libgl1", "libglvnd-glx", "libglvnd"),
    Need("libX11.so.6", _loads, "libx11-6", "libX11", "libx11"),
    Need("libX11-xcb.so.1", _loads, "libx11-xcb1", "libX11-xcb", "libx11"),
    Need("libXext.so.6", _loads, "libxext6", "libXext", "libxext"),
    Need("libXrandr.so.2", _loads, "libxrandr2", "libXrandr", "libxrandr"),
    Need("libcups.so.2", _loads, "libcups2", "cups-libs", "libcups"),
    Need("libdrm.so.2", _loads, "libdrm2", "libdrm", "libdrm"),
    Need("libdbus-1.so.3", _loads, "libdbus-1-3", "dbus-libs", "dbus"),
    Need("libfontconfig.so.1", _loads, "libfontconfig1", "fontconfig", "fontconfig"),
    Need("libglib-2.0.so.0", _loads, "libglib2.0-0", "glib2", "glib2"),
    Need("libpulse.so.0", _loads, "libpulse0", "pulseaudio-libs", "libpulse"),
    Need("libwayland-cursor.so.0", _loads, "libwayland-cursor0", "libwayland-cursor", "wayland"),
    Need("libxcb-cursor.so.0", _loads, "libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    Need("libxcb-icccm.so.4", _loads, "libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    Need("libxcb-image.so.0", _loads, "libxcb-image0", "xcb-util-image", "xcb-util-image"),
    Need("libxcb-keysyms.so.1", _loads, "libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    Need("libxcb-randr.so.0", _loads, "libxcb-randr0", "libxcb", "libxcb"),
    Need("libxcb-render.so.0", _loads, "libxcb-render0", "libxcb", "libxcb"),
    Need(
        "libxcb-render-util.so.0", _loads, "libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil"
    ),
    Need("libxcb-shape.so.0", _loads, "libxcb-shape0", "libxcb", "libxcb"),
    Need("libxcb-shm.so.0", _loads, "libxcb-shm0", "libxcb", "libxcb"),
    Need("libxcb-sync.so.1", _loads, "libxcb-sync1", "libxcb", "libxcb"),
    Need("libxcb-util.so.1", _loads, "libxcb-util1", "xcb-util", "xcb-util"),
    Need("libxcb-xfixes.so.0", _loads, "libxcb-xfixes0", "libxcb", "libxcb"),
    Need("libxcb-xkb.so.1", _loads, "libxcb-xkb1", "libxcb", "libxcb"),
    Need("libxkbcommon.so.0", _loads, "libxkbcommon0", "libxkbcommon", "libxkbcommon"),
    Need("libxkbcommon-x11.so.0", _loads, "libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    Need("libzstd.so.1", _loads, "libzstd1", "libzstd", "zstd"),
    Need("a font", _has_font, "fonts-dejavu-core", "dejavu-sans-fonts", "ttf-dejavu"),
)
FOR_THE_TESTS = (
    *FOR_THE_WINDOW,
    Need("exiftool", shutil.which, "libimage-exiftool-perl", "perl-Image-ExifTool", "perl-image-exiftool"),
    Need("strace", shutil.which, "strace", "strace", "strace"),
    Need("Chromium", _has_chromium, "chromium", "chromium", "chromium"),
)


def provide(needs: Sequence[Need]) -> bool:
    """Installs what is missing when run as root, and otherwise says how. True if nothing is left missing."""
    missing = [need for need in needs if not need.is_present(need.name)] if sys.platform == "linux" else []
    if not missing:
        return True
    print(f"This computer lacks {', '.join(need.name for need in missing)}.", file=sys.stderr)
    commands = _install_commands(missing)
    if not commands:
        print("Install that with your system's package manager.", file=sys.stderr)
        return False
    is_root = os.geteuid() == 0
    if is_root and _run(commands):
        return True
    line = " && ".join(shlex.join(command if is_root else ["sudo", *command]) for command in commands)
    print(f"To install that, run:\n\n    {line}\n", file=sys.stderr)
    return False


def _install_commands(needs: Sequence[Need]) -> list[list[str]]:
    if shutil.which("apt-get"):
        install = ["apt-get", "install", "-y", "--no-install-recommends"]
        return [["apt-get", "update"], [*install, *sorted({need.apt for need in needs})]]
    if shutil.which("dnf"):
        return [["dnf", "install", "-y", *sorted({need.dnf for need in needs})]]
    if shutil.which("pacman"):
        return [["pacman", "-S", "--needed", "--noconfirm", *sorted({need.pacman for need in needs})]]
    return []


def _run(commands: list[list[str]]) -> bool:
    """The last command decides: `apt-get update` fails over any one broken source, needed or not."""
    unattended = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    results = [subprocess.call(command, env=unattended, stdout=sys.stderr) for command in commands]
    return results[-1] == 0


if __name__ == "__main__":
    sys.exit(not provide(FOR_THE_TESTS))
