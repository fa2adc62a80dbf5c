"""Small judgements that corrections need at once."""

import numpy as np

from famgui.domain.evidence import NOBODY, FaceTable


def followers(
    faces: FaceTable, moved: np.ndarray, target: np.ndarray, candidates: np.ndarray, rest: np.ndarray
) -> np.ndarray:
    gone = faces.descriptors[np.concatenate([moved, target]).astype(int)].mean(0)
    stay = faces.descriptors[np.concatenate([candidates, rest]).astype(int)].mean(0)
    return candidates[faces.descriptors[candidates] @ (gone - stay) > 0.1]


def likely_division(faces: FaceTable) -> np.ndarray:
    centred = faces.descriptors - faces.descriptors.mean(0)
    side = centred @ np.linalg.svd(centred, full_matrices=False)[2][0] > 0
    return side if side.mean() <= 0.5 else ~side


def resemblance(faces: FaceTable, persons: np.ndarray, row: int) -> dict[int, float]:
    scores = faces.descriptors @ faces.descriptors[row]
    near = np.unique(persons[(scores > 0.25) & (persons != NOBODY)])
    return {int(person): float(25 * (scores[persons == person].mean() - 0.3)) for person in near}
