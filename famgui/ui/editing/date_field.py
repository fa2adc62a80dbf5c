"""A date typed in words, as exact as the user knows it, with how it was understood beneath."""

from collections.abc import Iterable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from famgui.domain.dates import PhotoDate, parse_date
from famgui.domain.errors import FamguiError
from famgui.domain.people import Person
from famgui.i18n import _
from famgui.ui.widgets.layouts import vbox
from famgui.ui.widgets.text import label


class DateField(QWidget):
    changed = Signal()

    def __init__(self, text: str, examples: str, people: Iterable[Person] = ()) -> None:
        super().__init__()
        self._examples, self._people = examples, list(people)
        self.line, self.reading = QLineEdit(text), label(examples, "muted", wrap=True)
        self.line.setAccessibleName(_("Date"))
        self.line.setAccessibleDescription(examples)
        self.line.selectAll()
        self.line.textChanged.connect(self._read)
        vbox(self.line, self.reading, parent=self, margins=0)
        self.setFocusProxy(self.line)

    def parse(self) -> PhotoDate:
        """Raises Refused, with the reason."""
        return parse_date(self.line.text(), self._people)

    @property
    def date(self) -> PhotoDate | None:
        try:
            return self.parse()
        except FamguiError:
            return None

    def _read(self) -> None:
        date = self.date
        self.reading.setText(_("Understood as {date}").format(date=date.text) if date else self._examples)
        self.changed.emit()
