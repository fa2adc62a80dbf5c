"""Takes out of PyInstaller's lists what famgui never uses, and what the bundle would hold twice."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable
from fnmatch import fnmatchcase
from pathlib import Path

import icu
from relinking import elf_links, elf_symbols, write_relinked, write_stub

Entry = tuple[str, str, str]  # its path in the bundle, the path that it is copied from, and its kind
Links = Callable[[str], set[str]]  # the names of the libraries that a file links to

UNUSED_MODULES = [
    "openvino.frontend.jax",
    "openvino.frontend.pytorch",
    "openvino.frontend.tensorflow",
    "openvino.tools",  # the model converter, which reports usage
    "openvino.torch",
    "openvino_telemetry",
    "tkinter",
    # What the libraries can use where it is installed, and famgui does not ask of them.
    "click",  # Typer has its own
    "fsspec",
    "hf_xet",
    "huggingface_hub.cli",
    "huggingface_hub.hf_api",
    "huggingface_hub.inference",
    "lxml.html",
    "lxml.isoschematron",
    "lxml.objectify",
    "markdown_it",
    *(f"narwhals._{name}" for name in ("arrow", "dask", "duckdb", "ibis", "polars", "spark_like")),
    "pydoc_data",
    "pygments",
    "readline",
    "setuptools",
    "babel.messages.frontend",
    "babel.messages.setuptools_frontend",
    "PySide6.QtDataVisualization",
    "PySide6.QtDBus",
    "PySide6.QtOpenGL",
    "PySide6.QtOpenGLWidgets",
    "PySide6.QtTest",
]
UNUSED = re.compile(
    # Qt's plugins for devices, formats and toolkits that famgui has no use for.
    r"PySide6/(Qt/)?(opengl32sw|plugins/("
    r"egldeviceintegrations|generic|networkinformation|tls"
    r"|platforms/(lib)?q(direct2d|eglfs|linuxfb|minimal|vkkhrdisplay|vnc)"
    r"|platformthemes/libqgtk3|platforminputcontexts/(lib)?qtvirtualkeyboard"
    r"|imageformats/(lib)?q(gif|pdf|tga|tiff|wbmp|webp)"
    r"))"
    # Windows 10 has these.
    r"|api-ms-win-"
    # Older than the one beside Python. Whichever loads first serves all, and only the newest can.
    r"|(PySide6|shiboken6)/(?i:msvcp140\.dll)"
    # The licence texts among these are gathered apart.
    r"|[^/]+\.dist-info/(?!METADATA$|entry_points\.txt$)"
    r"|sklearn/(datasets/(data|descr|images|tests)/|.*\.(pyx|pxd|pxi|tp|build|c|cpp|h)$)"
    r"|lxml/isoschematron/"
    r"|qtawesome/fonts/(?!materialdesignicons6-)"
)
# Qt's own words, and Babel's data. The group is the language.
BY_LANGUAGE = re.compile(
    r"(?:PySide6/(?:Qt/)?translations/(?:qt|qtbase|qtmultimedia)_|babel/locale-data/)([a-z]+)"
)
# Libraries that others link to, and that nothing in famgui makes them call.
NEVER_CALLED = [
    # Exiv2 can fetch addresses. On Linux this also brings OpenSSL 1.1.1, which does not go with the GPL.
    "exiv2.libs/libcurl-*",
    # FFmpeg's network, devices, quality metric and spare encoders. Not libvpx, which PyAV calls as it starts.
    *(f"av.libs/lib{name}*" for name in ("gnutls", "asound", "drm", "xcb", "vpl", "vmaf")),
    *(f"av.libs/lib{name}*" for name in ("SvtAv1Enc", "mp3lame", "webp")),
    # Screen capture in Pillow and in Qt's video player.
    "pillow.libs/libxcb-*",
    "PySide6/*Qt6Quick.*",
    "PySide6/*Qt6Qml*",
]
# A library, and the other wheels' copies that it can stand in for. The copies are either GCC's runtime or
# serve what famgui does not ask of that wheel. Qt's FFmpeg cannot serve, as it links to libGL.
STAND_INS = {
    "av.libs/libx265-*": ["pillow_heif.libs/libx265-*", "libx265-*.dll"],
    "numpy.libs/libgfortran-*": ["scipy.libs/libgfortran-*"],
    "scikit_learn.libs/libgomp-*": ["rawpy.libs/libgomp-*", "sentencepiece.libs/libgomp-*"],
    # MinGW's runtime. All three go together, since they share their locks.
    **{
        f"av.libs/{name}-*.dll": [f"{name}-*.dll", f"pillow_jxl_plugin.libs/{name}-*.dll"]
        for name in ("libstdc++", "libgcc_s_seh", "libwinpthread")
    },
}


def without_unused(entries: Iterable[Entry], languages: Collection[str]) -> list[Entry]:
    def is_used(path: str) -> bool:
        if ("PySide6" in path and "/translations/" in path) or path.startswith("babel/locale-data/"):
            return bool(match := BY_LANGUAGE.match(path)) and match[1] in (*languages, "root")
        return not UNUSED.match(path)

    return [entry for entry in entries if is_used(Path(entry[0]).as_posix())]


def _matching(entries: Iterable[Entry], *patterns: str) -> list[Entry]:
    return [
        entry for entry in entries if any(fnmatchcase(Path(entry[0]).as_posix(), each) for each in patterns)
    ]


def _copies(binaries: list[Entry]) -> list[tuple[Entry, Entry]]:
    """Each with the library that may stand in for it."""
    return [
        (copy, library)
        for pattern, copies in STAND_INS.items()
        for library in _matching(binaries, pattern)
        for copy in _matching(binaries, *copies)
    ]


def without_orphans(kept: list[Entry], dropped: Collection[Entry], links: Links) -> list[Entry]:
    """Also drops the libraries that only the dropped ones brought along, such as GTK."""

    def needed_by(entries: Iterable[Entry]) -> set[str]:
        return {name for _target, source, _kind in entries for name in links(source)}

    while dropped:
        orphans = needed_by(dropped) - needed_by(kept)
        dropped = [entry for entry in kept if Path(entry[0]).name in orphans]
        kept = [entry for entry in kept if entry not in dropped]
    return kept


def slim_linux(binaries: list[Entry], work: Path) -> tuple[list[Entry], list[Entry], list[Entry]]:
    """The binaries that stay; those made in `work`, to replace any of the same name; and links for copies."""
    links = {
        copy: (copy[0], posixpath.relpath(library[0], posixpath.dirname(copy[0])), "SYMLINK")
        for copy, library in _copies(binaries)
        if _can_stand_in(library, copy, binaries)
    }
    dropped = [*links, *_matching(binaries, *NEVER_CALLED)]
    kept = without_orphans([entry for entry in binaries if entry not in dropped], dropped, elf_links)
    made = []
    for target, source, kind in _matching(binaries, *NEVER_CALLED):
        if users := _users(target, kept):
            write_stub(source, users, work / target)
            made.append((target, str(work / target), kind))
    for target, source, kind in _matching(kept, "PySide6/*libicudata.so.*"):
        icu.write_smaller(Path(source), work / target)
        made.append((target, str(work / target), kind))
    return kept, made, list(links.values())


def slim_windows(binaries: list[Entry], work: Path, links: Links) -> tuple[list[Entry], list[Entry]]:
    """The binaries that stay; and, made in `work`, those of them that must link to other ones."""
    replaced: dict[Entry, str | None] = dict.fromkeys(_matching(binaries, *NEVER_CALLED))
    replaced |= {copy: library[1] for copy, library in _copies(binaries)}
    kept = without_orphans([entry for entry in binaries if entry not in replaced], replaced, links)
    changes, made = {Path(entry[0]).name: new for entry, new in replaced.items()}, []
    for target, source, kind in kept:
        if links(source) & changes.keys():
            write_relinked(source, changes, work / target)
            made.append((target, str(work / target), kind))
    return kept, made


def _users(library: str, binaries: list[Entry]) -> list[str]:
    return [source for _target, source, _kind in binaries if Path(library).name in elf_links(source)]


def _can_stand_in(library: Entry, copy: Entry, binaries: list[Entry]) -> bool:
    """The wheels' versions move apart and together, so each build checks."""
    if library[0].partition(".so.")[2].split(".")[0] != copy[0].partition(".so.")[2].split(".")[0]:
        return False
    lacking = elf_symbols(copy[1], "--defined-only").keys() - elf_symbols(library[1], "--defined-only").keys()
    return not any(
        lacking & elf_symbols(user, "--undefined-only").keys() for user in _users(copy[0], binaries)
    )
