"""One line beside the search box, where it covers nothing, with a way to take back what it reports."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QSize, Qt, QTimer
from PySide6.QtWidgets import QFrame, QLabel, QMenuBar, QWidget

from famgui.i18n import _
from famgui.ui.session.toasts import Offer, Toast
from famgui.ui.theme.colours import colours
from famgui.ui.theme.icons import icon
from famgui.ui.widgets.buttons import button, tool_button
from famgui.ui.widgets.layouts import hbox
from famgui.ui.widgets.panel import Panel
from famgui.ui.widgets.text import ElidedLabel

SHOWN_MS = 6000
MS_A_CHARACTER = 50  # a slow reader's pace
NARROWEST = 340  # pixels; in the viewer it then covers the photo's title, and still no button
TALLEST_DETAILS = 360
VIEWER_BAR, VIEWER_TITLE, VIEWER_BUTTONS = 50, 300, 480  # its top bar is empty between these two


class ToastView(QFrame):
    def __init__(self, parent: QWidget, slot: QWidget) -> None:
        """It lies over the `slot`, an empty part of the window, or else over the viewer's top bar."""
        super().__init__(parent)
        self._slot = slot
        self.setProperty("kind", "toast")
        self.toast = Toast("")
        self._icon, self._text = QLabel(), ElidedLabel()
        self.details_button = button(_("Details"), self._show_details, "quiet")
        self.offer_button = button("", self._take_offer, "quiet")
        self.action_button = button("", self._act, "quiet")
        self.details = Panel(self)
        self.details.setWindowFlag(Qt.WindowType.Popup)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._expire)
        row = hbox(self._icon, parent=self, margins=(12, 2, 4, 2), spacing=2)
        row.addSpacing(4)
        row.addWidget(self._text, 1)
        row.addWidget(self.details_button)
        row.addWidget(self.offer_button)
        row.addWidget(self.action_button)
        row.addWidget(tool_button("close", _("Dismiss"), self.hide))
        slot.installEventFilter(self)
        self.hide()

    def present(self, toast: Toast) -> None:
        self.toast = toast
        if toast.error or toast.doubts:
            sign = icon("alert-circle", colours.danger if toast.error else colours.warning)
        else:
            sign = icon("check-circle", colours.good)
        self._icon.setPixmap(sign.pixmap(20, 20))
        self._text.setText(" · ".join((toast.text, *toast.doubts)))
        self.action_button.setText(toast.action_text)
        self.action_button.setVisible(toast.action is not None)
        self.offer_button.setText(toast.offer.text if toast.offer else "")
        self.offer_button.setVisible(toast.offer is not None)
        self.setAccessibleName(self._text.text())
        self.show()
        self.raise_()
        self._position()
        self._timer.start(SHOWN_MS + MS_A_CHARACTER * len(self.accessibleName()))

    def add_offer(self, offer: Offer) -> None:
        """Only while the correction that it follows from is still the one reported."""
        if self.isVisible() and self.toast.outcome is offer.after:
            self.present(replace(self.toast, offer=offer))

    def retire(self) -> None:
        """Hides a toast with Undo after another change, as that would now undo the wrong one."""
        if self.toast.action:
            self.hide()

    def follow(self, lines: Sequence[str], step: str | None) -> None:
        """Puts what followed from a correction behind Details. `step` names it, in case its toast is gone."""
        if lines and self.isVisible() and (self.toast.action or self.toast.followed):
            self.present(replace(self.toast, followed=tuple(lines)))
        elif lines and step and not (self.isVisible() and self.toast.error):
            self.present(Toast(step, followed=tuple(lines)))

    def _show_details(self) -> None:
        toast, column = self.toast, self.details.column
        if column.begin(toast):
            for line in (toast.text, *toast.doubts):
                column.add_note(line, kind=None)
            if toast.followed:
                column.add_heading(_("What else changed"))
            for line in toast.followed:
                column.add_note(line)
        self.details.ensurePolished()
        self.details.resize(self.details.width(), min(self.details.needed_height(), TALLEST_DETAILS))
        self.details.move(self.mapToGlobal(QPoint(self.width() - self.details.width(), self.height() + 4)))
        self.details.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move, QEvent.Type.Show, QEvent.Type.Hide):
            self._position()
        return False

    def _room(self, parent: QWidget) -> QRect:
        if self._slot.isVisible():
            return self._slot.rect().translated(self._slot.mapTo(parent, QPoint()))
        bar = parent.findChild(QMenuBar)
        top = bar.height() if bar and bar.isVisible() else 0
        room = QRect(0, top, parent.width(), VIEWER_BAR).adjusted(VIEWER_TITLE, 6, -VIEWER_BUTTONS, -6)
        room.setLeft(max(VIEWER_BAR, min(room.left(), room.right() - NARROWEST)))
        return room

    def _position(self) -> None:
        if (parent := self.parentWidget()) and (layout := self.layout()):
            room = self._room(parent)
            self.details_button.setVisible(bool(self.toast.followed))
            layout.activate()
            if self.sizeHint().width() > room.width():  # the rest of the line is behind Details too
                self.details_button.show()
                layout.activate()
            self.resize(self.sizeHint().boundedTo(QSize(room.width(), self.sizeHint().height())))
            self.move(room.right() + 1 - self.width(), room.center().y() - self.height() // 2)

    def _act(self) -> None:
        self.hide()
        if self.toast.action:
            self.toast.action()

    def _take_offer(self) -> None:
        if self.toast.offer:
            self.toast.offer.action()

    def _expire(self) -> None:
        if self.underMouse() or self.details.isVisible():
            self._timer.start(SHOWN_MS)
        else:
            self.hide()
