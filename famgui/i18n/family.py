"""Family words as they are printed. `domain/kin_words.py` says which one fits, and reads them."""

from famgui.i18n.choice import current, language
from famgui.i18n.language import GENDERS, Family, nouns_in
from famgui.i18n.text import Text, maker


@maker
def family_word(relation: str, gender: str) -> str:
    nouns = language(current()).family.nouns
    return nouns_in(nouns.get(relation, nouns["relative"])[GENDERS.index(gender)])[0][0]


@maker
def compound_word(owner: str, relative: str) -> str:
    """Of two results of `family_word`: "cousin's partner"."""
    family = language(current()).family
    owning = phrase(family, family.owner, owner, _gender(owner) or "")
    return family.compound.format(owner=owning, relative=relative)


def phrase(family: Family, template: str, noun: str, gender: str) -> str:
    """Fills a template whose one placeholder is a noun, perhaps with a form."""
    before, _brace, rest = template.partition("{")
    field, _brace, after = rest.partition("}")
    form = field.partition(":")[2]
    return before + (family.inflect(noun, gender, form) if form else noun) + after


def inflected(text: str, form: str) -> str:
    """Any text but a family word stays as it is."""
    gender = form and _gender(text)
    return language(current()).family.inflect(text, gender, form) if gender else text


def _gender(text: str) -> str | None:
    if not isinstance(text, Text):
        return None
    if text.maker in ("compound_word", "capitalised"):
        return _gender(text.arguments[-1])
    return text.arguments[1] if text.maker == "family_word" else None
