"""PyInstaller's recipe for Linux, Windows and macOS. Run it through build_bundle.py."""

import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import (
    collect_data_files,
    collect_dynamic_libs,
    collect_submodules,
    copy_metadata,
)
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

ROOT = Path(SPECPATH).parent
RESOURCES = ROOT / "resources"

# OpenVINO opens these by name as it runs, so no analysis finds them. Its other devices and formats are left out.
OPENVINO_PARTS = [
    "*_cpu_plugin.*",
    "*_onnx_frontend.*",
    "*_ir_frontend.*",
    "*tbb*.so*",
    "*tbb*.dll",
    "*tbb*.dylib",
]
UNUSED_MODULES = [
    "openvino.frontend.jax",
    "openvino.frontend.pytorch",
    "openvino.frontend.tensorflow",
    "openvino.tools",  # the model converter, which reports usage
    "openvino.torch",
    "openvino_telemetry",
    "tkinter",
]


def drawn_icon():
    """The icon as a PNG, which PyInstaller converts for Windows and macOS."""
    reader = QImageReader(str(RESOURCES / "icons" / "famgui.svg"))
    reader.setScaledSize(QSize(1024, 1024))
    png = str(Path(workpath) / "famgui.png")
    if not reader.read().save(png):
        sys.exit(f"Could not draw the icon: {reader.errorString()}")
    return png


analysis = Analysis(
    [str(ROOT / "packaging" / "frozen_main.py")],
    pathex=[str(ROOT)],
    hiddenimports=collect_submodules("famgui"),  # some are only imported by name, in workers
    binaries=collect_dynamic_libs("openvino", search_patterns=OPENVINO_PARTS),
    datas=[
        *(
            (str(entry), f"famgui/resources/{entry.name}" if entry.is_dir() else "famgui/resources")
            for entry in RESOURCES.iterdir()
            if entry.name != "training"
        ),
        *collect_data_files("famgui"),
        *collect_data_files(
            "cv2", includes=["data/haarcascade_frontalface_alt2.xml"]
        ),  # the built-in detector
        *copy_metadata("famgui", recursive=True),  # every dependency's version and licence text
    ],
    excludes=UNUSED_MODULES,
)
modules = PYZ(analysis.pure)
icon = None if sys.platform == "linux" else drawn_icon()


def program(name, console):
    return EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)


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
