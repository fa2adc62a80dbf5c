"""Faces, each marked as confirmed or as a doubtful guess."""

from collections.abc import Callable, Mapping, Sequence
from itertools import filterfalse

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter

from famgui.domain.people import Face
from famgui.i18n import _
from famgui.ui.grids.badges import lower_corner, paint_badge
from famgui.ui.grids.details import Details
from famgui.ui.grids.geometry import Spacing
from famgui.ui.grids.tiles import TileGrid
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.theme.fonts import font
from famgui.ui.widgets.portraits import paint_picture

RADIUS = 10
DOUBTFUL = 0.75  # a guess less sure than this earns a question mark
NEIGHBOURS = 250  # faces on each side whose photos the viewer can step through
SPACING = Spacing(104, gap=8)


class FaceGrid(TileGrid):
    def __init__(self, session: Session, spacing: Spacing = SPACING) -> None:
        super().__init__(session, spacing, _("Faces"))
        browse = session.library.browse
        self._details: Details[Face] = Details(
            session, self.viewport(), lambda ids: {face.id: face for face in browse.faces(ids)}
        )
        self._order: list[int] = []
        self._known: set[int] = set()
        self.has_left: Callable[[Face], bool] = lambda _face: False
        self._details.arrived.connect(self._drop_departed)
        self.opened.connect(self._view)

    def set_faces(self, faces: Sequence[int]) -> None:
        """Faces keep their places until `clear`, so that none jumps away while the user is checking them."""
        present = set(faces)
        if not present <= self._known:
            self._order = [*filterfalse(self._known.__contains__, faces), *self._order]
            self._known |= present
        self.set_items(list(filter(present.__contains__, self._order)))

    def _drop_departed(self, faces: Mapping[int, Face]) -> None:
        """The faces on screen are read long before a list of tens of thousands is."""
        if gone := {face.id for face in faces.values() if self.has_left(face)}:
            self.set_items(list(filterfalse(gone.__contains__, self.ids)))

    def clear(self) -> None:
        self._order, self._known = [], set()
        super().clear()

    def _view(self, index: int) -> None:
        browse, opened = self.session.library.browse, self.ids[index]
        near = self.ids[max(0, index - NEIGHBOURS) : index + NEIGHBOURS]

        def view(faces: list[Face]) -> None:
            photo_of = {face.id: face.photo for face in faces}
            photos = list(dict.fromkeys(photo_of[face] for face in near if face in photo_of))
            if opened in photo_of:
                self.session.router.open_viewer(photos, photos.index(photo_of[opened]), opened)

        self.session.reader.read(self, lambda: browse.faces(near), view)

    def prepare(self, ids: list[int]) -> None:
        self._details.need(ids)

    def describe(self, item: int) -> Sequence[str]:
        face = self._details.now(item)
        if face is None:
            return ()
        person = self.session.state.people.get(face.person or 0)
        name = person.label if person else _("Someone unknown")
        if face.confirmed or person is None:
            return name, face.reason.text
        return name, _("A doubtful guess") if face.confidence < DOUBTFUL else _("A guess"), face.reason.text

    def paint_tile(self, painter: QPainter, index: int, area: QRect) -> None:
        item, picture = self.ids[index], area.adjusted(0, 0, 0, -self.spacing.caption)
        pixmap = self.session.portraits.get(item, self.viewport(), picture.width())
        paint_picture(painter, QRectF(picture), pixmap, RADIUS)
        self.paint_status(painter, item, picture)
        self.paint_choice(painter, index, picture, RADIUS)

    def paint_status(self, painter: QPainter, item: int, picture: QRect) -> None:
        if (face := self._details.get(item)) and face.person is not None:
            corner = lower_corner(picture, right=True)
            if face.confirmed:
                paint_badge(painter, corner, "account-check", colours.on_accent, colours.good)
            elif face.confidence < DOUBTFUL:
                paint_badge(painter, corner, "help", colours.on_accent, colours.warning)


class YearGrid(FaceGrid):
    """One portrait a year, with the year and the age beneath."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, Spacing(190, gap=12, caption=30))
        self.setAccessibleName(_("Growing up"))
        self.captions: Mapping[int, tuple[str, str]] = {}

    def set_years(self, captions: Mapping[int, tuple[str, str]]) -> None:
        self.captions = captions
        self.set_items(list(captions))

    def describe(self, item: int) -> Sequence[str]:
        return (*self.captions[item], *super().describe(item))

    def paint_status(self, painter: QPainter, item: int, picture: QRect) -> None:
        """These portraits are to be enjoyed rather than checked."""

    def paint_tile(self, painter: QPainter, index: int, area: QRect) -> None:
        super().paint_tile(painter, index, area)
        year, age = self.captions[self.ids[index]]
        words = area.adjusted(3, area.width() + 5, -3, 0)
        painter.setFont(font(bold=True))
        painter.setPen(colours.text)
        painter.drawText(words, Qt.AlignmentFlag.AlignLeft, year)
        words.setLeft(words.left() + painter.fontMetrics().horizontalAdvance(year) + 8)
        painter.setFont(font())
        painter.setPen(colours.muted)
        painter.drawText(words, Qt.AlignmentFlag.AlignLeft, age)
