"""The countries that have photos, each of which unfolds into its towns."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from famgui.i18n import _
from famgui.i18n.formats import country_name
from famgui.library.places.overview import PlaceCount
from famgui.ui.theme.colours import colours
from famgui.ui.widgets.text import number, tooltip

PLACE = Qt.ItemDataRole.UserRole  # its id, or a country's English name
MOST_TOWNS = 200  # of one country; the map has the rest
UNFOLDED_UP_TO = 24  # places in all


class PlaceList(QTreeWidget):
    chosen = Signal(list)  # places
    opened = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self._countries: dict[str, list[PlaceCount]] = {}
        self.setAccessibleName(_("Countries and towns"))
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setExpandsOnDoubleClick(False)
        self.setIndentation(16)
        self.setStyleSheet("QTreeView { border: none; background: transparent; }")
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(1, self.fontMetrics().horizontalAdvance(number(100_000)) + 20)
        self.itemExpanded.connect(self._add_towns)
        self.itemSelectionChanged.connect(lambda: self.chosen.emit(self.places()))
        self.itemActivated.connect(lambda: self.opened.emit(self.places()))

    def places(self) -> list[int]:
        """Of the chosen row."""
        for item in self.selectedItems():
            if item.parent():
                return [item.data(0, PLACE)]
            return [count.place.id for count in self._countries[item.data(0, PLACE)]]
        return []

    def fill(self, countries: dict[str, list[PlaceCount]]) -> None:
        """What was unfolded stays so."""
        if countries == self._countries:
            return
        rows = filter(None, map(self.topLevelItem, range(self.topLevelItemCount())))
        unfolded = {row.data(0, PLACE) for row in rows if row.isExpanded()}
        few = sum(map(len, countries.values())) <= UNFOLDED_UP_TO
        self.clear()
        self._countries = countries
        bold = self.font()
        bold.setBold(True)
        for country, counts in countries.items():
            item = _item(country_name(country), sum(count.photos for count in counts))
            item.setData(0, PLACE, country)
            item.setFont(0, bold)
            item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
            self.addTopLevelItem(item)
            item.setExpanded(few or country in unfolded)

    def _add_towns(self, country: QTreeWidgetItem) -> None:
        if not country.childCount():
            for place, photos in self._countries[country.data(0, PLACE)][:MOST_TOWNS]:
                item = _item(place.name if place.town or place.region else _("Elsewhere"), photos)
                item.setData(0, PLACE, place.id)
                item.setToolTip(0, tooltip(place.label))
                country.addChild(item)


def _item(name: str, photos: int) -> QTreeWidgetItem:
    item = QTreeWidgetItem([name, number(photos)])
    item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    item.setForeground(1, colours.muted)
    return item
