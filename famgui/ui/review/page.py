"""Asks the most useful open question, and takes yes, no or skip for an answer."""

from collections.abc import Hashable, Sequence, Set
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QStackedWidget, QVBoxLayout, QWidget

from famgui.domain.errors import FamguiError
from famgui.domain.guesses import Question, QuestionKind
from famgui.domain.reports import Change, Outcome
from famgui.i18n import _, ngettext
from famgui.library.library import Library
from famgui.ui.editing.related import ask_how_related
from famgui.ui.review.cards import Card, identity, read_card
from famgui.ui.review.panel import SubjectPanel
from famgui.ui.review.row import SiblingRow
from famgui.ui.review.wording import wording
from famgui.ui.routes import Section
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import Handler, action, button
from famgui.ui.widgets.empty import EmptyState
from famgui.ui.widgets.page import MARGIN, Page
from famgui.ui.widgets.text import ElidedLabel, number, tooltip

ANSWER_WIDTH = 112
WIDEST = 1500
FOOT = 20
OTHER_ANSWERS = {
    QuestionKind.IS_PERSON: _("Someone else…"),
    QuestionKind.HAS_ROLE: _("Another role…"),
    QuestionKind.HAS_TIE: _("Another tie…"),
    QuestionKind.SAME_PERSON: _("They are relatives…"),
}


class _Queue(NamedTuple):
    open: set[Hashable]
    card: Card | None


def _read(library: Library, first: Sequence[Question], skipped: Set[Hashable]) -> _Queue:
    questions = {identity(question): question for question in library.review.questions(first)}
    cards = (read_card(library, question) for key, question in questions.items() if key not in skipped)
    return _Queue(set(questions), next(filter(None, cards), None))


class ReviewPage(Page):
    watches = Change.PEOPLE | Change.FACES

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Review"))
        self.card: Card | None = None
        self._waiting = False  # for the next card
        self._storing = False  # an answer, which a read begun now might not see
        self._answered: list[Question] = []
        self._skipped: set[Hashable] = set()
        self._keys: dict[QPushButton, QAction] = {}
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

        self.undo_button = button(_("Undo"), session.editor.undo, "quiet", "undo")
        self.context_button = self._keyed(
            _("Whole photo"), "Space", self._show_context, None, "image-outline"
        )
        self.context_button.setCheckable(True)
        self.header.hide()
        self.finished = EmptyState("check-all", "")
        self.again_button = button(_("Ask the Skipped Ones Again"), self._unskip, "primary")
        self.finished.add_button(self.again_button)
        self.finished.add_button(button(_("See the Family"), partial(session.router.go, Section.FAMILY)))
        self._last_undo = button(_("Undo"), session.editor.undo)
        self.finished.add_button(self._last_undo)
        self._asking = self._build_question()
        self._views = QStackedWidget()
        for view in (QWidget(), self._asking, self.finished):
            self._views.addWidget(view)
        self.body.addWidget(self._views, 1)

    def _build_question(self) -> QWidget:
        self.question, self.hint = ElidedLabel(kind="title"), ElidedLabel(kind="muted")
        self.count = ElidedLabel(kind="muted")
        self.panels = SubjectPanel(self.session), SubjectPanel(self.session)
        self.no_button = self._keyed(_("No"), "N", partial(self._answer, False), None, "close")
        self.skip_button = self._keyed(_("Skip"), "S; Right", self._skip, None, "debug-step-over")
        self.yes_button = self._keyed(_("Yes"), "Y", partial(self._answer, True), "primary", "check")
        self.row = SiblingRow(self.session)
        sides, answers = QHBoxLayout(), QHBoxLayout()
        sides.setSpacing(16)
        for panel in self.panels:
            panel.large.clicked.connect(self.context_button.click)
            sides.addWidget(panel, 1)
        sides.addWidget(self.row, 1)
        answers.setSpacing(10)
        before, after = QHBoxLayout(), QHBoxLayout()
        self.other_button = button("", self._answer_otherwise, "quiet")
        self.other_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        before.addWidget(self.other_button)
        before.addWidget(self.undo_button)
        before.addStretch()
        after.addStretch()
        after.addWidget(self.context_button)
        answers.addLayout(before, 1)
        for answer in (self.no_button, self.skip_button, self.yes_button):
            answer.setMinimumWidth(ANSWER_WIDTH)
            answer.setProperty("large", True)
            answers.addWidget(answer)
        answers.addLayout(after, 1)
        middle = QWidget(maximumWidth=WIDEST)
        column = QVBoxLayout(middle)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        for words in (self.count, self.question, self.hint):
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
            column.addWidget(words)
        # Above the faces, where a message at the foot of the window cannot cover them.
        column.addSpacing(10)
        column.addLayout(answers)
        column.addSpacing(14)
        column.addLayout(sides, 1)
        whole = QWidget()
        row = QHBoxLayout(whole)
        row.setContentsMargins(MARGIN, 8, MARGIN, FOOT)
        row.addWidget(middle)
        return whole

    def _keyed(self, text: str, keys: str, run: Handler, kind: str | None, icon_name: str) -> QPushButton:
        made = button(text, run, kind, icon_name)
        key = self._keys[made] = action(self, text, made.click, keys)
        key.setAutoRepeat(False)
        self.addAction(key)
        made.setText(
            _("{action}  ({key})").format(
                action=text, key=key.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            )
        )
        made.setAccessibleName(text)
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # each has its key, and Space is one of them
        return made

    def refresh(self) -> None:
        """An answer that was undone is asked again first. Otherwise the question on screen stays, whatever
        inference has made of it meanwhile, or a key meant for it could answer another."""
        if self._storing:
            return
        first = [*self._answered, *([self.card.question] if self.card else [])]
        self.session.reader.read(
            self, partial(_read, self.session.library, first, set(self._skipped)), self._present
        )

    def selection(self) -> Selection:
        if self.card is None or self._waiting:
            return Selection()
        question = self.card.question
        if question.face is not None:
            return Selection(faces=(question.face,))
        return Selection(people=(question.person,) if question.role else ())

    def showEvent(self, event: QShowEvent) -> None:
        self._storing = False  # in case the last answer failed in a way that nobody foresaw
        self.invalidate()
        self.setFocus()

    def _present(self, queue: _Queue) -> None:
        card = queue.card
        self._answered = [question for question in self._answered if identity(question) not in queue.open]
        self._skipped &= queue.open
        self.card, self._waiting = card, False
        left = len(queue.open - self._skipped)
        count = ngettext("{count} question left", "{count} questions left, the most useful first", left)
        self.count.setText(count.format(count=number(left)))
        for undo in (self.undo_button, self._last_undo):
            undo.setVisible(bool(self._answered))
            undo.setToolTip(tooltip(self.session.state.history_labels[0]))
        self._views.setCurrentWidget(self._asking if card else self.finished)
        if card is None:
            self._conclude()
        else:
            ask, hint = wording(card)
            self.question.setText(ask)
            self.hint.setText(hint)
            other_answer = OTHER_ANSWERS.get(card.question.kind, "")
            self.other_button.setText(other_answer)
            self.other_button.setVisible(bool(other_answer))
            self.setAccessibleDescription(ask)
            self._show_faces(card)
        self.session.selection.changed.emit()

    def _show_faces(self, card: Card) -> None:
        is_row = card.question.kind is QuestionKind.SAME_PEOPLE
        self.row.setVisible(is_row)
        self.context_button.setVisible(not is_row)
        self._keys[self.context_button].setEnabled(not is_row)  # there Space ticks a pair
        if is_row:
            self.row.present(card)
        for panel, subject in zip_longest(self.panels, () if is_row else card.subjects):
            panel.setVisible(subject is not None)
            if subject:
                panel.present(subject, card.photos)

    def _conclude(self) -> None:
        done, skipped = len(self._answered), len(self._skipped)
        self.again_button.setVisible(bool(skipped))
        thanks = ngettext("You answered {count} question.", "You answered {count} questions.", done)
        lines = [thanks.format(count=number(done))] if done else []
        if skipped:
            lines.append(
                ngettext("{count} was skipped.", "{count} were skipped.", skipped).format(count=skipped)
            )
        else:
            lines.append(_("When famgui is unsure about a face, a role or a tie, it will ask here."))
        self.finished.say(
            "check-all", _("All caught up") if done or skipped else _("Nothing to review"), " ".join(lines)
        )

    def _show_context(self) -> None:
        for panel in self.panels:
            panel.show_context(self.context_button.isChecked())

    def _answer(self, yes: bool) -> None:
        if self.card is None or self._waiting:
            return
        question, self._waiting, self._storing = self.card.question, True, True

        def stored(outcome: Outcome) -> None:
            self._answered.append(question)
            self._advance()

        def refused(error: FamguiError) -> None:
            self.session.toasts.error(error)
            self._skipped.add(identity(question))
            self._advance()

        self.session.reader.cancel(self)
        review = self.session.library.review
        work = partial(review.answer, question, yes)
        if question.kind is QuestionKind.SAME_PEOPLE:
            work = partial(review.answer_pairs, question, self.row.ticked() if yes else set())
        self.session.editor.correct(work, stored, refused, toast=False)

    def _answer_otherwise(self) -> None:
        if self.card and self.card.question.other is not None:
            ask_how_related(self.session, self.window(), self.card.question.person, self.card.question.other)
        elif people := self.selection().people:
            below = self.other_button.mapToGlobal(self.other_button.rect().bottomLeft())
            self.session.commands.role_menu(people).popup(below)
        else:
            self.session.commands.do("move")

    def _skip(self) -> None:
        if self.card and not self._waiting:
            self._skipped.add(identity(self.card.question))
            self._advance()

    def _unskip(self) -> None:
        self._skipped.clear()
        self._advance()

    def _advance(self) -> None:
        self._waiting, self._storing = True, False
        self.refresh()
