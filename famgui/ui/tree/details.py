"""The card beside the tree, about whoever is chosen."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from famgui.domain.people import Person
from famgui.domain.tree import Relative
from famgui.i18n import _
from famgui.ui.editing.birth import DeathDialog
from famgui.ui.editing.ties import add_tie_menu, list_relatives, menu_button
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.tree.drawing import years_text
from famgui.ui.widgets.buttons import action, button
from famgui.ui.widgets.floating import add_head
from famgui.ui.widgets.panel import Panel
from famgui.ui.widgets.text import photo_count


class PersonDetails(Panel):
    person_wanted = Signal(int)
    dismissed = Signal()

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.hide()

    def show_person(self, person: Person, label: str, relatives: list[Relative], in_household: bool) -> None:
        column, session = self.column, self._session
        if not column.begin((person, label, relatives, in_household)):
            return
        facts = " · ".join(filter(None, (label, years_text(person))))
        photos = photo_count(person.photos) if person.photos else _("In no photo")
        add_head(session, column, person.label, f"{facts}\n{photos}".strip(), self.dismissed.emit, person)
        do = partial(session.commands.do, selection=Selection(people=(person.id,)))
        column.add(
            menu_button(
                _("Add a Relative"), partial(add_tie_menu, session, self.window(), self, person), "plus"
            ),
            menu_button(_("Edit"), partial(self._edit_menu, person)),
            gap=6,
        )
        me = button(_("This Is Me"), partial(do, "me"))
        me.setCheckable(True)
        me.setChecked(person.is_me)
        show = button(_("Photos"), partial(session.router.open_person, person.id))
        show.setEnabled(bool(person.photos))
        column.add(show, me)
        if not in_household:
            view = partial(
                session.editor.correct,
                partial(session.library.correct.household, person.id),
                text=_("Roles are now seen from this household"),
            )
            column.add(button(_("View Their Household"), view, icon_name="home-outline"))
        if relatives:
            column.add_heading(_("Family"))
            list_relatives(session, column, relatives, self.person_wanted.emit)
        if len(guesses := [each.tie for each in relatives if each.tie and not each.confirmed]) > 1:
            confirm = partial(
                session.editor.correct,
                partial(session.library.correct.confirm_ties, guesses),
                text=_("Ties confirmed"),
            )
            column.add(button(_("Confirm These Ties"), confirm, "quiet", "check-all"))

    def _edit_menu(self, person: Person) -> QMenu:
        menu = QMenu(self)
        for key in ("name", "birth"):
            self._session.commands.add_to(menu, key)
        dialog = partial(DeathDialog, self._session, self.window(), person)
        menu.addAction(action(menu, _("Date of Death…"), lambda: dialog().open(), None, "candle"))
        return menu
