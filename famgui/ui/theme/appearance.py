"""Applies the light or the dark theme."""

from enum import StrEnum
from string import Template
from typing import cast

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtGui import QColor, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from famgui.assets import RESOURCES
from famgui.i18n import _
from famgui.ui.theme.colours import colours, faded

SMALLEST_POINTS = 10.0  # Qt's fallback of 9 is cramped beside large pictures
FALLBACK_FAMILY = "Sans Serif"  # Qt's answer where the desktop names no font
PLEASANT_FAMILIES = ("Inter", "Cantarell", "Noto Sans", "Ubuntu", "Liberation Sans")


class Appearance(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"

    @property
    def label(self) -> str:
        return {
            Appearance.SYSTEM: _("Follow the &System"),
            Appearance.LIGHT: _("&Light"),
            Appearance.DARK: _("&Dark"),
        }[self]


class Theme(QObject):
    """The user's choice of appearance, which the next start remembers."""

    def __init__(self, parent: QObject, settings: QSettings) -> None:
        super().__init__(parent)
        self._settings, stored = settings, settings.value("appearance")
        self.appearance = next((each for each in Appearance if each == stored), Appearance.SYSTEM)
        self._apply()
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)

    def choose(self, appearance: Appearance) -> None:
        self.appearance = appearance
        self._settings.setValue("appearance", appearance.value)
        self._apply()

    def _apply(self) -> None:
        apply_theme(self.appearance)


def apply_theme(appearance: Appearance) -> None:
    app = cast(QApplication, QApplication.instance())
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = system_is_dark if appearance is Appearance.SYSTEM else appearance is Appearance.DARK
    if not app.styleSheet():
        app.setStyle("Fusion")
        _choose_font(app)
    elif dark == colours.dark:
        return
    colours.switch(dark)
    app.setPalette(_palette())
    app.setStyleSheet(_stylesheet(app.font().pointSizeF()))


def _choose_font(app: QApplication) -> None:
    chosen = app.font()
    if chosen.family() == FALLBACK_FAMILY:
        chosen.setFamily(next(filter(QFontDatabase.hasFamily, PLEASANT_FAMILIES), FALLBACK_FAMILY))
    chosen.setPointSizeF(max(chosen.pointSizeF(), SMALLEST_POINTS))
    app.setFont(chosen)


def _palette() -> QPalette:
    palette, role = QPalette(colours.panel, colours.window), QPalette.ColorRole
    for colour, parts in (
        (colours.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (colours.raised, (role.Base, role.ToolTipBase)),
        (colours.panel, (role.AlternateBase,)),
        (colours.muted, (role.PlaceholderText,)),
        (colours.accent, (role.Highlight, role.Link, role.Accent)),
        (colours.on_accent, (role.HighlightedText,)),
    ):
        for part in parts:
            palette.setColor(part, colour)
    for part in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, part, faded(colours.muted, 0.6))
    return palette


def _stylesheet(points: float) -> str:
    folder = RESOURCES / "theme"
    shades = colours.named | {
        "lifted": colours.border.lighter(120) if colours.dark else colours.window,
        "selected": faded(colours.accent, 0.17),
        "tint": faded(colours.accent, 0.09),
        "disabled": faded(colours.muted, 0.6),
        "handle": faded(colours.muted, 0.45),
        "accent_hover": colours.accent.lighter(110),
    }
    return Template((folder / "window.qss").read_text(encoding="utf-8")).substitute(
        {name: colour.name(QColor.NameFormat.HexArgb) for name, colour in shades.items()},
        images=folder.as_posix(),
        tone="dark" if colours.dark else "light",
        title_size=f"{points * 1.9:.0f}pt",
        heading_size=f"{points * 1.2:.0f}pt",
    )


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Sets a property that the stylesheet reads."""
    widget.setProperty(name, value)
    widget.style().polish(widget)
    widget.update()
