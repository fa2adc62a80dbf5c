"""One side of a question: someone's faces, or the whole photo around one of them."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QAbstractButton, QFrame, QHBoxLayout, QSizePolicy, QStackedWidget, QVBoxLayout

from famgui.domain.people import Face
from famgui.domain.photos import Photo
from famgui.i18n import _
from famgui.ui.grids.badges import WHITE
from famgui.ui.review.cards import EXAMPLES, Subject
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.viewer.labels import paint_frame
from famgui.ui.viewer.photo_view import PhotoView
from famgui.ui.widgets.portraits import Portrait, paint_picture
from famgui.ui.widgets.text import ElidedLabel, day_text, photo_count

LARGEST_FACE = 640
SMALL_FACE, STAND_IN = 48, 192


class LargeFace(QAbstractButton):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.face: int | None = None
        self._sharp: QPixmap | None = None
        self.setAccessibleName(_("Show the whole photo"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(SMALL_FACE, SMALL_FACE)

    def present(self, face: int | None) -> None:
        """The stored portrait shows at once, until a sharper one is cut from the original."""
        if face != self.face:
            self.face, self._sharp = face, None
            self.update()
            images, side = self._session.library.images, round(LARGEST_FACE * self.devicePixelRatioF())
            self._session.reader.read(
                self, lambda: images.close_up(face or 0, side), self._sharpen, slow=True
            )

    def _sharpen(self, jpeg: bytes | None) -> None:
        self._sharp = QPixmap.fromImage(QImage.fromData(jpeg)) if jpeg else None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        pixmap = self._sharp or self._session.portraits.get(self.face, self, STAND_IN)
        side = min(self.width(), self.height(), LARGEST_FACE)
        area = QRectF((self.width() - side) // 2, (self.height() - side) // 2, side, side)
        with QPainter(self) as painter:
            paint_picture(painter, area, pixmap, 16)


class _Context(PhotoView):
    """Unlabelled, since a label would give away the guess that is being checked."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.backdrop = colours.raised
        self.face: Face | None = None

    def paint_over(self, painter: QPainter) -> None:
        if self.face and self.photo:
            paint_frame(painter, self.rect_of(self.face.box), WHITE, 3, dashed=False)


class SubjectPanel(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self._subject = Subject(None, [])
        self._photos: Mapping[int, Photo] = {}
        self.large, self.context = LargeFace(session), _Context(session)
        self.name, self.facts = ElidedLabel(kind="heading"), ElidedLabel(kind="muted")
        self.examples = [Portrait(session, SMALL_FACE) for _each in range(EXAMPLES)]
        self._views = QStackedWidget()
        self._views.addWidget(self.large)
        self._views.addWidget(self.context)
        strip = QVBoxLayout()  # beside the face, as a window has more width than height to spare
        strip.setSpacing(6)
        strip.addStretch()
        for index, example in enumerate(self.examples):
            example.setAccessibleName(_("Look closer at this face"))
            example.setCursor(Qt.CursorShape.PointingHandCursor)
            example.clicked.connect(partial(self._enlarge, index))
            strip.addWidget(example)
        strip.addStretch()
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 14, 14, 14)
        column.setSpacing(2)
        for words in (self.name, self.facts):
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
            column.addWidget(words)
        column.addSpacing(8)
        faces = QHBoxLayout()
        faces.setSpacing(10)
        faces.addWidget(self._views, 1)
        faces.addLayout(strip)
        column.addLayout(faces, 1)

    def present(self, subject: Subject, photos: Mapping[int, Photo]) -> None:
        ids = [face.id for face in subject.faces]
        # A face that the user enlarged stays, should the library change meanwhile.
        kept = subject == self._subject and self.large.face in ids
        self._subject, self._photos = subject, photos
        person = subject.person
        self.name.setText(person.label if person else _("This face"))
        for index, example in enumerate(self.examples):
            example.setVisible(len(subject.faces) > max(1, index))
            example.set_face(subject.faces[index].id if index < len(subject.faces) else None)
        self._enlarge(ids.index(self.large.face or 0) if kept else 0)

    def show_context(self, on: bool) -> None:
        self._views.setCurrentWidget(self.context if on else self.large)

    def _enlarge(self, index: int, _checked: bool = False) -> None:
        face = self._subject.faces[index] if self._subject.faces else None
        photo, person = self._photos.get(face.photo) if face else None, self._subject.person
        self.large.present(face.id if face else None)
        self.context.face = face
        self.context.present(photo, (), time=face.time if face else None)
        facts = [person.word_text, photo_count(person.photos)] if person else []
        if photo and photo.taken:
            facts.append((_("here on {day}") if person else "{day}").format(day=day_text(photo.taken)))
        self.facts.setText("  ·  ".join(filter(None, facts)))
