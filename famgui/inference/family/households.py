"""Which household the library is about, and so each member's generation in it, averaged over the trees."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from famgui.domain.roles import GENERATION
from famgui.inference.family.facts import with_facts
from famgui.inference.family.members import Members
from famgui.inference.family.placing import Placing
from famgui.inference.family.scores import FORBIDDEN, GROWN_AGE, score_tables
from famgui.inference.family.search import Trees, best_trees
from famgui.inference.family.weights import Weights

GRANDPARENT, PARENT, CHILD = range(3)  # as in GENERATION
# Siblings whose parents are in no photo are a household only while they are about this young.
MAX_AGE_ALONE = 25.0
# Log-odds that the children of a library with hardly any grown-ups are siblings. Set by judgement, as the
# labelled albums all show a parent.
CHILDREN_ALONE = 2.5
MAX_SEARCHES = 4


@dataclass(frozen=True, eq=False)
class Households:
    members: Members
    trees: Trees
    placing: Placing

    @classmethod
    def of(cls, members: Members, weights: Weights) -> "Households":
        """Searches again without the ties that give someone a role which the user ruled out."""
        tables = score_tables(members, weights)
        if members.presence[members.oldest_age >= GROWN_AGE].max(initial=0) < members.presence.max() / 4:
            tables["has unseen parents"] += CHILDREN_ALONE
        placing = Placing(members, tables)
        tables = with_facts(tables, members, placing.required)
        for _search in range(MAX_SEARCHES):
            found = cls(members, best_trees(tables), placing)
            _, parents, children = inside = found.generations[0]
            wrong = inside & found.ruled_out
            links = np.outer(wrong[GRANDPARENT], parents) | np.outer(wrong[PARENT], children)
            links |= np.outer(parents, wrong[CHILD])
            links &= found.trees.is_parent[0] & ~found.is_stated
            if not links.any():
                break
            tables["parent"][links] = FORBIDDEN
        return found

    @cached_property
    def is_stated(self) -> np.ndarray:
        """(members, members): whether the user said that the row is a parent of the column."""
        ids, parents = self.members.ids, self.members.stated.parents
        return np.array([np.isin(ids, list(parents[child])) for child in ids]).T

    @cached_property
    def given(self) -> np.ndarray:
        """(3, members): the generations that the user gave."""
        roles = self.members.people.constraints.roles
        steps = [GENERATION.get(role, -1) if (role := roles.get(who)) else -1 for who in self.members.ids]
        return np.arange(3)[:, None] == steps

    @cached_property
    def ruled_out(self) -> np.ndarray:
        """(3, members): the generations that a given or a denied role rules out."""
        constraints, index = self.members.people.constraints, self.members.index
        ruled_out = np.isin(self.members.ids, list(constraints.roles)) & ~self.given
        for person, role in constraints.not_roles:
            if role in GENERATION and person in index and person not in constraints.roles:
                ruled_out[GENERATION[role], index[person]] = True
        return ruled_out

    @cached_property
    def worth(self) -> np.ndarray:
        """(3, members): a household's score for having each in that generation; mostly their presence."""
        presence = self.members.presence
        return presence * np.where(self.ruled_out, -1, 1) + presence.sum() * self.given

    @cached_property
    def generations(self) -> np.ndarray:
        """(trees, 3, members): who is a grandparent, a parent and a child of each tree's main household."""
        links = self.trees.is_parent.astype(np.float32)
        # Each member stands for the household that they grew up in: (trees, households, members).
        parents = links.transpose(0, 2, 1)
        alone = self.trees.are_siblings & ~parents.any(2, keepdims=True)
        alone |= alone.any(2, keepdims=True) & np.eye(len(self.members), dtype=bool)
        alone &= (self.members.age < MAX_AGE_ALONE) | self.given[CHILD]
        inside = np.stack([parents @ parents > 0, parents > 0, (parents @ links > 0) | alone], axis=2)
        worth = np.einsum("thgm,gm->th", inside, self.worth)
        best = np.where(inside.any((2, 3)), worth, -np.inf).argmax(1)
        return inside[np.arange(len(inside)), best]

    @cached_property
    def chances(self) -> np.ndarray:
        """(3, members)."""
        return self.trees.mean(self.generations)
