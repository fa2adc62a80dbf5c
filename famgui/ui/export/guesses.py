"""Looking over the guessed names before they go out, one sheet of one person's faces at a time."""

from collections.abc import Sequence, Set
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget
from shiboken6 import isValid

from famgui.domain.agenda import SHEET_FACES
from famgui.domain.exports import GuessedFaces
from famgui.i18n import _, ngettext
from famgui.library.review.review import SureGuesses
from famgui.ui.grids.sheet import FaceSheet
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog, short_name
from famgui.ui.widgets.text import counted, literal, number

WIDTH = 860


class GuessesDialog(Dialog):
    """First offers to take the sure guesses unseen, where they are more than a sheet holds."""

    def __init__(self, session: Session, parent: QWidget, guesses: Sequence[GuessedFaces]) -> None:
        super().__init__(session, parent, _("Look over the guesses"), _("Confirm"), WIDTH)
        self._guesses, self._index = guesses, 0
        self._sheets: list[tuple[GuessedFaces, Sequence[int], bool]] = []
        self._sure: SureGuesses | None = None  # while they are on offer
        self.grid, self.role = FaceSheet(session), QCheckBox()
        self.grid.changed.connect(self._name_the_button)
        self.body.addWidget(self.grid, 1)
        self.body.addWidget(self.role)
        self.aside = self.add_aside(_("Skip"), self._pass)
        self.cancel_button.setText(_("Back to Export"))
        for part in (self.grid, self.role, self.aside):
            part.hide()
        self.accept_button.setEnabled(False)
        work = partial(session.library.review.sure_among, [face for each in guesses for face in each.faces])
        session.reader.read(self, work, self._offer, failed=self.refuse, slow=True)

    def _offer(self, sure: SureGuesses) -> None:
        self.aside.show()
        if len(sure.faces) <= SHEET_FACES:
            self._look_over(set())
            return
        self._sure, doubtful = sure, sum(len(each.faces) for each in self._guesses) - len(sure.faces)
        title = counted("Take {count} sure guess?", "Take {count} sure guesses?", len(sure.faces))
        left = counted(
            "You then look over only {count} doubtful face.",
            "You then look over only {count} doubtful faces.",
            doubtful,
        )
        notes = [sure.warning, _("They go out with their names, and inside famgui they stay guesses.")]
        notes.append(left if doubtful else "")
        self.say(title, " ".join(filter(None, notes)))
        self.accept_button.setText(_("Take the Sure Guesses"))
        self.accept_button.setEnabled(True)
        self.aside.setText(_("Look Over Every Face"))
        self.fit()

    def _look_over(self, taken: Set[int]) -> None:
        if not isValid(self):
            return
        self._sure, self._index = None, -1
        self.aside.setText(_("Skip"))
        for guess in self._guesses:
            faces = [face for face in guess.faces if face not in taken]
            for start in range(0, max(len(faces), bool(guess.role)), SHEET_FACES):
                self._sheets.append((guess, faces[start : start + SHEET_FACES], start == 0))
        self._advance()

    def _show_sheet(self) -> None:
        guess, faces, is_first = self._sheets[self._index]
        name = short_name(guess.person)
        question = ngettext("Is this {name}?", "Are these all {name}?", len(faces)) if faces else "{name}"
        notes = [_("Untick any face that is not them.")] if faces else []
        if len(self._sheets) > 1:
            notes.append(
                _("Sheet {number} of {count}.").format(
                    number=self._index + 1, count=number(len(self._sheets))
                )
            )
        self.say(question.format(name=name), " ".join(notes))
        self.grid.setVisible(bool(faces))
        self.grid.offer_in_dialog(faces, self.width())
        self.role.setVisible(is_first and bool(guess.role))
        self.role.setChecked(is_first and bool(guess.role))
        if guess.role:
            self.role.setText(
                literal(_("Role in the family: {role}").format(role=guess.person.word or guess.role.label))
            )
        self.accept_button.setEnabled(True)
        self._name_the_button()
        self.fit()

    def _name_the_button(self) -> None:
        count = len(self.grid.strays)
        self.accept_button.setText(
            _("Confirm All But {count}").format(count=count) if count else _("Confirm")
        )

    def submit(self) -> None:
        correct, editor = self.session.library.correct, self.session.editor
        if sure := self._sure:
            self.accept_button.setEnabled(False)
            editor.correct(
                partial(correct.trust, sure.faces),
                lambda _outcome: self._look_over(set(sure.faces)),
                self.fail,
            )
            return
        (guess, faces, _is_first), ticked = self._sheets[self._index], self.grid.accepted
        if not (seen := [*ticked, *self.grid.strays]) and faces:
            return
        self.accept_button.setEnabled(False)
        role = guess.role if self.role.isChecked() else None
        work = partial(correct.look_over, guess.person.id, seen, ticked, role)
        editor.correct(work, lambda _outcome: self._advance(), self.fail)

    def _pass(self) -> None:
        if self._sure:
            self._look_over(set())
        else:
            self._advance()

    def _advance(self) -> None:
        if not isValid(self):  # closed while the sheet was being stored
            return
        self._index += 1
        if self._index < len(self._sheets):
            self._show_sheet()
        else:
            self.accept()
