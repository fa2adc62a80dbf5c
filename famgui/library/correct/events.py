"""Corrections to events."""

from collections.abc import Iterable

from famgui.catalog import corrections, events, photos
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import Db
from famgui.domain.errors import Refused
from famgui.domain.reports import Outcome
from famgui.i18n import _, counted
from famgui.library.correct.common import Corrector, checked_text, existing_photos


def _photos_of(db: Db, keys: Iterable[int]) -> list[int]:
    if not (found := events.photos_of(db, keys)):
        raise Refused(_("That event is no longer in the library."))
    return found


def _make_event(db: Db, ids: Iterable[int], title: str | None) -> None:
    corrections.put(db, Correction.OWN_EVENT, key := events.new_key(db), title or None)
    corrections.put_all(db, Correction.EVENT_PHOTO, ((photo, key) for photo in ids))


class EventCorrections(Corrector):
    def rename_event(self, event: int, title: str) -> Outcome:
        with self._step() as step:
            _make_event(step.db, _photos_of(step.db, [event]), checked_text(title))
            return step.done(_("Rename an event"))

    def merge_events(self, keys: Iterable[int]) -> Outcome:
        keys = list(dict.fromkeys(keys))
        if len(keys) < 2:
            raise Refused(_("Choose two or more events to merge."))
        with self._step() as step:
            titles = corrections.values(step.db, Correction.OWN_EVENT)
            _make_event(step.db, _photos_of(step.db, keys), next(filter(None, map(titles.get, keys)), None))
            return step.done(counted("Merge {count} event", "Merge {count} events", len(keys)))

    def split_event(self, event: int, leaving: Iterable[int]) -> Outcome:
        with self._step() as step:
            everything = set(_photos_of(step.db, [event]))
            leaving = everything.intersection(leaving)
            if not leaving or leaving == everything:
                raise Refused(_("Choose some of the event’s photos, but not all of them."))
            _make_event(step.db, everything - leaving, corrections.get(step.db, Correction.OWN_EVENT, event))
            _make_event(step.db, leaving, None)
            return step.done(_("Split an event"))

    def event_cover(self, photo: int) -> Outcome:
        """For the event that the photo is in."""
        with self._step() as step:
            event = photos.read(step.db, existing_photos(step.db, [photo]))[photo].event
            corrections.remove(step.db, Correction.EVENT_COVER, _photos_of(step.db, [event or 0]))
            corrections.put(step.db, Correction.EVENT_COVER, photo)
            return step.done(_("Choose the cover of an event"))
