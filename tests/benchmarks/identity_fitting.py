"""Fits the constants of identity, which are the fields of `Calibration`.

Grouping has no gradient. So each album is grouped many times, with some constants a step up or down, and a
linear model tells which steps help. A constant takes a step only if the gain is clear across albums.
"""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations
from unittest.mock import patch

import numpy as np
from sklearn.linear_model import LogisticRegression

from famgui.domain.evidence import NOBODY, Constraints
from famgui.domain.people import ModelKind
from famgui.inference import moves
from famgui.inference.arrays import row_dots, unit
from famgui.inference.assignments import are_people
from famgui.inference.calibration import CALIBRATIONS, Calibration
from famgui.inference.clustering import cluster
from famgui.inference.features import FaceFeatures
from famgui.inference.groups import Groups
from famgui.inference.profiles import Profiles
from tests.benchmarks.family_examples import ALL, FOLDS, OUTSIDERS, Example
from tests.benchmarks.scoring import identity_scores, mean_scores

# For each constant: its step, and where the search starts for the full and for the built-in models.
SEARCHED = {
    "typical_share": (0.2, 0.7, 0.7),
    "same": (0.05, 0.72, 0.7),
    "poorest": (0.1, 0.41, 0.6),
    "same_spread": (0.02, 0.04, 0.06),
    "same_noise": (0.02, 0.1, 0.13),
    "ageing": (0.4, 1.2, 1.2),
    "usual_tightness": (3.0, 6.0, 6.0),
    "poor_likeness": (0.035, 0.06, 0.06),
    "kin": (0.06, 0.275, 0.5),
    "kin_spread": (0.018, 0.065, 0.08),
    "kin_tails": (12.0, 20.0, 20.0),
    "mate_cosine": (0.05, 0.2, 0.36),
    "mate_weight": (0.25, 0.5, 0.5),
    "stranger_spread": (0.012, 0.105, 0.15),
    "stranger_mean": (0.2, 0.25, 0.25),
    "lasting_chance": (0.12, 0.62, 0.62),
    "look_alikes": (0.035, 0.055, 0.055),
    "kin_odds": (0.7, 1.3, 1.3),
    "unseen_kin": (0.09, 0.15, 0.15),
    "novelty": (3.0, 6.5, 6.5),
    "recurring": (0.09, 0.15, 0.15),
    "age_error": (0.04, 0.13, 0.2),
    "maturity_spread": (0.09, 0.33, 0.33),
    "any_maturity": (0.25, 0.7, 0.7),
    "wrong_date": (0.012, 0.02, 0.02),
    "wrong_age": (0.055, 0.09, 0.09),
    "gender_trust": (0.25, 0.6, 0.6),
    "wrong_gender": (0.014, 0.02, 0.02),
    "outlier_allowance": (0.15, 0.3, 0.3),
    "meeting_shape": (0.7, 1.3, 1.3),
    "company_weight": (0.35, 0.6, 0.6),
    "min_confidence": (0.12, 0.5, 0.8),
    "min_merge_odds": (0.5, 0.0, 1.3),
    "split_margin": (0.5, 0.5, 0.5),
}
TRIALS, SHARE_STEPPED = 24, 0.3  # of each album; and of the constants in a trial
MIN_SIGNIFICANCE = 2.5  # standard errors; among so many constants, some would pass 2 by chance
# What counts beside F. A wrong merge costs a user more than a split, which matters where models are weak.
PRECISION_WORTH = {ModelKind.FULL: 0.0, ModelKind.BUILTIN: 0.5}
SHARES, MIN_PRECISION = (0.2, 0.3, 0.4, 0.6, 1.0), 0.91
MIN_MEASURED_FACES = 3
STRANGER_COST = 0.05  # for each one who is grouped with someone of the family


def calibrated(models: ModelKind, calibration: Calibration):
    """A context in which inference uses those constants."""
    return patch.dict(CALIBRATIONS, {models: calibration})


def stepped(models: ModelKind, steps: np.ndarray) -> Calibration:
    """`steps` (constants,) are from the start, in the order of SEARCHED."""
    values = {
        name: round((full if models is ModelKind.FULL else builtin) + step * float(count), 3)
        for (name, (step, full, builtin)), count in zip(SEARCHED.items(), steps, strict=True)
    }
    return replace(CALIBRATIONS[models], **values)


def _groups(example: Example) -> Groups:
    singles = Groups.singles(FaceFeatures(example.album.faces, Constraints()))
    return cluster(singles, singles.pinned)


def _scores(example: Example, steps: np.ndarray) -> dict[str, float]:
    album, models = example.album, example.album.faces.models
    with calibrated(models, stepped(models, steps)):
        groups = _groups(example)
        persons = np.where(are_people(groups)[groups.labels], groups.labels + 1, NOBODY)
    scores = identity_scores(album.of_true_faces(persons), album.who)
    outside = np.array([who.startswith(OUTSIDERS) for who in example.who])
    taken_in = np.isin(persons[outside], persons[~outside & (persons != NOBODY)]).sum()
    merit = scores["bcubed_f"] + PRECISION_WORTH[models] * scores["precision"] - STRANGER_COST * taken_in
    return scores | {"merit": merit}


def trials(example: Example, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The steps (trials, constants) that were tried on an album, and what each trial gained."""
    shape = TRIALS // 2, len(SEARCHED)
    steps = rng.choice([-1, 1], shape) * (rng.random(shape) < SHARE_STEPPED)
    steps = np.vstack([steps, -steps])
    start = _scores(example, np.zeros(len(SEARCHED)))["merit"]
    return steps, np.array([_scores(example, row)["merit"] for row in steps]) - start


def best_steps(tried: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """(constants,). The standard errors take each album as one observation."""
    tables = [np.hstack([steps > 0, steps < 0, np.ones((len(steps), 1))]) for steps, _ in tried]
    table, gains = np.vstack(tables), np.concatenate([gains for _, gains in tried])
    inverse = np.linalg.inv(table.T @ table)
    effects = inverse @ table.T @ gains
    residuals = [rows.T @ (own - rows @ effects) for rows, (_, own) in zip(tables, tried, strict=True)]
    errors = np.linalg.norm(np.array(residuals) @ inverse, axis=0)
    (up, down), (up_error, down_error) = (values[:-1].reshape(2, -1) for values in (effects, errors))
    # The slope is better known than either gain, as each trial has its mirror image.
    slope, error = (up - down) / 2, np.hypot(up_error, down_error) / 2
    return np.sign(slope) * ((np.abs(slope) > MIN_SIGNIFICANCE * error) & (np.maximum(up, down) > 0))


def shortened(steps: np.ndarray, families: list[Example]) -> np.ndarray:
    """Steps that each help alone overshoot together. This gives the best share of them that stays precise."""
    if not steps.any():
        return steps
    tried = {share: mean_scores(_scores(example, share * steps) for example in families) for share in SHARES}
    return steps * max(
        tried, key=lambda share: (tried[share]["precision"] >= MIN_PRECISION, tried[share]["merit"])
    )


def measurements(example: Example) -> dict[str, list]:
    """For the constants that are measured: cosines by kind of pair, and each assigned face's outcome."""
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

    groups = _groups(example)
    candidates = moves.score_faces(singles, groups, np.ones(len(faces), bool))
    usual = np.array([np.bincount(labels[groups.labels == group]).argmax() for group in range(len(groups))])
    right = labels[candidates.pairs.a] == usual[candidates.pairs.b]
    outcomes = np.column_stack([candidates.matched_odds, candidates.leads, right])
    found["assigned"] = outcomes[candidates.pairs.inside & (candidates.matched_odds > 0)].tolist()
    return found


def measured(albums: list[dict[str, list]]) -> dict[str, float]:
    seen = defaultdict(list)
    for album in albums:
        for kind, values in album.items():
            seen[kind] += values
    outcomes = np.array(seen["assigned"])
    model = LogisticRegression(C=100).fit(outcomes[:, :2], outcomes[:, 2])
    values = {kind: np.mean(seen[kind]) for kind in ("parent", "sibling", "unrelated")}
    values |= {f"{kind}_spread": np.std(seen[kind]) for kind in ("parent", "unrelated")}
    values |= {"closest": np.percentile(seen["mates"], 98), "assigned_bias": model.intercept_[0]}
    values |= dict(zip(("assigned_slope", "assigned_lead"), model.coef_[0], strict=True))
    return {name: round(float(value), 3) for name, value in values.items()}


def fit_identities(examples: list[Example], search: bool) -> dict[int | None, Calibration]:
    """The constants that leave out each fold. Without `search`, only the measured ones are fitted anew."""
    models, rng = examples[0].album.faces.models, np.random.default_rng(0)
    found = dict.fromkeys((ALL, *range(FOLDS)), CALIBRATIONS[models])
    families = [example for example in examples if example.kind in ("labelled", "derived")]
    if search:
        # Simulated albums are large, and only guard what the real ones cannot show.
        chosen = [e for e in examples if e.kind not in ("friends", "simulated")]
        chosen += [e for e in examples if e.kind == "simulated"][::4]
        tried = [(example.fold, trials(example, rng)) for example in chosen]
        for fold in found:
            steps = best_steps([album for own, album in tried if own != fold])
            found[fold] = stepped(models, shortened(steps, [e for e in families if e.fold != fold]))
    with calibrated(models, found[ALL]):
        seen = [(e.fold, measurements(e)) for e in families]
    return {
        fold: replace(calibration, **measured([album for own, album in seen if own != fold]))
        for fold, calibration in found.items()
    }
