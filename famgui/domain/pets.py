"""Animals as the models see them, and what the inference of pets is given."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field

import numpy as np

from famgui.domain.box import Box
from famgui.domain.people import FaceReason, PersonKind


@dataclass(frozen=True, eq=False)
class AnalysedAnimal:
    box: Box  # around the whole body
    kind: PersonKind  # PET where the user marked what the models take for neither a dog nor a cat
    embedding: np.ndarray  # unit length


@dataclass(frozen=True, eq=False)
class AnimalTable:
    """One row for each animal in a photo, by the id of its face, with (n,) columns unless stated."""

    ids: np.ndarray  # int64
    photos: np.ndarray  # int64
    years: np.ndarray  # float64 moment of the photo, such as 2021.4963; NaN where unknown
    areas: np.ndarray  # float32 share of the photo
    kinds: np.ndarray  # str, each a PersonKind
    embeddings: np.ndarray  # float32 (n, width)

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(frozen=True)
class PetConstraints:
    """The user's corrections and what files state. Keys are ids. Faces may be missing from the table."""

    pet_of: Mapping[int, int] = field(default_factory=dict)  # face: pet. Two such pets never merge
    not_pet: Set[tuple[int, int]] = frozenset()  # (face, pet)
    dismissed: Mapping[int, FaceReason] = field(default_factory=dict)  # face: the reason for one like it
    different: Set[tuple[int, int]] = frozenset()  # (pet, pet), lower first: answered, so never asked again
    lives: Mapping[int, tuple[float, float]] = field(default_factory=dict)  # pet: its years; infinite if open
