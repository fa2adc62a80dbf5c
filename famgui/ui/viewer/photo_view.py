"""Shows one photo with its labels: the thumbnail at once, then sharp."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSizeF, QTimer, Signal
from PySide6.QtGui import QHideEvent, QImage, QPainter, QPainterPath, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from famgui.domain.photos import Photo
from famgui.i18n import _
from famgui.ui.grids.badges import SHADE
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.viewer import label_layout
from famgui.ui.viewer.framing import Framing
from famgui.ui.viewer.labels import FaceLabel
from famgui.ui.viewer.pictures import Pictures, Wish
from famgui.ui.widgets.portraits import SMOOTH, inset

THUMBNAIL_SIDE = 400
ZOOMED_SIDE = 6144  # pixels; a picture of this size takes about 110 MB
RESIZE_PAUSE_MS = 120


class Placed(NamedTuple):
    label: FaceLabel
    box: QRectF
    area: QRectF | None  # of the label, where it has room


class PhotoView(QWidget):
    framed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.pictures = Pictures(session, self)
        self.pictures.arrived.connect(self.update)
        self.photo: Photo | None = None
        self.labels: Sequence[FaceLabel] = ()
        self.moving: QImage | None = None  # a video's frame, which is shown in the photo's place
        self.labelled = True
        self.lit: set[int | None] = set()  # faces that stand out, and are labelled whatever else is
        self.framing = Framing(QSizeF(1, 1), QSizeF(1, 1))
        self.backdrop = colours.backdrop
        self._neighbours: Sequence[int] = ()
        self._time: float | None = None
        self._placed: list[Placed] | None = None
        self._resized = QTimer(self, singleShot=True, interval=RESIZE_PAUSE_MS)
        self._resized.timeout.connect(self._wish)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName(_("Photo"))

    def present(
        self,
        photo: Photo | None,
        labels: Sequence[FaceLabel],
        neighbours: Sequence[int] = (),
        time: float | None = None,
    ) -> None:
        """The same photo again keeps its zoom. `time` picks a video's frame in place of its poster."""
        size = QSizeF(photo.width, photo.height) if photo else QSizeF(1, 1)
        same = photo and self.photo and photo.id == self.photo.id and size == self.framing.picture
        if same and photo != self.photo:
            self.pictures.retry()  # its drive may be back
        self.photo, self.labels, self._neighbours, self._time = photo, labels, neighbours, time
        self.setAccessibleDescription(", ".join(label.name for label in labels))
        self.frame(self.framing if same else Framing(size, self._room))

    def show_moving(self, frame: QImage | None, labels: Sequence[FaceLabel] | None = None) -> None:
        self.moving = frame
        if labels is not None:
            self.labels, self._placed = labels, None
        self.update()

    def frame(self, framing: Framing) -> None:
        self.framing, self._placed = framing, None
        if not self._resized.isActive():
            self._wish()
        self.update()
        self.framed.emit()

    @property
    def placed(self) -> list[Placed]:
        if self._placed is None:
            # The known choose their spots first, and of them the nearest.
            labels = sorted(self.labels, key=lambda label: (label.person is None, -label.face.box.area))
            boxes = [self.framing.rect_of(label.face.box) for label in labels]
            sizes = [
                label.size if label.is_prominent(box) else None
                for label, box in zip(labels, boxes, strict=True)
            ]
            self._placed = list(map(Placed, labels, boxes, label_layout.arrange(boxes, sizes, self._bounds)))
        return self._placed

    def area_of(self, placed: Placed) -> QRectF:
        return placed.area or label_layout.beneath(placed.box, placed.label.size, self._bounds)

    @property
    def _room(self) -> QSizeF:
        return QSizeF(self.size()).expandedTo(QSizeF(1, 1))

    @property
    def _bounds(self) -> QRectF:
        return inset(QRectF(self.rect()), 4)

    def _wish(self) -> None:
        wishes = []
        if self.photo and self.isVisible():
            room = (self._room * self.devicePixelRatioF()).toSize()
            wishes = [Wish(self.photo.id, room.width(), room.height(), self._time)]
            wishes += [Wish(photo, room.width(), room.height()) for photo in self._neighbours]
            if self.framing.zoom > 1:
                wishes.insert(1, Wish(self.photo.id, ZOOMED_SIDE, ZOOMED_SIDE, self._time))
        self.pictures.want(wishes)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.isVisible() and self.photo:
            self._resized.start()
        self.frame(replace(self.framing, view=self._room))

    def showEvent(self, event: QShowEvent) -> None:
        self._wish()

    def hideEvent(self, event: QHideEvent) -> None:
        self._wish()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.fillRect(self.rect(), self.backdrop)
            if self.photo:
                self._paint_picture(painter, self.photo)
                if (
                    self.moving is None or self.photo.kind == "video"
                ):  # a Live Photo's faces are those of its still
                    self._paint_labels(painter)
            self.paint_over(painter)

    def paint_over(self, painter: QPainter) -> None:
        """Whatever lies above the picture and its labels."""

    def dim_around(self, painter: QPainter, box: QRectF) -> None:
        around = QPainterPath()
        around.addRect(self.framing.rect)
        around.addRoundedRect(box, 8, 8)
        painter.fillPath(around, SHADE)

    def _paint_picture(self, painter: QPainter, photo: Photo) -> None:
        area, density = self.framing.rect, self.devicePixelRatioF()
        if self.moving is not None:
            painter.drawImage(area, self.moving)
        elif image := self.pictures.best(photo.id, area.width() * density, self._time):
            if abs(image.width() - area.width() * density) <= 2:  # pixel for pixel, or it would blur
                area = QRectF(
                    (area.topLeft() * density).toPoint().toPointF() / density,
                    image.size().toSizeF() / density,
                )
            painter.drawImage(area, image)
        elif self._time is None and (
            thumbnail := self._session.thumbnails.get(photo.id, self, THUMBNAIL_SIDE)
        ):
            painter.drawPixmap(area, thumbnail, QRectF(thumbnail.rect()))
        else:
            painter.fillRect(area, colours.tile)

    def _paint_labels(self, painter: QPainter) -> None:
        shown = [(placed, placed.label.face.id in self.lit) for placed in self.placed]
        shown = [
            (placed, lit) for placed, lit in shown if lit or (self.labelled and not placed.label.is_stranger)
        ]
        for placed, lit in shown:
            placed.label.paint_box(painter, placed.box, lit)
        for placed, lit in sorted(shown, key=lambda pair: pair[1]):
            if placed.area or (lit and placed.box.intersects(self._bounds)):
                placed.label.paint(painter, self.area_of(placed), placed.box, lit)
