"""What one person is to another in words, and the reverse: whom a word such as "cousins" means."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from famgui.domain.kinship import KinPath, Kinship
from famgui.domain.roles import IS_MALE, Role, Wording
from famgui.domain.text import fold
from famgui.i18n import _

# Faces of small children often mislead, and "sibling" is better than a wrong "brother".
SURE_OF_GENDER = 0.85
MOST_GREATS = 4  # beyond that, "ancestor" reads better
LONGEST_COMPOUND = 6  # steps; beyond that, "relative" does


class Relation(NamedTuple):
    pattern: str  # of a KinPath's steps
    masculine: str
    feminine: str
    neutral: str

    def word(self, wording: Wording) -> str:
        return {Wording.MASCULINE: self.masculine, Wording.FEMININE: self.feminine}.get(wording, self.neutral)


class KinTerm(NamedTuple):
    """A family word as a search reads it."""

    pattern: str  # of a KinPath's steps
    wording: Wording | None = None  # None where it suits anyone


def _unisex(pattern: str, word: str) -> Relation:
    return Relation(pattern, word, word, word)


def _with_greats(relation: Relation, step: str) -> list[Relation]:
    """The relation, then its great- and great-great- forms. Its pattern has {} where steps are added."""
    pattern, *words = relation
    forms = []
    for greats in range(MOST_GREATS + 1):
        forms.append(Relation(pattern.format(step * greats), *words))
        words = [_("great-{relative}").format(relative=word) for word in words]
    return forms


def _cousins() -> list[Relation]:
    degrees = _("first cousin"), _("second cousin"), _("third cousin"), _("fourth cousin")
    removals = _("{cousin} once removed"), _("{cousin} twice removed")
    cousins = [_unisex("U[SH]D|UP[SH]D|U[SH]PD", _("cousin"))]
    for degree, cousin in enumerate(degrees, 1):
        pattern = f"{'U' * degree}[SH]{'D' * degree}"
        cousins.append(_unisex(pattern, cousin))
        for removed, removal in enumerate(removals, 1):
            either_way = f"{'U' * removed}{pattern}|{pattern}{'D' * removed}"
            cousins.append(_unisex(either_way, removal.format(cousin=cousin)))
    return [*cousins, _unisex("U+[SH]D+", _("distant cousin"))]


# The first that matches a path names it.
RELATIONS = (
    Relation("U", _("father"), _("mother"), _("parent")),
    Relation("D", _("son"), _("daughter"), _("child")),
    Relation("S", _("brother"), _("sister"), _("sibling")),
    Relation("H", _("half-brother"), _("half-sister"), _("half-sibling")),
    _unisex("P", _("partner")),
    _unisex("X", _("former partner")),
    Relation("UP", _("stepfather"), _("stepmother"), _("step-parent")),
    Relation("PD", _("stepson"), _("stepdaughter"), _("stepchild")),
    Relation("UPD", _("stepbrother"), _("stepsister"), _("step-sibling")),
    Relation("UUP|UPU", _("step-grandfather"), _("step-grandmother"), _("step-grandparent")),
    Relation("PDD|DPD", _("step-grandson"), _("step-granddaughter"), _("step-grandchild")),
    Relation("PUP?", _("father-in-law"), _("mother-in-law"), _("parent-in-law")),
    Relation("P?DP", _("son-in-law"), _("daughter-in-law"), _("child-in-law")),
    Relation("P[SH]P?|[SH]P", _("brother-in-law"), _("sister-in-law"), _("sibling-in-law")),
    *_with_greats(Relation("UU{}", _("grandfather"), _("grandmother"), _("grandparent")), "U"),
    *_with_greats(Relation("DD{}", _("grandson"), _("granddaughter"), _("grandchild")), "D"),
    *_with_greats(Relation("U{}P?[SH]P?", _("uncle"), _("aunt"), _("aunt or uncle")), "U"),
    *_with_greats(Relation("P?[SH]P?D{}", _("nephew"), _("niece"), _("niece or nephew")), "D"),
    *_cousins(),
    _unisex("U+", _("ancestor")),
    _unisex("D+", _("descendant")),
)

# Other words that people search with, and words that mean more in a search than in a label.
_SEARCH_ONLY = (
    Relation("U", _("dad"), _("mum"), ""),
    Relation("U", _("daddy"), _("mummy"), ""),
    Relation("U", _("papa"), _("mom"), ""),
    Relation("D", "", "", _("kid")),
    Relation("[SH]", _("brother"), _("sister"), _("sibling")),
    Relation("P", _("husband"), _("wife"), _("spouse")),
    Relation("P", _("boyfriend"), _("girlfriend"), ""),
    Relation("X", _("ex-husband"), _("ex-wife"), _("ex")),
    Relation("X", "", "", _("ex-partner")),
    Relation("UP", _("stepdad"), _("stepmum"), ""),
    Relation("UP", "", _("stepmom"), ""),
    Relation("UU", _("grandpa"), _("grandma"), ""),
    Relation("UU", _("grandad"), _("granny"), ""),
    Relation("DD", "", "", _("grandkid")),
    Relation("UP?[SH]P?", "", _("auntie"), ""),
    Relation("UP?[SH]P?D|U+[SH]D+", "", "", _("cousin")),
    Relation("PUP?|P?DP|P[SH]P?|[SH]P", "", "", _("in-law")),
)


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
        return relation.word(wordings.get(path.people[end - 1], Wording.NEUTRAL)) if relation else None

    length = len(path.steps)
    if word := single(0, length):
        return word
    for middle in range(length - 1, 0, -1) if length <= LONGEST_COMPOUND else ():
        if (near := single(0, middle)) and (far := single(middle, length)):
            return _("{owner}’s {relative}").format(owner=near, relative=far)
    return _("relative")


def words_from(kinship: Kinship, start: int, wordings: Mapping[int, Wording]) -> dict[int, str]:
    """What each relative and friend is to `start`."""
    paths = kinship.paths(start)
    words = {person: word_for(path, wordings) for person, path in paths.items() if person != start}
    return dict.fromkeys(kinship.friends[start], _("friend")) | words


def kin_term(text: str) -> KinTerm | None:
    """Reads one family word, singular or plural, however it is spaced: "Brothers in law", "stepmum"."""
    return _terms().get(_singular(text))


def people_called(kinship: Kinship, start: int, term: KinTerm, wordings: Mapping[int, Wording]) -> set[int]:
    """Those whom `start` would call by that term."""
    return {
        person
        for person, path in kinship.paths(start).items()
        if re.fullmatch(term.pattern, path.steps) and term.wording in (None, wordings.get(person))
    }


def _relation(steps: str) -> Relation | None:
    found = _any_relation().fullmatch(steps)
    return RELATIONS[found.lastindex - 1] if found and found.lastindex else None


@cache
def _any_relation() -> re.Pattern[str]:
    return re.compile("|".join(f"({relation.pattern})" for relation in RELATIONS))


@cache
def _terms() -> dict[str, KinTerm]:
    terms = {}
    for pattern, masculine, feminine, neutral in (*RELATIONS, *_SEARCH_ONLY):
        # The neutral word comes last, so that it wins where one word serves for all.
        for word, wording in ((masculine, Wording.MASCULINE), (feminine, Wording.FEMININE), (neutral, None)):
            if word:
                terms[_singular(word)] = KinTerm(pattern, wording)
    return terms


def _singular(text: str) -> str:
    plain = fold(text).replace("children", "child").replace("wives", "wife").replace("exes", "ex")
    return "".join(word.removesuffix("s") for word in re.split(r"[\s\-‐–]+", plain))
