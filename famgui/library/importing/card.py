"""Every file on a card: those to bring, the camera's own housekeeping, and the rest."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from famgui.domain.errors import Refused
from famgui.i18n import _
from famgui.media.belongings import is_listed, stem_of
from famgui.media.cards import CAMERA_FOLDERS, card_of
from famgui.media.walk import SKIPPED_FOLDERS, SYSTEM_FILES, FoundFile, suffix_of, walk

# Recordings and their companions that famgui does not show. Any file in a camera's folder is brought too.
CAMERA_SUFFIXES = frozenset(
    {"gpr", "x3f", "insp", "insv", "360", "mxf", "braw", "r3d", "crm", "lrv", "lrf", "thm", "wav", "aae"}
)
# Cameras' indexes of a card, which they make anew.
INDEX_SUFFIXES = frozenset({"ctg", "bdm", "cpi", "mpl", "bnp", "inp", "int", "ind", "dsc", "tid", "tdt"})
INDEX_NAMES = SYSTEM_FILES | {".ds_store", ".nomedia", "mediapro.xml", "status.bin", "autprint.mrk"}
INDEX_NAMES |= {"leinfo.sav", "get_started_with_gopro.url"}
SYSTEM_FOLDERS = SKIPPED_FOLDERS | {".spotlight-v100", ".fseventsd", ".thumbnails", ".trashes"}


@dataclass
class Card:
    groups: list[list[FoundFile]] = field(default_factory=list)  # to bring: the files of each shot
    others: list[Path] = field(default_factory=list)
    housekeeping: list[Path] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)  # folder: reason

    @property
    def files(self) -> list[FoundFile]:
        return [found for group in self.groups for found in group]

    def changed_since(self, earlier: "Card") -> list[Path]:
        """A phone goes on taking photos while it is read."""
        files, others = set(earlier.files), set(earlier.others)
        changed = [Path(found.path) for found in self.files if found not in files]
        return changed + [path for path in self.others if path not in others]


def read_card(source: Path) -> Card:
    """Where the source is one folder of a card, the rest of the card is among the others."""
    if not source.is_dir():
        raise Refused(_("{path} is not a folder.").format(path=source))
    listing = walk(source)
    card, groups = Card(unreadable=listing.unreadable), dict[tuple[Path, str], list[FoundFile]]()
    for found in sorted(listing.files, key=lambda found: found.is_video):  # a picture's date is the surer
        groups.setdefault(_shot(Path(found.path)), []).append(found)
    seen = {path for found in listing.files for path in (found.path, *found.sidecars_ending("xmp", "json"))}
    top = card_of(source) or source

    def unreadable(error: OSError) -> None:
        if not SYSTEM_FOLDERS.intersection(
            part.lower() for part in Path(error.filename).parts[len(top.parts) :]
        ):
            card.unreadable.setdefault(error.filename, error.strerror or str(error))

    for folder, _folders, names in os.walk(top, onerror=unreadable):
        for path in (Path(folder, name) for name in sorted(names)):
            if str(path) in seen:
                continue
            is_inside = path.is_relative_to(source)
            if _is_housekeeping(path.relative_to(top)):
                card.housekeeping.append(path)
            elif is_inside and path.is_file() and _is_cameras(path, top, _shot(path) in groups):
                status = path.stat()
                found = FoundFile(str(path), status.st_size, status.st_mtime_ns, (), 0, is_raw=False)
                groups.setdefault(_shot(path), []).append(found)
            else:
                card.others.append(path)
    card.groups = list(groups.values())
    return card


def _shot(path: Path) -> tuple[Path, str]:
    return path.parent, stem_of(path.name)


def _is_housekeeping(relative: Path) -> bool:
    *folders, name = (part.lower() for part in relative.parts)
    is_index = name in INDEX_NAMES or suffix_of(name) in INDEX_SUFFIXES or name.startswith("._")
    return is_index or any(each in SYSTEM_FOLDERS or each.startswith(".trash-") for each in folders)


def _is_cameras(path: Path, top: Path, is_beside_a_shot: bool) -> bool:
    """A hidden file would stay hidden in the library, so it is reported as left behind instead."""
    folders = (top.name, *path.relative_to(top).parts[:-1])
    in_cameras_folder = any(name.upper() in CAMERA_FOLDERS for name in folders)
    is_shown = not path.name.startswith(".") and not is_listed(path.name)
    return is_shown and (is_beside_a_shot or in_cameras_folder or suffix_of(path.name) in CAMERA_SUFFIXES)
