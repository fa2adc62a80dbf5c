"""The controls under a video: play, the time, a slider, the sound, and who appears when."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtWidgets import QFrame, QSlider, QStyle, QWidget

from famgui.domain.photos import Photo
from famgui.domain.video import clock_text
from famgui.i18n import _
from famgui.ui.session import Session
from famgui.ui.viewer.appearances import NAMES_WIDTH, RIGHT_MARGIN, Appearances
from famgui.ui.viewer.bars import button_for
from famgui.ui.viewer.playback import Playback
from famgui.ui.widgets.layouts import hbox, vbox
from famgui.ui.widgets.text import label

HANDLE_RADIUS = 8  # the slider is this much longer than the lanes at each end
WHEEL_STEP_MS = 2000


class _Slider(QSlider):
    """A press puts the handle under the pointer, rather than a page nearer."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            along, length = round(event.position().x()) - HANDLE_RADIUS, self.width() - 2 * HANDLE_RADIUS
            self.setSliderPosition(QStyle.sliderValueFromPosition(0, self.maximum(), along, length))
        super().mousePressEvent(event)


class VideoBar(QFrame):
    def __init__(self, session: Session, playback: Playback, play: QAction, sound: QAction) -> None:
        super().__init__()
        self.setProperty("kind", "bar")
        self._playback, self._seconds = playback, 1.0
        self.clock, self.appearances = label(kind="muted"), Appearances(session)
        self.slider = _Slider(Qt.Orientation.Horizontal)
        self.slider.setSingleStep(WHEEL_STEP_MS)
        self.slider.setPageStep(3 * WHEEL_STEP_MS)
        self.slider.setAccessibleName(_("Time"))
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.slider.valueChanged.connect(lambda value: playback.seek(value / 1000))
        self.appearances.sought.connect(playback.seek)

        controls = hbox(
            _of_width(NAMES_WIDTH - HANDLE_RADIUS, button_for(play), self.clock),
            (self.slider, 1),
            _of_width(RIGHT_MARGIN - HANDLE_RADIUS, button_for(sound)),
            spacing=0,
        )
        vbox(controls, self.appearances, parent=self, margins=(12, 4, 8, 6), spacing=0)

    def describe(self, photo: Photo | None) -> None:
        if photo and photo.seconds:
            self._seconds = photo.seconds
            self.appearances.describe(self._playback.labels, photo.seconds)

    def follow(self, chosen: int | None) -> None:
        """Shows where playback has come to, and which face is chosen."""
        time = self._playback.time
        self.clock.setText(f"{clock_text(time)} / {clock_text(max(1, round(self._seconds)))}")
        self.appearances.point_at(time, chosen)
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setRange(0, round(1000 * self._seconds))
                self.slider.setValue(round(1000 * time))


def _of_width(width: int, *parts: QWidget) -> QWidget:
    holder = QWidget()
    holder.setFixedWidth(width)
    hbox(*parts, parent=holder, margins=0)
    return holder
