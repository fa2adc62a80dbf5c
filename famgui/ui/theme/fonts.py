"""Sizes of text, relative to the user's own."""

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication


def font(scale: float = 1.0, bold: bool = False) -> QFont:
    scaled = QApplication.font()
    scaled.setPointSizeF(scaled.pointSizeF() * scale)
    scaled.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return scaled
