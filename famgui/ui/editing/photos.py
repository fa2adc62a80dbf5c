"""What can be done with photos, and with whatever stands for some."""

import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from famgui.domain.photos import Photo
from famgui.i18n import _, ngettext, pgettext
from famgui.ui.editing.captions import CaptionDialog, KeywordDialog
from famgui.ui.editing.command import Command, Target
from famgui.ui.editing.dates import DateDialog
from famgui.ui.editing.dating import date_one_by_one
from famgui.ui.editing.versions import VersionsDialog
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog


def _all_favourites(target: Target) -> bool:
    return all(photo.favourite for photo in target.some_photos)


def favourite(target: Target, on: bool) -> None:
    text = (
        ngettext("Added {count} photo to Favourites", "Added {count} photos to Favourites", target.count)
        if on
        else ngettext(
            "Took {count} photo out of Favourites", "Took {count} photos out of Favourites", target.count
        )
    )
    target.correct_photos(partial(target.library.correct.favourite, on=on), text)


def _all_archived(target: Target) -> bool:
    return all(photo.archived for photo in target.some_photos)


def archive(target: Target, on: bool) -> None:
    text = (
        ngettext("Moved {count} photo to the Archive", "Moved {count} photos to the Archive", target.count)
        if on
        else ngettext(
            "Brought {count} photo back from the Archive",
            "Brought {count} photos back from the Archive",
            target.count,
        )
    )
    target.correct_photos(partial(target.library.correct.archive, on=on), text)


def _rotate(turns: int, target: Target) -> None:
    target.correct_photos(
        partial(target.library.correct.rotate, turns=turns),
        ngettext("Rotated {count} photo", "Rotated {count} photos", target.count),
    )


def _ask(dialog: Callable[[Session, QWidget, list[Photo]], Dialog], target: Target) -> None:
    def ask(photos: Mapping[int, Photo]) -> None:
        if photos:
            dialog(target.session, target.window, list(photos.values())).open()

    target.session.reader.read(
        target.window, lambda: target.library.browse.photos(target.all_photos()), ask, "ask"
    )


def _change_date(target: Target) -> None:
    """One without a date needs its picture in sight, and is seldom the only one."""
    if target.count == 1 and not target.some_photos[0].taken and not target.some_photos[0].date_corrected:
        date_one_by_one(target)
    else:
        _ask(DateDialog, target)


def _unstack(target: Target) -> None:
    target.correct_photos(target.library.correct.unstack, _("Each version is now shown separately"))


def any_photo(target: Target) -> bool:
    return bool(target.some_photos)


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
        _show_in_folder(
            next(path for path in (photo.path, *photo.path.parents) if path.exists())
        )  # or its zip


FAVOURITE = Command(
    "favourite",
    _("Add to Favourites"),
    lambda target: favourite(target, not _all_favourites(target)),
    any_photo,
    "heart-outline",
    ".",
    lambda target: _("Remove from Favourites") if _all_favourites(target) else None,
)
ARCHIVE = Command(
    "archive",
    pgettext("verb", "Archive"),
    lambda target: archive(target, not _all_archived(target)),
    any_photo,
    "archive-arrow-down-outline",
    "Shift+A",
    lambda target: _("Bring Back from the Archive") if _all_archived(target) else None,
)
DETAILS = (
    Command("caption", _("Caption…"), partial(_ask, CaptionDialog), any_photo, "text-short", "T"),
    Command("keywords", _("Keywords…"), partial(_ask, KeywordDialog), any_photo, "tag-outline", "Ctrl+K"),
    Command("date", _("Change Date…"), _change_date, any_photo, "calendar-edit", "D"),
)
VERSIONS = (
    Command(
        "versions",
        _("Versions…"),
        lambda target: VersionsDialog(target.session, target.window, target.some_photos[0].id).open(),
        lambda target: len(target.some_photos) == 1 and target.some_photos[0].versions > 1,
        "layers-outline",
        "V",
    ),
    Command(
        "unstack",
        _("Unstack"),
        _unstack,
        lambda target: target.sampled or any(photo.versions > 1 for photo in target.some_photos),
        "layers-off-outline",
    ),
)
ROTATIONS = tuple(
    Command(
        f"rotate_{side}",
        text,
        partial(_rotate, turns),
        any_photo,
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
