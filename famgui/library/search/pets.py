"""The words for pets in a search."""

from famgui.domain.people import PersonKind

_ANY = PersonKind.DOG, PersonKind.CAT, PersonKind.PET
# English works in every language, and none of these is another word in English.
PET_WORDS: dict[str, tuple[PersonKind, ...]] = {
    **dict.fromkeys(("dog", "dogs", "hund", "hunde", "perro", "perra", "perros"), (PersonKind.DOG,)),
    **dict.fromkeys(("cat", "cats", "katze", "katzen", "kater", "gato", "gata", "gatos"), (PersonKind.CAT,)),
    **dict.fromkeys(("pet", "pets", "haustier", "haustiere", "mascota", "mascotas"), _ANY),
}
