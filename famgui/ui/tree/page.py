"""The Family Tree page, which reads the library and joins the canvas, the card and the tools."""

from collections.abc import Sized
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QPainter

from famgui.domain.reports import Change, Outcome
from famgui.i18n import _
from famgui.library.family.kin import FamilyView
from famgui.library.library import Library
from famgui.ui.editing.picker import PersonPicker
from famgui.ui.editing.related import ask_how_related
from famgui.ui.routes import Route, TreeRoute
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.tree.canvas import TreeCanvas
from famgui.ui.tree.command import ask_for_gedcom
from famgui.ui.tree.details import PersonDetails
from famgui.ui.tree.dialogs import AddPersonDialog, MatchDialog
from famgui.ui.tree.drawing import TreeDrawing
from famgui.ui.widgets.buttons import button, tool_button
from famgui.ui.widgets.empty import EmptyState
from famgui.ui.widgets.floating import float_over
from famgui.ui.widgets.page import Page
from famgui.ui.widgets.saving import PortraitPainter, Poster, export_button
from famgui.ui.widgets.screens import Screens
from famgui.ui.widgets.text import ElidedLabel, counted, people_count


class _TreeReading(NamedTuple):
    family: FamilyView
    drawing: TreeDrawing
    household: frozenset[int]


def _read(library: Library, guest: int | None, shown: TreeDrawing) -> _TreeReading:
    family = library.kin.view()
    tree = family.tree(guest)
    labels = {id_: person.word_text for id_, person in tree.people.items()}
    parents, children = family.kinship.household(family.household or 0)
    # A child with a family of their own has another household to show.
    household = parents | {child for child in children if not family.kinship.children[child]}
    return _TreeReading(family, shown.updated(tree, labels), household)


class TreePage(Page):
    watches = Change.PEOPLE

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Family Tree"))
        self._reading: _TreeReading | None = None
        self._wanted: int | None = None  # to be shown once they are in the drawing
        self.canvas = TreeCanvas(session)
        self.details = PersonDetails(session, self.canvas)
        self._build_header()
        self._build_body()
        self.canvas.chosen_changed.connect(self._describe)
        self.canvas.resized.connect(self._move_details)
        self.canvas.opened.connect(session.router.open_person)
        self.canvas.dropped.connect(lambda one, other: ask_how_related(session, self.window(), one, other))
        self.canvas.menu_wanted.connect(self._show_menu)
        self.details.person_wanted.connect(self._go_to)
        self.details.dismissed.connect(partial(self.canvas.choose, None))

    def _build_header(self) -> None:
        session = self.session
        self.match = button(
            "", lambda: MatchDialog(session, self.window()).open(), "primary", "face-recognition"
        )
        self.match.hide()
        gedcom = _("GEDCOM Family Tree"), "ged", session.library.kin.gedcom
        self.export = export_button(session, _("Family Tree"), self._poster, gedcom)
        self._tools = [
            tool_button("account-search-outline", _("Find someone"), self._find),
            tool_button("account-plus-outline", _("Add a person"), self._add_person),
            tool_button("import", _("Import a family tree"), self._import),
            self.export,
        ]
        for control in (self.match, *self._tools):
            self.header.add(control)

    def _build_body(self) -> None:
        self._hint = ElidedLabel(kind="muted")
        self._picture = self.canvas.with_bar(self._hint)
        advice = _("famgui draws it once it has found your family. You can also start it yourself.")
        self.empty = EmptyState("family-tree", _("No family tree yet"), advice)
        self.empty.add_button(button(_("Start with Someone…"), self._find, "primary"))
        self.empty.add_button(button(_("Import a Family Tree…"), self._import))
        self._stack = Screens(self._picture, self.empty)
        self.body.addWidget(self._stack, 1)
        self.setFocusProxy(self._stack)

    def selection(self) -> Selection:
        return Selection(people=(self.canvas.chosen.id,) if self.canvas.chosen else ())

    def present(self, route: Route) -> None:
        if isinstance(route, TreeRoute):
            self._go_to(route.person)

    def refresh(self) -> None:
        guest = self._wanted or next(iter(self.selection().people), None)
        self._renew_cards()
        read = partial(_read, self.session.library, guest, self.canvas.drawing)
        self.session.reader.read_in_turn(self, read, self._show)

    def _renew_cards(self) -> None:
        """A new name, date or portrait shows at once, as working out a large tree again takes a moment."""
        drawing, now = self.canvas.drawing, self.session.state.people
        people = {id_: now.get(id_, person) for id_, person in drawing.tree.people.items()}
        if people != drawing.tree.people:
            self.canvas.show_drawing(drawing.updated(replace(drawing.tree, people=people), drawing.labels))
            self.canvas.repaint()  # before the reading slows it

    def _show(self, reading: _TreeReading) -> None:
        self._reading, tree = reading, reading.drawing.tree
        self._stack.present(self._picture if tree.nodes else self.empty)
        self.canvas.show_drawing(reading.drawing)
        self.header.set_title(_("Family Tree"), people_count(len(tree.people)) if tree.nodes else "")
        self.export.setEnabled(bool(tree.nodes))
        if not all(tree.ties.values()):
            self._hint.setText(_("Dashed lines are guesses. Choose someone to confirm or remove their ties."))
        elif reading.family.me is None:
            self._hint.setText(_("Choose yourself and press This Is Me, to see what everyone is to you."))
        else:
            self._hint.setText(_("Drag one card onto another to say how they are related."))
        if self._wanted and self._wanted in tree.people:
            self._go_to(self._wanted)
        self.session.reader.read_in_turn(
            self, self.session.library.kin.suggestions, self._offer_matches, "matches"
        )

    def _offer_matches(self, suggestions: Sized) -> None:
        count = len(suggestions)
        self.match.setText(counted("Match {count} Face", "Match {count} Faces", count))
        self.match.setVisible(bool(count))

    def _describe(self) -> None:
        if (person := self.canvas.chosen) and self._reading:
            family, drawing, household = self._reading
            label = drawing.labels.get(person.id, "")
            self.details.show_person(person, label, family.relatives(person.id), person.id in household)
        self.details.setVisible(bool(person))
        self._move_details()
        self.session.selection.changed.emit()

    def _move_details(self) -> None:
        card = self.canvas.card
        float_over(self.details, self.canvas, None if card is None else self.canvas.position(card).x())

    def _go_to(self, person: int) -> None:
        """Someone who has no ties yet is drawn alone, ready to be given some."""
        if person in self.canvas.drawing.cards_of and self.isVisible():
            self._wanted = None
            self.canvas.go_to(person)
            self.canvas.setFocus()
            self._move_details()
        else:
            self._wanted = person
            self.invalidate()

    def _find(self) -> None:
        picker = PersonPicker(
            self.session, self.window(), _("Find someone"), with_hidden=False, with_pets=False
        )
        picker.person_chosen.connect(self._go_to)
        picker.open()

    def _add_person(self) -> None:
        def added(outcome: Outcome) -> None:
            self._go_to(outcome.person or 0)

        AddPersonDialog(self.session, self.window(), added).open()

    def _import(self) -> None:
        ask_for_gedcom(self.session, self.window())

    def _show_menu(self, position: QPoint) -> None:
        if self.canvas.chosen:
            self.session.commands.show_menu(position, self.selection())

    def _poster(self) -> Poster:
        drawing = self.canvas.drawing
        bounds = QRectF(drawing.bounds().toAlignedRect())

        def paint(painter: QPainter, portrait: PortraitPainter) -> None:
            painter.translate(-bounds.topLeft())
            drawing.paint(painter, bounds, 1.0, portrait, {})

        return Poster(_("Family Tree"), bounds.size().toSize(), drawing.tree.people.values(), paint)
