"""The dates of a birth and a death, as exact as the user knows them."""

from functools import partial

from PySide6.QtWidgets import QWidget

from famgui.domain.dates import parse_date
from famgui.domain.people import Person
from famgui.i18n import _
from famgui.ui.editing.date_field import DateField
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog, TextDialog, short_name


def birth_date_text(person: Person) -> str:
    return parse_date(person.birth_given).text if person.birth_given else ""


class BirthDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, person: Person) -> None:
        super().__init__(session, parent, "", _("Save"))
        self._person = person.id
        title = _("When was {name} born?").format(name=short_name(person))
        if person.is_pet:
            self.say(title, _("The year alone is enough. It helps to tell a pet from an earlier one."))
        else:
            self.say(title, _("The year alone is enough. It helps to tell brothers and sisters apart."))
        self.picture(person.cover)

        self.field = DateField(birth_date_text(person), _("Such as 1980, March 1980 or 14 March 1980"))
        if person.birth_year is not None:
            self.field.line.setPlaceholderText(_("About {year}").format(year=int(person.birth_year)))
        if person.birth_given:
            self.add_aside(_("Clear"), partial(self._save, None))
        self.body.addWidget(self.field)
        self.field.changed.connect(self._enable)
        self._enable()
        self.field.setFocus()

    def _enable(self) -> None:
        self.error.hide()
        self.accept_button.setEnabled(bool(self.field.line.text().strip()))

    def submit(self) -> None:
        self._save(self.field.line.text())

    def _save(self, birth: str | None) -> None:
        text = _("Birth date saved") if birth else _("Birth date removed")
        self.store(partial(self.session.library.correct.birth, self._person, birth), text=text)


class DeathDialog(TextDialog):
    def __init__(self, session: Session, parent: QWidget, person: Person) -> None:
        title = _("When did {name} die?").format(name=short_name(person))
        super().__init__(session, parent, title, _("Save"), _("A year or a date"), person.death_given or "")
        self._person = person

    def submit(self) -> None:
        self.store(
            partial(self.session.library.correct.death, self._person.id, self.field.text()),
            text=_("Date saved"),
        )
