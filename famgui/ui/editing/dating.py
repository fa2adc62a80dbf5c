"""Dating a box of prints: one picture after another, each with a date filled in that Enter accepts."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent, QPixmap, QShortcut
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from famgui.domain.dates import PhotoDate
from famgui.domain.errors import FamguiError, Refused
from famgui.domain.query import EVERYTHING
from famgui.domain.reports import Change
from famgui.i18n import _, ngettext, pgettext
from famgui.library.dating.dating import Basis, Proposal
from famgui.ui.editing.command import Command, Target
from famgui.ui.editing.date_field import DateField
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog
from famgui.ui.widgets.portraits import fitted, paint_picture, to_image
from famgui.ui.widgets.text import ElidedLabel, literal, tooltip

PICTURE_SIDE, THUMBNAIL_SIDE = 1600, 300
WINDOW_SHARE = 0.9
RADIUS = 6


class _Picture(QWidget):
    """The thumbnail at once, and the sharp picture when it has been read."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.photo: int | None = None
        self._sharp: QPixmap | None = None
        self.setMinimumSize(320, 200)

    def set_photo(self, photo: int) -> None:
        self.photo, self._sharp = photo, None
        images = self._session.library.images
        self._session.reader.read(
            self,
            lambda: to_image(images.picture(photo, PICTURE_SIDE)),
            lambda image: self._show(QPixmap.fromImage(image)),
            failed=lambda _error: None,  # the thumbnail stays
            slow=True,
        )
        self.update()

    def _show(self, sharp: QPixmap) -> None:
        self._sharp = sharp
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if pixmap := self._sharp or self._session.thumbnails.get(self.photo, self, THUMBNAIL_SIDE):
            with QPainter(self) as painter:
                paint_picture(painter, fitted(pixmap.size(), QRectF(self.rect())), pixmap, RADIUS)


class DatingDialog(Dialog):
    """Each answer is stored at once, as an undo step of its own."""

    def __init__(self, session: Session, parent: QWidget, box: Sequence[int]) -> None:
        super().__init__(session, parent, _("Date your prints"), _("Accept and Next"), 640)
        self._box, self._index = box, 0
        self._answers: dict[int, PhotoDate] = {}
        self._proposal: Proposal | None = None  # None until it has been read
        self._is_typed = False
        self.view, self.reason = _Picture(session), ElidedLabel(kind="muted")
        self.field = DateField(
            "",
            _("Such as 1993, summer 1993, Christmas 1995 or Ann’s 5th birthday"),
            session.state.visible.values(),
        )
        self.field.line.textEdited.connect(self._typed)
        self.body.addWidget(self.view, 1)
        self.body.addWidget(self.reason)
        self.body.addWidget(self.field)
        self.cancel_button.setText(_("Done"))
        self.back = self.add_aside(pgettext("go to the one before", "Back"), partial(self._move, -1))
        self.skip = self.add_aside(_("Skip"), partial(self._move, 1))
        self.same = self.add_aside("", self._repeat)
        for control, keys in ((self.back, "PgUp"), (self.skip, "PgDown"), (self.same, "Ctrl+D")):
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            control.setToolTip(tooltip(QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)))
            QShortcut(QKeySequence(keys), self, control.click)
        session.state.watch(self, Change.PHOTOS, self._propose)
        self.finished.connect(self._tell)
        self.resize(QSize(1000, 860).boundedTo(parent.window().size() * WINDOW_SHARE))
        self._present()

    def fit(self) -> None:
        """The picture gives way instead."""

    def _present(self) -> None:
        self._proposal, self._is_typed = None, False
        self.view.set_photo(self._box[self._index])
        self.field.line.clear()
        self.field.setFocus()
        self.reason.setText("")
        self.error.hide()
        self.back.setEnabled(self._index > 0)
        last = self._last_answer
        self.same.setEnabled(bool(last))
        self.same.setText(literal(_("Again: {date}").format(date=last.text)) if last else "")
        self.accept_button.setText(_("Accept") if self._index + 1 == len(self._box) else _("Accept and Next"))
        self._propose()

    @property
    def _last_answer(self) -> PhotoDate | None:
        return next(reversed(self._answers.values()), None)

    def _propose(self) -> None:
        """Also when inference has drawn its conclusions from an earlier answer."""
        library, box, index = self.session.library, self._box, self._index

        def read() -> tuple[Proposal, str]:
            photo = library.browse.photos([box[index]]).get(box[index])
            return library.dating.propose(box, index), photo.named(photo.file_name) if photo else ""

        self.session.reader.read(self, read, lambda found: self._fill(*found))

    def _fill(self, proposal: Proposal, name: str) -> None:
        if answer := self._answers.get(self._box[self._index]):  # it may still be on its way to the library
            proposal = Proposal(answer, Basis.OWN_DATE)
        place = _("{number:,} of {count:,} · {name}")
        self.say(_("Date your prints"), place.format(number=self._index + 1, count=len(self._box), name=name))
        if proposal != self._proposal and not self._is_typed:
            self.field.line.setText(proposal.date.text if proposal.date else "")
            self.field.line.selectAll()
        self._proposal = proposal
        self.reason.setText(proposal.reason)

    def _typed(self) -> None:
        self._is_typed = True
        self.error.hide()

    def submit(self) -> None:
        proposal = self._proposal
        if not self._is_typed and proposal is None:  # a guess that was never seen is not accepted
            return
        if not self.field.line.text().strip():
            self.refuse(Refused(_("Type a date, or skip this one.")))
        elif proposal and not self._is_typed and proposal.basis is Basis.OWN_DATE:
            self._move(1)
        else:
            try:
                self._answer(self.field.parse())
            except FamguiError as error:
                self.refuse(error)

    def _repeat(self) -> None:
        if self._last_answer:
            self._answer(self._last_answer)

    def _answer(self, date: PhotoDate) -> None:
        index, photo, toasts = self._index, self._box[self._index], self.session.toasts

        def failed(error: FamguiError) -> None:
            self._answers.pop(photo, None)
            if isValid(self) and self.isVisible():
                self._index = index
                self._present()
                self.refuse(error)
            else:
                toasts.error(error)

        self._answers.pop(photo, None)
        self._answers[photo] = date
        store = partial(self.session.library.correct.date, [photo], *date)
        self.session.editor.correct(store, failed=failed, toast=False)
        self._move(1)

    def _move(self, step: int) -> None:
        if self._index + step == len(self._box):
            self.accept()
        else:
            self._index += step
            self._present()

    def _tell(self) -> None:
        if count := len(self._answers):
            text = ngettext("Dated {count:,} photo", "Dated {count:,} photos", count)
            self.session.toasts.say(text.format(count=count))


def date_one_by_one(target: Target) -> None:
    """Those selected; or from one photo on through its folder; or else the undated ones in view."""
    session, dating = target.session, target.library.dating
    lone = target.some_photos[0] if target.count == 1 and target.some_photos else None

    def read() -> list[int]:
        if lone:
            return dating.starting_at(lone)
        if target.count:
            return dating.in_order(target.all_photos())
        return dating.undated(target.selection.query or EVERYTHING)

    def ask(box: list[int]) -> None:
        if box:
            DatingDialog(session, target.window, box).open()
        else:
            session.toasts.say(_("Every photo here has a date. Select those whose dates are wrong."))

    session.reader.read(target.window, read, ask, "ask")


DATE_PRINTS = Command(
    "date_prints", _("Date One by One…"), date_one_by_one, lambda target: True, "calendar-question", "Shift+D"
)
