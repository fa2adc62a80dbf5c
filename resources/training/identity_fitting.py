"""Fits the constants of identity, which are the fields of `Calibration`.

Grouping has no gradient. So each album is grouped many times, with some constants a step up or down, and a
linear model tells which steps help. A constant takes a step only if the gain is clear across albums.
"""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations, product
from math import ceil
from unittest.mock import patch

import numpy as np
from sklearn.linear_model import LogisticRegression

from famgui.domain.evidence import NOBODY, Constraints
from famgui.domain.people import ModelKind
from famgui.inference import energy, moves
from famgui.inference.arrays import row_dots, unit
from famgui.inference.assignments import are_people
from famgui.inference.calibration import CALIBRATIONS, Calibration
from famgui.inference.clustering import cluster
from famgui.inference.features import FaceFeatures
from famgui.inference.groups import Groups
from famgui.inference.neighbours import person_candidates
from famgui.inference.profiles import Profiles
from resources.training.family_examples import ALL, FOLDS, OUTSIDERS, Example
from tests.support.scoring import identity_scores, show

# Each constant's step. The search starts from the values in use.
STEPS = {
    "typical_share": 0.2,
    "same": 0.05,
    "poorest": 0.1,
    "same_spread": 0.02,
    "same_noise": 0.02,
    "ageing": 0.4,
    "usual_tightness": 3.0,
    "poor_likeness": 0.035,
    "kin": 0.06,
    "kin_spread": 0.018,
    "kin_tails": 12.0,
    "mate_cosine": 0.05,
    "mate_weight": 0.25,
    "stranger_spread": 0.012,
    "stranger_mean": 0.2,
    "lasting_chance": 0.12,
    "look_alikes": 0.035,
    "kin_odds": 0.7,
    "unseen_kin": 0.09,
    "novelty": 3.0,
    "recurring": 0.09,
    "age_error": 0.04,
    "maturity_spread": 0.09,
    "any_maturity": 0.25,
    "wrong_date": 0.012,
    "wrong_age": 0.055,
    "gender_trust": 0.25,
    "wrong_gender": 0.014,
    "outlier_allowance": 0.15,
    "meeting_shape": 0.7,
    "company_weight": 0.35,
    "min_confidence": 0.12,
    "min_merge_odds": 0.5,
    "split_margin": 0.5,
}
# These matter for few albums and act together, so every combination is tried, whatever the values in use.
# A vast `solitude_prior` switches that term off.
CAUTIONS = (0.0, 0.0), (1.0, 3.0), (3.0, 4.0)
CHOICES = [
    {"library_weight": library, "solitude_prior": solitude, "poor_caution": poor, "alone_caution": alone}
    for library, solitude, (poor, alone) in product((0.0, 1.0), (1.0, 1000.0), CAUTIONS)
]
STEPPED_AT_ONCE = 10  # constants in a trial, at most
TRIALS_A_CONSTANT = 0.6  # of each album
MIN_SIGNIFICANCE = 2.5  # standard errors; among so many constants, some would pass 2 by chance
# What counts beside F. One answer joins a split person, but a wrong face must first be noticed.
PRECISION_WORTH = 0.5
# For an album with a mixed person, whose faces must all be gone through: about what five answers gain in F.
MIXED_COST = 0.05
# Steps that each help alone overshoot together.
SHARE_OF_STEP = 0.6
SEARCHED_KINDS = ("labelled", "derived", "candid", "mingled", "growing", "prints", "portraits")
MIN_MEASURED_FACES = 3
HOPELESS = -10.0  # log-odds, below which a pair of people would only flatten the fit
STRANGER_COST = 0.05  # for each one who is grouped with someone of the family


def calibrated(models: ModelKind, calibration: Calibration):
    """A context in which inference uses those constants."""
    return patch.dict(CALIBRATIONS, {models: calibration})


def stepped(models: ModelKind, names: list[str], steps: np.ndarray) -> Calibration:
    """`steps` (names,) are from the values in use."""
    start = CALIBRATIONS[models]
    values = {
        name: round(getattr(start, name) + STEPS[name] * float(count), 3)
        for name, count in zip(names, steps, strict=True)
    }
    return replace(start, **values)


def _groups(example: Example) -> Groups:
    singles = Groups.singles(FaceFeatures(example.album.faces, Constraints()))
    return cluster(singles, singles.pinned)


def merit(example: Example, calibration: Calibration) -> float:
    album = example.album
    with calibrated(album.faces.models, calibration):
        groups = _groups(example)
        persons = np.where(are_people(groups)[groups.labels], groups.labels + 1, NOBODY)
    scores = identity_scores(album.of_true_faces(persons), album.who)
    outside = np.array([who.startswith(OUTSIDERS) for who in example.who])
    taken_in = np.isin(persons[outside], persons[~outside & (persons != NOBODY)]).sum()
    costs = MIXED_COST * scores["mixed"] + STRANGER_COST * taken_in
    return scores["bcubed_f"] + PRECISION_WORTH * scores["precision"] - costs


def trials(example: Example, names: list[str], rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The steps (trials, names) that were tried on an album, and what each trial gained."""
    models, shape = example.album.faces.models, (ceil(TRIALS_A_CONSTANT * len(names) / 2), len(names))
    steps = rng.choice([-1, 1], shape) * (rng.random(shape) < min(STEPPED_AT_ONCE / len(names), 0.6))
    steps = np.vstack([steps, -steps])
    merits = np.array([merit(example, stepped(models, names, row)) for row in steps])
    return steps, merits - merits.mean()


def best_steps(tried: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """(names,) of -1, 0 and 1. The standard errors take each album as one observation."""
    table, gains = (np.concatenate(column) for column in zip(*tried, strict=True))
    inverse = np.linalg.inv(table.T @ table)
    slopes = inverse @ table.T @ gains
    residuals = [steps.T @ (own - steps @ slopes) for steps, own in tried]
    errors = np.linalg.norm(np.array(residuals) @ inverse, axis=0)
    return np.sign(slopes) * (np.abs(slopes) > MIN_SIGNIFICANCE * errors)


def cosines(example: Example) -> dict[str, list]:
    """Between people by their kinship, and between the faces of one photo."""
    found, faces = defaultdict(list), example.album.faces
    singles, who = Groups.singles(FaceFeatures(faces, Constraints())), example.who.astype(str)
    names, labels = np.unique(who, return_inverse=True)
    people = Profiles(faces, Constraints(), labels + 1)
    embeddings = people.embeddings[0]
    couples = {frozenset(parents) for parents in example.parents.values()}
    for a, b in combinations(np.flatnonzero(people.sizes >= MIN_MEASURED_FACES), 2):
        ours, theirs = (example.parents.get(names[one], set()) for one in (a, b))
        kinds = {
            "parent": names[a] in theirs or names[b] in ours,
            "sibling": bool(ours) and ours == theirs,
            "unrelated": frozenset(names[[a, b]]) in couples,
        }
        for kind in (kind for kind, holds in kinds.items() if holds):
            found[kind].append(float(embeddings[a] @ embeddings[b]))
    directions, (first, second) = unit(singles.features.embeddings), singles.features.mates
    found["mates"] = row_dots(directions, first, directions, second).tolist()
    return found


def outcomes(example: Example) -> dict[str, list]:
    """For each assigned face, and each two people left apart: what its chance rests on, then the truth."""
    groups, labels = _groups(example), np.unique(example.who.astype(str), return_inverse=True)[1]
    usual = np.array([np.bincount(labels[groups.labels == group]).argmax() for group in range(len(groups))])
    faces, people = example.album.faces, are_people(groups)
    candidates = moves.score_faces(Groups.singles(groups.features), groups, np.ones(len(faces), bool))
    rows, theirs, odds = candidates.pairs.a, candidates.pairs.b, candidates.matched_odds
    assigned = np.column_stack([odds, candidates.leads, faces.quality[rows], labels[rows] == usual[theirs]])
    found = {"assigned": assigned[candidates.pairs.inside & people[theirs] & (odds > 0)].tolist()}
    if people.sum() > 1:
        pairs = person_candidates(groups, np.flatnonzero(people))
        apart = np.column_stack([energy.odds(pairs), moves.caution(pairs), usual[pairs.a] == usual[pairs.b]])
        found["apart"] = apart[apart[:, 0] > HOPELESS].tolist()
    return found


def _logistic(rows: list, *names: str) -> dict[str, float]:
    """The first name is the intercept's."""
    table = np.array(rows)
    model = LogisticRegression(C=100, max_iter=1000).fit(table[:, :-1], table[:, -1])
    return dict(zip(names, (*model.intercept_, *model.coef_[0]), strict=True))


def measured(albums: list[dict[str, list]]) -> dict[str, float]:
    seen = defaultdict(list)
    for album in albums:
        for kind, values in album.items():
            seen[kind] += values
    values = {kind: np.mean(seen[kind]) for kind in ("parent", "sibling", "unrelated")}
    values |= {f"{kind}_spread": np.std(seen[kind]) for kind in ("parent", "unrelated")}
    values |= {"closest": np.percentile(seen["mates"], 98)}
    values |= _logistic(
        seen["assigned"], "assigned_bias", "assigned_slope", "assigned_lead", "assigned_quality"
    )
    values |= _logistic(seen["apart"], "apart_bias", "apart_slope", "apart_caution")
    return {name: round(float(value), 3) for name, value in values.items()}


def searched(examples: list[Example], names: list[str]) -> dict[int | None, Calibration]:
    """The constants after one step of the search, by the fold that they leave out."""
    models, rng = examples[0].album.faces.models, np.random.default_rng(0)
    # Simulated albums are large, and only guard what the real ones cannot show.
    albums = [e for e in examples if e.kind in SEARCHED_KINDS]
    albums += [e for e in examples if e.kind in ("strangers", "simulated")][::4]
    tried = [(example.fold, trials(example, names, rng)) for example in albums]
    return {
        fold: stepped(
            models, names, SHARE_OF_STEP * best_steps([album for own, album in tried if own != fold])
        )
        for fold in (ALL, *range(FOLDS))
    }


def _each_family_once(examples: list[Example]) -> list[Example]:
    """The snapshots of each family, candid and mingled by turns, and the plain albums of every second."""
    kinds = ("candid",), ("mingled",), ("labelled", "derived")
    candid, mingled, plain = ([example for example in examples if example.kind in kind] for kind in kinds)
    return candid[::2] + mingled[1::2] + plain[::2]


def chosen(examples: list[Example], found: dict[int | None, Calibration]) -> dict[int | None, Calibration]:
    """Each of those calibrations with the best of the `CHOICES` on the albums outside its fold."""
    albums = _each_family_once(examples)
    merits = np.array([[merit(e, replace(found[e.fold], **choice)) for choice in CHOICES] for e in albums])
    best = {fold: merits[[e.fold != fold for e in albums]].mean(0).argmax() for fold in found}
    rows = [
        (*choice.values(), merits[:, index].mean(), sum(best[fold] == index for fold in range(FOLDS)))
        for index, choice in enumerate(CHOICES)
    ]
    show("Choices", (*CHOICES[0], "Merit", "Folds that chose it"), rows)
    return {fold: replace(calibration, **CHOICES[best[fold]]) for fold, calibration in found.items()}


def fit_identities(examples: list[Example], names: list[str]) -> dict[int | None, Calibration]:
    """The constants that leave out each fold: those `names` searched, the chosen and the measured."""
    models = examples[0].album.faces.models
    found = searched(examples, names) if names else dict.fromkeys((ALL, *range(FOLDS)), CALIBRATIONS[models])
    found = chosen(examples, found)
    with calibrated(models, found[ALL]):
        seen = [(e.fold, cosines(e)) for e in examples if e.kind in ("labelled", "derived")]
        others = [e for e in examples if e.kind in ("growing", "prints", "portraits")]
        seen += [(e.fold, outcomes(e)) for e in _each_family_once(examples) + others]
    return {
        fold: replace(calibration, **measured([album for own, album in seen if own != fold]))
        for fold, calibration in found.items()
    }
