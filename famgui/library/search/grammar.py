"""From typed text to a query. docs/search.md describes the language."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import datetime
from types import MappingProxyType
from typing import NamedTuple

from famgui.domain import query as q
from famgui.domain.dates import span
from famgui.domain.errors import QueryError
from famgui.domain.roles import Role
from famgui.domain.text import fold, name_key
from famgui.i18n import _
from famgui.library.search.tokens import Token, tokenize

DEEPEST = 30
MOST_TERMS = 200
MOST_NAME_WORDS = 8
OLDEST = 130

AND, OR, NOT = ("and", "with", "&", ",", "+"), ("or", "|"), ("not", "without", "-", "!")
_PARENTS, _GRANDPARENTS = (Role.FATHER, Role.MOTHER), (Role.GRANDFATHER, Role.GRANDMOTHER)
ROLE_WORDS: dict[str, tuple[Role, ...]] = {
    **{word: (role,) for role in Role for word in (role.value, f"{role}s", fold(role.label))},
    **dict.fromkeys(("children", "kid", "kids"), (Role.CHILD,)),
    **dict.fromkeys(("dad", "daddy"), (Role.FATHER,)),
    **dict.fromkeys(("mum", "mom"), (Role.MOTHER,)),
    "grandpa": (Role.GRANDFATHER,),
    "grandma": (Role.GRANDMOTHER,),
    **dict.fromkeys(("parent", "parents"), _PARENTS),
    **dict.fromkeys(("grandparent", "grandparents"), _GRANDPARENTS),
}
_FAVOURITE = ("favourite", "favourites", "favorite", "favorites")
_FIELDS: dict[str, Callable[[str], q.Query]] = {
    "album:": q.AlbumTitled,
    "folder:": q.AlbumTitled,
    "event:": q.EventTitled,
    "caption:": q.Captioned,
}
_MONTHS = "january february march april may june july august september october november december"
_MONTH = {word: n for n, month in enumerate(_MONTHS.split(), 1) for word in (month, month[:3])}
_DATE = r"(?:18|19|20|21)[0-9]{2}(?:[-/.][0-9]{1,2}){0,2}"
_RANGE = re.compile(rf"({_DATE})(?:\.\.|[-–—])({_DATE})")
_YEAR_LAST = re.compile(r"(?:[0-9]{1,2}[-/.]){1,2}[0-9]{4}")
_AGES = re.compile(r"([0-9]{1,3})(?:(?:\.\.|[-–—])([0-9]{1,3}))?")
_ID = re.compile(r"#([0-9]{1,12})")

Span = tuple[datetime, datetime]


class Parsed(NamedTuple):
    query: q.Query
    people: list[tuple[int, int, int]]  # (person, start, end)
    loose: list[tuple[q.Query, Token]]  # words that are no name or keyword
    aged: list[tuple[int, Token]]  # people whose age was asked for


def parse(text: str, names: Mapping[int, str] = MappingProxyType({})) -> Parsed:
    return _Parser(text, names).parse()


def with_ids(text: str, names: Mapping[int, str]) -> str:
    for person, start, end in reversed(parse(text, names).people):
        text = f"{text[:start]}#{person}{' ' * text[end : end + 1].isalnum()}{text[end:]}"
    return text


def respelled(text: str, spell: Callable[[int], str]) -> str:
    """Rewrites each person of a text from `with_ids`."""
    for token in reversed(tokenize(text)):
        if found := _ID.fullmatch(token.word):
            text = text[: token.start] + spell(int(found[1])) + text[token.end :]
    return text


def renumbered(text: str, number: Callable[[int], int]) -> str:
    return respelled(text, lambda person: f"#{number(person)}")


def _joined(kind: type[q.AllOf] | type[q.AnyOf], parts: list[q.Query]) -> q.Query:
    return parts[0] if len(parts) == 1 else kind(tuple(parts))


def _fault(message: str, token: Token) -> QueryError:
    return QueryError(message.format(text=token.text), token.start, token.end)


class _Parser:
    def __init__(self, text: str, names: Mapping[int, str]) -> None:
        self.text, self.names, self.tokens = text, names, tokenize(text)
        self.at = self.depth = self.terms = 0
        self.found = Parsed(q.EVERYTHING, [], [], [])
        self.full_names, self.first_names = defaultdict(list), defaultdict(list)
        for person, name in names.items():
            self.full_names[fold(name)].append(person)
            self.first_names[fold(name).partition(" ")[0]].append(person)

    def word(self, ahead: int = 0) -> str | None:
        return self.tokens[self.at + ahead].word if self.at + ahead < len(self.tokens) else None

    def take(self, *words: str) -> bool:
        self.at += (taken := self.word() in words)
        return taken

    @property
    def last(self) -> Token:
        return self.tokens[self.at - 1]

    def parse(self) -> Parsed:
        query = self.either() if self.tokens else q.EVERYTHING
        if self.word() is not None:
            raise _fault(_("This bracket was never opened."), self.tokens[self.at])
        return self.found._replace(query=query)

    def either(self) -> q.Query:
        parts = [self.all()]
        while self.take(*OR):
            parts.append(self.all())
        return _joined(q.AnyOf, parts)

    def all(self) -> q.Query:
        parts = [self.term()]
        while self.word() not in (None, ")", *OR):
            self.take(",")
            if self.take(*AND) or self.word() not in (None, *OR):
                parts.append(self.term())
        return _joined(q.AllOf, parts)

    def term(self) -> q.Query:
        if self.word() is None:
            raise _fault(_("Something is missing after “{text}”."), self.last)
        self.depth, self.terms = self.depth + 1, self.terms + 1
        if self.depth > DEEPEST or self.terms > MOST_TERMS:
            raise _fault(_("This search is too involved. Make it shorter."), self.tokens[self.at])
        query = self.dates() or self.person() or self.compound() or self.simple()
        self.depth -= 1
        return query

    def compound(self) -> q.Query | None:
        opening = self.tokens[self.at]
        if self.take(*NOT) or (self.word(1) in NOT and self.take("but")):
            return self.term() if opening.word == "but" else q.Not(self.term())
        if self.take("+"):
            return self.term()
        if self.take("("):
            inner = self.either()
            if not self.take(")"):
                raise _fault(_("This bracket is never closed."), opening)
            return inner
        if self.take("only", "just"):
            return self.only(opening)
        if self.word(1) == "of" and self.take("all", "any", "none"):
            self.at += 1
            parts = self.listing(self.term)
            if opening.word == "none":
                return q.Not(q.AnyOf(tuple(parts)))
            return _joined(q.AllOf if opening.word == "all" else q.AnyOf, parts)
        return None

    def listing(self, item: Callable[[], q.Query], only_people: bool = False) -> list[q.Query]:
        """Goes on to its closing bracket, or for as long as people or commas follow."""
        bracket = self.last if self.take("(") else None
        parts = [item()]
        while True:
            before = self.at
            comma = self.take(",") and not only_people
            self.take(*AND, *OR)
            if not (self.someone_follows() or ((bracket or comma) and self.word() not in (None, ")", *NOT))):
                self.at = before
                break
            parts.append(item())
        if bracket and not self.take(")"):
            raise _fault(_("This bracket is never closed."), bracket)
        return parts

    def someone_follows(self) -> bool:
        return self.word() is not None and (self.word() in (*ROLE_WORDS, "role:") or bool(self.name_here()))

    def only(self, opening: Token) -> q.Query:
        allowed: list[q.Shows | q.ShowsRole] = []

        def someone() -> q.Query:
            if not self.someone_follows():
                wrong = self.tokens[self.at] if self.word() is not None else opening
                raise _fault(_("“only” needs names or roles after it."), wrong)
            part = self.term()
            for each in part.parts if isinstance(part, q.AnyOf) else [part]:
                if isinstance(each, q.AtAge | q.Shows | q.ShowsRole):
                    allowed.append(q.Shows(each.person) if isinstance(each, q.AtAge) else each)
            return part

        start = self.at
        parts = self.listing(someone, only_people=True)
        any_will_do = any(token.word in OR for token in self.tokens[start : self.at])
        return q.AllOf((_joined(q.AnyOf if any_will_do else q.AllOf, parts), q.NobodyBut(tuple(allowed))))

    def name_here(self) -> tuple[list[int], int] | None:
        """The people whom the next words may mean, and how many tokens those are. The longest name wins."""
        first = self.tokens[self.at]
        if not first.word:
            return (self.full_names[fold(first.text)], 1) if self.full_names.get(fold(first.text)) else None
        if numbered := _ID.fullmatch(first.word):
            return [int(numbered[1])], 1
        for length in range(min(MOST_NAME_WORDS, len(self.tokens) - self.at), 0, -1):
            typed = self.text[first.start : self.tokens[self.at + length - 1].end]
            if fold(typed) in self.full_names and fold(typed) not in (*AND, *OR, *NOT, "(", ")"):
                alike = self.full_names[fold(typed)]
                return [p for p in alike if name_key(self.names[p]) == name_key(typed)] or alike, length
        if first.word == "person" and (numbered := _ID.fullmatch(f"#{self.word(1)}")):
            return [int(numbered[1])], 2
        if first.word in self.first_names and first.word not in (*AND, *OR, *NOT, *ROLE_WORDS, "(", ")"):
            return self.first_names[first.word], 1
        return None

    def person(self) -> q.Query | None:
        if not (found := self.name_here()):
            return None
        (person, *others), start = found[0], self.tokens[self.at].start
        self.at += found[1]
        name = Token(self.text[start : self.last.end], "", start, self.last.end)
        if others:
            choices = ", ".join(f"{self.names[each]} (#{each})" for each in found[0])
            message = _("“{text}” could be {choices}.").format(text=name.text, choices=choices)
            raise QueryError(message, name.start, name.end)
        self.found.people.append((person, name.start, name.end))
        ahead = 2 if (self.word(), self.word(1)) == ("at", "age") else 1
        if self.word() in ("at", "aged", "age") and (ages := _AGES.fullmatch(self.word(ahead) or "")):
            self.at += ahead + 1
            youngest, oldest = int(ages[1]), int(ages[2] or ages[1])
            if not youngest <= oldest <= OLDEST:
                raise _fault(_("“{text}” is not an age. Write 3, or 3-5."), self.last)
            self.found.aged.append((person, name))
            return q.AtAge(person, youngest, oldest)
        if self.word(1) is None and self.take("at", "aged"):
            raise _fault(_("An age is missing after “{text}”."), self.last)
        return q.Shows(person)

    def dates(self) -> q.Query | None:
        opening, before = self.tokens[self.at], self.at
        self.take("before", "after", "since", "until", "from", "between", "in", "on", "during", "date:")
        if not (first := self.date()):
            if opening.word == "date:" or (opening.word in ("before", "after") and self.word() is None):
                raise _fault(_("A date is missing after “{text}”, such as 2019 or 2019-05-17."), opening)
            self.at = before
            return None
        start, end = first
        resume = self.at
        if self.take("to", "until", "..", "-", "–", *["and"] * (opening.word == "between")):
            if last := self.date():
                return q.Between(*self.ordered(first, last))
            self.at = resume
        bounds = {"before": (None, start), "after": (end, None), "since": (start, None), "until": (None, end)}
        return q.Between(*bounds.get(opening.word, (start, end)))

    def date(self) -> Span | None:
        word = self.word() or ""
        if word in _MONTH and word not in self.first_names and re.fullmatch(r"[0-9]{4}", self.word(1) or ""):
            self.at += 2
            return self.span(f"{self.last.word}-{_MONTH[word]}")
        if _YEAR_LAST.fullmatch(word):
            raise _fault(_("Write the year first in “{text}”, as in 2019-05-17."), self.tokens[self.at])
        if ends := _RANGE.fullmatch(word):
            self.at += 1
            return self.ordered(self.span(ends[1]), self.span(ends[2]))
        if re.fullmatch(_DATE, word):
            self.at += 1
            return self.span(word)
        return None

    def span(self, text: str) -> Span:
        try:
            return span(re.sub(r"[/.]", "-", text))
        except ValueError:
            raise _fault(_("“{text}” is not a date."), self.last) from None

    def ordered(self, first: Span, last: Span) -> Span:
        if last[1] <= first[0]:
            raise _fault(_("The dates at “{text}” run backwards."), self.last)
        return first[0], last[1]

    def simple(self) -> q.Query:
        token = self.tokens[self.at]
        self.at += 1
        if token.word in (*AND, *OR, ")"):
            raise _fault(_("Something is missing before “{text}”."), token)
        if token.word.endswith(":"):
            return self.field(token)
        if token.word in ROLE_WORDS:
            return _joined(q.AnyOf, [q.ShowsRole(role) for role in ROLE_WORDS[token.word]])
        if token.word in _FAVOURITE:
            return q.Favourite()
        if token.word == "undated":
            return q.Undated()
        if token.word in ("at", "in", "on", "the", "of") and self.word() not in (None, ")", *AND, *OR):
            return self.term()  # "Ann at the beach"
        query = q.AnyOf((q.Captioned(token.text), q.AlbumTitled(token.text), q.EventTitled(token.text)))
        self.found.loose.append((query, token))
        return query

    def field(self, name: Token) -> q.Query:
        if name.word not in (*_FIELDS, "role:", "name:", "person:"):
            raise _fault(_("“{text}” is unknown. Use album:, event:, caption:, role: or name:."), name)
        if self.word() in (None, "(", ")", ","):
            raise _fault(_("Something is missing after “{text}”."), name)
        value = self.tokens[self.at]
        if name.word in ("name:", "person:"):
            if not (person := self.person()):
                raise _fault(_("Nobody is called “{text}”."), value)
            return person
        self.at += 1
        if name.word in _FIELDS:
            return _FIELDS[name.word](value.text)
        if fold(value.text) not in ROLE_WORDS:
            raise _fault(_("“{text}” is not a role. The roles are: ") + ", ".join(Role) + ".", value)
        return _joined(q.AnyOf, [q.ShowsRole(role) for role in ROLE_WORDS[fold(value.text)]])
