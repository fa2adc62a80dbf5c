"""Runs an export of any format."""

import errno
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from famgui.domain.errors import FamguiError
from famgui.domain.exports import ExportFormat, ExportItem, ExportProgress, ExportReport, Layout
from famgui.domain.text import tidy
from famgui.i18n import _
from famgui.library.export.album import write_album
from famgui.library.export.copies import write_copies
from famgui.library.export.lists import write_list
from famgui.media.withheld import withheld_from

_FULL = (errno.ENOSPC, errno.EDQUOT)


def write_export(
    items: Sequence[ExportItem], dest: Path, format: ExportFormat, layout: Layout, title: str
) -> Generator[ExportProgress | ExportReport, None, None]:
    """Yields progress, and last a report. `close()` cancels: whole copies stay, an album or list does not."""
    allowed = [_without_withheld(item) for item in items]
    if format is ExportFormat.COPIES:
        steps = write_copies(allowed, dest, layout)
    elif format is ExportFormat.WEB:
        steps = write_album(allowed, dest, tidy(title))
    else:
        steps = write_list(allowed, dest, format, tidy(title))
    try:
        with closing(steps):
            yield ExportProgress(0, len(items))
            yield from steps
    except OSError as error:
        if error.errno in _FULL:
            message = _("The disk that holds {folder} is full. Make room there and export again.")
        else:
            message = _("Could not write to {folder}: {reason}")
        raise FamguiError(message.format(folder=dest, reason=error.strerror or error)) from error


def _without_withheld(item: ExportItem) -> ExportItem:
    if not item.withheld:
        return item
    withheld = withheld_from(item)
    return replace(
        item,
        tags=tuple(tag for tag in item.tags if tag.name not in withheld),
        caption=item.caption and withheld.cut_from(item.caption),
        event=item.event and withheld.cut_from(item.event),
    )
