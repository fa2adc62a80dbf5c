"""Rows and columns of widgets."""

from collections.abc import Iterable

from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QVBoxLayout, QWidget

STRETCH = None  # a part that is only room
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None  # in a pair, with its share of spare room
Margins = int | tuple[int, int, int, int]  # all alike, or left, top, right and bottom


def hbox(
    *parts: Part, parent: QWidget | None = None, margins: Margins | None = None, spacing: int = -1
) -> QHBoxLayout:
    row = QHBoxLayout() if parent is None else QHBoxLayout(parent)
    _fill(row, parts, margins, spacing)
    return row


def vbox(
    *parts: Part, parent: QWidget | None = None, margins: Margins | None = None, spacing: int = -1
) -> QVBoxLayout:
    column = QVBoxLayout() if parent is None else QVBoxLayout(parent)
    _fill(column, parts, margins, spacing)
    return column


def _fill(layout: QBoxLayout, parts: Iterable[Part], margins: Margins | None, spacing: int) -> None:
    """Without margins, and with a spacing of -1, the style decides."""
    if margins is not None:
        layout.setContentsMargins(*([margins] * 4 if isinstance(margins, int) else margins))
    layout.setSpacing(spacing)
    for each in parts:
        part, stretch = each if isinstance(each, tuple) else (each, 0)
        if part is STRETCH:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)


def discard(widgets: Iterable[QWidget]) -> None:
    for widget in widgets:
        widget.hide()  # as Qt deletes it only at the next turn of its loop
        widget.deleteLater()


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            discard([widget])
