"""A search from one language into another. The parser reads English, and saved searches are kept in it.

Names and loose words stay as typed. A small word among loose ones, as in "Frankfurt am Main", may matter as
it is spelt, so a saved search keeps it in square brackets.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from famgui.domain import kin_words
from famgui.domain.date_words import months, ordinal
from famgui.domain.text import fold
from famgui.i18n.choice import ENGLISH, available, language
from famgui.i18n.family import phrase
from famgui.i18n.formats import month_names
from famgui.i18n.language import NEUTRAL, spellings
from famgui.library.search.dates import OPENINGS, dates_ahead
from famgui.library.search.names import Names
from famgui.library.search.tokens import POSSESSIVE, Cursor, ParseError, Token, tokenize

MOST_WORDS = 8
_NUMBER = re.compile(r"[0-9]{1,12}(?:(?:\.\.|[-–—])[0-9]{1,3}|\+)?")
_BEFORE_A_DATE = " {date}"
_ID = re.compile(r"#[0-9]+")
_KEPT = re.compile(r"\[(\w+)\]")


class Piece(NamedTuple):
    length: int  # in tokens
    text: str | None = None  # in the other language; None leaves it as it is
    is_date: bool = False
    is_small: bool = False
    noun: kin_words.Noun | None = None


def english_tokens(text: str, names: Names, code: str) -> list[Token]:
    """Each has its span in the typed text."""
    if code == ENGLISH:
        return list(map(_unbracketed, tokenize(text)))
    found = []
    for typed, piece in _Translator(text, names, code, ENGLISH).pieces():
        words = tokenize(piece.text) if piece and piece.text else []
        if len(words) == len(typed) == 1:
            found.append(typed[0]._replace(word=words[0].word))
        elif words:
            found += [word._replace(start=typed[0].start, end=typed[-1].end) for word in words]
        else:
            found += map(_unbracketed, typed)
    return found


def translated(text: str, names: Names, source: str, target: str) -> str:
    """One of the two is English."""
    if source == target:
        return text
    if source == ENGLISH:
        text = _owners_last(text, names, target)
    pieces, follows_known = _Translator(text, names, source, target).pieces(), False
    for typed, piece in reversed(pieces):
        first, new = typed[0], piece and piece.text
        if piece and piece.is_small and not follows_known:
            new = f"[{first.text}]" if source != ENGLISH and fold(new or "") != first.word else None
        elif first.word == POSSESSIVE:
            new = "’s" if first.text == language(source).search.genitive else None
        elif not piece and target != ENGLISH:
            new = _protected(first, target)
        if not (piece and piece.is_small):
            follows_known = bool(piece)
        if new is not None:
            text = text[: first.start] + new + text[typed[-1].end :].removeprefix("" if new else " ")
    return text


def _owners_last(text: str, names: Names, code: str) -> str:
    """Makes "sister of #1" of "#1's sister", unless the words around it would then be about #1."""
    pieces = _Translator(text, names, ENGLISH, code).pieces()
    words = [*(typed[0].word for typed, _piece in pieces), ""]
    for at in reversed(range(len(pieces) - 2)):
        owner, (relative, piece) = pieces[at][0][0], pieces[at + 2]
        is_owned = _ID.fullmatch(owner.word) and words[at + 1] == POSSESSIVE and piece and piece.noun
        is_bound = words[at - 1] in ("my", "our") or words[at + 3] in (POSSESSIVE, "at", "age", "aged")
        if is_owned and not is_bound:
            start, end = relative[0].start, relative[-1].end
            text = f"{text[: owner.start]}{text[start:end]} of {owner.text}{text[end:]}"
    return text


def _protected(token: Token, code: str) -> str | None:
    """For a loose word, which that language must not take for one of its own."""
    if kept := _KEPT.fullmatch(token.text):
        return kept[1] if fold(kept[1]) in _small_words(code) else None
    is_theirs = (
        token.word in _phrases(code) or token.word in months(code) or kin_words.noun_in(token.text, code)
    )
    is_english = token.word in _phrases(ENGLISH) or token.word.endswith(":")
    return f'"{token.text}"' if token.word and is_theirs and not is_english else None


def _unbracketed(token: Token) -> Token:
    for code in available() if (kept := _KEPT.fullmatch(token.text)) else ():
        if kept and (word := _small_words(code).get(fold(kept[1]))):
            return token._replace(text=kept[1], word=word)
    return token


@cache
def _small_words(code: str) -> dict[str, str]:
    entries = language(code).search.small_words.items()
    return {word: english for english, entry in entries for word in spellings(fold(entry))}


@cache
def _phrases(code: str) -> dict[str, str]:
    """From each spelling to its English. The first entry that has a spelling keeps it."""
    search = language(code).search
    entries = [*search.phrases.items(), *search.times.items()]
    if code == ENGLISH:
        others = (language(other).search for other in available())
        entries += [(english, english) for other in others for english in (*other.phrases, *other.times)]
    return {each: english for english, entry in reversed(entries) for each in spellings(fold(entry))}


class _Translator(Cursor):
    def __init__(self, text: str, names: Names, source: str, target: str) -> None:
        super().__init__(text)
        self.names, self.source, self.target = names, source, target
        self.tokens = list(self._with_genitives())
        self._before: Piece | None = None

    def _with_genitives(self) -> Iterator[Token]:
        """ "Anns" and "Omas", before another word, as "Ann's" and "Oma's"."""
        ending = language(self.source).search.genitive
        named = {word for name in self.names.full for word in name.split()} if ending else set()
        for token, following in zip(self.tokens, [*self.tokens[1:], None], strict=False):
            owner = token.text.removesuffix(ending)
            is_own_word = token.word in named or token.word in _small_words(self.source)
            if following and owner != token.text and not is_own_word and following.text[:1].isalnum():
                owns = kin_words.noun_in(following.text, self.source) or ordinal(following.word, self.source)
                if fold(owner) in named or (owns and kin_words.noun_in(owner, self.source)):
                    middle = token.end - len(ending)
                    yield Token(owner, fold(owner), token.start, middle)
                    token = Token(ending, POSSESSIVE, middle, token.end)
            yield token

    def pieces(self) -> list[tuple[list[Token], Piece | None]]:
        """Every token is in one. A loose word has no `Piece`."""
        found: list[tuple[list[Token], Piece | None]] = []
        field = ""
        while self.word() is not None:
            piece = None if field not in ("", "role:", "date:") else self._piece()
            if field and not piece:
                piece = Piece(1)
            if piece and piece.noun and piece.text and found and (before := found[-1][1]):
                found, piece = self._with_my(found, before, piece)
            length = piece.length if piece else 1
            found.append((self.tokens[self.at : self.at + length], piece))
            word = fold(piece.text) if piece and piece.text and self.target == ENGLISH else self.next.word
            field = word if word.endswith(":") else ""
            self.at, self._before = self.at + length, piece
        return found

    def _with_my(
        self, found: list[tuple[list[Token], Piece | None]], before: Piece, piece: Piece
    ) -> tuple[list[tuple[list[Token], Piece | None]], Piece]:
        """Has "my" agree with a single relative."""
        if self.source == ENGLISH and self.last.word == "my" and piece.noun and not piece.noun.is_plural:
            family = language(self.target).family
            both = phrase(family, family.mine, piece.text or "", piece.noun.wording or NEUTRAL)
            return [*found[:-1], (found[-1][0], before._replace(text=""))], piece._replace(text=both)
        return found, piece

    def _piece(self) -> Piece | None:
        """The longest wins, and of equally long ones a name."""
        if not self.word():
            return Piece(1)
        offers = self._name(), self._date(), self._phrase(), self._relative(), self._small(), self._english()
        return max(filter(None, offers), key=lambda piece: piece.length, default=None)

    def _name(self) -> Piece | None:
        if _ID.fullmatch(self.next.word):
            return Piece(1)
        if not self.at or _small_words(self.source).get(self.last.word) != "in" or not self._date():
            for text, length in self.runs(MOST_WORDS):
                if fold(text) in self.names.full or (length == 1 and self.next.word in self.names.first):
                    return Piece(length)
        return None

    def _date(self) -> Piece | None:
        try:
            found = dates_ahead(self, [self.source], set(self.names.first))
        except ParseError:
            return None
        if not found:
            return None
        dates, length = found
        text = " – ".join(date.text(self.target) for date in dates)
        if len(text.split()) <= 2 and fold(text).split()[0] in self.names.first:  # May is someone
            is_opened = self._before and self._before.text in OPENINGS
            text = "" if self.target != ENGLISH else text if is_opened else f"in {text}"
        is_bare = dates[0].month is None and length == 1 and self.next.word.isdigit()
        return Piece(length, None if is_bare else text or None, is_date=True)

    def _spelt(self, code: str) -> Iterator[tuple[str, int, dict[str, object]]]:
        """The English of each phrase of that language that is ahead, its length, and its placeholders."""
        words = [token.word for token in self.tokens[self.at : self.at + MOST_WORDS]]
        for length in range(len(words), 0, -1):
            run = words[:length]
            keys: list[tuple[list[str], dict[str, object]]] = [(run, {})]
            for at, word in enumerate(run if length > 1 else ()):
                month, nth = months(code).get(word), ordinal(word, code)
                values = {
                    "n": _NUMBER.fullmatch(word) and word,
                    "nth": nth and language(self.target).dates.ordinal(nth),
                    "month": month and month_names(self.target)[month],
                }
                keys += [([*run[:at], f"{{{k}}}", *run[at + 1 :]], {k: v}) for k, v in values.items() if v]
            for key, filled in keys:
                english = _phrases(code).get(" ".join(key) + _BEFORE_A_DATE)
                if english and self._follows(length, date=True):
                    yield english, length, filled
                english = _phrases(code).get(" ".join(key))
                # "mit 3" is an age, but not in "mit 3 Kerzen".
                if english and (key[-1] != "{n}" or code == ENGLISH or self._follows(length, date=False)):
                    yield english, length, filled

    def _follows(self, length: int, date: bool) -> bool:
        """Whether a date comes after that many tokens, or else anything but a loose word."""
        before, self.at = self.at, self.at + length
        try:
            if self.word() is None:
                return not date
            if not date:
                is_known = self.next.word in _phrases(self.source) or self._small() or self._name()
                return bool(is_known or not self.next.word[:1].isalpha())
            is_time = self.next.word.isalpha() and self.next.word not in _small_words(self.source)
            words = " ".join(token.word for token in self.tokens[self.at : self.at + MOST_WORDS])
            return bool(self._date() or (is_time and _times(self.source).match(words)))
        finally:
            self.at = before

    def _phrase(self) -> Piece | None:
        search = language(self.target).search
        for english, length, values in self._spelt(self.source):
            entry = (
                english if self.target == ENGLISH else search.phrases.get(english, search.times.get(english))
            )
            text = entry and spellings(entry)[0].removesuffix(_BEFORE_A_DATE).format(**values)
            return Piece(length, None if text and fold(text) in self.names.first else text)
        return None

    def _english(self) -> Piece | None:
        """English always works: "no date" is not Spanish for "not date"."""
        with suppress(StopIteration):
            return Piece(next(length for _e, length, _v in self._spelt(ENGLISH) if length > 1))
        return None

    def _relative(self) -> Piece | None:
        for text, length in self.runs(MOST_WORDS):
            if not self.word(length - 1) or not any(map(str.isalnum, self.tokens[self.at + length - 1].text)):
                continue
            if self.word(length - 1) == POSSESSIVE:
                continue
            is_owned = self.source != ENGLISH and self._before and self._before.noun
            if is_owned and (owner := kin_words.owner_in(text, self.source)):  # "Partner des Onkels"
                return Piece(length, f"of {kin_words.spelt(owner, ENGLISH)}", noun=owner)
            if noun := kin_words.noun_in(text, self.source):
                if self.source != ENGLISH and kin_words.typed_noun(text) not in (None, noun):
                    return Piece(length)
                word = kin_words.spelt(noun, self.target)
                return Piece(length, None if word and fold(word) in self.names.first else word, noun=noun)
        return None

    def _small(self) -> Piece | None:
        word = self.next.word
        if self.source != ENGLISH:
            english = _small_words(self.source).get(word)
            return Piece(1, english, is_small=True) if english else None
        entry = language(self.target).search.small_words.get(word)
        # The gender that an article would need is not known, and no search needs one.
        return Piece(1, "" if word in ("the", "a") else spellings(entry)[0], is_small=True) if entry else None


@cache
def _times(code: str) -> re.Pattern[str]:
    """Matches a date that is reckoned from today."""
    english = {key for other in available() for key in language(other).search.times}
    spelt = (re.escape(each) for each, key in _phrases(code).items() if key in english)
    return re.compile("(?:" + re.sub(r"\\{\w+\\}", r"\\w+", "|".join(spelt)) + r")\b")
