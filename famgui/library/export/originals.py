"""Keeps exports out of the folders that hold the originals, by whatever path they are reached."""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from pathlib import Path

from famgui.domain.errors import Refused
from famgui.i18n import _
from famgui.media.read_only import refuse_as_destination


class Originals:
    """Folders are compared as the file system knows them, which sees through links, mounts and case."""

    def __init__(
        self, roots: Iterable[Path] = (), directories: Iterable[Path] = (), files: Iterable[Path] = ()
    ) -> None:
        """`roots` are the photo folders. `directories` hold their files, maybe behind a link.

        If one of the `files` is a link, the folder that it leads into is barred, but not its subfolders.
        """
        self._roots, self._directories, self._files = list(roots), list(directories), list(files)

    @cached_property
    def _linked(self) -> set[Path]:
        return {file.resolve().parent for file in self._files if file.is_symlink()}

    @cached_property
    def _identities(self) -> dict[object, Path]:
        inside = set(self._roots)
        for directory in self._directories:
            for folder in chain([directory], directory.parents):
                if folder in inside or not any(map(folder.is_relative_to, self._roots)):
                    break
                inside.add(folder)
        return {identity: folder for folder in inside if (identity := _identity(folder))}

    def refuse_inside(self, folder: Path) -> None:
        real = folder.resolve()
        found = [self._identities.get(_identity(each)) for each in (real, *real.parents)]
        found += [root for root in self._roots if real.is_relative_to(root)]  # its drive may be unplugged
        found += self._linked & {real}
        if holder := next(filter(None, found), None):
            message = _(
                "{folder} holds your originals, and famgui never exports there. Choose another folder."
            )
            raise Refused(message.format(folder=holder))
        refuse_as_destination(folder.parent if folder.suffix.lower() == ".zip" else folder)


def _identity(folder: Path) -> object:
    try:
        status = folder.stat()
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if status.st_ino else folder.resolve()  # some drives number nothing
