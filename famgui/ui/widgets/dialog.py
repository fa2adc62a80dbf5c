"""The frame that every dialog of the corrections fills."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QListView,
    QPushButton,
    QWidget,
)
from shiboken6 import isValid

from famgui.domain.errors import FamguiError
from famgui.domain.people import Person
from famgui.domain.reports import Outcome
from famgui.i18n import _
from famgui.ui.session import Session
from famgui.ui.session.expected import Expected
from famgui.ui.widgets.buttons import button
from famgui.ui.widgets.layouts import STRETCH, hbox, vbox
from famgui.ui.widgets.portraits import Portrait
from famgui.ui.widgets.text import ElidedLabel, label

LONGEST_NAME_IN_A_SENTENCE = 32
PORTRAIT_SIDE = 56
WIDEST_HEADING = 760
LIST_KEYS = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown


def short_name(person: Person) -> str:
    name = person.label
    return name if len(name) <= LONGEST_NAME_IN_A_SENTENCE else name[: LONGEST_NAME_IN_A_SENTENCE - 1] + "…"


class Dialog(QDialog):
    """Shown with `open`, so that the window's own work goes on behind it. Deletes itself when done."""

    def __init__(self, session: Session, parent: QWidget, title: str, verb: str, width: int = 440) -> None:
        super().__init__(parent)
        self.session = session
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(width)
        self.heading, self.note = ElidedLabel(kind="heading"), label(kind="muted", wrap=True)
        self.error = label(kind="error", wrap=True)
        self.error.hide()
        self.accept_button = button(verb, self.submit, "primary")
        self.cancel_button = button(_("Cancel"), self.reject)
        self.body = vbox(spacing=10)

        # Stretches, since aligning the words instead would cut a long note short.
        words = vbox(STRETCH, self.heading, self.note, STRETCH, spacing=3)
        self._head = hbox((words, 1), spacing=14)
        buttons = QDialogButtonBox()
        buttons.addButton(self.accept_button, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton(self.cancel_button, QDialogButtonBox.ButtonRole.RejectRole)
        self._foot = hbox((buttons, 1), spacing=2)
        vbox(
            self._head,
            (self.body, 1),
            self.error,
            self._foot,
            parent=self,
            margins=(22, 20, 22, 18),
            spacing=16,
        )
        self.accept_button.setDefault(True)
        self.say(title)

    def say(self, title: str, note: str = "") -> None:
        self.setWindowTitle(title)
        self.heading.setText(title)
        self.heading.ensurePolished()
        self.heading.setMinimumWidth(min(self.heading.sizeHint().width(), WIDEST_HEADING))
        self.note.setText(note)
        self.note.setVisible(bool(note))

    def picture(self, face: int | None) -> None:
        """Puts that face beside the heading."""
        portrait = Portrait(self.session, PORTRAIT_SIDE)
        portrait.set_face(face)
        self._head.insertWidget(0, portrait)

    def add_aside(self, text: str, on_click: Callable[[], object]) -> QPushButton:
        """Adds a quiet button for a less usual choice, on the other side from the main buttons."""
        made = button(text, on_click, "quiet")
        self._foot.insertWidget(self._foot.count() - 1, made)
        return made

    def open(self) -> None:
        """Qt would work out the height of wrapped text for another width, and leave gaps."""
        if (layout := self.layout()) and not self.testAttribute(Qt.WidgetAttribute.WA_Resized):
            self.ensurePolished()
            self.setMinimumWidth(max(self.minimumWidth(), layout.totalMinimumSize().width()))
            self.resize(self.minimumSize())
            self.fit()
        super().open()

    def event(self, event: QEvent) -> bool:
        """Grows when a line of text comes to wrap, which Qt leaves cut off."""
        handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest and (layout := self.layout()):
            self.setMinimumWidth(max(self.minimumWidth(), layout.totalMinimumSize().width()))
        if event.type() == QEvent.Type.LayoutRequest and self.heightForWidth(self.width()) > self.height():
            self.fit()
        return handled

    def fit(self) -> None:
        """Takes the height that the present contents need."""
        if layout := self.layout():
            layout.activate()
            wrapped = layout.totalHeightForWidth(self.width())
            self.resize(self.width(), wrapped if layout.hasHeightForWidth() else self.sizeHint().height())

    def submit(self) -> None:
        self.accept()

    def store(
        self,
        work: Callable[[], Outcome],
        then: Callable[[Outcome], object] | None = None,
        text: str = "",
        expected: Expected | None = None,
    ) -> None:
        """Closes once the correction is stored. A refusal leaves what was typed in place."""

        def stored(outcome: Outcome) -> None:
            if isValid(self):
                self.accept()
            if then:
                then(outcome)

        self.accept_button.setEnabled(False)
        self.session.editor.correct(work, stored, self.fail, text=text, expected=expected)

    def fail(self, error: FamguiError) -> None:
        """The dialog may have been closed while the change was being stored."""
        if isValid(self):
            self.accept_button.setEnabled(True)
            self.refuse(error)
        else:
            self.session.toasts.error(error)

    def refuse(self, error: FamguiError) -> None:
        self.error.setText(str(error))
        self.error.show()
        self.fit()


class TextDialog(Dialog):
    """Asks for one line."""

    entered = Signal(str)

    def __init__(
        self, session: Session, parent: QWidget, title: str, verb: str, what: str, text: str = ""
    ) -> None:
        super().__init__(session, parent, title, verb)
        self.field = QLineEdit(text, placeholderText=what)
        self.field.setAccessibleName(what)
        self.field.selectAll()
        self.body.addWidget(self.field)
        self.field.setFocus()

    def submit(self) -> None:
        self.entered.emit(self.field.text())


class ListSteering(QObject):
    """Passes the arrows on from a field to the list beneath it, so that typing and choosing go together."""

    steered = Signal()

    def __init__(self, field: QLineEdit, view: QListView) -> None:
        super().__init__(field)
        self._view = view
        view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in LIST_KEYS:
            self.steered.emit()
            QApplication.sendEvent(self._view, event)
            return True
        return False
