"""Whom the owner in "Ann's 5th birthday" means."""

import re
from collections.abc import Iterable

from famgui.domain.kin_words import kin_term, wording_of
from famgui.domain.people import Person, visible
from famgui.domain.text import fold
from famgui.i18n.choice import language, understood
from famgui.i18n.language import spellings


def people_meant(spelt: Iterable[str], people: Iterable[Person]) -> list[Person]:
    """By whole name, else by first name, else by family word. The spellings are folded."""
    spelt, shown = set(spelt) - {""}, visible(people).values()
    mine = {
        word for code in understood() for word in spellings(language(code).search.phrases.get("my", "my"))
    }
    terms = [term for text in spelt if (term := kin_term(text))]

    def is_called(who: Person) -> bool:
        wording = wording_of(who.male, who.role, who.wording)
        return any(re.fullmatch(t.pattern, who.kin_steps) and t.wording in (None, wording) for t in terms)

    return (
        [who for who in shown if spelt & {f"#{who.id}", fold(who.label), *map(fold, who.names)}]
        or [who for who in shown if spelt & {fold(name).partition(" ")[0] for name in who.names}]
        or [who for who in shown if (who.is_me and spelt & mine) or is_called(who)]
    )
