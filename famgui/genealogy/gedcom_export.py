"""The family tree as GEDCOM 5.5.1. Whatever is only a guess says so."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from famgui.domain.kin_words import wording_of
from famgui.domain.kinship import Kinship
from famgui.domain.names import NameKind
from famgui.domain.people import Person
from famgui.domain.roles import Tie, TieKind, Wording
from famgui.genealogy.families import NuclearFamily, nuclear_families
from famgui.genealogy.gedcom_records import LONGEST_NAME, MONTHS

_NAME_TYPES = {NameKind.MAIDEN: "maiden", NameKind.FORMER: "former", NameKind.OTHER: "aka"}
_SEXES = {Wording.MASCULINE: "M", Wording.FEMININE: "F"}


def gedcom(people: Mapping[int, Person], ties: Mapping[Tie, bool]) -> str:
    lines = ["0 HEAD", "1 SOUR FAMGUI", "1 SUBM @U1@", "1 GEDC", "2 VERS 5.5.1", "2 FORM LINEAGE-LINKED"]
    lines += ["1 CHAR UTF-8", "0 @U1@ SUBM", "1 NAME famgui"]
    families = dict(enumerate(nuclear_families(Kinship(ties)), 1))
    links = defaultdict(list)
    for number, family in families.items():
        for tag, members in (("FAMC", family.children), ("FAMS", family.parents)):
            for member in members:
                links[member].append(f"1 {tag} @F{number}@")
    for id_, person in sorted(people.items()):
        lines += [*_individual(person), *links[id_]]
    for number, family in families.items():
        lines += [f"0 @F{number}@ FAM", *_members(family, people), *_remarks(family, ties)]
    return "\r\n".join([*lines, "0 TRLR", ""])


def _individual(person: Person) -> Iterator[str]:
    yield f"0 @I{person.id}@ INDI"
    yield "1 NAME " + _name(person.label)
    nicknames = [each.name for each in person.other_names if each.kind is NameKind.NICKNAME]
    if nicknames:
        yield "2 NICK " + _name(", ".join(nicknames))
    for other in person.other_names:
        if other.kind in _NAME_TYPES:
            yield from ("1 NAME " + _name(other.in_full(person.name)), "2 TYPE " + _NAME_TYPES[other.kind])
    if person.wording in _SEXES:
        yield "1 SEX " + _SEXES[person.wording]
    if person.birth_given:
        yield from ("1 BIRT", "2 DATE " + _date(person.birth_given))
    elif person.birth_year is not None:
        yield from ("1 BIRT", f"2 DATE EST {int(person.birth_year)}")
    if person.death_given:
        yield from ("1 DEAT", "2 DATE " + _date(person.death_given))


def _name(text: str) -> str:
    """Slashes would mark a surname, and a single @ a pointer."""
    return text[:LONGEST_NAME].replace("/", "-").replace("@", "@@")


def _date(text: str) -> str:
    year, *rest = map(int, text.split("-"))
    return " ".join([*map(str, rest[1:]), *(MONTHS[month - 1] for month in rest[:1]), str(year)])


def _members(family: NuclearFamily, people: Mapping[int, Person]) -> Iterator[str]:
    """The format calls its two parents HUSB and WIFE. Looks alone do not decide who is which."""
    order = Wording.MASCULINE, Wording.NEUTRAL, Wording.FEMININE
    wordings = {id_: wording_of(None, people[id_].role, people[id_].wording) for id_ in family.parents}
    parents = sorted(family.parents, key=lambda parent: order.index(wordings[parent]))
    tags = ["WIFE"] if list(wordings.values()) == [Wording.FEMININE] else ["HUSB", "WIFE"]
    yield from (f"1 {tag} @I{parent}@" for tag, parent in zip(tags, parents, strict=False))
    yield from (f"1 CHIL @I{child}@" for child in family.children)


def _remarks(family: NuclearFamily, ties: Mapping[Tie, bool]) -> Iterator[str]:
    if len(family.parents) == 2 and Tie(TieKind.FORMER_PARTNER, *family.parents) in ties:
        yield "1 DIV Y"
    members = family.parents + family.children
    possible = (Tie(kind, first, second) for kind in TieKind for first in members for second in members)
    if not all(ties.get(tie, True) for tie in possible):
        yield "1 NOTE Partly guessed from photos, and not confirmed."
