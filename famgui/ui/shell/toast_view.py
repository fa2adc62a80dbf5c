"""A short message beside the search box, where it covers nothing, with a way to take back what it reports."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QMenuBar, QVBoxLayout, QWidget

from famgui.i18n import _
from famgui.ui.session.toasts import Toast
from famgui.ui.theme.colours import colours
from famgui.ui.theme.icons import icon
from famgui.ui.widgets.buttons import button, tool_button
from famgui.ui.widgets.text import label

SHOWN_MS = 6000
MS_A_CHARACTER = 50  # a slow reader's pace
NARROWEST_TEXT, AROUND_TEXT = 220, 150
VIEWER_BAR, VIEWER_TITLE, VIEWER_BUTTONS = 50, 240, 480  # its top bar is empty between these two


class ToastView(QFrame):
    def __init__(self, parent: QWidget, slot: QWidget) -> None:
        """It lies over the `slot`, an empty part of the window, or else over the viewer's top bar."""
        super().__init__(parent)
        self._slot = slot
        self.setProperty("kind", "toast")
        self.toast, self._widest = Toast(""), 0
        self._icon, self._text, self._more = QLabel(), label(wrap=True), label(kind="muted", wrap=True)
        self.action_button = button("", self._act, "quiet")
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._expire)
        lines = QVBoxLayout()
        lines.setSpacing(0)
        lines.addWidget(self._text)
        lines.addWidget(self._more)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 2, 4, 2)
        row.setSpacing(6)
        row.addWidget(self._icon)
        row.addLayout(lines, 1)
        row.addWidget(self.action_button)
        row.addWidget(tool_button("close", _("Dismiss"), self.hide))
        slot.installEventFilter(self)
        self.hide()

    def present(self, toast: Toast) -> None:
        self.toast, more = toast, (*toast.doubts, *filter(None, [" · ".join(toast.followed)]))
        if toast.error or toast.doubts:
            sign = icon("alert-circle", colours.danger if toast.error else colours.warning)
        else:
            sign = icon("check-circle", colours.good)
        self._icon.setPixmap(sign.pixmap(20, 20))
        self._text.setText(toast.text)
        self._more.setText("\n".join(more))
        self._more.setVisible(bool(more))
        self.action_button.setText(toast.action_text)
        self.action_button.setVisible(toast.action is not None)
        self._widest = max(self.fontMetrics().horizontalAdvance(line) for line in (toast.text, *more)) + 6
        self.setAccessibleName(". ".join((toast.text, *more)))
        self.show()
        self.raise_()
        self._position()
        self._timer.start(SHOWN_MS + MS_A_CHARACTER * len(self.accessibleName()))

    def retire(self) -> None:
        """After another change, its Undo would take back the wrong one."""
        if self.toast.action:
            self.hide()

    def follow(self, lines: Sequence[str]) -> None:
        """Adds what followed from a correction to its toast, if that is still up."""
        if lines and self.isVisible() and self.toast.action:
            self.present(replace(self.toast, followed=tuple(lines)))
        elif lines and not (self.isVisible() and self.toast.error):
            self.present(Toast(lines[0], followed=tuple(lines[1:])))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move, QEvent.Type.Show, QEvent.Type.Hide):
            self._position()
        return False

    def _room(self, parent: QWidget) -> QRect:
        if self._slot.isVisible():
            return self._slot.rect().translated(self._slot.mapTo(parent, QPoint()))
        bar = parent.findChild(QMenuBar)
        top = bar.height() if bar and bar.isVisible() else 0
        return QRect(0, top, parent.width(), VIEWER_BAR).adjusted(VIEWER_TITLE, 6, -VIEWER_BUTTONS, -6)

    def _position(self) -> None:
        if (parent := self.parentWidget()) and (layout := self.layout()):
            room = self._room(parent)
            for words in (self._text, self._more):
                words.setFixedWidth(min(self._widest, max(NARROWEST_TEXT, room.width() - AROUND_TEXT)))
            layout.activate()
            width = max(layout.totalMinimumSize().width(), self.sizeHint().width())
            self.resize(width, self.heightForWidth(width))
            self.move(room.right() - width, room.center().y() - min(self.height(), room.height() + 12) // 2)

    def _act(self) -> None:
        self.hide()
        if self.toast.action:
            self.toast.action()

    def _expire(self) -> None:
        if self.underMouse():
            self._timer.start(SHOWN_MS)
        else:
            self.hide()
