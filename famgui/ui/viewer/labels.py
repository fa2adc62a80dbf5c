"""What a face's box and label say, and how they are drawn."""

from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen

from famgui.domain.ages import age_text
from famgui.domain.dates import PhotoDate
from famgui.domain.people import Face, FaceReason, Person
from famgui.i18n import _
from famgui.ui.grids.badges import SHADE, WHITE
from famgui.ui.grids.faces import DOUBTFUL
from famgui.ui.theme.colours import colours, faded, role_colour
from famgui.ui.theme.fonts import font
from famgui.ui.theme.icons import icon
from famgui.ui.widgets.text import role_explanation, tooltip

WIDEST_NAME = 150
TAIL_REACH = 17  # a longer tail is made thinner, so that it hides no more
PADDING, SPACE, TICK = 9.0, 6.0, 13
# Points on screen below which an unknown face is one of a crowd, and is labelled only when pointed at.
BYSTANDER = 32


@dataclass(frozen=True)
class FaceLabel:
    face: Face
    person: Person | None
    date: PhotoDate | None = None

    @property
    def is_stranger(self) -> bool:
        return self.face.stranger or self.face.reason is FaceReason.LIKE_STRANGER

    @cached_property
    def name(self) -> str:
        if self.person is None:
            return _("Stranger") if self.is_stranger else _("Who is this?")
        metrics = QFontMetricsF(font(bold=True))
        name = metrics.elidedText(self.person.label, Qt.TextElideMode.ElideRight, WIDEST_NAME)
        doubtful = not self.face.confirmed and self.face.confidence < DOUBTFUL
        return _("{name}?").format(name=name) if doubtful else name

    @property
    def role(self) -> str:
        return self.person.word_text if self.person else ""

    @property
    def lines(self) -> list[str]:
        face, person = self.face, self.person
        if person is None:
            return [_("You marked this face as a stranger") if face.stranger else face.reason.text]
        why = face.reason.text if face.confirmed else _("A guess: {reason}").format(reason=face.reason.text)
        who = " · ".join(filter(None, (person.label, age_text(person, self.date))))
        return [who, why, role_explanation(person)]

    @property
    def tooltip(self) -> str:
        return tooltip(*self.lines)

    def is_prominent(self, box: QRectF) -> bool:
        return self.person is not None or (not self.is_stranger and box.width() >= BYSTANDER)

    @cached_property
    def size(self) -> QSizeF:
        bold = QFontMetricsF(font(bold=True))
        width = 2 * PADDING + bold.horizontalAdvance(self.name) + (TICK + SPACE / 2) * self.face.confirmed
        if self.role:
            width += SPACE + QFontMetricsF(font(0.92)).horizontalAdvance(self.role)
        return QSizeF(width, bold.height() + 8)

    @property
    def _colour(self) -> QColor:
        """Light enough to show on a photo, in either theme."""
        if self.person is None or self.person.role is None:
            return WHITE
        colour = role_colour(self.person.role)
        return QColor.fromHslF(colour.hslHueF(), colour.hslSaturationF(), max(colour.lightnessF(), 0.62))

    def paint_box(self, painter: QPainter, box: QRectF, lit: bool) -> None:
        if lit or self.is_prominent(box):
            paint_frame(painter, box, self._colour, 3 if lit else 2, dashed=not self.face.confirmed)
        else:
            paint_frame(painter, box, faded(WHITE, 0.6), 1, dashed=False)

    def paint(self, painter: QPainter, area: QRectF, box: QRectF, lit: bool) -> None:
        painter.setPen(QPen(colours.accent, 2) if lit else QPen(faded(SHADE, 0.3), 1))
        painter.setBrush(colours.raised)
        painter.drawPath(_bubble(area, box))
        words = area.adjusted(PADDING, 0, 0, 0)
        if self.face.confirmed:
            tick = QRectF(words.left() - 1, words.center().y() - TICK / 2, TICK, TICK)
            icon("check-bold", colours.good).paint(painter, tick.toRect())
            words.setLeft(words.left() + TICK + SPACE / 2)
        painter.setFont(font(bold=True))
        painter.setPen(colours.text if self.person else colours.muted)
        painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, self.name)
        if self.person and self.role:
            painter.setFont(font(0.92))
            painter.setPen(role_colour(self.person.role))
            right = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
            painter.drawText(words.adjusted(0, 0, -PADDING, 0), right, self.role)


def paint_frame(painter: QPainter, box: QRectF, colour: QColor, width: float, dashed: bool) -> None:
    """Over a dark outline, so that it shows against snow as well as night."""
    radius = min(10.0, box.width() / 6)
    line = QPen(colour, width)
    if dashed:
        line.setDashPattern([6 / width, 6 / width])
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in (QPen(faded(SHADE, 0.3), width + 2), line):
        painter.setPen(pen)
        painter.drawRoundedRect(box, radius, radius)


def _bubble(area: QRectF, box: QRectF) -> QPainterPath:
    """A pill with a tail that points at its face, since in a group it may lie as near to another."""
    radius = area.height() / 2
    root = QPointF(min(max(box.center().x(), area.left() + radius), area.right() - radius), area.center().y())
    tip = QPointF(min(max(root.x(), box.left()), box.right()), min(max(root.y(), box.top()), box.bottom()))
    across = QLineF(root, tip).normalVector()
    across.setLength(radius * min(1, TAIL_REACH / max(1, QLineF(root, tip).length())))
    pill, tail = QPainterPath(), QPainterPath()
    pill.addRoundedRect(area, radius, radius)
    tail.addPolygon([across.p2(), tip, root * 2 - across.p2(), across.p2()])
    return pill.united(tail)
