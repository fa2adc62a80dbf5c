"""From typed text to a query. docs/reference/search.md describes the language."""

import re
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import NamedTuple

from famgui.domain import query as q
from famgui.domain.roles import Role
from famgui.domain.text import fold
from famgui.i18n import _, listed
from famgui.i18n.choice import ENGLISH, chosen, language
from famgui.library.search.dates import DateReader
from famgui.library.search.marks import read_camera, read_stars
from famgui.library.search.meanings import Meanings
from famgui.library.search.names import Names
from famgui.library.search.people import ID, ROLE_WORDS, Mention, PeopleReader
from famgui.library.search.tokens import (
    AND,
    MOST_PLACE_WORDS,
    NOT,
    OR,
    POSSESSIVE,
    SMALL_WORDS,
    Cursor,
    ParseError,
    Token,
    tokenize,
)
from famgui.library.search.translating import english_tokens, translated

DEEPEST = 30
MOST_TERMS = 200

_PHOTOS = ("photo", "photos", "picture", "pictures", "pics")
_KEYWORDS: dict[str, q.Query] = {
    **dict.fromkeys(("favourite", "favourites", "favorite", "favorites"), q.Favourite()),
    **dict.fromkeys(("video", "videos"), q.Videos()),
    "archived": q.Archived(),
    **dict.fromkeys(("blurry", "blurred"), q.Blurry()),
    **dict.fromkeys(("screenshot", "screenshots"), q.AnyOf((q.Screenshots(), q.AlbumTitled("screenshots")))),
}
_TITLES: dict[str, Callable[[str], q.Query]] = {
    "album:": q.AlbumTitled,
    "folder:": q.AlbumTitled,
    "event:": q.EventTitled,
    "caption:": q.Captioned,
    "keyword:": q.Keyworded,
}
_FIELDS = (*_TITLES, "role:", "name:", "person:", "place:", "shows:", "like:")


class Parsed(NamedTuple):
    query: q.Query
    mentions: list[Mention]
    terms: list[Token]  # the outermost ones


def parse(text: str, names: Names, meanings: Meanings | None = None, now: datetime | None = None) -> Parsed:
    """In the user's language or in English."""
    return _Parser(text, names, meanings or Meanings(), now or datetime.now()).parse()


def with_ids(text: str, names: Mapping[int, str]) -> str:
    """As a search is saved: with people as ids, and in English."""
    for person, start, end in reversed(parse(text, Names(names)).mentions):
        rest = text[end:]
        if (ending := language(chosen()).search.genitive) and rest.startswith(f"{ending} "):
            rest = "’s" + rest.removeprefix(ending)
        text = f"{text[:start]}#{person}{' ' * rest[:1].isalnum()}{rest}"
    return translated(text, Names(names), chosen(), ENGLISH)


def respelled(text: str, spell: Callable[[int], str]) -> str:
    """Rewrites each person of a text from `with_ids`."""
    for token in reversed(tokenize(text)):
        if found := ID.fullmatch(token.word):
            text = text[: token.start] + spell(int(found[1])) + text[token.end :]
    return text


def renumbered(text: str, number: Callable[[int], int]) -> str:
    return respelled(text, lambda person: f"#{number(person)}")


class _Parser(Cursor):
    def __init__(self, text: str, names: Names, meanings: Meanings, now: datetime) -> None:
        super().__init__(text, english_tokens(text, names, chosen()))
        self.meanings, self.negated = meanings, False
        self.dates, self.people = (
            DateReader(self, now, set(names.first), meanings),
            PeopleReader(self, names, meanings),
        )
        self.depth = self.count = 0
        self.terms: list[Token] = []

    def parse(self) -> Parsed:
        if (self.word(), self.word(1)) == ("show", "me") and self.word(2) is not None:
            self.at += 2
        query = self.either() if self.tokens else q.EVERYTHING
        if self.word() is not None:
            raise ParseError(_("This bracket was never opened."), self.next)
        return Parsed(query, self.people.mentions, self.terms)

    def either(self) -> q.Query:
        parts = [self.all()]
        while self.take(*OR):
            parts.append(self.all())
        return q.any_of(parts)

    def all(self) -> q.Query:
        parts = [self.term()]
        while self.word() not in (None, ")", *OR):
            self.take(",")
            if self.take(*AND) or self.word() not in (None, *OR):
                parts.append(self.term())
        return q.all_of([part for part in parts if part != q.EVERYTHING])

    def term(self) -> q.Query:
        if self.word() is None:
            raise ParseError(_("Something is missing after “{text}”."), self.last)
        self.depth, self.count, start = self.depth + 1, self.count + 1, self.at
        if self.depth > DEEPEST or self.count > MOST_TERMS:
            raise ParseError(_("This search is too involved. Make it shorter."), self.next)
        query = read_stars(self) or self.dates.read() or self.someone() or read_camera(self, self.meanings)
        query = query or self.compound() or self.simple()
        self.depth -= 1
        if not self.depth and query != q.EVERYTHING:
            self.terms.append(self.since(start))
        return query

    def someone(self) -> q.Query | None:
        start = self.at
        found = self.people.read(self.negated)
        if not found or not self.take(POSSESSIVE) or not self.loose_follows():
            return found
        # "Dad's 60th" is a title, or else Dad at a 60th.
        theirs = self.loose()
        return q.AnyOf((self.meanings.title(self.since(start)), q.AllOf((found, theirs))))

    def opposite(self, read: Callable[[], q.Query]) -> q.Query:
        self.negated = not self.negated
        query = read()
        self.negated = not self.negated
        return q.Not(query)

    def compound(self) -> q.Query | None:
        opening = self.next
        if self.word(1) in ("place", "location") and self.take("no", "without"):
            self.at += 1
            return q.Not(self.meanings.anywhere())
        if self.take(*NOT):
            return self.opposite(self.term)
        if self.take("+") or (self.word(1) in NOT and self.take("but")):
            return self.term()
        if self.take("("):
            inner = self.either()
            if not self.take(")"):
                raise ParseError(_("This bracket is never closed."), opening)
            return inner
        if self.word(1) in (*_PHOTOS, *_KEYWORDS) and self.take("all", "only", "just", "my", "our"):
            return self.term()
        if self.take("only", "just"):
            return self.only(opening)
        if self.word(1) == "of" and self.take("all", "any", "none"):
            self.at += 1
            if opening.word == "none":
                return self.opposite(lambda: q.AnyOf(tuple(self.listing(self.term))))
            return (q.all_of if opening.word == "all" else q.any_of)(self.listing(self.term))
        return None

    def listing(self, item: Callable[[], q.Query], only_people: bool = False) -> list[q.Query]:
        """Goes on to its closing bracket, or for as long as people or commas follow."""
        bracket = self.last if self.take("(") else None
        parts = [item()]
        while True:
            before = self.at
            comma = self.take(",") and not only_people
            self.take(*AND, *OR)
            if not (self.people.follow() or ((bracket or comma) and self.word() not in (None, ")", *NOT))):
                self.at = before
                break
            parts.append(item())
        if bracket and not self.take(")"):
            raise ParseError(_("This bracket is never closed."), bracket)
        return parts

    def only(self, opening: Token) -> q.Query:
        allowed: list[q.Shows | q.ShowsRole] = []

        def someone() -> q.Query:
            if not self.people.follow():
                wrong = self.next if self.word() is not None else opening
                raise ParseError(_("“only” needs names or roles after it."), wrong)
            part = self.term()
            for each in q.wanted_parts(part):
                if isinstance(each, q.AtAge | q.Shows | q.ShowsRole):
                    allowed.append(q.Shows(each.person) if isinstance(each, q.AtAge) else each)
            return part

        start = self.at
        parts = self.listing(someone, only_people=True)
        any_will_do = any(token.word in OR for token in self.tokens[start : self.at])
        return q.AllOf(((q.any_of if any_will_do else q.all_of)(parts), q.NobodyBut(tuple(allowed))))

    def simple(self) -> q.Query:
        token = self.next
        if token.word in (*AND, *OR, ")"):
            raise ParseError(_("Something is missing before “{text}”."), token)
        if token.word.endswith(":"):
            self.at += 1
            return self.field(token)
        if self.take(*_KEYWORDS):
            return self.meanings.blurry() if _KEYWORDS[token.word] == q.Blurry() else _KEYWORDS[token.word]
        if self.take(*_PHOTOS):
            if self.word() not in SMALL_WORDS or self.word(1) is None:
                return q.EVERYTHING
            self.take("taken")
            self.take("with")
            return self.term()  # as one term, for "not photos of Bob"
        if token.word in SMALL_WORDS and self.word(1) not in (None, ")", *AND, *OR):
            self.at += 1
            if not self.loose_follows():
                return self.term()  # "of Ann"
            self.at -= 1
        return self.loose()

    def loose_follows(self) -> bool:
        """Whether a word that is no keyword, name or date comes next, perhaps after small words."""
        before = self.at
        try:
            while (word := self.word()) and not self.people.follow() and not self.dates.read():
                if read_stars(self) or read_camera(self, self.meanings):
                    return False
                if word not in SMALL_WORDS:
                    opens_more = word in ("only", "just", "but", "no", "all", "any", "none")
                    signs = (*AND, *OR, *NOT, "(", ")", *_KEYWORDS, *_PHOTOS)
                    return not (opens_more or word in signs or word.endswith(":"))
                self.at += 1
            return word == "" and not self.people.follow()  # a phrase in quotation marks
        finally:
            self.at = before

    def loose(self) -> q.Query:
        return self.meanings.words(self.description(), self.negated)

    def description(self) -> list[Token]:
        """As many words as describe one thing: "a dog on the beach". "Not" takes only the first of them."""
        start, alone = self.at, self.at and self.last.word in NOT
        while self.word() in SMALL_WORDS and self.word(1) not in (None, ")", *AND, *OR):
            self.at += 1
        while True:
            self.at += self.place_length() if alone else 1
            self.take(POSSESSIVE)
            if alone or not self.last.word or not self.loose_follows():
                return _rejoined(self.tokens[start : self.at])

    def place_length(self) -> int:
        """How many of the next words name a place together, or else one."""
        runs = ((text, n) for text, n in self.runs(MOST_PLACE_WORDS) if n > 1 and text[-1].isalpha())
        return next((length for text, length in runs if self.meanings.knows_place(text)), 1)

    def field(self, name: Token) -> q.Query:
        if name.word not in _FIELDS:
            message = _(
                "“{text}” is unknown. Use album:, event:, caption:, keyword:, place:, shows:, role: or name:."
            )
            raise ParseError(message, name)
        if self.word() in (None, "(", ")", ","):
            raise ParseError(_("Something is missing after “{text}”."), name)
        if name.word in ("name:", "person:"):
            if not (person := self.people.named(self.negated)):
                raise ParseError(_("Nobody is called “{text}”."), self.next)
            return person
        # A shell takes the quotation marks off shows:"dog on a beach" and place:"New York".
        start = self.at
        if name.word == "shows:":
            return self.meanings.content(self.description())
        if name.word == "place:" and self.word():
            self.at += self.place_length()
            return self.meanings.place(self.since(start))
        self.at += 1 + (self.word(1) == POSSESSIVE)
        (value,) = _rejoined(self.tokens[start : self.at])
        match name.word:
            case "place:":
                return self.meanings.place(value)
            case "like:" if re.fullmatch(r"[0-9]{1,12}", value.text):
                return self.meanings.like(int(value.text), value)
            case "like:":
                raise ParseError(_("“{text}” is not the number of a photo."), value)
            case "role:" if (role := value.word or fold(value.text)) in ROLE_WORDS:
                return q.any_of([q.ShowsRole(role) for role in ROLE_WORDS[role]])
            case "role:":
                raise ParseError(
                    _("“{text}” is not a role. The roles are: {roles}."),
                    value,
                    roles=listed(role.label for role in Role),
                )
        return _TITLES[name.word](value.text)


def _rejoined(tokens: list[Token]) -> list[Token]:
    """With each "'s" back on its word."""
    joined: list[Token] = []
    for token in tokens:
        if token.word == POSSESSIVE and joined:
            owner = joined.pop()
            token = Token(owner.text + token.text, owner.word + token.word, owner.start, token.end)
        joined.append(token)
    return joined
