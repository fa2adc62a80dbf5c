"""The pair scorer: a linear model of how well two people fit as parent and child, partners or siblings.

A tree's score is the sum of the tables' entries for the ties in it, against 0 for no ties at all.
"""

import numpy as np

from famgui.inference.ages import maturity
from famgui.inference.arrays import sigmoid
from famgui.inference.family.members import CHILD_AGE, Members
from famgui.inference.family.weights import Weights

Features = dict[str, np.ndarray | float]
Tables = dict[str, np.ndarray]

# Added to counts of photos, so that a small album says little about who is seen most.
PRIOR_PHOTOS = 2.0
MIN_PARENT_AGE, GROWN_AGE = 15.0, 20.0
MIN_GAP = 5.0  # years by which a parent seems older, however wrong apparent ages may be
MANY_PEOPLE = 16  # no fitted album has many more
FORBIDDEN = -1e4


def pair_features(members: Members) -> dict[str, Features]:
    """For each table, its features. All broadcast to (members, members), with the elder as the row."""
    calibration = members.people.calibration
    resemblance = (members.resemblance - calibration.unrelated) / calibration.parent_spread
    resemblance = np.clip(resemblance, -1.5, 3.5)
    weak, strong = np.minimum(resemblance, 1), np.maximum(resemblance, 1) - 1

    gaps, gap_deviation = members.line.gaps, np.sqrt(members.line.gap_variances + 4)

    def older_by(years: float) -> np.ndarray:
        return sigmoid(1.7 * (gaps - years) / gap_deviation)

    def apart_by(years: float) -> np.ndarray:
        return older_by(years) + older_by(years).T

    young = sigmoid((CHILD_AGE - members.age) / 3)
    old = sigmoid((members.oldest_age - 45) / 6)
    presence, together, met = members.presence, members.together, members.photos_together > 0
    # Of the row's photos since the column was born, the share that shows both.
    since_birth = presence[:, None] * np.minimum(members.lifetime / members.lifetime[:, None], 1)
    share = np.minimum((together + PRIOR_PHOTOS / 2) / (since_birth + PRIOR_PHOTOS), 1)
    closeness = np.log(share * share.T) / 2
    absence = -np.log(np.minimum(share, share.T))
    lifelong = np.minimum(presence / members.lifetime, presence.max())
    log_presence = np.log((lifelong + PRIOR_PHOTOS) / (presence.max() + PRIOR_PHOTOS))
    # How many others each is usually with: few in a household, many in a class or a team.
    company = members.photos_together.sum(1) / (members.photos_together.diagonal() + 1)
    crowd = np.log1p(np.maximum(company - 3, 0))

    recorded = members.well_recorded
    once = members.seen_once
    newcomer = {
        "seen once": once,
        "seen once among strangers": once * np.log1p(members.strangers),
        "number of people": np.log(np.clip((~once).sum(), 1, MANY_PEOPLE) / 5),
    }
    # Partners often look somewhat alike by their common background, as all in their library do.
    regulars = np.outer(~once, ~once) & ~np.eye(len(members), dtype=bool)
    usual = resemblance[regulars].sum() / (regulars.sum() + 2)
    male = members.male
    seen_once = once | once[:, None]
    tables: dict[str, Features] = {
        "parent": {
            "bias": 1.0,
            "slight resemblance": weak,
            "strong resemblance": strong,
            "resemblance of one face": resemblance * seen_once,
            "5 years older": older_by(5),
            "14 years older": older_by(14),
            "24 years older": older_by(24),
            "42 years older": older_by(42),
            "met": met,
            "share of the child's photos": np.log(share.T),
            "closeness to a young child": closeness * young,
            "young child": young,
            "well recorded": recorded,
            "resemblance, well recorded": recorded * weak,
            "met, well recorded": recorded * met,
            "share of the parent's photos, well recorded": recorded * np.log(share) * (1 - young),
            "closeness, well recorded": recorded * closeness,
            "absence from a young child, well recorded": recorded * absence * young,
            "young child, well recorded": recorded * young,
            "resemblance to a grown child, well recorded": recorded * weak * (1 - young),
            "14 years older, well recorded": recorded * older_by(14),
        },
        "partners": {
            "bias": 1.0,
            "resemblance": resemblance,
            "20 years apart": apart_by(20),
            "man and woman": np.outer(male, 1 - male) + np.outer(1 - male, male),
            "met": met,
            "closeness": closeness,
            "closeness, well recorded": recorded * closeness,
            "resemblance, well recorded": recorded * resemblance,
        },
        "siblings": {
            "bias": 1.0,
            "slight resemblance": weak,
            "strong resemblance": strong,
            "usual resemblance": usual,
            "20 years apart": apart_by(20),
            "met": met,
            "closeness": closeness,
            "well recorded": recorded,
            "closeness, well recorded": recorded * closeness,
            "resemblance, well recorded": recorded * weak,
            "absence, well recorded": recorded * absence * young * young[:, None],
        },
        "grandparent": {
            "bias": 1.0,
            "resemblance": resemblance,
        },
        # The remaining tables are about one person, the column.
        "has a tie": {
            "bias": 1.0,
            "presence": log_presence,
            "presence, well recorded": recorded * log_presence,
            "coverage": np.log(members.coverage),
        }
        | newcomer,
        "has parents": {
            "bias": 1.0,
            "presence": log_presence,
            "crowd": crowd,
            "crowd, well recorded": recorded * crowd,
            "old": old,
        },
        "has unseen parents": {"bias": 1.0},
        "has children": {
            "bias": 1.0,
            "presence": log_presence * (1 - old),
            "old, well recorded": recorded * old,
            "old": old,
        },
        "has more families": {"bias": 1.0},
    }
    for name, features in _among_few_photos(members, resemblance).items():
        tables[name] |= {f"{feature}, few photos": (1 - recorded) * v for feature, v in features.items()}
    for name, features in _over_years(members, resemblance).items():
        tables[name] |= {f"{feature}, well recorded": recorded * v for feature, v in features.items()}
    return tables


def _most_alike(members: Members, resemblance: np.ndarray) -> np.ndarray:
    """Whether the row resembles none of the other regulars more than the column."""
    regulars = ~np.eye(len(members), dtype=bool) & ~members.seen_once
    return resemblance >= np.where(regulars, resemblance, -np.inf).max(1, keepdims=True)


def _over_years(members: Members, resemblance: np.ndarray) -> dict[str, Features]:
    """Features that tell a household from its regular visitors, which only simulated albums show."""
    occasions = members.occasions_together
    attends = np.log((occasions + 0.5) / (occasions.diagonal() + 1))  # the row, at the column's occasions
    main = members.presence / members.presence.max()
    both_main, was_child = np.minimum.outer(main, main), members.seen_as_a_child
    grown = sigmoid((members.age - 24) / 4)
    return {
        "parent": {
            "at the child's occasions": attends,
            "most alike": _most_alike(members, resemblance),
            "brought them up": both_main * was_child * sigmoid((members.line.gaps - 16) / 2),
            "both main people": both_main,
        },
        "partners": {
            "at each other's occasions": np.minimum(attends, attends.T),
            "both main people": both_main,
        },
        "siblings": {
            "both main people": both_main,
            "grew up together": both_main * np.outer(was_child, was_child),
        },
        "has a tie": {"grown": grown},
    }


def _among_few_photos(members: Members, resemblance: np.ndarray) -> dict[str, Features]:
    """Features that tell a guest from the family in a small album. No labelled album is large."""
    together, others = members.photos_together, ~np.eye(len(members), dtype=bool)
    regulars = others & ~members.seen_once
    weights = regulars * np.sqrt(members.presence)
    family_likeness = (resemblance * weights).sum(1) / (weights.sum(1) + 1)
    as_a_pair, stage = np.log1p(members.photos_as_a_pair), maturity(members.age)
    young = sigmoid((CHILD_AGE - members.age) / 3)
    return {
        "parent": {
            "as a pair": as_a_pair,
            "together": np.log1p(together),
            "most alike": _most_alike(members, resemblance),
            "gap in maturity": np.clip(stage[:, None] - stage, -1, 2.5),
        },
        "partners": {
            "as a pair": as_a_pair,
            "the man is older": np.tanh(members.line.gaps / 15) * (members.male[:, None] - members.male),
        },
        "siblings": {
            "both young": np.outer(young, young),
            "share of the elder's photos": np.log((together + 1) / (together.diagonal()[:, None] + 2)),
        },
        "has a tie": {
            "family likeness": family_likeness,
            "family likeness of one face": family_likeness * members.seen_once,
            "people met": np.log1p((others & (together > 0)).sum(1)),
        },
        "has more families": {"old": sigmoid((members.age - 55) / 5)},
    }


def score_tables(members: Members, weights: Weights) -> Tables:
    """Each table is (members, members)."""
    tables = {}
    for name, features in pair_features(members).items():
        tables[name] = np.zeros((len(members), len(members)))
        for feature, values in features.items():
            tables[name] += weights[name][feature] * values
    # Two faces seen once may be any two strangers, and a teenager's little brother is not their son.
    age, gaps = members.oldest_age[:, None], members.line.gaps
    too_young = (age < MIN_PARENT_AGE) | (age < GROWN_AGE) & (gaps < MIN_PARENT_AGE) | (gaps < MIN_GAP)
    once = members.seen_once
    tables["parent"] += FORBIDDEN * (np.outer(once, once) | too_young | members.in_separate_circles)
    tables["has unseen parents"] += FORBIDDEN * (once | once[:, None])
    return tables
