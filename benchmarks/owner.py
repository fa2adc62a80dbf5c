"""Plays the owner of each labelled album in a real library, and counts the albums where their word holds.

    python -m benchmarks.owner CACHE/families [--every N]

The library starts with the album and another family's. The owner names each labelled member's largest group
and gives its role. Then a third family's photos arrive, and one member is renamed. The tree *agrees* if it
says what the roles said, and is *steady* if the later steps change no role or tie of a named person.
"""

import argparse
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.faces_cache import MISSED, Album, load_all
from famgui.catalog import assignments
from famgui.domain.roles import GENERATION, Role, TieKind
from famgui.library.library import Library
from tests.support.libraries import add_faces


def members(library: Library, album: Album, ids: list[int]) -> dict[int, Role]:
    """The role of each group that is mostly one labelled member, and their largest."""
    with library.catalog.reading() as db:
        person_of = {face.id: face.person for face in assignments.by_id(db, ids)}
    votes, roles = defaultdict(Counter), dict(zip(album.who, album.roles, strict=True))
    for row, who in zip(album.rows, album.who, strict=True):
        if row != MISSED and person_of[ids[row]]:
            votes[person_of[ids[row]]][who] += 1
    by_size = sorted(votes, key=lambda person: max(votes[person].values()))
    largest = {votes[person].most_common(1)[0][0]: person for person in by_size}
    return {person: Role(roles[who]) for who, person in largest.items() if roles[who]}


def shown(library: Library, named) -> set[tuple]:
    roles = {("role", person.id, person.role) for person in library.browse.people()}
    return {fact for fact in roles | set(library.browse.ties()) if fact[1] in named or fact[2] in named}


def disagreements(facts: set[tuple], named: dict[int, Role]) -> list[str]:
    elders, parents, children = ([who for who in named if GENERATION[named[who]] == n] for n in range(3))
    links = {fact[1:] for fact in facts if fact[0] == TieKind.PARENT}
    faults = [f"{a} is no parent of {b}" for a in parents for b in children if (a, b) not in links]
    if len(parents) > 1:
        faults += [f"{a} is a third parent of {b}" for a, b in links if b in children and a not in parents]
    unplaced = [elder for elder in elders if parents and links.isdisjoint((elder, b) for b in parents)]
    return faults + [f"{elder} is no parent's parent" for elder in unplaced]


def play(album: Album, acquaintances: Album, later: Album) -> tuple[list[str], set[tuple]]:
    """The disagreements, and what changed."""
    with tempfile.TemporaryDirectory() as folder, Library(Path(folder)) as library:
        ids, named = add_faces(library, album.name, album.faces), {}
        add_faces(library, acquaintances.name, acquaintances.faces)
        library.inference.after_scan()
        for person, role in members(library, album, ids).items():
            if person in {each.id for each in library.browse.people()}:
                library.correct.name(person, f"Member {person}")
                library.inference.update()
                library.correct.role([person], role)
                library.inference.update()
                named[person] = role
        before = shown(library, named)
        add_faces(library, later.name, later.faces)
        library.inference.after_scan()
        library.correct.name(next(iter(named)), "Renamed")
        library.inference.update()
        return disagreements(before, named), before ^ shown(library, named)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--every", type=int, default=1, help="play each Nth album, for a quick look")
    args = parser.parse_args()
    albums = load_all(args.cache)
    labelled = [n for n, album in enumerate(albums) if Role.CHILD in album.roles][:: args.every]
    agreeing = steady = 0
    for n in labelled:
        faults, changes = play(albums[n], albums[n - 1], albums[n - 2])
        agreeing, steady = agreeing + (not faults), steady + (not changes)
        if faults or changes:
            print(albums[n].name, *faults, *(f"changed: {c}" for c in changes), sep="\n  ", file=sys.stderr)
    print(f"Of {len(labelled)} albums, {agreeing} agree and {steady} are steady")


if __name__ == "__main__":
    main()
