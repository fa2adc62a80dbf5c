"""The list down the left of the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import (
    QPointF,
    QRect,
    QRectF,
    QSize,
    Qt,
    QTimer,
    QUrl,
    Signal,
)
from PySide6.QtGui import (
    QContextMenuEvent,
    QDesktopServices,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QFontMetrics,
    QKeyEvent,
    QMouseEvent,
    QPainter,
)
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from famgui.domain.reports import Change
from famgui.i18n import _
from famgui.ui.editing import albums, photos
from famgui.ui.editing.command import Target
from famgui.ui.editing.erasing import remove_folder
from famgui.ui.grids.model import Index
from famgui.ui.routes import Route, SearchRoute, Section
from famgui.ui.session import Session
from famgui.ui.session.pixmaps import Pixmaps
from famgui.ui.shell.entries import SidebarContents, SidebarEntry, entries
from famgui.ui.theme.colours import colours, faded
from famgui.ui.theme.fonts import font
from famgui.ui.theme.icons import icon
from famgui.ui.widgets.buttons import MenuEntry, popup_menu
from famgui.ui.widgets.drags import unpack
from famgui.ui.widgets.portraits import paint_picture
from famgui.ui.widgets.text import paint_text, tooltip

ROW_HEIGHT, HEADING_HEIGHT, INDENT, CHEVRON = 30, 34, 14, 26
READ_AFTER_MS = 250  # the page reads first; counts can wait
MARKS: dict[object, Callable[[Target, bool], None]] = {
    Section.FAVOURITES: photos.favourite,
    Section.ARCHIVE: photos.archive,
}
MIDDLE = Qt.AlignmentFlag.AlignVCenter


class _SidebarRows(QStyledItemDelegate):
    def __init__(self, sidebar: "Sidebar", thumbnails: Pixmaps) -> None:
        super().__init__(sidebar)
        self._sidebar, self._thumbnails = sidebar, thumbnails

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, ROW_HEIGHT if self._sidebar.entries[index.row()].icon_name else HEADING_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, area = self._sidebar.entries[index.row()], option.rect.adjusted(0, 1, 0, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if entry.icon_name:
            self._paint_row(painter, area, entry, option.state)
        else:
            self._paint_heading(painter, area.adjusted(10, 10, -8, 0), entry, option.state)
        painter.restore()

    def _paint_heading(
        self, painter: QPainter, area: QRect, entry: SidebarEntry, state: QStyle.StateFlag
    ) -> None:
        focused = self._sidebar.hasFocus() and state & QStyle.StateFlag.State_HasFocus
        painter.setFont(font(0.88, bold=True))
        painter.setPen(colours.accent if focused else colours.muted)
        painter.drawText(area, MIDDLE, entry.text)
        after = area.left() + painter.fontMetrics().horizontalAdvance(entry.text) + 2
        if focused or state & QStyle.StateFlag.State_MouseOver or not entry.unfolded:
            chevron = icon("chevron-down" if entry.unfolded else "chevron-right", colours.muted)
            chevron.paint(painter, QRect(after, area.center().y() - 7, 16, 16))
        if entry.command:
            icon("plus", colours.muted).paint(
                painter, QRect(area.right() - 14, area.center().y() - 8, 18, 18)
            )

    def _paint_row(
        self, painter: QPainter, area: QRect, entry: SidebarEntry, state: QStyle.StateFlag
    ) -> None:
        here = entry.route is not None and entry.route == self._sidebar.route
        focused = self._sidebar.hasFocus() and state & QStyle.StateFlag.State_HasFocus
        is_outlined = focused or entry is self._sidebar.drop_target
        if here or is_outlined or state & QStyle.StateFlag.State_MouseOver:
            painter.setPen(colours.accent if is_outlined else faded(colours.accent, 0))
            painter.setBrush(faded(colours.accent, 0.17) if here else colours.hover)
            painter.drawRoundedRect(area.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        area = area.adjusted(10 + INDENT * entry.depth, 0, -8, 0)
        sign = QRect(area.left(), area.center().y() - 9, 20, 20)
        if cover := self._thumbnails.get(entry.album and entry.album.cover, self._sidebar.viewport(), 20):
            paint_picture(painter, QRectF(sign), cover, 4)
        else:
            icon(entry.icon_name, colours.accent if here else colours.muted).paint(painter, sign)
        area.setLeft(area.left() + 30)
        if entry.unfolded is not None:
            chevron = icon("chevron-down" if entry.unfolded else "chevron-right", colours.muted)
            chevron.paint(painter, QRect(area.right() - 14, area.center().y() - 8, 18, 18))
            area.setRight(area.right() - 18)
        if entry.note:
            painter.setFont(font(0.88))
            painter.setPen(colours.warning if entry.folder else colours.muted)
            painter.drawText(area, MIDDLE | Qt.AlignmentFlag.AlignRight, entry.note)
            area.setRight(area.right() - painter.fontMetrics().horizontalAdvance(entry.note) - 6)
        paint_text(painter, area, entry.text, colours.text if entry.route else colours.muted, font(bold=here))


def width_for_sections() -> int:
    """Enough for the longest of their titles in this language, with its icon and the margins."""
    metrics = QFontMetrics(font(bold=True))
    return max(metrics.horizontalAdvance(section.title) for section in Section) + 84


class Sidebar(QListWidget):
    contents_read = Signal(SidebarContents)
    scan_wanted = Signal()

    def __init__(self, session: Session, contents: SidebarContents, add_folder: Callable[[], object]) -> None:
        super().__init__()
        self._session, self.contents, self._add_folder = session, contents, add_folder
        self._unfolded: set[Path] = set()
        self._folded = set(filter(None, str(session.settings.value("folded", "")).split("|")))  # headings
        self.drop_target: SidebarEntry | None = None
        self.setAcceptDrops(True)
        self.entries: list[SidebarEntry] = []
        self.route: Route | None = None
        self.setObjectName("sidebar")
        self.setAccessibleName(_("Sidebar"))
        self.setMinimumWidth(170)
        self.setMaximumWidth(420)
        self.setItemDelegate(_SidebarRows(self, session.thumbnails))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self._timer = QTimer(self, singleShot=True, interval=READ_AFTER_MS)
        self._timer.timeout.connect(self._read)
        session.state.watch(self, ~(Change.PICTURES | Change.EVENTS), self.invalidate)
        self._files_changed = True
        session.state.watch(self, Change.FOLDERS, self._note_files)
        session.state.watch(self, Change.ALBUMS, self._fill)
        session.state.scanning_changed.connect(self.invalidate)
        self._fill()

    @property
    def idle(self) -> bool:
        return not self._timer.isActive()

    def invalidate(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def point_at(self, route: Route) -> None:
        self.route = route
        for row, entry in enumerate(self.entries):
            if entry.route == route:
                self.setCurrentRow(row)
        self.viewport().update()

    def _read(self) -> None:
        # During a scan the library changes all the time, and the directories can wait for its end.
        is_due = self._files_changed and not (self._session.state.scanning and self.contents.inside)
        read = partial(SidebarContents.read, self._session.library, None if is_due else self.contents)
        self._session.reader.read(self, read, partial(self._show, is_due), slow=True)

    def _note_files(self) -> None:
        self._session.reader.cancel(self)
        self._files_changed = True

    def _show(self, is_whole: bool, contents: SidebarContents) -> None:
        self._files_changed &= not is_whole
        self.contents = contents
        self._fill()
        self.contents_read.emit(contents)

    def _fill(self) -> None:
        wanted = list(
            entries(self.contents, self._session.state.albums.values(), self._folded, self._unfolded)
        )
        if wanted == self.entries:
            return
        row, offset = self.currentRow(), self.verticalScrollBar().value()
        self.clear()
        self.entries = wanted
        for entry in wanted:
            item = QListWidgetItem(entry.text)
            item.setToolTip(tooltip(*entry.tip))
            self.addItem(item)
        self.setCurrentRow(row)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(offset)

    def _activate(self, entry: SidebarEntry) -> None:
        if entry.route is not None:
            self._session.router.go(entry.route)
        elif entry.command == "add_folder":
            self._add_folder()
        elif entry.command:
            self._session.commands.do(entry.command)

    def _unfold(self, entry: SidebarEntry, unfolded: bool) -> None:
        if entry.path:
            (self._unfolded.add if unfolded else self._unfolded.discard)(entry.path)
        elif not entry.icon_name:
            (self._folded.discard if unfolded else self._folded.add)(entry.text)
            self._session.settings.setValue("folded", "|".join(self._folded))
        self._fill()

    def _exclude(self, entry: SidebarEntry, excluded: bool) -> None:
        text = (
            _("“{name}” is left out. Its files stay as they are.")
            if excluded
            else _("“{name}” is included again")
        )
        exclude = partial(self._session.library.correct.exclude_folder, entry.path or Path(), excluded)
        self._session.editor.correct(
            exclude, lambda _done: self.scan_wanted.emit(), text=text.format(name=entry.text)
        )

    def _entry_at(self, position: QPointF) -> SidebarEntry | None:
        index = self.indexAt(position.toPoint())
        return self.entries[index.row()] if index.isValid() else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        entry, at_end = (
            self._entry_at(event.position()),
            event.position().x() > self.viewport().width() - CHEVRON,
        )
        if entry is None or event.button() != Qt.MouseButton.LeftButton:
            event.ignore()
        elif entry.unfolded is not None and (at_end if entry.icon_name else not (at_end and entry.command)):
            self._unfold(entry, not entry.unfolded)
        else:
            self._activate(entry)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (entry := self._entry_at(event.position())) and entry.path:
            self._unfold(entry, not entry.unfolded)

    def _aim(self, entry: SidebarEntry | None) -> None:
        takes_photos = entry and (entry.album or entry.command == "new_album" or entry.route in MARKS)
        self.drop_target = entry if takes_photos else None
        self.viewport().update()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dragged = unpack(event.mimeData())
        event.setAccepted(dragged is not None and bool(dragged.photos or dragged.faces))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)  # scrolls near the ends
        self._aim(self._entry_at(event.position()))
        event.setAccepted(self.drop_target is not None)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        super().dragLeaveEvent(event)
        self._aim(None)

    def dropEvent(self, event: QDropEvent) -> None:
        self._aim(self._entry_at(event.position()))
        entry, dragged, session = self.drop_target, unpack(event.mimeData()), self._session
        self._aim(None)
        self.stopAutoScroll()
        if entry is None or dragged is None:
            return
        event.acceptProposedAction()
        target = Target(session, self.window(), dragged)
        if entry.album:
            albums.add_to_album(session, entry.album, target.all_photos)
        elif entry.route in MARKS:
            MARKS[entry.route](target, True)
        else:
            albums.new_album(session, self.window(), target.all_photos)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        entry, keys = self.entries[max(0, self.currentRow())], Qt.Key
        if event.key() in (keys.Key_Return, keys.Key_Enter, keys.Key_Space):
            self._activate(entry)
        elif event.key() in (keys.Key_Left, keys.Key_Right):
            self._unfold(entry, event.key() == keys.Key_Right)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        index = self.indexAt(event.pos()) if by_mouse else self.currentIndex()
        if index.isValid() and (offers := self._offers(self.entries[index.row()])):
            popup_menu(self, offers).popup(event.globalPos())

    def _offers(self, entry: SidebarEntry) -> list[MenuEntry]:
        session = self._session
        offers: list[MenuEntry] = []
        if isinstance(entry.route, SearchRoute):
            drop = partial(session.library.correct.drop_search, entry.route.title)
            remove_search = partial(session.editor.correct, drop, text=_("Saved search removed"))
            offers.append((_("Remove Saved Search"), "bookmark-remove-outline", remove_search))
        if entry.path and not (entry.folder and entry.folder.offline):
            reveal = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(entry.path))
            offers.append((_("Open in the File Manager"), "folder-open-outline", reveal))
        if entry.album:
            offers += albums.offers(session, self.window(), entry.album)
        if entry.path in self.contents.excluded:
            offers.append((_("Include Again"), "folder-plus-outline", partial(self._exclude, entry, False)))
        elif entry.path and not entry.folder:
            offers.append(
                (_("Leave Out of famgui"), "folder-cancel-outline", partial(self._exclude, entry, True))
            )
        if entry.folder:
            remove = partial(remove_folder, session, self.window(), entry.folder)
            offers.append((_("Remove from famgui…"), "folder-remove-outline", remove))
        return offers
