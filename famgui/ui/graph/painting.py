"""Draws a scene, alike on the screen and in an exported picture. Text keeps its size at every zoom."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPainterPath, QPen

from famgui.domain.roles import GENERATION
from famgui.domain.social import Circle
from famgui.i18n import _
from famgui.ui.graph.curves import Curve
from famgui.ui.graph.names import FreeSpace, Words, around, hanging_from, paint_label, size_of
from famgui.ui.graph.scene import CIRCLE_MARGIN, GraphNode, Link, Scene
from famgui.ui.theme.colours import colours, faded, role_colour
from famgui.ui.theme.fonts import font
from famgui.ui.widgets.portraits import SMOOTH, inset
from famgui.ui.widgets.saving import PortraitPainter, Poster
from famgui.ui.widgets.zooming import Viewpoint

# From afar no name has room, so portraits grow instead: most at the scale FAR, and not at all from NEAR.
MOST_EXTRA_WIDTH, FAR, NEAR = 0.6, 18, 28
SMALLEST_RINGED = 30  # pixels; round a smaller portrait a dashed ring is only noise
ROOMY = 52  # the scale from which every name fits
WIDEST_NAME = 190
POSTER_SCALE = 84
DIMMED = 0.28


def extra_width(view: Viewpoint) -> float:
    return MOST_EXTRA_WIDTH * min(max((NEAR - view.scale) / (NEAR - FAR), 0), 1)


@dataclass
class Drawing:
    scene: Scene
    captions: Mapping[int, str]
    chosen: tuple[int, ...] = ()
    hovered: tuple[int, ...] = ()
    dragged: int | None = None
    target: int | None = None  # whom the dragged person would land on
    target_circle: Circle | None = None  # or else which circle they would join
    is_poster: bool = False  # names are never cut short or left out

    def paint(self, painter: QPainter, view: Viewpoint, window: QRectF, portrait: PortraitPainter) -> None:
        painter.setRenderHints(SMOOTH)
        painter.fillRect(window, colours.window)
        links = self.scene.curves(self.chosen)
        lit = self._undimmed(links)
        areas = {id_: _area(view, node) for id_, node in self.scene.nodes.items()}
        areas = {id_: area for id_, area in areas.items() if inset(area, -WIDEST_NAME / 2).intersects(window)}
        titles = list(self._paint_circles(painter, view))
        self._paint_links(painter, view, links)
        for person in sorted(areas, key=lambda person: person == self.dragged):
            self._paint_node(painter, self.scene.nodes[person], areas[person], person in lit, portrait)
        self._paint_names(painter, view, areas, lit, titles)
        pointed = self.dragged if self.target_circle else self.target
        if pointed is not None and pointed in areas:
            text = _("Drop to move to this circle") if self.target_circle else _("Drop to relate or merge")
            hint = [Words(text, font(0.95, bold=True), colours.on_accent)]
            top = QPointF(areas[pointed].center().x(), areas[pointed].top() - 36)
            paint_label(painter, hint, inset(hanging_from(top, size_of(hint)), -4), colours.accent)

    def _undimmed(self, links: Iterable[Link]) -> set[int]:
        """Choosing someone in the graph dims all who have no line to them."""
        present = {id_ for id_, node in self.scene.nodes.items() if not node.absent}
        if not self.chosen or self.dragged is not None:
            return present
        return set(self.chosen).union(*(link.people for link in links if _is_chosen(self.chosen, link)))

    def _paint_circles(self, painter: QPainter, view: Viewpoint) -> Iterator[tuple[Words, QPointF]]:
        """A soft shape behind each circle. Yields the titles, with the top middle of each."""
        for circle in self.scene.circles:
            # A dragged portrait does not pull the shape along, or it could never leave or enter one.
            hull = self.scene.outline([who for who in circle.people if who != self.dragged] or circle.people)
            shape = QPainterPath()
            shape.addPolygon([QPointF(at.real, at.imag) for at in (view.origin + view.scale * hull).tolist()])
            shape.closeSubpath()
            for node in self.scene.outsiders(circle, hull):
                if node.person.id != self.dragged:
                    hole = QPainterPath()
                    hole.addEllipse(inset(_area(view, node), -CIRCLE_MARGIN * view.scale))
                    shape -= hole
            is_aimed_at = circle == self.target_circle
            painter.fillPath(shape, faded(colours.accent, 0.17) if is_aimed_at else colours.panel)
            painter.strokePath(shape, QPen(colours.accent if is_aimed_at else colours.border))
            if circle.title:
                words = Words(circle.title, font(0.85, bold=True), colours.muted).elided(2 * WIDEST_NAME)
                top = view.to_screen(complex(hull[hull.imag.argmin()]))
                yield words, top - QPointF(0, 0.75 * QFontMetricsF(words.font).height())

    def _paint_links(self, painter: QPainter, view: Viewpoint, links: Mapping[Link, Curve]) -> None:
        heaviest = max((link.weight for link in links), default=0) or 1
        circle_of = {person: n for n, circle in enumerate(self.scene.circles) for person in circle.people}
        boldness = min(max(view.scale / 60, 0.45), 1.2)
        # The more lines there are, the fainter each is, so that together they look as dark.
        strength = DIMMED / 2 if self.chosen else min(0.42, 2.6 / math.sqrt(len(links) + 1))
        for link in sorted(
            links, key=lambda link: _is_chosen(self.chosen, link) or link.people == self.hovered
        ):
            marked = _is_chosen(self.chosen, link) or link.people == self.hovered
            if link.weight:
                within = len({circle_of.get(person) for person in link.people}) == 1
                grey = faded(colours.muted, strength * (1.15 if within else 0.65))
                colour = faded(colours.accent, 0.6) if marked else grey
                pen = QPen(colour, max(1.0, boldness * (0.8 + 9 * (link.weight / heaviest) ** 0.6)))
            else:
                colour = colours.accent if marked else faded(colours.text, DIMMED if self.chosen else 0.75)
                pen = QPen(colour, max(1.2, 1.6 * boldness))
            painter.setPen(pen)
            for first, control, last in links[link].pieces():
                if links[link].bend:
                    path = QPainterPath(view.to_screen(first))
                    path.quadTo(view.to_screen(control), view.to_screen(last))
                    painter.strokePath(path, pen)
                else:
                    painter.drawLine(view.to_screen(first), view.to_screen(last))

    def _paint_node(
        self, painter: QPainter, node: GraphNode, area: QRectF, lit: bool, portrait: PortraitPainter
    ) -> None:
        person = node.person.id
        marked = person in self.chosen or person == self.target
        painter.setBrush(colours.window)
        if marked or (person,) == self.hovered:
            painter.setPen(QPen(colours.accent if marked else faded(colours.accent, 0.5), 2.5))
            painter.drawEllipse(inset(area, -7 if person == self.target else -4))
        elif area.width() >= SMALLEST_RINGED or not lit:  # a backing, which keeps the lines out
            painter.setPen(Qt.PenStyle.NoPen)
            painter.drawEllipse(inset(area, -1.5))
        painter.setOpacity(0.8 if person == self.dragged else 1.0 if lit else DIMMED)
        role, ringed = node.person.role, area.width() >= SMALLEST_RINGED
        portrait(painter, area, node.person)
        if role and not ringed:
            painter.setPen(QPen(faded(role_colour(role), 0.6 if node.person.role_is_guess else 1), 1.2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(area)
        painter.setOpacity(1.0)

    def _paint_names(
        self,
        painter: QPainter,
        view: Viewpoint,
        areas: Mapping[int, QRectF],
        lit: set[int],
        titles: list[tuple[Words, QPointF]],
    ) -> None:
        """Each in the fullest form that has room. Those pointed at are always named, and all in a poster."""
        space = FreeSpace(list(areas.values()))
        for words, top in titles:  # first, as a name has other places to go
            if space.fits(box := hanging_from(top, size_of([words]))):
                space.take(box)
                paint_label(painter, [words], box, faded(colours.window, 0.85))
        pointed = {*self.chosen, *self.hovered}
        backing = faded(colours.panel if self.scene.circles else colours.window, 0.85)
        worthy = (person for person in lit if self._is_worth_naming(person, view.scale))
        wanted = {*worthy, *pointed, *(areas if self.is_poster else ())} - {self.dragged}
        for person in sorted(filter(wanted.__contains__, areas), key=lambda id_: id_ not in pointed):
            gap = 7 if person in pointed else 3
            options = (
                (lines, box)
                for lines in self._forms(person, view.scale)
                for box in around(areas[person], size_of(lines), gap)
            )
            fullest = next(options)
            found = next((option for option in chain([fullest], options) if space.fits(option[1])), None)
            if found := found or (fullest if person in pointed or self.is_poster else None):
                space.take(found[1])
                paint_label(painter, *found, backing)

    def _is_worth_naming(self, person: int, scale: float) -> bool:
        """Outside the family a label such as "Person 48" says little, so it waits for plenty of room."""
        who = self.scene.nodes[person].person
        return scale >= ((FAR + NEAR) / 2 if who.name or who.role in GENERATION else ROOMY)

    def _forms(self, id_: int, scale: float) -> Iterator[list[Words]]:
        """The name with its caption, the name alone, and then on the screen its first word."""
        person, size = self.scene.nodes[id_].person, 1.0 if scale >= ROOMY else 0.88
        colour = colours.text if person.name else colours.muted
        name = Words(person.label, font(size, bold=bool(person.name)), colour)
        name = name if self.is_poster else name.elided(WIDEST_NAME)
        if caption := self.captions.get(id_):
            yield [name, Words(caption, font(0.88 * size), role_colour(person.role))]
        yield [name]
        if not self.is_poster and person.name and " " in person.name:
            yield [name._replace(text=person.name.split()[0])]


def _area(view: Viewpoint, node: GraphNode) -> QRectF:
    side = (node.width + extra_width(view)) * view.scale
    return QRectF(-side / 2, -side / 2, side, side).translated(view.to_screen(node.point))


def _is_chosen(chosen: tuple[int, ...], link: Link) -> bool:
    return bool(chosen) and all(person in link.people for person in chosen)


def poster(scene: Scene, captions: Mapping[int, str]) -> Poster:
    """With a border that has room for the longest name."""
    people = [node.person for node in scene.nodes.values()]
    longest = max(QFontMetricsF(font(bold=True)).horizontalAdvance(person.label) for person in people)
    low, high = (corner * POSTER_SCALE for corner in scene.corners(scene.nodes))
    border = complex(max(longest + 16, POSTER_SCALE), POSTER_SCALE)
    extent = high - low + 2 * border
    window = QRectF(0, 0, round(extent.real), round(extent.imag))
    drawing, view = Drawing(scene, captions, is_poster=True), Viewpoint(POSTER_SCALE, border - low)
    return Poster(
        _("Graph"),
        window.size().toSize(),
        people,
        lambda painter, portrait: drawing.paint(painter, view, window, portrait),
    )
