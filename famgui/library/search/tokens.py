"""A search as words, quoted phrases and signs, each with its place in the text."""

import re
from typing import NamedTuple

from famgui.domain.errors import QueryError
from famgui.domain.text import fold
from famgui.i18n import _

LONGEST_QUERY = 2000
_QUOTES = '"“”„«»'
_TOKEN = re.compile(
    rf"(?P<sign>[(),&|]|[-+!](?=[^\s)]))"
    rf"|[{_QUOTES}](?P<phrase>[^{_QUOTES}]*)(?P<closed>[{_QUOTES}])?"
    rf"|(?P<word>[^\s(),:{_QUOTES}]+:?|:)"
)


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
            if word := fold(found[0]):
                tokens.append(Token(found[0], word, *found.span()))
        elif found["closed"]:
            tokens.append(Token(found["phrase"], "", *found.span()))
        else:
            raise QueryError(_("This quotation mark is never closed."), *found.span())
    return tokens


def quoted(text: str) -> str | None:
    """None where the text has quotation marks of its own."""
    return None if any(mark in text for mark in _QUOTES) else f'"{text}"'
