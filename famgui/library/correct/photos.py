"""Facts about photos, events and saved searches."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from famgui.catalog import contents, events, people, photos, said
from famgui.catalog.said import Fact
from famgui.catalog.sql import Db
from famgui.domain.dates import to_seconds
from famgui.domain.errors import Refused
from famgui.domain.photos import Photo
from famgui.domain.reports import Outcome
from famgui.i18n import _, ngettext
from famgui.library.correct.common import Corrector, checked_text, rethink
from famgui.library.history import Step
from famgui.library.search.grammar import with_ids

EARLIEST, LATEST = datetime(1800, 1, 1), datetime(2200, 1, 1)


def _existing(db: Db, ids: Iterable[int]) -> list[Photo]:
    if not (found := list(photos.read(db, ids).values())):
        raise Refused(_("That photo is no longer in the library."))
    return found


def _count(chosen: list[Photo]) -> str:
    return ngettext("{count} photo", "{count} photos", len(chosen)).format(count=len(chosen))


def _seconds(moment: datetime, shift: timedelta = timedelta()) -> float:
    if not EARLIEST - moment <= shift < LATEST - moment:
        message = _("A photo’s date must lie between {first} and {last}.")
        raise Refused(message.format(first=EARLIEST.year, last=LATEST.year))
    return to_seconds(moment + shift)


def _redated(step: Step, chosen: list[Photo]) -> Outcome:
    ids = [photo.id for photo in chosen]
    photos.settle(step.db, ids)
    rethink(step.db, contents.faces_in(step.db, ids))
    return step.done(_("Change the date of {photos}").format(photos=_count(chosen)))


def _photos_of(db: Db, keys: Iterable[int]) -> list[int]:
    if not (found := events.photos_of(db, keys)):
        raise Refused(_("That event is no longer in the library."))
    return found


def _pin(db: Db, ids: Iterable[int], title: str | None) -> None:
    """Makes those photos an event of their own."""
    key = events.new_key(db)
    said.state_all(db, Fact.EVENT, ((photo, 0, key) for photo in ids))
    if title:
        said.state(db, Fact.EVENT_TITLE, key, title)


def _regrouped(step: Step, label: str) -> Outcome:
    from famgui.library.events import regroup

    regroup(step.db)
    return step.done(label)


class PhotoCorrections(Corrector):
    def date(self, ids: Iterable[int], moment: datetime | None) -> Outcome:
        """None says that the date is unknown, as for a print that carries the date of its scan."""
        seconds = moment and _seconds(moment.replace(tzinfo=None))
        with self._step() as step:
            chosen = _existing(step.db, ids)
            said.state_all(step.db, Fact.DATE, ((photo.id, 0, seconds) for photo in chosen))
            return _redated(step, chosen)

    def shift_dates(self, ids: Iterable[int], shift: timedelta) -> Outcome:
        with self._step() as step:
            chosen = _existing(step.db, ids)
            shifted = [(photo.id, 0, _seconds(photo.taken, shift)) for photo in chosen if photo.taken]
            said.state_all(step.db, Fact.DATE, shifted)
            return _redated(step, chosen)

    def reset_dates(self, ids: Iterable[int]) -> Outcome:
        with self._step() as step:
            chosen = _existing(step.db, ids)
            said.retract(step.db, Fact.DATE, (photo.id for photo in chosen))
            return _redated(step, chosen)

    def favourite(self, ids: Iterable[int], on: bool = True) -> Outcome:
        with self._step() as step:
            chosen = _existing(step.db, ids)
            said.state_all(step.db, Fact.FAVOURITE, ((photo.id, 0, int(on)) for photo in chosen))
            label = _("Add {photos} to favourites") if on else _("Remove {photos} from favourites")
            return step.done(label.format(photos=_count(chosen)))

    def rotate(self, ids: Iterable[int], turns: int = 1) -> Outcome:
        """Clockwise by that many quarters, in the library and its exports. The file stays as it is."""
        with self._step() as step:
            chosen, so_far = _existing(step.db, ids), said.values(step.db, Fact.TURNS)
            turned = ((photo.id, 0, (so_far.get(photo.id, 0) + turns) % 4) for photo in chosen)
            said.state_all(step.db, Fact.TURNS, turned)
            return step.done(_("Rotate {photos}").format(photos=_count(chosen)))

    def rename_event(self, event: int, title: str) -> Outcome:
        with self._step() as step:
            _pin(step.db, _photos_of(step.db, [event]), checked_text(title))
            return _regrouped(step, _("Rename an event"))

    def merge_events(self, keys: Iterable[int]) -> Outcome:
        keys = list(dict.fromkeys(keys))
        if len(keys) < 2:
            raise Refused(_("Choose two or more events to merge."))
        with self._step() as step:
            given = said.values(step.db, Fact.EVENT_TITLE)
            _pin(step.db, _photos_of(step.db, keys), next((given[key] for key in keys if key in given), None))
            return _regrouped(step, _("Merge {count} events").format(count=len(keys)))

    def split_event(self, event: int, leaving: Iterable[int]) -> Outcome:
        with self._step() as step:
            everything = set(_photos_of(step.db, [event]))
            leaving = everything.intersection(leaving)
            if not leaving or leaving == everything:
                raise Refused(_("Choose some of the event’s photos, but not all of them."))
            _pin(step.db, everything - leaving, said.fact(step.db, Fact.EVENT_TITLE, event))
            _pin(step.db, leaving, None)
            return _regrouped(step, _("Split an event"))

    def save_search(self, title: str, text: str) -> Outcome:
        """It keeps meaning the same people when they are renamed or merged."""
        if not (title := checked_text(title)):
            raise Refused(_("Type a name."))
        with self._step() as step:
            said.state(step.db, Fact.SEARCH, title, with_ids(text, people.shown_names(step.db)))
            return step.done(_("Save the search “{title}”").format(title=title))

    def drop_search(self, title: str) -> Outcome:
        with self._step() as step:
            if said.fact(step.db, Fact.SEARCH, title := checked_text(title)) is None:
                raise Refused(_("There is no saved search called “{title}”.").format(title=title))
            said.retract(step.db, Fact.SEARCH, [title])
            return step.done(_("Remove the search “{title}”").format(title=title))
