"""Works out a family tree for each album of Families In the Wild, from its list of related pairs.

    python -m resources.training.fiw_trees train_relationships.csv CACHE

The list does not say whether a pair are parent and child, grandparent and grandchild or siblings, only that
the older generation comes first and siblings in order of number. This finds the generations that explain the
list best, with apparent age and gender to break ties, and writes them to CACHE/trees.json. Where an album has
roles, those win, and it reports how often its own agreed.
"""

import argparse
import csv
import json
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.faces_cache import MISSED, Album, load_all
from famgui.domain.kinship import Kinship
from famgui.domain.roles import Tie, TieKind
from famgui.inference.ages import apparent_age

RESTARTS, GENERATIONS = 8, 3


class Members:
    """What the true identities show of each member, who is known by their number."""

    def __init__(self, album: Album) -> None:
        found = album.rows != MISSED
        rows, who = album.rows[found], np.array([int(name[3:]) for name in album.who[found]])
        ages, photos = apparent_age(album.faces.ages[rows])[0], album.faces.photos[rows]
        self.counts = Counter(who.tolist())
        self.male = {member: album.faces.male[rows][who == member].mean() for member in self.counts}
        self.oldest = {member: ages[who == member].max() for member in self.counts}
        self.gaps = {}
        for a in self.counts:
            for b in self.counts:
                gaps = ages[who == a, None] - ages[who == b]
                together = photos[who == a, None] == photos[who == b]
                self.gaps[a, b] = gaps[together].mean() if together.any() else None


def parents_of(generation: dict[int, int], pairs: set[tuple[int, int]]) -> dict[int, set[int]]:
    """The list leaves out some pairs, so siblings take each other's parents where two suffice."""
    parents = defaultdict(set)
    for a, b in pairs:
        if generation[b] - generation[a] == 1:
            parents[b].add(a)
    for a, b in 2 * sorted(pairs):
        if generation[a] == generation[b] and len(both := parents[a] | parents[b]) <= 2:
            parents[a] = parents[b] = both
    return parents


def misfit(generation: dict[int, int], pairs: set[tuple[int, int]], members: Members) -> float:
    """How badly those generations explain the pairs."""
    cost, parents = 0.0, parents_of(generation, pairs)
    for a, b in pairs:
        steps = generation[b] - generation[a]
        cost += 6 * (steps not in (0, 1, 2) or (steps == 0 and a > b))
        cost += 2 * (steps == 2 and not any(a in parents[parent] for parent in parents[b]))
        cost += 2 * (steps == 0 and parents[a] != parents[b])
        if (gap := members.gaps.get((a, b))) is not None:
            cost += min(((gap - (0, 24, 44)[min(max(steps, 0), 2)]) / 11) ** 2 / 2, 4)
    for child, theirs in parents.items():
        cost += 4 * max(len(theirs) - 2, 0) + 0.5 * (len(theirs) == 1)
        cost += sum(1 * ((a, child) not in pairs) + 3 * (members.oldest.get(a, 99) < 20) for a in theirs)
        for a, b in combinations(sorted(theirs), 2):
            cost += 4 * ((a, b) in pairs or (b, a) in pairs)
            cost += 2 * (abs(members.male.get(a, 0.5) + members.male.get(b, 0.5) - 1) > 0.6)
    for a, b in combinations(sorted(generation), 2):
        cost += 0.7 * (len(parents[a] & parents[b]) > 0 and (a, b) not in pairs)
    return cost


def tree_of(pairs: set[tuple[int, int]], members: Members) -> set[Tie]:
    """Local search from random starts. A move shifts one member, or one with all their elders."""
    rng, everyone = np.random.default_rng(0), sorted({member for pair in pairs for member in pair})
    moves = [{m} for m in everyone] + [{m} | {a for a, b in pairs if b == m} for m in everyone]
    results = []
    for restart in range(RESTARTS):
        # The first start puts those with elders below those without.
        start = [int(any(b == m for _, b in pairs)) for m in everyone]
        start = rng.integers(GENERATIONS, size=len(everyone)).tolist() if restart else start
        generation = dict(zip(everyone, start, strict=True))
        cost, before = misfit(generation, pairs, members), np.inf
        while cost < before:
            before = cost
            for moved in moves:
                for step in (-2, -1, 1, 2):
                    tried = generation | {member: generation[member] + step for member in moved}
                    if (tried_cost := misfit(tried, pairs, members)) < cost - 1e-9:
                        generation, cost = tried, tried_cost
        results.append((cost, generation))
    generation = min(results, key=lambda result: result[0])[1]
    ties = {Tie.between(TieKind.SIBLING, a, b) for a, b in pairs if generation[a] == generation[b]}
    parents = parents_of(generation, pairs)
    return ties | {Tie(TieKind.PARENT, parent, child) for child in parents for parent in parents[child]}


def roles_of(ties: set[Tie], members: Members) -> dict[int, str]:
    """From the parents whose household gives the most faces a role."""
    kinship, men = Kinship(ties), {member for member, male in members.male.items() if male > 0.5}
    best: dict[int, str] = {}
    for couple in sorted({tuple(sorted(parents)) for parents in kinship.parents.values() if parents}):
        children = {child for child, parents in kinship.parents.items() if parents == set(couple)}
        elders = {elder for parent in couple for elder in kinship.parents.get(parent, ())}
        roles = {who: "father" if who in men else "mother" for who in couple}
        roles |= {who: "grandfather" if who in men else "grandmother" for who in elders}
        roles |= dict.fromkeys(children, "child")
        if sum(members.counts[who] for who in roles) > sum(members.counts[who] for who in best):
            best = roles
    return {who: role for who, role in best.items() if members.counts[who]}


def with_given_roles(ties: set[Tie], roles: dict[int, str], pairs: set[tuple[int, int]]) -> set[Tie]:
    """Where an album has roles, they decide the ties among those who have one."""
    parents = [who for who, role in roles.items() if role in ("father", "mother")]
    ties = {tie for tie in ties if tie.second not in roles and roles.get(tie.first) != "child"}
    for who, role in roles.items():
        if role == "child":
            ties |= {Tie(TieKind.PARENT, parent, who) for parent in parents}
        elif role.startswith("grand") and parents:
            ties.add(Tie(TieKind.PARENT, who, max(parents, key=lambda parent: (who, parent) in pairs)))
    return ties


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("cache", type=Path)
    args = parser.parse_args()
    pairs = defaultdict(set)
    for row in csv.DictReader(args.pairs.open()):
        (family, first), (_, second) = (row[side].split("\\MID") for side in ("p1", "p2"))
        pairs[family].add((int(first), int(second)))
    trees, agreeing = {}, []
    for album in load_all(args.cache / "families") + load_all(args.cache / "more_families"):
        if not pairs[album.name]:
            continue
        members = Members(album)
        ties = tree_of(pairs[album.name], members)
        roles = {f"MID{who}": role for who, role in roles_of(ties, members).items()}
        given = {
            who: role for who, role in zip(album.who.tolist(), album.roles.tolist(), strict=True) if role
        }
        if given:
            agreeing.append(np.mean([roles.get(who) == given[who] for who in album.who if who in given]))
            ties = with_given_roles(
                ties, {int(who[3:]): role for who, role in given.items()}, pairs[album.name]
            )
        trees[album.name] = {
            "ties": [(tie.kind, f"MID{tie.first}", f"MID{tie.second}") for tie in sorted(ties)],
            "roles": given or roles,
        }
    (args.cache / "trees.json").write_text(json.dumps(trees))
    print(f"{len(trees)} trees. Roles agree for {np.mean(agreeing):.3f} of faces in {len(agreeing)} albums")


if __name__ == "__main__":
    main()
