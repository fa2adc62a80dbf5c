"""The base map's tiles, drawn off the window's thread and kept for a while."""

from collections import OrderedDict
from typing import NamedTuple

from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QWidget

from famgui.library.places.basemap import MapColours, MapName, TileKey, draw_tile, names_in_tile
from famgui.ui.session import Session
from famgui.ui.theme.colours import colours
from famgui.ui.widgets.portraits import to_image

TILE_SIDE = 256
MOST_KEPT = 200  # a 4K screen shows about 45 at double density
BATCH = 4

LIGHT = MapColours((203, 222, 236), (247, 246, 242), (228, 225, 220), (190, 184, 182))
DARK = MapColours((22, 30, 41), (44, 46, 52), (58, 61, 68), (98, 102, 112))


def map_colours() -> MapColours:
    return DARK if colours.dark else LIGHT


class MapTile(NamedTuple):
    pixmap: QPixmap
    names: list[MapName]


class MapTiles:
    def __init__(self, session: Session, view: QWidget) -> None:
        self._session, self._view = session, view
        self._kept: OrderedDict[TileKey, MapTile] = OrderedDict()
        self._look: tuple[int, MapColours] | None = None
        self._busy = False

    def get(self, key: TileKey) -> MapTile | None:
        if key in self._kept:
            self._kept.move_to_end(key)
        return self._kept.get(key)

    def want(self, keys: list[TileKey]) -> None:
        """Draws the first few that are missing, then repaints the view, which asks for the next."""
        look = round(TILE_SIDE * self._view.devicePixelRatioF()), map_colours()
        if look != self._look:
            self._kept.clear()
            self._look = look
        missing = [key for key in keys if key not in self._kept][:BATCH]
        if self._busy or not missing:
            return

        def draw() -> list[tuple[QImage, list[MapName]]]:
            return [(to_image(draw_tile(key, *look)), names_in_tile(key)) for key in missing]

        def keep(drawn: list[tuple[QImage, list[MapName]]]) -> None:
            self._busy = False
            if look == self._look:
                for key, (image, names) in zip(missing, drawn, strict=True):
                    self._kept[key] = MapTile(QPixmap.fromImage(image), names)
            while len(self._kept) > max(MOST_KEPT, 2 * len(keys)):
                self._kept.popitem(last=False)
            self._view.update()

        self._busy = True
        self._session.reader.read(self._view, draw, keep, "tiles", slow=True)
