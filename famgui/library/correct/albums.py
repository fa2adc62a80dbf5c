"""Albums and saved searches."""

from collections.abc import Iterable

from famgui.catalog import albums, corrections, people, stacks
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import Db
from famgui.domain.errors import Refused
from famgui.domain.reports import Outcome
from famgui.domain.text import name_key
from famgui.i18n import _, counted
from famgui.library.correct.common import Corrector, checked_text, existing_photos, required_text
from famgui.library.history.history import Step
from famgui.library.search.grammar import with_ids


def _title_of(step: Step, album: int) -> str:
    if (title := corrections.get(step.db, Correction.ALBUM, album)) is None:
        raise Refused(_("That album is no longer in the library."))
    step.album = album
    return title


def _free_title(db: Db, title: str, album: int | None = None) -> str:
    title = required_text(title)
    for other, taken in corrections.rows(db, Correction.ALBUM):
        if other != album and name_key(taken) == name_key(title):
            raise Refused(_("There is already an album called “{title}”.").format(title=taken))
    return title


def _shots(db: Db, ids: Iterable[int]) -> list[int]:
    return stacks.best_of(db, existing_photos(db, ids))


class AlbumCorrections(Corrector):
    def create_album(self, title: str, ids: Iterable[int] = ()) -> Outcome:
        with self._step() as step:
            step.album = albums.create(step.db, title := _free_title(step.db, title))
            if ids := list(ids):
                albums.append(step.db, step.album, _shots(step.db, ids))
            return step.done(_("Make the album “{title}”").format(title=title))

    def add_to_album(self, album: int, ids: Iterable[int]) -> Outcome:
        """At its end, in the order given."""
        with self._step() as step:
            title = _title_of(step, album)
            albums.append(step.db, album, chosen := _shots(step.db, ids))
            return step.done(
                counted(
                    "Add {count} photo to “{title}”",
                    "Add {count} photos to “{title}”",
                    len(chosen),
                    title=title,
                )
            )

    def remove_from_album(self, album: int, ids: Iterable[int]) -> Outcome:
        with self._step() as step:
            title = _title_of(step, album)
            corrections.remove(step.db, Correction.ALBUM_PHOTO, chosen := _shots(step.db, ids), album)
            return step.done(
                counted(
                    "Remove {count} photo from “{title}”",
                    "Remove {count} photos from “{title}”",
                    len(chosen),
                    title=title,
                )
            )

    def move_in_album(self, album: int, ids: Iterable[int], before: int | None) -> Outcome:
        """To just before another photo, or to the end. Moving all of them sets the whole order."""
        with self._step() as step:
            title = _title_of(step, album)
            albums.move(step.db, album, _shots(step.db, ids), before)
            return step.done(_("Reorder “{title}”").format(title=title))

    def album_cover(self, album: int, photo: int) -> Outcome:
        with self._step() as step:
            title = _title_of(step, album)
            if not albums.set_cover(step.db, album, _shots(step.db, [photo])[0]):
                raise Refused(_("That photo is not in “{title}”.").format(title=title))
            return step.done(_("Choose the cover of “{title}”").format(title=title))

    def rename_album(self, album: int, title: str) -> Outcome:
        with self._step() as step:
            former = _title_of(step, album)
            corrections.put(step.db, Correction.ALBUM, album, title := _free_title(step.db, title, album))
            return step.done(_("Rename “{former}” to “{title}”").format(former=former, title=title))

    def delete_album(self, album: int) -> Outcome:
        """Its photos stay in the library."""
        with self._step() as step:
            title = _title_of(step, album)
            corrections.remove(step.db, Correction.ALBUM, [album])
            return step.done(_("Delete the album “{title}”").format(title=title))

    def save_search(self, title: str, text: str) -> Outcome:
        """It keeps meaning the same people when they are renamed or merged."""
        title = required_text(title)
        with self._step() as step:
            corrections.put(step.db, Correction.SEARCH, title, with_ids(text, people.shown_names(step.db)))
            return step.done(_("Save the search “{title}”").format(title=title))

    def drop_search(self, title: str) -> Outcome:
        with self._step() as step:
            if corrections.get(step.db, Correction.SEARCH, title := checked_text(title)) is None:
                raise Refused(_("There is no saved search called “{title}”.").format(title=title))
            corrections.remove(step.db, Correction.SEARCH, [title])
            return step.done(_("Remove the search “{title}”").format(title=title))
