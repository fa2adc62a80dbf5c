"""Search by content: its switch, its model and its answers. This is a door: only searching needs NumPy."""

from functools import cached_property, lru_cache
from threading import Lock
from typing import TYPE_CHECKING

from famgui.catalog import content_analysis, meta, photos
from famgui.catalog.database import Catalog
from famgui.domain.errors import ModelsUnavailable
from famgui.i18n import _
from famgui.library.switch import Switch
from famgui.vision.download import CONTENT_MODEL

if TYPE_CHECKING:
    from famgui.library.content.index import ContentIndex
    from famgui.vision.content.analyser import TextAnalyser


class ContentSearch(Switch):
    def __init__(self, catalog: Catalog) -> None:
        super().__init__(catalog, CONTENT_MODEL, meta.Key.CONTENT, meta.Key.CONTENT_FOLDER)
        self._lock = Lock()
        # A page reads its search again at each change.
        self._sought = lru_cache(maxsize=64)(lambda text: self._analyser(text))

    def coverage(self) -> tuple[int, int]:
        """How many of the shown photos have been analysed, and how many there are."""
        with self._catalog.reading() as db:
            return content_analysis.coverage(db)

    def showing(self, text: str) -> tuple[int, ...]:
        """The photos that show what the text describes, the best match first."""
        with self._lock:
            sought = self._sought(" ".join(text.lower().split()))
            return self._current_index().showing(sought) if sought else ()

    def like(self, photo: int) -> tuple[int, ...] | None:
        """That photo and those like it, the most alike first. None unless it has been analysed."""
        with self._catalog.reading() as db:
            found = photos.read(db, [photo]).get(photo)
        with self._lock:
            return self._current_index().like(found.stack) if found else None

    @cached_property
    def _analyser(self) -> "TextAnalyser":
        if not (folder := self.model_folder()):
            raise ModelsUnavailable(
                _("The model for search by content is missing. The next scan fetches it.")
            )
        from famgui.vision.content.analyser import TextAnalyser

        return TextAnalyser(folder)

    @cached_property
    def _index(self) -> "ContentIndex":
        from famgui.library.content.index import ContentIndex

        return ContentIndex()

    def _current_index(self) -> "ContentIndex":
        with self._catalog.reading() as db:
            self._index.add(content_analysis.results(db, after=self._index.last_serial))
        return self._index
