"""A field for a person's name, which completes known names and surnames."""

from collections.abc import Callable, Iterable
from typing import cast

from PySide6.QtCore import QEvent, QObject, QStringListModel, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QCompleter, QLineEdit

from famgui.domain.text import fold, tidy
from famgui.i18n import _
from famgui.ui.session import Session

MOST_COMPLETIONS = 7


def known_names(session: Session, but: int | None) -> list[str]:
    return [person.name for person in session.state.visible.values() if person.name and person.id != but]


def completions(typed: str, names: Iterable[str]) -> list[str]:
    """Known names that begin so, and then the given name with each known surname that fits."""
    names, start = sorted(set(names)), fold(typed)
    found = [name for name in names if fold(name).startswith(start)]
    given, space, surname = typed.rpartition(" ")
    if space and tidy(given):
        surnames = (name.rpartition(" ")[2] for name in names if " " in name)
        found += (f"{tidy(given)} {each}" for each in surnames if fold(each).startswith(fold(surname)))
    return [name for name in dict.fromkeys(found) if start and name != typed][:MOST_COMPLETIONS]


def complete_from(field: QLineEdit, words: list[str]) -> None:
    completer = QCompleter(words, field)
    completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    field.setCompleter(completer)


class NameField(QLineEdit):
    def __init__(self, names: Callable[[], Iterable[str]], placeholder: str) -> None:
        super().__init__(placeholderText=placeholder)
        self._names, self._offered = names, QStringListModel(self)
        self.setAccessibleName(_("Name"))
        completer = QCompleter(self._offered, self)
        completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        completer.setWidget(self)
        completer.highlighted[str].connect(self._take)  # type: ignore[index]
        self.offers = cast(QAbstractItemView, completer.popup())
        self.offers.installEventFilter(self)
        self._completer = completer
        self.textEdited.connect(self._offer)

    def _offer(self, typed: str) -> None:
        self._offered.setStringList(found := completions(typed, self._names()))
        if found:
            self._completer.complete()
            self.offers.setCurrentIndex(self._offered.index(-1))
        else:
            self.offers.hide()

    def _take(self, name: str) -> None:
        if name:
            self.setText(name)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Enter and keys with Alt mean what they would without the list, which Qt would let swallow them."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self.offers.hide()
                QApplication.sendEvent(self, event)
                return True
            if event.key() == Qt.Key.Key_Alt:
                self.offers.hide()
        return False
