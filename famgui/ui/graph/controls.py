"""The bar under the graph: what a line means, which years count, and how strong a line must be."""

from bisect import bisect_left

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSlider, QWidget

from famgui.domain.social import Basis, Graph, Years
from famgui.i18n import _
from famgui.ui.theme.colours import colours
from famgui.ui.widgets.buttons import Segments
from famgui.ui.widgets.layouts import hbox
from famgui.ui.widgets.text import event_count, label, photo_count, tooltip

# Chosen by eye with 4, 40 and 300 people: about this many lines can still be told apart.
FEW_LINES, LINES_A_PERSON, READABLE_LINES = 30, 1.5, 200
MOST_LINES = 2000  # more are a grey wash, and slow to draw
HANDLE = 8


def shared_text(basis: Basis, count: int) -> str:
    return photo_count(count) if basis is Basis.PHOTOS else event_count(count)


def years_text(years: Years) -> str:
    return "–".join(map(str, sorted(set(years))))


class YearRange(QWidget):
    """A slider with two handles. Left and Right move the first year; Up and Down move the last."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.whole: Years = 0, 0
        self.years: Years | None = None  # None is everything, undated photos too
        self._anchor = 0
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(_("Years"))
        self.setToolTip(tooltip(_("Count only the photos of these years")))
        self.setMinimumSize(70, 22)

    def sizeHint(self) -> QSize:
        return QSize(150, 22)

    def set_whole(self, whole: Years) -> None:
        self.whole = whole
        if self.years:
            self._choose(*self.years)
        self.update()

    def x_of(self, year: int) -> float:
        first, last = self.whole
        return HANDLE + (self.width() - 2 * HANDLE) * (year - first) / max(last - first, 1)

    def _year_at(self, x: float) -> int:
        first, last = self.whole
        return round(first + (last - first) * (x - HANDLE) / (self.width() - 2 * HANDLE))

    def _choose(self, *ends: int) -> None:
        first, last = sorted(min(max(end, self.whole[0]), self.whole[1]) for end in ends)
        years = None if (first, last) == self.whole else (first, last)
        if years != self.years:
            self.years = years
            self.setAccessibleDescription(years_text((first, last)))
            self.update()
            self.changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._anchor = max(
            self.years or self.whole, key=lambda end: abs(self.x_of(end) - event.position().x())
        )
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._choose(self._anchor, self._year_at(event.position().x()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {
            Qt.Key.Key_Left: (-1, 0),
            Qt.Key.Key_Right: (1, 0),
            Qt.Key.Key_Down: (0, -1),
            Qt.Key.Key_Up: (0, 1),
        }
        if step := steps.get(Qt.Key(event.key())):
            self._choose(*(end + by for end, by in zip(self.years or self.whole, step, strict=True)))
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for years, colour in ((self.whole, colours.border), (self.years or self.whole, colours.accent)):
                ends = [QPointF(self.x_of(year), QRectF(self.rect()).center().y()) for year in years]
                painter.setPen(QPen(colour, 4, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(*ends)
            painter.setPen(colours.accent if self.hasFocus() else colours.muted)
            painter.setBrush(colours.accent if self.hasFocus() else colours.raised)
            for end in ends:
                painter.drawEllipse(end, HANDLE - 0.5, HANDLE - 0.5)


class GraphControls(QWidget):
    lines_changed = Signal()  # the library must be asked again
    threshold_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.bases = Segments([_("Photos"), _("Events")])
        self.bases.setToolTip(
            tooltip(_("Join people who share a photo, or people who came to the same event"))
        )
        self.range = YearRange()
        self.threshold = QSlider(Qt.Orientation.Horizontal)
        self.threshold.setAccessibleName(_("Weakest line shown"))
        self.threshold.setToolTip(tooltip(_("Hide the weaker lines")))
        self.threshold.setMaximumWidth(130)
        self._years_label, self._threshold_label = label(kind="muted"), label(kind="muted")
        self._years_label.setMinimumWidth(self.fontMetrics().horizontalAdvance("0000–0000 "))
        self._threshold_label.setMinimumWidth(
            self.fontMetrics().horizontalAdvance(self._at_least(Basis.PHOTOS, 100))
        )
        self._weights = [1]  # the slider's stops
        self._wanted: int | None = None  # as the user set it
        row = hbox(parent=self, margins=0, spacing=8)
        for parts in (
            (self.bases,),
            (self.range, self._years_label),
            (self.threshold, self._threshold_label),
        ):
            for part in parts:
                row.addWidget(part)
            row.addSpacing(10)
        row.addStretch()
        self.bases.chosen.connect(self._basis_chosen)
        self.range.changed.connect(self._label)
        self.range.changed.connect(self.lines_changed)
        self.threshold.valueChanged.connect(self._threshold_moved)

    @property
    def basis(self) -> Basis:
        return list(Basis)[self.bases.index]

    @property
    def least(self) -> int:
        return self._weights[self.threshold.value()]

    def describe(self, graph: Graph) -> None:
        """Until the user moves it, the threshold leaves as many lines as can be read."""
        self.range.set_whole(graph.years or (0, 0))
        for part in (self.range, self._years_label):
            part.setVisible(len(set(self.range.whole)) > 1)
        weakest = _weakest_within(graph, MOST_LINES)
        self._weights = sorted(
            {weakest, *(line.weight for line in graph.lines[:MOST_LINES] if line.weight > weakest)}
        )
        readable = min(max(FEW_LINES, int(LINES_A_PERSON * len(graph.people))), READABLE_LINES)
        self.threshold.blockSignals(True)
        self.threshold.setRange(0, len(self._weights) - 1)
        self.threshold.setValue(bisect_left(self._weights, self._wanted or _weakest_within(graph, readable)))
        self.threshold.blockSignals(False)
        self._label()

    def _basis_chosen(self) -> None:
        self._wanted = None
        self.lines_changed.emit()

    def _threshold_moved(self) -> None:
        self._wanted = self.least
        self._label()
        self.threshold_changed.emit()

    def _label(self) -> None:
        self._years_label.setText(years_text(self.range.years) if self.range.years else _("All years"))
        self._threshold_label.setText(self._at_least(self.basis, self.least))

    @staticmethod
    def _at_least(basis: Basis, count: int) -> str:
        return _("At least {shared}").format(shared=shared_text(basis, count))


def _weakest_within(graph: Graph, count: int) -> int:
    """The lowest threshold that leaves no more than that many lines."""
    return graph.lines[count].weight + 1 if len(graph.lines) > count else 1
