"""Looking over the guessed names before they go out, one sheet of one person's faces at a time."""

import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget
from shiboken6 import isValid

from famgui.domain.exports import GuessedFaces
from famgui.i18n import _, ngettext
from famgui.ui.grids.faces import FaceGrid
from famgui.ui.grids.geometry import FOOT, Group, Spacing
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import Dialog, short_name
from famgui.ui.widgets.text import literal, number

COLUMNS, ROWS = 9, 4  # so that a whole sheet is in view when it is accepted
SPACING = Spacing(84, gap=6, margin=4, stretch=False)
WIDTH, ROOM = 890, COLUMNS * (SPACING.side + SPACING.gap)
LARGEST_SIDE = 180  # for a few faces


class GuessesDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, guesses: Sequence[GuessedFaces]) -> None:
        super().__init__(session, parent, "", _("Confirm"), WIDTH)
        size = COLUMNS * ROWS
        self._sheets = [
            (guess, guess.faces[start : start + size], start == 0)
            for guess in guesses
            for start in range(0, max(1, len(guess.faces)), size)
        ]
        self._index = 0
        self.grid, self.role = FaceGrid(session, SPACING), QCheckBox()
        self.grid.opened.disconnect()  # the viewer would open behind this dialog
        self.grid.selection_changed.connect(self._name_the_button)
        self.body.addWidget(self.grid, 1)
        self.body.addWidget(self.role)
        self.add_aside(_("Skip"), self._advance)
        self.cancel_button.setText(_("Back to Export"))
        self._show_sheet()

    def _show_sheet(self) -> None:
        guess, faces, is_first = self._sheets[self._index]
        name = short_name(guess.person)
        question = ngettext("Is this {name}?", "Are these all {name}?", len(faces)) if faces else "{name}"
        notes = [_("Select any face that is someone else.")] if faces else []
        if len(self._sheets) > 1:
            notes.append(
                _("Sheet {number} of {count}.").format(
                    number=self._index + 1, count=number(len(self._sheets))
                )
            )
        self.say(question.format(name=name), " ".join(notes))
        self.grid.reset()
        rows = math.ceil(len(faces) / COLUMNS)
        side = max(SPACING.side, min(LARGEST_SIDE, ROOM // max(1, len(faces)) - SPACING.gap))
        self.grid.set_items(faces, [Group(len(faces), side=side)])
        self.grid.setVisible(bool(faces))
        self.grid.setFixedHeight(rows * (side + SPACING.gap) + 2 * FOOT)
        self.role.setVisible(is_first and bool(guess.role))
        self.role.setChecked(is_first and bool(guess.role))
        if guess.role:
            self.role.setText(literal(_("Role in the family: {role}").format(role=guess.role.label)))
        self.accept_button.setEnabled(True)
        self._name_the_button()
        self.fit()

    def _name_the_button(self) -> None:
        count = len(self.grid.selected())
        self.accept_button.setText(
            _("Confirm All But {count}").format(count=count) if count else _("Confirm")
        )

    def submit(self) -> None:
        guess, faces, _is_first = self._sheets[self._index]
        strays, role = self.grid.selected(), guess.role if self.role.isChecked() else None
        right = [face for face in faces if face not in strays]
        self.accept_button.setEnabled(False)
        work = partial(self.session.library.correct.introduce, guess.person.id, "", role, right, strays)
        self.session.editor.correct(work, lambda _outcome: self._advance(), self.fail)

    def _advance(self) -> None:
        if not isValid(self):  # closed while the sheet was being stored
            return
        self._index += 1
        if self._index < len(self._sheets):
            self._show_sheet()
        else:
            self.accept()
