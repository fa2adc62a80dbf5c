"""Recognises cameras' cards and phones among the mounted drives."""

import os
from contextlib import suppress
from pathlib import Path

CAMERA_FOLDERS = ("DCIM", "PRIVATE", "MP_ROOT", "AVCHD")  # the first is on every card
CARD_FOLDERS = 12  # a drive with more at its top is somebody's disk, with a card's copy on it


def card_of(path: Path) -> Path | None:
    """The card's top folder, if the path is that or lies in one of its CAMERA_FOLDERS."""
    tops = [path, *(above.parent for above in (path, *path.parents) if above.name.upper() in CAMERA_FOLDERS)]
    return next(filter(_is_card, tops), None)


def mounted_cards() -> list[Path]:
    patterns = ("media/*", "media/*/*", "run/media/*/*", "run/user/*/gvfs/*/*", "Volumes/*")
    if os.name == "nt":
        return [drive for letter in "DEFGHIJKLMNOPQRSTUVWXYZ" if _is_card(drive := Path(f"{letter}:/"))]
    return [top for pattern in patterns for top in sorted(Path("/").glob(pattern)) if _is_card(top)]


def _is_card(top: Path) -> bool:
    with suppress(OSError):
        if (os.path.ismount(top) or "gvfs" in top.parts) and (top / CAMERA_FOLDERS[0]).is_dir():
            visible = [entry for entry in top.iterdir() if not entry.name.startswith(".")]
            return "gvfs" in top.parts or len(visible) <= CARD_FOLDERS
    return False
