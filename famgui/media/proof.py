"""The one question before a file is binned, skipped or removed.

Is everything in it, right now, also in a real file that stays? Any doubt means no.
Tags and sidecars are not compared here.
"""

import os
import re
import stat
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

import av

from famgui.domain.errors import UnreadableFile
from famgui.media.cards import card_of
from famgui.media.cloud import is_placeholder
from famgui.media.parts import picture_parts
from famgui.media.pictures import read_file
from famgui.media.video.parts import video_parts
from famgui.media.walk import PICTURE_SUFFIXES, VIDEO_SUFFIXES, suffix_of

BLOCK = 2**20
_BIN = re.compile(r"/(\.Trash(es|-\d+)?|Trash/files|\$Recycle\.Bin|[#@]Recycle)/", re.IGNORECASE)


def holder_of(path: Path, candidates: Iterable[Path], leaving: Collection[Path] = ()) -> Path | None:
    """The first candidate that stays and holds every page, frame, track, clip and gain map of the file.

    `leaving` are files and folders that are about to go, such as the card that is being imported.
    """
    own: list[bytes] | None = None
    for other in candidates:
        with suppress(OSError, UnreadableFile, av.FFmpegError, IndexError):
            if not stays(other, leaving) or is_placeholder(path.stat()) or path.samefile(other):
                continue
            if have_same_bytes(path, other):
                return other
            own = _parts(path) if own is None else own
            if own and (held := _parts(other)) and own[0] == held[0] and Counter(own) <= Counter(held):
                return other
    return None


def stays(path: Path, leaving: Collection[Path] = ()) -> bool:
    """Whether it is a real file that is not on a card, in a bin or about to go."""
    real = Path(os.path.realpath(path))
    return (
        is_real_file(path)
        and not any(real.is_relative_to(os.path.realpath(each)) for each in leaving)
        and not _BIN.search(real.as_posix())
        and not card_of(real.parent)
    )


def is_real_file(path: Path) -> bool:
    """It is there, and is no link and no placeholder for a file in the cloud."""
    try:
        status = path.lstat()
    except OSError:
        return False
    return stat.S_ISREG(status.st_mode) and not is_placeholder(status)


def have_same_bytes(path: Path, other: Path) -> bool:
    """Unlike `filecmp`, it remembers no earlier answer. Raises OSError."""
    if path.stat().st_size != other.stat().st_size:
        return False
    with path.open("rb") as first, other.open("rb") as second:
        while (block := first.read(BLOCK)) == second.read(BLOCK):
            if not block:
                return True
    return False


def _parts(path: Path) -> list[bytes]:
    """Empty where only the same bytes will do."""
    if suffix_of(path.name) in VIDEO_SUFFIXES:
        return video_parts(path) or []
    return picture_parts(read_file(path), path.name) if suffix_of(path.name) in PICTURE_SUFFIXES else []
