"""What is dragged within the window or out of it, and folders dragged into it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QMetaType, QMimeData, QUrl

from famgui.domain.errors import FamguiError
from famgui.ui.selection import Selection

_FORMAT, _FILES = "application/x-famgui-selection", "text/uri-list"
MOST_DRAGGED_OUT = 100  # photos. The window waits while edited ones are written, so more are for an export

FilesOf = Callable[[Sequence[int]], list[Path]]


class _Dragged(QMimeData):
    """Ids mean nothing to another library's window, so they never leave this process."""

    def __init__(self, selection: Selection, files_of: FilesOf | None) -> None:
        super().__init__()
        self.selection, self._files_of = selection, files_of
        self.setData(_FORMAT, b"")
        if files_of and 0 < len(selection.photos) <= MOST_DRAGGED_OUT:
            self.setData(_FILES, b"")

    @cached_property
    def _urls(self) -> list[QUrl]:
        try:
            files = self._files_of(self.selection.photos) if self._files_of else []
        except FamguiError:  # an original is out of reach, and the other program refuses the drop
            return []
        return [QUrl.fromLocalFile(file) for file in files]

    def retrieveData(self, mime_type: str, preferred: QMetaType | QMetaType.Type) -> object:
        """The files are made only when another program asks for them."""
        if mime_type == _FILES and self.hasFormat(_FILES):
            return self._urls
        return super().retrieveData(mime_type, preferred)


def pack(selection: Selection, files_of: FilesOf | None = None) -> QMimeData:
    return _Dragged(selection, files_of)


def unpack(data: QMimeData) -> Selection | None:
    return data.selection if isinstance(data, _Dragged) else None


def dropped_paths(data: QMimeData) -> list[Path]:
    urls = [] if isinstance(data, _Dragged) else data.urls()
    return [Path(url.toLocalFile()) for url in urls if url.isLocalFile()]
