"""Panning and zooming by mouse, touchpad and keys, for the map, the viewer, the graph and the tree.

Points of a scene are complex numbers, with y growing downwards.
"""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

WHEEL_NOTCH = 120  # Qt's units
ARROWS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -1j, Qt.Key.Key_Down: 1j}


class Viewpoint(NamedTuple):
    scale: float = 1.0  # pixels a unit of the scene
    origin: complex = 0j  # where the scene's zero is on the screen

    def to_screen(self, point: complex) -> QPointF:
        point = self.origin + self.scale * point
        return QPointF(point.real, point.imag)

    def to_scene(self, point: QPointF) -> complex:
        return (complex(point.x(), point.y()) - self.origin) / self.scale


def _without_gap(start: float, length: float, room: float) -> float:
    """Where a scene starts along one side: centred if it is shorter than the room, and else covering it."""
    return (room - length) / 2 if length <= room else min(0.0, max(room - length, start))


class ZoomingView(QWidget):
    view_changed = Signal()
    zoom_step = 1.5  # for a key or a button. A notch of the wheel is half a step
    extent: complex | None = None  # the far corner of a scene whose edges must not come into view

    def __init__(self) -> None:
        super().__init__()
        self.view = Viewpoint()
        self.follows_window = True  # until the user looks somewhere themselves
        self.pressed: QPointF | None = None  # where the left button went down, while it is held
        self.is_dragging = False
        self._centre = self._grabbed = 0j  # the points of the scene in the middle, and under the button
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def middle(self) -> QPointF:
        return QRectF(self.rect()).center()

    def scale_limits(self) -> tuple[float, float]:
        raise NotImplementedError

    def fit(self) -> None:
        """Shows everything."""
        raise NotImplementedError

    def reset_view(self) -> None:
        """What shows while the view follows the window."""
        self.fit()

    def look(self, point: complex, at: QPointF, scale: float) -> None:
        """Puts that point of the scene there on the screen, as far as the limits allow."""
        smallest, largest = self.scale_limits()
        scale = min(max(scale, smallest), largest)
        origin = complex(at.x(), at.y()) - scale * point
        if self.extent:
            left = _without_gap(origin.real, scale * self.extent.real, self.width())
            origin = complex(left, _without_gap(origin.imag, scale * self.extent.imag, self.height()))
        self.view, self.follows_window = Viewpoint(scale, origin), False
        self._centre = self.view.to_scene(self.middle)
        self.update()
        self.view_changed.emit()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        about = self.middle if about is None else about
        self.look(self.view.to_scene(about), about, self.view.scale * factor)

    def zoom_in(self) -> None:
        self.zoom(self.zoom_step)

    def zoom_out(self) -> None:
        self.zoom(1 / self.zoom_step)

    def pan(self, pixels: QPointF) -> None:
        self.look(self.view.to_scene(QPointF()), pixels, self.view.scale)

    # What the mouse does

    def point_at(self, event: QMouseEvent) -> None:
        """It moves with no button held."""

    def click(self, event: QMouseEvent) -> None:
        """It was pressed and released in one place."""

    def drag(self, event: QMouseEvent) -> None:
        self.setCursor(Qt.CursorShape.ClosedHandCursor)
        self.look(self._grabbed, event.position(), self.view.scale)
        self._grabbed = self.view.to_scene(event.position())  # another point, if an edge stopped the scene

    def drop(self, event: QMouseEvent) -> None:
        """It was released after a drag."""

    def let_go(self) -> None:
        """After a click or a drop, or in their place."""
        if self.is_dragging:
            self.unsetCursor()
        self.pressed, self.is_dragging = None, False
        self.update()

    # Qt's events

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.pressed, self.is_dragging = event.position(), False
            self._grabbed = self.view.to_scene(self.pressed)
        else:
            event.ignore()  # the window takes Back and Forward

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.pressed is None:
            self.point_at(event)
            return
        self.is_dragging |= (
            event.position() - self.pressed
        ).manhattanLength() >= QApplication.startDragDistance()
        if self.is_dragging:
            self.drag(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.pressed is not None:
            if self.is_dragging:
                self.drop(event)
            else:
                self.click(event)
            self.let_go()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel zooms. Two fingers on a touchpad pan, or zoom with Ctrl."""
        is_touchpad = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if is_touchpad and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.pan(QPointF(event.pixelDelta()))
        else:
            self.zoom(self.zoom_step ** (event.angleDelta().y() / WHEEL_NOTCH / 2), event.position())

    def event(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom(1 + event.value(), event.position())
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.key():
            case Qt.Key.Key_Plus | Qt.Key.Key_Equal:
                self.zoom_in()
            case Qt.Key.Key_Minus:
                self.zoom_out()
            case Qt.Key.Key_Home:
                self.fit()
            case _other:
                super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.follows_window:
            self.reset_view()
        else:
            self.look(self._centre, self.middle, self.view.scale)
