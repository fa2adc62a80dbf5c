"""The commands that bring files in, and that clear duplicates away."""

import os
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from famgui.cli.common import (
    JsonOption,
    LibraryOption,
    ModelsOption,
    opened,
    print_json,
    print_table,
    printable,
    progress_bar,
    say,
)
from famgui.cli.index import index
from famgui.cli.wording import confirm
from famgui.domain.duplicates import Binned, DuplicateSet
from famgui.domain.errors import Refused
from famgui.i18n import _
from famgui.i18n.formats import with_separators

if TYPE_CHECKING:
    from famgui.library.library import Library

MOST_NAMED = 20


def import_(
    source: Annotated[Path, Argument(metavar="SOURCE", help="A card or a phone's folder. It is only read.")],
    destination: Annotated[Path, Argument(metavar="DEST", help="The folder for the copies.")],
    library: LibraryOption = None,
    models: ModelsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Copy new photos and videos into dated folders, and index them.

    Succeeds only if it is safe to erase the card.
    """
    with (
        opened(library) as it,
        progress_bar() as bar,
        closing(it.importer.run(source, destination)) as reports,
    ):
        task = bar.add_task(_("Copying"), total=None)
        for report in reports:
            bar.update(task, completed=report.copied + report.known, total=report.total)
    if report.housekeeping:
        names = ", ".join(path.name for path in report.housekeeping[:MOST_NAMED])
        text = _("Not needed, as they are indexes, previews or deleted files: {names} ({count} in all).")
        say(printable(text.format(names=names, count=len(report.housekeeping))))
    try:
        index(library=library, models=models, as_json=as_json)
    finally:
        for path, reason in report.not_copied:
            say(printable(_("Not copied: {path}: {reason}").format(path=path, reason=reason)))
        say(f"{report.summary} {report.verdict}")
    if not report.is_safe_to_erase:
        raise Exit(1)


def duplicates(
    keep_best: Annotated[
        bool, Option("--keep-best", help="Move the files that are proved spare to the bin.")
    ] = False,
    discard: Annotated[
        list[Path] | None,
        Option("--discard", metavar="FILE", help="Move this version or copy to the bin. May be repeated."),
    ] = None,
    exact: Annotated[bool, Option("--exact", help="List only copies with the very same pixels.")] = False,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the copies and versions of each shot."""
    if keep_best and discard:
        raise Refused(_("Give either --keep-best or --discard."))
    with opened(library) as it:
        if discard:
            _discard(it, discard, yes)
            return
        sets = it.duplicates.sets(exact)
        with progress_bar() as bar:
            sets = list(bar.track(it.duplicates.checked(sets), len(sets), description=_("Comparing")))
        _print(sets, as_json)
        spares = [copy for each in sets for copy in each.spares]
        counts = {"count": len(spares), "size": _megabytes(sum(copy.size for copy in spares))}
        say(_("Spare files: {count}, with {size} MB.").format(**counts))
        if keep_best and not all(each.is_exact for each in sets):
            say(_("Versions stay. Compare them in the window, or name one with --discard."))
        if keep_best and spares and is_confirmed(yes):
            _conclude(it, [it.duplicates.keep_best(sets)])


def _discard(it: "Library", paths: list[Path], yes: bool) -> None:
    wanted = {_located(path): path for path in paths}
    names, chosen = {path.name for path in wanted}, []
    for group in it.duplicates.sets():
        named = (copy for copy in group.copies if copy.path.name in names)
        if files := [copy.file for copy in named if wanted.pop(_located(copy.path), None)]:
            if len(files) == len(group.copies):
                raise Refused(
                    _("One file of each set must stay, such as {path}.").format(path=group.copies[0].path)
                )
            chosen.append((group, files))
    for path in wanted.values():
        raise Refused(_("{path} has no copy or version in the library.").format(path=path))
    for group, files in chosen:
        for copy, notes, *_marks in it.duplicates.differences(group):
            text = _("To the bin: {path}") if copy.file in files else _("Stays: {path}")
            say(printable(text.format(path=copy.path)))
            for note in notes:
                say(f"  {printable(note)}")
    if is_confirmed(yes):
        _conclude(it, [it.duplicates.discard(*each) for each in chosen])


def _located(path: Path) -> Path:
    """A link is not the file that it leads to."""
    return Path(os.path.realpath(path.expanduser().parent), path.name)


def is_confirmed(yes: bool) -> bool:
    if not yes and not sys.stdin.isatty():
        raise Refused(_("Nothing was moved. Add --yes to move the files to the bin."))
    return yes or confirm(_("Move them to the bin?"), err=True)


def _conclude(it: "Library", results: list[Binned]) -> None:
    problems = [problem for each in results for problem in each.problems]
    for path, reason in problems:
        say(printable(f"{path}: {reason}"))
    say(_("Moved to the bin: {count}.").format(count=sum(each.files for each in results)))
    it.infer()
    if problems:
        raise Exit(1)


def _print(sets: list[DuplicateSet], as_json: bool) -> None:
    if as_json:
        fields = ("photo", "path", "size", "width", "height", "offline")
        print_json(
            [
                {
                    "stack": each.stack,
                    "exact": each.is_exact,
                    "files": [
                        {name: getattr(copy, name) for name in fields}
                        | {"spare": copy.is_spare, "reason": copy.reason or None}
                        for copy in each.copies
                    ],
                }
                for each in sets
            ]
        )
    elif sets:
        rows = (
            (
                each.stack,
                copy.photo,
                _("spare") if copy.is_spare else _("stays"),
                f"{copy.width}x{copy.height}",
                _megabytes(copy.size),
                copy.path,
                copy.reason,
            )
            for each in sets
            for copy in each.copies
        )
        print_table((_("Stack"), _("Photo"), "", _("Pixels"), _("MB"), _("Path"), _("Why it stays")), rows)


def _megabytes(size: int) -> str:
    return with_separators(f"{size / 1e6:.1f}")


COMMANDS = (import_, duplicates)
