"""Commands that back up, restore and erase."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from famgui.cli.applying import apply
from famgui.cli.common import LibraryOption, PersonArgument, opened, printable, say
from famgui.cli.relatives import print_arrival
from famgui.cli.wording import confirm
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
    add: Annotated[
        bool | None,
        Option("--add/--replace", help="Add another library's backup to your own work, or replace that."),
    ] = None,
    library: LibraryOption = None,
) -> None:
    """Put a backup in place of your corrections. Undo takes it back."""

    def correction(it: Library) -> Outcome:
        if (chosen := file or next(iter(it.upkeep.backups()), None)) is None:
            raise FamguiError(_("This library has no backups. Name a backup file."))
        if not (add if add is not None else _wants_to_add(it, chosen)):
            return it.upkeep.restore(chosen)
        arrival, outcome = it.upkeep.add_backup(chosen)
        print_arrival(arrival)
        return outcome

    apply(library, correction)
    with opened(library) as it:
        it.inference.after_scan()  # or the next scan would shift guesses, though no file has changed


def _wants_to_add(library: Library, backup: Path) -> bool:
    """Asks only where the user's own work would go."""
    if not (replacement := library.upkeep.replacement(backup)):
        return False
    say(replacement.text)
    if sys.stdin and sys.stdin.isatty():
        if confirm(_("Add it to your own work instead?"), default=True, err=True):
            return True
        return not confirm(_("Replace your own work?"), abort=True, err=True)
    raise FamguiError(_("Nothing was changed. Run this again with --add to keep both, or with --replace."))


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
