"""Review's question where a relative says otherwise than the user."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from famgui.domain.errors import FamguiError
from famgui.domain.photos import Photo
from famgui.domain.relatives import Disagreement
from famgui.i18n import _, ngettext
from famgui.library.library import Library
from famgui.ui.review.cards import EXAMPLES, Subject
from famgui.ui.review.panel import SubjectPanel
from famgui.ui.review.wording import SKIP_KEY
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.viewer.photo_view import PhotoView
from famgui.ui.widgets.buttons import action, button
from famgui.ui.widgets.layouts import STRETCH, hbox, vbox
from famgui.ui.widgets.page import MARGIN
from famgui.ui.widgets.text import ElidedLabel, label

LONGEST_ANSWER = 400  # characters that are shown
ANSWER_WIDTH = 340


class Difference(NamedTuple):
    asked: Disagreement
    all_ids: list[int]  # of those that are open and not skipped
    subjects: list[Subject]
    photos: Mapping[int, Photo]


def read_difference(library: Library, skipped: Sequence[int]) -> Difference | None:
    if not (left := [each for each in library.relatives.disagreements.open() if each.id not in skipped]):
        return None
    asked, browse = left[0], library.browse
    subjects = [Subject(None, faces)] if asked.face and (faces := browse.faces([asked.face])) else []
    for person in () if asked.face else filter(None, map(browse.person, asked.people)):
        ids = list(dict.fromkeys(filter(None, [person.cover, *browse.faces_of(person.id)[-EXAMPLES:]])))[
            :EXAMPLES
        ]
        subjects.append(Subject(person, sorted(browse.faces(ids), key=lambda face: face.id != person.cover)))
    shown = {face.photo for subject in subjects for face in subject.faces}
    return Difference(
        asked, [each.id for each in left], subjects, browse.photos(filter(None, {*shown, asked.photo}))
    )


def _key(keys: str) -> str:
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


class DifferenceView(QWidget):
    moved_on = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.shown: Difference | None = None
        self.skipped: list[int] = []
        self.count, self.question = ElidedLabel(kind="muted"), ElidedLabel(kind="title")
        self.hint = ElidedLabel(_("Your own answer holds until you choose."), "muted")
        self.speakers = ElidedLabel(_("You said"), "muted"), ElidedLabel(kind="muted")
        self.answers = label(kind="heading", wrap=True), label(kind="heading", wrap=True)
        keyed = _("{action}  ({key})")
        self.mine = button(
            keyed.format(action=_("Keep Mine"), key=_key("Return")), partial(self._settle, False), "primary"
        )
        self.theirs = button(
            keyed.format(action=_("Take Theirs"), key=_key("Shift+Return")), partial(self._settle, True)
        )
        self.skip = button(keyed.format(action=_("Skip"), key=SKIP_KEY), self._skip, "quiet")
        self.all_mine = button(_("Keep All of Mine"), partial(self._settle, False, True), "quiet")
        for made, keys in (
            (self.mine, "Return; Enter"),
            (self.theirs, "Shift+Return; Shift+Enter"),
            (self.skip, f"{SKIP_KEY}; Right"),
        ):
            made.addAction(key := action(self, made.text(), made.click, keys))
            key.setAutoRepeat(False)
        cards = []
        for parts in zip(self.speakers, self.answers, (self.mine, self.theirs), strict=True):
            cards.append(card := QFrame())
            card.setProperty("kind", "card")
            card.setFixedWidth(ANSWER_WIDTH)
            vbox(parts[0], parts[1], STRETCH, parts[2], parent=card, margins=14, spacing=6)
        for words in (self.count, self.question, self.hint, *self.speakers, *self.answers):
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.panels, self.photo = (SubjectPanel(session), SubjectPanel(session)), PhotoView(session)
        self.photo.backdrop = colours.raised
        self.photo.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        vbox(
            vbox(self.count, self.question, self.hint, spacing=2),
            hbox(STRETCH, *cards, STRETCH, spacing=16),
            hbox(STRETCH, self.skip, self.all_mine, STRETCH),
            (hbox(*((each, 1) for each in (*self.panels, self.photo)), spacing=16), 1),
            parent=self,
            margins=(MARGIN, 8, MARGIN, 20),
            spacing=10,
        )

    def present(self, found: Difference) -> None:
        self.shown, asked, left = found, found.asked, len(found.all_ids)
        count = ngettext("{count:,} difference with a relative", "{count:,} differences with relatives", left)
        self.count.setText(count.format(count=left))
        self.question.setText(asked.question)
        self.speakers[1].setText(_("{name} says").format(name=asked.sender or _("Your relative")))
        for words, text in zip(self.answers, (asked.ours, asked.theirs), strict=True):
            words.setText(text if len(text) <= LONGEST_ANSWER else text[:LONGEST_ANSWER] + "…")
        self.all_mine.setVisible(left > 1)
        for panel, subject in zip_longest(self.panels, found.subjects):
            panel.setVisible(subject is not None)
            if subject:
                panel.present(subject, found.photos)
        self.photo.setVisible(asked.photo is not None)
        self.photo.present(found.photos.get(asked.photo or 0), ())

    def _skip(self) -> None:
        if shown := self.shown:
            self.skipped.append(shown.asked.id)
            self.shown = None
            self.moved_on.emit()

    def _settle(self, take_theirs: bool, everything: bool = False) -> None:
        """Keys do nothing until the next question shows, or one meant for this could answer that."""
        if not (shown := self.shown):
            return
        self.shown, ids = None, shown.all_ids if everything else [shown.asked.id]

        def refused(error: FamguiError) -> None:
            self._session.toasts.error(error)
            self.skipped.append(shown.asked.id)
            self.moved_on.emit()

        work = partial(self._session.library.relatives.disagreements.settle, ids, take_theirs)
        self._session.editor.correct(work, lambda _outcome: self.moved_on.emit(), refused)
