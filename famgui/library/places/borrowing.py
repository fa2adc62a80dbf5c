"""An event's place, which its photos without one of their own borrow as a guess."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from famgui.catalog import places
from famgui.catalog.memo import until_next_write
from famgui.catalog.sql import Db
from famgui.library.places import gazetteer

MOST = 2 / 3


def common_place(photos_at: Counter[int]) -> int | None:
    """The narrowest that holds most of the photos: Rome, or Tuscany for a tour, or none across borders."""
    if len(photos_at) == 1:
        return next(iter(photos_at))
    within: Counter[int] = Counter()
    for place, photos in photos_at.items():
        for area in gazetteer.containing(place):
            within[area] += photos
    enough = [area for area, photos in within.items() if photos >= MOST * photos_at.total()]
    return max(enough, key=lambda area: len(gazetteer.containing(area)), default=None)


def event_places(db: Db, events: Iterable[int] | None = None) -> dict[int, int]:
    counts: dict[int, Counter[int]] = defaultdict(Counter)
    for event, place, photos in places.counts_by_event(db, events):
        counts[event][place] = photos
    return {event: common for event, photos_at in counts.items() if (common := common_place(photos_at))}


all_event_places = until_next_write(event_places)
