"""Asks what someone is in the user's own word, and then through whom if that is open."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QCompleter,
    QHBoxLayout,
    QLineEdit,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from famgui.domain.errors import FamguiError
from famgui.domain.kin_words import RELATIONS, printed_words
from famgui.domain.kinship import KinPath
from famgui.domain.people import Person
from famgui.domain.relating import ThroughWhom
from famgui.domain.roles import GENERATION, Role, Wording
from famgui.domain.tree import NEWCOMER
from famgui.i18n import _, pgettext
from famgui.i18n.choice import chosen
from famgui.i18n.family import family_word
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog, short_name
from famgui.ui.widgets.text import label, literal


def _likely_viewers(session: Session, person: Person) -> list[Person]:
    """The user, then the children, whose words the roles are, then everyone else with a name."""
    others = (
        other
        for other in session.state.visible.values()
        if other.id != person.id
        and not other.is_pet
        and (other.name or other.is_me or other.role in GENERATION)
    )
    return sorted(
        others, key=lambda who: (not who.is_me, who.role is not Role.CHILD, not who.name, -who.photos)
    )


class WordDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, person: Person) -> None:
        super().__init__(session, parent, "", _("Save"), 500)
        self.say(
            _("How is {name} related?").format(name=short_name(person)),
            _("Use your own word, such as cousin, aunt, grandchild, stepfather or mother-in-law."),
        )
        if person.cover:
            self.picture(person.cover)
        self._person, self._ways = person, list[KinPath]()
        self.word = QLineEdit(placeholderText=family_word("cousin", Wording.FEMININE))
        self.word.setAccessibleName(_("Family word"))
        words = [word for word, key in printed_words(chosen()).items() if "+" not in RELATIONS.get(key, "+")]
        completer = QCompleter(sorted(words, key=lambda word: (len(word), word)), self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.word.setCompleter(completer)
        self.of = QComboBox()
        self.of.setAccessibleName(_("Whose relative"))
        me = pgettext("after “cousin of”", "Me")
        for other in _likely_viewers(session, person):
            self.of.addItem(me if other.is_me else short_name(other), other.id)
        row = QHBoxLayout()
        row.addWidget(self.word, 1)
        row.addWidget(label(pgettext("between a family word and a name: cousin of Ann", "of"), "muted"))
        row.addWidget(self.of, 1)
        self.choices, self._rows = QButtonGroup(self), QVBoxLayout()
        self.link = QLineEdit(placeholderText=_("Their name, if you like"))
        self.link.setAccessibleName(_("Their name"))
        self.body.addLayout(row)
        self.body.addLayout(self._rows)
        self.body.addWidget(self.link)
        self.word.textChanged.connect(self._forget_ways)
        self.of.currentIndexChanged.connect(self._forget_ways)
        self.choices.idToggled.connect(self._update_controls)
        self._update_controls()
        self.word.setFocus()

    def _way(self) -> KinPath | None:
        return self._ways[self.choices.checkedId()] if self.choices.checkedButton() else None

    def _forget_ways(self) -> None:
        self._ways = []
        for choice in self.choices.buttons():
            self.choices.removeButton(choice)
            choice.hide()
            choice.deleteLater()
        self.error.hide()
        self._update_controls()

    def _update_controls(self) -> None:
        way = self._way()
        self.link.setVisible(bool(way and NEWCOMER in way.people))
        self.accept_button.setEnabled(bool(self.word.text().strip()) and bool(way or not self._ways))
        self.fit()

    def submit(self) -> None:
        name = self.link.text() if self.link.isVisible() else ""
        said = self._person.id, self.word.text(), self.of.currentData(), self._way(), name
        self.store(partial(self.session.library.correct.call, *said), text=_("Placed in the family tree"))

    def refuse(self, error: FamguiError) -> None:
        if not isinstance(error, ThroughWhom):
            super().refuse(error)
            return
        self.say(self.windowTitle(), str(error))
        self._ways = list(error.ways)
        for index, text in enumerate(error.ways.values()):
            self.choices.addButton(choice := QRadioButton(literal(text)), index)
            self._rows.addWidget(choice)
            choice.show()
        self.choices.button(0).setFocus()
        self._update_controls()
