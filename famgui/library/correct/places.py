"""Corrections to where photos were taken."""

from collections.abc import Iterable

from famgui.catalog import corrections
from famgui.catalog.corrections import Correction
from famgui.domain.places import Place
from famgui.domain.reports import Outcome
from famgui.i18n import counted, ngettext
from famgui.library.correct.common import Corrector, existing_photos


class PlaceCorrections(Corrector):
    def place(self, ids: Iterable[int], place: Place | None) -> Outcome:
        """None says that they have no place, whatever their position and their event's."""
        with self._step() as step:
            chosen = existing_photos(step.db, ids)
            corrections.put_all(step.db, Correction.PLACE, ((photo, place and place.id) for photo in chosen))
            label = (
                ngettext(
                    "Set the place of {count} photo to {place}",
                    "Set the place of {count} photos to {place}",
                    len(chosen),
                )
                if place
                else ngettext(
                    "Remove the place of {count} photo", "Remove the place of {count} photos", len(chosen)
                )
            )
            return step.done(label.format(count=len(chosen), place=place and place.label))

    def reset_places(self, ids: Iterable[int]) -> Outcome:
        with self._step() as step:
            corrections.remove(step.db, Correction.PLACE, chosen := existing_photos(step.db, ids))
            return step.done(
                counted("Reset the place of {count} photo", "Reset the place of {count} photos", len(chosen))
            )
