"""Names that must not leave in an exported file."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache

from famgui.domain.exports import ExportItem
from famgui.domain.text import name_key, tidy

GAP = "…"
_ENCODINGS = ("utf-8", "latin-1", "utf-16-le")
# A letter or digit of a script that puts spaces between words, as Chinese and Japanese do not.
_LETTER = r"[^\W_\u2e80-\uffff]"


class Withheld:
    """Finds the names as whole words. "Ann" is not found in "Annie", nor in an allowed "Ann Lee"."""

    def __init__(self, names: Collection[str], allowed: Iterable[str] = ()) -> None:
        self._keys = {name_key(name) for name in names} - {""}
        if self._keys:
            spellings = {tidy(name): True for name in names if tidy(name)}
            spellings |= {tidy(name): False for name in allowed if name and name not in self}
            longest_first = sorted(spellings, key=len, reverse=True)
            self._is_withheld = [spellings[name] for name in longest_first]
            self._pattern = re.compile("|".join(map(_as_words, longest_first)), re.IGNORECASE)

    def __bool__(self) -> bool:
        return bool(self._keys)

    def __contains__(self, name: str) -> bool:
        return name_key(name) in self._keys

    def is_in(self, text: str) -> bool:
        return self.cut_from(text) != text

    def is_in_bytes(self, data: bytes) -> bool:
        """For text that does not say how it is encoded."""
        return bool(self) and any(self.is_in(data.decode(each, errors="replace")) for each in _ENCODINGS)

    def cut_from(self, text: str, gap: str = GAP) -> str:
        if not self:
            return text
        composed = unicodedata.normalize("NFC", text)
        cut = self._pattern.sub(
            lambda found: gap if self._is_withheld[(found.lastindex or 1) - 1] else found[0], composed
        )
        return text if cut == composed else cut


def withheld_from(item: ExportItem) -> Withheld:
    """Most photos share one pattern: only a name that holds a withheld one needs to be allowed."""
    plain = _cached(item.withheld, ())
    return _cached(item.withheld, tuple(tag.name for tag in item.tags if plain.is_in(tag.name)))


_cached = lru_cache(maxsize=64)(Withheld)


def _as_words(name: str) -> str:
    words = r"\s+".join(re.sub("['’]", "['’]", re.escape(word)) for word in name.split())
    before = f"(?<!{_LETTER})" if re.match(_LETTER, name[0]) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, name[-1]) else ""
    return f"{before}({words}){after}"
