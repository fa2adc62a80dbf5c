"""Paints a family tree. The scene is measured in pixels at full size."""

from collections.abc import Mapping
from copy import copy
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from famgui.domain.people import Person
from famgui.domain.roles import TieKind
from famgui.domain.tree import CARD_HEIGHT, CARD_WIDTH, Tree
from famgui.i18n import _
from famgui.ui.theme.colours import colours, faded, role_colour
from famgui.ui.theme.fonts import font
from famgui.ui.theme.icons import icon
from famgui.ui.widgets.portraits import SMOOTH, inset
from famgui.ui.widgets.saving import PortraitPainter

COLUMN, ROW = 148, 216
WIDTH, HEIGHT = CARD_WIDTH * COLUMN, CARD_HEIGHT * ROW
PORTRAIT, PADDING, RADIUS, BADGE = 80, 9, 14, 22
FAR, DISTANT = 0.42, 0.2  # scales below which cards lose their words, and then their portraits
SMALLEST_TEXT = 0.55
_WRAPPED = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap


def years_text(person: Person) -> str:
    """Only what the user or their genealogy stated."""
    born, died = (date[:4] if date else "" for date in (person.birth_given, person.death_given))
    if born and died:
        return f"{born}–{died}"
    return (_("born {year}") if born else _("died {year}") if died else "").format(year=born or died)


class TreeDrawing:
    """Cards are known by their index in the tree's nodes. It can be built on any thread."""

    def __init__(self, tree: Tree, labels: Mapping[int, str]) -> None:
        self.tree, self.labels = tree, labels
        self.centres = np.array([complex(x * COLUMN, y * ROW) for _person, x, y in tree.nodes], complex)
        self.cards_of: dict[int, list[int]] = {}
        for card, node in enumerate(tree.nodes):
            self.cards_of.setdefault(node.person, []).append(card)
        self._areas = [
            QRectF(at.real - WIDTH / 2, at.imag - HEIGHT / 2, WIDTH, HEIGHT) for at in self.centres
        ]
        strokes = [
            (line, (x1 * COLUMN, y1 * ROW, x2 * COLUMN, y2 * ROW))
            for line in tree.lines
            for (x1, y1), (x2, y2) in zip(line.points, line.points[1:], strict=False)
        ]
        self._strokes = [(line, QLineF(*ends)) for line, ends in strokes]
        self._stroke_ends = np.array([ends for _line, ends in strokes]).reshape(-1, 2, 2)

    def updated(self, tree: Tree, labels: Mapping[int, str]) -> "TreeDrawing":
        """Shares this one's shapes if no card or line has moved."""
        if (tree.nodes, tree.lines) != (self.tree.nodes, self.tree.lines):
            return TreeDrawing(tree, labels)
        drawing = copy(self)
        drawing.tree, drawing.labels = tree, labels
        return drawing

    def person(self, card: int) -> Person:
        return self.tree.people[self.tree.nodes[card].person]

    def area(self, card: int) -> QRectF:
        return self._areas[card]

    def bounds(self) -> QRectF:
        if not len(self.centres):
            return QRectF(0, 0, COLUMN, ROW)
        x, y = self.centres.real, self.centres.imag
        return QRectF(x.min() - COLUMN / 2, y.min() - ROW / 2, np.ptp(x) + COLUMN, np.ptp(y) + ROW)

    def cards_in(self, area: QRectF) -> list[int]:
        offsets = self.centres - complex(area.center().x(), area.center().y())
        across, down = abs(offsets.real) <= (area.width() + WIDTH) / 2, abs(offsets.imag)
        return np.flatnonzero(across & (down <= (area.height() + HEIGHT) / 2)).tolist()

    def badge_area(self, card: int) -> QRectF | None:
        """The mark on the card of someone who has another."""
        area = self._areas[card]
        repeated = len(self.cards_of[self.tree.nodes[card].person]) > 1
        return QRectF(area.right() - BADGE - 5, area.top() + 5, BADGE, BADGE) if repeated else None

    def paint(
        self,
        painter: QPainter,
        window: QRectF,
        scale: float,
        portrait: PortraitPainter,
        marked: Mapping[int, float],
    ) -> None:
        """`window` is the part of the scene in view. `marked` gives people an outline of that strength."""
        painter.fillRect(window, colours.window)
        cards = self.cards_in(window)
        painter.setRenderHints(SMOOTH, scale >= DISTANT)
        self._paint_lines(
            painter, window, scale, {person for person, strength in marked.items() if strength == 1}
        )
        if scale < DISTANT:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colours.muted)
            painter.drawRects([self._areas[card] for card in cards])
            for card in (card for person in marked for card in self.cards_of.get(person, ())):
                painter.fillRect(inset(self._areas[card], -3 / scale), colours.accent)
            return
        for card in cards:
            self.paint_card(painter, card, scale, portrait, marked.get(self.tree.nodes[card].person, 0))

    def _paint_lines(self, painter: QPainter, window: QRectF, scale: float, chosen: set[int]) -> None:
        low, high = self._stroke_ends.min(axis=1), self._stroke_ends.max(axis=1)
        corners = np.array(window.getCoords()).reshape(2, 2)
        batches: dict[tuple[bool, bool], list[QLineF]] = {}
        for index in np.flatnonzero(((low <= corners[1]) & (high >= corners[0])).all(axis=1)).tolist():
            line, stroke = self._strokes[index]
            is_theirs = bool(chosen) and any(not chosen.isdisjoint(tie[1:]) for tie in line.ties)
            batches.setdefault((is_theirs, line.guessed and scale >= DISTANT), []).append(stroke)
            if line.kind is TieKind.FORMER_PARTNER and scale >= DISTANT:
                batches.setdefault((is_theirs, False), []).extend(_slashes(stroke))
        for (is_theirs, dashed), strokes in sorted(batches.items()):
            pen = QPen(
                colours.accent if is_theirs else colours.muted, max(2.4 if is_theirs else 1.6, 1 / scale)
            )
            if dashed:
                pen.setDashPattern([3, 3])
                pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            painter.setPen(pen)
            painter.drawLines(strokes)

    def paint_card(
        self, painter: QPainter, card: int, scale: float, portrait: PortraitPainter, marked: float = 0
    ) -> None:
        area, person = self._areas[card], self.person(card)
        painter.setPen(QPen(faded(colours.accent, marked), 2.5) if marked else QPen(colours.border, 1))
        painter.setBrush(colours.raised if person.cover else colours.panel)
        painter.drawRoundedRect(area, RADIUS, RADIUS)
        side = PORTRAIT if scale >= FAR else WIDTH - 2 * PADDING
        top = area.top() + PADDING if scale >= FAR else area.center().y() - side / 2
        portrait(painter, QRectF(area.center().x() - side / 2, top, side, side), person)
        if scale < FAR:
            return
        if badge := self.badge_area(card):
            icon("link-variant", colours.accent).paint(painter, inset(badge, 2).toRect())
        words = area.adjusted(5, PADDING + PORTRAIT + 4, -5, -6)
        lines = [
            (person.label, 1.22, bool(person.name), colours.text if person.name else colours.muted),
            (self.labels.get(person.id, ""), 1.08, False, role_colour(person.role)),
            (years_text(person), 0.92, False, colours.muted),
        ]
        lines = [line for line in lines if line[0]]
        shrink, heights = _fitted(tuple(line[:3] for line in lines), words.width(), words.height())
        painter.save()
        painter.translate(words.topLeft())
        painter.scale(shrink, shrink)
        top = 0.0
        for (text, size, bold, colour), height in zip(lines, heights, strict=True):
            painter.setFont(font(size, bold))
            painter.setPen(colour)
            room = min(height + 1, max(0, words.height() / shrink - top))
            painter.drawText(QRectF(0, top, words.width() / shrink, room), _WRAPPED, text)
            top += height
        painter.restore()


@lru_cache(maxsize=1024)
def _fitted(
    lines: tuple[tuple[str, float, bool], ...], width: float, height: float
) -> tuple[float, list[float]]:
    """The scale at which these texts fit whole, wrapped, and the height that each then has before scaling."""
    shrink = 1.0
    while True:
        room = QRectF(0, 0, width / shrink, height / shrink)
        boxes = [
            QFontMetricsF(font(size, bold)).boundingRect(room, _WRAPPED, text) for text, size, bold in lines
        ]
        fits = sum(box.height() for box in boxes) <= room.height()
        if shrink <= SMALLEST_TEXT or (fits and all(box.width() <= room.width() for box in boxes)):
            return shrink, [box.height() for box in boxes]
        shrink *= 0.95


def _slashes(stroke: QLineF) -> list[QLineF]:
    """The usual mark of a couple who have parted, beside the left card."""
    start = QPointF(min(stroke.x1(), stroke.x2()) + WIDTH / 2 + 9, stroke.y1())
    return [QLineF(-3, 7, 3, -7).translated(start + QPointF(offset, 0)) for offset in (0, 6)]
