"""The faces behind one line. Two people who never met are joined because a face went to the wrong one."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from famgui.domain.people import Face, Person
from famgui.domain.query import Query
from famgui.i18n import _
from famgui.ui.grids.faces import FaceGrid
from famgui.ui.grids.geometry import Spacing
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import button
from famgui.ui.widgets.layouts import hbox, vbox
from famgui.ui.widgets.page import MARGIN
from famgui.ui.widgets.portraits import Portrait
from famgui.ui.widgets.text import ElidedLabel, label


class Side(QWidget):
    """One person's faces, under the portrait that they should look like."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.grid = FaceGrid(session, Spacing(96, gap=8))
        self.portrait, self._name = Portrait(session, 48), ElidedLabel(kind="heading")
        self._none = label(_("No faces are left here."), "muted")
        self._none.setContentsMargins(MARGIN, 8, MARGIN, 0)
        self._buttons: list[QPushButton] = [
            button(text, partial(self._do, key), icon_name=icon_name)
            for key, text, icon_name in (
                ("reject", _("Not Them"), "close"),
                ("move", _("Someone Else…"), None),
            )
        ]
        head = hbox(
            self.portrait, (self._name, 1), *self._buttons, margins=(MARGIN, 4, MARGIN + 12, 4), spacing=8
        )
        vbox(head, self._none, (self.grid, 1), parent=self, margins=0)
        self.grid.selection_changed.connect(self._offer)

    def selection(self) -> Selection:
        return Selection(faces=self.grid.selected())

    def show_faces(self, person: Person, faces: list[Face]) -> None:
        self.portrait.set_person(person)
        self._name.setText(person.label)
        self._none.setVisible(not faces)
        self.grid.set_faces([face.id for face in faces])
        self._offer()

    def _do(self, command: str) -> None:
        self.grid.session.commands.do(command, self.selection())

    def _offer(self) -> None:
        for each in self._buttons:
            each.setEnabled(bool(self.grid.chosen))


class LineFaces(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.sides = Side(session), Side(session)
        self.setFocusProxy(self.sides[0].grid)
        row = hbox(parent=self, margins=0, spacing=0)
        for side, other in (self.sides, self.sides[::-1]):
            row.addWidget(side, 1)
            side.grid.selection_changed.connect(partial(_choose_on_one_side, side, other))

    def selection(self) -> Selection:
        return Selection(faces=tuple(face for side in self.sides for face in side.grid.selected()))

    def clear(self) -> None:
        for side in self.sides:
            side.grid.clear()

    def load(self, people: list[Person], photos: Query) -> None:
        for side, person in zip(self.sides, people, strict=True):
            read = partial(self._session.library.social.faces_behind, photos, person.id)
            self._session.reader.read(side, read, partial(side.show_faces, person))


def _choose_on_one_side(side: Side, other: Side) -> None:
    if side.grid.chosen:
        other.grid.select(())
