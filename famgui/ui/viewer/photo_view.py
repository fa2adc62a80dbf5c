"""Shows one photo with its labels: the thumbnail at once, then sharp."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import QHideEvent, QImage, QPainter, QPainterPath, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy

from famgui.domain.box import Box
from famgui.domain.photos import Photo
from famgui.i18n import _
from famgui.ui.grids.badges import SHADE
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.viewer import label_layout
from famgui.ui.viewer.labels import FaceLabel
from famgui.ui.viewer.pictures import PictureRequest, Pictures
from famgui.ui.widgets.portraits import SMOOTH, box_in, inset
from famgui.ui.widgets.zooming import ZoomingView

THUMBNAIL_SIDE = 400
ZOOMED_SIDE = 6144  # pixels; a picture of this size takes about 110 MB
RESIZE_PAUSE_MS = 120
LARGEST_FIT = 3.0  # points on screen a pixel; a small scan is enlarged only this far, as it blurs


class Placed(NamedTuple):
    label: FaceLabel
    box: QRectF
    area: QRectF | None  # of the label, where it has room


class PhotoView(ZoomingView):
    """The scene is the photo, in its own pixels."""

    extent: complex = 1 + 1j
    largest_scale = 0.0  # so that it stays fitted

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
        self.backdrop = colours.backdrop
        self._neighbours: Sequence[int] = ()
        self._time: float | None = None
        self._placed: list[Placed] | None = None
        self._resized = QTimer(self, singleShot=True, interval=RESIZE_PAUSE_MS)
        self._resized.timeout.connect(self._request_pictures)
        self.view_changed.connect(self._follow_view)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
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
        size = complex(photo.width, photo.height) if photo else 1 + 1j
        same = photo and self.photo and photo.id == self.photo.id and size == self.extent
        if same and photo != self.photo:
            self.pictures.retry()  # its drive may be back
        self.photo, self.labels, self._neighbours, self._time = photo, labels, neighbours, time
        self.setAccessibleDescription(", ".join(label.name for label in labels))
        if same:
            self.update()
            self.view_changed.emit()
        else:
            self.extent = size
            self._resized.stop()  # another photo does not wait for a resize to settle
            self.fit()

    def show_moving(self, frame: QImage | None, labels: Sequence[FaceLabel] | None = None) -> None:
        self.moving = frame
        if labels is not None:
            self.labels, self._placed = labels, None
        self.update()

    def scale_limits(self) -> tuple[float, float]:
        fitted = min(
            self._room.width() / self.extent.real, self._room.height() / self.extent.imag, LARGEST_FIT
        )
        return fitted, max(fitted, self.largest_scale)

    def fit(self) -> None:
        self.zoom(0)

    @property
    def is_zoomed(self) -> bool:
        return not self.follows_window

    @property
    def picture_area(self) -> QRectF:
        return QRectF(self.view.to_screen(0), self.view.to_screen(self.extent))

    def rect_of(self, box: Box) -> QRectF:
        return box_in(self.picture_area, box)

    def _follow_view(self) -> None:
        self.follows_window, self._placed = math.isclose(self.view.scale, self.scale_limits()[0]), None
        if not self._resized.isActive():
            self._request_pictures()

    @property
    def placed(self) -> list[Placed]:
        if self._placed is None:
            # Labels of known people are placed first, and of those the largest faces'.
            labels = sorted(self.labels, key=lambda label: (label.person is None, -label.face.box.area))
            boxes = [self.rect_of(label.face.box) for label in labels]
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

    def _request_pictures(self) -> None:
        requests = []
        if self.photo and self.isVisible():
            room = (self._room * self.devicePixelRatioF()).toSize()
            requests = [PictureRequest(self.photo.id, room.width(), room.height(), self._time)]
            requests += [PictureRequest(photo, room.width(), room.height()) for photo in self._neighbours]
            if self.is_zoomed:
                requests.insert(1, PictureRequest(self.photo.id, ZOOMED_SIDE, ZOOMED_SIDE, self._time))
        self.pictures.want(requests)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.isVisible() and self.photo:
            self._resized.start()
        super().resizeEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        self._request_pictures()

    def hideEvent(self, event: QHideEvent) -> None:
        self._request_pictures()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.fillRect(self.rect(), self.backdrop)
            if self.photo:
                self._paint_picture(painter, self.photo)
                # A Live Photo's faces are those of its still.
                if self.moving is None or self.photo.kind == "video":
                    self._paint_labels(painter)
            self.paint_over(painter)

    def paint_over(self, painter: QPainter) -> None:
        """Whatever lies above the picture and its labels."""

    def dim_around(self, painter: QPainter, box: QRectF) -> None:
        around = QPainterPath()
        around.addRect(self.picture_area)
        around.addRoundedRect(box, 8, 8)
        painter.fillPath(around, SHADE)

    def _paint_picture(self, painter: QPainter, photo: Photo) -> None:
        area, density = self.picture_area, self.devicePixelRatioF()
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
