"""TRW-S against brute force on small random graphs."""

from itertools import combinations, product

import numpy as np
import pytest

from famgui.inference.paper.trws import FORBIDDEN, SameLabelTerms, TableTerms, minimise

SEEDS = range(60)


def energies(unary, terms, labellings):
    total = unary[np.arange(len(unary)), labellings].sum(axis=1)
    for (first, second), table in zip(terms.ends, terms.tables, strict=True):
        total += table[labellings[:, first], labellings[:, second]]
    return total


def optimum(unary, terms):
    return energies(unary, terms, np.array(list(product(range(unary.shape[1]), repeat=len(unary))))).min()


def random_graph(rng, count):
    density = rng.uniform(0.3, 1)
    pairs = [rng.permutation(pair) for pair in combinations(range(count), 2) if rng.random() < density]
    return np.array(pairs, int).reshape(-1, 2)


def random_tree(rng, count):
    ends = np.array([rng.permutation([node, rng.integers(node)]) for node in range(1, count)])
    return rng.permutation(count)[ends]


def as_tables(terms):
    shared = np.diag([*[1.0] * (terms.label_count - 1), 0.0])
    return TableTerms(terms.ends, terms.weights[:, None, None] * shared)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_bound_never_falls_and_never_passes_the_optimum(seed):
    rng = np.random.default_rng(seed)
    unary = rng.normal(size=(rng.integers(2, 8), rng.integers(2, 5)))
    ends = random_graph(rng, len(unary))
    terms = TableTerms(ends, 2 * rng.normal(size=(len(ends), unary.shape[1], unary.shape[1])))

    labels, energy, bounds = minimise(unary, terms, sweeps=15, tolerance=-np.inf)

    assert len(bounds) == 15
    assert np.diff(bounds).min() >= -1e-9
    assert max(bounds) <= optimum(unary, terms) + 1e-9
    assert energy == pytest.approx(energies(unary, terms, labels[None])[0])


@pytest.mark.parametrize("ties", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_tree_is_solved_exactly(seed, ties):
    rng = np.random.default_rng(seed)

    def draw(*shape):
        return rng.integers(2, size=shape).astype(float) if ties else rng.normal(size=shape)

    count = rng.integers(2, 9)
    unary, terms = draw(count, 3), TableTerms(random_tree(rng, count), 2 * draw(count - 1, 3, 3))

    labels, _, bounds = minimise(unary, terms)

    assert energies(unary, terms, labels[None])[0] == pytest.approx(optimum(unary, terms))
    assert bounds[-1] == pytest.approx(optimum(unary, terms), abs=0.01)


@pytest.mark.parametrize("seed", SEEDS[:30])
def test_same_label_terms_match_their_tables_and_keep_hard_constraints(seed):
    rng = np.random.default_rng(seed)
    unary = rng.normal(size=(7, rng.integers(2, 5)))
    ends = random_graph(rng, 7)
    weights = np.where(rng.random(len(ends)) < 0.3, FORBIDDEN, 2 * rng.normal(size=len(ends)))
    terms = SameLabelTerms(ends, weights, unary.shape[1])

    quick, general = minimise(unary, terms), minimise(unary, as_tables(terms))

    assert quick.bounds == pytest.approx(general.bounds)
    assert quick.energy == pytest.approx(general.energy)
    assert quick.bounds[-1] - 1e-9 <= optimum(unary, as_tables(terms)) <= quick.energy + 1e-9 < 1000


@pytest.mark.parametrize("count", [0, 1, 3])
def test_without_edges_each_node_takes_its_cheapest_label(count):
    unary = np.random.default_rng(0).normal(size=(count, 4))
    solution = minimise(unary, TableTerms(np.empty((0, 2), int), np.empty((0, 4, 4))))
    assert solution.labels.tolist() == unary.argmin(axis=1).tolist()
