"""Pictures side by side that pan and zoom as one."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen

from famgui.domain.box import Box
from famgui.domain.people import Face
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.viewer.photo_view import PhotoView
from famgui.ui.widgets.portraits import inset

FACE_SHARE = 0.5  # of the pane's shorter side that a face fills when it is zoomed onto
PLAIN_ZOOM = 3.0  # where there is no face
FRAME = 3


def counterpart(face: Face, among: Sequence[Face]) -> Box:
    """The same person in another picture; else whoever unknown is in that spot; else the spot itself."""
    same = (each for each in among if face.person and each.person == face.person)
    there = (each for each in among if not (each.person and face.person) and each.box.overlap(face.box) > 0)
    nearest = max(there, key=lambda each: each.box.overlap(face.box), default=face)
    return next(same, nearest).box


class Pane(PhotoView):
    """Its view is told relative to its `subject`, so that faces of other sizes and in other spots line up."""

    largest_scale = 8.0
    pressed_on = Signal()
    face_clicked = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.faces: Sequence[Face] = ()
        self.subject: Box | None = None  # None for the whole picture
        self.is_current = False
        self.labelled = False
        self.setMinimumSize(200, 150)

    def _reference(self) -> tuple[complex, float]:
        """The subject's centre in the scene, and the scale at which it is shown."""
        if self.subject is None:
            return self.extent / 2, self.scale_limits()[0]
        across, down = self.subject.centre
        side = max(self.subject.width * self.extent.real, self.subject.height * self.extent.imag, 1)
        centre = complex(across * self.extent.real, down * self.extent.imag)
        return centre, FACE_SHARE * min(self.width(), self.height()) / side

    def show_subject(self, subject: Box | None, zoom: float = 1.0) -> None:
        self.subject = subject
        centre, scale = self._reference()
        self.look(centre, self.middle, zoom * scale)

    def follow(self, other: "Pane") -> None:
        if not other.is_zoomed:
            self.show_subject(None)
            return
        (ours, our_scale), (theirs, their_scale) = self._reference(), other._reference()
        offset = (other.view.to_scene(other.middle) - theirs) * their_scale / our_scale
        self.look(ours + offset, self.middle, our_scale * other.view.scale / their_scale)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pressed_on.emit()
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        under = (face for face in self.faces if self.rect_of(face.box).contains(event.position()))
        self.face_clicked.emit(next(under, None))

    def paint_over(self, painter: QPainter) -> None:
        if self.photo and self.photo.archived:
            painter.setOpacity(0.65)
            painter.fillRect(self.rect(), self.backdrop)
            painter.setOpacity(1)
        if self.is_current:
            painter.setPen(QPen(colours.accent, FRAME))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(inset(QRectF(self.rect()), FRAME / 2))
