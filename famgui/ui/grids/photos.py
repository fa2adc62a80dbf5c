"""Photos, whole and in justified rows, under date headings."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent

from famgui.domain.photos import Photo, Timeline
from famgui.domain.video import clock_text
from famgui.i18n import _, counted, ngettext
from famgui.ui.grids import scrubber
from famgui.ui.grids.arrangement import Arrangement
from famgui.ui.grids.badges import BADGE, lower_corner, paint_badge, paint_pill, pill_area
from famgui.ui.grids.details import Details
from famgui.ui.grids.geometry import Geometry, Group, Spacing
from famgui.ui.grids.justified import JustifiedGeometry
from famgui.ui.grids.tiles import TileGrid
from famgui.ui.session import Session
from famgui.ui.widgets.portraits import fitted, paint_picture
from famgui.ui.widgets.zooming import WHEEL_NOTCH

RADIUS = 4


class PhotoGrid(TileGrid):
    def __init__(self, session: Session) -> None:
        super().__init__(session, Spacing(session.tile_size.side), _("Photos"))
        self.details: Details[Photo] = Details(session, self.viewport(), session.library.browse.photos)
        self._turned = 0
        self.has_left: Callable[[Photo], bool] = lambda _photo: False
        self.arrangement = Arrangement(Timeline([], []))
        self.unfolded: frozenset[int] = frozenset()  # bursts, by their first photo
        self.scrubber = scrubber.Scrubber(self)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # The scrubber stands in the right margin.
        self.setViewportMargins(0, 0, scrubber.WIDTH - self.spacing.margin, 0)
        self.opened.connect(self.view)
        session.tile_size.changed.connect(self.set_side)

    def set_timeline(self, timeline: Timeline) -> None:
        self.arrange(Arrangement(timeline))

    def arrange(self, arrangement: Arrangement) -> None:
        if arrangement is not self.arrangement:
            self.arrangement, self.scrubber.years = arrangement, arrangement.years
            self.set_items(arrangement.ids, arrangement.groups)
            self.scrubber.update()

    def geometry_for(self, groups: Sequence[Group], width: int) -> Geometry:
        if not groups:  # Qt may resize the view before there is an arrangement
            return super().geometry_for(groups, width)
        return JustifiedGeometry(groups, self.spacing, width, self.arrangement.shapes)

    def clear(self) -> None:
        self.set_timeline(Timeline([], []))

    def selected(self) -> tuple[int, ...]:
        """A folded burst stands for all of its photos."""
        tiles, folded = super().selected(), self.arrangement.folded
        if len(tiles) == len(self.ids):
            return tuple(self.arrangement.timeline.ids)
        return tuple(photo for tile in tiles for photo in folded.get(tile, (tile,))) if folded else tiles

    def index_of(self, item: int | None) -> int | None:
        return super().index_of(self.arrangement.folded_into.get(item or 0, item))

    def view(self, index: int, slideshow: bool = False) -> None:
        timeline = self.arrangement.timeline
        at, slides = timeline.ids.index(self.ids[index]), timeline.from_the_start().ids
        self.session.router.open_viewer(timeline.ids, at, slideshow=slideshow, as_slides=slides)

    def play(self) -> None:
        """A slideshow from the first photo in sight, or from the oldest unless the user has scrolled."""
        if self.offset:
            self.view(next(iter(self.on_screen()), 0), slideshow=True)
        else:
            self.session.router.open_viewer(self.arrangement.timeline.from_the_start().ids, 0, slideshow=True)

    def prepare(self, ids: list[int]) -> None:
        self.details.need(ids)

    def describe(self, item: int) -> Sequence[str]:
        if (photo := self.details.now(item)) is None:
            return ()
        lines = [photo.caption, photo.date and photo.date.text, photo.file_name]
        if photo.seconds is not None:
            lines.append(_("Video, {length}").format(length=clock_text(photo.seconds)))
        if photo.rating:
            lines.append(ngettext("{count} star", "{count} stars", photo.rating).format(count=photo.rating))
        if photo.versions > 1:
            lines.append(
                counted("The best of {count} version", "The best of {count} versions", photo.versions)
            )
        if first := self.arrangement.burst_of.get(item):
            hint = _("A burst of {count} photos. Click the number, or press E, to open or close it.")
            lines.append(hint.format(count=len(self.arrangement.bursts[first])))
        if photo.offline:
            lines.append(_("Offline: its drive is not connected"))
        return [line for line in lines if line]

    def paint_tile(self, painter: QPainter, index: int, area: QRect) -> None:
        item, picture = self.ids[index], QRectF(area)
        pixmap = self.session.thumbnails.get(item, self.viewport(), min(area.width(), area.height()))
        if pixmap:
            whole = fitted(pixmap.size(), picture)
            if whole.width() * whole.height() < 0.9 * area.width() * area.height():  # a panorama or a strip
                paint_picture(painter, picture, None, RADIUS)
                picture = whole
        photo = self.details.get(item)
        # One that has just left fades at once, as reading a long timeline again takes a moment.
        painter.setOpacity(0.2 if photo and self.has_left(photo) else 1.0)
        paint_picture(painter, picture, pixmap, RADIUS)
        painter.setOpacity(1.0)
        if photo:
            self._paint_signs(painter, area, photo)
        self.paint_choice(painter, index, area, RADIUS)

    def _paint_signs(self, painter: QPainter, area: QRect, photo: Photo) -> None:
        corner = lower_corner(area, right=False)
        for name, holds in (("heart", photo.favourite), ("power-plug-off-outline", photo.offline)):
            if holds:
                paint_badge(painter, corner, name)
                corner.translate(BADGE + 2, 0)
        if photo.seconds is not None:
            paint_pill(painter, area, "play", clock_text(photo.seconds), top=False)
        if photo.rating:
            above = area if photo.seconds is None else area.adjusted(0, 0, 0, -BADGE - 2)
            paint_pill(painter, above, "star", str(photo.rating), top=False)
        if first := self.arrangement.burst_of.get(photo.id):
            name = "image-multiple" if first in self.arrangement.folded else "arrow-collapse-horizontal"
            paint_pill(painter, area, name, str(len(self.arrangement.bursts[first])), top=True)
        elif photo.versions > 1:
            paint_pill(painter, area, "layers", str(photo.versions), top=True)

    def _toggle_burst(self, first: int) -> None:
        self.unfolded ^= {first}
        self.arrange(Arrangement(self.arrangement.timeline, self.unfolded))

    def _burst_at(self, position: QPoint) -> int | None:
        """The burst whose sign is there."""
        index = self.index_at(position)
        if index is not None and (first := self.arrangement.burst_of.get(self.ids[index])):
            sign = pill_area(self.area_of(index), str(len(self.arrangement.bursts[first])), top=True)
            return first if sign.contains(position) else None
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (
            first := self._burst_at(event.position().toPoint())
        ):
            self._toggle_burst(first)
        else:
            super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_E and self.current is not None:
            if first := self.arrangement.burst_of.get(self.ids[self.current]):
                self._toggle_burst(first)
        else:
            super().keyPressEvent(event)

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
