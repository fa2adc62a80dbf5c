"""Labels, tooltips and phrases. Qt reads markup in most text unless told not to, and names are not markup."""

import html
from collections.abc import Collection
from datetime import datetime

from PySide6.QtCore import QLocale, QRect, QRectF, QSize, Qt, QTime
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

from famgui.domain.people import Person
from famgui.i18n import _, listed
from famgui.i18n import counted as counted
from famgui.i18n import number as number
from famgui.i18n.formats import day_text as day_text
from famgui.i18n.formats import file_size as size_text  # noqa: F401
from famgui.i18n.formats import month_text as month_text

LONGEST_UNWRAPPED_TIP = 60


def label(text: str = "", kind: str | None = None, wrap: bool = False) -> QLabel:
    made = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setText(text)
    made.setProperty("kind", kind)
    return made


class ElidedLabel(QLabel):
    """One line of plain text, which gives way when space is short."""

    def __init__(self, text: str = "", kind: str | None = None) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("kind", kind)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(2, 0)  # eliding measures in fractions of a pixel

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), shown)


def paint_text(
    painter: QPainter,
    area: QRect | QRectF,
    text: str,
    colour: QColor,
    font: QFont | None = None,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignVCenter,
    cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
) -> None:
    """One line, shortened to fit."""
    painter.setFont(font or painter.font())
    painter.setPen(colour)
    painter.drawText(area, align, painter.fontMetrics().elidedText(text, cut, int(area.width())))


def tooltip(*lines: str | None) -> str:
    given = [line for line in lines if line]
    if not given:
        return ""
    wrapping = "pre" if max(map(len, given)) <= LONGEST_UNWRAPPED_TIP else "pre-wrap"
    return f"<p style='white-space:{wrapping}'>{'<br>'.join(map(html.escape, given))}</p>"


def literal(text: str) -> str:
    """For menus, buttons and tabs, where an ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def photo_count(count: int) -> str:
    return counted("{count} photo", "{count} photos", count)


def video_count(count: int) -> str:
    return counted("{count} video", "{count} videos", count)


def face_count(count: int) -> str:
    return counted("{count} face", "{count} faces", count)


def people_count(count: int) -> str:
    return counted("{count} person", "{count} people", count)


def company_count(company: Collection[Person]) -> str:
    """Such as "3 people and 1 pet"."""
    pets = sum(who.is_pet for who in company)
    parts = [people_count(len(company) - pets)] if len(company) > pets else []
    parts += [counted("{count} pet", "{count} pets", pets)] if pets else []
    return listed(parts) if parts else ""


def event_count(count: int) -> str:
    return counted("{count} event", "{count} events", count)


def minute_text(moment: datetime) -> str:
    clock = QLocale().toString(QTime(moment.hour, moment.minute), QLocale.FormatType.ShortFormat)
    return f"{day_text(moment)}, {clock}"


def role_explanation(person: Person) -> str:
    if person.is_me:
        return _("This is you")
    if not person.word or person.is_pet:
        return ""
    if person.word_confirmed:
        return _("{role}, as you said").format(role=person.word)
    guess = _("{role} is a guess. {reason}") if person.role_reason else _("{role} is a guess")
    return guess.format(role=person.word, reason=person.role_reason)


def person_tooltip(person: Person) -> str:
    return tooltip(f"{person.label} · {photo_count(person.photos)}", role_explanation(person))
