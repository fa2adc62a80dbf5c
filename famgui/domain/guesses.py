"""What inference concludes about a person, and the questions that it asks."""

from dataclasses import dataclass
from enum import StrEnum

from famgui.domain.roles import Role


@dataclass(frozen=True)
class PersonGuess:
    role: Role | None = None
    confidence: float = 0.0  # in the role
    reason: str = ""  # for the role, in plain words and without names
    birth_year: float | None = None
    cover: int | None = None  # the face that shows them best


class QuestionKind(StrEnum):
    SAME_PERSON = "same person"  # are `person` and `other` one?
    IS_PERSON = "is person"  # does `face` show `person`?
    HAS_ROLE = "has role"  # is `person` the `role`?


@dataclass(frozen=True)
class Question:
    kind: QuestionKind
    person: int
    other: int | None = None
    face: int | None = None
    role: Role | None = None
    settles: float = 0.0  # faces that an answer is expected to put right
