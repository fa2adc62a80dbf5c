"""Material Design icons, which follow the theme when given one of its colours."""

from functools import cache
from pathlib import Path

import qtawesome
from PySide6.QtGui import QColor, QIcon

from famgui.assets import RESOURCES
from famgui.ui.theme.colours import colours


@cache
def _font() -> qtawesome.IconicFont:
    """Left to itself, QtAwesome loads all of its twelve fonts, and installs them among a Windows user's."""
    folder = Path(qtawesome.__file__).with_name("fonts")
    [font], [names] = (folder.glob(f"materialdesignicons6-*.{kind}") for kind in ("ttf", "json"))
    return qtawesome.IconicFont(("mdi6", font.name, names.name, str(folder)))


def icon(name: str, colour: QColor = colours.text) -> QIcon:
    return _font().icon(f"mdi6.{name}", color=colour)


def app_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icons" / "famgui.svg"))
