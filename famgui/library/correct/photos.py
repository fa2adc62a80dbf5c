"""Corrections to photos: dates, captions, keywords, marks, versions and the folders left out."""

import os
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from pathlib import Path

from famgui.catalog import assignments, corrections, details, folders, indexed, photos, stacks
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import Db
from famgui.domain.dates import PhotoDate, Precision, to_seconds
from famgui.domain.errors import Refused
from famgui.domain.photos import ALL_STARS
from famgui.domain.reports import Outcome
from famgui.domain.text import name_key, tidy
from famgui.i18n import _, counted, ngettext
from famgui.library.correct.common import Corrector, checked_text, existing_photos, infer_again
from famgui.library.history.history import Step

EARLIEST, LATEST = datetime(1800, 1, 1), datetime(2200, 1, 1)
LONGEST_CAPTION = 2000  # as IPTC allows


def _seconds(moment: datetime, shift: timedelta = timedelta()) -> float:
    if not EARLIEST - moment <= shift < LATEST - moment:
        message = _("A photo’s date must lie between {first} and {last}.")
        raise Refused(message.format(first=EARLIEST.year, last=LATEST.year))
    return to_seconds(moment + shift)


def _redated(step: Step, ids: list[int]) -> Outcome:
    return step.done(
        counted("Change the date of {count} photo", "Change the date of {count} photos", len(ids))
    )


def _stacked_with(db: Db, ids: Iterable[int]) -> list[int]:
    """These photos and all their versions."""
    stacked = (stack for stack in stacks.versions(db, ids).values() if len(stack) > 1)
    if not (found := sorted({photo for stack in stacked for photo in stack})):
        raise Refused(_("That photo has no other versions."))
    return found


def _restacked(db: Db, versions: list[int]) -> None:
    details.refresh(db, versions)
    faces = indexed.faces_in(db, versions)
    assignments.apply_corrections(db, faces)
    infer_again(db, faces)


def _archive(db: Db, chosen: list[int], on: bool) -> None:
    corrections.put_all(db, Correction.ARCHIVE, ((photo, on) for photo in chosen))
    if on:
        corrections.put_all(db, Correction.ARCHIVED_VERSION, ((photo,) for photo in chosen))
    else:
        others = (other for _one, other in stacks.counterparts(db, "photos", chosen))
        corrections.remove(db, Correction.ARCHIVED_VERSION, [*chosen, *others])


class PhotoCorrections(Corrector):
    def date(
        self, ids: Iterable[int], moment: datetime | None, precision: Precision = Precision.SECOND
    ) -> Outcome:
        """None says that the date is unknown, as for a print that carries the date of its scan."""
        row: tuple[float | None, Precision | None] = None, None
        if moment:
            _seconds(moment := moment.replace(tzinfo=None))
            row = to_seconds(PhotoDate(moment, precision).centred().moment), precision
        with self._step() as step:
            chosen = existing_photos(step.db, ids)
            corrections.put_all(step.db, Correction.DATE, ((photo, *row) for photo in chosen))
            return _redated(step, chosen)

    def shift_dates(self, ids: Iterable[int], shift: timedelta) -> Outcome:
        with self._step() as step:
            found = photos.read(step.db, chosen := existing_photos(step.db, ids)).values()
            shifted = [(it.id, _seconds(it.taken, shift), it.precision) for it in found if it.taken]
            corrections.put_all(step.db, Correction.DATE, shifted)
            return _redated(step, chosen)

    def reset_dates(self, ids: Iterable[int]) -> Outcome:
        with self._step() as step:
            corrections.remove(step.db, Correction.DATE, chosen := existing_photos(step.db, ids))
            return _redated(step, chosen)

    def caption(self, ids: Iterable[int], text: str) -> Outcome:
        """An empty one also takes away the file's."""
        text = "\n".join(filter(None, map(tidy, text.splitlines())))
        if len(text) > LONGEST_CAPTION:
            raise Refused(_("A caption can have at most {limit} characters.").format(limit=LONGEST_CAPTION))
        return self._mark(
            Correction.CAPTION,
            ids,
            text,
            lambda n: (
                counted("Caption {count} photo", "Caption {count} photos", n)
                if text
                else counted("Remove the caption of {count} photo", "Remove the caption of {count} photos", n)
            ),
        )

    def title(self, ids: Iterable[int], text: str) -> Outcome:
        """An empty one also takes away the file's."""
        text = checked_text(text)
        return self._mark(
            Correction.TITLE,
            ids,
            text,
            lambda n: (
                counted("Give {count} photo a title", "Give {count} photos a title", n)
                if text
                else counted("Remove the title of {count} photo", "Remove the title of {count} photos", n)
            ),
        )

    def keywords(self, ids: Iterable[int], add: Iterable[str] = (), remove: Iterable[str] = ()) -> Outcome:
        """Case does not count: a keyword that a photo has already keeps its spelling."""
        added = {name_key(word): word for word in map(checked_text, add) if word}
        removed = set(map(name_key, remove)) - {""}
        if not added and not removed:
            raise Refused(_("Type a keyword."))
        with self._step() as step:
            rows = []
            for photo in photos.read(step.db, chosen := existing_photos(step.db, ids)).values():
                present = set(map(name_key, photo.keywords))
                rows += [(photo.id, word, False) for word in photo.keywords if name_key(word) in removed]
                rows += [
                    (photo.id, word, True) for key, word in added.items() if key not in present - removed
                ]
            corrections.put_all(step.db, Correction.KEYWORD, rows)
            return step.done(
                counted(
                    "Change the keywords of {count} photo",
                    "Change the keywords of {count} photos",
                    len(chosen),
                )
            )

    def favourite(self, ids: Iterable[int], on: bool = True) -> Outcome:
        return self._mark(
            Correction.FAVOURITE,
            ids,
            on,
            lambda n: (
                counted("Add {count} photo to favourites", "Add {count} photos to favourites", n)
                if on
                else counted(
                    "Remove {count} photo from favourites", "Remove {count} photos from favourites", n
                )
            ),
        )

    def rate(self, ids: Iterable[int], stars: int) -> Outcome:
        """0 also takes away the stars that a file states."""
        if not 0 <= stars <= ALL_STARS:
            raise Refused(_("A photo can have from 0 to {most} stars.").format(most=ALL_STARS))
        return self._mark(
            Correction.RATING,
            ids,
            stars,
            lambda n: (
                counted("Rate {count} photo", "Rate {count} photos", n)
                if stars
                else counted("Remove the stars of {count} photo", "Remove the stars of {count} photos", n)
            ),
        )

    def archive(self, ids: Iterable[int], on: bool = True) -> Outcome:
        """Out of every view but the archive's own."""
        with self._step() as step:
            _archive(step.db, chosen := existing_photos(step.db, ids), on)
            if on:
                return step.done(counted("Archive {count} photo", "Archive {count} photos", len(chosen)))
            label = counted(
                "Bring {count} photo back from the archive",
                "Bring {count} photos back from the archive",
                len(chosen),
            )
            return step.done(label)

    def keep_only(self, photo: int, among: Iterable[int]) -> Outcome:
        """Archives the others, such as the rest of its burst."""
        with self._step() as step:
            [kept] = stacks.best_of(step.db, existing_photos(step.db, [photo]))
            others = stacks.best_of(step.db, photos.with_a_file(step.db, among))
            if not (others := [each for each in others if each != kept]):
                raise Refused(_("That photo is not one of a burst."))
            _archive(step.db, [kept], False)
            _archive(step.db, others, True)
            label = ngettext(
                "Keep one photo and archive {count:,}", "Keep one photo and archive {count:,}", len(others)
            )
            return step.done(label.format(count=len(others)))

    def _mark(
        self, kind: Correction, ids: Iterable[int], value: object, label: Callable[[int], str]
    ) -> Outcome:
        with self._step() as step:
            chosen = existing_photos(step.db, ids)
            corrections.put_all(step.db, kind, ((photo, value) for photo in chosen))
            return step.done(label(len(chosen)))

    def rotate(self, ids: Iterable[int], turns: int = 1) -> Outcome:
        """Clockwise by that many quarters, in the library and its exports. The file stays as it is."""
        with self._step() as step:
            chosen = existing_photos(step.db, ids)
            turned = [(photo, (photos.extra_turns(step.db, photo) + turns) % 4) for photo in chosen]
            corrections.put_all(step.db, Correction.ROTATION, turned)
            return step.done(counted("Rotate {count} photo", "Rotate {count} photos", len(chosen)))

    def unstack(self, ids: Iterable[int], whole: bool = True) -> Outcome:
        """All versions of these shots become separate photos or, unless `whole`, just these versions do."""
        with self._step() as step:
            versions = _stacked_with(step.db, chosen := existing_photos(step.db, ids))
            leaving = versions if whole else sorted(set(chosen) & set(versions))
            corrections.put_all(step.db, Correction.UNSTACKED, ((photo,) for photo in leaving))
            _restacked(step.db, versions)
            return step.done(counted("Unstack {count} photo", "Unstack {count} photos", len(leaving)))

    def choose_best(self, photo: int) -> Outcome:
        with self._step() as step:
            versions = _stacked_with(step.db, existing_photos(step.db, [photo]))
            corrections.remove(step.db, Correction.BEST_VERSION, versions)
            corrections.put(step.db, Correction.BEST_VERSION, photo)
            _restacked(step.db, versions)
            return step.done(_("Choose the best version"))

    def exclude_folder(self, path: Path, excluded: bool = True) -> Outcome:
        """Its photos leave the library, and return with their corrections once it is let in again."""
        path = Path(os.path.abspath(path.expanduser()))  # noqa: PTH100 (a link in a photo folder keeps its name)
        with self._step() as step:
            db = step.db
            if not any(root in path.parents for root in folders.paths(db).values()):
                path = path.resolve()
            if not any(root in path.parents for root in folders.paths(db).values()):
                raise Refused(_("{path} is not a subfolder of one of your photo folders.").format(path=path))
            if excluded:
                corrections.put(db, Correction.EXCLUDED_FOLDER, os.fsencode(path))
            elif not folders.include(db, path):
                raise Refused(_("{path} is not left out.").format(path=path))
            label = _("Leave out {folder}") if excluded else _("Include {folder} again")
            return step.done(label.format(folder=tidy(path.name)))
