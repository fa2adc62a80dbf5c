"""Finds the pictures and videos under a folder, without opening any."""

import os
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from famgui.i18n import _
from famgui.media import zips
from famgui.media.cloud import is_placeholder, name_behind_stub
from famgui.media.pairing import FolderSidecars, is_sidecar

RAW_SUFFIXES = frozenset(
    {"3fr", "arw", "cr2", "cr3", "crw", "dcr", "dng", "erf", "fff", "iiq", "kdc", "mef", "mos", "mrw"}
    | {"nef", "nrw", "orf", "pef", "raf", "raw", "rw2", "rwl", "sr2", "srf", "srw"}
)
PICTURE_SUFFIXES = RAW_SUFFIXES.union(
    {"jpg", "jpeg", "jpe", "jfif", "mpo", "heic", "heif", "hif", "avif", "png", "webp", "tif", "tiff"},
    {"bmp", "gif", "jxl"},
)
VIDEO_SUFFIXES = frozenset(
    {"mp4", "m4v", "mov", "qt", "3gp", "3g2", "avi", "mkv", "webm", "mts", "m2ts", "m2t", "wmv", "asf"}
    | {"mpg", "mpeg", "mpe", "vob", "mod", "tod", "dv", "flv"}
)
MEDIA_SUFFIXES = PICTURE_SUFFIXES | VIDEO_SUFFIXES
# Bins, and the previews that NAS boxes, camcorders, archivers and photo tools keep. In lower case.
SKIPPED_FOLDERS = frozenset(
    {"@eadir", "@recycle", "@recently-snapshot", "@__thumb", "#recycle", "#snapshot", "$recycle.bin"}
    | {"recycler", "system volume information", "lost+found", "__macosx", "thmbnl"}
)
SKIPPED_FOLDER_ENDINGS = (".lrdata", ".cosessiondb")
# Apple's libraries hold several renditions of each photo beside these folders.
APPLE_LIBRARY_ENDINGS = (
    *(".photoslibrary", ".photolibrary", ".aplibrary"),
    *(".migratedphotolibrary", ".migratedaplibrary"),  # as Photos renames those that it has taken over
)
APPLE_ORIGINALS = frozenset({"originals", "masters"})
DIGIKAM_DATABASE = "digikam4.db"
_ICLOUD_LIST = re.compile(
    r".*[/\\](Photo Details[^/\\]*|iCloud[^/\\]*[/\\]Albums[/\\][^/\\]+)\.csv", re.IGNORECASE
)
SYSTEM_FILES = frozenset({"thumbs.db", "desktop.ini"})


class FoundFile(NamedTuple):
    path: str
    size: int
    modified_ns: int
    sidecars: tuple[str, ...]  # every other file that its metadata draws on
    sidecar_stamp: int  # changes when any of them does; 0 for none
    is_raw: bool
    is_video: bool = False
    is_placeholder: bool = False  # kept in the cloud, and never opened. Its size and time may be unknown
    cloud_sidecars: tuple[str, ...] = ()  # which a scan does not open either
    album_file: str | None = None  # describes the album of Takeout's that its folder is

    def sidecars_ending(self, *suffixes: str) -> list[str]:
        return [path for path in self.sidecars if suffix_of(path) in suffixes]


@dataclass
class Listing:
    files: list[FoundFile] = field(default_factory=list)
    left_out: int = 0  # other files
    unreadable: dict[str, str] = field(default_factory=dict)  # folder: reason
    catalogues: list[str] = field(default_factory=list)  # Apple's libraries, and other programs' files


def suffix_of(name: str) -> str:
    _stem, dot, suffix = name.rpartition(".")
    return suffix.lower() if dot else ""


def is_apple_library(folder: Path | str) -> bool:
    """iPhoto long gave its library no ending, so there a file of its own must tell."""
    name = os.path.split(folder)[1].lower()
    return name.endswith(APPLE_LIBRARY_ENDINGS) or (
        "iphoto" in name and os.access(Path(folder, "AlbumData.xml"), os.F_OK)
    )


def apple_preview(original: Path) -> Path | None:
    """The smaller picture that Photos keeps also while the original is only in iCloud."""
    if len(original.parents) < 3 or not is_apple_library(original.parents[2]):
        return None
    kept, start = original.parents[2] / "resources" / "derivatives", f"{original.parent.name}/{original.stem}"
    names = (
        f"{start}_1_105_c.jpeg",
        f"{start}_1_102_o.jpeg",
        f"masters/{start}_4_5005_c.jpeg",
        f"{start}.THM",
    )
    return next(filter(Path.is_file, (kept / name for name in names)), None)


def is_catalogue(path: str) -> bool:
    """digiKam's database, or a list in Apple's download of an iCloud library."""
    name = os.path.split(path)[1].lower()
    return name == DIGIKAM_DATABASE or (name[0] != "." and bool(_ICLOUD_LIST.fullmatch(path)))


def is_skipped_folder(name: str, parent: Path | str) -> bool:
    name = name.lower()
    if is_apple_library(parent):
        return name not in APPLE_ORIGINALS
    return name.startswith(".") or name in SKIPPED_FOLDERS or name.endswith(SKIPPED_FOLDER_ENDINGS)


def walk(root: Path, excluded: Iterable[Path | str] = ()) -> Listing:
    """Lists each real folder once. Links are followed last, so that photos keep their plainest path.

    The root may be a zip, and those of Google's and Apple's downloads count as folders anywhere.
    """
    left_out = {Path(os.path.realpath(folder)) for folder in excluded}
    listing = Listing()
    if is_apple_library(root.parent) and root.is_dir():
        listing.catalogues.append(str(root.parent))
    real_root = root.resolve() if root.is_dir() else root
    folders: list[tuple[str, Path]] = [(str(root), real_root)]
    links: list[tuple[str, Path]] = []
    seen = set(real_root.parents)  # a link upwards would bring in everything beside the root
    while folders or links:
        folder, real = folders.pop() if folders else links.pop(0)
        if real in seen or (left_out and not left_out.isdisjoint((real, *real.parents))):
            continue
        seen.add(real)
        try:
            subfolders = _list_folder(folder, listing)
        except OSError as error:
            listing.unreadable[folder] = error.strerror or str(error)
            continue
        if is_apple_library(folder):
            listing.catalogues.append(folder)
        for entry in reversed(subfolders):
            if _is_link(entry):
                links.append((entry.path, Path(entry.path).resolve()))
            else:
                folders.append((entry.path, real / entry.name))
    return listing


def describe(path: Path) -> FoundFile:
    return describe_among(path, sidecars_in(path.parent))


def describe_among(path: Path, sidecars: FolderSidecars) -> FoundFile:
    """Like `describe`, for many files of a folder that was listed once."""
    return _found(str(path), path.name, zips.stat(path), sidecars)


def sidecars_in(folder: Path) -> FolderSidecars:
    return FolderSidecars(folder, (entry for entry in zips.entries(folder) if is_sidecar(entry.name)))


def _found(path: str, name: str, status: os.stat_result, sidecars: FolderSidecars) -> FoundFile:
    paths, stamp, in_cloud, album = sidecars.of(name)
    suffix = suffix_of(name)
    kinds = suffix in RAW_SUFFIXES, suffix in VIDEO_SUFFIXES, is_placeholder(status)
    return FoundFile(path, status.st_size, status.st_mtime_ns, paths, stamp, *kinds, in_cloud, album)


def _list_folder(folder: str, listing: Listing) -> list[os.DirEntry[str]]:
    """Adds the folder's own files to the listing and returns its subfolders."""
    entries = sorted(zips.entries(folder), key=attrgetter("name"))
    subfolders, pictures, sidecars = [], [], []
    for entry in entries:
        name = entry.name
        if entry.is_symlink() and not os.access(entry.path, os.F_OK):
            if name[0] != ".":  # its photos are offline, not deleted
                listing.unreadable[entry.path] = _("The link leads nowhere. Its drive may be unplugged")
        elif entry.is_dir():
            if not is_skipped_folder(name, folder):
                subfolders.append(entry)
        elif (
            suffix_of(meant := name_behind_stub(name)) in MEDIA_SUFFIXES
            and meant[0] != "."
            and entry.is_file()
        ):
            pictures.append((entry, meant))
        elif is_sidecar(name):
            sidecars.append(entry)
        elif zips.is_download(name) and not zips.zip_of(folder) and not is_placeholder(entry.stat()):
            subfolders.append(entry)
        elif is_catalogue(entry.path):
            listing.catalogues.append(entry.path)
        elif name[0] != "." and name.lower() not in SYSTEM_FILES and not is_apple_library(folder):
            listing.left_out += 1
    beside = FolderSidecars(folder, sidecars if pictures else ())
    for entry, name in pictures:
        try:
            if name == entry.name:
                listing.files.append(_found(entry.path, name, entry.stat(), beside))
            elif not (path := Path(folder, name)).exists():
                listing.files.append(
                    _found(str(path), name, entry.stat(), beside)._replace(is_placeholder=True)
                )
        except FileNotFoundError:  # moved since the folder was listed
            continue
    return subfolders


def _is_link(entry: os.DirEntry[str]) -> bool:
    """Also Windows' junctions, whose status comes with the listing."""
    return entry.is_symlink() or (
        sys.platform == "win32" and bool(getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0))
    )
