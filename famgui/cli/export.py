"""The command that exports photos."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from famgui.cli.common import (
    LibraryOption,
    QueryArgument,
    opened,
    printable,
    progress_bar,
    query_from,
    say,
)
from famgui.domain.exports import (
    ExportFormat,
    ExportOptions,
    ExportPreview,
    ExportProgress,
    ExportReport,
    Layout,
)
from famgui.i18n import _, listed, ngettext
from famgui.i18n.choice import available, code_for


def export(
    destination: Annotated[
        Path, Argument(metavar="DEST", help="A folder, or a file ending in .zip or .pdf.")
    ],
    query: QueryArgument = None,
    format_: Annotated[
        ExportFormat, Option("--format", help="Tagged copies, a web album, a PDF book or a list.")
    ] = ExportFormat.COPIES,
    layout: Annotated[
        Layout | None,
        Option(
            help="The folders that copies go into. An album goes into one, and all else as the originals."
        ),
    ] = None,
    size: Annotated[int | None, Option(metavar="PIXELS", help="Shrink photos to this longest side.")] = None,
    jpeg: Annotated[bool, Option("--jpeg", help="Write JPEG in place of HEIC, TIFF and the like.")] = False,
    complete: Annotated[
        bool, Option("--complete", help="Keep locations, serial numbers, RAW files and all else.")
    ] = False,
    title: Annotated[str, Option(help="Of a web album or a book.")] = "",
    album_language: Annotated[
        str | None, Option(metavar="CODE", help="Of a web album, if not your own.")
    ] = None,
    accept: Annotated[bool, Option("--accept", help="First accept the guesses about named people.")] = False,
    library: LibraryOption = None,
) -> None:
    """Write the photos that match a search, or all of them, with their names."""
    language = album_language and code_for(album_language)
    if album_language and not language:
        raise BadParameter(
            _("The album’s language can be {codes}.").format(codes=listed(available(), either=True))
        )
    if format_ is ExportFormat.COPIES and destination.suffix.lower() == ".pdf" and not destination.is_dir():
        format_ = ExportFormat.BOOK
    options = ExportOptions(format_, layout, title, size, jpeg, complete, language=language)
    with opened(library) as it:
        chosen = query_from(it, query)
        if accept:
            it.correct.accept(chosen)
        preview = it.exports.preview(chosen)
        with (
            progress_bar() as bar,
            closing(it.exports.write(chosen, destination, options)) as steps,
        ):
            task = bar.add_task(_("Exporting"), total=preview.photos)
            for step in steps:
                if isinstance(step, ExportProgress):
                    bar.update(task, completed=step.done, total=step.total)
                else:
                    report = step
    _tell_what_is_left_out(preview, report, options)
    done = ngettext("Exported {count} photo to {path}", "Exported {count} photos to {path}", report.written)
    print(printable(done.format(count=report.written, path=report.destination)))


def _tell_what_is_left_out(preview: ExportPreview, report: ExportReport, options: ExportOptions) -> None:
    for remark in report.remarks:
        say(printable(remark))
    if report.unchanged or report.removed:
        updated = _("Brought the earlier export up to date (unchanged: {unchanged}, removed: {removed}).")
        say(updated.format(unchanged=report.unchanged, removed=report.removed))
    if preview.guesses:
        left_out = _("Guesses left out (faces: {faces}, roles: {roles}). Add --accept to write them too.")
        say(left_out.format(faces=preview.guessed_faces, roles=preview.guessed_roles))
    if preview.withheld:
        withheld = _("Captions, keywords or names that mention a hidden person left out (photos: {count}).")
        say(withheld.format(count=preview.withheld))
    if preview.hidden_elsewhere and options.complete:
        say(preview.hidden_note)
    if preview.located and options.format is ExportFormat.COPIES and not options.complete:
        say(
            _("Locations left out (photos: {count}). Add --complete to keep them.").format(
                count=preview.located
            )
        )
