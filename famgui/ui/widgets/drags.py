"""What is dragged within the window, and folders dragged into it."""

from pathlib import Path

from PySide6.QtCore import QMimeData

from famgui.ui.selection import Selection

_FORMAT = "application/x-famgui-selection"


class _Dragged(QMimeData):
    """Ids mean nothing to another library's window, so they never leave this process."""

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self.selection = selection
        self.setData(_FORMAT, b"")


def pack(selection: Selection) -> QMimeData:
    return _Dragged(selection)


def unpack(data: QMimeData) -> Selection | None:
    return data.selection if isinstance(data, _Dragged) else None


def dropped_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
