"""The list of routes down the left of the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QContextMenuEvent, QDesktopServices, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from famgui.domain.reports import Change
from famgui.i18n import _
from famgui.ui.editing.erasing import remove_folder
from famgui.ui.routes import Route, SearchRoute
from famgui.ui.session import Session
from famgui.ui.shell.entries import SidebarContents, SidebarEntry, entries
from famgui.ui.theme.colours import colours, faded
from famgui.ui.theme.fonts import font
from famgui.ui.theme.icons import icon
from famgui.ui.widgets.buttons import action
from famgui.ui.widgets.text import tooltip

ROW_HEIGHT, HEADING_HEIGHT, INDENT, CHEVRON = 34, 40, 14, 26
READ_AFTER_MS = 250  # the page reads first; counts can wait
MIDDLE = Qt.AlignmentFlag.AlignVCenter

Index = QModelIndex | QPersistentModelIndex


class _SidebarRows(QStyledItemDelegate):
    def __init__(self, sidebar: "Sidebar") -> None:
        super().__init__(sidebar)
        self._sidebar = sidebar

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, ROW_HEIGHT if self._sidebar.entries[index.row()].icon_name else HEADING_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, area = self._sidebar.entries[index.row()], option.rect.adjusted(0, 1, 0, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if entry.icon_name:
            self._paint_row(painter, area, entry, option.state)
        else:
            painter.setFont(font(0.88, bold=True))
            painter.setPen(colours.muted)
            painter.drawText(area.adjusted(10, 0, 0, -4), Qt.AlignmentFlag.AlignBottom, entry.text)
        painter.restore()

    def _paint_row(
        self, painter: QPainter, area: QRect, entry: SidebarEntry, state: QStyle.StateFlag
    ) -> None:
        here = entry.route is not None and entry.route == self._sidebar.route
        focused = self._sidebar.hasFocus() and state & QStyle.StateFlag.State_HasFocus
        if here or focused or state & QStyle.StateFlag.State_MouseOver:
            painter.setPen(colours.accent if focused else faded(colours.accent, 0))
            painter.setBrush(faded(colours.accent, 0.17) if here else colours.hover)
            painter.drawRoundedRect(area.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        area = area.adjusted(10 + INDENT * entry.depth, 0, -8, 0)
        sign = icon(entry.icon_name, colours.accent if here else colours.muted)
        sign.paint(painter, QRect(area.left(), area.center().y() - 9, 20, 20))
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
        painter.setFont(font(bold=here))
        painter.setPen(colours.text)
        painter.drawText(
            area,
            MIDDLE,
            painter.fontMetrics().elidedText(entry.text, Qt.TextElideMode.ElideRight, area.width()),
        )


class Sidebar(QListWidget):
    contents_read = Signal(SidebarContents)

    def __init__(self, session: Session, contents: SidebarContents, add_folder: Callable[[], object]) -> None:
        super().__init__()
        self._session, self.contents, self._add_folder = session, contents, add_folder
        self._unfolded: set[Path] = set()
        self.entries: list[SidebarEntry] = []
        self.route: Route | None = None
        self.setObjectName("sidebar")
        self.setAccessibleName(_("Sidebar"))
        self.setMinimumWidth(170)
        self.setMaximumWidth(420)
        self.setItemDelegate(_SidebarRows(self))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self._timer = QTimer(self, singleShot=True, interval=READ_AFTER_MS)
        self._timer.timeout.connect(self._read)
        session.state.watch(self, ~(Change.PICTURES | Change.EVENTS), self.invalidate)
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
        inside = (self._session.state.scanning and self.contents.inside) or None
        self._session.reader.read(
            self, partial(SidebarContents.read, self._session.library, inside), self._show, slow=True
        )

    def _show(self, contents: SidebarContents) -> None:
        self.contents = contents
        self._fill()
        self.contents_read.emit(contents)

    def _fill(self) -> None:
        wanted = [*entries(self.contents, self._unfolded), SidebarEntry(_("Add a folder…"), "plus")]
        if wanted == self.entries:
            return
        row, offset = self.currentRow(), self.verticalScrollBar().value()
        self.clear()
        self.entries = wanted
        for entry in wanted:
            item = QListWidgetItem(entry.text)
            item.setToolTip(tooltip(*entry.tip))
            if not entry.icon_name:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
            self.addItem(item)
        self.setCurrentRow(row)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(offset)

    def _activate(self, entry: SidebarEntry) -> None:
        if entry.route is not None:
            self._session.router.go(entry.route)
        elif entry.icon_name:
            self._add_folder()

    def _unfold(self, entry: SidebarEntry, unfolded: bool) -> None:
        if entry.path:
            (self._unfolded.add if unfolded else self._unfolded.discard)(entry.path)
            self._fill()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if index.isValid() and event.button() == Qt.MouseButton.LeftButton:
            entry = self.entries[index.row()]
            if entry.unfolded is not None and event.position().x() > self.viewport().width() - CHEVRON:
                self._unfold(entry, not entry.unfolded)
            else:
                self._activate(entry)
        else:
            event.ignore()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if index.isValid():
            self._unfold(self.entries[index.row()], not self.entries[index.row()].unfolded)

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
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addActions([action(menu, text, act, None, icon_name) for text, icon_name, act in offers])
            menu.popup(event.globalPos())

    def _offers(self, entry: SidebarEntry) -> list[tuple[str, str, Callable[[], object]]]:
        session = self._session
        offers: list[tuple[str, str, Callable[[], object]]] = []
        if isinstance(entry.route, SearchRoute):
            drop = partial(session.library.correct.drop_search, entry.route.title)
            offers.append(
                (_("Remove Saved Search"), "bookmark-remove-outline", partial(session.editor.correct, drop))
            )
        if entry.path and not (entry.folder and entry.folder.offline):
            reveal = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(entry.path))
            offers.append((_("Open in the File Manager"), "folder-open-outline", reveal))
        if entry.folder:
            remove = partial(remove_folder, session, self.window(), entry.folder)
            offers.append((_("Remove from famgui…"), "folder-remove-outline", remove))
        return offers
