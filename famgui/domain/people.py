"""People and faces as the fronts see them."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum

from famgui.domain.box import Box
from famgui.domain.guesses import PersonGuess, Question, QuestionKind  # noqa: F401
from famgui.domain.roles import Role
from famgui.i18n import _


class ModelKind(StrEnum):
    FULL = "full"
    BUILTIN = "builtin"


class Method(StrEnum):
    JOINT = "joint"
    PAPER = "paper"


class FaceReason(IntEnum):
    """Why a face is where it is. The numbers are stored."""

    UNMATCHED = 0
    CONFIRMED = 1
    LOOKS_ALIKE = 2
    AGE_FITS = 3
    SAME_CLOTHES = 4
    USUAL_COMPANY = 5
    OTHERS_TAKEN = 6
    NAMED_IN_FILE = 7
    NEAR_TIE = 8
    LIKE_STRANGER = 9
    LIKE_NOT_A_FACE = 10

    @property
    def text(self) -> str:
        return {
            FaceReason.UNMATCHED: _("Not like anyone known so far"),
            FaceReason.CONFIRMED: _("You confirmed this"),
            FaceReason.LOOKS_ALIKE: _("Looks like their other photos"),
            FaceReason.AGE_FITS: _("Looks like them, and is the age they were on that date"),
            FaceReason.SAME_CLOTHES: _("Wears what they wore in other photos of that day"),
            FaceReason.USUAL_COMPANY: _("Looks like them, and is with people they are often with"),
            FaceReason.OTHERS_TAKEN: _("The other likely people are already in this photo"),
            FaceReason.NAMED_IN_FILE: _("The photo’s own tags name them"),
            FaceReason.NEAR_TIE: _("Could be more than one person"),
            FaceReason.LIKE_STRANGER: _("Looks like someone you marked as a stranger"),
            FaceReason.LIKE_NOT_A_FACE: _("Looks like something you marked as not a face"),
        }[self]


@dataclass(frozen=True)
class Person:
    id: int
    name: str | None
    role: Role | None
    role_confirmed: bool
    role_confidence: float
    role_reason: str
    birth_year: float | None
    birth_given: str | None  # as the user gave it: "2019", "2019-05" or "2019-05-17"
    cover: int | None  # a face
    photos: int
    hidden: bool = False
    is_me: bool = False

    @property
    def label(self) -> str:
        return self.name or _("Person {number}").format(number=self.id)


@dataclass(frozen=True)
class Face:
    id: int
    photo: int
    box: Box
    person: int | None
    confirmed: bool
    confidence: float
    reason: FaceReason
    stranger: bool = False
