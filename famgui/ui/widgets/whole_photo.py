"""The photo behind a face, uncropped, with that face ringed. A click opens it in the viewer."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton

from famgui.domain.people import Face
from famgui.i18n import _
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.widgets.portraits import SMOOTH, box_in, fitted, inset, paint_picture
from famgui.ui.widgets.text import tooltip

RADIUS = 8
THUMBNAIL_SIDE = 300


class WholePhoto(QAbstractButton):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._wanted: int | None = None
        self.face: Face | None = None
        self.setAccessibleName(_("Open the photo"))
        self.setToolTip(tooltip(self.accessibleName()))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._open)

    def set_face(self, face: int | None) -> None:
        if face != self._wanted:
            self._wanted = face
            read = partial(self._session.library.browse.faces, [face] if face else [])
            self._session.reader.read(self, read, self._show)

    def _show(self, faces: list[Face]) -> None:
        self.face = next(iter(faces), None)
        self.update()

    def _open(self) -> None:
        if self.face:
            self._session.router.open_viewer([self.face.photo], 0, self.face.id)

    def paintEvent(self, event: QPaintEvent) -> None:
        face, room = self.face, QRectF(self.rect())
        pixmap = self._session.thumbnails.get(face.photo if face else None, self, THUMBNAIL_SIDE)
        with QPainter(self) as painter:
            paint_picture(painter, room, None, RADIUS)
            if face is None or pixmap is None:
                return
            area = fitted(pixmap.size(), room)
            paint_picture(painter, area, pixmap, RADIUS)
            if face.time is None:  # a video's thumbnail is another frame than the face's
                painter.setRenderHints(SMOOTH)
                for colour, thickness in ((colours.on_accent, 4), (colours.accent, 2)):
                    painter.setPen(QPen(colour, thickness))
                    painter.drawRoundedRect(inset(box_in(area, face.box), -2), 5, 5)
