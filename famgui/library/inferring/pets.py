"""The pets' half of a run of inference. The people's half never sees an animal, nor this one a person."""

import zlib
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from famgui.catalog import guesses, meta, people, pets
from famgui.catalog.meta import Key
from famgui.catalog.sql import Db
from famgui.domain.evidence import NOBODY, Guesses
from famgui.domain.people import PersonKind
from famgui.domain.pets import AnimalTable, PetConstraints


@dataclass
class PetSnapshot:
    assigned: np.ndarray  # follows the rows of `table`
    previous: Guesses
    constraints: PetConstraints
    known: list[int]  # the pets
    table: AnimalTable | None  # None while all is as the last run left it

    @classmethod
    def read(cls, db: Db, records: np.ndarray) -> "PetSnapshot":
        """`records` are the animals' rows of `guesses.assigned`."""
        said, table = pets.constraints(db, records), None
        if _digest(db, records, said) != meta.get(db, Key.PETS_DIGEST):
            table = pets.table_of(db, records["face"].tolist())
        assigned = records[np.searchsorted(records["face"], table.ids)] if table is not None else records[:0]
        return cls(assigned, guesses.latest(db, assigned, of_pets=True), said, list(people.pets(db)), table)

    def infer(self) -> Guesses:
        if self.table is None:
            return self.previous
        from famgui.inference.pets.pets import infer  # door: SciPy

        earlier = self.assigned["person"]
        return infer(self.table, self.constraints, np.where(np.isin(earlier, self.known), earlier, NOBODY))

    def numbered(self, db: Db, found: Guesses) -> Guesses:
        """Gives new pets their lasting ids, and their kinds."""

        def kind_of(pet: int) -> PersonKind:
            assert self.table is not None
            return PersonKind(Counter(self.table.kinds[found.persons == pet].tolist()).most_common(1)[0][0])

        return guesses.numbered(db, found, lambda pet: people.new_person(db, kind_of(pet)))

    def note_stored(self, db: Db) -> None:
        if self.table is not None:
            pets.learn_kinds(db)
            records = guesses.assigned(db, pets.animals(db))
            meta.put(db, Key.PETS_DIGEST, _digest(db, records, pets.constraints(db, records)))


def _digest(db: Db, records: np.ndarray, said: PetConstraints) -> int:
    """Of all that a run reads and writes, so that undo changes it too. 0 in a library without animals."""
    if not len(records):
        return 0
    state = (
        pets.state_of(db, records["face"].tolist()),
        sorted(said.not_pet),
        sorted(said.different),
        said.lives,
    )
    return zlib.crc32(repr(state).encode())


def together(of_people: Guesses, of_pets: Guesses) -> Guesses:
    """The rows of the first, and then those of the second."""
    return replace(
        of_people,
        persons=np.concatenate([of_people.persons, of_pets.persons]),
        confidences=np.concatenate([of_people.confidences, of_pets.confidences]),
        reasons=np.concatenate([of_people.reasons, of_pets.reasons]),
        people={**of_people.people, **of_pets.people},
        questions=(*of_people.questions, *of_pets.questions),
    )
