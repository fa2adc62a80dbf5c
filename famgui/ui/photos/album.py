"""An album, in the order that the user gave it."""

from functools import partial

from PySide6.QtCore import QPoint, QRect, QRectF
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent, QPainter

from famgui.domain.reports import Change
from famgui.i18n import _
from famgui.ui.editing import albums
from famgui.ui.grids.arrangement import Arrangement
from famgui.ui.grids.controls import GridOrEmpty, SelectionBar, SizeSlider, turn_button
from famgui.ui.grids.photos import PhotoGrid
from famgui.ui.routes import AlbumRoute, Route, Section
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.widgets.buttons import below, button, popup_menu, tool_button
from famgui.ui.widgets.drags import unpack
from famgui.ui.widgets.page import Page
from famgui.ui.widgets.portraits import Cover
from famgui.ui.widgets.text import photo_count


class AlbumGrid(PhotoGrid):
    """Photos are dragged to a new position."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.album = 0
        self._gap: tuple[int, bool] | None = None  # the tile under a drag, and whether after it
        self.setAcceptDrops(True)

    def _gap_at(self, position: QPoint) -> tuple[int, bool] | None:
        """Beside the tile that is nearest in its row, or else at the end."""
        row = self.tiles.within(QRect(0, position.y() + self.offset, self.width(), self.spacing.gap + 1))
        index = min(row, key=lambda each: abs(self.area_of(each).center().x() - position.x()), default=None)
        if index is None:
            return (len(self.ids) - 1, True) if self.ids else None
        return index, position.x() > self.area_of(index).center().x()

    def _mark(self, gap: tuple[int, bool] | None) -> None:
        self._gap = gap
        self.viewport().update()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dragged = unpack(event.mimeData())
        event.setAccepted(dragged is not None and dragged.album == self.album)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self.scroll_for_drag(event.position().toPoint())
        self._mark(self._gap_at(event.position().toPoint()))

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._mark(None)

    def dropEvent(self, event: QDropEvent) -> None:
        self._mark(None)
        if (gap := self._gap_at(event.position().toPoint())) and (dragged := unpack(event.mimeData())):
            moving = set(dragged.photos)
            before = next((photo for photo in self.ids[sum(gap) :] if photo not in moving), None)
            move = partial(self.session.library.correct.move_in_album, self.album, dragged.photos, before)
            self.session.editor.correct(move, toast=False)
            event.acceptProposedAction()

    def paint_over(self, painter: QPainter) -> None:
        super().paint_over(painter)
        if self._gap and self._gap[0] < len(self.ids):
            area = self.area_of(self._gap[0])
            left = area.right() + 1 if self._gap[1] else area.left() - self.spacing.gap
            painter.fillRect(QRectF(left, area.top(), self.spacing.gap, area.height()), colours.accent)


class AlbumPage(Page):
    watches = Change.ALBUMS | Change.PHOTOS

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Album"))
        self.route, self.grid, self.cover = AlbumRoute(0), AlbumGrid(session), Cover(session, 48)
        self.content = GridOrEmpty(self.grid)
        self.content.empty.add_button(button(_("Choose Photos"), partial(session.router.go, Section.PHOTOS)))
        bar = SelectionBar(self.grid)
        bar.add(_("Use as Cover"), "image-frame", "album_cover", lambda count: count == 1)
        bar.add(_("Remove"), "image-remove", "remove_from_album")
        self._more = tool_button("dots-horizontal", _("More about this album"), self._show_menu)
        self.grid.turn_wanted.connect(self._turn)
        self._controls = (
            turn_button(self._turn),
            tool_button("play-box-outline", _("Slideshow"), lambda: self.grid.view(0, slideshow=True)),
            tool_button("export-variant", _("Export this album"), lambda: session.commands.do("export")),
            SizeSlider(session),
        )
        self.header.add_picture(self.cover)
        for control in (bar, *self._controls, self._more):
            self.header.add(control)
        self.grid.selection_changed.connect(self._update_controls)
        self.body.addWidget(self.content, 1)
        self.setFocusProxy(self.grid)

    def present(self, route: Route) -> None:
        if isinstance(route, AlbumRoute) and route != self.route:
            self.route, self.grid.album = route, route.album
            self.grid.clear()
            self.content.show_grid()
            self.invalidate()

    def selection(self) -> Selection:
        title = self.header.title.text()
        return Selection(
            photos=self.grid.selected(), query=self.route.query, title=title, album=self.route.album
        )

    def refresh(self) -> None:
        if album := self.session.state.albums.get(self.route.album):
            hint = " · " + _("Drag photos to change their order") if album.photos > 1 else ""
            self.header.set_title(album.title, photo_count(album.photos) + hint)
            self.cover.set_photo(album.cover)
        timeline = partial(self.session.library.browse.timeline, self.route.query)
        self.session.reader.read(self, lambda: Arrangement(timeline()), self._show)

    def _show(self, arrangement: Arrangement) -> None:
        self.grid.arrange(arrangement)
        advice = _(
            "Select photos anywhere, and drag them onto the album in the sidebar or choose Add to Album."
        )
        self.content.unless_empty("image-album", _("This album is empty"), advice)
        self._update_controls()

    def _update_controls(self) -> None:
        for control in self._controls:
            control.setVisible(bool(self.grid.ids) and not self.grid.chosen)
        self._more.setVisible(not self.grid.chosen)

    def _turn(self) -> None:
        """An album's order is its own, so this is a correction, which exports follow."""
        if self.grid.ids:
            turn = partial(
                self.session.library.correct.move_in_album, self.route.album, self.grid.ids[::-1], None
            )
            self.session.editor.correct(turn, text=_("Reversed the album’s order"))

    def _show_menu(self) -> None:
        album = self.session.state.albums[self.route.album]
        popup_menu(self, albums.offers(self.session, self.window(), album)).popup(below(self._more))
