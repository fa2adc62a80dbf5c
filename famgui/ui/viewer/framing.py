"""Where a picture lies in its view, at a zoom and a pan."""

from dataclasses import dataclass, field, replace

from PySide6.QtCore import QPointF, QRectF, QSizeF

from famgui.domain.box import Box

# Screen points to a pixel of the photo. A small scan is enlarged to fit only this far, as it blurs.
LARGEST_FIT = 3.0
LARGEST_SCALE = 8.0


@dataclass(frozen=True)
class Framing:
    picture: QSizeF
    view: QSizeF
    zoom: float = 1.0  # 1 shows the whole picture
    focus: QPointF = field(default_factory=lambda: QPointF(0.5, 0.5))  # the fraction at the view's centre

    @property
    def _fit(self) -> float:
        return min(
            self.view.width() / self.picture.width(), self.view.height() / self.picture.height(), LARGEST_FIT
        )

    @property
    def rect(self) -> QRectF:
        """Centred where it is smaller than the view, and never leaving a gap where it is larger."""

        def start(length: float, room: float, focus: float) -> float:
            if length <= room:
                return (room - length) / 2
            return min(0.0, max(room - length, room / 2 - focus * length))

        size = self.picture * self._fit * self.zoom
        left = start(size.width(), self.view.width(), self.focus.x())
        return QRectF(QPointF(left, start(size.height(), self.view.height(), self.focus.y())), size)

    def rect_of(self, box: Box) -> QRectF:
        whole = self.rect
        corner = whole.topLeft() + QPointF(box.left * whole.width(), box.top * whole.height())
        return QRectF(corner, QSizeF(box.width * whole.width(), box.height * whole.height()))

    def box_of(self, rect: QRectF) -> Box:
        first, last = self._fraction(rect.topLeft()), self._fraction(rect.bottomRight())
        return Box(first.x(), first.y(), last.x() - first.x(), last.y() - first.y()).clipped()

    def _fraction(self, point: QPointF) -> QPointF:
        whole = self.rect
        return QPointF((point.x() - whole.left()) / whole.width(), (point.y() - whole.top()) / whole.height())

    @property
    def centre(self) -> QPointF:
        return QPointF(self.view.width() / 2, self.view.height() / 2)

    def zoomed(self, zoom: float, about: QPointF) -> "Framing":
        """What lies under `about` stays there."""
        zoom = max(1.0, min(zoom, LARGEST_SCALE / self._fit))
        return replace(
            self, zoom=zoom, focus=self._fraction(about + (self.centre - about) * self.zoom / zoom)
        )

    def panned(self, by: QPointF) -> "Framing":
        return replace(self, focus=self._fraction(self.centre - by))
