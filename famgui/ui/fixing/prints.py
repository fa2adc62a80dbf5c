"""Splitting scanned sheets into prints, one sheet after another."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from famgui.domain.edits import Outline
from famgui.domain.errors import FamguiError
from famgui.domain.photos import Photo
from famgui.domain.reports import Outcome
from famgui.i18n import _, ngettext
from famgui.library.library import Library
from famgui.ui.fixing.corners import CornersView
from famgui.ui.fixing.marks import LARGEST_PREVIEW, fill_window
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog
from famgui.ui.widgets.portraits import to_image


class _Sheet(NamedTuple):
    photo: Photo
    image: QImage
    outlines: list[Outline]  # its prints, or else those that were found


def _read(library: Library, photo: int) -> _Sheet:
    sheet = library.prints.sheet(photo)
    image = to_image(library.images.picture(sheet.id, LARGEST_PREVIEW, edited=False))
    return _Sheet(sheet, image, library.prints.outlines(sheet.id) or library.prints.find(sheet.id))


class PrintsDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, sheets: Sequence[int]) -> None:
        super().__init__(session, parent, _("Split into Prints"), _("Split into Prints"), width=720)
        self._sheets, self._index = sheets, -1
        self._sheet: _Sheet | None = None
        self.view = CornersView()
        self.body.addWidget(self.view)
        self.add = self.add_aside(_("Add a Print"), self.view.add)
        self.remove = self.add_aside(_("Remove"), self.view.remove_chosen)
        self.keep_whole = self.add_aside(_("Keep as One Photo"), partial(self._store, ()))
        self.skip = self.add_aside(_("Skip"), self._next)
        self.skip.setVisible(len(sheets) > 1)
        self.view.changed.connect(self._update_buttons)
        fill_window(self, parent)
        self._next()

    def _next(self) -> None:
        self._index += 1
        if self._index == len(self._sheets):
            self.accept()
            return
        if self._index:  # what is split stays split
            self.cancel_button.setText(_("Done"))
        self._sheet = None
        self.error.hide()
        self._say(_("Looking for prints…"))
        self.view.present(QImage(), ())
        read = partial(_read, self.session.library, self._sheets[self._index])
        self.session.reader.read(self, read, self._show, failed=self.refuse, slow=True)

    def _say(self, note: str) -> None:
        title = _("Split into Prints")
        if len(self._sheets) > 1:
            title = _("Split into Prints: Sheet {number} of {count}")
        self.say(title.format(number=self._index + 1, count=len(self._sheets)), note)

    def _show(self, sheet: _Sheet) -> None:
        self._sheet = sheet
        if sheet.outlines:
            note = _(
                "Drag a corner to adjust it, or drag around a print that was missed. {name} stays as it is."
            )
        else:
            note = _("No prints were found. Drag around each one to mark it. {name} stays as it is.")
        self._say(note.format(name=sheet.photo.file_name))
        self.view.present(sheet.image, sheet.outlines)
        self.view.setFocus()

    def _update_buttons(self) -> None:
        count, is_ready = len(self.view.outlines), self._sheet is not None
        text = ngettext("Split into {count} Print", "Split into {count} Prints", count).format(count=count)
        self.accept_button.setText(text if count else _("Split into Prints"))
        self.accept_button.setEnabled(is_ready and bool(count))
        self.remove.setEnabled(self.view.chosen is not None)
        for each in (self.add, self.keep_whole, self.view):
            each.setEnabled(is_ready)
        self.skip.setEnabled(True)

    def submit(self) -> None:
        self._store(list(self.view.outlines))

    def _store(self, outlines: Sequence[Outline]) -> None:
        if (sheet := self._sheet) is None:
            return
        if sheet.photo.prints and outlines == sheet.outlines:
            self._next()
            return
        library, photo = self.session.library, sheet.photo.id

        def split() -> Outcome:
            return library.correct.split_sheets({photo: library.prints.upright(photo, outlines)})

        for each in (self.accept_button, self.add, self.remove, self.keep_whole, self.skip, self.view):
            each.setEnabled(False)
        text = "" if outlines else _("Kept as one photo")
        self.session.editor.correct(
            split, lambda _outcome: self._next() if isValid(self) else None, self.fail, text=text
        )

    def refuse(self, error: FamguiError) -> None:
        self.error.setText(str(error))
        self.error.show()
        self._update_buttons()
