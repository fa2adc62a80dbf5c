"""The four ways to be rid of someone, side by side, as their names alone do not tell them apart."""

from functools import partial

from PySide6.QtWidgets import QRadioButton

from famgui.i18n import _
from famgui.ui.editing.command import Target
from famgui.ui.editing.erasing import forget
from famgui.ui.session import expected
from famgui.ui.theme.fonts import font
from famgui.ui.widgets.dialog import Dialog
from famgui.ui.widgets.text import label


def hide(target: Target, hidden: bool = True) -> None:
    text = (
        _("{who} hidden. Find them at the foot of the Family page.")
        if hidden
        else _("{who} no longer hidden")
    )
    target.correct_people(
        partial(target.library.correct.hide, hidden=hidden),
        text,
        expected.hidden(target.people_ids) if hidden else None,
    )


def _are_pets(target: Target) -> bool:
    return all(person.is_pet for person in target.people)


def dismiss(target: Target, not_faces: bool) -> None:
    unreal = _("{who} marked as not an animal") if _are_pets(target) else _("{who} marked as not a person")
    text = unreal if not_faces else _("{who} marked as nobody you know")
    target.correct_people(
        lambda people: target.library.correct.dismiss(people, not_faces),
        text,
        expected.gone(target.people_ids),
    )


class RemovalDialog(Dialog):
    def __init__(self, target: Target) -> None:
        title = _("Hide or remove {who}").format(who=target.who)
        super().__init__(target.session, target.window, title, _("Continue"), 500)
        self.say(title, _("Your photos stay as they are, whichever you choose."))
        self.picture(target.people[0].cover)
        ways = [
            (
                _("Hide"),
                _("Keeps them off the Family page and out of Memories, and their name out of exports."),
                partial(hide, target),
            ),
            (
                _("Nobody I know"),
                _("A passer-by, say. Their faces, and new ones like them, are set aside as strangers."),
                partial(dismiss, target, False),
            ),
            (
                _("Not an animal") if _are_pets(target) else _("Not a person"),
                _("A doll, a statue or a pattern that was taken for a face."),
                partial(dismiss, target, True),
            ),
        ]
        if len(target.people) == 1:
            erase = partial(forget, target.session, target.window, target.people[0])
            note = _(
                "Erases their name and all that was learned from their face. Only this cannot be undone."
            )
            ways.append((_("Forget"), note, erase))
        self.choices = {name: QRadioButton(name) for name, _note, _act in ways}
        self._acts = {name: act for name, _note, act in ways}
        self.body.setSpacing(2)
        for name, note, _act in ways:
            self.choices[name].setFont(font(bold=True))
            self.choices[name].setAccessibleDescription(note)
            explanation = label(note, "muted", wrap=True)
            explanation.setContentsMargins(26, 0, 0, 10)
            self.body.addWidget(self.choices[name])
            self.body.addWidget(explanation)
        self.choices[ways[0][0]].setChecked(True)
        self.choices[ways[0][0]].setFocus()

    def submit(self) -> None:
        self.accept()
        next(self._acts[name] for name, choice in self.choices.items() if choice.isChecked())()
