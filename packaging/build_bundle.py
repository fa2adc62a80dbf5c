"""Builds dist/famgui, a folder that runs without Python, for the system that this runs on.

On Windows it also builds the installer. With --quick, that is compressed less.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import blas
import installer
import opencv
import system_packages
from environment import ROOT, prepare
from licence_texts import incompatible

BUILD = ROOT / "build"
PYINSTALLER = ["-m", "PyInstaller", "--noconfirm", "packaging/famgui.spec"]

NOTICES = {"LICENSE": ".", "docs/credits.md": "."}
# Laid out as under ~/.local or /usr.
DESKTOP_FILES = {
    "packaging/famgui.desktop": "share/applications",
    "packaging/app.famgui.famgui.metainfo.xml": "share/metainfo",
    "resources/icons/famgui.svg": "share/icons/hicolor/scalable/apps",
}


def strip_symbols(bundle: Path) -> None:
    """PyInstaller's own option strips every library, which can break those that wheels have patched."""
    libraries = (file for file in bundle.rglob("*.so*") if file.is_file() and not file.is_symlink())
    for file in libraries:
        if file.parent.suffix != ".libs" and b".symtab\0" in file.read_bytes():
            subprocess.run(["strip", "--strip-unneeded", file], check=True)


def finish(bundle: Path, platform: str, work: Path) -> None:
    """All that follows PyInstaller, which worked in `work`."""
    if platform == "linux":
        strip_symbols(bundle)
    if platform == "win32":
        # A program reads its modules from the .pkg of its own name, so these two share one copy. A terminal
        # takes the .com for `famgui`.
        (bundle / "famgui-cli.exe").rename(bundle / "famgui.com")
        (bundle / "famgui-cli.pkg").unlink()
    blas.share(bundle / "_internal", platform)
    for source, folder in (NOTICES | DESKTOP_FILES if platform == "linux" else NOTICES).items():
        (bundle / folder).mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / source, bundle / folder)
    if found := incompatible(bundle):
        sys.exit("The bundle may not be handed on under the GPL, since it has:\n  " + "\n  ".join(found))
    size = sum(file.lstat().st_size for file in bundle.rglob("*") if not file.is_dir())
    print(f"Built {bundle}: {size / 1e6:.0f} MB", flush=True)
    if platform == "win32":
        setup = installer.build(bundle, work / "famgui" / "famgui.ico", quick="--quick" in sys.argv)
        print(f"Built {setup}: {setup.stat().st_size / 1e6:.0f} MB")


def main() -> None:
    # PyInstaller copies Qt's libraries from this system, and only warns of one that is missing.
    if not system_packages.provide(system_packages.FOR_THE_BUNDLE):
        sys.exit(1)
    # Apart from .venv, whose test tools PyInstaller would find and take along.
    python = prepare(BUILD / "venv", extras=["bundle"]) / "python"
    numpy = subprocess.check_output([python, "-c", "import numpy; print(numpy.get_include())"], text=True)
    library = (
        Path(sys.base_prefix, "libs", f"python3{sys.version_info.minor}.lib") if os.name == "nt" else None
    )
    target = opencv.Target(Path(sysconfig.get_path("include")), Path(numpy.strip()), library)
    site = opencv.build(BUILD / "opencv", target)
    subprocess.run(
        [python, "-c", "import cv2"], cwd=site, check=True
    )  # Linux names a missing helper only now
    variables = os.environ | {"FAMGUI_OPENCV": str(site)}
    if subprocess.call([python, *PYINSTALLER], cwd=ROOT, env=variables):
        sys.exit("PyInstaller failed: its reason is above.")
    finish(ROOT / "dist" / "famgui", sys.platform, BUILD)


if __name__ == "__main__":
    main()
