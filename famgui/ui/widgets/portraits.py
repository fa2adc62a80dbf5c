"""Round portraits and rounded pictures."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent, QPen, QPixmap, QTransform
from PySide6.QtWidgets import QAbstractButton, QWidget

from famgui.domain.box import Box
from famgui.domain.people import Person
from famgui.library.library import Library
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours, faded, role_colour
from famgui.ui.theme.icons import icon
from famgui.ui.widgets.text import person_tooltip

if TYPE_CHECKING:
    import numpy as np

SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
DASH_PERIOD = 4.6
ABOVE_CENTRE = 0.3  # of a tall picture's excess, the share cut from the top: heads are seldom low


def crop_start(shown: float, faces: Sequence[tuple[float, float]], share: float) -> float:
    """Where a crop begins along one side. All are fractions of that side, and `faces` are (start, size).

    It keeps as much face as fits, centred. Without faces, that `share` of the excess is cut from the start.
    """

    def kept(start: float) -> list[tuple[float, float]]:
        return [(at, size) for at, size in faces if at >= start and at + size <= start + shown]

    if not faces:
        return (1 - shown) * share
    best = max((kept(at) for at, _size in faces), key=lambda some: sum(size for _at, size in some))
    best = best or [max(faces, key=lambda face: face[1])]
    middle = (min(at for at, _size in best) + max(at + size for at, size in best)) / 2
    return max(0.0, min(1 - shown, middle - shown / 2))


def face_boxes(library: Library, photos: Sequence[int]) -> dict[int, list[Box]]:
    """For a worker thread."""
    boxes: dict[int, list[Box]] = {photo: [] for photo in photos}
    for face in library.browse.faces_in(photos):
        boxes[face.photo].append(face.box)
    return boxes


def paint_picture(
    painter: QPainter, area: QRectF, pixmap: QPixmap | None, radius: float, faces: Sequence[Box] = ()
) -> None:
    """Fills the area, cropping the picture as needed. A faint edge sets a white one off from the page."""
    brush = QBrush(colours.tile)
    if pixmap is not None:
        scale = max(area.width() / pixmap.width(), area.height() / pixmap.height())
        width, height = pixmap.width() * scale, pixmap.height() * scale
        left = width * crop_start(area.width() / width, [(box.left, box.width) for box in faces], 0.5)
        top = height * crop_start(
            area.height() / height, [(box.top, box.height) for box in faces], ABOVE_CENTRE
        )
        brush = QBrush(pixmap)  # unlike a clip, a brush has smooth edges
        brush.setTransform(QTransform(scale, 0, 0, scale, area.left() - round(left), area.top() - round(top)))
    painter.save()
    painter.setRenderHints(SMOOTH)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRoundedRect(area, radius, radius)
    if pixmap is not None:
        painter.setPen(faded(colours.text, 0.13))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(inset(area, 0.5), radius, radius)
    painter.restore()


def paint_portrait(
    painter: QPainter, area: QRectF, pixmap: QPixmap | None, person: Person | None = None
) -> None:
    """Someone with a role has a ring of its colour, which is dashed while the role is a guess."""
    if person and person.role:
        width = min(3.0, max(1.5, area.width() / 36))
        # Drawn at the size that it has on screen, which a zoomed view changes.
        scale = painter.deviceTransform().m11()
        side = max(1, round(area.width() * scale))
        ring = _ring(
            side, max(0.5, round(width * scale, 1)), role_colour(person.role).rgb(), not person.role_is_guess
        )
        painter.drawPixmap(area, ring, QRectF(ring.rect()))
        area = inset(area, width * 2)
    paint_picture(painter, area, pixmap, area.width() / 2)
    if pixmap is None:
        icon("account", colours.border).paint(painter, inset(area, area.width() / 6).toRect())


@lru_cache(maxsize=64)
def _ring(side: int, width: float, colour: int, solid: bool) -> QPixmap:
    """Kept, since dashes took longer to draw than all else on a page of friends."""
    pen = QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap)
    if not solid:
        around = math.pi * (side - width) / width  # a dash pattern counts in widths of the pen
        pen.setDashPattern([around / max(1, round(around / DASH_PERIOD)) / 2] * 2)
    ring = QPixmap(side, side)
    ring.fill(Qt.GlobalColor.transparent)
    with QPainter(ring) as painter:
        painter.setRenderHints(SMOOTH)
        painter.setPen(pen)
        painter.drawEllipse(inset(QRectF(ring.rect()), width / 2))
    return ring


def inset(area: QRectF, by: float) -> QRectF:
    return area.adjusted(by, by, -by, -by)


def fitted(size: QSize, room: QRectF) -> QRectF:
    """The largest area of that shape in the middle of the room."""
    area = QRectF(room.topLeft(), QSizeF(size).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
    area.moveCenter(room.center())
    return area


def to_image(pixels: "np.ndarray") -> QImage:
    """From (height, width, 3) 8-bit RGB, in the format that Qt paints fastest."""
    height, width = pixels.shape[:2]
    packed = pixels.tobytes()
    image = QImage(packed, width, height, 3 * width, QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)


def box_in(picture: QRectF, box: Box) -> QRectF:
    """Where a box lies on a picture that is drawn there."""
    width, height = picture.width(), picture.height()
    return QRectF(box.left * width, box.top * height, box.width * width, box.height * height).translated(
        picture.topLeft()
    )


class Portrait(QAbstractButton):
    def __init__(self, session: Session, side: int) -> None:
        super().__init__()
        self._session, self._side = session, side
        self.person: Person | None = None
        self._face: int | None = None
        self.setFixedSize(side, side)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def set_person(self, person: Person | None) -> None:
        self.person = person
        self.setToolTip(person_tooltip(person) if person else "")
        self.setAccessibleName(person.label if person else "")
        self.set_face(person.cover if person else None)

    def set_face(self, face: int | None) -> None:
        self._face = face
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        pixmap = self._session.portraits.get(self._face, self, self._side)
        with QPainter(self) as painter:
            paint_portrait(painter, QRectF(self.rect()), pixmap, self.person)


class Cover(QWidget):
    """A photo cropped to a small square. It takes no room while there is none."""

    def __init__(self, session: Session, side: int) -> None:
        super().__init__()
        self._session = session
        self._faces: dict[int, list[Box]] = {}  # of the one photo
        self.setFixedSize(side, side)

    def set_photo(self, photo: int | None) -> None:
        self.setVisible(photo is not None)
        self._session.reader.read(
            self, partial(face_boxes, self._session.library, [photo] if photo else []), self._show
        )

    def _show(self, faces: dict[int, list[Box]]) -> None:
        self._faces = faces
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for photo, faces in self._faces.items():
                pixmap = self._session.thumbnails.get(photo, self, self.width())
                paint_picture(painter, QRectF(self.rect()), pixmap, 8, faces)


class PersonChip(QAbstractButton):
    """A pill with someone's portrait and name."""

    HEIGHT, WIDEST_NAME = 34, 190

    def __init__(self, session: Session, person: Person, note: str = "", title: str = "") -> None:
        super().__init__()
        self._session, self.person, self._note = session, person, note and f" · {note}"
        self.ground = colours.panel
        self._name = self.fontMetrics().elidedText(
            title or person.label, Qt.TextElideMode.ElideRight, self.WIDEST_NAME
        )
        self.setToolTip(person_tooltip(person))
        self.setAccessibleName((title or person.label) + self._note)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedSize(self.sizeHint())

    def sizeHint(self) -> QSize:
        words = self.fontMetrics().horizontalAdvance(self._name + self._note)
        return QSize(self.HEIGHT + words + 18, self.HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        area, side = QRectF(self.rect()), self.HEIGHT - 6
        resting = colours.hover if self.underMouse() else self.ground
        pixmap = self._session.portraits.get(self.person.cover, self, side)
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.setBrush(faded(colours.accent, 0.17) if self.isChecked() else resting)
            painter.setPen(colours.accent if self.isChecked() or self.hasFocus() else resting)
            painter.drawRoundedRect(inset(area, 0.5), self.HEIGHT / 2, self.HEIGHT / 2)
            paint_portrait(painter, QRectF(3, 3, side, side), pixmap, self.person)
            area.setLeft(self.HEIGHT + 4)
            for words, colour in ((self._name, colours.text), (self._note, colours.muted)):
                painter.setPen(colour)
                painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, words)
                area.setLeft(area.left() + self.fontMetrics().horizontalAdvance(words))
