"""Shows the most useful open question or sheet, and says when the rest no longer matter."""

from collections.abc import Callable, Hashable, Sequence, Set
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QStackedWidget, QVBoxLayout, QWidget

from famgui.domain.agenda import Agenda, Ask, Division, identity
from famgui.domain.errors import FamguiError
from famgui.domain.guesses import QuestionKind
from famgui.domain.reports import Change, Outcome
from famgui.i18n import _, ngettext
from famgui.library.library import Library
from famgui.ui.editing.related import ask_how_related
from famgui.ui.review.board import Board, Line
from famgui.ui.review.cards import Card, read_card
from famgui.ui.review.differences import Difference, DifferenceView, read_difference
from famgui.ui.review.panel import SubjectPanel
from famgui.ui.review.row import SiblingRow
from famgui.ui.review.wording import NO_KEY, SKIP_KEY, YES_KEY, wording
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
    QuestionKind.ONE_PERSON: _("Someone else…"),
    QuestionKind.HAS_ROLE: _("Another role…"),
    QuestionKind.HAS_TIE: _("Another tie…"),
    QuestionKind.SAME_PERSON: _("They are relatives…"),
}


class _Queue(NamedTuple):
    agenda: Agenda
    card: Card | None
    theirs: Set[int]  # all faces of someone who may be two
    difference: Difference | None  # with a relative, which comes first


def _read(
    library: Library, first: Sequence[Ask], skipped: Set[Hashable], everything: bool, passed: Sequence[int]
) -> _Queue:
    agenda = library.review.agenda(first, lambda question: identity(question) in skipped)
    cards = (read_card(library, ask) for ask in (agenda.asks if everything else agenda.pressing))
    card = next(filter(None, cards), None)
    return _Queue(
        agenda,
        card,
        set(library.browse.faces_of(card.question.person) if card and card.rows else ()),
        read_difference(library, passed),
    )


def _identities(*asks: Ask) -> set[Hashable]:
    return {identity(question) for ask in asks for question in ask.questions}


def _lines(card: Card) -> list[Line]:
    if card.rows:
        (person,), (staying, leaving) = card.people, card.rows
        return [
            Line(person.label, person, staying[0], staying),
            Line(_("Another?"), None, leaving[0], leaving),
        ]
    lines = []
    for person, subject in zip(card.people, card.subjects, strict=True):
        doubles = [double for double in card.doubles if double.pair[0] == person.id]
        if tiles := [*card.ask.faces.get(person.id, ()), *doubles]:
            lines.append(Line(person.label, person, subject.faces[0].id if subject.faces else None, tiles))
    return lines


class ReviewPage(Page):
    watches = Change.PEOPLE | Change.FACES

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Review"))
        self.card: Card | None = None
        self._waiting = False  # for the next card
        self._storing = False  # an answer, which a read begun now might not see
        self._answered: list[Ask] = []
        self._skipped: list[Ask] = []
        self._everything = False  # whether the user wants the questions that matter little too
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
        self.rest_button = button(_("Ask the Rest Anyway"), self._ask_the_rest)
        self.finished.add_button(self.again_button)
        self.finished.add_button(self.rest_button)
        self.finished.add_button(button(_("See the Family"), partial(session.router.go, Section.FAMILY)))
        self._last_undo = button(_("Undo"), session.editor.undo)
        self.finished.add_button(self._last_undo)
        self._asking = self._build_question()
        self.differences = DifferenceView(session)
        self.differences.moved_on.connect(self._advance)
        self._views = QStackedWidget()
        for view in (QWidget(), self._asking, self.finished, self.differences):
            self._views.addWidget(view)
        self.body.addWidget(self._views, 1)

    def _build_question(self) -> QWidget:
        self.question, self.hint = ElidedLabel(kind="title"), ElidedLabel(kind="muted")
        self.count = ElidedLabel(kind="muted")
        self.panels = SubjectPanel(self.session), SubjectPanel(self.session)
        self.no_button = self._keyed(_("No"), NO_KEY, partial(self._answer, False), None, "close")
        self.skip_button = self._keyed(_("Skip"), f"{SKIP_KEY}; Right", self._skip, None, "debug-step-over")
        self.yes_button = self._keyed(_("Yes"), YES_KEY, partial(self._answer, True), "primary", "check")
        self.done_button = self._keyed(
            _("Done"), "Return; Enter", partial(self._answer, True), "primary", "check"
        )
        self.photo_button = button(_("Open Photo"), self._open_photo, None, "image-outline")
        self.row, self.board = SiblingRow(self.session), Board(self.session)
        self.board.current_changed.connect(self._current_changed)
        sides, answers = QHBoxLayout(), QHBoxLayout()
        sides.setSpacing(16)
        for panel in self.panels:
            panel.large.clicked.connect(self.context_button.click)
            sides.addWidget(panel, 1)
        sides.addWidget(self.row, 1)
        sides.addWidget(self.board, 1)
        answers.setSpacing(10)
        before, after = QHBoxLayout(), QHBoxLayout()
        self.other_button = button("", self._answer_otherwise, "quiet")
        self.other_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        before.addWidget(self.other_button)
        before.addWidget(self.undo_button)
        before.addStretch()
        after.addStretch()
        after.addWidget(self.context_button)
        after.addWidget(self.photo_button)
        answers.addLayout(before, 1)
        for answer in (self.no_button, self.skip_button, self.yes_button, self.done_button):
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
        made.addAction(key)  # so it is off while the button is out of sight
        self._name(made, text)
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # each has its key, and Space is one of them
        return made

    def _name(self, keyed: QPushButton, text: str) -> None:
        key = self._keys[keyed].shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        keyed.setText(_("{action}  ({key})").format(action=text, key=key))
        keyed.setAccessibleName(text)

    def _offer(self, keyed: QPushButton, on: bool) -> None:
        keyed.setVisible(on)
        self._keys[keyed].setEnabled(on)

    def refresh(self) -> None:
        """An answer that was undone is asked again first. Otherwise the question on screen stays, whatever
        inference has made of it meanwhile, or a key meant for it could answer another."""
        if self._storing:
            return
        first = [*self._answered, *([self.card.ask] if self.card else [])]
        skipped, passed = _identities(*self._skipped), tuple(self.differences.skipped)
        self.session.reader.read(
            self,
            partial(_read, self.session.library, first, skipped, self._everything, passed),
            self._present,
        )

    def selection(self) -> Selection:
        if self.card is None or self._waiting:
            return Selection()
        question = self.card.question
        if self.board.isVisibleTo(self):
            return Selection(faces=(self.board.current,) if self.board.current else ())
        if question.face is not None:
            return Selection(faces=(question.face,))
        return Selection(people=(question.person,) if question.role else ())

    def showEvent(self, event: QShowEvent) -> None:
        self._storing = False  # in case the last answer failed in a way that nobody foresaw
        self.invalidate()
        self.setFocus()

    def _present(self, queue: _Queue) -> None:
        if queue.difference:
            self.card, self._waiting = None, False
            self.differences.present(queue.difference)
            self._views.setCurrentWidget(self.differences)
            self.setAccessibleDescription(queue.difference.asked.question)
            return
        card = queue.card
        still_open = _identities(*queue.agenda.asks)
        self._answered = [ask for ask in self._answered if not _identities(ask) <= still_open]
        if card and self.card and card.rows and card.ask == self.card.ask and not self._waiting:
            # The rows stay as they are while they are being checked, but for faces that the user took out.
            kept = ([face for face in row if face in queue.theirs] for row in self.card.rows or ())
            card = replace(card, rows=rows) if all(rows := Division(*kept)) else card
        if self._waiting:
            self.board.present((), set())  # the next question starts with its own ticks
        self.card, self._waiting = card, False
        left = len(queue.agenda.asks if self._everything else queue.agenda.pressing)
        count = ngettext("{count} question left", "{count} questions left, the most useful first", left)
        self.count.setText(count.format(count=number(left)))
        for undo in (self.undo_button, self._last_undo):
            undo.setVisible(bool(self._answered))
            undo.setToolTip(tooltip(self.session.state.history_labels[0]))
        self._views.setCurrentWidget(self._asking if card else self.finished)
        if card is None:
            self._conclude(queue.agenda.rest)
        else:
            ask, hint = wording(card)
            self.question.setText(ask)
            self.hint.setText(hint)
            other_answer = OTHER_ANSWERS.get(
                QuestionKind.IS_PERSON if card.ask.is_sheet else card.question.kind, ""
            )
            self.other_button.setText(other_answer)
            self.other_button.setVisible(bool(other_answer))
            self.setAccessibleDescription(ask)
            self._show_faces(card)
        self._current_changed()

    def _current_changed(self) -> None:
        has_subject = not self.board.isVisibleTo(self) or self.board.current is not None
        self.other_button.setEnabled(has_subject)
        self.photo_button.setEnabled(has_subject)
        self.session.selection.changed.emit()

    def _open_photo(self) -> None:
        for face in self.session.library.browse.faces(self.selection().faces):
            self.session.router.open_viewer([face.photo], 0, face.id)

    def _show_faces(self, card: Card) -> None:
        is_row = card.question.kind is QuestionKind.SAME_PEOPLE
        on_board = card.ask.is_sheet or card.rows is not None
        self.row.setVisible(is_row)
        self.board.setVisible(on_board)
        self.photo_button.setVisible(on_board)
        self._offer(self.context_button, not (is_row or on_board))  # there Space changes a tick
        self._offer(self.done_button, card.ask.is_sheet)
        self._offer(self.yes_button, not card.ask.is_sheet)
        self._offer(self.no_button, not card.ask.is_sheet)
        self._name(self.yes_button, _("One Person") if card.rows else _("Yes"))
        self._name(self.no_button, _("Two People") if card.rows else _("No"))
        ticked = {*card.rows.staying, *card.rows.leaving} if card.rows else card.ask.ticked
        self.board.present(_lines(card) if on_board else (), ticked, stacked=card.rows is not None)
        if is_row:
            self.row.present(card)
        for panel, subject in zip_longest(self.panels, () if is_row or on_board else card.subjects):
            panel.setVisible(subject is not None)
            if subject:
                panel.present(subject, card.photos)

    def _conclude(self, rest: Sequence[Ask]) -> None:
        done, skipped = len(self._answered), len(self._skipped) + len(self.differences.skipped)
        self.again_button.setVisible(bool(skipped))
        self.rest_button.setVisible(bool(rest))
        thanks = ngettext("You answered {count} question.", "You answered {count} questions.", done)
        lines = [thanks.format(count=number(done))] if done else []
        if skipped:
            lines.append(
                ngettext("{count} was skipped.", "{count} were skipped.", skipped).format(count=skipped)
            )
        title = _("All caught up") if done or skipped else _("Nothing to review")
        if rest:
            title = _("The rest can wait")
            little = ngettext(
                "{count} question is left, and it would change little.",
                "{count} questions are left, and each would change little.",
                len(rest),
            )
            lines.append(little.format(count=number(len(rest))))
        elif not skipped:
            lines.append(_("When famgui is unsure about a face, a role or a tie, it will ask here."))
        self.finished.say("check-all", title, " ".join(lines))

    def _show_context(self) -> None:
        for panel in self.panels:
            panel.show_context(self.context_button.isChecked())

    def _answer(self, yes: bool) -> None:
        if self.card is None or self._waiting:
            return
        if (work := self._work(self.card, yes)) is None:
            return
        ask, self._waiting, self._storing = self.card.ask, True, True

        def stored(outcome: Outcome) -> None:
            self._answered.append(ask)
            self._advance()

        def refused(error: FamguiError) -> None:
            self.session.toasts.error(error)
            self._skipped.append(ask)
            self._advance()

        self.session.reader.cancel(self)
        self.session.editor.correct(work, stored, refused, toast=False)

    def _work(self, card: Card, yes: bool) -> Callable[[], Outcome] | None:
        """None until a sheet's pictures have been seen."""
        library, board, question = self.session.library, self.board, card.question
        ticks, seen = board.ticks, board.seen
        ticked = {face for face, tick in ticks.items() if isinstance(face, int) and tick.isChecked()}
        if card.ask.is_sheet:
            faces = {person: seen(asked) for person, asked in card.ask.faces.items() if seen(asked)}
            doubles = {
                double.pair: ticks[double].isChecked() for double in card.doubles if ticks[double].was_seen
            }
            return partial(library.review.answer_sheet, faces, ticked, doubles) if faces or doubles else None
        if card.rows:
            rows = Division(*map(seen, card.rows))
            return partial(library.review.answer_division, question, yes, rows, ticked) if all(rows) else None
        if question.kind is QuestionKind.SAME_PEOPLE:
            return partial(library.review.answer_pairs, question, self.row.ticked() if yes else set())
        return partial(library.review.answer, question, yes)

    def _answer_otherwise(self) -> None:
        if self.card and not self.card.ask.is_sheet and self.card.question.other is not None:
            ask_how_related(self.session, self.window(), self.card.question.person, self.card.question.other)
        elif people := self.selection().people:
            below = self.other_button.mapToGlobal(self.other_button.rect().bottomLeft())
            self.session.commands.role_menu(people).popup(below)
        else:
            self.session.commands.do("move")

    def _skip(self) -> None:
        if self.card and not self._waiting:
            self._skipped.append(self.card.ask)
            self._advance()

    def _unskip(self) -> None:
        self._skipped.clear()
        self.differences.skipped.clear()
        self._advance()

    def _ask_the_rest(self) -> None:
        self._everything = True
        self._advance()

    def _advance(self) -> None:
        self._waiting, self._storing = True, False
        self.setFocus()
        self.refresh()
