"""Sharing photos, and what is known of them, with a relative's library.

This is a door: each of the two imports the decoders when it is first used.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from famgui.catalog.database import Catalog
from famgui.domain.query import Query
from famgui.domain.relatives import ShareReport, Watcher
from famgui.library.family_file.disagreements import Disagreements

if TYPE_CHECKING:
    from famgui.library.relatives.receiving import Delivery

SUFFIX = ".famshare"


class Relatives:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.disagreements = Disagreements(catalog)

    def share(self, query: Query, path: Path, size: int | None = None, watch: Watcher = bool) -> ShareReport:
        """`size` is the longest side of the copies."""
        from famgui.library.relatives.sharing import share

        return share(self._catalog, query, path.expanduser().absolute(), size, watch)

    def open(self, path: Path, watch: Watcher = bool) -> "Delivery":
        """Checks a shared file, and compares its photos with the library's. Changes nothing."""
        from famgui.library.relatives.receiving import Delivery

        return Delivery(self._catalog, path.expanduser().absolute(), watch)
