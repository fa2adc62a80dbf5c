"""A birth date, as exact as the user knows it."""

import calendar
from functools import partial

from PySide6.QtCore import QLocale, QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QWidget

from famgui.domain.people import Person
from famgui.i18n import _
from famgui.ui.editing.dialog import Dialog, short_name
from famgui.ui.session import Session
from famgui.ui.widgets.text import label

A_LEAP_YEAR = 2000


class BirthDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, person: Person) -> None:
        super().__init__(session, parent, "", _("Save"))
        self._person = person.id
        title = _("When was {name} born?").format(name=short_name(person))
        self.say(title, _("The year alone is enough. It helps to tell brothers and sisters apart."))
        self.picture(person.cover)

        self.year, self.month, self.day = QLineEdit(), QComboBox(), QComboBox()
        self.year.setValidator(QRegularExpressionValidator(QRegularExpression("[12][0-9]{3}"), self))
        if person.birth_year is not None:
            self.year.setPlaceholderText(_("About {year}").format(year=int(person.birth_year)))
        self.month.addItems([_("Not known"), *map(QLocale().standaloneMonthName, range(1, 13))])
        self.month.setMaxVisibleItems(13)
        self.day.addItem(_("Not known"))
        grid = QGridLayout()
        grid.setVerticalSpacing(4)
        fields = (_("Year"), self.year), (_("Month"), self.month), (_("Day"), self.day)
        for column, (name, field) in enumerate(fields):
            field.setAccessibleName(name)
            grid.addWidget(label(name, "muted"), 0, column)
            grid.addWidget(field, 1, column)
            grid.setColumnStretch(column, 1)
        self.body.addLayout(grid)
        self.year.textChanged.connect(self._adjust)
        self.month.currentIndexChanged.connect(self._adjust)

        if person.birth_given:
            year, *rest = person.birth_given.split("-")
            self.year.setText(year)
            for choice, part in zip((self.month, self.day), rest, strict=False):
                choice.setCurrentIndex(int(part))
            self.add_aside(_("Clear"), partial(self._save, None))
        self._adjust()
        self.year.setFocus()

    def _adjust(self) -> None:
        """Offers only the days that the month has."""
        whole, month = self.year.hasAcceptableInput(), self.month.currentIndex()
        days = calendar.monthrange(int(self.year.text()) if whole else A_LEAP_YEAR, month)[1] if month else 0
        if self.day.currentIndex() > days:
            self.day.setCurrentIndex(0)
        self.day.addItems([str(day) for day in range(self.day.count(), days + 1)])
        while self.day.count() > days + 1:
            self.day.removeItem(days + 1)
        self.day.setEnabled(bool(month))
        self.accept_button.setEnabled(whole)

    def submit(self) -> None:
        known = [f"{index:02}" for index in (self.month.currentIndex(), self.day.currentIndex()) if index]
        self._save("-".join([self.year.text(), *known]))

    def _save(self, birth: str | None) -> None:
        self.store(partial(self.session.library.correct.birth, self._person, birth))
