"""Photos under date headings."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent, QWheelEvent

from famgui.domain.photos import Photo, Timeline
from famgui.i18n import _
from famgui.ui.grids import scrubber
from famgui.ui.grids.badges import lower_corner, paint_badge
from famgui.ui.grids.dates import periods
from famgui.ui.grids.details import Details
from famgui.ui.grids.geometry import Group, Spacing
from famgui.ui.grids.tiles import TileGrid
from famgui.ui.session import Session
from famgui.ui.widgets.portraits import paint_picture
from famgui.ui.widgets.text import day_text, photo_count

RADIUS = 4
WHEEL_NOTCH = 120  # Qt's units


class PhotoGrid(TileGrid):
    def __init__(self, session: Session) -> None:
        super().__init__(session, Spacing(session.tile_size.side), _("Photos"))
        self._details: Details[Photo] = Details(session, self.viewport(), session.library.browse.photos)
        self._turned = 0
        self.scrubber = scrubber.Scrubber(self)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # The scrubber stands in the right margin.
        self.setViewportMargins(0, 0, scrubber.WIDTH - self.spacing.margin, 0)
        self.opened.connect(self._view)
        session.tile_size.changed.connect(self.set_side)

    def set_timeline(self, timeline: Timeline) -> None:
        found = periods(timeline.moments)
        self.scrubber.years = [period.year for period in found]
        self.set_items(
            timeline.ids, [Group(each.count, each.title, photo_count(each.count)) for each in found]
        )
        self.scrubber.update()

    def _view(self, index: int) -> None:
        self.session.router.open_viewer(self.ids, index)

    def prepare(self, ids: list[int]) -> None:
        self._details.need(ids)

    def describe(self, item: int) -> Sequence[str]:
        if (photo := self._details.now(item)) is None:
            return ()
        offline = _("Offline: its drive is not connected") if photo.offline else None
        lines = photo.caption, photo.taken and day_text(photo.taken), photo.path.name, offline
        return [line for line in lines if line]

    def paint_tile(self, painter: QPainter, index: int, area: QRect) -> None:
        item = self.ids[index]
        pixmap = self.session.thumbnails.get(item, self.viewport(), area.width())
        paint_picture(painter, QRectF(area), pixmap, RADIUS)
        if photo := self._details.get(item):
            if photo.favourite:
                paint_badge(painter, lower_corner(area, right=False), "heart")
            if photo.offline:
                paint_badge(painter, lower_corner(area, right=True), "power-plug-off-outline")
        self.paint_choice(painter, index, area, RADIUS)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scrubber.setGeometry(self.width() - scrubber.WIDTH, 0, scrubber.WIDTH, self.height())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._turned += event.angleDelta().y()  # a touchpad sends fractions of a notch
            notches = int(self._turned / WHEEL_NOTCH)
            self._turned -= notches * WHEEL_NOTCH
            self.session.tile_size.step(notches)
        else:
            super().wheelEvent(event)
