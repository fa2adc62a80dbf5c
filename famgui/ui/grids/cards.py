"""A grid of cards, each a cover with a title and a line of facts beneath."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QFont, QFontMetrics, QPainter

from famgui.ui.grids.details import FaceBoxes
from famgui.ui.grids.geometry import Spacing
from famgui.ui.grids.tiles import TileGrid
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.theme.fonts import font
from famgui.ui.widgets.portraits import paint_picture
from famgui.ui.widgets.text import paint_text

RADIUS = 12
SMALLEST_TEXT = 0.7  # of its usual size


def _fitted(face: QFont, text: str, width: int) -> QFont:
    """A little smaller, where that spares a long line its ellipsis."""
    share = 0.95 * width / max(QFontMetrics(face).horizontalAdvance(text), 1)
    if SMALLEST_TEXT <= share < 0.95:
        face = QFont(face)
        face.setPointSizeF(face.pointSizeF() * share)
    return face


class CardGrid(TileGrid):
    """The title and the facts are the first two lines of `describe`."""

    def __init__(self, session: Session, side: int, name: str) -> None:
        self._line = round(font().pointSizeF() * 1.9)
        super().__init__(session, Spacing(side, gap=16), name)
        self._faces = FaceBoxes(session, self.viewport())

    def cover_photos(self, item: int) -> Sequence[int]:
        raise NotImplementedError

    def prepare(self, ids: list[int]) -> None:
        self._faces.need([photo for item in ids for photo in self.cover_photos(item)])

    def paint_photo(self, painter: QPainter, area: QRectF, photo: int) -> None:
        """Cropped so as to keep its faces."""
        pixmap = self.session.thumbnails.get(photo, self.viewport(), area.width())
        paint_picture(painter, area, pixmap, RADIUS, self._faces.get(photo) or ())

    def paint_cover(self, painter: QPainter, index: int, cover: QRect) -> None:
        raise NotImplementedError

    def paint_tile(self, painter: QPainter, index: int, area: QRect) -> None:
        cover = area.adjusted(0, 0, 0, -2 * self._line - 12)
        self.paint_cover(painter, index, cover)
        self.paint_choice(painter, index, cover, RADIUS)
        title, facts, *_more = self.describe(self.ids[index])
        words = QRect(area.left() + 2, cover.bottom() + 7, area.width() - 4, self._line)
        for text, face, colour in (
            (title, font(1.02, bold=True), colours.text),
            (facts, font(0.9), colours.muted),
        ):
            paint_text(painter, words, text, colour, _fitted(face, text, words.width()))
            words.translate(0, self._line)
