"""Search by content: its switch, its model and its answers. This is a door: only searching needs NumPy."""

import os
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from famgui.catalog import content_analysis, meta, photos
from famgui.catalog.database import Catalog
from famgui.domain.errors import ModelsUnavailable
from famgui.i18n import _
from famgui.vision.download import CONTENT_MODEL, download_folder, obtain_models

if TYPE_CHECKING:
    from famgui.library.content.index import ContentIndex
    from famgui.vision.content.analyser import TextAnalyser

DOWNLOAD_BYTES = CONTENT_MODEL.size


class ContentSearch:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._lock = catalog, Lock()
        # A page reads its search again at each change.
        self._sought = lru_cache(maxsize=64)(lambda text: self._analyser(text))

    def choice(self) -> bool | None:
        """Whether it is on, or None until the user has said."""
        with self._catalog.reading() as db:
            chosen = meta.get(db, meta.Key.CONTENT, None)
        return None if chosen is None else bool(chosen)

    def is_on(self) -> bool:
        return bool(self.choice())

    def switch(self, on: bool, folder: Path | None = None) -> None:
        """The next scan acts on it. `folder` holds the model, and is kept for as long as it does."""
        if folder:
            folder = obtain_models(folder.expanduser().resolve(), models=CONTENT_MODEL)
        elif (earlier := self.chosen_folder()) == self.model_folder():
            folder = earlier
        with self._catalog.writing() as db:
            meta.put(db, meta.Key.CONTENT, int(on))
            meta.put(db, meta.Key.CONTENT_FOLDER, folder and os.fsencode(folder))

    def chosen_folder(self) -> Path | None:
        return self._stored_folder(meta.Key.CONTENT_FOLDER)

    def _stored_folder(self, key: meta.Key) -> Path | None:
        with self._catalog.reading() as db:
            stored = meta.get(db, key)
        return Path(os.fsdecode(stored)) if stored else None

    def model_folder(self) -> Path | None:
        """The chosen one, the face models' or that of a download: the first with files of the right sizes."""
        folders = filter(
            None, (self.chosen_folder(), self._stored_folder(meta.Key.MODELS_FOLDER), download_folder())
        )
        return next((it for it in folders if all(file.seems_in(it) for file in CONTENT_MODEL.files)), None)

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
