"""What pip cannot install on Linux: the libraries that the wheels link to, and a font.

The launcher imports this before anything is installed, so it uses only the standard library.
"""

import ctypes
import os
import shlex
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from famgui.i18n import _


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _has_font(_name: str) -> bool:
    folders = ("/usr/share/fonts", "/usr/local/share/fonts")
    return any(any(Path(folder).rglob("*.[ot]t[fc]")) for folder in folders)


class Need(NamedTuple):
    """Something that the system must have, with its package under each package manager."""

    name: str
    apt: str
    dnf: str
    pacman: str
    is_present: Callable[[str], object] = _loads


# tests/packaging/test_links.py compares this with what the installed wheels link to.
NEEDS = (
    Need("libEGL.so.1", "libegl1", "libglvnd-egl", "libglvnd"),
    Need("libGL.so.1", "libgl1", "libglvnd-glx", "libglvnd"),
    Need("libX11-xcb.so.1", "libx11-xcb1", "libX11-xcb", "libx11"),
    Need("libX11.so.6", "libx11-6", "libX11", "libx11"),
    Need("libXext.so.6", "libxext6", "libXext", "libxext"),
    Need("libXrandr.so.2", "libxrandr2", "libXrandr", "libxrandr"),
    Need("libbrotlicommon.so.1", "libbrotli1", "libbrotli", "brotli"),
    Need("libbrotlidec.so.1", "libbrotli1", "libbrotli", "brotli"),
    Need("libbz2.so.1", "libbz2-1.0", "bzip2-libs", "bzip2"),
    Need("libcups.so.2", "libcups2", "cups-libs", "libcups"),
    Need("libdbus-1.so.3", "libdbus-1-3", "dbus-libs", "dbus"),
    Need("libdrm.so.2", "libdrm2", "libdrm", "libdrm"),
    Need("libexpat.so.1", "libexpat1", "expat", "expat"),
    Need("libfontconfig.so.1", "libfontconfig1", "fontconfig", "fontconfig"),
    Need("libfreetype.so.6", "libfreetype6", "freetype", "freetype2"),
    Need("libgcc_s.so.1", "libgcc-s1", "libgcc", "gcc-libs"),
    Need("libglib-2.0.so.0", "libglib2.0-0", "glib2", "glib2"),
    Need("libgssapi_krb5.so.2", "libgssapi-krb5-2", "krb5-libs", "krb5"),
    Need("libgthread-2.0.so.0", "libglib2.0-0", "glib2", "glib2"),
    Need("libpulse.so.0", "libpulse0", "pulseaudio-libs", "libpulse"),
    Need("libstdc++.so.6", "libstdc++6", "libstdc++", "gcc-libs"),
    Need("libva-drm.so.2", "libva-drm2", "libva", "libva"),
    Need("libva.so.2", "libva2", "libva", "libva"),
    Need("libwayland-client.so.0", "libwayland-client0", "libwayland-client", "wayland"),
    Need("libwayland-cursor.so.0", "libwayland-cursor0", "libwayland-cursor", "wayland"),
    Need("libwayland-egl.so.1", "libwayland-egl1", "libwayland-egl", "wayland"),
    Need("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    Need("libxcb-glx.so.0", "libxcb-glx0", "libxcb", "libxcb"),
    Need("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    Need("libxcb-image.so.0", "libxcb-image0", "xcb-util-image", "xcb-util-image"),
    Need("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    Need("libxcb-randr.so.0", "libxcb-randr0", "libxcb", "libxcb"),
    Need("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil"),
    Need("libxcb-render.so.0", "libxcb-render0", "libxcb", "libxcb"),
    Need("libxcb-shape.so.0", "libxcb-shape0", "libxcb", "libxcb"),
    Need("libxcb-shm.so.0", "libxcb-shm0", "libxcb", "libxcb"),
    Need("libxcb-sync.so.1", "libxcb-sync1", "libxcb", "libxcb"),
    Need("libxcb-util.so.1", "libxcb-util1", "xcb-util", "xcb-util"),
    Need("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb", "libxcb"),
    Need("libxcb-xkb.so.1", "libxcb-xkb1", "libxcb", "libxcb"),
    Need("libxcb.so.1", "libxcb1", "libxcb", "libxcb"),
    Need("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    Need("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon", "libxkbcommon"),
    Need("libz.so.1", "zlib1g", "zlib", "zlib"),
    Need("libzstd.so.1", "libzstd1", "libzstd", "zstd"),
    Need("a font", "fonts-dejavu-core", "dejavu-sans-fonts", "ttf-dejavu", _has_font),
)


def missing(needs: Sequence[Need]) -> list[Need]:
    return [need for need in needs if not need.is_present(need.name)] if sys.platform == "linux" else []


def install_commands(needs: Sequence[Need]) -> list[list[str]]:
    if shutil.which("apt-get"):
        install = ["apt-get", "install", "-y", "--no-install-recommends"]
        return [["apt-get", "update"], [*install, *sorted({need.apt for need in needs})]]
    if shutil.which("dnf"):
        return [["dnf", "install", "-y", *sorted({need.dnf for need in needs})]]
    if shutil.which("pacman"):
        return [["pacman", "-S", "--needed", "--noconfirm", *sorted({need.pacman for need in needs})]]
    return []


def advice(lacking: Sequence[Need]) -> str:
    """Names them, with the command that installs them."""
    names = ", ".join(need.name for need in lacking)
    if not (commands := install_commands(lacking)):
        text = _("This computer lacks {names}. Install that with your system’s package manager.")
        return text.format(names=names)
    line = " && ".join(shlex.join(["sudo", *command] if os.geteuid() else command) for command in commands)
    text = _("This computer lacks {names}. To install that, run:\n\n    {command}")
    return text.format(names=names, command=line)


def what_to_install(otherwise: str) -> str:
    """For when a part of Qt has failed to load."""
    lacking = missing(NEEDS)
    return advice(lacking) if lacking else otherwise
