"""The people and ties that a GEDCOM file states."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from itertools import pairwise
from typing import NamedTuple

import networkx as nx

from famgui.domain.kinship import OWN_ANCESTOR
from famgui.domain.names import NameKind, OtherName
from famgui.domain.roles import Tie, TieKind, Wording
from famgui.domain.text import tidy
from famgui.genealogy.gedcom_records import LONGEST_NAME, MONTHS, BadGedcom, Record, read_records
from famgui.i18n import _

_WORDINGS = {"M": Wording.MASCULINE, "F": Wording.FEMININE, "X": Wording.NEUTRAL}
_NAME_KINDS = {"BIRTH": NameKind.MAIDEN, "MAIDEN": NameKind.MAIDEN, "FORMER": NameKind.FORMER}
# Programs write "step", "Stepchild" or "Foster child". Version 7 writes OTHER, with such words as its PHRASE.
_NO_PARENT = re.compile(r"\b(STEP|FOSTER|GUARDIAN|SPONSOR|DISPROVEN)", re.IGNORECASE)
_RELATION_TAGS = {"HUSB": "_FREL", "WIFE": "_MREL"}  # how Ancestry and others mark a stepchild
_NO_YEAR = re.compile(r"\b(EST|BEF|AFT|BCE?\b|B\.C)|HEBREW|FRENCH")
_VAGUE = re.compile(r"\b(ABT|ABOUT|CAL|BET|FROM|TO|CA?|CIRCA)\b")
_MONTH = f"(?P<month>{'|'.join(MONTHS)})[A-Z]*\\.?"
_DATES = (
    re.compile(r"\d{4}-(?P<month>\d\d)-(?P<day>\d\d)"),
    re.compile(_MONTH + r" +(?P<day>\d\d?),? +\d{4}"),
    re.compile(r"(?:(?P<day>\d\d?)\.? +)?" + _MONTH + r" +\d{4}"),
)


class Individual(NamedTuple):
    name: str  # may be empty
    birth: str | None  # "1950", "1950-05" or "1950-05-17"
    death: str | None
    wording: Wording | None
    other_names: tuple[OtherName, ...] = ()


class Genealogy(NamedTuple):
    """People are known by the line on which their record starts."""

    people: dict[int, Individual]
    ties: dict[Tie, int]  # each with the line that states it
    broken_links: list[int]  # lines that point to nobody, which real exports have


def read_gedcom(content: bytes) -> Genealogy:
    """Raises BadGedcom, which names the line."""
    records = [record for record in read_records(content) if record.tag in ("INDI", "FAM")]
    by_xref: dict[str, Record] = {}
    for record in records:
        if record.xref and by_xref.setdefault(record.xref.upper(), record) is not record:
            raise BadGedcom(record.line, _("Two records are called {xref}.").format(xref=record.xref))
    people = [record for record in records if record.tag == "INDI"]
    # Some programs state a link only in the person's record.
    for person in people:
        for link in person.all("FAMC", "FAMS"):
            family = by_xref.get(link.text().upper())
            tag = "CHIL" if link.tag == "FAMC" else "WIFE" if person.text("SEX") == "F" else "HUSB"
            if family and family.tag == "FAM" and person.xref:
                family.parts.append(Record(link.line, None, tag, person.xref, link.parts))
    ties: dict[Tie, int] = {}
    broken = []
    for family in (record for record in records if record.tag == "FAM"):
        links = (link for link in family.all("HUSB", "WIFE", "CHIL") if link.text() != "@VOID@")
        broken += [link.line for link in links if link.text().upper() not in by_xref]
        for tie, line in _family_ties(family, by_xref):
            ties.setdefault(tie, line)
    # A couple who divorced and married again have two records.
    ties = {
        t: line for t, line in ties.items() if t.kind is not TieKind.FORMER_PARTNER or t.replaced not in ties
    }
    _refuse_cycles(ties)
    return Genealogy({person.line: _individual(person) for person in people}, ties, broken)


def _individual(person: Record) -> Individual:
    name = next(filter(None, map(_whole_name, person.all("NAME"))), "")
    if "\ufffd" in name:
        reason = _("This name is not in the file’s character set. Save the file as UTF-8.")
        raise BadGedcom(person.all("NAME")[0].line, reason)
    birth, death = (_date(person.text(event, "DATE")) for event in ("BIRT", "DEAT"))
    wording = _WORDINGS.get(person.text("SEX")[:1].upper())
    others = (each._replace(name=_shortened(each.name)) for each in _other_names(person))
    name = _shortened(name)
    return Individual(
        name, birth, death, wording, tuple(each for each in others if each.name not in ("", name))
    )


def _whole_name(record: Record) -> str:
    return tidy(record.text().replace("/", " ").strip() or f"{record.text('GIVN')} {record.text('SURN')}")


def _shortened(name: str) -> str:
    return tidy(name)[:LONGEST_NAME].strip("?_ ")


def _other_names(person: Record) -> Iterator[OtherName]:
    """Further NAME records, nicknames, and the married names that MyHeritage and others write as _MARNM."""
    for record in person.all("NAME"):
        yield OtherName(_whole_name(record), _NAME_KINDS.get(record.text("TYPE").upper(), NameKind.OTHER))
        for nicknames in record.all("NICK"):
            yield from (OtherName(each, NameKind.NICKNAME) for each in nicknames.text().split(","))
        given = record.text("GIVN") or record.text().partition("/")[0]
        for married in record.all("_MARNM"):
            if name := _whole_name(married):
                is_whole = "/" in married.text() or name.split()[0] in given.split()  # else a surname
                yield OtherName(name if is_whole else f"{given} {name}", NameKind.OTHER)


def _family_ties(family: Record, by_xref: Mapping[str, Record]) -> Iterator[tuple[Tie, int]]:
    parents, children = _linked(family.all("HUSB", "WIFE"), by_xref), _linked(family.all("CHIL"), by_xref)
    if len(parents) == 2:
        kind = TieKind.FORMER_PARTNER if _has_parted(family) else TieKind.PARTNER
        yield Tie.between(kind, *parents), family.line
    for child, links in children.items():
        for parent, (parent_link, *_repeats) in parents.items():
            if _is_own_child(links, _RELATION_TAGS[parent_link.tag]):
                yield Tie(TieKind.PARENT, parent, child), links[0].line
    if not parents:
        yield from ((Tie.between(TieKind.SIBLING, *pair), family.line) for pair in pairwise(children))


def _is_own_child(links: list[Record], relation_tag: str) -> bool:
    """What is said of this one parent overrules what is said of both."""
    own = [text for link in links if (text := link.text(relation_tag))]
    both = [link.text(*path) for link in links for path in (("PEDI",), ("PEDI", "PHRASE"))]
    return not any(map(_NO_PARENT.search, [*(own or both), *(link.text("STAT") for link in links)]))


def _linked(links: list[Record], by_xref: Mapping[str, Record]) -> dict[int, list[Record]]:
    """Each person with the links to them."""
    found: dict[int, list[Record]] = {}
    for link in links:
        if (person := by_xref.get(link.text().upper())) and person.tag == "INDI":
            found.setdefault(person.line, []).append(link)
    return found


def _has_parted(family: Record) -> bool:
    """Whether a divorce is the latest word. One without a date is taken to follow every wedding."""
    divorces = [event for event in family.all("DIV", "ANUL") if event.text() != "N"]
    parted = max((_date(event.text("DATE")) or "9999" for event in divorces), default=None)
    married = max((_date(event.text("DATE")) or "" for event in family.all("MARR")), default="")
    return parted is not None and parted >= married[: len(parted)]


def _refuse_cycles(ties: Mapping[Tie, int]) -> None:
    descent = nx.DiGraph([tie[1:] for tie in ties if tie.kind is TieKind.PARENT])
    if not nx.is_directed_acyclic_graph(descent):
        raise BadGedcom(
            max(ties[Tie(TieKind.PARENT, *pair)] for pair in nx.find_cycle(descent)), OWN_ANCESTOR
        )


def _date(text: str) -> str | None:
    """As much as is certain, also of a date typed freely. Of "about 1950" and "3/4/1950" that is the year."""
    text = text.upper().partition("(")[0]
    years = set(re.findall(r"\b(?:1\d|20)\d\d\b", text))
    if len(years) != 1 or _NO_YEAR.search(text):
        return None
    year = years.pop()
    for pattern in () if _VAGUE.search(text) else _DATES:
        if found := pattern.search(text):
            month = int(found["month"]) if found["month"].isdigit() else MONTHS.index(found["month"]) + 1
            with suppress(ValueError):
                return date(int(year), month, int(found["day"] or 1)).isoformat()[: 10 if found["day"] else 7]
    return year
