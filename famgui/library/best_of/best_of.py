"""The best of any search, as the start of an album. A door: picking needs NumPy."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from famgui.catalog import best_of
from famgui.catalog.database import Catalog
from famgui.domain.errors import Refused
from famgui.domain.people import Person
from famgui.domain.query import Query
from famgui.i18n import _
from famgui.library.browse.browse import Browse

USUAL_COUNT, LARGEST_COUNT = 24, 500
UNNAMED = 0.2  # what someone without a name or a role counts beside those who have one


class Picked(NamedTuple):
    photos: list[int]  # oldest first
    among: int
    people: list[Person]  # who appear
    left_out: list[Person]  # for whom there was no room


class BestOf:
    def __init__(self, catalog: Catalog, browse: Browse, best_frame: Callable[[list[int]], int]) -> None:
        self._reading, self._browse, self._best_frame = catalog.reading, browse, best_frame

    def pick(self, query: Query, count: int = USUAL_COUNT) -> Picked:
        """Fewer where there are fewer moments, and a few more where that lets everyone appear."""
        from famgui.library.best_of.picking import pick

        if not 1 <= count <= LARGEST_COUNT:
            raise Refused(_("Ask for 1 to {largest} photos.").format(largest=LARGEST_COUNT))
        ids = self._browse.timeline(query).ids
        with self._reading() as db:
            photos = best_of.candidates(db, ids)
        if not photos:
            raise Refused(
                _("Nothing to pick from. Videos, screenshots and photos of hidden people are left out.")
            )
        present = self._browse.present(photo.photo for photo in photos)
        seen = Counter(person for people in present.values() for person in set(people))
        everyone, most = [it for it in self._browse.people() if it.id in seen], max(seen.values(), default=1)
        importance = {
            it.id: (1 if it.name or it.role else UNNAMED) * (1 + seen[it.id] / most) / 2 for it in everyone
        }
        chosen = pick(photos, present, importance, count, self._best_frame)
        appear = {person for photo in chosen for person in present.get(photo, ())}
        people, left_out = (
            [it for it in everyone if (it.id in appear) is wanted] for wanted in (True, False)
        )
        return Picked(chosen, len(photos), people, left_out)
