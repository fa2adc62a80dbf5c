"""Rigid pieces of a tree drawing, which are pushed together until their outlines touch."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from famgui.domain.tree import TreeLine, TreeNode

LEFT, RIGHT = -1, 1


@dataclass(eq=False)
class Subtree:
    nodes: list[TreeNode] = field(default_factory=list)
    lines: list[TreeLine] = field(default_factory=list)
    parts: list[tuple[float, "Subtree"]] = field(default_factory=list)  # each with its shift to the right
    outline: dict[float, tuple[float, float]] = field(default_factory=dict)  # y: leftmost and rightmost x

    def occupy(self, y: float, left: float, right: float) -> None:
        low, high = self.outline.get(y, (left, right))
        self.outline[y] = min(low, left), max(high, right)

    def add(self, part: "Subtree", shift: float) -> None:
        self.parts.append((shift, part))
        for y, (left, right) in part.outline.items():
            self.occupy(y, left + shift, right + shift)

    def clearance(self, part: "Subtree", side: int) -> float:
        """The shift that puts `part` just on that side. Infinitely far the other way if they share no y."""
        shared = [(self.outline[y], theirs) for y, theirs in part.outline.items() if y in self.outline]
        if side == RIGHT:
            return max((ours[1] - theirs[0] for ours, theirs in shared), default=-math.inf)
        return min((ours[0] - theirs[1] for ours, theirs in shared), default=math.inf)

    def attach(self, part: "Subtree", side: int, gap: float = 0.0) -> float:
        """Adds `part` on that side, and returns its shift."""
        shift = self.clearance(part, side) + side * gap
        shift = shift if math.isfinite(shift) else 0.0
        self.add(part, shift)
        return shift

    def span(self) -> tuple[float, float]:
        lefts, rights = zip(*self.outline.values(), strict=True)
        return min(lefts), max(rights)

    def contents(self, right: float, down: float) -> Iterator[TreeNode | TreeLine]:
        """Everything in the subtree and its parts, moved that far."""
        waiting = [(right, self)]
        while waiting:
            shift, subtree = waiting.pop()
            for person, x, y in subtree.nodes:
                yield TreeNode(person, x + shift, y + down)
            for points, kind, guessed, ties in subtree.lines:
                yield TreeLine(tuple((x + shift, y + down) for x, y in points), kind, guessed, ties)
            waiting += ((shift + further, part) for further, part in reversed(subtree.parts))
