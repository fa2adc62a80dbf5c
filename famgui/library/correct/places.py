"""Corrections to where photos were taken."""

from collections.abc import Iterable

from famgui.catalog import corrections
from famgui.catalog.corrections import Correction
from famgui.domain.places import Place
from famgui.domain.reports import Outcome
from famgui.i18n import _
from famgui.library.correct.common import Corrector, existing_photos, photo_count


class PlaceCorrections(Corrector):
    def place(self, ids: Iterable[int], place: Place | None) -> Outcome:
        """None says that they have no place, whatever their position and their event's."""
        with self._step() as step:
            chosen = existing_photos(step.db, ids)
            corrections.put_all(step.db, Correction.PLACE, ((photo, place and place.id) for photo in chosen))
            label = _("Set the place of {photos} to {place}") if place else _("Remove the place of {photos}")
            return step.done(label.format(photos=photo_count(chosen), place=place and place.label))

    def reset_places(self, ids: Iterable[int]) -> Outcome:
        with self._step() as step:
            corrections.remove(step.db, Correction.PLACE, chosen := existing_photos(step.db, ids))
            return step.done(_("Reset the place of {photos}").format(photos=photo_count(chosen)))
