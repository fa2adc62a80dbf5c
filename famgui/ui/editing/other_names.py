"""A person's nicknames, maiden and former names, and a note on them."""

import re
from functools import partial

from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from famgui.domain.names import NameKind, OtherName
from famgui.domain.people import Person
from famgui.i18n import _
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog, short_name

NOTE_HEIGHT = 110


class OtherNamesDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, person: Person) -> None:
        super().__init__(session, parent, "", _("Save"), 480)
        self._person = person
        self.say(
            short_name(person), _("A search finds them by any of these names. Put commas between several.")
        )
        self.picture(person.cover)
        self.fields = {kind: QLineEdit(self._text(kind)) for kind in NameKind}
        self.notes = QPlainTextEdit(person.note, tabChangesFocus=True)
        self.notes.setPlaceholderText(_("For you alone. No export holds it."))
        self.notes.setFixedHeight(NOTE_HEIGHT)
        form = QFormLayout()
        form.setSpacing(10)
        for title, field in (
            *((kind.label, each) for kind, each in self.fields.items()),
            (_("Note"), self.notes),
        ):
            field.setAccessibleName(title)
            form.addRow(title, field)
        self.body.addLayout(form)
        self.fields[NameKind.NICKNAME].setFocus()

    def _stored(self, kind: NameKind) -> list[str]:
        return [each.name for each in self._person.other_names if each.kind is kind]

    def _text(self, kind: NameKind) -> str:
        return ", ".join(self._stored(kind))

    def _typed(self, kind: NameKind) -> list[str]:
        """A stored name with a comma in it, such as "Hill, Rose", stays whole."""
        whole = [re.escape(name) + "(?=[,;]|$)" for name in self._stored(kind) if "," in name]
        return re.findall("|".join([*whole, r"[^,;，、\s][^,;，、]*"]), self.fields[kind].text())

    def submit(self) -> None:
        names = [OtherName(name, kind) for kind in NameKind for name in self._typed(kind)]
        save = partial(
            self.session.library.correct.names_and_note, self._person.id, names, self.notes.toPlainText()
        )
        self.store(save, text=_("Saved the names and note of {name}").format(name=short_name(self._person)))
