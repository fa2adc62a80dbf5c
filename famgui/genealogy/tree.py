"""Lays out a family tree in which no line crosses or touches another family's.

A branch starts from one couple. Their descendants hang below. Each partner's parents stand above, with their
other descendants on that partner's outer side. A family that has no room there, such as an in-law's parents,
starts a further branch, in which the person who joins the two has a second card.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from famgui.domain.kinship import Kinship
from famgui.domain.people import Person
from famgui.domain.roles import GENERATION, Tie, TieKind
from famgui.domain.tree import Tree, TreeLine, TreeNode
from famgui.genealogy.families import NuclearFamily, nuclear_families
from famgui.genealogy.subtrees import LEFT, RIGHT, Subtree

BAR = 0.5  # rows above the children at which the line that joins them runs
BRACKET, BRACKET_OFFSET = 0.42, 0.2  # likewise for siblings of unknown parents, and its distance to the side
FAMILY_GAP = 0.3  # columns between cousins, and between the bars of two families
BRANCH_GAP = 1.0
COUPLE_GAP = -0.09, 0.09  # either side of where the line to their children starts
NARROWEST_SHELF = 30  # columns of branches side by side, before more go below
MOST_GENERATIONS = 40  # up or down in one branch, which bounds the recursion


def family_tree(
    people: Mapping[int, Person],
    ties: Mapping[Tie, bool],
    centre: int | None = None,
    guest: int | None = None,
) -> Tree:
    """The family around `centre`, and `guest` even if no tie joins them to it.

    Others are drawn if they are in no photo, or are joined to someone with a name or a stated tie.
    """
    kin = {
        tie: given
        for tie, given in ties.items()
        if tie.kind is not TieKind.FRIEND and tie.first in people and tie.second in people
    }
    tied = {person for tie in kin for person in tie[1:]}
    roots = {person for tie, given in kin.items() if given for person in tie[1:]}
    roots |= {
        id_
        for id_, person in people.items()
        if (person.name and id_ in tied)
        or person.role in GENERATION
        or not person.photos
        or id_ in (centre, guest)
    }
    family = Kinship(kin).relatives(roots) if roots or centre else tied
    members = {id_: person for id_, person in people.items() if id_ in family}
    kin = {tie: given for tie, given in kin.items() if tie.first in family}
    # Parents come first, then whoever is photographed most.
    order = sorted(members.values(), key=lambda p: (p.id != centre, _usual_row(p) != 1, -p.photos, p.id))
    cards = tuple(_Member(person.id, person.birth_year or math.inf, _usual_row(person)) for person in order)
    return Tree(members, kin, *_laid_out(cards, tuple(kin.items())), order[0].id if order else None)


class _Member(NamedTuple):
    """All that the layout needs to know of a person."""

    id: int
    born: float
    usual_row: int


@lru_cache(maxsize=1)  # most corrections move no card
def _laid_out(
    members: tuple[_Member, ...], ties: tuple[tuple[Tie, bool], ...]
) -> tuple[tuple[TreeNode, ...], tuple[TreeLine, ...]]:
    contents = list(_shelved(_Layout(members, dict(ties)).branches()))
    nodes = tuple(item for item in contents if isinstance(item, TreeNode))
    return nodes, tuple(item for item in contents if isinstance(item, TreeLine))


def _usual_row(person: Person) -> int:
    return GENERATION.get(person.role, 0) if person.role else 0


def _shelved(branches: Iterable[Subtree]) -> Iterator[TreeNode | TreeLine]:
    """Side by side with their generations level, in shelves as wide as the widest branch."""
    spans = {branch: branch.span() for branch in branches}
    widest = max([NARROWEST_SHELF, *(right - left for left, right in spans.values())])
    shelves: list[list[tuple[float, Subtree]]] = []
    edge = math.inf
    for branch, (left, right) in spans.items():
        if edge + right - left > widest:
            shelves.append([])
            edge = 0.0
        shelves[-1].append((edge - left, branch))
        edge += right - left + BRANCH_GAP
    top = 0
    for shelf in shelves:
        rows = [math.ceil(y) for _shift, branch in shelf for y in branch.outline]
        for shift, branch in shelf:
            yield from branch.contents(shift, top - min(rows))
        top += max(rows) - min(rows) + 2


class _Row(NamedTuple):
    """A chain of partners, with their descendants."""

    subtree: Subtree
    columns: dict[int, float]  # of each partner
    stems: dict[NuclearFamily, float]  # where the line to each family's children starts


class _Layout:
    """Draws each family once. `floor` is the lowest row that a piece may reach."""

    def __init__(self, members: Iterable[_Member], ties: Mapping[Tie, bool]) -> None:
        self._members = {member.id: member for member in members}
        self._ties, self._kinship = ties, Kinship(ties)
        self._as_parent: dict[int, list[NuclearFamily]] = defaultdict(list)
        self._as_child: dict[int, list[NuclearFamily]] = defaultdict(list)
        self._undrawn = set(families := nuclear_families(self._kinship))
        for family in sorted(families, key=self._importance):
            for parent in family.parents:
                self._as_parent[parent].append(family)
            for child in family.children:
                self._as_child[child].append(family)
        self._rows: dict[int, int] = {}  # of each person's first card
        self._drawn: list[int] = []  # each card's person, who may have families left to draw
        self._first_row = 0  # of the branch being drawn

    def branches(self) -> Iterator[Subtree]:
        for start, member in self._members.items():
            if start not in self._rows:
                yield self._branch(start, member.usual_row)
            while self._drawn:
                waiting, self._drawn = self._drawn, []
                for person in waiting:
                    if not self._undrawn.isdisjoint(self._as_parent[person] + self._as_child[person]):
                        yield self._branch(person, self._rows[person])

    def _branch(self, person: int, row: int) -> Subtree:
        """Climbs while just one of a couple has family above, as starting higher leaves more room."""
        for _generation in range(MOST_GENERATIONS):
            family = self._next_couple(person)
            couple = family.parents if family else (person,)
            rising = [who for who in couple if not self._undrawn.isdisjoint(self._as_child[who])]
            if len(rising) != 1 or not (above := self._family_above(rising[0], with_parents=True)):
                break
            person, row = above.parents[0], row - 1
            self._as_parent[person].sort(key=lambda other: other != above)
        family = self._next_couple(person)
        couple = family.parents if family else (person,)
        self._first_row = row
        floors = dict.fromkeys((LEFT, RIGHT), row + MOST_GENERATIONS)
        chain = self._row(couple, family, row, floors)
        self._add_relatives(chain, couple, row, floors)
        return chain.subtree

    # Choosing families

    def _importance(self, family: NuclearFamily) -> tuple[bool, int]:
        together = len(family.parents) == 2 and Tie(TieKind.PARTNER, *family.parents) in self._ties
        return not together, -len(family.children)

    def _next_couple(self, person: int, with_children: bool = True) -> NuclearFamily | None:
        couples = (family for family in self._as_parent[person] if len(family.parents) == 2)
        return next((f for f in couples if f in self._undrawn and (with_children or not f.children)), None)

    def _family_above(self, person: int, with_parents: bool) -> NuclearFamily | None:
        families = (family for family in self._as_child[person] if bool(family.parents) == with_parents)
        return next(filter(self._undrawn.__contains__, families), None)

    def _eldest_first(self, people: Iterable[int]) -> list[int]:
        return sorted(people, key=lambda person: (self._members[person].born, person))

    # Downwards

    def _row(
        self,
        core: Sequence[int],
        family: NuclearFamily | None,
        row: int,
        floors: Mapping[int, int],
        below: Subtree | None = None,
    ) -> _Row:
        """One person or a couple, left to right, with further partners on either side.

        `family` is theirs, and `below` its children where the caller has drawn them.
        """
        self._undrawn.discard(family)
        pieces: list[tuple[int | NuclearFamily, int]] = [(core[0], min(floors.values()))]
        if family and len(core) == 2:
            pieces = [(core[0], floors[LEFT]), (family, min(floors.values())), (core[1], floors[RIGHT])]
        seen = set(core)
        for side, person in ((RIGHT, core[-1]), (LEFT, core[0])):
            while further := self._next_couple(person, with_children=row < floors[side]):
                if (person := sum(further.parents) - person) in seen:
                    break
                seen.add(person)
                self._undrawn.remove(further)
                outer: list[tuple[int | NuclearFamily, int]] = [
                    (further, floors[side]),
                    (person, floors[side]),
                ]
                pieces = pieces + outer if side == RIGHT else outer[::-1] + pieces

        chain = _Row(Subtree(), {}, {})
        for piece, floor in pieces:
            subtree = self._card(piece, row) if isinstance(piece, int) else Subtree(outline={row: COUPLE_GAP})
            own = self._own_family(piece, family, row < floor)
            if own and own.children:
                subtree.add(below if own == family and below else self._children(own, row + 1, floor), 0)
            column = chain.subtree.attach(subtree, RIGHT)
            if isinstance(piece, int):
                chain.columns[piece] = column
            if own:
                chain.stems[own] = column
        chain.subtree.lines += (self._couple_line(f, chain, row) for f in chain.stems if len(f.parents) == 2)
        return chain

    def _own_family(
        self, piece: int | NuclearFamily, claimed: NuclearFamily | None, has_room: bool
    ) -> NuclearFamily | None:
        """The family that hangs from a couple's line, or from the card of a single parent."""
        if isinstance(piece, NuclearFamily):
            return piece
        for family in self._as_parent[piece]:
            if len(family.parents) == 1 and (family == claimed or (has_room and family in self._undrawn)):
                self._undrawn.discard(family)
                return family
        return None

    def _card(self, person: int, row: int) -> Subtree:
        self._rows.setdefault(person, row)
        self._drawn.append(person)
        return Subtree([TreeNode(person, 0.0, row)], outline={row: (-0.5, 0.5)})

    def _side_by_side(self, people: Iterable[int], row: int, floor: int) -> tuple[Subtree, dict[int, float]]:
        """Siblings with their partners and descendants, and the column of each."""
        subtree, columns, was_alone = Subtree(), {}, True
        for person in self._eldest_first(people):
            chain = self._row((person,), None, row, dict.fromkeys((LEFT, RIGHT), floor))
            self._add_bracket(chain, person, row, LEFT, floor)
            is_alone = len(chain.subtree.parts) == 1 and not chain.stems
            gap = 0 if is_alone and was_alone else FAMILY_GAP
            columns[person] = subtree.attach(chain.subtree, RIGHT, gap) + chain.columns[person]
            was_alone = is_alone
        return subtree, columns

    def _children(self, family: NuclearFamily, row: int, floor: int, last: int = 0, side: int = 0) -> Subtree:
        """Centred under the parents' line at column 0. The child `last` stands beyond that side."""
        siblings, columns = self._side_by_side(set(family.children) - {last}, row, floor)
        ends = list(columns.values()) or [0.0]
        beyond = [siblings.outline[row][side == RIGHT] + side / 2] if side and columns else []
        middle = (min(ends + beyond) + max(ends + beyond)) / 2
        left, right = min(*ends, middle) - middle, max(*ends, middle) - middle
        subtree = Subtree()
        subtree.add(siblings, -middle)
        subtree.occupy(row - BAR, left - FAMILY_GAP / 2, right + FAMILY_GAP / 2)
        stops = {child: column - middle for child, column in columns.items()}
        guessed = all(self._is_guessed(self._parent_ties(family, child)) for child in family.children)
        subtree.lines.append(TreeLine(((0.0, row - 1), (0.0, row - BAR)), TieKind.PARENT, guessed))
        if right > left:
            subtree.lines.append(TreeLine(((left, row - BAR), (right, row - BAR)), TieKind.PARENT, guessed))
        subtree.lines += (self._child_line(family, child, x, x, row) for child, x in stops.items())
        return subtree

    # Upwards and outwards

    def _add_relatives(self, chain: _Row, core: Sequence[int], row: int, floors: Mapping[int, int]) -> None:
        """The siblings and ancestors of one person or a couple, each on their own side."""
        if len(core) == 2:
            sides = dict(zip((LEFT, RIGHT), core, strict=True))
        else:
            sides = {max(floors, key=floors.__getitem__): core[0]}
        for side, person in sides.items():
            self._add_bracket(chain, person, row, side, floors[side])
        above, shifts = {}, {}
        for side, person in sides.items():
            family = self._family_above(person, with_parents=True)
            if family and self._first_row - row < MOST_GENERATIONS:
                parents, bar_end = self._parents(family, person, row, side, floors[side])
                nearest = chain.subtree.clearance(parents, side) + side * FAMILY_GAP
                shifts[side] = side * max(side * nearest, side * (chain.columns[person] - bar_end))
                above[side] = family, parents, bar_end
        if len(above) == 2:
            needed = above[LEFT][1].clearance(above[RIGHT][1], RIGHT) + FAMILY_GAP
            overlap = max(0.0, needed - (shifts[RIGHT] - shifts[LEFT]))
            shifts = {side: shift + side * overlap / 2 for side, shift in shifts.items()}
        for side, (family, parents, bar_end) in above.items():
            column = chain.columns[sides[side]]
            chain.subtree.add(parents, shifts[side])
            chain.subtree.occupy(row - BAR, column - FAMILY_GAP / 2, column + FAMILY_GAP / 2)
            chain.subtree.lines.append(
                self._child_line(family, sides[side], bar_end + shifts[side], column, row)
            )

    def _parents(
        self, family: NuclearFamily, child: int, row: int, side: int, floor: int
    ) -> tuple[Subtree, float]:
        """That family without `child`, who stands on its inner side, and the inner end of its bar.

        Nothing else may hang down on the inner side, where the bar runs on to the child.
        """
        self._undrawn.remove(family)
        siblings = self._children(family, row, floor, last=child, side=-side)
        floors = {side: floor, -side: row - 1}
        # The parent with more to show stands on the outer side.
        core = sorted(family.parents, key=lambda p: side * len(self._as_parent[p]))
        chain = self._row(core, family, row - 1, floors, siblings)
        self._add_relatives(chain, core, row - 1, floors)
        bar_end = siblings.outline[row - BAR][side == LEFT] + side * FAMILY_GAP / 2
        return chain.subtree, chain.stems[family] + bar_end

    def _add_bracket(self, chain: _Row, person: int, row: int, side: int, floor: int) -> None:
        """Siblings who share no known parent with `person`. Their line reaches nobody above."""
        if not (family := self._family_above(person, with_parents=False)):
            return
        self._undrawn.remove(family)
        siblings, columns = self._side_by_side(set(family.children) - {person}, row, floor)
        shift = chain.subtree.attach(siblings, side, FAMILY_GAP)
        stops = {sibling: column + shift for sibling, column in columns.items()}
        stops[person] = chain.columns[person] + side * BRACKET_OFFSET
        y, guesses = row - BRACKET, []
        for sibling, x in stops.items():
            others = self._kinship.tied_siblings[sibling].intersection(family.children)
            ties = tuple(Tie.between(TieKind.SIBLING, sibling, other) for other in sorted(others))
            guesses.append(not any(self._ties[tie] for tie in ties))
            chain.subtree.lines.append(TreeLine(((x, y), (x, row)), TieKind.SIBLING, guesses[-1], ties))
        bar = (min(stops.values()), y), (max(stops.values()), y)
        chain.subtree.lines.append(TreeLine(bar, TieKind.SIBLING, all(guesses)))

    # Lines

    def _couple_line(self, family: NuclearFamily, chain: _Row, row: int) -> TreeLine:
        points = tuple((chain.columns[parent], row) for parent in family.parents)
        for kind in (TieKind.PARTNER, TieKind.FORMER_PARTNER):
            if (tie := Tie(kind, *family.parents)) in self._ties:
                return TreeLine(points, kind, not self._ties[tie], (tie,))
        guessed = all(self._is_guessed(self._parent_ties(family, child)) for child in family.children)
        return TreeLine(points, TieKind.PARENT, guessed)

    def _child_line(self, family: NuclearFamily, child: int, start: float, x: float, row: int) -> TreeLine:
        points = tuple(dict.fromkeys(((start, row - BAR), (x, row - BAR), (x, row))))
        ties = self._parent_ties(family, child)
        return TreeLine(points, TieKind.PARENT, self._is_guessed(ties), ties)

    def _parent_ties(self, family: NuclearFamily, child: int) -> tuple[Tie, ...]:
        return tuple(Tie(TieKind.PARENT, parent, child) for parent in family.parents)

    def _is_guessed(self, ties: Iterable[Tie]) -> bool:
        return not all(self._ties[tie] for tie in ties)
