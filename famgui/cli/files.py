"""The commands that bring files in, and that clear duplicates away."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, confirm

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
from famgui.domain.duplicates import DuplicateSet
from famgui.domain.errors import Refused
from famgui.i18n import _


def import_(
    source: Annotated[Path, Argument(metavar="SOURCE", help="A card or a phone's folder. It is only read.")],
    destination: Annotated[Path, Argument(metavar="DEST", help="The folder for the copies.")],
    library: LibraryOption = None,
    models: ModelsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Copy new photos and videos into dated folders, and index them."""
    with (
        opened(library) as it,
        progress_bar() as bar,
        closing(it.importer.run(source, destination)) as reports,
    ):
        task = bar.add_task(_("Copying"), total=None)
        for report in reports:
            bar.update(task, completed=report.copied + report.known, total=report.total)
    for path, reason in report.problems:
        say(printable(_("Not copied: {path}: {reason}").format(path=path, reason=reason)))
    say(report.summary)
    index(library=library, models=models, as_json=as_json)
    if report.problems:
        raise Exit(1)


def duplicates(
    keep_best: Annotated[bool, Option("--keep-best", help="Move the spare files to the bin.")] = False,
    exact: Annotated[bool, Option("--exact", help="Only copies with the very same pixels.")] = False,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the copies and versions of each shot."""
    with opened(library) as it:
        sets = it.duplicates.sets(exact)
        _print(sets, as_json)
        spares = [copy for each in sets for copy in each.spares]
        counts = {"count": len(spares), "size": _megabytes(sum(copy.size for copy in spares))}
        say(_("Spare files: {count}, with {size} MB.").format(**counts))
        if not keep_best or not spares:
            return
        if not yes and not sys.stdin.isatty():
            raise Refused(_("Nothing was moved. Add --yes to move the spare files to the bin."))
        if yes or confirm(_("Move them to the bin?"), err=True):
            binned = it.duplicates.keep_best(sets)
            for path, reason in binned.problems:
                say(printable(f"{path}: {reason}"))
            say(_("Moved to the bin: {count}.").format(count=binned.files))
            it.infer()
            if binned.problems:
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
                        {name: getattr(copy, name) for name in fields} | {"spare": copy.is_spare}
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
            )
            for each in sets
            for copy in each.copies
        )
        print_table((_("Stack"), _("Photo"), "", _("Pixels"), _("MB"), _("Path")), rows)


def _megabytes(size: int) -> str:
    return f"{size / 1e6:.1f}"


COMMANDS = (import_, duplicates)
