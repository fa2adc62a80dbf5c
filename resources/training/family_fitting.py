"""Fits the weights of the family model: those of trees by maximum likelihood, and those of joins."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from famgui.domain.evidence import NOBODY, Constraints
from famgui.inference.family.households import Households
from famgui.inference.family.joins import join_features, proposals
from famgui.inference.family.members import Members
from famgui.inference.family.scores import FORBIDDEN, Tables, pair_features, score_tables
from famgui.inference.family.search import Trees, best_trees
from famgui.inference.family.sightings import with_sightings
from famgui.inference.family.weights import Weights
from famgui.inference.profiles import Profiles
from resources.training.family_examples import Example

SEARCH_ROUNDS, RIVALS_A_ROUND, NEWTON_STEPS = 4, 96, 8
PENALTY = 0.4  # on the squared weights
# Log-odds that a label is right: a real family's tie, the lack of one (its list has gaps), a made-up one.
TIE_TRUST, GAP_TRUST, FULL_TRUST = 2.5, 0.8, 5.0


def members_of(example: Example) -> Members | None:
    faces = example.album.faces
    persons = with_sightings(faces, Constraints(), example.identities, np.full(len(faces), NOBODY))
    return Members.of(Profiles(faces, Constraints(), persons)) if persons.any() else None


def true_tree(example: Example, members: Members, tables: Tables) -> Trees:
    """As far as the search could find it. Where someone is two groups, the larger is the parent."""
    count = len(members)
    who = [example.true_person(members.people.persons, person) for person in members.ids]
    main = {who[index]: index for index in np.argsort(members.presence, kind="stable")}
    parents, sibships = np.full((count + 1, 2), count), np.arange(count + 1)
    for child in range(count):
        theirs = example.parents.get(who[child], set())
        seen = sorted(main[parent] for parent in theirs if parent in main)
        seen = [
            parent for parent in seen if parent < child and tables["parent"][parent, child] > FORBIDDEN / 2
        ]
        parents[child, : len(seen[:2])] = seen[:2]
        for elder in range(child):
            related = who[elder] == who[child] or frozenset((who[elder], who[child])) in example.siblings
            related |= bool(theirs) and example.parents.get(who[elder]) == theirs
            allowed = seen or (related and tables["has unseen parents"][elder, child] > FORBIDDEN / 2)
            if allowed and sibships[elder] == elder and (parents[elder] == parents[child]).all():
                sibships[child] = elder
                break
    return Trees(parents[None], sibships[None], np.zeros(1), np.ones(1))


def table_counts(trees: Trees) -> dict[str, np.ndarray]:
    """(trees, members, members) for each table: how often each entry is in each tree's score."""
    links = trees.is_parent.astype(np.float32)
    members = np.arange(links.shape[1])
    elder_siblings = np.triu(trees.are_siblings)
    first_children = links * (trees.sibships[:, None, :-1] == members)
    families = first_children.sum(2)
    of_eldest = elder_siblings & (trees.sibships[:, None, :-1] == members[:, None])

    def in_first_row(values):
        return values[:, None] * (members == 0)[:, None]

    return {
        "parent": links,
        "partners": np.triu(first_children @ first_children.transpose(0, 2, 1), 1),
        "siblings": elder_siblings / np.maximum(elder_siblings.sum(1, keepdims=True), 1),
        "grandparent": links @ links,
        "has a tie": in_first_row(trees.has_ties),
        "has parents": in_first_row(links.any(1)),
        "has unseen parents": of_eldest & ~links.any(1, keepdims=True),
        "has children": in_first_row(families > 0),
        "has more families": in_first_row(np.maximum(families - 1, 0)),
    }


def as_weights(members: Members, values: np.ndarray) -> Weights:
    left = iter(values.round(3).tolist())
    return {
        table: {name: next(left) for name in features} for table, features in pair_features(members).items()
    }


class Contest:
    """An album's labelled tree, and the trees met so far that rival it."""

    def __init__(self, example: Example, members: Members) -> None:
        self.example, self.members, shape = example, members, (len(members), len(members))
        self.features = {
            table: np.stack([np.broadcast_to(v, shape) for v in features.values()], axis=2).astype(np.float32)
            for table, features in pair_features(members).items()
        }
        self.size = sum(values.shape[2] for values in self.features.values())
        self.rules = score_tables(members, as_weights(members, np.zeros(self.size)))
        self.truth = true_tree(example, members, self.rules)
        made_up = [example.is_made_up(members.people.persons, person) for person in members.ids]
        self.trust = np.where(self.truth.is_parent[0], TIE_TRUST, GAP_TRUST)
        self.trust[made_up] = self.trust[:, made_up] = FULL_TRUST
        self.rivals = self.rows(self.truth)

    def rows(self, trees: Trees) -> np.ndarray:
        """(trees, weights + 1): what the weights multiply in each score, then the log-odds of the labels."""
        counts = table_counts(trees)
        columns = [np.tensordot(counts[table], values, 2) for table, values in self.features.items()]
        wrong = np.tensordot(trees.is_parent != self.truth.is_parent, self.trust, 2)
        wrong += (_has_unseen_parents(trees) != _has_unseen_parents(self.truth)) @ self.trust.diagonal()
        return np.column_stack([*columns, -wrong]).astype(np.float32)

    def search(self, values: np.ndarray) -> None:
        """Adds the best trees, and the best of those near the labelled one."""
        ends = np.cumsum([features.shape[2] for features in self.features.values()])
        parts = zip(self.features.items(), np.split(values, ends[:-1]), strict=True)
        tables = {table: self.rules[table] + features @ part for (table, features), part in parts}
        guided = tables | {"parent": tables["parent"] + self.trust * (2 * self.truth.is_parent[0] - 1)}
        found = best_trees(tables, RIVALS_A_ROUND), best_trees(guided, RIVALS_A_ROUND // 4)
        rivals = np.vstack([self.rivals, *map(self.rows, found)])
        fingerprints = (rivals.astype(float) @ np.sqrt(np.arange(rivals.shape[1]) + 2)).round(3)
        self.rivals = rivals[np.unique(fingerprints, return_index=True)[1]]


def _has_unseen_parents(trees: Trees) -> np.ndarray:
    return np.triu(trees.are_siblings).any(1) & ~trees.is_parent.any(1)


def fit_trees(contests: list[Contest], values: np.ndarray) -> np.ndarray:
    """Maximises the likelihood of the labels, which may be wrong, by Newton steps from `values`."""
    rows = np.vstack([contest.rivals for contest in contests])
    rivals, agreement = np.ascontiguousarray(rows[:, :-1]), rows[:, -1]
    sizes = [len(contest.rivals) for contest in contests]
    starts = np.cumsum([0, *sizes[:-1]])

    def softmax(scores):
        highest = np.maximum.reduceat(scores, starts)
        odds = np.exp(scores - highest.repeat(sizes))
        totals = np.add.reduceat(odds, starts)
        return (highest + np.log(totals)).sum(dtype=float), odds / totals.repeat(sizes)

    def evaluate(values):
        scores = rivals @ values.astype(np.float32)
        (total, chances), (labelled, given_labels) = softmax(scores), softmax(scores + agreement)
        return total - labelled + PENALTY * values @ values / 2, chances, given_labels

    loss, chances, given_labels = evaluate(values)
    for _ in range(NEWTON_STEPS):
        weighted = rivals * chances[:, None]
        means = np.add.reduceat(weighted, starts).astype(float)
        hessian = weighted.T @ rivals - means.T @ means + PENALTY * np.eye(len(values))
        # The labels' own doubt flattens the loss, so the full step lies further out.
        step = 2 * np.linalg.solve(hessian, (chances - given_labels) @ rivals + PENALTY * values)
        while (tried := evaluate(values - step))[0] > loss + 1e-2:
            step /= 2
        values, gain, (loss, chances, given_labels) = values - step, loss - tried[0], tried
        if gain < 0.2:
            break
    return values


def contests_of(examples: list[Example]) -> tuple[list[Contest], np.ndarray]:
    """Searches and fits by turns, from no knowledge. Gives the contests and the weights that fit them all."""
    members = ((example, members_of(example)) for example in examples)
    contests = [Contest(example, found) for example, found in members if found and len(found) > 1]
    values = np.zeros(contests[0].size)
    for _ in range(SEARCH_ROUNDS):
        for contest in contests:
            contest.search(values)
        values = fit_trees(contests, values)
    return contests, values


def join_rows(
    example: Example, members: Members, weights: Weights
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The features of each proposed join, and whether it is right."""
    smaller, larger = proposals(members)
    who = np.array([example.true_person(members.people.persons, person) for person in members.ids])
    features = join_features(Households.of(members, weights), smaller, larger)
    return {name: values + np.zeros(len(smaller)) for name, values in features.items()}, who[smaller] == who[
        larger
    ]


def fit_joins(rows: list[tuple[dict[str, np.ndarray], np.ndarray]], without=()) -> dict[str, float]:
    names = list(rows[0][0])
    table = np.column_stack([np.concatenate([row[name] for row, _ in rows]) for name in names])
    table[:, [name in without for name in names]] = 0
    model = LogisticRegression(C=1 / PENALTY, fit_intercept=False, max_iter=1000)
    model.fit(table, np.concatenate([same for _, same in rows]))
    return dict(zip(names, model.coef_[0].round(3).tolist(), strict=True))
