"""PyInstaller's recipe for Linux, Windows and macOS. Run it through build_bundle.py."""

import os
import sys
from functools import cache
from importlib.metadata import distributions, version
from pathlib import Path

from PIL import Image
from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import (
    collect_data_files,
    collect_dynamic_libs,
    collect_submodules,
    copy_metadata,
)
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

sys.path.insert(0, SPECPATH)
from licence_texts import MissingNotice, gather
from placeholders import LEFT_OUT
from relinking import elf_links
from slimming import UNUSED_MODULES, slim_linux, slim_windows, without_orphans, without_unused

ROOT = Path(SPECPATH).parent
RESOURCES = ROOT / "resources"
LANGUAGES = {"en", *(file.stem.partition("_")[0] for file in RESOURCES.glob("locale/*.po"))}
OPENCV = os.environ["FAMGUI_OPENCV"]  # the folder that opencv.py built
sys.path.insert(0, OPENCV)

# OpenVINO opens these by name as it runs, so no analysis finds them. Its other devices and formats are left out.
OPENVINO_PARTS = [
    "*_cpu_plugin.*",
    "*_onnx_frontend.*",
    "*_ir_frontend.*",
    "*tbb*.so*",
    "*tbb*.dll",
    "*tbb*.dylib",
]
# Half of their code is their manual. They are made to run without it, as under `python -OO`.
WITHOUT_DOCSTRINGS = ("narwhals", "networkx", "numpy", "scipy", "sklearn")


def drawn_icon():
    """Windows' icon is also the installer's. For macOS, PyInstaller converts the PNG."""
    reader = QImageReader(str(RESOURCES / "icons" / "famgui.svg"))
    reader.setScaledSize(QSize(1024, 1024))
    png = Path(workpath) / "famgui.png"
    if not reader.read().save(str(png)):
        sys.exit(f"Could not draw the icon: {reader.errorString()}")
    Image.open(png).save(png.with_suffix(".ico"))
    return str(png.with_suffix(".ico") if sys.platform == "win32" else png)


@cache
def links(file):
    return elf_links(file) if sys.platform == "linux" else {Path(name).name for name, _ in get_imports(file)}


def slim(analysis):
    """Returns the binaries that it made, which take the place of any of the same name."""
    # A part of glibc, which must match the rest of the user's own.
    kept = [entry for entry in without_unused(analysis.binaries, ()) if not entry[0].startswith("libmvec.so")]
    kept = without_orphans(kept, set(analysis.binaries) - set(kept), links)
    made, stand_ins, work = [], [], Path(workpath) / "relinked"
    if sys.platform == "linux":
        kept, made, stand_ins = slim_linux(kept, work)
    elif sys.platform == "win32":
        kept, made = slim_windows(kept, work, links)
    gone = {Path(entry[0]) for entry in analysis.binaries} - {Path(entry[0]) for entry in kept + made + stand_ins}
    analysis.binaries = kept
    analysis.datas = stand_ins + [
        (target, source, kind)
        for target, source, kind in without_unused(analysis.datas, LANGUAGES)
        if kind != "SYMLINK" or Path(target).parent / source not in gone
    ]
    return made


def licences(analysis):
    modules, binaries = (
        [Path(source) for _target, source, kind in entries if source and kind != "SYMLINK"]
        for entries in (analysis.scripts + analysis.pure, analysis.binaries)
    )
    try:
        texts = gather(modules, binaries, distributions(), Path(workpath))
    except MissingNotice as error:
        sys.exit(str(error))
    return [(f"licences/{name}", str(file), "DATA") for name, file in texts.items()]


analysis = Analysis(
    [str(ROOT / "packaging" / "frozen_main.py")],
    pathex=[OPENCV, str(ROOT)],
    hookspath=[str(ROOT / "packaging" / "hooks")],
    hiddenimports=collect_submodules("famgui"),  # some are only imported by name, in workers
    binaries=collect_dynamic_libs("openvino", search_patterns=OPENVINO_PARTS),
    datas=[
        *(
            (str(entry), f"famgui/resources/{entry.name}" if entry.is_dir() else "famgui/resources")
            for entry in RESOURCES.iterdir()
            if entry.name != "training"
        ),
        *collect_data_files("famgui"),
        *copy_metadata("famgui", recursive=True),  # some packages look up their own version
    ],
    excludes=[*UNUSED_MODULES, *LEFT_OUT],
)
made = slim(analysis)
analysis.datas += licences(analysis)
analysis.binaries = list({entry[0]: entry for entry in analysis.binaries + made}.values())
modules = PYZ(
    [
        (name, source, "PYMODULE-2" if name.partition(".")[0] in WITHOUT_DOCSTRINGS else kind)
        for name, source, kind in analysis.pure
    ]
)
icon = None if sys.platform == "linux" else drawn_icon()


def program(name, console):
    options = {"name": name, "console": console, "icon": icon, "append_pkg": sys.platform != "win32"}
    return EXE(modules, analysis.scripts, exclude_binaries=True, **options)


programs = [program("famgui", console=sys.platform == "linux")]
if sys.platform == "win32":  # there a program either opens a terminal or cannot write to one
    programs.append(program("famgui-cli", console=True))

folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="famgui")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="famgui.app",
        icon=icon,
        bundle_identifier="app.famgui.famgui",
        version=version("famgui"),
        info_plist={"LSApplicationCategoryType": "public.app-category.photography"},
    )
