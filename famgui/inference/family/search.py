"""Finds the likeliest consistent family trees by beam search, so that near ties can be averaged over.

People choose their parents in order of birth, from those before them. Nobody can then be their own ancestor,
and a person's grandparents are known by the time that they choose.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from famgui.inference.family.scores import FORBIDDEN, Tables

# The beam is wide, which makes chances steadier, as far as beam * members² stays within WORK.
MIN_BEAM, MAX_BEAM, WORK = 256, 2048, 500_000
MAX_PARENT_CHOICES, MAX_SIBLING_CHOICES = 7, 4
NEGLIGIBLE = 1e-7


@dataclass(frozen=True, eq=False)
class Trees:
    """Likeliest first. The index `members` stands for an unknown parent."""

    parents: np.ndarray  # (trees, members + 1, 2); the last row is the unknown parent's own
    sibships: np.ndarray  # (trees, members + 1) the eldest of each one's full siblings
    scores: np.ndarray  # (trees,)
    chances: np.ndarray  # (trees,) each one's own, with that of the dropped trees that it stands for

    @cached_property
    def is_parent(self) -> np.ndarray:
        """(trees, members, members): whether the row is a parent of the column."""
        members = np.arange(self.parents.shape[1] - 1)[:, None]
        return (self.parents[:, None, :-1, 0] == members) | (self.parents[:, None, :-1, 1] == members)

    @cached_property
    def are_siblings(self) -> np.ndarray:
        """(trees, members, members)."""
        sibships = self.sibships[:, :-1]
        return (sibships[:, :, None] == sibships[:, None]) & ~np.eye(sibships.shape[1], dtype=bool)

    @cached_property
    def are_partners(self) -> np.ndarray:
        """(trees, members, members): those who have a child together."""
        links = self.is_parent.astype(np.float32)
        return (links @ links.transpose(0, 2, 1) > 0) & ~np.eye(links.shape[1], dtype=bool)

    @cached_property
    def has_ties(self) -> np.ndarray:
        """(trees, members)."""
        return np.max(self.is_parent | self.is_parent.transpose(0, 2, 1) | self.are_siblings, axis=1)

    @cached_property
    def ties_so_far(self) -> tuple[np.ndarray, np.ndarray]:
        """Two masks of (trees, members + 1): who has children, and who has any tie."""
        count, width = self.sibships.shape
        starts, everyone = width * np.arange(count)[:, None], np.arange(width)
        has_children, is_eldest = np.zeros((2, count, width), bool)
        has_children.ravel()[starts + self.parents.reshape(count, -1)] = True
        is_younger = self.sibships != everyone
        is_eldest.ravel()[starts + np.where(is_younger, self.sibships, width - 1)] = True
        return has_children, has_children | is_younger | is_eldest | (self.parents[..., 0] != width - 1)

    def mean(self, values: np.ndarray) -> np.ndarray:
        """From (trees, ...) to the average that weighs each tree by its chance."""
        return np.tensordot(self.chances, values, 1)


def best_trees(tables: Tables, beam: int | None = None) -> Trees:
    """Costs O(beam * members²) at most. `tables` are as from `score_tables`."""
    count = len(tables["parent"])
    beam = beam or int(np.clip(WORK / max(count, 1) ** 2, MIN_BEAM, MAX_BEAM))
    padded = {name: np.pad(table, (0, 1)) for name, table in tables.items()}
    everyone = np.arange(count + 1, dtype=np.int16)  # small, as each step copies and compares every tree
    trees = Trees(np.full((1, count + 1, 2), count, np.int16), everyone[None], np.zeros(1), np.ones(1))
    for child in range(1, count):
        couples, elders = _choices(tables, child)
        with_parents, sibships = _with_parents(trees, padded, child, couples)
        without = _with_unseen_parents(trees, padded, child, elders)
        gains = np.hstack([with_parents, without, np.zeros((len(without), 1))])
        sibships = np.hstack([sibships, np.tile(np.append(elders, child), (len(gains), 1))])
        couples = np.vstack([couples, np.full((len(elders) + 1, 2), count)])

        odds = trees.chances[:, None] * np.exp(gains - gains.max())
        kept, chances = _resampled(odds.ravel() / odds.sum(), beam)
        tree, choice = np.divmod(kept, gains.shape[1])
        scores = trees.scores[tree] + gains[tree, choice]
        trees = Trees(trees.parents[tree], trees.sibships[tree], scores, chances)
        trees.parents[:, child], trees.sibships[:, child] = couples[choice], sibships[tree, choice]
    return trees


def _resampled(chances: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """At most that many indices, likeliest first, and the chances that they stand for.

    The likeliest are kept as they are, and the rest are sampled evenly (Fearnhead and Clifford's resampling).
    Keeping only the best would make every doubt look settled in a library with many.
    """
    order = np.flatnonzero(chances > NEGLIGIBLE)
    order = order[np.argsort(-chances[order], kind="stable")]
    chances = chances[order] / chances[order].sum()
    if len(order) <= most:
        return order, chances
    # What each would stand for if the sampling began with it.
    shares = np.cumsum(chances[::-1])[::-1][:most] / (most - np.arange(most))
    whole = int(np.argmax(chances[:most] < shares))
    marks = (np.arange(most - whole) + 0.5) * shares[whole]
    sampled = whole + np.searchsorted(np.cumsum(chances[whole:]), marks)
    return order[np.append(np.arange(whole), sampled)], np.append(
        chances[:whole], np.full(len(marks), shares[whole])
    )


def _choices(tables: Tables, child: int) -> tuple[np.ndarray, np.ndarray]:
    """(couples, 2) parents to try, of whom the second may be unknown; and elder siblings to try."""

    def best(scores: np.ndarray, most: int) -> np.ndarray:
        order = np.argsort(-scores[:child], kind="stable")[:most]
        return np.sort(order[scores[order] > FORBIDDEN / 2])

    parents = best(tables["parent"][:, child] + tables["has children"][0] / 2, MAX_PARENT_CHOICES)
    couples = list(combinations([*parents.tolist(), len(tables["parent"])], 2))
    siblings = tables["siblings"][:, child] + tables["has unseen parents"][:, child]
    return np.array(couples, int).reshape(-1, 2), best(siblings, MAX_SIBLING_CHOICES)


def _fit_among(siblings: np.ndarray, tables: Tables, child: int) -> np.ndarray:
    """The mean score with those of the mask (trees, choices, child). A sum would grow with the square."""
    return siblings @ tables["siblings"][:child, child] / np.maximum(siblings.sum(2), 1)


def _with_parents(trees: Trees, tables: Tables, child: int, couples: np.ndarray) -> tuple[np.ndarray, ...]:
    """(trees, couples): what each couple adds to each tree as the child's parents, and the sibship joined."""
    (first, second), unknown = couples.T, trees.parents.shape[1] - 1
    # One number for each couple makes this one comparison.
    earlier = trees.parents[:, :child, 0] * np.int32(unknown + 1) + trees.parents[:, :child, 1]
    siblings = earlier[:, None] == (first * (unknown + 1) + second).astype(np.int32)[:, None]
    is_first_child = ~siblings.any(2)

    has_children, has_ties = trees.ties_so_far
    starting = np.where(has_children, tables["has more families"][0], tables["has children"][0])
    starting += tables["has a tie"][0] * ~has_ties
    founding = tables["partners"][first, second] + starting[:, first] + starting[:, second]

    ours, theirs = trees.parents[:, first], trees.parents[:, second]
    as_grandchild = tables["grandparent"][:, child][ours] + tables["grandparent"][:, child][theirs]
    scores = (
        tables["parent"][couples, child].sum(1)
        + tables["has parents"][0, child]
        + tables["has a tie"][0, child]
    )
    scores = scores + as_grandchild[..., 0] + as_grandchild[..., 1]
    scores += np.where(is_first_child, founding, _fit_among(siblings, tables, child))

    # Two parents of one child are not siblings, nor parent and child.
    related = trees.sibships[:, first] == trees.sibships[:, second]
    for side in (0, 1):
        related |= theirs[..., side] == first
        is_shared = (theirs[..., side] == ours[..., 0]) | (theirs[..., side] == ours[..., 1])
        related |= is_shared & (theirs[..., side] != unknown)
    return scores + FORBIDDEN * related, np.where(is_first_child, child, siblings.argmax(2))


def _with_unseen_parents(trees: Trees, tables: Tables, child: int, elders: np.ndarray) -> np.ndarray:
    """(trees, elders): what it adds that the child is the sibling of each, with parents in no photo."""
    siblings = trees.sibships[:, None, :child] == elders[:, None]
    unknown = trees.parents.shape[1] - 1
    is_eldest = (trees.sibships[:, elders] == elders) & (trees.parents[:, elders, 0] == unknown)
    scores = tables["has unseen parents"][elders, child] + _fit_among(siblings, tables, child)
    scores += (
        tables["has a tie"][0, child] + tables["has a tie"][0, elders] * ~trees.ties_so_far[1][:, elders]
    )
    return scores + FORBIDDEN * ~is_eldest
