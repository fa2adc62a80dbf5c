"""Each kind of question in words."""

from famgui.domain.guesses import QuestionKind
from famgui.domain.kin_words import word_for, wording_of
from famgui.domain.kinship import KinPath
from famgui.domain.people import Person
from famgui.domain.roles import Role, TieKind
from famgui.i18n import _, pgettext
from famgui.ui.review.cards import Card
from famgui.ui.widgets.dialog import short_name

# Translators: the keys that answer a question. Each is one letter from A to Z, and they differ.
YES_KEY, NO_KEY = pgettext("key for Yes", "Y"), pgettext("key for No", "N")
SKIP_KEY = pgettext("key for Skip", "S")


def wording(card: Card) -> tuple[str, str]:
    """The question, and a line beneath it."""
    question, person = card.question, card.people[0]
    if card.ask.is_sheet and person.is_pet:
        is_named = len(card.people) == 1 and person.name
        ask = _("Which of these are {name}?") if is_named else _("Are these the right animals?")
        return ask.format(name=short_name(person)), _(
            "A tick means the pet on the left. Click to change a tick, or right-click to say who it is."
        )
    if card.ask.is_sheet:
        ask = _("Which of these are {name}?") if person.name else _("Which of these are this person?")
        ask = (
            ask.format(name=short_name(person)) if len(card.people) == 1 else _("Are these the right people?")
        )
        return ask, _(
            "A tick means the person on the left. Click to change a tick, or right-click to say who it is."
        )
    if question.kind is QuestionKind.ONE_PERSON:
        return _("These may be two people"), _(
            "Are both rows one person? Untick any face that is out of place."
        )
    if question.kind is QuestionKind.SAME_PEOPLE:
        return _("Are these the same people, grown up?"), _("Untick any pair that is not one person.")
    if question.kind is QuestionKind.SAME_PERSON and person.is_pet:
        return _("Are these the same animal?"), _("If they are, their photos are put together.")
    if question.kind is QuestionKind.SAME_PERSON:
        return _("Are these the same person?"), _("If they are, their photos are put together.")
    if question.tie:
        return _about_tie(question.tie, *card.people), _("Your answer goes into the family tree.")
    if question.role:
        return _about_role(question.role, person)
    nameless = _("Is this the same animal?") if person.is_pet else _("Is this the same person?")
    ask = _("Is this {name}?").format(name=short_name(person)) if person.name else nameless
    return ask, _("Your answer also helps with faces like it.")


def _about_tie(kind: TieKind, person: Person, other: Person) -> str:
    names = {"first": short_name(person), "second": short_name(other)}
    if kind is TieKind.PARENT:
        wordings = {person.id: wording_of(person.male, None, person.wording)}
        word = word_for(KinPath("U", (person.id,)), wordings)
        # Translators: {relative} is a family word, which can take a form from your language's module.
        return _("Is {first} the {relative} of {second}?").format(relative=word, **names)
    return kind.question.format(**names)


def _about_role(role: Role, person: Person) -> tuple[str, str]:
    reason = person.role_reason if person.role is role else ""
    why = _("Why it seems so: {reason}").format(reason=reason) if reason else ""
    return role.question.format(name=short_name(person) if person.name else _("this person")), why
