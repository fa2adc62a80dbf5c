"""A surface of portraits that zooms and pans, as the graph and the family tree do.

Points of the scene are complex numbers, with y growing downwards.
"""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QNativeGestureEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from famgui.i18n import _
from famgui.ui.widgets.buttons import tool_button

ZOOM_STEP = 1.3
ARRIVAL_MS = 70
PORTRAIT_SIDES = (48, 96, 192)  # few, so that zooming seldom loads them again
ARROWS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -1j, Qt.Key.Key_Down: 1j}


def portrait_side(width: float) -> int:
    return next((side for side in PORTRAIT_SIDES if side >= width), PORTRAIT_SIDES[-1])


def nearest_towards(offsets: dict[int, complex], direction: complex) -> int | None:
    """The key of the nearest offset that way, where straight ahead counts as nearer than off to a side."""
    turned = {key: offset / direction for key, offset in offsets.items()}
    ahead = {key: way.real + 2 * abs(way.imag) for key, way in turned.items() if way.real > 0.1}
    return min(ahead, key=ahead.__getitem__, default=None)


class Viewpoint(NamedTuple):
    scale: float = 1.0  # pixels a unit of the scene
    origin: complex = 0j  # where the scene's zero is on the screen

    def to_screen(self, point: complex) -> QPointF:
        point = self.origin + self.scale * point
        return QPointF(point.real, point.imag)

    def to_scene(self, point: QPointF) -> complex:
        return (complex(point.x(), point.y()) - self.origin) / self.scale


class _PortraitWatcher(QWidget):
    """Repaints the canvas once for several portraits: they load a few at a time, and a repaint draws all."""

    def __init__(self, canvas: QWidget) -> None:
        super().__init__(canvas)
        self.hide()
        self.timer = QTimer(self, interval=ARRIVAL_MS, singleShot=True)
        self.timer.timeout.connect(canvas.update)

    def update(self, *_area: object) -> None:
        if not self.timer.isActive():
            self.timer.start()


class ZoomingCanvas(QWidget):
    resized = Signal()

    def __init__(self, smallest: float, largest: float) -> None:
        super().__init__()
        self.view = Viewpoint()
        self.follows_window = True  # until the user looks somewhere themselves
        self.portrait_watcher = _PortraitWatcher(self)
        self._smallest, self._largest = smallest, largest
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def middle(self) -> QPointF:
        return QRectF(self.rect()).center()

    def fit(self) -> None:
        """Shows everything."""
        raise NotImplementedError

    def reset_view(self) -> None:
        self.fit()

    def look(self, point: complex, at: QPointF, scale: float) -> None:
        """Puts that point of the scene there on the screen."""
        scale = min(max(scale, self._smallest), self._largest)
        self.view = Viewpoint(scale, complex(at.x(), at.y()) - scale * point)
        self.follows_window = False
        self.update()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        about = self.middle if about is None else about
        self.look(self.view.to_scene(about), about, self.view.scale * factor)

    def zoom_buttons(self) -> list[QWidget]:
        return [
            tool_button("minus", _("Zoom out"), lambda: self.zoom(1 / ZOOM_STEP)),
            tool_button("fit-to-screen-outline", _("Show Everyone"), self.fit),
            tool_button("plus", _("Zoom in"), lambda: self.zoom(ZOOM_STEP)),
        ]

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.follows_window:
            self.reset_view()
        self.resized.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel zooms. Two fingers on a touchpad pan, or zoom with Ctrl."""
        is_touchpad = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if is_touchpad and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.look(self.view.to_scene(QPointF()), QPointF(event.pixelDelta()), self.view.scale)
        else:
            self.zoom(ZOOM_STEP ** (event.angleDelta().y() / 180), event.position())

    def event(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom(1 + event.value(), event.position())
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.key():
            case Qt.Key.Key_Plus | Qt.Key.Key_Equal:
                self.zoom(ZOOM_STEP)
            case Qt.Key.Key_Minus:
                self.zoom(1 / ZOOM_STEP)
            case Qt.Key.Key_Home:
                self.fit()
            case _other:
                super().keyPressEvent(event)
