"""Commands that back up, restore and erase."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, confirm

from famgui.cli.applying import apply
from famgui.cli.common import LibraryOption, PersonArgument, opened, printable
from famgui.domain.errors import FamguiError
from famgui.domain.reports import Outcome
from famgui.i18n import _
from famgui.library.library import Library

YesOption = Annotated[bool, Option("--yes", "-y", help="Do not ask first.")]


def backup(
    destination: Annotated[Path | None, Argument(metavar="DEST", help="A new file, or a folder.")] = None,
    library: LibraryOption = None,
) -> None:
    """Save all your corrections and albums in one small file."""
    with opened(library) as it:
        print(printable(it.upkeep.backup(destination)))


def backups(library: LibraryOption = None) -> None:
    """List the library's backups, newest first."""
    with opened(library) as it:
        for path in it.upkeep.backups():
            print(printable(path))


def restore(
    file: Annotated[Path | None, Argument(help="Without it, the library's newest backup.")] = None,
    library: LibraryOption = None,
) -> None:
    """Put a backup in place of your corrections. Undo takes it back."""

    def correction(it: Library) -> Outcome:
        if (chosen := file or next(iter(it.upkeep.backups()), None)) is None:
            raise FamguiError(_("This library has no backups. Name a backup file."))
        return it.upkeep.restore(chosen)

    apply(library, correction)


def forget(person: PersonArgument, yes: YesOption = False, library: LibraryOption = None) -> None:
    """Erase a person's name, portraits and face descriptions for good."""

    def erase(it: Library) -> str:
        who = it.browse.find_person(person)
        _ask(_("Forget {name}?").format(name=who.label), yes)
        return it.upkeep.forget(who.id)

    apply(library, erase)


def remove_folder(folder: Path, yes: YesOption = False, library: LibraryOption = None) -> None:
    """Take a folder out of the library, and erase what was kept of its photos."""

    def erase(it: Library) -> str:
        known = {each.path: each.id for each in it.browse.folders()}
        if (path := folder.expanduser().resolve()) not in known:
            raise FamguiError(_("{path} is not one of the library’s folders.").format(path=path))
        _ask(_("Remove {path}?").format(path=path), yes)
        return it.upkeep.remove_folder(known[path])

    apply(library, erase)


def _ask(question: str, yes: bool) -> None:
    if not yes:
        confirm(printable(question) + " " + _("This cannot be undone."), abort=True, err=True)


COMMANDS = (backup, backups, restore, forget, remove_folder)
