"""The command that exports photos."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from famgui.cli.common import (
    LibraryOption,
    QueryArgument,
    opened,
    printable,
    progress_bar,
    query_from,
    say,
)
from famgui.domain.errors import FamguiError
from famgui.domain.exports import ExportFormat, ExportProgress, Layout
from famgui.i18n import _, ngettext


def export(
    destination: Annotated[Path, Argument(metavar="DEST")],
    query: QueryArgument = None,
    format_: Annotated[
        ExportFormat, Option("--format", help="Tagged copies, a web album or a list.")
    ] = ExportFormat.COPIES,
    layout: Annotated[Layout, Option(help="The folders that copies go into.")] = Layout.ORIGINALS,
    title: Annotated[str, Option(help="Of a web album.")] = "",
    accept: Annotated[bool, Option("--accept", help="First accept the guesses about named people.")] = False,
    library: LibraryOption = None,
) -> None:
    """Write the photos that match a search, or all of them, with their names."""
    with opened(library) as it:
        chosen = query_from(it, query)
        if accept:
            it.correct.accept(chosen)
        preview = it.exports.preview(chosen)
        with (
            progress_bar() as bar,
            closing(it.exports.run(chosen, destination, format_, layout, title)) as steps,
        ):
            task = bar.add_task(_("Exporting"), total=preview.photos)
            for step in steps:
                if isinstance(step, ExportProgress):
                    bar.update(task, completed=step.done, total=step.total)
                else:
                    report = step
    for path, reason in report.skipped:
        say(printable(_("Skipped {path}: {reason}").format(path=path, reason=reason)))
    if preview.guessed_faces or preview.guessed_roles:
        left_out = _("Guesses left out (faces: {faces}, roles: {roles}). Add --accept to write them too.")
        say(left_out.format(faces=preview.guessed_faces, roles=preview.guessed_roles))
    if not report.written:
        raise FamguiError(_("No photo could be exported."))
    done = ngettext("Exported {count} photo to {path}", "Exported {count} photos to {path}", report.written)
    print(printable(done.format(count=report.written, path=report.destination)))
