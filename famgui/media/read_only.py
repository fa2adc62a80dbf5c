"""The places in which famgui never writes, moves or bins a file: other programs' libraries, and zips."""

import errno
import os
from itertools import accumulate
from pathlib import Path

from famgui.domain.errors import Refused
from famgui.i18n import _
from famgui.media.walk import APPLE_LIBRARY_ENDINGS, is_apple_library
from famgui.media.zips import zip_of

LIBRARY_ENDINGS = (*APPLE_LIBRARY_ENDINGS, ".lrlibrary", ".cocatalog")  # and Lightroom's and Capture One's


def is_read_only(folder: Path) -> bool:
    """Also where a link leads there."""
    return is_inside_library(Path(os.path.realpath(folder)))


def is_inside_library(path: Path) -> bool:
    """Or inside a zip. By the path as it is written."""
    folders = accumulate(path.parts, os.path.join)
    is_in_library = any(it.lower().endswith(LIBRARY_ENDINGS) or is_apple_library(it) for it in folders)
    return is_in_library or zip_of(path) is not None


def require_writable(folder: Path) -> None:
    if is_read_only(folder):
        reason = _("famgui changes nothing inside another program’s library or a zip file")
        raise PermissionError(errno.EACCES, reason, str(folder))


def refuse_as_destination(folder: Path) -> None:
    if is_read_only(folder):
        message = _("{folder} is inside another program’s library or a zip file. Choose another folder.")
        raise Refused(message.format(folder=folder))
