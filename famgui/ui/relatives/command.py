"""The command that receives a relative's file."""

from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_downloads_path
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from famgui.i18n import _
from famgui.library.relatives import SUFFIX
from famgui.ui.editing.command import Command, Target
from famgui.ui.relatives.receiving import ReceiveDialog
from famgui.ui.session import Session


def receive_among(session: Session, window: QWidget, paths: Sequence[Path]) -> list[Path]:
    """Opens those that relatives shared, as when one is dropped on the window. Returns the others."""
    shared = [path for path in paths if path.suffix.lower() == SUFFIX]
    for path in shared:
        ReceiveDialog(session, window, path).open()
    return [path for path in paths if path not in shared]


def _receive(target: Target) -> None:
    kinds = _("Shared from famgui") + f" (*{SUFFIX});;" + _("All files") + " (*)"
    dialog = QFileDialog(target.window, _("Receive from a relative"), str(user_downloads_path()), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(
        lambda chosen: ReceiveDialog(target.session, target.window, Path(chosen)).open()
    )
    dialog.open()


RECEIVE = Command(
    "receive", _("Receive from a Relative…"), _receive, lambda target: True, "account-arrow-left-outline"
)
