"""PyInstaller's recipe for Linux, Windows and macOS. Run it through build_bundle.py."""

import re
import sys
from importlib.metadata import version
from pathlib import Path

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
from licence_texts import licence_texts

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
    # What the libraries can use where it is installed, and famgui does not ask of them.
    "hf_xet",
    "setuptools",
    "PySide6.QtDataVisualization",
    "PySide6.QtDBus",
    "PySide6.QtOpenGL",
    "PySide6.QtOpenGLWidgets",
    "PySide6.QtTest",
]
# Qt's translations, and its plugins for devices, formats and toolkits that famgui has no use for.
UNUSED_QT = re.compile(
    r"PySide6/(Qt/)?(translations/|plugins/("
    r"egldeviceintegrations|generic|networkinformation|tls"
    r"|platforms/(lib)?q(eglfs|linuxfb|minimal|vkkhrdisplay|vnc)"
    r"|platformthemes/libqgtk3|platforminputcontexts/(lib)?qtvirtualkeyboard"
    r"|imageformats/(lib)?q(gif|pdf|tga|tiff|wbmp|webp)"
    r"))"
)


def drawn_icon():
    """The icon as a PNG, which PyInstaller converts for Windows and macOS."""
    reader = QImageReader(str(RESOURCES / "icons" / "famgui.svg"))
    reader.setScaledSize(QSize(1024, 1024))
    png = str(Path(workpath) / "famgui.png")
    if not reader.read().save(png):
        sys.exit(f"Could not draw the icon: {reader.errorString()}")
    return png


def without_unused_qt(entries):
    return [entry for entry in entries if not UNUSED_QT.match(Path(entry[0]).as_posix())]


def slim(analysis):
    """Drops the unused parts of Qt, and the libraries that only they brought along, such as GTK."""
    kept = without_unused_qt(analysis.binaries)
    dropped = [entry for entry in analysis.binaries if entry not in kept]
    links = {entry: {Path(name).name for name, _path in get_imports(entry[1])} for entry in analysis.binaries}
    while dropped:
        orphans = set().union(*map(links.get, dropped)) - set().union(*map(links.get, kept))
        dropped = [entry for entry in kept if Path(entry[0]).name in orphans]
        kept = [entry for entry in kept if entry not in dropped]
    gone = {Path(target).name for target, _source, _kind in set(analysis.binaries) - set(kept)}
    analysis.binaries = kept
    analysis.datas = [
        (target, source, kind)
        for target, source, kind in without_unused_qt(analysis.datas)
        if kind != "SYMLINK" or Path(source).name not in gone
    ]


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
        *copy_metadata("famgui", recursive=True),  # some packages look up their own version
    ],
    excludes=UNUSED_MODULES,
)
slim(analysis)
# A part of glibc, which must match the rest of the user's own.
analysis.binaries = [entry for entry in analysis.binaries if not entry[0].startswith("libmvec.so")]
bundled = (Path(source) for _target, source, _kind in (*analysis.pure, *analysis.binaries) if source)
analysis.datas += [(f"licences/{name}", str(file), "DATA") for file, name in licence_texts(bundled)]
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
