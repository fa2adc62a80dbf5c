"""Family roles, and the ties between people that they are derived from."""

from enum import StrEnum
from typing import NamedTuple

from famgui.i18n import _


class Role(StrEnum):
    CHILD = "child"
    FATHER = "father"
    MOTHER = "mother"
    GRANDFATHER = "grandfather"
    GRANDMOTHER = "grandmother"
    RELATIVE = "relative"
    FRIEND = "friend"

    @property
    def label(self) -> str:
        return {
            Role.CHILD: _("Child"),
            Role.FATHER: _("Father"),
            Role.MOTHER: _("Mother"),
            Role.GRANDFATHER: _("Grandfather"),
            Role.GRANDMOTHER: _("Grandmother"),
            Role.RELATIVE: _("Relative"),
            Role.FRIEND: _("Friend"),
        }[self]

    @property
    def question(self) -> str:
        return {
            Role.CHILD: _("Is {name} one of the children?"),
            Role.FATHER: _("Is {name} the children’s father?"),
            Role.MOTHER: _("Is {name} the children’s mother?"),
            Role.GRANDFATHER: _("Is {name} the children’s grandfather?"),
            Role.GRANDMOTHER: _("Is {name} the children’s grandmother?"),
            Role.RELATIVE: _("Is {name} a relative?"),
            Role.FRIEND: _("Is {name} a friend of the family?"),
        }[self]

    def label_for(self, mine: "Role | None") -> str:
        """As a choice for a user whose own role is `mine`. Her "Mother" is the household's grandmother."""
        from_outside = {
            Role.FATHER: _("Children’s Father"),
            Role.MOTHER: _("Children’s Mother"),
            Role.GRANDFATHER: _("Children’s Grandfather"),
            Role.GRANDMOTHER: _("Children’s Grandmother"),
        }
        if mine is Role.CHILD:
            labels = {Role.CHILD: _("Me or a Sibling")}
        elif mine in (Role.FATHER, Role.MOTHER):
            labels = from_outside | {
                Role.GRANDFATHER: _("Father or In-Law"),
                Role.GRANDMOTHER: _("Mother or In-Law"),
            }
        elif mine in (Role.GRANDFATHER, Role.GRANDMOTHER):
            labels = {
                Role.CHILD: _("Grandchild"),
                Role.FATHER: _("Son or In-Law"),
                Role.MOTHER: _("Daughter or In-Law"),
                Role.GRANDFATHER: _("Fellow Grandfather"),
                Role.GRANDMOTHER: _("Fellow Grandmother"),
            }
        else:
            labels = from_outside if mine else {}
        return labels.get(self, self.label)


# The family's own roles, oldest generation first.
GENERATION = {Role.GRANDFATHER: 0, Role.GRANDMOTHER: 0, Role.FATHER: 1, Role.MOTHER: 1, Role.CHILD: 2}
IS_MALE = {Role.FATHER: True, Role.GRANDFATHER: True, Role.MOTHER: False, Role.GRANDMOTHER: False}


class Wording(StrEnum):
    """Which family words suit a person."""

    MASCULINE = "masculine"
    FEMININE = "feminine"
    NEUTRAL = "neutral"

    @property
    def label(self) -> str:
        return {
            Wording.MASCULINE: _("Son, Brother, Uncle"),
            Wording.FEMININE: _("Daughter, Sister, Aunt"),
            Wording.NEUTRAL: _("Child, Sibling"),
        }[self]


class TieKind(StrEnum):
    PARTNER = "partner"
    FORMER_PARTNER = "former-partner"
    PARENT = "parent"
    SIBLING = "sibling"
    FRIEND = "friend"

    @property
    def question(self) -> str:
        return {
            TieKind.PARTNER: _("Are {first} and {second} partners?"),
            TieKind.FORMER_PARTNER: _("Were {first} and {second} once partners?"),
            TieKind.PARENT: _("Is {first} a parent of {second}?"),
            TieKind.SIBLING: _("Are {first} and {second} siblings?"),
            TieKind.FRIEND: _("Are {first} and {second} friends?"),
        }[self]

    @property
    def undo_label(self) -> str:
        """As the Undo menu names the step that states such a tie."""
        return {
            TieKind.PARTNER: _("Make {first} and {second} partners"),
            TieKind.FORMER_PARTNER: _("Make {first} and {second} former partners"),
            TieKind.PARENT: _("Make {first} a parent of {second}"),
            TieKind.SIBLING: _("Make {first} and {second} siblings"),
            TieKind.FRIEND: _("Make {first} and {second} friends"),
        }[self]


class Tie(NamedTuple):
    """`first` is the `kind` of `second`. Build with `Tie.between`, so that equal ties compare equal."""

    kind: TieKind
    first: int
    second: int

    @classmethod
    def between(cls, kind: TieKind, first: int, second: int) -> "Tie":
        return cls(kind, first, second) if kind is TieKind.PARENT else cls(kind, *sorted((first, second)))

    @property
    def replaced(self) -> "Tie | None":
        """The tie that this one ends: two people are partners or former partners, never both."""
        opposite = {TieKind.PARTNER: TieKind.FORMER_PARTNER, TieKind.FORMER_PARTNER: TieKind.PARTNER}
        return self._replace(kind=opposite[self.kind]) if self.kind in opposite else None
