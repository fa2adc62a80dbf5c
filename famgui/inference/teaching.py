"""What a correction needs to know at once: which faces follow a moved one, how to split, whom to suggest."""

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints, FaceTable
from famgui.inference import energy, moves
from famgui.inference.arrays import dense, ratio, spaced, totals, unit
from famgui.inference.calibration import CALIBRATIONS
from famgui.inference.features import FaceFeatures
from famgui.inference.groups import Groups, Pairs

# The most faces that are sampled of a person, and the most that are scored as followers.
SAMPLE, MAX_FOLLOWERS = 200, 3000
# How much higher a follower's mean cosine must be with those who left than with those who stay.
LEAD = 0.06
ALIKE_SHARE = 0.8  # of a person's usual likeness: siblings stay below it
ROUNDS = 4
DIVISION_STEPS = 12
NEAREST_FACES, MAX_SUGGESTIONS, MIN_ODDS = 2000, 8, -8.0
FACES_SHOWN = 8


def _groups(faces: FaceTable, labels: np.ndarray) -> Groups:
    return Groups.singles(FaceFeatures(faces, Constraints())).regrouped(labels)


def _some(rows: np.ndarray) -> np.ndarray:
    return rows[spaced(np.zeros(len(rows), int), SAMPLE)]


def followers(
    faces: FaceTable, moved: np.ndarray, target: np.ndarray, candidates: np.ndarray, rest: np.ndarray
) -> np.ndarray:
    """The candidates that plainly belong with the faces that were moved away from their person.

    The arguments and the result are arrays of rows. `target` are the faces that the moved ones joined,
    `candidates` the person's faces that were accepted only in bulk, and `rest` those confirmed one by one.
    """
    moved, target, candidates, rest = (
        np.asarray(rows, np.int64) for rows in (moved, target, candidates, rest)
    )
    if not len(moved) or not len(candidates):
        return candidates[:0]
    moved, target, rest, others = map(_some, (moved, target, rest, candidates))
    leaning = faces.embeddings[moved].mean(0) - faces.embeddings[np.append(others, rest)].mean(0)
    order = np.argsort(-(faces.embeddings[candidates] @ leaning), kind="stable")
    scored = np.union1d(candidates[order[:MAX_FOLLOWERS]], others)
    rows = np.unique(np.concatenate([moved, target, scored, rest]))
    features, free = FaceFeatures(faces.take(rows), Constraints()), np.isin(rows, scored)
    # 0 stays, 1 has left, 2 is whom they joined.
    sides = np.select([np.isin(rows, moved), np.isin(rows, target)], [1, 2], 0)
    # Whoever shares a photo with them is someone else.
    free &= (sides == 0) & ~np.isin(features.frames, features.frames[sides > 0])
    for _ in range(ROUNDS):
        own = np.eye(3)[sides] * features.clarity[:, None]
        dots = features.embeddings @ totals(sides, features.embeddings, 3).T / features.clarity[:, None]
        cosines = ratio(dots - own, totals(sides, features.clarity, 3) - own)
        sides[free] = (cosines[:, 1:].max(1) > cosines[:, 0] + LEAD)[free]
    following = free & (sides == 1)
    if not following.any() or not (sides == 0).any():
        return candidates[:0]
    # Any group can be cut in two, so the followers must be unlike those who stay, and like the moved faces.
    embeddings, gone, staying = unit(features.embeddings), np.isin(rows, moved), sides == 0
    usual = _mean_cosine(embeddings, staying, staying)
    apart = _mean_cosine(embeddings, following, staying) < ALIKE_SHARE * usual
    alike = _mean_cosine(embeddings, following, gone) > ALIKE_SHARE * usual
    return rows[following & apart & alike]


def _mean_cosine(embeddings: np.ndarray, first: np.ndarray, second: np.ndarray) -> float:
    """Between different faces of two masks."""
    both = (first & second).sum()
    return float(
        (embeddings[first].sum(0) @ embeddings[second].sum(0) - both)
        / max(first.sum() * second.sum() - both, 1)
    )


def likely_division(faces: FaceTable) -> np.ndarray:
    """(faces,) a mask of the smaller side of the likeliest split of one person. Neither side is empty."""
    if len(faces) < 2:
        return np.zeros(len(faces), bool)
    side = moves.divisions(_groups(faces, np.zeros(len(faces), int)), DIVISION_STEPS)
    side = side if side.mean() <= 0.5 else ~side
    side[-1] |= not side.any()
    return side


def resemblance(faces: FaceTable, persons: np.ndarray, row: int) -> dict[int, float]:
    """The log-odds that the face in `row` is each of the few people whom it could be, likeliest first.

    `persons` (faces,) is each face's person.
    """
    others = (persons != NOBODY) & (np.arange(len(faces)) != row)
    cosines = np.where(others, faces.embeddings @ faces.embeddings[row], -1)
    near = np.flatnonzero(cosines > CALIBRATIONS[faces.models].stranger_spread)
    near = persons[near[np.argsort(-cosines[near], kind="stable")[:NEAREST_FACES]]]
    near = near[np.sort(np.unique(near, return_index=True)[1])][: 3 * MAX_SUGGESTIONS]
    theirs = np.flatnonzero(others & np.isin(persons, near))
    same_event = faces.events[theirs] == faces.events[row]
    sample = theirs[spaced(2 * dense(persons[theirs]) + same_event, SAMPLE // 4)]
    rows = np.union1d(sample, np.flatnonzero(faces.photos == faces.photos[row]))
    ids, labels = np.unique(np.where(others[rows], persons[rows], NOBODY), return_inverse=True)
    groups, at = _groups(faces.take(rows), labels), int(np.searchsorted(rows, row))
    b = np.flatnonzero(np.isin(ids, near))
    odds = energy.odds(Pairs(Groups.singles(groups.features), np.full(len(b), at), groups, b))
    in_photo = np.isin(ids[b], persons[others & (faces.photos == faces.photos[row])])
    odds -= in_photo * groups.features.meeting_costs[at]
    best = np.argsort(-odds, kind="stable")[:MAX_SUGGESTIONS]
    return {int(ids[b[k]]): float(odds[k]) for k in best if odds[k] > MIN_ODDS}


def faces_to_show(faces: FaceTable, own: list[int], beside: list[int]) -> list[int]:
    """The face ids of `own` that are clear, typical and nearest in age to the faces `beside`, best first."""
    features = FaceFeatures(faces, Constraints())
    rows, others = (np.flatnonzero(np.isin(faces.ids, ids)) for ids in (own, beside))
    embeddings = unit(features.embeddings[rows])
    merit = embeddings @ unit(embeddings.sum(0)) + 0.5 * faces.quality[rows]
    if len(others):
        merit -= np.abs(features.maturity[rows] - np.median(features.maturity[others]))
    return faces.ids[rows[np.argsort(-merit, kind="stable")[:FACES_SHOWN]]].tolist()
