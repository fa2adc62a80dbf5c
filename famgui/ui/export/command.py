"""The commands that export or share whatever is selected or shown."""

from collections.abc import Callable
from functools import partial

from famgui.domain.query import EVERYTHING, AnyOf, Chosen, Query, Shows
from famgui.i18n import _
from famgui.ui.editing.command import Command, Target
from famgui.ui.export.dialog import ExportDialog
from famgui.ui.export.options import Purpose
from famgui.ui.export.share import ShareDialog


def _open(dialog: Callable[..., ExportDialog | ShareDialog], target: Target) -> None:
    def ask(query: Query, title: str) -> None:
        dialog(target.session, target.window, query, title).open()

    selection = target.selection
    if selection.photos or selection.faces:
        target.session.reader.read(
            target.window, target.all_photos, lambda ids: ask(Chosen(tuple(ids)), selection.title), "export"
        )
    elif selection.people or (target.people and selection.query is None):
        names = [person.name for person in target.people if person.name]
        ask(AnyOf(tuple(map(Shows, target.people_ids))), ", ".join(names[:3]))
    else:
        ask(selection.query or EVERYTHING, selection.title)


EXPORT = Command(
    "export", _("Export…"), partial(_open, ExportDialog), lambda target: True, "export-variant", "Ctrl+E"
)
SHARE = Command(
    "share",
    _("Share with a Relative…"),
    partial(_open, ShareDialog),
    lambda target: True,
    "account-arrow-right-outline",
)
BOOK = Command(
    "book",
    _("Save as a Book…"),
    partial(_open, partial(ExportDialog, purpose=Purpose.BOOK)),
    lambda target: True,
    "book-open-outline",
)
