"""Moves photos to the system's bin, as one step that undo takes back."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import filterfalse
from pathlib import Path

from famgui.catalog import copies, culling, deleted_files, journal, meta, photos, search, stacks
from famgui.catalog.database import Catalog
from famgui.catalog.deleted_files import DeletedFile
from famgui.catalog.sql import Db
from famgui.domain.deletion import Deleted, Deletion, FileKind, ListedFile
from famgui.domain.query import Archived
from famgui.i18n import _, ngettext
from famgui.library.correct.prints import remove_prints
from famgui.library.culling.planning import plan
from famgui.library.culling.returning import bring_back
from famgui.library.history.history import undoable
from famgui.library.stacking.framing import pass_to_heirs
from famgui.media.bin import Bin
from famgui.media.text import writable
from famgui.media.unbinning import Receipt

GoOn = Callable[[int], bool]  # is given the number of files moved so far


class Deleting:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def plan(self, ids: Iterable[int]) -> Deletion:
        """What deleting them would do. It changes nothing."""
        with self._catalog.reading() as db:
            return plan(db, ids)

    def archived(self) -> tuple[list[int], list[int]]:
        """Those that the user archived, and the rest.

        The rest are guessed versions, and what was put away where archiving was no step towards the bin: in
        another program, or before format 4.
        """
        with self._catalog.reading() as db:
            own, everything = culling.archived_by_hand(db), search.timeline(db, Archived()).ids
        return own, list(filterfalse(set(own).__contains__, everything))

    def delete(self, shown: Deletion, go_on: GoOn = lambda _done: True) -> Deleted:
        """Moves what the user was shown, as far as it may still go. It stops only between photos."""
        catalog = self._catalog
        with catalog.exclusive():
            now = self.plan(shown.photos)
            run = _Run(now, [file.path for file in shown.going])
            cut = set(now.prints) & set(shown.prints)
            if not run.files and not cut:
                return Deleted(0, 0, tuple(run.problems.items()))
            with undoable(catalog) as step:
                remove_prints(step.db, cut)
                deleted_files.announce(step.db, step.id, run.announced.values())
                step.done(_label(len(now.photos)))
            try:
                run.move(go_on)
            finally:
                with catalog.writing() as db:
                    standing = stacks.best_of(db, now.photos)
                    with journal.recording(db, step.id):
                        _keep_details(db, run.moved)
                    _conclude(db, step.id, run, now)
                    with journal.recording(db, step.id):
                        pass_to_heirs(db, standing)
                    gone = len(now.photos) - len(photos.with_a_file(db, now.photos))
                    if touched := len(cut | {file.photo for file in run.moved}):
                        journal.label_step(db, step.id, _label(touched))
                    else:
                        journal.drop_step(db, step.id)
        return Deleted(gone, len(run.moved), tuple(run.problems.items()))

    def undo(self, step: int) -> str:
        return bring_back(self._catalog, step)

    def redo(self, step: int) -> str:
        """Only the same files go again, and only if they still hold the same photos."""
        with self._catalog.reading() as db:
            files = deleted_files.of_step(db, step)
        now = self.plan(file.photo for file in files)
        run = _Run(now, [file.path for file in files])
        with self._catalog.writing() as db:
            deleted_files.announce(db, step, run.announced.values())
        try:
            run.move(lambda _done: True)
        finally:
            with self._catalog.writing() as db:
                _conclude(db, step, run, now)
        if not run.problems:
            return ""
        (path, reason), count = next(iter(run.problems.items())), len(run.problems)
        return ngettext(
            "{count:,} file was not moved to the bin again. {name}: {reason}",
            "{count:,} files were not moved to the bin again. {name}: {reason}",
            count,
        ).format(count=count, name=path.name, reason=reason)


def _label(count: int) -> str:
    return ngettext("Delete {count:,} photo", "Delete {count:,} photos", count).format(count=count)


def _conclude(db: Db, step: int, run: "_Run", planned: Deletion) -> None:
    deleted_files.conclude(db, step, run.moved)
    if any(file.reason and file.kind is FileKind.PARTNER for file in planned.files):
        meta.put(db, meta.Key.SCAN_DUE, 1)  # which gives a Live Photo's video to the still that stays


def _keep_details(db: Db, moved: Sequence[DeletedFile]) -> None:
    """Where a version or a copy stays, it keeps the date, caption and place that only these files stated."""
    paths = {file.path for file in moved}
    rows = copies.in_stacks(db, stacks.best_of(db, (file.photo for file in moved)))
    staying = {row.stack for row in rows if row.path not in paths and not row.is_motion}
    for row in rows:
        if row.stack in staying and row.path in paths and not row.is_motion:
            copies.keep_details(db, row.photo, writable(row.path.stem), row.stated)


class _Run:
    """Moves the files that were `allowed` and that the plan of this moment still lets go."""

    def __init__(self, now: Deletion, allowed: Sequence[Path]) -> None:
        listed, changed = {file.path: file for file in now.files}, _("It has changed since the last scan")
        self.announced: dict[Path, DeletedFile] = {}
        for path in allowed:
            if (file := listed.get(path)) and not file.reason:
                with suppress(OSError):
                    self.announced[path] = DeletedFile(path, file.photo, Receipt.of(path))
        self.problems = {
            path: (listed[path].reason if path in listed else "") or changed
            for path in allowed
            if path not in self.announced
        }
        self.files = [file for file in now.files if file.path in self.announced]
        self.moved: list[DeletedFile] = []
        self._bin, self._gone = Bin(), set[Path]()
        self._receipts: dict[str, Receipt] = {}  # by real path, which two listed paths may share

    def move(self, go_on: GoOn) -> None:
        by_photo: dict[int, list[ListedFile]] = {}
        for file in self.files:
            by_photo.setdefault(file.photo, []).append(file)
        waiting: list[ListedFile] = []
        for files in by_photo.values():
            if not go_on(len(self.moved)):
                break
            # A link goes first, as the bin refuses one that leads nowhere.
            for file in sorted(files, key=lambda file: (bool(file.owners), not file.path.is_symlink())):
                if self._gone.issuperset(file.owners):
                    self._move(file)
                else:
                    waiting.append(file)
        for file in sorted(waiting, key=lambda file: file.kind.value):  # which several photos shared
            if self._gone.issuperset(file.owners):
                self._move(file)

    def _move(self, file: ListedFile) -> None:
        receipt = Receipt(*self.announced[file.path].receipt)
        if receipt.path not in self._receipts:
            try:
                if not receipt.fits(file.path):
                    self.problems[file.path] = _("It has changed since the last scan")
                    return
                self._receipts[receipt.path] = receipt._replace(place=self._bin.put(file.path))
            except OSError as error:
                problem = _("It could not be moved to the bin ({reason})")
                self.problems[file.path] = problem.format(reason=error.strerror or error)
                return
        self._gone.add(file.path)
        self.moved.append(DeletedFile(file.path, file.photo, self._receipts[receipt.path]))
