"""Dividing one person's faces between two people."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent, QPainter
from PySide6.QtWidgets import QFrame, QGridLayout, QLineEdit, QVBoxLayout, QWidget

from famgui.domain.people import Person
from famgui.domain.text import tidy
from famgui.i18n import _
from famgui.ui.grids.faces import FaceGrid
from famgui.ui.grids.geometry import Spacing
from famgui.ui.session import Session
from famgui.ui.theme.fonts import font
from famgui.ui.widgets.buttons import tool_button
from famgui.ui.widgets.dialog import Dialog, short_name
from famgui.ui.widgets.layouts import STRETCH, vbox
from famgui.ui.widgets.text import ElidedLabel, face_count, label

SPACING = Spacing(84, gap=6, margin=0)
SIZE = 920, 600


class _FaceSide(FaceGrid):
    """Opening a face, or dragging it to the other side, sends it across."""

    sent = Signal()

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session, SPACING)
        self.setAccessibleName(name)
        self.count = label(kind="muted")
        self.opened.disconnect()
        self.opened.connect(self.sent)
        self.setAcceptDrops(True)

    def hold(self, faces: list[int]) -> None:
        self.set_faces(faces)
        self.count.setText(face_count(len(faces)))

    def paint_status(self, painter: QPainter, item: int, picture: QRect) -> None:
        """The badges speak of the person as they are now, and would only distract."""

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """The window's corrections do not apply to a division that is not yet made."""

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        event.setAccepted(isinstance(event.source(), _FaceSide) and event.source() is not self)

    def dropEvent(self, event: QDropEvent) -> None:
        if isinstance(source := event.source(), _FaceSide):
            source.sent.emit()


def _framed(side: _FaceSide) -> QFrame:
    frame = QFrame()
    frame.setProperty("kind", "card")
    frame.setStyleSheet('QFrame[kind="card"] { background: transparent; }')
    QVBoxLayout(frame).addWidget(side)
    return frame


class SplitDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, person: Person) -> None:
        super().__init__(session, parent, "", _("Split"), 640)
        title = _("Split {name} into two pets") if person.is_pet else _("Split {name} into two people")
        self._title = title.format(name=short_name(person))
        self.say(self._title, _("Looking for the likely division…"))
        self._faces: list[int] = []
        self._cover = person.cover
        self.staying, self.leaving = _FaceSide(session, person.label), _FaceSide(session, _("Someone Else"))
        self.name = QLineEdit(placeholderText=_("Someone else: type their name, if you like"))
        self.name.setAccessibleName(_("Name of the other person"))
        stays = ElidedLabel(person.label)
        stays.setFont(font(1.1, bold=True))
        self.to_right = tool_button(
            "arrow-right", _("Move the selected faces to the other person"), self.staying.sent.emit
        )
        self.to_left = tool_button("arrow-left", _("Move the selected faces back"), self.leaving.sent.emit)
        arrows = vbox(STRETCH)
        grid = QGridLayout()
        for column, head, side, arrow in (
            (0, stays, self.staying, self.to_right),
            (2, self.name, self.leaving, self.to_left),
        ):
            for row, part in enumerate((head, side.count, _framed(side))):
                grid.addWidget(part, row, column)
            grid.setColumnStretch(column, 1)
            arrows.addWidget(arrow)
            side.sent.connect(partial(self._send, side))
            side.selection_changed.connect(self._enable)
        arrows.addStretch()
        grid.addLayout(arrows, 2, 1)
        self.add_aside(_("Swap Sides"), lambda: self._divide(set(self.staying.ids)))
        self.body.addLayout(grid, 1)
        self.resize(*SIZE)
        self._enable()
        self.staying.setFocus()

        library = session.library
        session.reader.read(
            self,
            lambda: (library.browse.faces_of(person.id), library.review.likely_division(person.id)),
            lambda found: self._offer(*found),
            failed=self.refuse,
            slow=True,
        )

    def _offer(self, faces: list[int], likely: list[int]) -> None:
        self._faces = faces
        lead = _("This is the likeliest division.") if likely else _("These faces all look like one person.")
        self.say(self._title, lead + " " + _("Drag or double-click a face to move it across."))
        # The name stays with the portrait by which the user knows them.
        self._divide(set(faces).difference(likely) if self._cover in likely else set(likely))

    def _send(self, side: _FaceSide) -> None:
        moved = side.selected()
        self._divide(set(self.leaving.ids).symmetric_difference(moved))
        if moved:
            other = self.leaving if side is self.staying else self.staying
            other.go_to(moved[0])
            other.select(moved)

    def _divide(self, leaving: Collection[int]) -> None:
        self.staying.hold([face for face in self._faces if face not in leaving])
        self.leaving.hold([face for face in self._faces if face in leaving])
        self._enable()

    def _enable(self) -> None:
        self.to_right.setEnabled(bool(self.staying.chosen))
        self.to_left.setEnabled(bool(self.leaving.chosen))
        self.accept_button.setEnabled(bool(self.staying.ids and self.leaving.ids))

    def submit(self) -> None:
        correct, faces, name = self.session.library.correct, list(self.leaving.ids), tidy(self.name.text())
        self.store(
            partial(correct.assign_name, faces, name) if name else partial(correct.split, faces),
            text=_("They are now two people"),
        )
