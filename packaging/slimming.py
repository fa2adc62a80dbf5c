"""Takes out of PyInstaller's lists what famgui never uses, and what the bundle would hold twice."""

import posixpath
import re
import subprocess
from collections.abc import Callable, Collection, Iterable
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

Entry = tuple[str, str, str]  # its path in the bundle, the path that it is copied from, and its kind
Links = Callable[[str], set[str]]  # the names of the libraries that a file links to

UNUSED = re.compile(
    # Qt's translations, and its plugins for devices, formats and toolkits that famgui has no use for.
    r"PySide6/(Qt/)?(translations/|opengl32sw|plugins/("
    r"egldeviceintegrations|generic|networkinformation|tls"
    r"|platforms/(lib)?q(eglfs|linuxfb|minimal|vkkhrdisplay|vnc)"
    r"|platformthemes/libqgtk3|platforminputcontexts/(lib)?qtvirtualkeyboard"
    r"|imageformats/(lib)?q(gif|pdf|tga|tiff|wbmp|webp)"
    r"))"
    r"|cv2/opencv_videoio_ffmpeg"
    # The licence texts among these are gathered apart.
    r"|[^/]+\.dist-info/(?!METADATA$|entry_points\.txt$)"
    r"|sklearn/(datasets/(data|descr|images|tests)/|.*\.(pyx|pxd|pxi|tp|build|c|cpp|h)$)"
    r"|lxml/isoschematron/"
)
# On Linux: a library, and the other wheels' copies that it can stand in for. The copies are either GCC's
# runtime or serve what famgui does not ask of that wheel. Qt's FFmpeg cannot serve, as it links to libGL.
STAND_INS = {
    "av.libs/libx265-*": ["pillow_heif.libs/libx265-*"],
    "av.libs/libdav1d-*": ["opencv*.libs/libdav1d-*"],
    "numpy.libs/libgfortran-*": ["opencv*.libs/libgfortran-*", "scipy.libs/libgfortran-*"],
    "pillow.libs/libavif-*": ["opencv*.libs/libavif-*"],
    "pillow.libs/libpng16-*": ["opencv*.libs/libpng16-*"],
    "pillow.libs/libxcb-????????.so*": ["av.libs/libxcb-????????.so*"],
}


def without_unused(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if not UNUSED.match(Path(entry[0]).as_posix())]


def without_orphans(kept: list[Entry], dropped: Collection[Entry], links: Links) -> list[Entry]:
    """Also drops the libraries that only the dropped ones brought along, such as GTK."""

    def needed_by(entries: Iterable[Entry]) -> set[str]:
        return {name for _target, source, _kind in entries for name in links(source)}

    while dropped:
        orphans = needed_by(dropped) - needed_by(kept)
        dropped = [entry for entry in kept if Path(entry[0]).name in orphans]
        kept = [entry for entry in kept if entry not in dropped]
    return kept


def without_copies(binaries: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    """The binaries that stay, and symbolic links in place of the copies. For Linux."""

    def matching(*patterns: str) -> list[Entry]:
        return [entry for entry in binaries if any(fnmatchcase(entry[0], each) for each in patterns)]

    replaced = {
        copy: (copy[0], posixpath.relpath(library[0], posixpath.dirname(copy[0])), "SYMLINK")
        for pattern, copies in STAND_INS.items()
        for library in matching(pattern)
        for copy in matching(*copies)
        if _can_stand_in(library, copy, binaries)
    }
    kept = [entry for entry in binaries if entry not in replaced]
    return without_orphans(kept, replaced, elf_links), list(replaced.values())


def _can_stand_in(library: Entry, copy: Entry, binaries: list[Entry]) -> bool:
    """The wheels' versions move apart and together, so each build checks."""
    if library[0].partition(".so.")[2].split(".")[0] != copy[0].partition(".so.")[2].split(".")[0]:
        return False
    lacking = _symbols(copy[1], "--defined-only") - _symbols(library[1], "--defined-only")
    users = (source for _target, source, _kind in binaries if Path(copy[0]).name in elf_links(source))
    return not any(lacking & _symbols(user, "--undefined-only") for user in users)


@cache
def elf_links(file: str) -> set[str]:
    """Only the direct ones, where PyInstaller also lists what those link to."""
    return set(re.findall(r"\(NEEDED\).*\[(.+)\]", _output("readelf", "--dynamic", file)))


def _symbols(file: str, which: str) -> set[str]:
    """With their versions."""
    lines = _output("nm", "--dynamic", which, file).splitlines()
    return {line.split()[-1].replace("@@", "@") for line in lines}


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout
