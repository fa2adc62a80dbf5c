"""The places of a library's photos. This is a door: only naming and the map need NumPy."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from famgui.catalog import places
from famgui.catalog.database import Catalog
from famgui.domain.errors import Refused
from famgui.domain.places import PhotoPlace, Place
from famgui.domain.query import Query
from famgui.i18n import _, joined
from famgui.library.places import gazetteer
from famgui.library.places.borrowing import event_places

if TYPE_CHECKING:
    from famgui.library.places.overview import PlacesOverview

MOST_OFFERED = 12


class Places:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def name_positions(self) -> None:
        """Finds the place of each position that has none yet."""
        with self._catalog.reading() as db:
            positions = places.unnamed_positions(db)
        if not positions:
            return
        from famgui.library.places.naming import name_all

        if named := name_all(positions):
            with self._catalog.writing() as db:
                places.store_names(db, named)

    def of(self, photos: Iterable[int]) -> dict[int, PhotoPlace]:
        """Leaves out the photos that have none."""
        with self._catalog.reading() as db:
            rows = [row[:3] for row in places.whereabouts(db, photos)]
            borrowed = event_places(db, {event for _photo, _own, event in rows if event})
        numbers = ((photo, own or borrowed.get(event), not own) for photo, own, event in rows)
        return {
            photo: PhotoPlace(place, guessed)
            for photo, number, guessed in numbers
            if number and (place := gazetteer.place(number))
        }

    def overview(self, query: Query) -> "PlacesOverview":
        from famgui.library.places.overview import overview

        with self._catalog.reading() as db:
            return overview(db, query)

    def lookup(self, text: str) -> list[Place]:
        """The places whose name begins so. Those where the family has been come first."""
        with self._catalog.reading() as db:
            return gazetteer.lookup(text, MOST_OFFERED, places.in_use(db))

    def find(self, text: str) -> Place:
        """The place of just that name. Refuses where several are about as likely."""
        with self._catalog.reading() as db:
            found = gazetteer.likeliest(text, places.in_use(db))
        if len(found) == 1:
            return found[0]
        choices = "; ".join(place.label for place in found or self.lookup(text)[:3])
        if found:
            raise Refused(_("“{text}” could be: {choices}.").format(text=text, choices=choices))
        message = _("No town, region or country is called “{text}”.").format(text=text)
        raise Refused(
            joined(" ", (message, _("Did you mean: {choices}?").format(choices=choices)))
            if choices
            else message
        )
