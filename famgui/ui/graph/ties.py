"""Setting and removing ties, and the words for them."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QMenu, QWidget

from famgui.domain.people import Person
from famgui.domain.roles import Tie, TieKind
from famgui.i18n import _
from famgui.ui.editing.picker import PersonPicker
from famgui.ui.session import Session
from famgui.ui.theme.icons import icon
from famgui.ui.widgets.buttons import action
from famgui.ui.widgets.dialog import short_name
from famgui.ui.widgets.text import literal


class Relation(NamedTuple):
    """What someone else can be to a person."""

    word: str
    question: str
    tie: Callable[[int, int], Tie]  # of the person and the other


RELATIONS = (
    Relation(_("Partner"), _("Who is the partner of {name}?"), partial(Tie.between, TieKind.PARTNER)),
    Relation(
        _("Parent"), _("Who is a parent of {name}?"), lambda one, other: Tie(TieKind.PARENT, other, one)
    ),
    Relation(_("Child"), _("Who is a child of {name}?"), partial(Tie, TieKind.PARENT)),
    Relation(_("Sibling"), _("Who is a sibling of {name}?"), partial(Tie.between, TieKind.SIBLING)),
    Relation(_("Friend"), _("Who is a friend of {name}?"), partial(Tie.between, TieKind.FRIEND)),
)


def ties_of(person: int, ties: Mapping[Tie, bool]) -> list[tuple[Tie, int, str]]:
    """Each with the other person and what they are to this one."""
    theirs = [(tie, tie.first + tie.second - person) for tie in sorted(ties) if person in tie[1:]]
    return [
        (tie, other, relation.word)
        for relation in RELATIONS
        for tie, other in theirs
        if relation.tie(person, other) == tie
    ]


def possible_ties(first: int, second: int) -> list[Tie]:
    return [relation.tie(second, first) for relation in RELATIONS]


def tie_text(tie: Tie, people: Mapping[int, Person]) -> str:
    texts = {
        TieKind.PARTNER: _("Partners"),
        TieKind.PARENT: _("{name} is the parent"),
        TieKind.SIBLING: _("Siblings"),
        TieKind.FRIEND: _("Friends"),
    }
    return texts[tie.kind].format(name=short_name(people[tie.first]))


def set_tie(session: Session, tie: Tie, holds: bool = True) -> None:
    session.editor.correct(partial(session.library.correct.tie, tie, holds))


def add_tie_menu(session: Session, window: QWidget, parent: QWidget, person: Person) -> QMenu:
    def ask(relation: Relation) -> None:
        hidden = [id_ for id_, other in session.state.people.items() if other.hidden]
        question = relation.question.format(name=short_name(person))
        picker = PersonPicker(session, window, question, exclude=[person.id, *hidden])
        picker.person_chosen.connect(lambda other: set_tie(session, relation.tie(person.id, other)))
        picker.open()

    menu = QMenu(_("Add a Tie"), parent)
    menu.setIcon(icon("link-variant-plus"))
    for relation in RELATIONS:
        menu.addAction(action(menu, literal(relation.word) + "…", partial(ask, relation)))
    return menu
