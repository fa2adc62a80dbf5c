"""Builds dist/famgui, a folder that runs without Python, for the system that this runs on."""

import shutil
import subprocess
import sys

import system_packages
from environment import ROOT, prepare

BUNDLE = ROOT / "dist" / "famgui"

NOTICES = {"LICENSE": ".", "docs/credits.md": "."}
# Laid out as under ~/.local or /usr.
DESKTOP_FILES = {
    "packaging/famgui.desktop": "share/applications",
    "packaging/app.famgui.famgui.metainfo.xml": "share/metainfo",
    "resources/icons/famgui.svg": "share/icons/hicolor/scalable/apps",
}


def strip_symbols() -> None:
    """PyInstaller's own option strips every library, which can break those that wheels have patched."""
    libraries = (file for file in BUNDLE.rglob("*.so*") if file.is_file() and not file.is_symlink())
    for file in libraries:
        if file.parent.suffix != ".libs" and b".symtab\0" in file.read_bytes():
            subprocess.run(["strip", "--strip-unneeded", file], check=True)


def main() -> None:
    # PyInstaller copies Qt's libraries from this system, and only warns of one that is missing.
    if not system_packages.provide(system_packages.FOR_THE_WINDOW):
        sys.exit(1)
    # Apart from .venv, whose test tools PyInstaller would find and take along.
    programs = prepare(ROOT / "build" / "venv", extras=["bundle"])
    if subprocess.call([programs / "pyinstaller", "--noconfirm", "packaging/famgui.spec"], cwd=ROOT):
        sys.exit("PyInstaller failed: its reason is above.")
    if sys.platform == "linux":
        strip_symbols()
    for source, folder in (NOTICES | DESKTOP_FILES if sys.platform == "linux" else NOTICES).items():
        (BUNDLE / folder).mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / source, BUNDLE / folder)
    print(f"Built {BUNDLE}")


if __name__ == "__main__":
    main()
