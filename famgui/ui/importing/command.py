"""The command that imports from a card or a phone."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from famgui.i18n import _
from famgui.ui.editing.command import Command, Target
from famgui.ui.importing.dialog import ImportDialog
from famgui.ui.session import Session


def add_or_import(
    session: Session, window: QWidget, folders: Sequence[Path], add: Callable[[Sequence[Path]], object]
) -> None:
    """Adds photo folders, but offers to import from one that is a camera's card."""

    def sort_out(cards: list[Path]) -> None:
        if others := [folder for folder in folders if folder not in cards]:
            add(others)
        for card in cards:
            ImportDialog(session, window, card, partial(add, [card])).open()

    session.reader.read(
        window, lambda: session.library.importer.new_cards(folders), sort_out, f"cards {folders}"
    )


def _import(target: Target) -> None:
    ImportDialog(target.session, target.window).open()


IMPORT = Command(
    "import", _("Import from Card or Phone…"), _import, lambda target: True, "tray-arrow-down", "Ctrl+Shift+I"
)
