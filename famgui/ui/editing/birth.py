"""A birth date, as exact as the user knows it."""

from functools import partial

from PySide6.QtWidgets import QWidget

from famgui.domain.people import Person
from famgui.i18n import _
from famgui.ui.editing.day_fields import DayFields
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog, short_name


class BirthDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, person: Person) -> None:
        super().__init__(session, parent, "", _("Save"))
        self._person = person.id
        title = _("When was {name} born?").format(name=short_name(person))
        self.say(title, _("The year alone is enough. It helps to tell brothers and sisters apart."))
        self.picture(person.cover)

        given = [int(part) for part in person.birth_given.split("-")] if person.birth_given else []
        self.fields = DayFields(given, may_be_vague=True)
        if person.birth_year is not None:
            self.fields.year.setPlaceholderText(_("About {year}").format(year=int(person.birth_year)))
        if given:
            self.add_aside(_("Clear"), partial(self._save, None))
        self.body.addWidget(self.fields)
        self.fields.changed.connect(self._enable)
        self._enable()
        self.fields.setFocus()

    def _enable(self) -> None:
        self.accept_button.setEnabled(bool(self.fields.parts))

    def submit(self) -> None:
        self._save("-".join(f"{part:02}" for part in self.fields.parts))

    def _save(self, birth: str | None) -> None:
        self.store(partial(self.session.library.correct.birth, self._person, birth))
