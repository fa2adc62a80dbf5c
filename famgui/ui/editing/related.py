"""Asks how two people are related, when one portrait is dropped on another."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QRadioButton, QVBoxLayout, QWidget

from famgui.domain.kinship import Kinship
from famgui.domain.people import Person
from famgui.domain.roles import Tie, TieKind
from famgui.i18n import _
from famgui.ui.editing.ties import FurtherTies, possible_ties, tie_text
from famgui.ui.session import Session
from famgui.ui.session.expected import gone
from famgui.ui.widgets.dialog import Dialog, short_name
from famgui.ui.widgets.portraits import Portrait
from famgui.ui.widgets.text import ElidedLabel, literal

PORTRAIT_SIDE = 96


def ask_how_related(session: Session, parent: QWidget, first: int, second: int) -> None:
    """`first` was dropped on `second`, whose name stays if they are one person."""
    people = session.state.people
    if first != second and first in people and second in people:
        RelatedDialog(session, parent, people[first], people[second]).open()


class RelatedDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, first: Person, second: Person) -> None:
        super().__init__(session, parent, _("How are they related?"), _("Save"))
        self._first, self._second, self._kinship = first, second, Kinship()
        self._answers: list[Tie | None] = [None, *possible_ties(first.id, second.id)]
        self._choices, self._further = QButtonGroup(self), FurtherTies(session)
        portraits = QHBoxLayout()
        for person in (first, second):
            portraits.addLayout(self._captioned(person), 1)
        self.body.addLayout(portraits)
        for index, tie in enumerate(self._answers):
            self._choices.addButton(choice := QRadioButton(literal(self._text(tie))), index)
            self.body.addWidget(choice)
        self.body.addWidget(self._further)
        self._choices.idToggled.connect(self._offer)
        self._offer()
        kin = session.library.kin
        session.reader.read(self, lambda: (kin.kinship(), kin.relation(first.id, second.id)), self._know)

    def _captioned(self, person: Person) -> QVBoxLayout:
        portrait, name = Portrait(self.session, PORTRAIT_SIDE), ElidedLabel(person.label)
        portrait.set_person(person)
        name.setAlignment(Qt.AlignmentFlag.AlignCenter)
        column = QVBoxLayout()
        column.addWidget(portrait, alignment=Qt.AlignmentFlag.AlignHCenter)
        column.addWidget(name)
        return column

    def _text(self, tie: Tie | None) -> str:
        people = {person.id: person for person in (self._first, self._second)}
        if tie is None:
            return _("They are the same person")
        if tie.kind is TieKind.PARENT:
            parent, child = (short_name(people[person]) for person in tie[1:])
            return _("{parent} is a parent of {child}").format(parent=parent, child=child)
        return tie_text(tie, people)

    def _know(self, known: tuple[Kinship, str | None]) -> None:
        self._kinship, word = known
        if word:
            # Translators: {relative} is a family word, which can take a form from your language's module.
            now = _("In the tree, {first} is now {second}’s {relative}.")
            names = {"first": short_name(self._first), "second": short_name(self._second)}
            self.say(self.windowTitle(), now.format(relative=word, **names))
        self._offer()

    def _offer(self) -> None:
        index = self._choices.checkedId()
        tie = self._answers[index] if index >= 0 else None
        is_parent = tie is not None and tie.kind is TieKind.PARENT
        self._further.offer(self._kinship, tie, tie.second if tie and is_parent else self._first.id)
        self.accept_button.setEnabled(index >= 0)
        self.error.hide()
        self.fit()

    def submit(self) -> None:
        library = self.session.library
        if tie := self._answers[self._choices.checkedId()]:
            self.store(partial(library.correct.relate, [tie, *self._further.ticked()]), text=_("Tie saved"))
        else:
            self.store(
                partial(library.correct.merge, [self._first.id], self._second.id),
                text=_("They are now one person"),
                expected=gone([self._first.id]),
            )
