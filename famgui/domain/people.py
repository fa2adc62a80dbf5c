"""People and faces as the fronts see them."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, StrEnum

from famgui.domain.box import Box
from famgui.domain.names import OtherName, every_name
from famgui.domain.roles import Role, Wording
from famgui.domain.text import fold
from famgui.i18n import _, pgettext


class ModelKind(StrEnum):
    FULL = "full"
    BUILTIN = "builtin"


class Method(StrEnum):
    JOINT = "joint"
    PAPER = "paper"


class PersonKind(StrEnum):
    """A pet is a kind of person, and an animal in a photo is a kind of face. The values are stored."""

    PERSON = "person"
    DOG = "dog"
    CAT = "cat"
    PET = "pet"  # any other, or one that a file names without saying what it is

    @property
    def is_animal(self) -> bool:
        return self is not PersonKind.PERSON

    @property
    def label(self) -> str:
        return {
            PersonKind.PERSON: pgettext("kind", "Person"),
            PersonKind.DOG: pgettext("kind", "Dog"),
            PersonKind.CAT: pgettext("kind", "Cat"),
            PersonKind.PET: pgettext("kind", "Pet"),
        }[self]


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
    FITS_THE_FAMILY = 11
    SAME_MOMENT = 12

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
            FaceReason.FITS_THE_FAMILY: _("Fits here by age, family likeness and who they are with"),
            FaceReason.SAME_MOMENT: _("Is where they were in the photo taken just before or after"),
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
    death_given: str | None = None
    wording: Wording | None = None  # as the user chose it
    male: float | None = None  # the chance that words such as son and brother suit them
    added: float = 0.0  # when they were first found, as from time.time()
    # From `person_words`: what they are called, such as "Aunt", and the KinPath steps that it stands for.
    word: str = ""
    word_confirmed: bool = False
    kin_steps: str = ""
    other_names: tuple[OtherName, ...] = ()
    note: str = ""
    kind: PersonKind = PersonKind.PERSON

    @property
    def is_pet(self) -> bool:
        return self.kind.is_animal

    @property
    def role_is_guess(self) -> bool:
        """Not where it follows from what the user said, as an uncle is a relative."""
        return bool(self.role) and not self.role_confirmed and not self.word_confirmed

    @property
    def word_text(self) -> str:
        """A guess ends in a question mark."""
        # Translators: a family word that is only a guess, such as "Aunt?".
        return _("{role}?").format(role=self.word) if self.word and not self.word_confirmed else self.word

    @property
    def names(self) -> tuple[str, ...]:
        """Every name that they are known by, the present one first."""
        return every_name(self.name, self.other_names)

    @property
    def label(self) -> str:
        if self.name:
            return self.name
        nameless = {
            # Translators: someone without a name. Your language's module must read it in a search.
            PersonKind.PERSON: _("Person {number}"),
            PersonKind.DOG: _("Dog {number}"),
            PersonKind.CAT: _("Cat {number}"),
            PersonKind.PET: _("Pet {number}"),
        }
        return nameless[self.kind].format(number=self.id)


def visible(people: Iterable[Person]) -> dict[int, Person]:
    """Those who may be listed, drawn, suggested or exported, by id and in the same order."""
    return {person.id: person for person in people if not person.hidden}


def humans(people: Iterable[Person]) -> list[Person]:
    """Those who can have a role or a tie, be a guest, or stand in a family tree."""
    return [person for person in people if not person.is_pet]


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
    # Seconds into a video: of the best frame, and of when the track starts and ends.
    time: float | None = None
    start: float | None = None
    end: float | None = None
    kind: PersonKind = (
        PersonKind.PERSON
    )  # what it was found or drawn as. An animal's box holds its whole body


@dataclass(frozen=True)
class WithheldNames:
    """What an export must not let out."""

    hidden: frozenset[str] = frozenset()  # every name and spelling of the hidden people
    forgotten: frozenset[str] = frozenset()  # the `name_digest` of each forgotten name and its words
    shown: frozenset[str] = frozenset()  # the names of everyone else


def name_digest(name: str) -> str:
    """Recognises a forgotten name without keeping it in a readable form."""
    return hashlib.blake2b(fold(name).encode(), digest_size=8).hexdigest()
