"""The words for pets in a search."""

from famgui.domain.people import PersonKind
from famgui.domain.text import fold
from famgui.i18n.choice import available, language
from famgui.i18n.language import spellings

_KINDS: dict[str, tuple[PersonKind, ...]] = {
    "dog": (PersonKind.DOG,),
    "cat": (PersonKind.CAT,),
    "pet": (PersonKind.DOG, PersonKind.CAT, PersonKind.PET),
}
# Those of every language, since a saved search keeps them as typed, to find captions too.
PET_WORDS = {english + ending: kinds for english, kinds in _KINDS.items() for ending in ("", "s")} | {
    word: _KINDS[english]
    for code in available()
    for english, entry in language(code).search.pets.items()
    for word in spellings(fold(entry))
}
