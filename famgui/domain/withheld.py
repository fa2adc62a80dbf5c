"""Tells whether a text names someone who is hidden or forgotten, and so must not leave the library."""

import re
import unicodedata
from collections.abc import Collection, Container, Iterable, Iterator
from functools import lru_cache

from famgui.domain.people import name_digest
from famgui.domain.text import fold

LONGEST_NAME = 4  # words in a row that are tried as one name
LONGEST_UNSPACED_NAME = 8  # characters, in a script that puts no spaces between words
# Parts of names that name nobody by themselves.
PARTICLES = frozenset(
    {"al", "and", "bin", "da", "de", "del", "den", "der", "di", "dr", "du", "el", "jr", "la", "le", "mc"}
    | {"mr", "mrs", "ms", "of", "sr", "st", "the", "van", "von"}
)
_UNSPACED = "\u0e00-\u0eff\u1100-\u11ff\u2e80-\ud7ff\uf900-\ufaff"  # Thai, Lao, Chinese, Japanese, Korean
_WORD = re.compile(rf"[{_UNSPACED}]+|(?:[^\W\d_{_UNSPACED}]|[\u0900-\u0dff])+")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]").match
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "æ": "ae", "ø": "oe", "å": "aa"})
_DIGITS = re.compile(r"\d+")
_ENCODINGS = ("utf-8", "cp1252", "utf-16-le", "utf-16-be")


def name_digests(name: str) -> set[str]:
    """What is kept of a forgotten name, so that it is still recognised in every form."""
    return {name_digest(part) for words in _forms([name]) for part in (" ".join(words), *_parts_of(words))}


class Withheld:
    """Any one word of a name counts, in any case and with any accents: "Bob's", "Smith, Bob", "IMG_bob2".

    Two things do not: the whole name of someone who is shown, and a surname that such a person shares.
    """

    def __init__(
        self, hidden: Iterable[str] = (), forgotten: Iterable[str] = (), shown: Iterable[str] = ()
    ) -> None:
        """`forgotten` holds the `name_digests` of each forgotten name."""
        self._given = hidden, forgotten, shown = frozenset(hidden), frozenset(forgotten), frozenset(shown)
        self._names = _forms(hidden)
        self._digests = frozenset(forgotten)
        full_names = {name for name in _forms(shown) if len(name) > 1 or _IS_UNSPACED("".join(name))}
        self._surnames = frozenset(name[-1] for name in full_names if len(name) > 1)
        self._parts = frozenset(part for name in self._names for part in _parts_of(name, self._surnames))
        # Only names that could be mistaken matter, so naming someone else leaves `key` as it is.
        self._shown = sorted(
            (" ".join(name) for name in full_names if self._has(name) and not self._is_withheld(name)),
            key=lambda name: (-len(name), name),
        )

    def __bool__(self) -> bool:
        return bool(self._parts or self._digests)

    def adding(self, names: Collection[str]) -> "Withheld":
        """For one photo, from which these people were cropped away."""
        hidden, forgotten, shown = self._given
        return Withheld(hidden.union(names), forgotten, shown.difference(names)) if names else self

    @property
    def key(self) -> str:
        """Changes when different texts would be withheld."""
        return repr((sorted(self._parts), sorted(self._digests), self._shown))

    def is_in(self, text: str) -> bool:
        return bool(self) and _is_in(self, _DIGITS.sub(" ", text))  # most file names differ only in digits

    def _names_someone(self, text: str) -> bool:
        for reading in {text, _split_at_capitals(text)}:
            rest = f" {' '.join(_words(reading))} "
            for name in self._shown:
                whole = name if _IS_UNSPACED(name) else f" {name} "
                rest = rest.replace(whole, " / ")
            if self._has(tuple(rest.split())):
                return True
        return False

    def is_in_bytes(self, data: bytes) -> bool:
        """For text that does not say how it is encoded."""
        return bool(self) and any(self.is_in(data.decode(each, errors="replace")) for each in _ENCODINGS)

    def allowed(self, text: str | None) -> str | None:
        """The text, or None if it names someone."""
        return None if text is None or self.is_in(text) else text

    def _is_withheld(self, name: tuple[str, ...]) -> bool:
        """Whether a shown person's whole name could equally mean a withheld one."""
        if any(set(name) <= set(hidden) for hidden in self._names):
            return True
        return _digest(" ".join(name)) in self._digests

    def _has(self, words: tuple[str, ...]) -> bool:
        return any(
            spelling.replace(" ", "") in self._parts or self._is_forgotten(spelling)
            for spelling in _spellings(words)
        )

    def _is_forgotten(self, spelling: str) -> bool:
        if not self._digests or not _is_telling(spelling) or spelling in self._surnames:
            return False
        return _digest(spelling) in self._digests


_digest = lru_cache(maxsize=2**16)(name_digest)
_is_in = lru_cache(maxsize=2**12)(Withheld._names_someone)


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(fold(text)))


def _forms(names: Iterable[str]) -> frozenset[tuple[str, ...]]:
    """The words of each name, also as typed without its special letters: "Müller" and "Mueller"."""
    composed = [unicodedata.normalize("NFC", name).lower() for name in names]
    return frozenset(
        filter(None, map(_words, [*composed, *(name.translate(_SPELT_OUT) for name in composed)]))
    )


def _parts_of(name: tuple[str, ...], shared_surnames: Container[str] = ()) -> Iterator[str]:
    yield from ("".join(name), "".join(reversed(name)), name[0] + name[-1])
    for index, word in enumerate(name):
        if _is_telling(word) and not (index and word in shared_surnames):
            yield word
        if _IS_UNSPACED(word):  # the given name follows a family name of one or two characters
            letters = unicodedata.normalize("NFC", word)
            yield from (fold(letters[start:]) for start in (1, 2) if len(letters) - start >= 2)


def _is_telling(word: str) -> bool:
    return word not in PARTICLES and (len(word) > 1 or bool(_IS_UNSPACED(word)))


def _split_at_capitals(text: str) -> str:
    """Makes "BobsParty" two words."""
    pairs = zip(" " + text, text, strict=False)
    return "".join(
        " " + letter if before.islower() and letter.isupper() else letter for before, letter in pairs
    )


def _spellings(words: tuple[str, ...]) -> Iterator[str]:
    """Each stretch of the words that could be a name."""
    for start, word in enumerate(words):
        yield word.removesuffix("s")  # a possessive without its apostrophe
        yield word
        yield from (" ".join(words[start : start + count]) for count in range(2, LONGEST_NAME + 1))
        if _IS_UNSPACED(word):
            letters = unicodedata.normalize("NFC", word)
            for first in range(len(letters)):
                yield from (fold(letters[first : first + n]) for n in range(1, LONGEST_UNSPACED_NAME + 1))
