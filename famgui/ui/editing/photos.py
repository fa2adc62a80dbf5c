"""What can be done with photos, and with whatever stands for some."""

import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices

from famgui.domain.photos import Photo
from famgui.i18n import _
from famgui.ui.editing.command import Command, Target
from famgui.ui.editing.dates import DateDialog


def _all_favourites(target: Target) -> bool:
    return all(photo.favourite for photo in target.some_photos)


def _toggle_favourite(target: Target) -> None:
    on = not _all_favourites(target)
    target.session.editor.correct(lambda: target.library.correct.favourite(target.all_photos(), on))


def _rotate(turns: int, target: Target) -> None:
    target.session.editor.correct(lambda: target.library.correct.rotate(target.all_photos(), turns))


def _fix_date(target: Target) -> None:
    def ask(photos: Mapping[int, Photo]) -> None:
        if photos:
            DateDialog(target.session, target.window, list(photos.values())).open()

    target.session.reader.read(
        target.window, lambda: target.library.browse.photos(target.all_photos()), ask, "dates"
    )


def _show_in_folder(path: Path) -> None:
    if sys.platform == "win32":
        QProcess.startDetached("explorer", ["/select,", str(path)])
    elif sys.platform == "darwin":
        QProcess.startDetached("open", ["-R", str(path)])
    else:
        QDesktopServices.openUrl(QUrl.fromLocalFile(path.parent))


def _reveal(target: Target) -> None:
    [photo] = target.some_photos
    if photo.offline:
        absent = _("This photo is in {folder}, which is not connected.")
        target.session.toasts.error(absent.format(folder=photo.path.parent))
    else:
        _show_in_folder(photo.path)


FAVOURITE = Command(
    "favourite",
    _("Add to Favourites"),
    _toggle_favourite,
    lambda target: target.some_photos,
    "heart-outline",
    ".",
    lambda target: _("Remove from Favourites") if _all_favourites(target) else None,
)
DATE = Command("date", _("Change Date…"), _fix_date, lambda target: target.some_photos, "calendar-edit", "D")
ROTATIONS = tuple(
    Command(
        f"rotate_{side}",
        text,
        partial(_rotate, turns),
        lambda target: target.some_photos,
        f"rotate-{side}",
        keys,
    )
    for side, text, turns, keys in (("right", _("Rotate Right"), 1, "]"), ("left", _("Rotate Left"), -1, "["))
)
REVEAL = Command(
    "reveal",
    _("Show in Folder"),
    _reveal,
    lambda target: len(target.some_photos) == 1,
    "folder-open-outline",
    "Ctrl+Shift+R",
)
