"""Receiving a relative's file: what it would add, and then adding it."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_pictures_path
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QScrollArea, QWidget
from shiboken6 import isValid

from famgui.domain.errors import FamguiError, Refused
from famgui.domain.relatives import Arrival, Choices, Join, Watcher
from famgui.domain.reports import Outcome
from famgui.i18n import _, file_size, listed
from famgui.ui.session import Session
from famgui.ui.session.toasts import Toast
from famgui.ui.widgets.buttons import button
from famgui.ui.widgets.layouts import STRETCH, clear, hbox, vbox
from famgui.ui.widgets.portraits import Portrait
from famgui.ui.widgets.saving import ask_for_folder, typed_path
from famgui.ui.widgets.stages import StagesDialog
from famgui.ui.widgets.text import label, literal

if TYPE_CHECKING:
    from famgui.library.relatives.receiving import Delivery

FACE_SIDE, JOIN_HEIGHT, JOINS_IN_SIGHT = 36, 44, 4
MOST_JOINS, MOST_REMARKS = 200, 8


class ReceiveDialog(StagesDialog):
    def __init__(self, session: Session, parent: QWidget, path: Path) -> None:
        super().__init__(session, parent, _("Receive from a relative"), _("Add to Library"), 560)
        self._path = path
        self._delivery: Delivery | None = None
        self.arrival: Arrival | None = None
        self.joins: dict[Join, QCheckBox] = {}
        self.added, self.remarks = label(wrap=True), label(kind="muted", wrap=True)
        self._card = QFrame()
        self._card.setProperty("kind", "card")
        vbox(self.added, parent=self._card, margins=14)
        self._about_joins = label(
            _("The same people, going by the faces in photos that you both have:"), wrap=True
        )
        self._joins = QScrollArea(widgetResizable=True)
        self._joins.setFrameShape(QFrame.Shape.NoFrame)
        self._joins.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._joins.setWidget(holder := QWidget())
        self._rows = vbox(parent=holder, margins=0, spacing=0)
        self.everything = QCheckBox(_("Also add what I took back, and the smaller copies"))
        self.everything.toggled.connect(self._look)
        usual = session.settings.value("relatives/destination", str(user_pictures_path()))
        self.destination = QLineEdit(str(usual))
        self.destination.setAccessibleName(_("Copy to"))
        self.destination.textChanged.connect(self.error.hide)
        self._where = QWidget()
        browse = button(_("Choose…"), self._browse)
        hbox(label(_("Copy to")), (self.destination, 1), browse, parent=self._where, margins=0, spacing=8)
        self.add_parts(self._card, self._about_joins, self._joins, self.remarks, self.everything, self._where)
        self._look()

    def _browse(self) -> None:
        ask_for_folder(self, _("Copy to"), self.destination.text(), self.destination.setText)

    def _choices(self) -> Choices:
        apart = frozenset(join.number for join, tick in self.joins.items() if not tick.isChecked())
        return Choices(apart, self.everything.isChecked())

    # What it would add

    def _look(self) -> None:
        relatives, choices = self.session.library.relatives, self._choices()

        def preview(watch: Watcher) -> Arrival:
            self._delivery = self._delivery or relatives.open(self._path, watch)
            return self._delivery.preview(choices, watch)

        self.session.reader.read(self, self.watched(preview), self._present, "look", self._failed, slow=True)

    def _present(self, arrival: Arrival | None) -> None:
        self.end()
        if arrival is None:
            self.reject()
            return
        self.arrival = arrival
        self._list_joins(arrival.joins)
        title = _("From {name}").format(name=arrival.sender or self._path.name)
        note = _("Your own corrections stay as they are, and Undo takes it all back.")
        self.say(title, _("There is nothing new.") if arrival.is_empty else note)
        lines = [f"•  {part}" for part in arrival.added]
        self.added.setText("\n".join([_("This adds:"), *lines]))
        size = [_("The new files take {size}.").format(size=file_size(arrival.size))] if arrival.size else []
        self.remarks.setText(" ".join([*arrival.remarks[:MOST_REMARKS], *size]))
        shown = {
            self._card: lines,
            self._about_joins: self.joins,
            self._joins: self.joins,
            self.remarks: self.remarks.text(),
            self.everything: arrival.taken_back or arrival.smaller or self.everything.isChecked(),
            self._where: arrival.photos or arrival.copies,
            self.accept_button: not arrival.is_empty,
        }
        self.cancel_button.setText(_("Close") if arrival.is_empty else _("Cancel"))
        self.display(*(part for part, is_shown in shown.items() if is_shown))

    def _list_joins(self, joins: list[Join]) -> None:
        """Two names before one, as those are worth a look. One that the user has turned down stays listed."""
        apart = [join for join, tick in self.joins.items() if not tick.isChecked()]
        clear(self._rows)
        self.joins = {}
        for join in sorted({*joins, *apart}, key=lambda it: (it.theirs == it.ours, it.theirs))[:MOST_JOINS]:
            tick = self.joins[join] = QCheckBox(literal(join.text))
            tick.setChecked(join not in apart)
            portrait, row = Portrait(self.session, FACE_SIDE), QWidget()
            portrait.set_face(join.cover)
            row.setFixedHeight(JOIN_HEIGHT)
            hbox(portrait, tick, STRETCH, parent=row, margins=0, spacing=10)
            self._rows.addWidget(row)
        self._joins.setFixedHeight(round(JOIN_HEIGHT * min(len(self.joins), JOINS_IN_SIGHT + 0.5)))

    def _failed(self, error: FamguiError) -> None:
        if not isValid(self):
            self.session.toasts.error(error)
            return
        if self.arrival:
            self._present(self.arrival)
        else:
            self.end()
            self.say(_("Receive from a relative"))
            self.cancel_button.setText(_("Close"))
            self.display()
        self.refuse(error)

    # Adding it

    def submit(self) -> None:
        assert self._delivery
        destination = typed_path(self.destination.text())
        if self._where.isVisibleTo(self):
            if not destination.is_absolute():
                self.refuse(Refused(_("Choose a folder to save in, or type its whole path.")))
                return
            self.session.settings.setValue("relatives/destination", str(destination))
        work = self.watched(partial(self._delivery.accept, destination, self._choices()))
        self.session.editor.write(work, self._added, self._failed)

    def _added(self, result: tuple[Arrival, Outcome | None] | None) -> None:
        if isValid(self):
            self.end()
            self.accept() if result else self.reject()
        if result and (outcome := result[1]):
            arrival, editor = result[0], self.session.editor
            text = (
                _("Added {things}").format(things=listed(arrival.added)) if arrival.added else outcome.label
            )
            self.session.toasts.posted.emit(Toast(text, (), _("Undo"), editor.undo, outcome=outcome))
