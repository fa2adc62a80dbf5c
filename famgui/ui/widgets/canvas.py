"""What the graph and the family tree share: a surface of portraits, with a bar beneath it."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPixmap, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from famgui.domain.people import Person
from famgui.i18n import _
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import tool_button
from famgui.ui.widgets.layouts import hbox, vbox
from famgui.ui.widgets.page import MARGIN
from famgui.ui.widgets.zooming import ZoomingView

REPAINT_AFTER_MS = 70
PORTRAIT_SIDES = (48, 96, 192)  # few, so that zooming seldom loads them again


def nearest_towards(offsets: dict[int, complex], direction: complex) -> int | None:
    """The key of the nearest offset that way, where straight ahead counts as nearer than off to a side."""
    turned = {key: offset / direction for key, offset in offsets.items()}
    ahead = {key: way.real + 2 * abs(way.imag) for key, way in turned.items() if way.real > 0.1}
    return min(ahead, key=ahead.__getitem__, default=None)


class _PortraitWatcher(QWidget):
    """Repaints the canvas once for several portraits: they load a few at a time, and a repaint draws all."""

    def __init__(self, canvas: QWidget) -> None:
        super().__init__(canvas)
        self.hide()
        self.timer = QTimer(self, interval=REPAINT_AFTER_MS, singleShot=True)
        self.timer.timeout.connect(canvas.update)

    def update(self, *_area: object) -> None:
        if not self.timer.isActive():
            self.timer.start()


class PortraitCanvas(ZoomingView):
    chosen_changed = Signal()
    dropped = Signal(int, int)  # a person on another
    resized = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._watcher = session, _PortraitWatcher(self)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def portrait_of(self, person: Person, width: float) -> QPixmap | None:
        side = next((side for side in PORTRAIT_SIDES if side >= width), PORTRAIT_SIDES[-1])
        return self._session.portraits.get(person.cover, self._watcher, side)

    def with_bar(self, wide: QWidget, *tools: QWidget) -> QWidget:
        """The canvas over a bar that has those parts, and then the buttons that zoom."""
        foot = QFrame()
        foot.setProperty("kind", "bar")
        hbox(
            (wide, 1),
            *tools,
            tool_button("minus", _("Zoom out"), self.zoom_out),
            tool_button("fit-to-screen-outline", _("Show Everyone"), self.fit),
            tool_button("plus", _("Zoom in"), self.zoom_in),
            parent=foot,
            margins=(MARGIN, 6, MARGIN, 6),
            spacing=2,
        )
        whole = QWidget()
        vbox((self, 1), foot, parent=whole, margins=0, spacing=0)
        whole.setFocusProxy(self)
        return whole

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()
