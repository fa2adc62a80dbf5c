"""Which people of a GEDCOM file are already in the library, beyond need of a question."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from famgui.domain.dates import middle_year
from famgui.domain.kinship import Kinship
from famgui.domain.people import Person
from famgui.domain.roles import Tie
from famgui.domain.text import name_key
from famgui.social.gedcom_import import Genealogy, Individual


def already_known(
    genealogy: Genealogy,
    people: Iterable[Person],
    former_names: Iterable[tuple[int, str]],
    ties: Iterable[Tie],
) -> dict[int, int]:
    """Maps people of the file to those of the library, by name and birth, and namesakes by relatives."""
    by_id = {person.id: person for person in people}
    # famgui's own export calls an unnamed person by their label.
    names = [*former_names, *((id_, name) for id_, p in by_id.items() for name in (p.name or "", p.label))]
    by_name: dict[str, list[Person]] = defaultdict(list)
    for id_, spelling in dict.fromkeys((id_, name_key(name)) for id_, name in names if id_ in by_id):
        by_name[spelling].append(by_id[id_])
    candidates = {
        key: _closest(individual, by_name[name_key(individual.name)])
        for key, individual in genealogy.people.items()
    }
    claims: dict[int, list[int]] = defaultdict(list)
    for key, found in candidates.items():
        for person in found:
            claims[person.id].append(key)
    matched = {
        key: found[0].id
        for key, found in candidates.items()
        if len(found) == 1 == len(claims[found[0].id]) and genealogy.people[key].name
    }
    filed, known = Kinship(genealogy.ties), Kinship(ties)
    _follow_relatives(matched, list(matched), candidates, filed, known)
    # What is left are namesakes whom nothing tells apart. Those without photos came from an earlier import.
    taken = set(matched.values())
    for key, found in candidates.items():
        earlier = [p.id for p in found if not p.photos and p.id not in taken and key not in matched]
        if earlier and len(found) >= len(claims[earlier[0]]):
            matched[key] = min(earlier)
            _follow_relatives(matched, [key], candidates, filed, known)
            taken = set(matched.values())
    return matched


def _closest(individual: Individual, namesakes: list[Person]) -> list[Person]:
    """Those with the very same dates, or else all whose birth could be the same."""
    same = [p for p in namesakes if (p.birth_given, p.death_given) == (individual.birth, individual.death)]
    return same or [person for person in namesakes if _could_be_born(person, individual.birth)]


def _could_be_born(person: Person, birth: str | None) -> bool:
    if birth is None:
        return True
    if person.birth_year is None:
        return not person.photos or middle_year(birth) > 1850  # before that, nobody was photographed young
    return abs(person.birth_year - middle_year(birth)) < (2 if person.birth_given else 20)


def _follow_relatives(
    matched: dict[int, int],
    waiting: list[int],
    candidates: Mapping[int, list[Person]],
    filed: Kinship,
    known: Kinship,
) -> None:
    taken = set(matched.values())
    pairs = [
        (getattr(filed, links), getattr(known, links))
        for links in ("parents", "children", "partners", "former_partners", "tied_siblings")
    ]
    while waiting:
        key = waiting.pop()
        for in_file, in_library in pairs:
            for relative in sorted(in_file[key] - matched.keys()):
                theirs = in_library[matched[key]] - taken
                if found := [person.id for person in candidates[relative] if person.id in theirs]:
                    matched[relative] = min(found)
                    taken.add(min(found))
                    waiting.append(relative)
