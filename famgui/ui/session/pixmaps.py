"""A bounded cache of small pictures, which are read and decoded off the window's thread."""

import math
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from famgui.domain.errors import FamguiError
from famgui.ui.session.workers import Workers

THREADS = 2
BATCH = 6  # pictures a job: enough that signals are few, few enough that the grid fills evenly
MOST_WANTED = 600  # about two screens of the smallest tiles; older requests have scrolled away
MISSING_BYTES = 1000  # the cost counted for remembering that there is no picture

Key = tuple[int, int]  # an id, and the shorter side in device pixels


class Pixmaps(QObject):
    def __init__(self, parent: QObject, load: Callable[[int], bytes | None], megabytes: int) -> None:
        super().__init__(parent)
        self._load, self._budget = load, megabytes << 20
        self._workers = Workers(self, THREADS)
        self._held: OrderedDict[Key, QPixmap | None] = OrderedDict()
        self._latest_side: dict[int, int] = {}
        self._wanted: OrderedDict[Key, None] = OrderedDict()
        self._watchers: dict[Key, set[QWidget]] = {}
        self.bytes_held = 0

    @property
    def idle(self) -> bool:
        return not self._watchers

    def get(self, item: int | None, widget: QWidget, side: float) -> QPixmap | None:
        """The best picture at hand. `widget` is repainted when one of the right size arrives."""
        if item is None:
            return None
        key = item, math.ceil(side * widget.devicePixelRatioF())
        if key in self._held:
            self._held.move_to_end(key)
            return self._held[key]
        if key in self._wanted or key not in self._watchers:
            self._wanted[key] = None
            self._wanted.move_to_end(key)
        self._watchers.setdefault(key, set()).add(widget)
        if len(self._wanted) > MOST_WANTED:
            del self._watchers[self._wanted.popitem(last=False)[0]]
        self._start()
        return self._held.get((item, self._latest_side.get(item, 0)))

    def retry_missing(self) -> None:
        for key in [key for key, pixmap in self._held.items() if pixmap is None]:
            self._drop(key)

    def clear(self) -> None:
        for key in list(self._held):
            self._drop(key)

    def close(self) -> None:
        self._workers.close()

    def _start(self) -> None:
        while self._wanted and len(self._workers) < THREADS:
            keys = [self._wanted.popitem()[0] for _each in range(min(BATCH, len(self._wanted)))]
            self._workers.submit(partial(self._decode_all, keys), partial(self._arrived, keys))

    def _decode_all(self, keys: list[Key]) -> list[QImage]:
        return [self._decode(*key) for key in keys]

    def _decode(self, item: int, side: int) -> QImage:
        try:
            image = QImage.fromData(self._load(item) or b"")
        except FamguiError:
            return QImage()
        if min(image.width(), image.height()) <= side:
            return image
        fill = Qt.AspectRatioMode.KeepAspectRatioByExpanding
        return image.scaled(side, side, fill, Qt.TransformationMode.SmoothTransformation)

    def _arrived(self, keys: list[Key], future: Future[list[QImage]]) -> None:
        watchers = set().union(*(self._watchers.pop(key) for key in keys))
        # After an unforeseen failure these count as missing, or every repaint would raise it again.
        images = [QImage()] * len(keys) if future.exception() else future.result()
        for key, image in zip(keys, images, strict=True):
            self._held[key] = pixmap = None if image.isNull() else QPixmap.fromImage(image)
            self._latest_side[key[0]] = key[1]
            self.bytes_held += _cost(pixmap)
        while self.bytes_held > self._budget:
            self._drop(next(iter(self._held)))
        for widget in filter(isValid, watchers):
            widget.update()
        self._start()
        future.result()

    def _drop(self, key: Key) -> None:
        self.bytes_held -= _cost(self._held.pop(key))
        if self._latest_side.get(key[0]) == key[1]:
            del self._latest_side[key[0]]


def _cost(pixmap: QPixmap | None) -> int:
    return MISSING_BYTES if pixmap is None else pixmap.width() * pixmap.height() * 4
