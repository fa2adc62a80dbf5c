"""What inference concludes about a person, and the questions that it asks."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple

from famgui.domain.roles import Role, TieKind
from famgui.i18n import _, ngettext


class ReasonKind(IntEnum):
    """Why someone has their role. The numbers are stored."""

    NONE = 0
    GIVEN = 1
    FOLLOWS_FROM_TIE = 2
    OLDER_THAN_CHILDREN = 3
    YOUNGER_THAN_PARENTS = 4
    OLDER_THAN_A_PARENT = 5
    SEEN_WITH_CHILDREN = 6
    SEEN_WITH_PARENTS = 7
    SEEN_WITH_A_PARENT = 8
    PARTNER_OF_A_PARENT = 9
    COUPLE = 10
    YOUNG_SIBLINGS = 11
    IN_THE_TREE = 12
    LOOKS_RELATED = 13
    FREQUENT_VISITOR = 14
    APPARENT_AGE = 15
    WITH_GRANDPARENTS = 16


class RoleReason(NamedTuple):
    """Stored as three numbers and worded on reading, so that it follows the user's language."""

    kind: ReasonKind = ReasonKind.NONE
    years: int = 0
    people: int = 0  # how many children or parents it speaks of

    @property
    def text(self) -> str:
        wording = {
            ReasonKind.NONE: "",
            ReasonKind.GIVEN: _("You set this"),
            ReasonKind.FOLLOWS_FROM_TIE: _("Follows from what you said about the family"),
            ReasonKind.OLDER_THAN_CHILDREN: ngettext(
                "About {years} years older than a child they are often with",
                "About {years} years older than {people} children they are often with",
                self.people,
            ),
            ReasonKind.YOUNGER_THAN_PARENTS: ngettext(
                "About {years} years younger than a parent they are often with",
                "About {years} years younger than the parents they are often with",
                self.people,
            ),
            ReasonKind.OLDER_THAN_A_PARENT: _("About {years} years older than a parent they are seen with"),
            ReasonKind.SEEN_WITH_CHILDREN: ngettext(
                "Is seen with the family’s child, and fits best as a parent",
                "Is seen with the family’s children, and fits best as a parent",
                self.people,
            ),
            ReasonKind.SEEN_WITH_PARENTS: _("Is seen with the family, and fits best as one of the children"),
            ReasonKind.SEEN_WITH_A_PARENT: _("Is seen with the family, and fits best as a parent’s parent"),
            ReasonKind.PARTNER_OF_A_PARENT: _("Seems to be the partner of a parent or grandparent"),
            ReasonKind.COUPLE: _("One of a couple who are in most photos, with no children seen"),
            ReasonKind.YOUNG_SIBLINGS: _("One of the young look-alikes who are in most photos"),
            ReasonKind.IN_THE_TREE: _("Fits into the family tree, outside this household"),
            ReasonKind.LOOKS_RELATED: _("Looks related to the family, and is seen with them"),
            ReasonKind.FREQUENT_VISITOR: _("Keeps turning up with the family, and does not look related"),
            ReasonKind.WITH_GRANDPARENTS: _("Is seen when the grandparents are there"),
            ReasonKind.APPARENT_AGE: _(
                "Looks about {years}, and this role best fits the others in their photos"
            ),
        }
        return wording[self.kind].format(years=self.years, people=self.people)


@dataclass(frozen=True)
class PersonGuess:
    role: Role | None = None
    confidence: float = 0.0  # in the role
    reason: RoleReason = RoleReason()  # noqa: RUF009
    birth_year: float | None = None
    cover: int | None = None  # the face that shows them best
    male: float = 0.5  # the chance that words such as son and brother suit them


class QuestionKind(StrEnum):
    SAME_PERSON = "same person"  # are `person` and `other` one?
    IS_PERSON = "is person"  # does `face` show `person`?
    ONE_PERSON = "one person"  # are `face` and those like it the same person as the rest of `person`?
    HAS_ROLE = "has role"  # is `person` the `role`?
    HAS_TIE = "has tie"  # is `person` the `tie` of `other`?
    SAME_PEOPLE = "same people"  # is each of `pairs` one person? `person` and `other` repeat the first


@dataclass(frozen=True)
class Question:
    kind: QuestionKind
    person: int
    other: int | None = None
    face: int | None = None
    role: Role | None = None
    settles: float = 0.0  # faces that an answer is expected to put right
    tie: TieKind | None = None
    pairs: tuple[tuple[int, int], ...] = ()  # a row of siblings, eldest first: (as a child, grown up)

    @property
    def people(self) -> set[int]:
        """Everyone whom it is about."""
        named = self.person, self.other, *(person for pair in self.pairs for person in pair)
        return {person for person in named if person is not None}
