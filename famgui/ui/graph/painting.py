"""Draws a scene, alike on the screen and in an exported picture. Text keeps its size at every zoom."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from famgui.domain.people import Person
from famgui.domain.roles import GENERATION
from famgui.i18n import _
from famgui.ui.graph.scene import CIRCLE_MARGIN, COLUMN, GraphNode, Link, Scene
from famgui.ui.theme.colours import colours, faded, role_colour
from famgui.ui.theme.fonts import font
from famgui.ui.widgets.portraits import SMOOTH, inset

# From afar no name has room, so the portraits swell to take it: by this much of a width, at these scales.
SWELL, FAR, NEAR = 0.6, 18, 28
SMALLEST_RINGED = 30  # pixels; round a smaller portrait a dashed ring is only noise
ROOMY = 52  # the scale from which every name fits
WIDEST_NAME = 150
DIMMED = 0.28
_COMPASS = np.exp(2j * np.pi * np.arange(48) / 48)

PortraitPainter = Callable[[QPainter, QRectF, Person], None]


class Viewpoint(NamedTuple):
    scale: float = 1.0  # pixels a portrait width
    origin: complex = 0j  # where the scene's zero is on the screen

    @property
    def swell(self) -> float:
        return SWELL * min(max((NEAR - self.scale) / (NEAR - FAR), 0), 1)

    def to_screen(self, point: complex) -> QPointF:
        point = self.origin + self.scale * point
        return QPointF(point.real, point.imag)

    def to_scene(self, point: QPointF) -> complex:
        return (complex(point.x(), point.y()) - self.origin) / self.scale

    def area(self, node: GraphNode) -> QRectF:
        side = (node.width + self.swell) * self.scale
        return QRectF(-side / 2, -side / 2, side, side).translated(self.to_screen(node.place))


class _Words(NamedTuple):
    text: str
    font: QFont
    colour: QColor


@dataclass
class Drawing:
    scene: Scene
    view: Viewpoint
    captions: Mapping[int, str]
    chosen: tuple[int, ...] = ()
    hovered: tuple[int, ...] = ()
    dragged: int | None = None
    target: int | None = None  # whom the dragged person would be merged into

    def paint(self, painter: QPainter, window: QRectF, portrait: PortraitPainter) -> None:
        painter.setRenderHints(SMOOTH)
        painter.fillRect(window, colours.window)
        links = self.scene.links_for(self.chosen)
        lit = self._lit(links)
        areas = {id_: self.view.area(node) for id_, node in self.scene.nodes.items()}
        areas = {id_: area for id_, area in areas.items() if inset(area, -WIDEST_NAME / 2).intersects(window)}
        titles = list(self._paint_circles(painter))
        self._paint_links(painter, links)
        for person in sorted(areas, key=lambda person: person == self.dragged):
            self._paint_node(painter, self.scene.nodes[person], areas[person], person in lit, portrait)
        self._paint_names(painter, areas, lit, titles)
        if self.target in areas:
            words = _Words(_("Drop to merge"), font(0.95, bold=True), colours.on_accent)
            box = _box(words, QPointF(areas[self.target].center().x(), areas[self.target].top() - 36))
            _paint_words(painter, words, inset(box, -4), colours.accent)

    def _lit(self, links: list[Link]) -> set[int]:
        """Choosing someone in the graph dims all who have no line to them."""
        present = {id_ for id_, node in self.scene.nodes.items() if not node.absent}
        if not self.chosen or self.scene.is_tree or self.dragged is not None:
            return present
        return set(self.chosen).union(*(link.people for link in links if _marks(self.chosen, link)))

    def _paint_circles(self, painter: QPainter) -> Iterator[tuple[_Words, QPointF]]:
        """A soft shape behind each circle. Yields the titles, with the top middle of each."""
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colours.panel)
        for circle in self.scene.circles:
            nodes = [self.scene.nodes[person] for person in circle.people]
            places = np.array([node.place for node in nodes])
            rims = places[:, None] + np.outer([node.width / 2 + CIRCLE_MARGIN for node in nodes], _COMPASS)
            # The outermost point in each direction: together they are the convex hull.
            hull = rims[(rims / _COMPASS).real.argmax(axis=0), np.arange(len(_COMPASS))]
            painter.drawPolygon([self.view.to_screen(point) for point in hull.tolist()])
            if circle.title:
                words = _elided(_Words(circle.title, font(0.85, bold=True), colours.muted), WIDEST_NAME)
                top = self.view.to_screen(complex(hull[hull.imag.argmin()]))
                yield words, top - QPointF(0, 0.75 * QFontMetricsF(words.font).height())

    def _paint_links(self, painter: QPainter, links: list[Link]) -> None:
        heaviest = max((link.weight for link in links), default=0) or 1
        circle_of = {person: n for n, circle in enumerate(self.scene.circles) for person in circle.people}
        boldness = min(max(self.view.scale / 60, 0.45), 1.2)
        # Many lines, each fainter, make the same grey as a few.
        strength = DIMMED / 2 if self.chosen else min(0.42, 2.6 / math.sqrt(len(links) + 1))
        for link in sorted(links, key=lambda link: _marks(self.chosen, link) or link.people == self.hovered):
            marked = _marks(self.chosen, link) or link.people == self.hovered
            if self.scene.is_tree:
                pen = QPen(colours.accent if marked else colours.muted, 2.0 if marked else 1.4)
            else:
                # A line between circles passes behind people whom it has nothing to do with.
                within = len({circle_of.get(person) for person in link.people}) == 1
                grey = faded(colours.muted, strength * (1.15 if within else 0.65))
                colour = faded(colours.accent, 0.6) if marked else grey
                pen = QPen(colour, max(1.0, boldness * (0.8 + 9 * (link.weight / heaviest) ** 0.6)))
            if link.guessed or not (link.weight or self.scene.is_tree):
                pen.setDashPattern([3, 3])
            pen.setCapStyle(Qt.PenCapStyle.FlatCap if link.guessed else Qt.PenCapStyle.SquareCap)
            painter.setPen(pen)
            # Segment by segment, so that dashes fall alike where the routes of siblings coincide.
            for start, end in pairwise(self.scene.route(link)):
                painter.drawLine(self.view.to_screen(start), self.view.to_screen(end))

    def _paint_node(
        self, painter: QPainter, node: GraphNode, area: QRectF, lit: bool, portrait: PortraitPainter
    ) -> None:
        person = node.person.id
        marked = person in self.chosen or person == self.target
        painter.setBrush(colours.window)
        if marked or (person,) == self.hovered:
            painter.setPen(QPen(colours.accent if marked else faded(colours.accent, 0.5), 2.5))
            painter.drawEllipse(inset(area, -7 if person == self.target else -4))
        else:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.drawEllipse(inset(area, -1.5))
        painter.setOpacity(0.8 if person == self.dragged else 1.0 if lit else DIMMED)
        role, ringed = node.person.role, area.width() >= SMALLEST_RINGED
        portrait(painter, area, node.person if ringed else replace(node.person, role=None))
        if role and not ringed:
            painter.setPen(QPen(faded(role_colour(role), 1 if node.person.role_confirmed else 0.6), 1.2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(area)
        painter.setOpacity(1.0)

    def _paint_names(
        self,
        painter: QPainter,
        areas: Mapping[int, QRectF],
        lit: set[int],
        titles: list[tuple[_Words, QPointF]],
    ) -> None:
        """Each name that has room, then each role that still has. Those pointed at are always named."""
        room = _Room([inset(area, area.width() / 10) for area in areas.values()])
        pointed = {*self.chosen, *self.hovered}
        backing = (
            colours.window
            if self.scene.is_tree
            else faded(colours.panel if self.scene.circles else colours.window, 0.82)
        )
        for words, top in titles:
            if room.take(box := _box(words, top)):
                _paint_words(painter, words, box, faded(colours.window, 0.82))
        wanted = {*filter(self._is_worth_naming, lit), *pointed} - {self.dragged}
        named = {}
        for person in sorted(filter(wanted.__contains__, areas), key=lambda id_: id_ not in pointed):
            words, area = self._name(self.scene.nodes[person].person), areas[person]
            box = _box(words, QPointF(area.center().x(), area.bottom() + (6 if person in pointed else 2)))
            if room.take(box) or person in pointed:
                _paint_words(painter, words, box, backing)
                named[person] = QPointF(box.center().x(), box.bottom())
        for person, top in named.items():
            colour = role_colour(self.scene.nodes[person].person.role)
            words = _Words(self.captions.get(person, ""), font(0.88 * self._text_size), colour)
            if words.text and room.take(box := _box(words, top)):
                _paint_words(painter, words, box, backing)

    def _is_worth_naming(self, person: int) -> bool:
        """Outside the family a label such as "Person 48" says little, so it waits for plenty of room."""
        who = self.scene.nodes[person].person
        return self.view.scale >= ((FAR + NEAR) / 2 if who.name or who.role in GENERATION else ROOMY)

    @property
    def _text_size(self) -> float:
        return 1.0 if self.view.scale >= ROOMY else 0.88

    def _name(self, person: Person) -> _Words:
        widest = min(WIDEST_NAME, max(60.0, COLUMN * self.view.scale - 14))
        face = font(self._text_size, bold=bool(person.name))
        return _elided(_Words(person.label, face, colours.text if person.name else colours.muted), widest)


class _Room:
    """The parts of the picture that are taken."""

    def __init__(self, taken: list[QRectF]) -> None:
        self._taken = np.array([box.getCoords() for box in taken]).reshape(-1, 4)

    def take(self, box: QRectF) -> bool:
        left, top, right, bottom = self._taken.T
        if ((left < box.right()) & (right > box.left()) & (top < box.bottom()) & (bottom > box.top())).any():
            return False
        self._taken = np.vstack([self._taken, np.array(box.getCoords())])
        return True


def _marks(chosen: tuple[int, ...], link: Link) -> bool:
    return bool(chosen) and all(person in link.people for person in chosen)


def _elided(words: _Words, width: float) -> _Words:
    return words._replace(
        text=QFontMetricsF(words.font).elidedText(words.text, Qt.TextElideMode.ElideRight, width)
    )


def _box(words: _Words, top_middle: QPointF) -> QRectF:
    metrics = QFontMetricsF(words.font)
    width = metrics.horizontalAdvance(words.text) + 8
    return QRectF(top_middle.x() - width / 2, top_middle.y(), width, metrics.height())


def _paint_words(painter: QPainter, words: _Words, box: QRectF, backing: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(backing)
    painter.drawRoundedRect(box, 5, 5)
    painter.setFont(words.font)
    painter.setPen(words.colour)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, words.text)
