"""What there is to move in from, and what has come."""

from famgui.catalog import folders, records
from famgui.catalog.database import Catalog
from famgui.domain.moving_in import Arrived, Offer
from famgui.library.moving_in import finding


class MovingIn:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def offers(self) -> list[Offer]:
        """What is on this computer and not yet in the library. It reads the disk."""
        with self._catalog.reading() as db:
            roots = list(folders.paths(db).values())
        found = (
            offer._replace(
                paths=tuple(p for p in offer.paths if not any(map(p.resolve().is_relative_to, roots)))
            )
            for offer in finding.offers()
        )
        return [offer for offer in found if offer.paths]

    def arrived(self) -> list[Arrived]:
        with self._catalog.reading() as db:
            return records.arrived(db)
