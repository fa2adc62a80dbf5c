"""The search field, with completion and a mark on what could not be read."""

from functools import partial

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QListView, QStyledItemDelegate

from famgui.domain.errors import QueryError
from famgui.i18n import _
from famgui.ui.session import Session
from famgui.ui.theme.appearance import restyle
from famgui.ui.theme.colours import colours
from famgui.ui.theme.icons import icon

ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter


def _units(text: str) -> int:
    """Qt counts positions in UTF-16, where an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class SearchBox(QLineEdit):
    def __init__(self, session: Session) -> None:
        super().__init__(
            placeholderText=_("Search people, places, dates and things"), clearButtonEnabled=True
        )
        self._session, self._shown = session, ""
        self._around = "", ""  # the text before and after what a completion replaces
        self.setProperty("kind", "search")
        self.setAccessibleName(_("Search"))
        self.addAction(icon("magnify", colours.muted), QLineEdit.ActionPosition.LeadingPosition)
        self._choices, self.choices = QStringListModel(self), QListView()
        self._completer = QCompleter(self._choices, self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setMaxVisibleItems(12)
        self._completer.setPopup(self.choices)
        self._completer.setWidget(self)
        self.choices.setObjectName("choices")
        # The completer's own delegate ignores the stylesheet.
        self.choices.setItemDelegate(QStyledItemDelegate(self.choices))
        self._completer.activated.connect(self._take)
        self.textEdited.connect(self._edited)

    def present(self, text: str) -> None:
        """Shows the search behind the present page."""
        self._shown = text
        self._close_choices()
        restyle(self, "wrong", False)
        if text != self.text():
            self.setText(text)

    def mark(self, error: QueryError) -> None:
        text = self.text()
        if text == self._shown:  # and not typed over since
            restyle(self, "wrong", True)
            self.setFocus()
            self.setSelection(_units(text[: error.start]), _units(text[error.start : error.end]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, offering = event.key(), self.choices.isVisible()
        picked = self.choices.selectionModel().selectedIndexes() if offering else []
        if offering and key == Qt.Key.Key_Tab:
            self._insert(picked[0].data() if picked else self._choices.stringList()[0])
        elif key in ENTER and picked:
            self._take(picked[0].data())
        elif key in ENTER:
            self._session.router.open_search(self.text())
        elif key == Qt.Key.Key_Escape and offering:
            self._close_choices()
        elif key == Qt.Key.Key_Escape:
            self.present(self._shown)
            self.window().setFocus()
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return not self.choices.isVisible() and super().focusNextPrevChild(forward)

    def _edited(self, text: str) -> None:
        restyle(self, "wrong", False)
        cursor = len(text.encode("utf-16-le")[: 2 * self.cursorPosition()].decode("utf-16-le"))
        complete = partial(self._session.library.search.complete, text, cursor)
        self._session.reader.read(self, complete, partial(self._offer, text, cursor))
        if not text and self._shown:
            self._session.router.open_search("")
            self.setFocus()

    def _offer(self, text: str, cursor: int, found: tuple[int, list[str]]) -> None:
        start, choices = found
        self._around = text[:start], text[cursor:]
        self._choices.setStringList(choices)
        if choices and self.hasFocus():
            self._completer.complete()
            self.choices.selectionModel().clear()
        else:
            self.choices.hide()

    def _close_choices(self) -> None:
        self._session.reader.cancel(self)
        self.choices.hide()

    def _insert(self, choice: str) -> None:
        before, after = self._around
        gap = "" if choice.endswith(":") or after.startswith(" ") else " "
        self.setText(before + choice + gap + after)
        self.setCursorPosition(_units(before + choice + gap))
        self._close_choices()
        if choice.endswith(":"):
            self._edited(self.text())

    def _take(self, choice: str) -> None:
        """Searches at once where the choice finishes a search, and otherwise waits for more."""
        self._insert(choice)
        text, session = self.text(), self._session

        def search(_query: object) -> None:
            if text == self.text():
                session.router.open_search(text)
                self.setText(text)
                self.setFocus()  # more may follow

        parse = partial(session.library.search.parse, text)
        session.reader.read(self, parse, search, "whole", lambda _error: None, slow=True)
