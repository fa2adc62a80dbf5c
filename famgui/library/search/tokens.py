"""A search as words, quoted phrases and signs, each with its span in the text."""

import re
from typing import NamedTuple

from famgui.domain.errors import QueryError
from famgui.domain.text import fold
from famgui.i18n import _

LONGEST_QUERY = 2000
MOST_PLACE_WORDS = 6
_QUOTES = '"“”„«»'
_TOKEN = re.compile(
    rf"(?P<sign>[(),&|]|[-+!](?=[^\s)]))"
    rf"|[{_QUOTES}](?P<phrase>[^{_QUOTES}]*)(?P<closed>[{_QUOTES}])?"
    rf"|(?P<word>(?:[^\s(),:{_QUOTES}]|(?<=[0-9]):(?=[0-9]))+:?|:)"
)
_OWNING = re.compile(r"(?<=.)['’]s$|(?<=s)['’]$", re.IGNORECASE)
POSSESSIVE = "'s"
SMALL_WORDS = (
    "a",
    "an",
    "the",
    "at",
    "in",
    "on",
    "of",
    "by",
    "near",
    "from",
    "to",
    "with",
    "taken",
    "my",
    "our",
)
AND, OR, NOT = ("and", "with", "&", ",", "+"), ("or", "|"), ("not", "without", "-", "!")


class Token(NamedTuple):
    text: str  # as typed, without quotes
    word: str  # folded; empty for a phrase, which is never a keyword
    start: int
    end: int


def tokenize(text: str) -> list[Token]:
    if len(text) > LONGEST_QUERY:
        message = _("A search can have at most {limit} characters.").format(limit=LONGEST_QUERY)
        raise QueryError(message, LONGEST_QUERY, len(text))
    tokens = []
    for found in _TOKEN.finditer(text):
        if found["phrase"] is None:
            if owning := _OWNING.search(found[0]):
                owner, middle = found[0][: owning.start()], found.start() + owning.start()
                tokens.append(Token(owner, fold(owner), found.start(), middle))
                tokens.append(Token(owning[0], POSSESSIVE, middle, found.end()))
            elif word := fold(found[0]):
                tokens.append(Token(found[0], word, *found.span()))
        elif found["closed"]:
            tokens.append(Token(found["phrase"], "", *found.span()))
        else:
            raise QueryError(_("This quotation mark is never closed."), *found.span())
    return tokens


def joined(tokens: list[Token]) -> Token:
    return Token(" ".join(token.text for token in tokens), "", tokens[0].start, tokens[-1].end)


def quoted(text: str) -> str | None:
    """None where the text has quotation marks of its own."""
    return None if any(mark in text for mark in _QUOTES) else f'"{text}"'


def as_value(text: str) -> str:
    """As it is written after a field's colon."""
    return text if text.isalnum() else quoted(text) or text


class ParseError(QueryError):
    """A search that cannot be read, with texts that could replace the words at fault."""

    def __init__(self, message: str, token: Token, repairs: tuple[str, ...] = (), **values: object) -> None:
        super().__init__(message.format(text=token.text, **values), token.start, token.end)
        self.repairs = repairs


class Cursor:
    """Walks over the tokens of a text."""

    def __init__(self, text: str, tokens: list[Token] | None = None) -> None:
        self.text, self.tokens, self.at = text, tokenize(text) if tokens is None else tokens, 0

    def word(self, ahead: int = 0) -> str | None:
        return self.tokens[self.at + ahead].word if self.at + ahead < len(self.tokens) else None

    def take(self, *words: str) -> bool:
        self.at += (taken := self.word() in words)
        return taken

    @property
    def next(self) -> Token:
        return self.tokens[self.at]

    @property
    def last(self) -> Token:
        return self.tokens[self.at - 1]

    def since(self, start: int) -> Token:
        """The tokens from that one up to here, as one."""
        first = self.tokens[start]
        return Token(self.text[first.start : self.last.end], "", first.start, self.last.end)

    def runs(self, longest: int) -> list[tuple[str, int]]:
        """The text of the next tokens and how many they are, from the most down to one."""
        coming = self.tokens[self.at : self.at + longest]
        ends = enumerate(coming, 1)
        # The words of a translated phrase share their span, and are never parted.
        whole = [(n, last) for n, last in ends if not self._shares_span(self.at + n)]
        return [(self.text[coming[0].start : last.end], n) for n, last in reversed(whole)]

    def _shares_span(self, at: int) -> bool:
        return at < len(self.tokens) and self.tokens[at].start == self.tokens[at - 1].start

    def words(self, length: int) -> str:
        """What the next tokens mean, in English and folded."""
        words = (token.word for token in self.tokens[self.at : self.at + length])
        return " ".join(words).replace(f" {POSSESSIVE}", POSSESSIVE)
