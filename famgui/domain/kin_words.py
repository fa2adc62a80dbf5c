"""What one person is to another in words, and the reverse: whom a word such as "cousins" means."""

import re
from collections.abc import Mapping
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

from famgui.domain.kinship import KinPath, Kinship
from famgui.domain.roles import IS_MALE, Role, Wording
from famgui.domain.text import fold
from famgui.i18n.choice import language, understood
from famgui.i18n.family import compound_word, family_word, phrase
from famgui.i18n.language import DEGREES, GENDERS, GREATS, REMOVALS, nouns_in

# Faces of small children often mislead, and "sibling" is better than a wrong "brother".
SURE_OF_GENDER = 0.85
LONGEST_COMPOUND = 6  # steps; beyond that, "relative" does


class KinTerm(NamedTuple):
    """A family word as a search reads it."""

    pattern: str  # of a KinPath's steps
    wording: Wording | None = None  # None where it suits anyone


def _relations() -> dict[str, str]:
    found = {
        "parent": "U",
        "child": "D",
        "sibling": "S",
        "half-sibling": "H",
        "partner": "P",
        "former partner": "X",
        "step-parent": "UP",
        "stepchild": "PD",
        "step-sibling": "UPD",
        "step-grandparent": "UUP|UPU",
        "step-grandchild": "PDD|DPD",
        "parent-in-law": "PUP?",
        "child-in-law": "P?DP",
        "sibling-in-law": "P[SH]P?|[SH]P",
    }
    found |= {f"grandparent {greats}": "UU" + "U" * greats for greats in GREATS}
    found |= {f"grandchild {greats}": "DD" + "D" * greats for greats in GREATS}
    found |= {f"uncle {greats}": f"U{'U' * greats}P?[SH]P?" for greats in GREATS}
    found |= {f"nephew {greats}": f"P?[SH]P?D{'D' * greats}" for greats in GREATS}
    found["cousin"] = "U[SH]D|UP[SH]D|U[SH]PD"
    for degree in DEGREES:
        found[f"cousin {degree}"] = steps = f"{'U' * degree}[SH]{'D' * degree}"
        for removed in REMOVALS:
            found[f"cousin {degree} up {removed}"] = "U" * removed + steps
            found[f"cousin {degree} down {removed}"] = steps + "D" * removed
    return found | {"distant cousin": "U+[SH]D+", "ancestor": "U+", "descendant": "D+"}


# The keys of `Family.nouns`, with the patterns of their steps. The first that matches a path names it.
RELATIONS = _relations()
# Some words mean more when they are typed than in a label.
_TYPED = RELATIONS | {
    "sibling": "[SH]",
    "cousin": "UP?[SH]P?D|U+[SH]D+",
    "in-law": "PUP?|P?DP|P[SH]P?|[SH]P",
}


class Noun(NamedTuple):
    """What a family word means, in no language."""

    relations: tuple[str, ...]
    wording: Wording | None
    is_plural: bool

    @property
    def term(self) -> KinTerm | None:
        """None for "friend" and "relative", which are no place in a tree."""
        patterns = [_TYPED[relation] for relation in self.relations if relation in _TYPED]
        return KinTerm("|".join(patterns), self.wording) if patterns else None


def wording_of(
    male: float | None, role: Role | None = None, chosen: Wording | None = None, sure: float = SURE_OF_GENDER
) -> Wording:
    """The user's choice, else that of a role such as mother, else that of the mean probability `male`."""
    if chosen:
        return chosen
    if role in IS_MALE:
        return Wording.MASCULINE if IS_MALE[role] else Wording.FEMININE
    if male is None or max(male, 1 - male) < sure:
        return Wording.NEUTRAL
    return Wording.MASCULINE if male > 0.5 else Wording.FEMININE


def word_for(path: KinPath, wordings: Mapping[int, Wording]) -> str:
    """One word such as "cousin", else two such as "cousin's partner", else "relative"."""

    def single(start: int, end: int) -> str | None:
        relation = _relation(path.steps[start:end])
        return relation and family_word(relation, wordings.get(path.people[end - 1], Wording.NEUTRAL))

    length = len(path.steps)
    if word := single(0, length):
        return word
    for middle in range(length - 1, 0, -1) if length <= LONGEST_COMPOUND else ():
        if (near := single(0, middle)) and (far := single(middle, length)):
            return compound_word(near, far)
    return family_word("relative", wordings.get(path.people[-1] if length else 0, Wording.NEUTRAL))


def words_from(kinship: Kinship, start: int, wordings: Mapping[int, Wording]) -> dict[int, str]:
    """What each relative and friend is to `start`."""
    paths = kinship.paths(start)
    words = {person: word_for(path, wordings) for person, path in paths.items() if person != start}
    friends = kinship.friends[start]
    return {each: family_word("friend", wordings.get(each, Wording.NEUTRAL)) for each in friends} | words


def kin_term(text: str) -> KinTerm | None:
    """Reads a family word however it is spaced: "Brothers in law", "stepmum", "cousin's partner"."""
    if noun := typed_noun(text):
        return noun.term
    words = text.split()
    for code, cut in product(understood(), range(1, len(words))):
        for owner, relative in permutations((" ".join(words[:cut]), " ".join(words[cut:]))):
            near, far = owner_in(owner, code), noun_in(relative, code)
            if near and far and near.term and far.term:
                return KinTerm(f"(?:{near.term.pattern})(?:{far.term.pattern})", far.wording)
    return None


def typed_noun(text: str) -> Noun | None:
    """English wins, unless the word is just as the other language prints it: "Cousin" is a man in German."""
    codes = understood() if text.strip() in printed_words(understood()[0]) else understood()[::-1]
    return next(filter(None, (noun_in(text, code) for code in codes)), None)


def noun_in(text: str, code: str) -> Noun | None:
    noun = _nouns(code).get(_key(text))
    return noun._replace(is_plural=True) if noun and text.lower() in _accented_plurals(code) else noun


def owner_in(text: str, code: str) -> Noun | None:
    """Reads the owner of a compound: "cousin's", "des Onkels"."""
    return _owners(code).get(_key(text))


def spelt(noun: Noun, code: str) -> str | None:
    """The plainest word of that language that means just this."""
    found = [
        word
        for relation in noun.relations
        for entry in language(code).family.nouns.get(relation, ())
        for forms in nouns_in(entry)
        for word in (forms[noun.is_plural], *forms)
        if (read := noun_in(word, code))
        and (read.relations, read.term) == (noun.relations, noun.term)
        and (noun.term or read.wording is None or read.wording == noun.wording)
    ]
    return min(found, key=lambda word: noun.is_plural and "/" in word, default=None)


@cache
def printed_words(code: str) -> dict[str, str]:
    """Each with its relation."""
    nouns = language(code).family.nouns.items()
    return {nouns_in(entry)[0][0]: relation for relation, entries in nouns for entry in entries}


def people_called(kinship: Kinship, start: int, term: KinTerm, wordings: Mapping[int, Wording]) -> set[int]:
    """Those whom `start` would call by that term."""
    return {
        person
        for person, path in kinship.paths(start).items()
        if re.fullmatch(term.pattern, path.steps) and term.wording in (None, wordings.get(person))
    }


def _relation(steps: str) -> str | None:
    found = _any_relation().fullmatch(steps)
    return _KEYS[found.lastindex - 1] if found and found.lastindex else None


_KEYS = tuple(RELATIONS)


@cache
def _any_relation() -> re.Pattern[str]:
    return re.compile("|".join(f"({pattern})" for pattern in RELATIONS.values()))


@cache
def _nouns(code: str) -> dict[str, Noun]:
    """A word that stands in several places means them all."""
    nouns: dict[str, Noun] = {}
    for relation, entries in language(code).family.nouns.items():
        for wording, entry in zip((Wording.MASCULINE, Wording.FEMININE, None), entries, strict=True):
            for one, many in nouns_in(entry):
                for key in map(_key, (one, many)):
                    known = nouns.get(key, Noun((), wording, key != _key(one)))
                    relations = tuple(dict.fromkeys((*known.relations, relation)))
                    nouns[key] = Noun(
                        relations, wording if wording == known.wording else None, known.is_plural
                    )
    return nouns


@cache
def _accented_plurals(code: str) -> set[str]:
    """Those that only an accent tells from the singular, as in "Brüder"."""
    entries = (entry for entries in language(code).family.nouns.values() for entry in entries)
    pairs = (pair for entry in entries for pair in nouns_in(entry))
    return {many.lower() for one, many in pairs if one != many and _key(one) == _key(many)}


@cache
def _owners(code: str) -> dict[str, Noun]:
    family = language(code).family
    return {
        _key(phrase(family, family.owner, word, gender)): _nouns(code)[_key(word)]
        for entries in family.nouns.values()
        for gender, entry in zip(GENDERS, entries, strict=True)
        for word, _plural in nouns_in(entry)
    }


def _key(text: str) -> str:
    return re.sub(r"[\s\-‐–.]+", "", fold(text))
