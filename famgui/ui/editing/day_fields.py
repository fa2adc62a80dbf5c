"""A year, a month and a day, each in a field of its own, so that their order cannot be mistaken."""

import calendar
from collections.abc import Sequence

from PySide6.QtCore import QLocale, QRegularExpression, QSignalBlocker, Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QWidget

from famgui.i18n import _
from famgui.ui.widgets.text import label

A_LEAP_YEAR = 2000


class DayFields(QWidget):
    changed = Signal()

    def __init__(self, parts: Sequence[int], may_be_vague: bool) -> None:
        """`parts` are the year, month and day to start from, or as many as are known."""
        super().__init__()
        self._unknown = [_("Not known")] if may_be_vague else []
        self.year, self.month, self.day = QLineEdit(), QComboBox(), QComboBox()
        self.year.setValidator(QRegularExpressionValidator(QRegularExpression("[12][0-9]{3}"), self))
        self.month.addItems([*self._unknown, *map(QLocale().standaloneMonthName, range(1, 13))])
        self.month.setMaxVisibleItems(self.month.count())
        self.day.addItems([*self._unknown, *map(str, range(1, 32))])
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(4)
        for name, field in ((_("Year"), self.year), (_("Month"), self.month), (_("Day"), self.day)):
            self.add(name, field)
        self.year.setText("".join(map(str, parts[:1])))
        for choice, part in zip((self.month, self.day), parts[1:], strict=False):
            choice.setCurrentIndex(part - 1 + len(self._unknown))
        self._offer_days()
        self.year.textChanged.connect(self._offer_days)
        self.month.currentIndexChanged.connect(self._offer_days)
        self.day.currentIndexChanged.connect(self.changed)
        self.setFocusProxy(self.year)

    def add(self, name: str, field: QWidget) -> None:
        column = self._grid.count() // 2
        field.setAccessibleName(name)
        self._grid.addWidget(label(name, "muted"), 0, column)
        self._grid.addWidget(field, 1, column)
        self._grid.setColumnStretch(column, 1)

    @property
    def parts(self) -> list[int]:
        """Empty until the year is whole."""
        if not self.year.hasAcceptableInput():
            return []
        return [int(self.year.text()), *filter(None, map(self._number, (self.month, self.day)))]

    def _number(self, choice: QComboBox) -> int:
        return choice.currentIndex() + 1 - len(self._unknown)

    def _offer_days(self) -> None:
        """Only those that the month has. A day that it lacks becomes its last."""
        year = int(self.year.text()) if self.year.hasAcceptableInput() else A_LEAP_YEAR
        month = self._number(self.month)
        days = calendar.monthrange(year, month)[1] if month else 0
        chosen = min(self._number(self.day), days)
        with QSignalBlocker(self.day):
            self.day.clear()
            self.day.addItems([*self._unknown, *map(str, range(1, days + 1))])
            self.day.setCurrentIndex(chosen - 1 + len(self._unknown))
        self.day.setEnabled(bool(month))
        self.changed.emit()
