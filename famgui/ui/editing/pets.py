"""Saying that someone is a pet, and when a pet died."""

from functools import partial

from famgui.domain.people import PersonKind
from famgui.i18n import _
from famgui.ui.editing.birth import DeathDialog
from famgui.ui.editing.command import Command, Target

ICONS = {
    PersonKind.PERSON: "account-outline",
    PersonKind.DOG: "dog",
    PersonKind.CAT: "cat",
    PersonKind.PET: "paw",
}


def _set_kind(kind: PersonKind, target: Target) -> None:
    texts = {
        PersonKind.PERSON: _("Marked {who} as a person"),
        PersonKind.DOG: _("Marked {who} as a dog"),
        PersonKind.CAT: _("Marked {who} as a cat"),
        PersonKind.PET: _("Marked {who} as a pet"),
    }
    target.correct_people(partial(target.library.correct.kind, kind=kind), texts[kind])


def _would_change(kind: PersonKind, target: Target) -> bool:
    return any(person.kind is not kind for person in target.people)


KINDS = tuple(
    Command(f"kind_{kind}", text, partial(_set_kind, kind), partial(_would_change, kind), ICONS[kind])
    for kind, text in (
        (PersonKind.DOG, _("This Is a Dog")),
        (PersonKind.CAT, _("This Is a Cat")),
        (PersonKind.PET, _("This Is Another Pet")),
        (PersonKind.PERSON, _("This Is a Person")),
    )
)
# For a person this is in the family tree, where a pet has no place.
DEATH = Command(
    "death",
    _("Date of Death…"),
    lambda target: DeathDialog(target.session, target.window, target.people[0]).open(),
    lambda target: len(target.people) == 1 and target.people[0].is_pet,
    "candle",
)
