"""Made-up family trees."""

import random
from dataclasses import replace

from famgui.domain.dates import middle_year
from famgui.domain.people import Person
from famgui.domain.roles import Tie, TieKind
from famgui.genealogy.gedcom_export import gedcom

PARENT, PARTNER, FORMER, SIBLING = TieKind.PARENT, TieKind.PARTNER, TieKind.FORMER_PARTNER, TieKind.SIBLING


def person(id_, role=None, name=None, born=None, given=None, photos=1, **more):
    born = middle_year(given) if given else born
    return Person(id_, name, role, True, 1.0, "", born, given, id_ if photos else None, photos, **more)


def stated(*rows):
    return {Tie.between(*row): True for row in rows}


def couple(first, second, *children, kind=PARTNER):
    return stated((kind, first, second), *((PARENT, p, child) for p in (first, second) for child in children))


def clan(size, seed=0):
    """About `size` people, with remarriages, in-laws' parents, single parents and cousins who marry."""
    chance, generation, ties, parented = random.Random(seed), {1: 0}, {}, set()

    def new(row):
        generation[len(generation) + 1] = row
        return len(generation)

    while len(generation) < size:
        who, draw = chance.randint(1, len(generation)), chance.random()
        row = generation[who]
        children = [new(row + 1) for _ in range(chance.randint(0, 3))] if draw < 0.6 else []
        parented.update(children)
        if draw < 0.08:
            ties |= stated(*((PARENT, who, child) for child in children))
        elif draw < 0.6:
            peer = chance.choice([other for other, theirs in generation.items() if theirs == row])
            partner = peer if draw < 0.12 and peer != who else new(row)
            ties |= couple(who, partner, *children, kind=chance.choice([PARTNER, FORMER]))
        elif draw < 0.65:
            ties |= stated((SIBLING, who, new(row)))
        elif who not in parented:
            siblings = [who, *(new(row) for _ in range(chance.randint(0, 2)))]
            parented.update(siblings)
            ties |= couple(new(row - 1), new(row - 1), *siblings)
    return {id_: person(id_) for id_ in generation}, ties


def ged(records, version="5.5.1"):
    """A GEDCOM file's text, from lines parted by bars."""
    head = f"0 HEAD|1 GEDC|2 VERS {version}" + "|1 CHAR UTF-8" * (version < "7")
    return f"{head}|{records}|0 TRLR|".replace("|", "\n")


def as_ged(people, ties, names=500):
    return gedcom({id_: replace(who, name=f"Name {id_ % names}") for id_, who in people.items()}, ties)
