"""Moving people between the graph's circles, and naming one."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from famgui.domain.reports import Outcome
from famgui.domain.social import Circle, Graph
from famgui.i18n import _
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import action
from famgui.ui.widgets.dialog import TextDialog
from famgui.ui.widgets.text import literal

NAMES_A_CIRCLE = 3


def circle_text(graph: Graph, circle: Circle) -> str:
    """Its title, or else who is in it."""
    names = ", ".join(graph.people[person].label for person in circle.people[:NAMES_A_CIRCLE])
    return circle.title or names + "…" * (len(circle.people) > NAMES_A_CIRCLE)


def move_to_circle(session: Session, people: Sequence[int], circle: Circle | None) -> None:
    session.editor.correct(partial(session.library.correct.move_to_circle, people, circle))


def rename_circle(session: Session, window: QWidget, circle: Circle) -> None:
    name = partial(session.library.correct.name_circle, circle)
    _ask_for_title(session, window, _("What do you call this circle?"), circle.title, name)


def circle_menu(session: Session, window: QWidget, graph: Graph, people: Sequence[int]) -> QMenu:
    menu = QMenu(_("Move to Circle"), window)
    theirs = graph.circle_of(people[0])
    for circle in (*graph.circles, None):
        text = circle_text(graph, circle) if circle else _("No Circle")
        entry = action(menu, literal(text), partial(move_to_circle, session, people, circle))
        entry.setCheckable(True)
        entry.setChecked(all(graph.circle_of(person) == circle for person in people))
        menu.addAction(entry)
    menu.addSeparator()
    found = partial(session.library.correct.move_to_circle, people)
    ask = partial(_ask_for_title, session, window, _("What do you call the new circle?"), "", found)
    menu.addAction(action(menu, _("New Circle…"), ask))
    if theirs:
        menu.addAction(
            action(menu, _("Rename Their Circle…"), partial(rename_circle, session, window, theirs))
        )
    return menu


def _ask_for_title(
    session: Session, window: QWidget, question: str, title: str, correct: Callable[[str], Outcome]
) -> None:
    dialog = TextDialog(session, window, question, _("Save"), _("Such as Neighbours or Choir"), title)
    dialog.entered.connect(lambda text: dialog.store(partial(correct, text)))
    dialog.open()
