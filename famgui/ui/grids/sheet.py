"""As many of someone's faces as fit without scrolling, each ticked until the user unticks it."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace

from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen, QPixmap, QResizeEvent

from famgui.i18n import _
from famgui.ui.grids.badges import BADGE, INSET, paint_badge
from famgui.ui.grids.faces import RADIUS, FaceGrid
from famgui.ui.grids.geometry import Geometry, Group, Spacing
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours, faded
from famgui.ui.widgets.portraits import inset, paint_picture

SIDES = 216, 160, 128, 104
UNTICKED_VEIL = 0.3  # light, since an unticked face must still be recognised
DIALOG_MARGINS = 48
MOST_FACES = 60  # more than this cannot be checked at a glance
# A face counts as seen once it has been on screen this long. Otherwise a double click or a held key would
# confirm the next sheet too.
GLANCE_SECONDS = 0.5


class Sightings:
    """Which faces the user has had the time to see. Only those are answered for."""

    def __init__(self) -> None:
        self._since: dict[int, float] = {}

    def painted(self, face: int) -> None:
        self._since.setdefault(face, time.monotonic())

    def among(self, faces: Iterable[int]) -> list[int]:
        latest = time.monotonic() - GLANCE_SECONDS
        return [face for face in faces if face in self._since and self._since[face] <= latest]


class FaceSheet(FaceGrid):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session, Spacing(SIDES[0], gap=8, margin=0))
        self.setAccessibleName(_("Their faces. Space unticks one that is not them."))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setSelectionMode(FaceGrid.SelectionMode.SingleSelection)
        self.setDragEnabled(False)
        self.setAutoScroll(False)
        self._faces: Sequence[int] = ()
        self._sightings = Sightings()
        self.strays: set[int] = set()

    def offer(self, faces: Sequence[int]) -> None:
        self._faces, self._sightings, self.strays = faces[:MOST_FACES], Sightings(), set()
        self._fit()

    def offer_in_dialog(self, faces: Sequence[int], dialog_width: int) -> None:
        """Takes the height at which all of them show: large if they fit in one row, and else small."""
        width = dialog_width - DIALOG_MARGINS
        side = next((side for side in SIDES if len(faces) * (side + self.spacing.gap) <= width), SIDES[-1])
        tiles = Geometry([Group(len(faces))], replace(self.spacing, side=side), width)
        self.setFixedHeight(tiles.tile(len(faces) - 1).bottom() + 2 * self.spacing.gap if faces else 0)
        self.offer(faces)

    @property
    def accepted(self) -> list[int]:
        """The ticked faces that have been seen."""
        return [face for face in self._sightings.among(self.ids) if face not in self.strays]

    def toggle(self, index: int) -> None:
        self.strays ^= {self.ids[index]}
        self.viewport().update()
        self.changed.emit()

    def describe(self, item: int) -> Sequence[str]:
        return _("Not them") if item in self.strays else _("Ticked"), *super().describe(item)[-1:]

    def _fit(self) -> None:
        view = self.viewport()
        for side in SIDES:  # the largest at which all fit, or else the smallest
            self.spacing = replace(self.spacing, side=side)
            tiles = Geometry([Group(len(self._faces))], self.spacing, view.width())
            fitting = [face for at, face in enumerate(self._faces) if tiles.tile(at).bottom() < view.height()]
            if len(fitting) == len(self._faces):
                break
        self.set_items(fitting)
        self.verticalScrollBar().setRange(0, 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.index_at(event.position().toPoint())
        if index is not None and event.button() == Qt.MouseButton.LeftButton:
            self.go_to(self.ids[index])
            self.toggle(index)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.current is not None:
            self.toggle(self.current)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            event.ignore()  # the page goes on
        else:
            super().keyPressEvent(event)

    def paint_tile(self, painter: QPainter, index: int, area: QRect) -> None:
        face = self.ids[index]
        if pixmap := self.session.portraits.get(face, self.viewport(), area.width()):
            self._sightings.painted(face)
        in_focus = self.hasFocus() and index == self.current
        paint_ticked_face(painter, area, pixmap, face not in self.strays, in_focus)


def paint_ticked_face(
    painter: QPainter, area: QRect, pixmap: QPixmap | None, ticked: bool, in_focus: bool
) -> None:
    """On every sheet, a tick says that this is them."""
    paint_picture(painter, QRectF(area), pixmap, RADIUS)
    painter.setPen(QPen(colours.accent, 3) if in_focus else Qt.PenStyle.NoPen)
    painter.setBrush(faded(colours.window, 0 if ticked else UNTICKED_VEIL))
    painter.drawRoundedRect(inset(QRectF(area), in_focus), RADIUS, RADIUS)
    name, ground = ("check-bold", colours.accent) if ticked else ("close-thick", colours.danger)
    corner = QRect(area.left() + INSET, area.top() + INSET, BADGE, BADGE)
    paint_badge(painter, corner, name, colours.on_accent, ground)
