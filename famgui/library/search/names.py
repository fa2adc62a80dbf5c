"""Whom a typed name means, and the plainest way to type each person."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from famgui.domain.text import fold, name_key

# Chinese, Japanese and Korean names are written without a space before the given name.
_UNSPACED = re.compile(r"[\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff]{2,}")


class Names:
    def __init__(
        self,
        names: Mapping[int, str],
        hidden: Collection[int] = (),
        others: Iterable[tuple[int, str]] = (),
    ) -> None:
        """`names` includes the hidden people's. Their `others` mean them too."""
        self.of, self.hidden = names, hidden
        self.full: dict[str, list[int]] = defaultdict(list)
        self.first: dict[str, list[int]] = defaultdict(list)
        self.others = [each for each in others if each[0] in hidden or each[0] in names]
        for person, name in (*names.items(), *self.others):
            for index, key in ((self.full, fold(name)), (self.first, fold(name).partition(" ")[0])):
                if person not in index[key]:
                    index[key].append(person)

    @property
    def every_shown(self) -> list[tuple[int, str]]:
        """Each name of everyone who is not hidden."""
        return [each for each in (*self.of.items(), *self.others) if each[0] not in self.hidden]

    @property
    def shown(self) -> dict[int, str]:
        return {person: name for person, name in self.of.items() if person not in self.hidden}

    def with_full_name(self, typed: str) -> list[int]:
        """Accents decide between René and Rene. A hidden "Bob Smith" goes along with a "Bob"."""
        alike = self.full.get(fold(typed), [])
        shown = [person for person in alike if person not in self.hidden]
        exact = [person for person in shown if name_key(self.of[person]) == name_key(typed)]
        if not alike:
            return []
        also = self.first.get(fold(typed), [])
        hidden = [person for person in dict.fromkeys(alike + also) if person in self.hidden]
        return (exact or shown or [person for person in also if person not in self.hidden]) + hidden

    def with_given_name(self, word: str) -> list[int]:
        if word in self.first or not _UNSPACED.fullmatch(word):
            return self.first.get(word, [])
        return [person for name, people in self.full.items() if name.endswith(word) for person in people]
