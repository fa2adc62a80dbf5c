"""Brings the files of a step back from the bin."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from famgui.catalog import deleted_files, folders
from famgui.catalog.database import Catalog
from famgui.catalog.deleted_files import DeletedFile
from famgui.domain.errors import Refused
from famgui.domain.photos import Folder
from famgui.i18n import _, listed, ngettext
from famgui.media.unbinning import BinContents, BinnedFile, Receipt

MOST_NAMED = 3


def bring_back(catalog: Catalog, step: int) -> str:
    """Returns what the user must be told, unless every file is back under its name."""
    with catalog.reading() as db:
        files, roots = deleted_files.of_step(db, step), folders.read(db)
    run = _Returning()
    for file in files:
        run.look_for(file)
    for root in roots:
        if any(root.path in file.path.parents for file in files) and _is_unplugged(root, run.lost):
            raise Refused(
                _("{folder} is not connected. Connect it, and undo again.").format(folder=root.path)
            )
    run.take_out()
    with catalog.writing() as db:
        deleted_files.forget(db, step, (file.path for file in files if file.path not in run.returned))
        deleted_files.reinstate(db, step, run.returned)
    return " ".join(run.news())


def _is_unplugged(root: Folder, lost: Iterable[Path]) -> bool:
    """A drive that is not mounted may leave an empty folder, but so does deleting its last photo."""
    if not root.path.is_dir():
        return True
    theirs = {path.parent for path in lost if root.path in path.parents}
    return any(root.photos or not folder.exists() for folder in theirs) and not any(root.path.iterdir())


class _Returning:
    def __init__(self) -> None:
        self._bin = BinContents()
        self._found: dict[tuple[int, Path], list[tuple[DeletedFile, BinnedFile]]] = defaultdict(list)
        self._failed: dict[Path, str] = {}
        self.lost: list[Path] = []
        self.returned: dict[Path, Path] = {}  # where it was: where it is

    def look_for(self, file: DeletedFile) -> None:
        receipt = Receipt(*file.receipt)
        try:
            if receipt.fits(Path(receipt.path)):  # the user has restored it, or it never left
                self.returned[file.path] = file.path
            elif binned := self._bin.find(receipt):
                self._found[file.photo, Path(receipt.path).parent].append((file, binned))
            else:
                self.lost.append(file.path)
        except OSError as error:
            self._failed[file.path] = error.strerror or str(error)

    def take_out(self) -> None:
        taken: dict[Path, str] = {}  # a file under a linked folder may have been listed by two paths
        for (_photo, folder), group in self._found.items():
            names = _free_names(folder, [file for file, binned in group if binned.path not in taken])
            for file, binned in group:
                try:
                    if binned.path not in taken:
                        binned.take_out(folder / names[file.path.name])
                        taken[binned.path] = names[file.path.name]
                    self.returned[file.path] = file.path.with_name(taken[binned.path])
                except OSError as error:
                    self._failed[file.path] = error.strerror or str(error)

    def news(self) -> Iterable[str]:
        if self.lost:
            yield ngettext(
                "{names} cannot be brought back: the bin was emptied, or the file was taken out of it.",
                "{names} cannot be brought back: the bin was emptied, or the files were taken out of it.",
                len(self.lost),
            ).format(names=_named(self.lost))
        if self._failed:
            yield ngettext(
                "{names} could not be taken out of the bin ({reason}). Restore it in your file manager.",
                "{names} could not be taken out of the bin ({reason}). Restore them in your file manager.",
                len(self._failed),
            ).format(names=_named(list(self._failed)), reason=next(iter(self._failed.values())))
        if renamed := [now for former, now in self.returned.items() if now != former]:
            yield ngettext(
                "Its name was taken by another file, so it came back as {names}.",
                "Their names were taken by other files, so they came back as {names}.",
                len(renamed),
            ).format(names=_named(renamed))
        elif self.returned and (self.lost or self._failed):
            back = len(self.returned)
            yield ngettext("{count:,} file is back.", "{count:,} files are back.", back).format(count=back)


def _free_names(folder: Path, files: Sequence[DeletedFile]) -> dict[str, str]:
    """Where one is taken, all get the same number, so that partners and sidecars stay with their picture."""
    stems = sorted((file.path.stem for file in files if not file.is_sidecar), key=len, reverse=True)

    def numbered(name: str, number: int) -> str:
        stem = next((each for each in stems if name.startswith(f"{each}.")), Path(name).stem)
        return f"{stem} ({number}){name[len(stem) :]}" if number > 1 else name

    choices = ({file.path.name: numbered(file.path.name, number) for file in files} for number in count(1))
    return next(names for names in choices if not any(os.path.lexists(folder / it) for it in names.values()))


def _named(paths: Sequence[Path]) -> str:
    names, more = [path.name for path in paths[:MOST_NAMED]], len(paths) - MOST_NAMED
    if more > 0:
        names.append(ngettext("{count:,} more file", "{count:,} more files", more).format(count=more))
    return listed(names)
