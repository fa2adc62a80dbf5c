"""Commands that hand photos to other programs: Copy, Open With and Print."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QProcess, QUrl
from PySide6.QtGui import QGuiApplication, QImage

from famgui.domain.errors import Refused
from famgui.domain.photos import Photo
from famgui.i18n import _, counted
from famgui.ui.editing.command import Command, Target
from famgui.ui.editing.photos import any_photo
from famgui.ui.viewer.pictures import image_of
from famgui.ui.viewer.programs import ProgramDialog

COPIED_SIDE = 4096  # pixels; the file itself is on the clipboard too


def _with_photos(target: Target, then: Callable[[list[Photo]], object]) -> None:
    def read() -> list[Photo]:
        found = target.library.browse.photos(ids := target.all_photos())
        photos = [found[photo] for photo in ids if photo in found]
        if absent := next((photo for photo in photos if photo.offline), None):
            raise Refused(
                _("This photo is in {folder}, which is not connected.").format(folder=absent.path.parent)
            )
        return photos

    target.session.reader.read(target.window, read, lambda photos: photos and then(photos), "sharing")


def _copy(target: Target) -> None:
    """Files for a file manager or a chat, and a single photo as a picture too, for a document."""

    def prepare(photos: list[Photo]) -> tuple[list[Path], QImage | None]:
        files = target.library.exports.files_to_hand_over(photo.id for photo in photos)
        is_one_picture = len(photos) == 1 and photos[0].kind == "photo"
        return files, image_of(target.library, photos[0].id, COPIED_SIDE) if is_one_picture else None

    def put(prepared: tuple[list[Path], QImage | None]) -> None:
        (files, image), data = prepared, QMimeData()
        data.setUrls([QUrl.fromLocalFile(file) for file in files])
        if image is not None:
            data.setImageData(image)
        QGuiApplication.clipboard().setMimeData(data)
        target.session.toasts.say(counted("Copied {count} photo", "Copied {count} photos", len(files)))

    def gather(photos: list[Photo]) -> None:
        target.session.reader.read(target.window, partial(prepare, photos), put, "sharing", slow=True)

    _with_photos(target, gather)


def _open_with(target: Target) -> None:
    def find(photos: list[Photo]) -> None:
        original = partial(target.library.exports.original_to_hand_over, photos[0].id)
        target.session.reader.read(target.window, original, ask, "sharing", slow=True)

    def ask(path: Path) -> None:
        if sys.platform == "win32":  # only Windows lends out its list of programs
            QProcess.startDetached("rundll32.exe", ["shell32.dll,OpenAs_RunDLL", str(path)])
        else:
            ProgramDialog(target.session, target.window, path).open()

    _with_photos(target, find)


def _print(target: Target) -> None:
    from famgui.ui.viewer.printing import ask_to_print  # door: it loads the system's printing

    _with_photos(target, partial(ask_to_print, target.session, target.window))


COPY = Command("copy", _("Copy"), _copy, any_photo, "content-copy", "Ctrl+C")
OPEN_WITH = Command(
    "open_with", _("Open With…"), _open_with, lambda target: len(target.some_photos) == 1, "open-in-app"
)
PRINT = Command("print", _("Print…"), _print, any_photo, "printer-outline", "Ctrl+P")
