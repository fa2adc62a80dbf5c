"""The strip under a video that shows who appears when: a lane a person, and a bar a track."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, cast

from PySide6.QtCore import QEvent, QLineF, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QToolTip, QWidget

from famgui.domain.people import Face, Person
from famgui.domain.video import SAMPLE_REACH, clock_text
from famgui.i18n import _
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours, faded, role_colour
from famgui.ui.viewer.labels import FaceLabel
from famgui.ui.widgets.portraits import SMOOTH, paint_portrait
from famgui.ui.widgets.text import paint_text, person_tooltip, tooltip

FEWEST_LANES, LANES_SHARE = 3, 0.18  # of the window's height
LANE_HEIGHT, PORTRAIT_SIDE, BAR_HEIGHT, NARROWEST_BAR = 24, 22, 10, 4
NAMES_WIDTH, RIGHT_MARGIN = 176, 48  # the slider above keeps to the same
GUESS_OPACITY = 0.55


class Lane(NamedTuple):
    person: Person | None
    title: str
    labels: list[FaceLabel]


def _seconds_seen(labels: Sequence[FaceLabel]) -> float:
    return sum((label.face.end or 0) - (label.face.start or 0) + 2 * SAMPLE_REACH for label in labels)


def lanes_of(labels: Sequence[FaceLabel], most: int) -> list[Lane]:
    """The named, then those seen longest, get their own lane, in order of appearance. Strangers get none."""
    tracks: dict[Person | None, list[FaceLabel]] = defaultdict(list)
    for label in sorted(labels, key=lambda label: label.face.start or 0):
        if not label.is_stranger:
            tracks[label.person].append(label)
    people = sorted(
        filter(None, tracks), key=lambda person: (not person.name, -_seconds_seen(tracks[person]))
    )
    chosen = people[: most - (len(tracks) > most)]
    lanes = [Lane(person, person.label, own) for person, own in tracks.items() if person and person in chosen]
    if rest := [label for person, own in tracks.items() if person not in chosen for label in own]:
        lanes.append(Lane(None, _("Others") if len(people) > len(chosen) else _("Who is this?"), rest))
    return lanes


class Appearances(QWidget):
    track_chosen = Signal(object)  # a FaceLabel
    menu_wanted = Signal(object, QPoint)
    person_chosen = Signal(int)
    sought = Signal(float)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.lanes: list[Lane] = []
        self._seconds, self._time = 1.0, 0.0
        self._chosen: int | None = None
        self._bars = QPixmap()  # a tape has thousands, too many to draw for every frame
        self._bars_key: object = None
        self.setAccessibleName(_("Who appears when"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def describe(self, labels: Sequence[FaceLabel], seconds: float) -> None:
        most = max(FEWEST_LANES, int(self.window().height() * LANES_SHARE / LANE_HEIGHT))
        self.lanes, self._seconds, self._bars_key = lanes_of(labels, most), seconds, None
        self.setFixedHeight(LANE_HEIGHT * len(self.lanes))
        starts = ((lane.title, clock_text(lane.labels[0].face.start or 0)) for lane in self.lanes)
        self.setAccessibleDescription(", ".join(map(" ".join, starts)))
        self.update()

    def point_at(self, time: float, face: int | None) -> None:
        if (round(self._x_of(time)), face) != (round(self._x_of(self._time)), self._chosen):
            self.update()
        self._time, self._chosen = time, face

    def bar_of(self, face: Face, lane: int) -> QRectF:
        left, right = self._x_of((face.start or 0) - SAMPLE_REACH), self._x_of((face.end or 0) + SAMPLE_REACH)
        top = LANE_HEIGHT * (lane + 0.5) - BAR_HEIGHT / 2
        return QRectF(left, top, max(NARROWEST_BAR, right - left - 1), BAR_HEIGHT)

    @property
    def _length(self) -> int:
        return max(1, self.width() - NAMES_WIDTH - RIGHT_MARGIN)

    def _x_of(self, time: float) -> float:
        return NAMES_WIDTH + self._length * min(1, max(0, time / self._seconds))

    def _at(self, point: QPointF) -> tuple[Lane | None, FaceLabel | None]:
        if not 0 <= (index := int(point.y() // LANE_HEIGHT)) < len(self.lanes):
            return None, None
        bars = ((label, self.bar_of(label.face, index)) for label in self.lanes[index].labels)
        under = (label for label, bar in bars if bar.left() - 1 <= point.x() <= bar.right() + 1)
        return self.lanes[index], next(under, None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        lane, label = self._at(event.position())
        if event.button() != Qt.MouseButton.LeftButton or lane is None:
            event.ignore()
        elif label:
            self.track_chosen.emit(label)
        elif event.position().x() >= NAMES_WIDTH:
            self.sought.emit((event.position().x() - NAMES_WIDTH) / self._length * self._seconds)
        elif lane.person:
            self.person_chosen.emit(lane.person.id)
        else:
            self.track_chosen.emit(lane.labels[0])

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if label := self._at(event.pos().toPointF())[1]:
            self.menu_wanted.emit(label, event.globalPos())

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ToolTip:
            return super().event(event)
        asked = cast(QHelpEvent, event)
        lane, label = self._at(asked.pos().toPointF())
        text = person_tooltip(lane.person) if lane and lane.person and asked.x() < NAMES_WIDTH else ""
        if label:
            span = "–".join(dict.fromkeys(clock_text(at or 0) for at in (label.face.start, label.face.end)))
            text = tooltip(span, *label.lines)
        QToolTip.showText(asked.globalPos(), text, self)
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._bars_key != (key := (self.size(), self.devicePixelRatioF(), colours.dark, self._chosen)):
            self._bars, self._bars_key = self._draw_bars(), key
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.drawPixmap(0, 0, self._bars)
            for index, lane in enumerate(self.lanes):
                self._paint_name(painter, lane, LANE_HEIGHT * index)
            painter.setPen(QPen(colours.text, 1.5))
            painter.drawLine(QLineF(self._x_of(self._time), 2, self._x_of(self._time), self.height() - 2))

    def _paint_name(self, painter: QPainter, lane: Lane, top: float) -> None:
        face = (lane.person and lane.person.cover) or lane.labels[0].face.id
        portrait = QRectF(6, top + 1, PORTRAIT_SIDE, PORTRAIT_SIDE)
        paint_portrait(painter, portrait, self._session.portraits.get(face, self, PORTRAIT_SIDE))
        words = QRectF(portrait.right() + 8, top, NAMES_WIDTH - portrait.right() - 20, LANE_HEIGHT)
        paint_text(painter, words, lane.title, colours.text if lane.person else colours.muted)

    def _draw_bars(self) -> QPixmap:
        bars = QPixmap(self.size() * self.devicePixelRatioF())
        bars.setDevicePixelRatio(self.devicePixelRatioF())
        bars.fill(Qt.GlobalColor.transparent)
        with QPainter(bars) as painter:
            painter.setRenderHints(SMOOTH)
            for index, lane in enumerate(self.lanes):
                middle = LANE_HEIGHT * (index + 0.5)
                painter.fillRect(QRectF(NAMES_WIDTH, middle - 0.5, self._length, 1), colours.border)
                for label in sorted(lane.labels, key=lambda label: label.face.id == self._chosen):
                    colour = role_colour(label.person.role if label.person else None)
                    bar = self.bar_of(label.face, index)
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(colours.panel)  # so that nothing shows through a guess
                    painter.drawRoundedRect(bar, 4, 4)
                    painter.setBrush(colour if label.face.confirmed else faded(colour, GUESS_OPACITY))
                    painter.setPen(
                        QPen(colours.accent, 2) if label.face.id == self._chosen else Qt.PenStyle.NoPen
                    )
                    painter.drawRoundedRect(bar, 4, 4)
        return bars
