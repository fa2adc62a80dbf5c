"""Setting and removing ties: the words for them, the menu that adds one, and a person's list of them."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton, QWidget

from famgui.domain.kinship import Kinship
from famgui.domain.people import Person
from famgui.domain.roles import Tie, TieKind
from famgui.domain.tree import NEWCOMER, Relative
from famgui.i18n import _
from famgui.ui.editing.picker import PersonPicker
from famgui.ui.session import Session
from famgui.ui.theme.icons import icon
from famgui.ui.widgets.buttons import action, below, button, tool_button
from famgui.ui.widgets.dialog import short_name
from famgui.ui.widgets.layouts import discard, vbox
from famgui.ui.widgets.panel import Column, PersonRow
from famgui.ui.widgets.text import literal

MOST_OFFERS = 6


class TieChoice(NamedTuple):
    """What someone else can be to a person."""

    word: str
    question: str
    kind: TieKind
    other_first: bool = False

    def tie(self, person: int, other: int) -> Tie:
        return Tie.between(self.kind, *((other, person) if self.other_first else (person, other)))


CHOICES = (
    TieChoice(_("Parent"), _("Who is a parent of {name}?"), TieKind.PARENT, other_first=True),
    TieChoice(_("Child"), _("Who is a child of {name}?"), TieKind.PARENT),
    TieChoice(_("Partner"), _("Who is the partner of {name}?"), TieKind.PARTNER),
    TieChoice(_("Former Partner"), _("Who is a former partner of {name}?"), TieKind.FORMER_PARTNER),
    TieChoice(_("Sibling"), _("Who is a sibling of {name}?"), TieKind.SIBLING),
    TieChoice(_("Friend"), _("Who is a friend of {name}?"), TieKind.FRIEND),
)


def possible_ties(first: int, second: int) -> list[Tie]:
    return [choice.tie(second, first) for choice in CHOICES]


def tie_text(tie: Tie, people: Mapping[int, Person]) -> str:
    texts = {
        TieKind.PARTNER: _("Partners"),
        TieKind.FORMER_PARTNER: _("Former partners"),
        TieKind.PARENT: _("{name} is the parent"),
        TieKind.SIBLING: _("Siblings"),
        TieKind.FRIEND: _("Friends"),
    }
    return texts[tie.kind].format(name=short_name(people[tie.first]))


def set_tie(session: Session, tie: Tie, holds: bool = True) -> None:
    text = _("Tie saved") if holds else _("Tie removed. It will not be guessed again")
    session.editor.correct(partial(session.library.correct.tie, tie, holds), text=text)


class FurtherTies(QWidget):
    """Check boxes for the ties that usually come with another, such as a child's second parent."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._people = session.state.visible
        self._boxes: dict[Tie, QCheckBox] = {}
        self._rows = vbox(parent=self, margins=0)

    def offer(self, kinship: Kinship, tie: Tie | None, subject: int) -> None:
        """The words are about `subject`, one of the tie's two people."""
        discard(self._boxes.values())
        self._boxes = {}
        for further, likely in list(kinship.further_ties(tie, subject).items() if tie else ())[:MOST_OFFERS]:
            other = self._people.get(further.first + further.second - subject)
            if other:
                text = _("Also the partner of {name}")
                if further.kind is TieKind.PARENT:
                    is_parent = further.first == subject
                    text = _("Also a parent of {name}") if is_parent else _("Also a child of {name}")
                box = self._boxes[further] = QCheckBox(literal(text.format(name=short_name(other))))
                box.setChecked(likely)
                self._rows.addWidget(box)
        self.setVisible(bool(self._boxes))

    def ticked(self) -> list[Tie]:
        return [tie for tie, box in self._boxes.items() if box.isChecked()]


def ask_for_relative(session: Session, window: QWidget, person: Person, choice: TieChoice) -> None:
    """Someone from the photos, or someone new who is in none."""
    question = choice.question.format(name=short_name(person))
    picker = PersonPicker(
        session, window, question, exclude=[person.id], may_create=True, with_hidden=False, with_pets=False
    )
    tie, further = choice.tie(person.id, NEWCOMER), FurtherTies(session)
    picker.body.addWidget(further)
    session.reader.read(picker, session.library.kin.kinship, lambda kin: further.offer(kin, tie, NEWCOMER))

    def relate(other: int | str) -> None:
        session.editor.correct(
            partial(session.library.correct.relate, [tie, *further.ticked()], other),
            text=_("Added to the family tree"),
        )

    picker.person_chosen.connect(relate)
    picker.name_chosen.connect(relate)
    picker.open()


def add_tie_menu(session: Session, window: QWidget, parent: QWidget, person: Person) -> QMenu:
    menu = QMenu(_("Add a Relative"), parent)
    menu.setIcon(icon("account-multiple-plus-outline"))
    for choice in CHOICES:
        ask = partial(ask_for_relative, session, window, person, choice)
        menu.addAction(action(menu, literal(choice.word) + "…", ask))
    return menu


def menu_button(text: str, make: Callable[[], QMenu], icon_name: str = "chevron-down") -> QPushButton:
    def pop_up() -> None:
        menu = make()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(below(made))

    made = button(text, pop_up, icon_name=icon_name)
    return made


def remove_button(session: Session, tie: Tie, what: str) -> QWidget:
    tip = _("Remove this tie: {what}").format(what=what)
    return tool_button("link-variant-off", tip, partial(set_tie, session, tie, False))


def list_relatives(
    session: Session, column: Column, relatives: Iterable[Relative], go_to: Callable[[int], object]
) -> None:
    """A row for each, the named first, with buttons that confirm or remove their tie."""
    for other, word, confirmed, tie in sorted(relatives, key=lambda each: not each.person.name):
        # Translators: of the person whose page it is, whose gender is unknown: "Their aunt".
        word = _("Their {relative}").format(relative=word)  # unlike the relative's own word
        row = PersonRow(session, other, word if confirmed else _("{role}?").format(role=word))
        row.clicked.connect(lambda _checked, other=other.id: go_to(other))
        buttons = [remove_button(session, tie, short_name(other))] if tie else []
        if tie and not confirmed:
            tip = _("Confirm this tie: {what}").format(what=short_name(other))
            buttons.insert(0, tool_button("check", tip, partial(set_tie, session, tie)))
        column.add(row, *buttons)
