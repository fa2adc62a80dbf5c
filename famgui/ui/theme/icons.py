"""Material Design icons, which follow the theme when given one of its colours."""

import qtawesome
from PySide6.QtGui import QColor, QIcon

from famgui.assets import RESOURCES
from famgui.ui.theme.colours import colours


def icon(name: str, colour: QColor = colours.text) -> QIcon:
    return qtawesome.icon(f"mdi6.{name}", color=colour)


def app_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icons" / "famgui.svg"))
