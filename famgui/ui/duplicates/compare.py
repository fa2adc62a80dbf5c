"""Shows one set at a time, large and side by side, for the user to choose which versions go."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCheckBox, QFrame, QGridLayout, QScrollArea, QSizePolicy, QWidget
from shiboken6 import isValid

from famgui.domain.box import Box
from famgui.domain.duplicates import Binned, Differences, DuplicateSet
from famgui.domain.errors import Refused, UnreadableFile
from famgui.i18n import _, counted
from famgui.library.library import Library
from famgui.ui.duplicates.grid import measures
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.theme.fonts import font
from famgui.ui.widgets.dialog import Dialog
from famgui.ui.widgets.portraits import SMOOTH, box_in, fitted, inset, to_image
from famgui.ui.widgets.text import ElidedLabel, label, number

PICTURE_SIDE, NARROWEST = 1200, 300
_Shown = tuple[list[Differences], dict[int, QImage]]  # with each photo's picture


def _load(library: Library, group: DuplicateSet) -> _Shown:
    images = {}
    for photo in {copy.photo for copy in group.copies}:
        with suppress(UnreadableFile):
            images[photo] = to_image(library.images.picture(photo, PICTURE_SIDE, edited=False))
    return library.duplicates.differences(group), images


class _MarkedPicture(QWidget):
    def __init__(self, image: QImage | None, found: Differences) -> None:
        super().__init__()
        self._image, self._found, self._is_going = image, found, False
        self.setMinimumSize(NARROWEST, 200)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def set_going(self, is_going: bool) -> None:
        self._is_going = is_going
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colours.tile)
            painter.drawRoundedRect(self.rect(), 8, 8)
            if self._image is None:
                painter.setPen(colours.muted)
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, _("Out of reach"))
                return
            area = fitted(self._image.size(), inset(QRectF(self.rect()), 8))
            painter.setOpacity(0.35 if self._is_going else 1)
            painter.drawImage(area, self._image)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if self._found.frame:
                _outline(painter, area, self._found.frame, QPen(QColor("white"), 2, Qt.PenStyle.DashLine))
            for box in self._found.areas:
                _outline(painter, area, box, QPen(QColor("#ffc400"), 2))


def _outline(painter: QPainter, area: QRectF, box: Box, pen: QPen) -> None:
    """On a dark line, so that it shows on any picture."""
    for each in (QPen(QColor(0, 0, 0, 150), 4), pen):
        painter.setPen(each)
        painter.drawRoundedRect(box_in(area, box), 3, 3)


class CompareDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, sets: Sequence[DuplicateSet]) -> None:
        super().__init__(session, parent, "", _("Move to Bin"), 700)
        self._sets, self._index = sets, -1
        self.choices: dict[int, QCheckBox] = {}  # by file
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.body.addWidget(self._scroll)
        self.skip = self.add_aside(_("Keep All and Go On"), self._next)
        self.cancel_button.setText(_("Close"))
        self.accept_button.setDefault(False)  # so that a stray Return moves nothing
        self.resize(parent.window().size() * 0.9)
        self._next()

    def fit(self) -> None:
        """It keeps the size that the user gave it."""

    def _next(self) -> None:
        self._index += 1
        if self._index == len(self._sets):
            self.accept()
            return
        self.choices = {}
        self.error.hide()
        self._scroll.setWidget(QWidget())
        self._follow_choices()
        title = _("Set {number} of {count}").format(
            number=number(self._index + 1), count=number(len(self._sets))
        )
        self.say(title, _("Comparing…"))
        work = partial(_load, self.session.library, self._sets[self._index])
        self.session.reader.read(self, work, self._show, "compare", self.refuse, slow=True)

    def _show(self, shown: _Shown) -> None:
        found, images = shown
        hints = [_("Tick the files that you do not want.")]
        hints += [_("Yellow boxes mark what differs.")] * any(each.areas for each in found)
        hints += [_("A dashed line marks the part that the other shows.")] * any(each.frame for each in found)
        self.say(self.windowTitle(), " ".join(hints))
        grid = QGridLayout(row := QWidget())
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(16)
        grid.setVerticalSpacing(4)
        grid.setRowStretch(0, 1)
        for column, each in enumerate(found):
            copy = each.copy
            picture, name, folder = (
                _MarkedPicture(images.get(copy.photo), each),
                ElidedLabel(),
                ElidedLabel(kind="muted"),
            )
            name.setFont(font(bold=True))
            name.setText(copy.path.name)
            folder.setText(str(copy.path.parent))
            notes = label("\n".join([measures(copy), *each.notes, each.obstacle]).strip(), wrap=True)
            notes.setAlignment(Qt.AlignmentFlag.AlignTop)
            choice = self.choices[copy.file] = QCheckBox(_("Move this one to the bin"))
            choice.setEnabled(not each.obstacle)
            choice.setAccessibleName(_("Move {name} to the bin").format(name=copy.path.name))
            choice.toggled.connect(picture.set_going)
            choice.toggled.connect(self._follow_choices)
            for line, part in enumerate((picture, name, folder, notes, choice)):
                grid.addWidget(part, line, column)
            grid.setColumnStretch(column, 1)
        self._scroll.setWidget(row)

    def _chosen(self) -> list[int]:
        return [file for file, choice in self.choices.items() if choice.isChecked()]

    def _follow_choices(self) -> None:
        self.accept_button.setEnabled(0 < len(self._chosen()) < len(self.choices))
        self.skip.setEnabled(True)
        self.error.hide()
        if self.choices and len(self._chosen()) == len(self.choices):
            self.refuse(Refused(_("One of them must stay.")))

    def submit(self) -> None:
        self.accept_button.setEnabled(False)
        self.skip.setEnabled(False)
        work = partial(self.session.library.duplicates.discard, self._sets[self._index], self._chosen())
        self.session.editor.write(work, self._finish, self.fail)

    def _finish(self, binned: Binned) -> None:
        if binned.files:
            self.session.toasts.say(
                counted("Moved {count} file to the bin", "Moved {count} files to the bin", binned.files)
            )
        if isValid(self):
            self.skip.setEnabled(True)
        if binned.problems:
            self.fail(Refused("\n".join(f"{path.name}: {why}" for path, why in binned.problems)))
        elif isValid(self):
            self._next()
