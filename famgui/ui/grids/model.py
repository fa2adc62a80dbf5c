"""The list behind a grid. It holds ids only, and asks for an item's words when Qt needs them."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from PySide6.QtCore import QAbstractListModel, QItemSelection, QModelIndex, QObject, QPersistentModelIndex, Qt

from famgui.ui.widgets.text import tooltip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled


class TileModel(QAbstractListModel):
    def __init__(self, parent: QObject, describe: Callable[[int], Sequence[str]]) -> None:
        super().__init__(parent)
        self.ids: Sequence[int] = ()
        self._describe = describe

    def set_ids(self, ids: Sequence[int]) -> None:
        self.beginResetModel()
        self.ids = ids
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.ids)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return FLAGS

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        roles = Qt.ItemDataRole
        if role not in (roles.DisplayRole, roles.AccessibleDescriptionRole, roles.ToolTipRole):
            return None
        lines = [line for line in self._describe(self.ids[index.row()]) if line]
        if role == roles.ToolTipRole:
            return tooltip(*lines)
        return ". ".join(lines[:1] if role == roles.DisplayRole else lines[1:])

    def selection_of(self, rows: Iterable[int]) -> QItemSelection:
        """`rows` ascend. Each run of neighbours becomes one range."""
        selection = QItemSelection()
        for _offset, run in groupby(enumerate(rows), key=lambda pair: pair[1] - pair[0]):
            pairs = list(run)
            selection.select(self.index(pairs[0][1]), self.index(pairs[-1][1]))
        return selection

    def ids_in(self, selection: QItemSelection) -> tuple[int, ...]:
        """In the order of the grid."""
        found: list[int] = []
        for top, bottom in sorted(
            (part.top(), part.bottom()) for part in map(selection.at, range(selection.count()))
        ):
            found += self.ids[top : bottom + 1]
        return tuple(found)
