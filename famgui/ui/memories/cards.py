"""One card a memory: a photo or a few faces side by side, and its title."""

from collections.abc import Sequence
from itertools import groupby

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPainterPath, QPen

from famgui.domain.memories import Memory, MemoryKind
from famgui.i18n import _
from famgui.ui.grids.badges import lower_corner, paint_badge
from famgui.ui.grids.cards import RADIUS, CardGrid
from famgui.ui.grids.geometry import Group
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.widgets.portraits import paint_picture

SEAM = 2


class MemoryGrid(CardGrid):
    """An item is an index into `memories`. One click opens it, as there is nothing to do with a selection."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, 250, _("Memories"))
        self.memories: Sequence[Memory] = ()
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setDragEnabled(False)

    def set_memories(self, memories: Sequence[Memory]) -> None:
        self.memories = memories
        groups = [
            Group(len(list(theirs)), kind.heading) for kind, theirs in groupby(m.kind for m in memories)
        ]
        self.set_items(range(len(memories)), groups)
        self.viewport().update()

    def describe(self, item: int) -> Sequence[str]:
        return self.memories[item].title, self.memories[item].subtitle

    def cover_photos(self, item: int) -> Sequence[int]:
        return [shown.photo for shown in self.memories[item].cover if shown.face is None]

    def paint_cover(self, painter: QPainter, index: int, cover: QRect) -> None:
        memory, width = self.memories[index], (cover.width() + SEAM) / len(self.memories[index].cover)
        for number, (photo, face, _caption) in enumerate(memory.cover):
            area = QRectF(cover.left() + number * width, cover.top(), width - SEAM, cover.height())
            if face is None:
                self.paint_photo(painter, area, photo)
            else:
                paint_picture(
                    painter, area, self.session.portraits.get(face, self.viewport(), cover.height()), RADIUS
                )
        if memory.kind is MemoryKind.GROWING_UP:
            paint_badge(painter, lower_corner(cover, right=True), "play", colours.on_accent, colours.accent)

    def paint_choice(self, painter: QPainter, index: int, area: QRect, radius: float) -> None:
        if index == self.hovered or (index in self.chosen and self.hasFocus()):
            outline = QPainterPath()
            outline.addRoundedRect(QRectF(area).adjusted(1, 1, -1, -1), radius, radius)
            painter.strokePath(outline, QPen(colours.accent, 2.5))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        index = self.index_at(event.position().toPoint())
        if event.button() == Qt.MouseButton.LeftButton and index is not None and index == self.current:
            self.opened.emit(index)

    def show_menu(self, position: QPoint) -> None:
        """A memory has no commands."""
