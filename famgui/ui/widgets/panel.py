"""A card beside a page, which says more about whatever is chosen there."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QFrame,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from famgui.domain.people import Person
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.theme.fonts import font
from famgui.ui.widgets.layouts import clear, hbox, vbox
from famgui.ui.widgets.portraits import SMOOTH, inset, paint_portrait
from famgui.ui.widgets.text import label, paint_text, person_tooltip

WIDTH, PADDING, SCROLL_BAR = 288, 14, 12


class Column(QWidget):
    """Parts one below another, which are thrown away and made again as a whole."""

    def __init__(self) -> None:
        super().__init__()
        self.rows = vbox(parent=self, margins=0, spacing=4)
        self.rows.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._shown: object = None

    def begin(self, content: object) -> bool:
        """Empties it and returns True, unless it shows that already: buttons must not vanish mid-click."""
        if content == self._shown:
            return False
        self._shown = content
        clear(self.rows)
        return True

    def add(self, *parts: QWidget, gap: int = 0) -> None:
        """Side by side, where there are several. Buttons that do not fit go into the next row."""
        if len(parts) > 1 and all(isinstance(part, QPushButton) for part in parts):
            needed = sum(part.minimumSizeHint().width() + 4 for part in parts) - 4
            if needed > WIDTH - 2 * PADDING - SCROLL_BAR:
                self.add(*parts[:-1], gap=gap)
                self.add(parts[-1])
                return
        if gap:
            self.rows.addSpacing(gap)
        row = parts[0] if len(parts) == 1 else QWidget()
        if len(parts) > 1:
            across = hbox(parent=row, margins=0, spacing=4)
            for part in parts:
                across.addWidget(part, isinstance(part, QPushButton | PersonRow))
        self.rows.addWidget(row)
        row.show()

    def add_heading(self, text: str) -> None:
        heading = label(text)
        heading.setFont(font(bold=True))
        heading.setContentsMargins(0, 0, 0, 3)
        self.add(heading, gap=12)

    def add_note(self, text: str, gap: int = 0, kind: str | None = "muted") -> None:
        note = label(text, kind, wrap=True)
        note.setMinimumWidth(1)  # one long word must not widen the card
        self.add(note, gap=gap)


class Panel(QFrame):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setProperty("kind", "card")
        self.setFixedWidth(WIDTH)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.column = Column()
        self.column.rows.setContentsMargins(PADDING, PADDING - 4, PADDING, PADDING - 4)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setWidget(self.column)
        for part in (scroller.viewport(), self.column):
            part.setAutoFillBackground(False)
        vbox(scroller, parent=self, margins=(0, 6, 0, 6))

    def needed_height(self) -> int:
        rows = self.column.rows
        return max(rows.heightForWidth(WIDTH - 2), rows.minimumSize().height()) + 16


class PersonRow(QAbstractButton):
    """A portrait, a name and a line or more about them. A `share` from 0 to 1 is shown as a bar."""

    HEIGHT, SIDE, BAR = 44, 36, 44

    def __init__(
        self, session: Session, person: Person, note: str, share: float | None = None, title: str = ""
    ) -> None:
        super().__init__()
        self._session, self._share = session, share
        self.person, self.title, self.note = person, title or person.label, note
        self.setToolTip(person_tooltip(person))
        self.setAccessibleName(f"{self.title}, {note}")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(
            2 * self.SIDE, max(self.HEIGHT, (2 + self.note.count("\n")) * self.fontMetrics().height() + 6)
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(self.rect())
        middle, words = area.center().y(), area.adjusted(self.SIDE + 13, 0, -2, 0)
        pixmap = self._session.portraits.get(self.person.cover, self, self.SIDE)
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            if self.underMouse() or self.hasFocus():
                painter.setPen(colours.accent if self.hasFocus() else colours.hover)
                painter.setBrush(colours.hover)
                painter.drawRoundedRect(inset(area, 0.5), 8, 8)
            paint_portrait(
                painter, QRectF(3, middle - self.SIDE / 2, self.SIDE, self.SIDE), pixmap, self.person
            )
            notes, height = self.note.splitlines(), self.fontMetrics().height()
            title = words.translated(0, -len(notes) / 2 * height)
            for row, note in enumerate(notes, 1):
                paint_text(painter, title.translated(0, row * height), note, colours.muted, font(0.9))
            if self._share is not None:  # beside the name, since the notes need the whole width
                title.setRight(title.right() - self.BAR - 10)
                painter.setPen(Qt.PenStyle.NoPen)
                for share, colour in ((1.0, colours.border), (max(self._share, 0.12), colours.accent)):
                    painter.setBrush(colour)
                    bar = QRectF(title.right() + 6, title.center().y() - 2.5, self.BAR * share, 5)
                    painter.drawRoundedRect(bar, 2.5, 2.5)
            paint_text(painter, title, self.title, colours.text, font(1.0))


def person_link(session: Session, person: Person, note: str, share: float | None = None) -> PersonRow:
    row = PersonRow(session, person, note, share)
    row.clicked.connect(lambda: session.router.open_person(person.id))
    return row
