"""Draws a book as a PDF. Qt shapes any script, finds a font for it and embeds that.

It runs in a process of its own, since Qt allows one application a process and the window has its own.
"""

import sys
from functools import cache
from pathlib import Path

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QGuiApplication,
    QImageReader,
    QPageSize,
    QPainter,
    QPdfWriter,
)

from famgui.library.export.book.contents import Book, Plate
from famgui.library.export.book.layout import pages

DOTS_A_POINT = 300 / 72
SHARP_PIXELS_A_POINT = 120 / 72
SIDE_MARGIN, TOP_MARGIN, BOTTOM_MARGIN = 46, 48, 60  # points
ABOVE_WORDS, BETWEEN_WORDS = 5, 1.5
TITLE_SIZES = (34, 28, 22, 16, 11)
INK, MUTED = QColor("#1d1d1f"), QColor("#66666b")
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignHCenter


def typeset(book: Book, path: Path) -> None:
    # Without a screen, but on Windows only its own platform knows the installed fonts.
    platform = "windows" if sys.platform == "win32" else "offscreen"
    _application = QGuiApplication.instance() or QGuiApplication(["famgui", "-platform", platform])
    output = QBuffer()  # as Qt would not tell of a full disk
    output.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(output)
    is_letter = QLocale.system().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    paper = QPageSize(QPageSize.PageSizeId.Letter if is_letter else QPageSize.PageSizeId.A4)
    writer.setPageSize(paper)
    writer.setPageMargins(QMarginsF())
    writer.setResolution(round(72 * DOTS_A_POINT))
    writer.setTitle(book.title)
    writer.setCreator("famgui")
    with QPainter(writer) as painter:
        _Printer(writer, painter, paper.size(QPageSize.Unit.Point)).print(book)
    path.write_bytes(output.data().data())


class _Printer:
    """Lengths are in points."""

    def __init__(self, writer: QPdfWriter, painter: QPainter, paper: QSizeF) -> None:
        self._writer, self._painter = writer, painter
        self._body = QRectF(0, 0, paper.width(), paper.height())
        self._body.adjust(SIDE_MARGIN, TOP_MARGIN, -SIDE_MARGIN, -BOTTOM_MARGIN)

    def print(self, book: Book) -> None:
        self._cover(book)
        body, plates = self._body, book.plates
        sizes = [QImageReader(str(plate.file)).size() for plate in plates]
        words = cache(lambda index, width: self._words_height(plates[index], width))
        aspects = [size.width() / size.height() for size in sizes]
        sharp_widths = [size.width() / SHARP_PIXELS_A_POINT for size in sizes]
        laid_out = pages(
            aspects,
            sharp_widths,
            lambda index, width: words(index, width // 8 * 8),
            body.width(),
            body.height(),
        )
        for number, slots in enumerate(laid_out, 2):
            self._writer.newPage()
            for slot in slots:
                area = QRectF(slot.left, slot.top, slot.width, slot.height).translated(body.topLeft())
                self._picture(plates[slot.photo].file, area)
                left, top = area.center().x() - slot.words_width / 2, area.bottom() + ABOVE_WORDS
                for text, font, colour in _paragraphs(plates[slot.photo]):
                    room = QRectF(left, top, slot.words_width, body.bottom() + ABOVE_WORDS - top)
                    top += self._write(text, font, colour, room) + BETWEEN_WORDS
            self._write(
                str(number), _font(8), MUTED, QRectF(body.left(), body.bottom() + 22, body.width(), 20)
            )

    def _cover(self, book: Book) -> None:
        body = self._body
        fonts = [_font(size, serif=True) for size in TITLE_SIZES]
        font = next((it for it in fonts if self._height(book.title, it, body.width()) < 130), fonts[-1])
        words = self._height(book.title, font, body.width()) + 60
        size = QSizeF(QImageReader(str(book.cover)).size())
        size.scale(body.width(), 0.7 * body.height(), Qt.AspectRatioMode.KeepAspectRatio)
        top = body.top() + max(0, 0.45 * (body.height() - size.height() - words))
        self._picture(
            book.cover, QRectF(body.center().x() - size.width() / 2, top, size.width(), size.height())
        )
        room = body.adjusted(0, top - body.top() + size.height() + 32, 0, 0)
        room.setTop(room.top() + self._write(book.title, font, INK, room) + 8)
        self._write(book.years, _font(14), MUTED, room)

    def _picture(self, file: Path, area: QRectF) -> None:
        reader, target = QImageReader(str(file)), _in_dots(area)
        if reader.size().width() > target.width():
            reader.setScaledSize(QSize(max(1, round(target.width())), max(1, round(target.height()))))
            reader.setQuality(100)
        self._painter.drawImage(target, reader.read())

    def _words_height(self, plate: Plate, width: float) -> float:
        heights = [
            self._height(text, font, width) + BETWEEN_WORDS for text, font, _colour in _paragraphs(plate)
        ]
        return ABOVE_WORDS + sum(heights) if heights else 0

    def _height(self, text: str, font: QFont, width: float) -> float:
        return self._measure(text, font, width)[0]

    def _measure(self, text: str, font: QFont, width: float) -> tuple[float, int]:
        """The height, and how to wrap: inside words only where one is too long for a line."""
        metrics, room = QFontMetricsF(font, self._writer), _in_dots(QRectF(0, 0, width, 1e5))
        flags = _WRAPPED
        if metrics.boundingRect(room, flags, text).width() > room.width():
            flags |= Qt.TextFlag.TextWrapAnywhere
        return metrics.boundingRect(room, flags, text).height() / DOTS_A_POINT, flags

    def _write(self, text: str, font: QFont, colour: QColor, room: QRectF) -> float:
        """Returns the height that it took."""
        height, flags = self._measure(text, font, room.width())
        if room.height() > 0:
            self._painter.setFont(font)
            self._painter.setPen(colour)
            self._painter.drawText(_in_dots(room), flags, text)
        return height


def _paragraphs(plate: Plate) -> list[tuple[str, QFont, QColor]]:
    styled = (
        (plate.caption, _font(12, serif=True), INK),
        (plate.people, _font(9.5), INK),
        (plate.occasion, _font(9), MUTED),
    )
    return [paragraph for paragraph in styled if paragraph[0]]


@cache
def _font(points: float, serif: bool = False) -> QFont:
    font = QFont(["Georgia", "Noto Serif", "P052", "serif"]) if serif else QFont()
    font.setPointSizeF(points)
    return font


def _in_dots(area: QRectF) -> QRectF:
    return QRectF(area.topLeft() * DOTS_A_POINT, area.size() * DOTS_A_POINT)
