"""The colours of the window. Each is one object that changes in place when the theme does."""

from PySide6.QtGui import QColor

from famgui.domain.roles import Role

# Light, then dark. Text and role colours reach WCAG's 4.5:1 on `window` and `panel`.
_SHADES = {
    "window": ("#fefefe", "#1b1c20"),
    "panel": ("#f4f5f7", "#232429"),
    "raised": ("#fdfdfe", "#2d2f35"),
    "tile": ("#e9ebef", "#30323a"),
    "hover": ("#e7e9ee", "#363841"),
    "border": ("#d9dce2", "#3e414a"),
    "text": ("#1c1e23", "#ecedf0"),
    "muted": ("#646a76", "#a0a5b0"),
    "accent": ("#2f62d9", "#7aa5ff"),
    "on_accent": ("#ffffff", "#10182b"),
    "danger": ("#c62f38", "#ff8589"),
    "good": ("#1c7c45", "#5fcf8f"),
    "warning": ("#8f6000", "#f0bd57"),
    "notice": ("#fff5dc", "#3a3220"),
    "backdrop": ("#121316", "#0e0f11"),
}
_ROLE_SHADES = {
    Role.CHILD: ("#a85a00", "#f7b04a"),
    Role.FATHER: ("#0a7878", "#45c8c2"),
    Role.MOTHER: ("#c72f53", "#ff8aa0"),
    Role.GRANDFATHER: ("#3a5fb8", "#8fb0f7"),
    Role.GRANDMOTHER: ("#8944bd", "#cb9bf2"),
    Role.RELATIVE: ("#437a1e", "#97cf6b"),
    Role.FRIEND: ("#82654c", "#cdb096"),
}


class Colours:
    window: QColor
    panel: QColor  # the sidebar and bars
    raised: QColor  # menus, cards and fields
    tile: QColor  # where a picture has yet to arrive
    hover: QColor
    border: QColor
    text: QColor
    muted: QColor
    accent: QColor
    on_accent: QColor
    danger: QColor
    good: QColor
    warning: QColor
    notice: QColor  # behind a warning
    backdrop: QColor  # behind a large picture

    def __init__(self) -> None:
        self.named = {name: QColor() for name in _SHADES}
        self.roles = {role: QColor() for role in _ROLE_SHADES}
        vars(self).update(self.named)
        self.switch(dark=False)

    def switch(self, dark: bool) -> None:
        self.dark = dark
        for name, shades in _SHADES.items():
            self.named[name].setRgb(QColor(shades[dark]).rgb())
        for role, shades in _ROLE_SHADES.items():
            self.roles[role].setRgb(QColor(shades[dark]).rgb())


colours = Colours()


def role_colour(role: Role | None) -> QColor:
    return colours.roles[role] if role else colours.muted


def faded(colour: QColor, alpha: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(alpha * 255))
