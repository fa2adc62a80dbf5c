"""What is new in the library."""

from typing import NamedTuple

from famgui.catalog import people, recent
from famgui.catalog.database import Catalog
from famgui.domain.people import Person, visible
from famgui.domain.photos import Timeline

RECENT_DAYS = 30


class News(NamedTuple):
    since: float  # as from time.time()
    photos: int
    known: list[tuple[Person, int]]  # named people, with their number of new photos, the most first
    newcomers: list[Person]


class Recent:
    def __init__(self, catalog: Catalog) -> None:
        self._reading = catalog.reading

    def timeline(self) -> Timeline:
        with self._reading() as db:
            return recent.timeline(db, RECENT_DAYS)

    def news(self, since: float) -> News:
        with self._reading() as db:
            photos = recent.count_since(db, since)
            counts = recent.people_since(db, since) if photos else {}
            found = visible(people.read(db, counts))
        seen = [found[person] for person in counts if person in found]
        known = [(person, counts[person.id]) for person in seen if person.name]
        return News(since, photos, known, [each for each in seen if not each.name and each.added >= since])

    def has_videos(self) -> bool:
        with self._reading() as db:
            return recent.has_videos(db)
