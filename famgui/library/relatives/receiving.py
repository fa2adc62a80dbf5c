"""A shared file on its way into the library: first what it would add, and then adding it."""

import filecmp
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from famgui.catalog import corrections, exchange, folders, meta
from famgui.catalog.corrections import Correction
from famgui.catalog.database import Catalog, plain_errors
from famgui.catalog.indexed import Content
from famgui.domain.errors import Refused, UnreadableFile
from famgui.domain.family_file import PhotoEntry
from famgui.domain.relatives import Arrival, Choices, Stage, Watcher
from famgui.domain.reports import Outcome
from famgui.i18n import _, file_size
from famgui.library.export.files import move_new, scratch_in
from famgui.library.export.names import FileNames, numbered, safe_name
from famgui.library.family_file.frames import Placement
from famgui.library.family_file.merging import Incoming, Merging, merge
from famgui.library.family_file.pictures import Match, find_photos
from famgui.library.family_file.statements import copy_statement, photo_statement
from famgui.library.relatives.archive import members_of, open_archive, read_family, refusing
from famgui.library.relatives.looking import Look, look_at_picture, look_at_video, workers
from famgui.library.relatives.recognising import at_other_sizes
from famgui.media.read_only import refuse_as_destination

SAME_SIZE = 0.05  # the share by which the sides of two copies may differ
BLOCK = 2**22  # bytes copied between two chances to cancel


class Delivery:
    """Made by `Relatives.open`."""

    def __init__(self, catalog: Catalog, path: Path, watch: Watcher) -> None:
        self._catalog, self._path, self._merging = catalog, path, Merging(catalog)
        watch(Stage(_("Reading the file…")))
        with refusing(path), open_archive(path) as archive, catalog.reading() as db:
            self._state = _state_of(path)
            self._family = family = read_family(db, archive, path.stat().st_size)
            self._copies = {number: entry.copy for number, entry in family.photos.items() if entry.copy}
            self._sizes = {it: archive.getinfo(copy.name).file_size for it, copy in self._copies.items()}
        self._looks: dict[int, Look | UnreadableFile] = {}
        self._alike: dict[int, Match] = {}
        self._videos: dict[int, Content | UnreadableFile] = {}  # known once they are unpacked
        self._previews: dict[Choices, Arrival] = {}

    def preview(self, choices: Choices = Choices(), watch: Watcher = bool) -> Arrival:  # noqa: B008
        if choices not in self._previews:
            incoming, _files = self._plan(choices, watch)
            pulse = partial(watch, Stage(_("Comparing names and details…")))
            self._previews[choices] = self._merging.preview(incoming, choices, pulse)
        return self._previews[choices]

    def accept(
        self,
        destination: Path,
        choices: Choices = Choices(),  # noqa: B008
        watch: Watcher = bool,
    ) -> tuple[Arrival, Outcome | None]:
        """One undo step, or none if nothing is new. The next scan finds the files.

        They go into a new folder under `destination`. Undo leaves that folder out of the library.
        """
        is_empty, pulse = self.preview(choices, watch).is_empty, partial(watch, Stage(_("Adding…")))
        incoming, files = self._plan(choices, watch)
        if is_empty and not files:
            with self._catalog.writing() as db:  # what the two libraries agree on is still worth knowing
                return merge(db, incoming, choices, pulse), None
        with ExitStack() as stack:
            folder = root = None
            if files:
                destination = Path(os.path.realpath(destination.expanduser()))
                root = self._checked(destination, incoming.arrival.size)
                folder = stack.enter_context(self._unpacked(files, destination, watch))
                incoming, files = self._plan(choices, watch)
            with self._merging.step() as step:
                arrival = merge(step.db, incoming, choices, pulse)
                exchange.remember(step.db, map(self._copy_statement, files), self._family.id)
                if folder:
                    folders.add(step.db, root or folder)
                    folders.include(step.db, folder)
                    meta.put(step.db, meta.Key.SCAN_DUE, 1)
                label = _("Receive from {name}").format(name=self._family.sender or self._path.name)
                outcome = step.done(label)
        self._previews.clear()
        return replace(arrival, folder=folder), outcome

    # Which photos are new

    def _copy_statement(self, number: int) -> int:
        return copy_statement(self._family.photos[number].digest, self._copies[number].side)

    def _plan(self, choices: Choices, watch: Watcher) -> tuple[Incoming, list[int]]:
        """With the numbers of the photos whose files are to be written."""
        family, arrival = self._family, Arrival()
        with self._catalog.reading() as db:
            found = find_photos(db, family.photos)
            known = exchange.photos(db, (match.photo for match in found.values()))
            met = set() if choices.everything else exchange.met(db) - exchange.undone_with(db, family.id)
        # One that came before may still be waiting for the scan.
        found = {
            number: match
            for number, match in found.items()
            if known[match.photo].has_file or (known[match.photo].is_awaited and self._is_among(number, met))
        }
        gone = {it for it in self._copies.keys() - found.keys() if self._is_among(it, met)}
        unknown = [number for number in self._copies if number not in found and number not in gone]
        self._recognise([it for it in unknown if family.photos[it].seconds is None], watch)
        alike = {number: self._alike[number] for number in unknown if number in self._alike}
        with self._catalog.reading() as db:
            known |= exchange.photos(db, (match.photo for match in alike.values()))

        incoming, files = Incoming(family, alike, arrival=arrival), []
        arrival.taken_back = len(gone)
        for number, copy in self._copies.items():
            if (match := found.get(number) or alike.get(number)) and match.photo in known:
                arrival.known += 1
                if self._wants_copy(number, known[match.photo], number in alike, choices, met):
                    arrival.copies += 1
                    incoming.copied.add(number)
                    files.append(number)
                else:
                    arrival.smaller += number in alike and not self._has_pixels(number, known[match.photo])
            elif isinstance(content := self._content(number), UnreadableFile):
                line = _("Skipped {path}: {reason}")
                arrival.unreadable.append(line.format(path=PurePosixPath(copy.name).name, reason=content))
            elif number not in gone and content:
                incoming.awaited[number] = content, Placement(copy.matrix, copy.edited)
                arrival.photos += 1
                files.append(number)
        arrival.size = sum(self._sizes[number] for number in files)
        return incoming, files

    def _is_among(self, number: int, met: set[int]) -> bool:
        entry = self._family.photos[number]
        digests = entry.digest, *(each.digest for each in entry.renditions)
        return any(photo_statement(digest) in met for digest in digests)

    def _has_pixels(self, number: int, ours: exchange.KnownPhoto) -> bool:
        look = self._looks.get(number)
        theirs = {self._family.photos[number].digest, look.content.digest if isinstance(look, Look) else None}
        return ours.content.digest in theirs

    def _wants_copy(
        self, number: int, ours: exchange.KnownPhoto, is_guess: bool, choices: Choices, met: set[int]
    ) -> bool:
        """A picture that only looks like the user's, and is as large, may be an edit or the next frame."""
        if self._has_pixels(number, ours) or self._copy_statement(number) in met:
            return False
        side = self._copies[number].side
        if side > ours.side * (1 + SAME_SIZE):
            return True
        if is_guess:
            return choices.everything or side >= ours.side * (1 - SAME_SIZE)
        # One that an earlier file showed to be the user's. What began as the user's own never comes back.
        is_echo = any(each.digest == ours.content.digest for each in self._family.photos[number].renditions)
        return choices.everything and not is_echo and side < ours.side * (1 - SAME_SIZE)

    def _content(self, number: int) -> Content | UnreadableFile | None:
        entry = self._family.photos[number]
        if entry.seconds is not None:
            return self._videos.get(number, Content(*entry[:6]))
        look = self._looks.get(number)
        return look.content if isinstance(look, Look) else look

    def _recognise(self, numbers: list[int], watch: Watcher) -> None:
        """Reads the pictures that have not been read yet."""
        names = {number: self._copies[number].name for number in numbers if number not in self._looks}
        if not names:
            return
        with refusing(self._path), workers(watch) as started:
            text = _("Looking at the photos…")
            read = dict(started.each(text, look_at_picture, list(names), lambda it: (self._path, names[it])))
            looks = {number: look for number, look in read.items() if isinstance(look, Look)}
            with self._catalog.reading() as db:
                as_copied = {
                    it: PhotoEntry._make((*look.content[:6], (), None)) for it, look in looks.items()
                }
                same = find_photos(db, as_copied)
                known = exchange.photos(db, (match.photo for match in same.values()))
            same = {number: match for number, match in same.items() if known[match.photo].has_file}
            others = {number: look for number, look in looks.items() if number not in same}
            same |= at_other_sizes(self._catalog, self._path, names, others, started)
        self._looks |= read
        for number, (photo, placement) in same.items():
            copy = self._copies[number]
            self._alike[number] = Match(photo, Placement(copy.matrix, copy.edited).then(placement))

    # Writing the files

    def _checked(self, destination: Path, size: int) -> Path | None:
        """The destination, if it can become a photo folder without bringing in other photos."""
        refuse_as_destination(destination)
        with self._catalog.reading() as db:
            if any(destination.is_relative_to(folder) for folder in folders.excluded(db)):
                raise Refused(
                    _("{path} is left out of the library. Choose another folder.").format(path=destination)
                )
        nearest = next(folder for folder in (destination, *destination.parents) if folder.exists())
        if not nearest.is_dir():
            raise Refused(_("{path} is not a folder.").format(path=nearest))
        with plain_errors(destination):
            if size > shutil.disk_usage(nearest).free:
                message = _("The new photos take {size}, and the disk that holds {folder} has less room.")
                raise Refused(message.format(size=file_size(size), folder=destination))
            return None if nearest == destination and any(destination.iterdir()) else destination

    @contextmanager
    def _unpacked(self, files: list[int], destination: Path, watch: Watcher) -> Iterator[Path]:
        """The new folder, which is left out of the library so far. If the block fails, all is as it was."""
        missing = [folder for folder in (destination, *destination.parents) if not folder.exists()]
        with ExitStack() as undoing:
            for folder in reversed(missing):
                undoing.callback(_remove_if_empty, folder)
            with plain_errors(destination), scratch_in(destination, f"{self._family.id:x}") as scratch:
                self._unpack(files, scratch, watch)
                folder = self._folder_for(destination, scratch)
                if not folder.exists():
                    folder.mkdir()
                    undoing.callback(_remove_if_empty, folder)
                    self._leave_out(folder, True)
                    undoing.callback(self._leave_out, folder, False)
                for file in sorted(scratch.iterdir(), key=lambda file: file.suffix != ".xmp"):
                    if not (folder / file.name).exists():
                        move_new(file, folder / file.name)
                        undoing.callback((folder / file.name).unlink, missing_ok=True)
            yield folder
            undoing.pop_all()

    def _unpack(self, files: list[int], scratch: Path, watch: Watcher) -> None:
        names, written = FileNames(), {}
        with refusing(self._path), open_archive(self._path) as archive:
            if _state_of(self._path) != self._state:
                raise Refused(
                    _("{path} has changed since it was read. Open it again.").format(path=self._path)
                )
            for done, number in enumerate(files):
                name = self._copies[number].name
                members = members_of(archive, name)
                paths = names.claim((), PurePosixPath(name).stem, members)
                pulse = partial(watch, Stage(_("Copying photos…"), done, len(files)))
                for suffix, member in members.items():
                    _copy_out(archive, member.filename, scratch / paths[suffix], pulse)
                written[number] = [scratch / path for path in paths.values()]
        videos = [number for number in files if self._family.photos[number].seconds is not None]
        with workers(watch) as started:
            text = _("Looking at the videos…")
            for number, found in started.each(text, look_at_video, videos, lambda it: (written[it][-1],)):
                self._videos[number] = found
                for file in written[number] if isinstance(found, UnreadableFile) else ():
                    file.unlink()

    def _folder_for(self, destination: Path, scratch: Path) -> Path:
        """A new one, or the one that has just these files since receiving them was undone."""
        with self._catalog.reading() as db:
            left_out = set(folders.excluded(db))
        sender = self._family.sender
        title = safe_name(_("From {name}").format(name=sender) if sender else self._path.stem)
        for folder in (destination / name for name in numbered(title)):
            if not os.path.lexists(folder) and folder not in left_out:
                break
            if folder in left_out and not folder.is_symlink() and _holds_only(folder, scratch):
                break
        return folder

    def _leave_out(self, folder: Path, is_left_out: bool) -> None:
        with self._catalog.writing() as db:
            if is_left_out:
                corrections.put(db, Correction.EXCLUDED_FOLDER, os.fsencode(folder))
            else:
                folders.include(db, folder)


def _state_of(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _copy_out(archive: ZipFile, name: str, target: Path, pulse: partial[object]) -> None:
    with archive.open(name) as packed, target.open("xb") as file:
        while block := packed.read(BLOCK):
            pulse()
            file.write(block)
        file.flush()
        os.fsync(file.fileno())  # the user may well delete the shared file next


def _holds_only(folder: Path, wanted: Path) -> bool:
    return folder.is_dir() and all(
        (wanted / file.name).is_file() and filecmp.cmp(file, wanted / file.name, shallow=False)
        for file in folder.iterdir()
        if file.suffix != ".xmp" and not file.name.startswith(".")
    )


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
