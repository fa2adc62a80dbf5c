"""The versions of one shot side by side, to choose the best or to part them."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from famgui.domain.photos import Photo
from famgui.i18n import _
from famgui.ui.grids.geometry import Spacing
from famgui.ui.grids.people import paint_words
from famgui.ui.grids.tiles import TileGrid
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.theme.fonts import font
from famgui.ui.widgets.dialog import Dialog
from famgui.ui.widgets.portraits import fitted, paint_picture
from famgui.ui.widgets.text import size_text

SIDE, RADIUS = 220, 8


class _VersionGrid(TileGrid):
    def __init__(self, session: Session) -> None:
        self._line = round(font().pointSizeF() * 1.9)
        spacing = Spacing(SIDE, gap=12, margin=0, caption=3 * self._line + 8, stretch=False)
        super().__init__(session, spacing, _("Versions"))
        self.photos: dict[int, Photo] = {}
        self.setSelectionMode(TileGrid.SelectionMode.SingleSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setDragEnabled(False)
        self.setMinimumHeight(SIDE + spacing.caption + 50)

    def describe(self, item: int) -> Sequence[str]:
        photo = self.photos[item]
        size = size_text(photo.size)
        name = _("Best: {name}") if photo.stack == item else "{name}"
        return (
            name.format(name=photo.file_name),
            f"{photo.width} × {photo.height} · {size}",
            str(photo.path.parent),
        )

    def paint_tile(self, painter: QPainter, index: int, area: QRect) -> None:
        photo, frame = self.photos[self.ids[index]], area.adjusted(0, 0, 0, -self.spacing.caption)
        paint_picture(painter, QRectF(frame), None, RADIUS)
        if pixmap := self.session.thumbnails.get(photo.id, self.viewport(), SIDE):
            paint_picture(painter, fitted(pixmap.size(), QRectF(frame)), pixmap, RADIUS)
        self.paint_choice(painter, index, frame, RADIUS)
        for row, text in enumerate((*self.describe(photo.id)[:2], photo.path.parent.name)):
            painter.setFont(font(0.92 if row else 1.0, bold=not row))
            line = QRect(area.left(), frame.bottom() + 6 + row * self._line, area.width(), self._line)
            paint_words(painter, line, (text, colours.muted if row else colours.text))


class VersionsDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, photo: int) -> None:
        super().__init__(session, parent, "", _("Use as the Best"), 3 * (SIDE + 12) + 60)
        self.say(_("Versions of this photo"), _("famgui shows and exports the best one. No file is changed."))
        self.grid, browse = _VersionGrid(session), session.library.browse
        self.body.addWidget(self.grid)
        self._apart = self.add_aside(_("Not the Same Photo"), partial(self._unstack, False))
        self.add_aside(_("Unstack All"), partial(self._unstack, True))
        self.grid.selection_changed.connect(self._enable)
        self.grid.opened.connect(self.submit)
        self._photo = photo
        self._enable()
        self.grid.setFocus()
        session.reader.read(self, lambda: browse.photos(browse.versions([photo])[photo]), self._show)

    def _show(self, photos: dict[int, Photo]) -> None:
        self.grid.photos = photos
        self.grid.set_items(sorted(photos, key=lambda each: (each != photos[each].stack, -photos[each].size)))

    def _enable(self) -> None:
        self.accept_button.setEnabled(bool(self.grid.chosen))
        self._apart.setEnabled(bool(self.grid.chosen))

    def submit(self) -> None:
        choose = partial(self.session.library.correct.choose_best, self.grid.selected()[0])
        self.store(choose, text=_("This version is now the one shown"))

    def _unstack(self, whole: bool) -> None:
        photos = [self._photo] if whole else self.grid.selected()
        self.store(
            partial(self.session.library.correct.unstack, photos, whole), text=_("Now shown separately")
        )
