"""After the user takes a face from someone: the others that seem to go with it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from famgui.domain.reports import Outcome
from famgui.i18n import _, ngettext
from famgui.ui.editing.command import Target
from famgui.ui.grids.sheet import FaceSheet
from famgui.ui.session import Session
from famgui.ui.session.toasts import Offer
from famgui.ui.widgets.dialog import Dialog, short_name

WIDTH = 760
Correction = Callable[[list[int]], Outcome]


class FollowersDialog(Dialog):
    def __init__(
        self, session: Session, parent: QWidget, moved: int, former: str, faces: list[int], move: Correction
    ) -> None:
        super().__init__(session, parent, "", _("Move Them Too"), WIDTH)
        self._move = move
        self.picture(moved)
        title = ngettext("Is this the same person too?", "Are these the same person too?", len(faces))
        note = _("They look more like the face that you moved than like {name}. Untick any that is not them.")
        self.say(title, note.format(name=former))
        self.cancel_button.setText(_("Leave Them"))
        self.sheet = FaceSheet(session)
        self.sheet.offer_in_dialog(faces, WIDTH)
        self.sheet.changed.connect(lambda: self.accept_button.setEnabled(len(self.sheet.strays) < len(faces)))
        self.body.addWidget(self.sheet, 1)

    def submit(self) -> None:
        if ticked := self.sheet.accepted:
            self.store(partial(self._move, ticked))


def take_away(target: Target, correction: Correction, text: str) -> None:
    """As `Target.correct_faces`, for a correction that takes the faces from their person."""
    session, former, moved = target.session, target.owner, [face.id for face in target.some_faces]

    def show(outcome: Outcome, faces: list[int]) -> None:
        if former and isValid(target.window):
            assign = target.library.correct.assign
            move = partial(assign, person=outcome.person) if outcome.person else correction
            FollowersDialog(session, target.window, moved[0], short_name(former), faces, move).open()

    def offer(outcome: Outcome, faces: list[int]) -> None:
        """In the message, since a dialog that opened by itself would take keys meant for the next face."""
        if faces and not outcome.doubts:
            more = ngettext("{count} More Like It…", "{count} More Like It…", len(faces)).format(
                count=len(faces)
            )
            session.toasts.offered.emit(Offer(outcome, more, partial(show, outcome, faces)))

    def look(outcome: Outcome) -> None:
        if former and isValid(target.window):
            work = partial(target.library.review.going_with, moved, former.id)
            session.reader.read(target.window, work, partial(offer, outcome), "followers", slow=True)

    target.correct_faces(correction, text, look)
