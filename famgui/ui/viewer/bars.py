"""The strips above and below the large picture, and the arrows on it."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QFrame,
    QHBoxLayout,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from famgui.domain.ages import age_text
from famgui.domain.dates import Precision
from famgui.domain.people import Person
from famgui.domain.photos import Photo
from famgui.domain.text import capitalised
from famgui.i18n import _
from famgui.ui.grids.badges import SHADE, WHITE
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours, faded
from famgui.ui.theme.fonts import font
from famgui.ui.theme.icons import icon
from famgui.ui.widgets.buttons import below, tool_button
from famgui.ui.widgets.layouts import discard, hbox, vbox
from famgui.ui.widgets.portraits import PersonChip
from famgui.ui.widgets.text import ElidedLabel, label, minute_text, number, tooltip

ARROW_SIDE = 44
CHIPS_SHARE = 0.7  # of the foot's width, where there is a caption too
ROOM_FOR_MORE = 130


def button_for(action: QAction) -> QToolButton:
    made = tool_button("circle", action.text())
    made.setDefaultAction(action)
    action.visibleChanged.connect(lambda: made.setVisible(action.isVisible()))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the picture
    return made


def date_text(photo: Photo) -> str:
    if photo.date is None:
        guess = _("No date, perhaps about {year}").format(year=photo.estimated_year)
        return guess if photo.estimated_year else _("No date")
    return (
        minute_text(photo.date.moment)
        if photo.precision is Precision.SECOND
        else capitalised(photo.date.text)
    )


class TopBar(QFrame):
    def __init__(self, back: QAction, groups: Sequence[Sequence[QAction]]) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        self.title, self.subtitle = ElidedLabel(), ElidedLabel(kind="muted")
        self.title.setFont(font(1.1, bold=True))
        words = vbox(self.title, self.subtitle, spacing=0)
        row = hbox(button_for(back), parent=self, margins=(10, 6, 12, 6), spacing=2)
        row.addSpacing(8)
        row.addLayout(words, 1)
        for group in groups:
            row.addSpacing(16)
            for action in group:
                row.addWidget(button_for(action))

    def beneath(self, action: QAction) -> QPoint:
        """Where a menu hangs from that action's button."""
        button = next(each for each in self.findChildren(QToolButton) if each.defaultAction() is action)
        return below(button)

    def describe(self, photo: Photo | None, index: int, count: int) -> None:
        number_text = _("{index} of {count}").format(index=number(index + 1), count=number(count))
        if photo is None:
            self.title.setText(_("This photo is no longer in the library"))
            self.subtitle.setText(number_text)
            return
        self.title.setText(date_text(photo))
        notes = (number_text, photo.file_name, _("date changed by you") if photo.date_corrected else "")
        framing = _("one print of this scan") if photo.sheet else "", _("edited") if photo.edit else ""
        self.subtitle.setText("  ·  ".join(filter(None, (*notes, *framing))))


class FootBar(QFrame):
    """The caption, and who is in the photo at what age. Of one height, so that the picture stays put."""

    person_chosen = Signal(int)

    def __init__(self, session: Session, controls: QWidget) -> None:
        super().__init__()
        self._session, self._controls = session, controls
        self.setProperty("kind", "bar")
        self.setFixedHeight(PersonChip.HEIGHT + 18)
        self.caption, self.notice, self._more = ElidedLabel(), ElidedLabel(kind="muted"), label(kind="muted")
        self._more.setMargin(4)
        self.chips: list[PersonChip] = []
        self._shown: object = None
        self._row = hbox(controls, parent=self, margins=(10, 0, 12, 0), spacing=6)
        self._row.setSizeConstraint(QHBoxLayout.SizeConstraint.SetNoConstraint)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        words = vbox(self.caption, self.notice, spacing=0)
        words.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self._row.addLayout(words, 1)
        self._row.addWidget(self._more)

    @property
    def has_words(self) -> bool:
        return bool(self.caption.text() or self.notice.text())

    def notify(self, text: str) -> None:
        self.notice.setText(text)
        self.notice.setVisible(bool(text))

    def describe(self, photo: Photo | None, people: Sequence[Person]) -> None:
        if self._shown == (photo, people):
            return
        self._shown = photo, people
        caption = " ".join(((photo and photo.caption) or "").split())
        self.caption.setText(caption)
        self.caption.setToolTip(tooltip(caption))
        self.caption.setVisible(bool(caption))
        discard(self.chips)
        self.chips = []
        room = (
            self.window().width() * (CHIPS_SHARE if caption or (photo and photo.offline) else 1)
            - ROOM_FOR_MORE
            - self._controls.sizeHint().width()
        )
        for person in people:
            chip = PersonChip(self._session, person, age_text(person, photo.date if photo else None))
            if (room := room - chip.width() - self._row.spacing()) < 0:
                break
            chip.clicked.connect(lambda _checked=False, chosen=person.id: self.person_chosen.emit(chosen))
            self._row.insertWidget(self._row.count() - 1, chip)
            self.chips.append(chip)
        rest = people[len(self.chips) :]
        self._more.setText(_("and {count} more").format(count=len(rest)))
        self._more.setToolTip(tooltip(", ".join(person.label for person in rest)))
        self._more.setVisible(bool(rest))


class Arrow(QAbstractButton):
    def __init__(self, parent: QWidget, action: QAction, icon_name: str) -> None:
        super().__init__(parent)
        self._icon = icon(icon_name, WHITE)
        self.setFixedSize(ARROW_SIDE, ARROW_SIDE)
        self.setAccessibleName(action.text())
        self.setToolTip(action.toolTip())
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: action.trigger())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(faded(WHITE, 0.25))
            painter.setBrush(faded(colours.backdrop, 0.85) if self.underMouse() else SHADE)
            painter.drawEllipse(QRectF(self.rect()).adjusted(1, 1, -1, -1))
            self._icon.paint(painter, self.rect().adjusted(7, 7, -7, -7))
