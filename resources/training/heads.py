"""The networks that read age and gender off SFace, and age, gender and an embedding off FPLBP."""

from collections.abc import Iterator

import numpy as np

from famgui.domain.picture import EMBEDDING_SIZE
from famgui.vision.builtin import mirrored_features
from famgui.vision.cascade import Cascade
from famgui.vision.head import AGE_AND_GENDER, Perceptron, age_and_gender
from resources.training.fairface import CENTRAL_FACE, FairFace, worn
from resources.training.perceptron import Trainee

TEACHER_SHARE = 0.7  # of the built-in head's age and gender targets; the rest is FairFace's noisy label
EMBEDDING_WEIGHT = 20.0  # of the squared error in a unit embedding, against the cross-entropies


def _labels(data: FairFace) -> np.ndarray:
    return np.column_stack([np.eye(AGE_AND_GENDER - 1)[data.ages], data.male])


def _probabilities(outputs: np.ndarray) -> np.ndarray:
    return np.column_stack(age_and_gender(outputs))


def _unit(rows: np.ndarray) -> np.ndarray:
    rows = rows.astype(np.float32)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def train_full_head(data: FairFace) -> None:
    features = np.vstack([data.sface_features(), data.sface_features(altered=True)])
    labels = np.tile(_labels(data), (2, 1))
    network = Trainee(features, (128, AGE_AND_GENDER))
    network.fit(
        features,
        lambda outputs, rows: _probabilities(outputs) - labels[rows],
        epochs=6,
        rate=5e-4,
        dropout=0.3,
    )
    network.save("full_head")


def textures(data: FairFace, *, altered: bool = False) -> np.ndarray:
    """(faces, 2, features): each face and its mirror image, aligned by the built-in landmarks."""

    def rows() -> Iterator[np.ndarray]:
        cascade, random = Cascade(), np.random.default_rng(0)
        for pixels, face in zip(data.pictures(), data.faces, strict=True):
            if altered:
                yield mirrored_features(worn(pixels, random), face.landmarks + random.normal(0, 3, (5, 2)))
            else:
                yield mirrored_features(pixels, cascade.refine(pixels, CENTRAL_FACE).landmarks)

    return data.kept("textures_altered" if altered else "textures", rows)


def train_builtin_head(data: FairFace) -> None:
    """Imitates the full models, which have seen millions of faces, so train their head first."""
    views = data.sface_features(), data.sface_features(altered=True)
    embeddings = _unit(sum(_unit(view[:, :EMBEDDING_SIZE]) for view in views))
    taught = _probabilities(Perceptron("full_head")(views[0]))
    traits = TEACHER_SHARE * taught + (1 - TEACHER_SHARE) * _labels(data)
    features = np.hstack([textures(data), textures(data, altered=True)])
    per_face = features.shape[1]
    features = features.reshape(-1, features.shape[2])

    def gradient(outputs: np.ndarray, rows: np.ndarray) -> np.ndarray:
        faces = rows // per_face
        # Outputs have a spread near 1, so a unit embedding is scaled up to match.
        missed = outputs[:, AGE_AND_GENDER:] / EMBEDDING_SIZE**0.5 - embeddings[faces]
        slope = 2 * EMBEDDING_WEIGHT * missed / EMBEDDING_SIZE**0.5
        return np.hstack([_probabilities(outputs) - traits[faces], slope])

    network = Trainee(features, (768, AGE_AND_GENDER + EMBEDDING_SIZE))
    network.fit(features, gradient, epochs=6, rate=6e-4, dropout=0.1).save("builtin_head")
