"""What was found on this computer, with a tick for each."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLabel, QWidget

from famgui.domain.moving_in import Offer, Program
from famgui.i18n import _, ngettext
from famgui.ui.theme.colours import colours
from famgui.ui.theme.fonts import font
from famgui.ui.theme.icons import icon
from famgui.ui.widgets.layouts import clear, hbox, vbox
from famgui.ui.widgets.text import ElidedLabel, tooltip

MOST_SHOWN = 6
_ICONS = {
    Program.APPLE: "image-multiple-outline",
    Program.DIGIKAM: "database-outline",
    Program.PICASA: "camera-iris",
    Program.TAKEOUT: "folder-zip-outline",
    Program.ICLOUD: "cloud-download-outline",
    None: "folder-image",
}


def _where(offer: Offer) -> str:
    first, count = offer.paths[0], len(offer.paths)
    if count > 1 and offer.program in (Program.TAKEOUT, Program.ICLOUD):
        parts = ngettext("{count:,} part in {folder}", "{count:,} parts in {folder}", count)
        return parts.format(count=count, folder=first.parent.name)
    home = Path.home()
    return ", ".join(str(path.relative_to(home) if home in path.parents else path) for path in offer.paths)


class OfferList(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.ticks: dict[Offer, QCheckBox] = {}
        self._rows = vbox(parent=self, margins=0, spacing=10)

    @property
    def chosen(self) -> list[Path]:
        ticked = (offer for offer, tick in self.ticks.items() if tick.isChecked())
        return list(dict.fromkeys(path for offer in ticked for path in offer.paths))

    def fill(self, offers: Sequence[Offer]) -> None:
        clear(self._rows)
        self.ticks = {}
        for offer in offers[:MOST_SHOWN]:
            self._rows.addWidget(self._row(offer))
        self.changed.emit()

    def _follow(self, offer: Offer, is_ticked: bool) -> None:
        """A folder brings all that is in it, and the ticks must not say otherwise."""
        for other, tick in self.ticks.items():
            inner, outer = (other, offer) if is_ticked else (offer, other)
            if all(any(map(path.is_relative_to, outer.paths)) for path in inner.paths):
                tick.setChecked(is_ticked)
        self.changed.emit()

    def _row(self, offer: Offer) -> QWidget:
        name = offer.program.label if offer.program else _("Your pictures")
        row, tick, mark, title = QWidget(), QCheckBox(), QLabel(), ElidedLabel(name)
        self.ticks[offer] = tick
        tick.setChecked(True)
        tick.setAccessibleName(f"{name}, {_where(offer)}")
        tick.toggled.connect(lambda is_ticked: self._follow(offer, is_ticked))
        mark.setPixmap(icon(_ICONS[offer.program], colours.accent).pixmap(28, 28))
        title.setFont(font(bold=True))
        row.setToolTip(tooltip(*map(str, offer.paths)))
        words = vbox(title, ElidedLabel(_where(offer), "muted"), spacing=0)
        hbox(mark, (words, 1), tick, parent=row, margins=0, spacing=12)
        return row
