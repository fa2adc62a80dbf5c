"""The family tree as it is drawn. x counts columns and y counts rows, the oldest generation at the top."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from famgui.domain.people import Person
from famgui.domain.roles import Tie, TieKind

# No line passes behind a card of this size, other than one that ends there.
CARD_WIDTH, CARD_HEIGHT = 0.86, 0.68
NEWCOMER = 0  # stands in a tie for someone who has yet to be chosen or added


class TreeNode(NamedTuple):
    """The middle of a card. Where lines would otherwise cross, a person has a second card."""

    person: int
    x: float
    y: float


class TreeLine(NamedTuple):
    points: tuple[tuple[float, float], ...]
    kind: TieKind
    guessed: bool
    ties: tuple[Tie, ...] = ()  # what the line says; none for a stretch that several ties share


@dataclass(frozen=True)
class Tree:
    people: Mapping[int, Person]
    ties: Mapping[Tie, bool]  # True where the user set it
    nodes: tuple[TreeNode, ...]
    lines: tuple[TreeLine, ...]
    centre: int | None  # the person that it is drawn around


class Relative(NamedTuple):
    """One of a person's close family, or a friend."""

    person: Person
    word: str  # "mother"
    confirmed: bool
    tie: Tie | None  # None for a sibling who is one only through a parent


class FaceSuggestion(NamedTuple):
    """Someone in the photos who seems to be someone in the tree who has none."""

    photographed: Person
    relative: Person
    chance: float
