"""Review's hints about pets, which go by the animals' own embeddings. Each returns the best first."""

from collections.abc import Collection, Iterable

import numpy as np

from famgui.catalog import assignments, pets
from famgui.catalog.sql import Db
from famgui.domain.people import Person

FACES_A_PET = 40


def _likeness(embeddings: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Of each to the mean of the others."""
    mean = others.sum(0)
    return (
        embeddings @ mean / np.linalg.norm(mean)
        if len(others) and len(embeddings)
        else np.zeros(len(embeddings))
    )


def typical_faces(db: Db, pet: Person, but: Collection[int]) -> list[int]:
    faces = assignments.sample(db, {pet.id: pet.photos}, FACES_A_PET).keys() - set(but)
    table = pets.table_of(db, faces)
    return table.ids[np.argsort(-_likeness(table.embeddings, table.embeddings))].tolist() or sorted(faces)


def likely_pets(db: Db, face: int, candidates: Iterable[Person]) -> list[Person]:
    seen = pets.table_of(db, [face]).embeddings

    def likeness(pet: Person) -> float:
        return float(_likeness(seen, pets.table_of(db, typical_faces(db, pet, [face])).embeddings).sum())

    return sorted(candidates, key=lambda pet: -likeness(pet))


def going_with(db: Db, moved: Collection[int], former: int) -> list[int]:
    """The pet's guessed faces that are more like the moved ones than like the rest of its own."""
    theirs, gone = pets.table_of(db, assignments.of_person(db, former)), pets.table_of(db, moved)
    if len(theirs) < 2 or not len(gone):
        return []
    rest = theirs.embeddings.sum(0) - theirs.embeddings
    to_rest = (rest * theirs.embeddings).sum(1) / np.linalg.norm(rest, axis=1)
    pull = _likeness(theirs.embeddings, gone.embeddings) - to_rest
    guessed = set(assignments.undecided(db, theirs.ids.tolist()))
    return [face for face in theirs.ids[np.argsort(-pull)[: (pull > 0).sum()]].tolist() if face in guessed]


def likely_division(db: Db, pet: int) -> list[int]:
    """The lesser side along the direction in which the pet's photos differ most."""
    table = pets.table_of(db, assignments.of_person(db, pet))
    if len(table) < 2:
        return []
    centred = table.embeddings - table.embeddings.mean(0)
    side = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1] > 0
    return table.ids[side if 2 * side.sum() <= len(side) else ~side].tolist()
