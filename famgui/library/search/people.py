"""The people of a search: "Ann at 3", "mother", "me", "my brothers", "Ann's cousins"."""

import re
from typing import NamedTuple

from famgui.domain import query as q
from famgui.domain.kin_words import KinTerm, noun_in
from famgui.domain.roles import Role
from famgui.domain.text import fold
from famgui.i18n import ENGLISH, _, listed
from famgui.library.search.meanings import Meanings
from famgui.library.search.names import Names
from famgui.library.search.pets import PET_WORDS
from famgui.library.search.tokens import AND, NOT, OR, POSSESSIVE, Cursor, ParseError

MOST_NAME_WORDS = 8
MOST_KIN_WORDS = 6
OLDEST = 130

ID = re.compile(r"#([0-9]{1,12})")
_AGES = re.compile(r"([0-9]{1,3})(?:(?:\.\.|[-–—])([0-9]{1,3}))?")
_NEVER_NAMES = (*AND, *OR, *NOT, "(", ")")
_PARENTS, _GRANDPARENTS = (Role.FATHER, Role.MOTHER), (Role.GRANDFATHER, Role.GRANDMOTHER)
ROLE_WORDS: dict[str, tuple[Role, ...]] = {
    **{word: (role,) for role in Role for word in (role.value, f"{role}s")},
    **dict.fromkeys(("children", "kid", "kids"), (Role.CHILD,)),
    **dict.fromkeys(("dad", "daddy"), (Role.FATHER,)),
    **dict.fromkeys(("mum", "mom"), (Role.MOTHER,)),
    "grandpa": (Role.GRANDFATHER,),
    "grandma": (Role.GRANDMOTHER,),
    **dict.fromkeys(("parent", "parents"), _PARENTS),
    **dict.fromkeys(("grandparent", "grandparents"), _GRANDPARENTS),
}


class Mention(NamedTuple):
    """Where in the text a person is named."""

    person: int
    start: int
    end: int


def _showing(people: list[int]) -> q.Query:
    return q.any_of([q.Shows(person) for person in people])


class PeopleReader:
    def __init__(self, cursor: Cursor, names: Names, meanings: Meanings) -> None:
        self.cursor, self.names, self.meanings = cursor, names, meanings
        self.mentions: list[Mention] = []

    def follow(self) -> bool:
        """Whether the next words mean someone."""
        word = self.cursor.word()
        return word is not None and bool(
            word in (*ROLE_WORDS, "role:", "me", "myself")
            or self._name_ahead()
            or self._kin_ahead(word in ("my", "our"))
            or self._children_ahead()
            or self._pets_ahead(negated=False)
        )

    def read(self, negated: bool) -> q.Query | None:
        cursor = self.cursor
        if not self._name_ahead() and (owned := self._relatives_of(negated)):
            return owned
        first, start, roles = cursor.next, cursor.at, ROLE_WORDS.get(cursor.next.word)
        kin = self._kin_ahead()
        if self._name_ahead():
            people = self._take_name(negated)
        elif cursor.take("me", "myself"):
            people = self.meanings.me(first)
        elif first.word in ("my", "our") and (mine := self._kin_ahead(1)):
            cursor.at += 1 + mine[1]
            people = self.meanings.relatives(mine[0], self.meanings.me(first), negated)
        elif people := self._children_ahead() or self._pets_ahead(negated):
            cursor.at += 2
        elif roles and not (kin and kin[1] > 1):  # "mother", but not "mother in law"
            cursor.at += 1
            holders = self.meanings.in_roles(roles)
            people = self.meanings.called(kin[0], negated) if kin else holders
            if not people and roles == (Role.CHILD,):  # "the kids" also to an owner who has none
                people = holders
            if set(people) == set(holders) and not self._relatives_follow() and not self._age_ahead():
                return q.any_of([q.ShowsRole(role) for role in roles])
        elif kin:
            cursor.at += kin[1]
            people = self.meanings.relatives(kin[0], None, negated)
            if not self._relatives_follow() and not self._age_ahead():
                # The word may as well be in a title, as in "Cousins' camp".
                return q.AnyOf((_showing(people), self.meanings.title(cursor.since(start))))
        else:
            return None
        while theirs := self._relatives_follow():
            cursor.at += 1 + theirs[1]
            people = self.meanings.relatives(theirs[0], people, negated)
        return self._with_age(people, start)

    def _relatives_of(self, negated: bool) -> q.Query | None:
        """Reads "cousins of Ann" and "partner of the uncle"."""
        cursor, start = self.cursor, self.cursor.at
        if not (kin := self._kin_ahead()) or cursor.word(kin[1]) not in ("of", "the"):
            return None
        cursor.at += kin[1]
        is_of = cursor.take("of") or fold(cursor.next.text) != "the"  # "des Onkels" needs no "of"
        cursor.take("the")
        owners = self.read(negated) if is_of and self.follow() else None
        if owners is None:
            cursor.at = start
            return None
        parts = q.wanted_parts(owners)
        people = [part.person for part in parts if isinstance(part, q.Shows | q.AtAge)]
        people += self.meanings.in_roles(tuple(part.role for part in parts if isinstance(part, q.ShowsRole)))
        return _showing(self.meanings.relatives(kin[0], people, negated))

    def named(self, negated: bool) -> q.Query | None:
        start = self.cursor.at
        return self._with_age(self._take_name(negated), start) if self._name_ahead() else None

    def _name_ahead(self) -> tuple[list[int], int] | None:
        """The people whom the next words may mean, and how many tokens those are. The longest name wins."""
        first = self.cursor.next
        if not first.word:
            return (people, 1) if (people := self.names.with_full_name(first.text)) else None
        if numbered := ID.fullmatch(first.word):
            return [int(numbered[1])], 1
        if self.cursor.at and self.cursor.last.word == "in" and self.cursor.word(1) != POSSESSIVE:
            return None  # "in Florence" is the town, also in a family that has a Florence
        for typed, length in self.cursor.runs(MOST_NAME_WORDS):
            if fold(typed) not in _NEVER_NAMES and (people := self.names.with_full_name(typed)):
                return people, length
        numbered = ID.fullmatch(f"#{self.cursor.word(1)}")
        # "Dog 7" is a pet without a name, but "dog 2019" is not.
        pets = self.meanings.pets(PET_WORDS.get(first.word, ()), True) if numbered else []
        if numbered and (first.word == "person" or int(numbered[1]) in pets):
            return [int(numbered[1])], 2
        if first.word not in (*_NEVER_NAMES, *ROLE_WORDS) and (
            people := self.names.with_given_name(fold(first.text))
        ):
            return people, 1
        return None

    def _take_name(self, negated: bool) -> list[int]:
        """One person. After a "not", also any hidden people of that name, whose photos must stay out."""
        cursor, start = self.cursor, self.cursor.at
        people, length = self._name_ahead() or ([], 0)
        cursor.at += length
        chosen = ID.fullmatch(cursor.word() or "")
        if len(people) > 1 and chosen and int(chosen[1]) in people:  # "John Smith #7"
            people, cursor.at = [int(chosen[1])], cursor.at + 1
        name = cursor.since(start)
        shown = [person for person in people if person not in self.names.hidden]
        if len(shown) > 1:
            repairs = tuple(self.spelling(person, shown) for person in shown)
            told = (self.meanings.describe(person) for person in shown)
            choices = (f"{text} ({more})" if more else text for text, more in zip(repairs, told, strict=True))
            raise ParseError(
                _("“{text}” could be {choices}."), name, repairs, choices=listed(choices, either=True)
            )
        if not shown and not negated:
            raise ParseError(_("“{text}” is hidden. Show them again to search for them."), name)
        self.mentions.append(Mention((shown or people)[0], name.start, name.end))
        return people if negated else shown

    def spelling(self, person: int, among: list[int]) -> str:
        name = self.names.of[person]
        shared = sum(fold(self.names.of[other]) == fold(name) for other in among) > 1
        return f"{name} #{person}" if shared else name

    def _kin_ahead(self, skipping: int = 0) -> tuple[KinTerm, int] | None:
        words = [self.cursor.word(skipping + ahead) for ahead in range(MOST_KIN_WORDS)]
        for length in range(MOST_KIN_WORDS, 0, -1):
            run = [word for word in words[:length] if word and word != "s"]
            if len(run) == length and (noun := noun_in(" ".join(run), ENGLISH)) and (term := noun.term):
                return term, length
        return None

    def _relatives_follow(self) -> tuple[KinTerm, int] | None:
        return self._kin_ahead(1) if self.cursor.word() == POSSESSIVE else None

    def _children_ahead(self) -> list[int]:
        word = self.cursor.word(1)
        ours = self.cursor.word() in ("the", "our", "my") and word in ("boys", "girls")
        return self.meanings.household_children(word) if word and ours else []

    def _pets_ahead(self, negated: bool) -> list[int]:
        """Says "our dog", which is the family's alone, unlike "dog" by itself."""
        kinds = PET_WORDS.get(self.cursor.word(1) or "", ())
        return self.meanings.pets(kinds, negated) if self.cursor.word() in ("our", "my") else []

    def _age_ahead(self) -> tuple[re.Match[str], int] | None:
        cursor = self.cursor
        ahead = 2 if (cursor.word(), cursor.word(1)) == ("at", "age") else 1
        if cursor.word() in ("at", "aged", "age") and (ages := _AGES.fullmatch(cursor.word(ahead) or "")):
            return ages, ahead + 1
        return None

    def _with_age(self, people: list[int], start: int) -> q.Query:
        cursor, name = self.cursor, self.cursor.since(start)
        if not (found := self._age_ahead()):
            if cursor.word(1) is None and cursor.take("at", "aged"):
                raise ParseError(_("An age is missing after “{text}”."), cursor.last)
            return _showing(people)
        ages, length = found
        cursor.at += length
        youngest, oldest = int(ages[1]), int(ages[2] or ages[1])
        if not youngest <= oldest <= OLDEST:
            raise ParseError(_("“{text}” is not an age. Write 3, or 3-5."), cursor.last)
        if len(people) == 1:
            self.meanings.check_age(people[0], name)
        return q.any_of([q.AtAge(person, youngest, oldest) for person in people])
