"""Which people of a GEDCOM file are already in the library, beyond need of a question."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from famgui.domain.dates import middle_year
from famgui.domain.kinship import Kinship
from famgui.domain.names import every_name
from famgui.domain.people import Person
from famgui.domain.roles import Tie
from famgui.domain.text import name_key
from famgui.genealogy.gedcom_import import Genealogy, Individual


def already_known(
    genealogy: Genealogy,
    people: Iterable[Person],
    former_names: Iterable[tuple[int, str]],
    ties: Iterable[Tie],
) -> dict[int, int]:
    """Maps people of the file to those of the library, by name and birth, and namesakes by relatives."""
    by_id = {person.id: person for person in people}
    candidates = _candidates(genealogy, by_id, former_names)
    claims: Counter[int] = Counter()
    free: dict[frozenset[int], list[int]] = {}  # those without photos, the lowest id last
    for found, claimants in Counter(candidates.values()).items():
        claims.update(dict.fromkeys(found, claimants))
        free[found] = sorted((id_ for id_ in found if not by_id[id_].photos), reverse=True)
    matching = _Matching(candidates, Kinship(genealogy.ties), Kinship(ties))
    matching.add(
        {
            key: min(found)
            for key, found in candidates.items()
            if len(found) == 1 == claims[min(found)] and genealogy.people[key].name
        }
    )
    # What is left are namesakes whom nothing tells apart. Those without photos came from an earlier import.
    for key, found in candidates.items():
        earlier = free[found]
        while earlier and earlier[-1] in matching.taken:
            earlier.pop()
        if earlier and key not in matching.matched and len(found) >= claims[earlier[-1]]:
            matching.add({key: earlier[-1]})
    return matching.matched


def _candidates(
    genealogy: Genealogy, people: Mapping[int, Person], former_names: Iterable[tuple[int, str]]
) -> dict[int, frozenset[int]]:
    """Whom each could be: by main name or, failing that, by any other. A shared nickname is no match."""

    def by_name(names: Iterable[tuple[int, str]]) -> Mapping[str, _Namesakes]:
        found = defaultdict(list)
        for id_, spelling in dict.fromkeys((id_, name_key(name)) for id_, name in names if id_ in people):
            found[spelling].append(people[id_])
        return defaultdict(lambda: _Namesakes([]), {name: _Namesakes(each) for name, each in found.items()})

    # famgui's own export calls an unnamed person by their label.
    main = by_name((id_, name) for id_, who in people.items() for name in (who.name or "", who.label))
    # People who read the same share one set, and each set is gone through once: thousands may be unnamed.
    candidates = {key: main[name_key(each.name)].closest(each) for key, each in genealogy.people.items()}
    claimed = frozenset().union(*set(candidates.values()))
    others = by_name([*former_names, *((id_, name) for id_, who in people.items() for name in who.names)])
    for key, individual in genealogy.people.items():
        if not candidates[key]:
            found = (
                (others if name == individual.name or " " in name else main)[name_key(name)].closest(
                    individual
                )
                for name in every_name(individual.name, individual.other_names)
            )
            candidates[key] = frozenset().union(*found) - claimed
    return candidates


class _Namesakes:
    """The library's people of one name."""

    def __init__(self, people: list[Person]) -> None:
        self._people = people
        dated = defaultdict(list)
        for person in people:
            dated[person.birth_given, person.death_given].append(person.id)
        self._by_dates = {dates: frozenset(ids) for dates, ids in dated.items()}
        self._by_year: dict[str | None, frozenset[int]] = {}

    def closest(self, individual: Individual) -> frozenset[int]:
        """Those with the very same dates, or else all whose birth could be the same."""
        if same := self._by_dates.get((individual.birth, individual.death)):
            return same
        year = individual.birth and individual.birth[:4]
        if year not in self._by_year:
            self._by_year[year] = frozenset(each.id for each in self._people if _could_be_born(each, year))
        return self._by_year[year]


def _could_be_born(person: Person, birth: str | None) -> bool:
    if birth is None:
        return True
    if person.birth_year is None:
        return not person.photos or middle_year(birth) > 1850  # before that, nobody was photographed young
    return abs(person.birth_year - middle_year(birth)) < (2 if person.birth_given else 20)


class _Matching:
    def __init__(self, candidates: Mapping[int, frozenset[int]], in_gedcom: Kinship, known: Kinship) -> None:
        self.matched: dict[int, int] = {}
        self.taken: set[int] = set()
        self._candidates = candidates
        self._links = [
            (getattr(in_gedcom, links), getattr(known, links))
            for links in ("parents", "children", "partners", "former_partners", "tied_siblings")
        ]

    def add(self, pairs: Mapping[int, int]) -> None:
        """Also matches their relatives, and theirs in turn."""
        self.matched |= pairs
        self.taken.update(pairs.values())
        waiting = list(pairs)
        while waiting:
            key = waiting.pop()
            for in_file, in_library in self._links:
                theirs = in_library[self.matched[key]] - self.taken
                for relative in sorted(in_file[key]):
                    if relative not in self.matched and (found := theirs & self._candidates[relative]):
                        self.matched[relative] = person = min(found)
                        self.taken.add(person)
                        theirs.remove(person)
                        waiting.append(relative)
