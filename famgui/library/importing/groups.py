"""Copies the files of one shot, so that a RAW file or a Live Photo's video stays with its picture."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from famgui.catalog.live_photos import LONGEST_SECONDS
from famgui.domain.dates import Precision
from famgui.domain.errors import Refused, StorageError, UnreadableFile
from famgui.domain.imports import ImportReport
from famgui.domain.picture import Metadata
from famgui.i18n import _
from famgui.library.export.names import numbered
from famgui.library.importing.copying import copy_checked
from famgui.library.importing.known import Examined, KnownFiles
from famgui.media.belongings import is_listed, stem_of
from famgui.media.proof import stays
from famgui.media.walk import APPLE_LIBRARY_ENDINGS, FoundFile

_FOLDERS = {Precision.SECOND: "%Y/%Y-%m-%d", Precision.DAY: "%Y/%Y-%m-%d", Precision.MONTH: "%Y/%Y-%m"}


class GroupCopier:
    def __init__(
        self, known: KnownFiles, source: Path, destination: Path, draft: Path, report: ImportReport
    ) -> None:
        self._known, self._source, self._destination = known, source, destination
        self._draft, self._report, self._device = draft, report, source.stat().st_dev

    def copy(self, group: list[FoundFile]) -> Iterator[None]:
        end = self._report.done_size + sum(found.size for found in group)
        for found in (found for found in group if found.is_placeholder):
            self._report.problems.append((Path(found.path), _("It is only in the cloud. Download it first")))
        files = [Examined(found) for found in group if not found.is_placeholder]
        holders: dict[Examined, Path] = {}
        for file in files:
            nearby = [_beside(holder, other, file.path) for other, holder in holders.items()]
            if holder := self._known.holder(file, nearby):
                holders[file] = holder
        if len(holders) < len(files):
            for file, targets in self._targets(files, holders).items():
                holders.pop(file, None)
                with self._reporting(file.path):
                    yield from self._copy_one(file, targets)
        self._report.known += len(holders)
        self._report.done_size = end
        yield None

    def _targets(
        self, files: list[Examined], holders: dict[Examined, Path]
    ) -> dict[Examined, dict[Path, Path]]:
        """For each file to copy, where it and its sidecars go."""
        new = [file for file in files if file not in holders]
        for file, holder in self._anchors(new, holders):
            targets = {
                each: {path: _beside(holder, file, path) for path in _with_sidecars(each)} for each in new
            }
            if self._may_join(holder) and self._are_free(targets):
                return targets
        # Nothing is written outside the destination, so a half that lies there is brought again.
        if any(map(_is_attached, new)) or any(map(_is_attached, holders)):
            new = [file for file in files if file in new or not file.found.is_raw]
        by_name: dict[str, list[Examined]] = {}
        for file in new:
            by_name.setdefault(_folder_name(_shared_date(file, files)), []).append(file)
        return {
            file: to for name, some in by_name.items() for file, to in self._in_folder(name, some).items()
        }

    def _anchors(self, new: list[Examined], holders: dict[Examined, Path]) -> Iterator[tuple[Examined, Path]]:
        """A file of the card, and the file of the library that its new companions belong beside."""
        for file, holder in holders.items():
            if is_listed(file.path.name) and not any(
                _are_apart(file.metadata, each.metadata) for each in new
            ):
                yield file, holder
        if len(new) == 1 and new[0].found.is_video:
            yield from ((new[0], still) for still in self._known.stills_of(new[0]) if stays(still))

    def _may_join(self, holder: Path) -> bool:
        real = Path(os.path.realpath(holder))
        is_apples = any(part.lower().endswith(APPLE_LIBRARY_ENDINGS) for part in real.parts)
        return real.is_relative_to(self._destination) and not is_apples

    def _in_folder(self, name: str, files: list[Examined]) -> dict[Examined, dict[Path, Path]]:
        """Names are kept, so a file whose name another picture has goes into "2019-05-17 (2)"."""
        for each in numbered(name):
            folder = self._destination / each
            targets = {file: {path: folder / path.name for path in _with_sidecars(file)} for file in files}
            is_usable = folder.is_dir() or not os.path.lexists(folder)
            if is_usable and not folder.is_symlink() and self._are_free(targets):
                return targets
        raise AssertionError

    def _are_free(self, targets: dict[Examined, dict[Path, Path]]) -> bool:
        """Whether each target is unused or holds the same bytes, as after an import that was stopped."""
        return all(
            not os.path.lexists(to) or self._known.holds_bytes(to, path)
            for paths in targets.values()
            for path, to in paths.items()
        )

    def _copy_one(self, file: Examined, targets: dict[Path, Path]) -> Iterator[None]:
        """Sidecars go first, so that no scan reads the picture without them."""
        is_new = False
        for path, target in targets.items():
            if self._known.is_on_the_card(target):
                text = _("{path} leads to the card. Choose another folder for the copies.")
                raise Refused(text.format(path=target.parent))
            if not os.path.lexists(target):
                is_new = True
                for size in copy_checked(path, target, self._draft):
                    self._report.done_size += size * (path == file.path)
                    yield None
            elif not self._known.holds_bytes(target, path):  # two names that this disk does not tell apart
                raise UnreadableFile(_("Another file has its name. Import again to copy it"))
        self._known.add(targets[file.path], file.found)
        self._report.copied += is_new
        self._report.known += not is_new

    @contextmanager
    def _reporting(self, path: Path) -> Iterator[None]:
        """One unreadable file costs only itself, and a lost card ends the import."""
        try:
            yield
        except UnreadableFile as error:
            if not self._source.is_dir() or self._source.stat().st_dev != self._device:
                lost = _("{path} was removed. {summary} Put it back and import again to carry on.")
                raise StorageError(lost.format(path=self._source, summary=self._report.summary)) from error
            self._report.problems.append((path, str(error)))


def _beside(holder: Path, held: Examined, path: Path) -> Path:
    """Where a companion of the held file belongs. It follows if the library's file has another name."""
    stem = held.path.stem
    if stem_of(holder.name) == stem_of(held.path.name) or not path.name.lower().startswith(stem.lower()):
        return holder.with_name(path.name)
    return holder.with_name(holder.stem + path.name[len(stem) :])


def _is_attached(file: Examined) -> bool:
    """Whether it means little without its picture, as a Live Photo's video or a voice memo."""
    return not is_listed(file.path.name) or (file.found.is_video and (file.seconds or 0) <= LONGEST_SECONDS)


def _are_apart(one: Metadata, other: Metadata) -> bool:
    """Counters wrap, so two files may only happen to share a stem."""
    return bool(one.taken and other.taken and abs(one.taken - other.taken).days)


def _shared_date(file: Examined, group: list[Examined]) -> Metadata:
    """A file that famgui cannot read has the time at which the camera wrote it."""
    first = next((each.metadata for each in group if each.metadata.taken), file.metadata)
    if not any(is_listed(each.path.name) for each in group):
        return Metadata(taken=datetime.fromtimestamp(max(group[0].found.modified_ns / 1e9, 0)))
    return file.metadata if _are_apart(file.metadata, first) else first


def _folder_name(date: Metadata) -> str:
    return date.taken.strftime(_FOLDERS.get(date.precision, "%Y")) if date.taken else "Undated"


def _with_sidecars(file: Examined) -> list[Path]:
    return [*map(Path, file.found.sidecars_ending("xmp", "json")), file.path]
