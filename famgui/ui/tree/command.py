"""The command that imports a family tree."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from famgui.i18n import _
from famgui.ui.editing.command import Command
from famgui.ui.routes import Section
from famgui.ui.session import Session


def ask_for_gedcom(session: Session, window: QWidget) -> None:
    def import_file(name: str) -> None:
        work = partial(session.library.correct.import_gedcom, Path(name))
        session.editor.correct(
            work,
            lambda _outcome: session.router.go(Section.TREE),
            text=_("Imported {file}").format(file=Path(name).name),
        )

    kinds = _("GEDCOM family trees") + " (*.ged *.GED *.gedcom *.gdz *.zip);;" + _("All files") + " (*)"
    dialog = QFileDialog(window, _("Import a Family Tree"), str(Path.home()), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(import_file)
    dialog.open()


IMPORT_TREE = Command(
    "import_tree",
    _("Import a Family Tree…"),
    lambda target: ask_for_gedcom(target.session, target.window),
    lambda target: True,
    "family-tree",
)
