"""Prints photos, one a page, each as large as fits and turned to suit the paper."""

import sys
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QTransform
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog, QWidget

from famgui.domain.errors import FamguiError
from famgui.domain.photos import Photo
from famgui.i18n import _, counted
from famgui.library.library import Library
from famgui.ui.session import Session
from famgui.ui.viewer.pictures import image_of
from famgui.ui.widgets.portraits import fitted

PIXELS_AN_INCH = 300


def ask_to_print(session: Session, window: QWidget, photos: Sequence[Photo]) -> None:
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    if sys.platform in ("win32", "darwin") and printer.outputFormat() != QPrinter.OutputFormat.NativeFormat:
        session.toasts.error(_("The printer could not be reached."))  # without one, their dialogs never open
        return
    printer.setDocName(photos[0].path.stem)
    dialog = QPrintDialog(printer, window)
    dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
    work = partial(print_photos, session.library, printer, photos)
    done = counted("Sent {count} photo to the printer", "Sent {count} photos to the printer", len(photos))

    def start() -> None:
        key = f"print {id(printer)}"  # so that a second job does not cancel the first
        session.reader.read(window, work, lambda _nothing: session.toasts.say(done), key, slow=True)

    dialog.accepted.connect(start)
    dialog.finished.connect(dialog.deleteLater)
    QDialog.open(dialog)  # its own `open` insists on a receiver


def print_photos(library: Library, printer: QPrinter, photos: Sequence[Photo]) -> None:
    """For a worker thread. Of a video it prints the poster."""
    painter = QPainter()
    if not painter.begin(printer):
        raise FamguiError(_("The printer could not be reached."))
    try:
        page = QRectF(painter.viewport())
        side = round(max(page.width(), page.height()) / printer.resolution() * PIXELS_AN_INCH)
        for number, photo in enumerate(photos):
            image = image_of(library, photo.id, side)
            if (image.width() - image.height()) * (page.width() - page.height()) < 0:
                image = image.transformed(QTransform().rotate(90))
            if number:
                printer.newPage()
            painter.drawImage(fitted(image.size(), page), image)
    except FamguiError:
        printer.abort()
        raise
    finally:
        painter.end()
