"""The words of each photo, as counts."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from famgui.domain.text import fold
from famgui.social.presence import count_matrix

# Chinese and Japanese put no space between words, so each of their characters counts as one.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(f"[{_UNSPACED}]|[^\\W_{_UNSPACED}]+")
_POSSESSIVE = re.compile(r"'s\b")


def split_words(text: str) -> list[str]:
    """Without case, accents and plural or possessive s, so that "Zoë's Birthdays" meets "zoe birthday"."""
    plain = _POSSESSIVE.sub("", fold(text))
    return [word.removesuffix("s") if len(word) > 3 else word for word in _WORD.findall(plain)]


class Texts:
    """The distinct texts of some photos. A burst with one caption says no more than a single photo."""

    def __init__(self, texts: Sequence[str]) -> None:
        numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
        words = [split_words(text) for text in numbers]
        self.vocabulary = {word: n for n, word in enumerate(dict.fromkeys(chain.from_iterable(words)))}
        columns = np.array([self.vocabulary[word] for word in chain.from_iterable(words)], dtype=int)
        rows = np.repeat(np.arange(len(words)), [len(text) for text in words])
        self.word_counts = count_matrix(rows, columns, (len(words), len(self.vocabulary)))
        text_of = np.array([numbers[text] for text in texts], dtype=int)
        self.of_photo = count_matrix(np.arange(len(texts)), text_of, (len(texts), len(words)))

    def columns(self, words: Iterable[str]) -> list[int]:
        """Each known word once."""
        return sorted({self.vocabulary[word] for word in words if word in self.vocabulary})
