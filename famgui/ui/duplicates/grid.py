"""The files of each shot side by side, whole, with their sizes and folders."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from famgui.domain.duplicates import Copy, DuplicateSet
from famgui.i18n import _, pgettext
from famgui.ui.grids.geometry import Group, Spacing
from famgui.ui.grids.tiles import TileGrid
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.theme.fonts import font
from famgui.ui.widgets.portraits import fitted, inset, paint_picture
from famgui.ui.widgets.text import paint_text, size_text

SIDE, GAP, RADIUS, PADDING = 236, 12, 8, 8


def measures(copy: Copy) -> str:
    return f"{copy.width} × {copy.height} · {size_text(copy.size)}"


def _title(group: DuplicateSet) -> str:
    versions = len({copy.photo for copy in group.copies})
    if versions == 1:
        return _("{count} exact copies").format(count=len(group.copies))
    title = _("{count} versions") if versions == len(group.copies) else _("{count} versions in {files} files")
    return title.format(count=versions, files=len(group.copies))


class CopiesGrid(TileGrid):
    menu_wanted = Signal(QPoint)

    def __init__(self, session: Session) -> None:
        self._line = round(font().pointSizeF() * 1.75)
        super().__init__(session, Spacing(SIDE, gap=GAP, caption=3 * self._line + 14), _("Duplicates"))
        self.setDragEnabled(False)
        self._photo_folders: Sequence[Path] = ()
        self.copies: dict[int, tuple[DuplicateSet, Copy]] = {}  # by file

    def set_sets(self, sets: Sequence[DuplicateSet], photo_folders: Sequence[Path]) -> None:
        self._photo_folders = photo_folders
        self.copies = {copy.file: (each, copy) for each in sets for copy in each.copies}
        groups = [Group(len(each.copies), _title(each)) for each in sets]
        self.set_items(list(self.copies), groups)

    def describe(self, item: int) -> Sequence[str]:
        copy = self.copies[item][1]
        return (
            copy.path.name,
            self._status(item) or pgettext("noun", "Copy"),
            measures(copy),
            str(copy.path.parent),
        )

    def _folder(self, copy: Copy) -> str:
        """From its photo folder's name on."""
        root = next((root for root in self._photo_folders if copy.path.is_relative_to(root)), None)
        return str(copy.path.parent.relative_to(root.parent) if root else copy.path.parent)

    def _status(self, item: int) -> str:
        group, copy = self.copies[item]
        if copy.offline:
            return _("Offline")
        if copy is group.copies[0]:
            return _("Best")
        if copy.is_spare:
            return ""
        return _("Stays") if copy.photo == group.copies[0].photo else _("Version")

    def paint_tile(self, painter: QPainter, index: int, area: QRect) -> None:
        item = self.ids[index]
        group, copy = self.copies[item]
        frame = QRect(area.left(), area.top(), area.width(), area.width())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colours.panel)
        painter.drawRoundedRect(frame, RADIUS, RADIUS)
        if copy is not group.copies[-1] and self.area_of(index + 1).top() == area.top():
            # One ground joins the files of a shot.
            painter.drawRect(frame.right() - PADDING, frame.top(), GAP + 2 * PADDING, frame.height())
        # Whole and not filling the tile, so that a crop or a border shows.
        room = frame.width() - 2 * PADDING
        if pixmap := self.session.thumbnails.get(copy.photo, self.viewport(), room):
            paint_picture(painter, fitted(pixmap.size(), inset(QRectF(frame), PADDING)), pixmap, 2)
        if status := self._status(item):
            self._paint_status(painter, frame, status, is_best=copy is group.copies[0] and not copy.offline)
        self.paint_choice(painter, index, frame, RADIUS)
        words = QRect(area.left() + 2, frame.bottom() + 6, area.width() - 16, self._line)
        for text, face, colour, cut in (
            (copy.path.name, font(bold=True), colours.text, Qt.TextElideMode.ElideMiddle),
            (measures(copy), font(0.9), colours.text, Qt.TextElideMode.ElideRight),
            (self._folder(copy), font(0.9), colours.muted, Qt.TextElideMode.ElideLeft),
        ):
            paint_text(painter, words, text, colour, face, cut=cut)
            words.translate(0, self._line)

    def _paint_status(self, painter: QPainter, frame: QRect, status: str, is_best: bool) -> None:
        painter.setFont(font(0.85, bold=True))
        width, height = (
            painter.fontMetrics().horizontalAdvance(status) + 18,
            painter.fontMetrics().height() + 6,
        )
        pill = QRectF(frame.left() + PADDING, frame.bottom() - PADDING - height, width, height)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colours.good if is_best else colours.muted)
        painter.drawRoundedRect(pill, height / 2, height / 2)
        painter.setPen(colours.window)
        painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, status)

    def show_menu(self, position: QPoint) -> None:
        """These tiles are files, for which the menu of photos has nothing."""
        self.menu_wanted.emit(position)
