"""Adding someone who is in no photo, and saying which faces are whose."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QScrollArea, QWidget

from famgui.domain.reports import Change, Outcome
from famgui.domain.tree import FaceSuggestion
from famgui.i18n import _
from famgui.library.library import Library
from famgui.ui.session import Session
from famgui.ui.tree.drawing import years_text
from famgui.ui.widgets.buttons import button
from famgui.ui.widgets.dialog import Dialog, TextDialog, short_name
from famgui.ui.widgets.panel import Column
from famgui.ui.widgets.portraits import Portrait
from famgui.ui.widgets.text import ElidedLabel, photo_count

PORTRAIT_SIDE = 84
MOST_ROWS = 30  # more come as these are answered
MOST_IN_SIGHT = 4


class AddPersonDialog(TextDialog):
    def __init__(self, session: Session, parent: QWidget, then: Callable[[Outcome], object]) -> None:
        super().__init__(session, parent, "", _("Add"), _("Name"))
        self.say(_("Add a person"), _("For someone who is in none of your photos."))
        self._then = then

    def submit(self) -> None:
        work = partial(self.session.library.correct.add_person, self.field.text())
        self.store(work, self._then, _("Added to the family tree"))


def _read_suggestions(library: Library) -> list[tuple[FaceSuggestion, str]]:
    """Each with a few words that tell namesakes apart."""
    view, found = library.kin.view(), []
    for suggestion in library.kin.suggestions()[:MOST_ROWS]:
        closest = view.relatives(suggestion.relative.id)[:2]
        facts = [years_text(suggestion.relative), *(f"{each.word} {each.person.label}" for each in closest)]
        found.append((suggestion, " · ".join(filter(None, facts))))
    return found


class MatchDialog(Dialog):
    """Each answer is a correction of its own, and sharpens the suggestions that are left."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(session, parent, "", _("Done"), 680)
        self.say(
            _("Who is who?"), _("Going by ages and family ties, these faces belong to people in your tree.")
        )
        self.cancel_button.hide()
        self.rows = Column()
        self.rows.rows.setSpacing(10)
        self._scroller = scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(self.rows)
        self.body.addWidget(scroller, 1)
        session.state.watch(self, Change.PEOPLE, self._read)
        self._read()

    def _read(self) -> None:
        self.session.reader.read_in_turn(self, partial(_read_suggestions, self.session.library), self._show)

    def _show(self, suggestions: list[tuple[FaceSuggestion, str]]) -> None:
        # Rows keep their order, or an answer would move the next one from under the pointer.
        suggestions.sort(key=lambda row: (-row[0].photographed.photos, row[0].photographed.id))
        if not self.rows.begin([(suggestion[:2], facts) for suggestion, facts in suggestions]):
            return
        # It only grows, as rows must not move while they are being answered.
        height = min(len(suggestions), MOST_IN_SIGHT) * (PORTRAIT_SIDE + self.rows.rows.spacing())
        self._scroller.setMinimumHeight(max(height, self._scroller.minimumHeight()))
        self.fit()
        correct = self.session.library.correct
        for (seen, relative, _chance), facts in suggestions:
            portrait = Portrait(self.session, PORTRAIT_SIDE)
            portrait.set_person(seen)
            words = Column()
            words.rows.setContentsMargins(10, 12, 10, 0)
            words.rows.setSpacing(1)
            words.add(ElidedLabel(_("Is this {name}?").format(name=relative.label), "heading"))
            words.add(ElidedLabel(facts[:1].upper() + facts[1:], "muted"))
            words.add(ElidedLabel(f"{seen.label} · {photo_count(seen.photos)}", "muted"))
            no = button(_("No"), partial(self._answer, partial(correct.different, seen.id, relative.id)))
            yes = button(
                _("Yes"), partial(self._answer, partial(correct.merge, [relative.id], seen.id)), "primary"
            )
            for answer in (no, yes):
                answer.setAccessibleName(f"{answer.text()}: {short_name(relative)}")
                answer.setFixedWidth(72)
            self.rows.add(portrait, words, no, yes)
        if not suggestions:
            self.rows.add_note(_("No more suggestions. To match others, drag one card onto another."))

    def _answer(self, work: Callable[[], Outcome]) -> None:
        self.error.hide()
        self.session.editor.correct(work, failed=self.fail, text=_("Answer saved"))
