"""What to export as, and where to."""

import os
from pathlib import Path

from platformdirs import user_documents_path
from PySide6.QtCore import QSettings, Signal
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QFileDialog,
    QGridLayout,
    QLineEdit,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from famgui.domain.errors import Refused
from famgui.domain.exports import ExportFormat, Layout
from famgui.i18n import _
from famgui.library.export.destination import safe_name
from famgui.ui.widgets.buttons import button
from famgui.ui.widgets.text import label

FORMATS = {
    ExportFormat.COPIES: (
        _("Tagged copies"),
        _("Full quality, with names and faces that other photo apps can read."),
    ),
    ExportFormat.WEB: (
        _("Web album"),
        _("For relatives. Opens in any browser, even from a USB stick. No locations."),
    ),
    ExportFormat.CSV: (_("Spreadsheet (CSV)"), _("A list of who is in which photo.")),
    ExportFormat.JSON: (_("Data (JSON)"), _("The same list, for other programs.")),
}
LAYOUTS = {
    Layout.ORIGINALS: _("The same folders as the originals"),
    Layout.PERSON: _("A folder for each person"),
    Layout.EVENT: _("A folder for each event"),
}
UNDER_RADIO = 26  # lines a note up with its radio button's text


class ExportForm(QWidget):
    """Starts as it was left, but in a folder named for what is exported, so that two albums do not mix."""

    changed = Signal()

    def __init__(self, settings: QSettings, title: str) -> None:
        super().__init__()
        self._settings, self._name = settings, safe_name(title or _("Exported photos"))
        self.formats = {each: QRadioButton(name) for each, (name, _note) in FORMATS.items()}
        self._group = QButtonGroup(self)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for each, choice in self.formats.items():
            note = label(FORMATS[each][1], "muted")
            note.setContentsMargins(UNDER_RADIO, 0, 0, 9)
            choice.setAccessibleDescription(note.text())
            choice.setChecked(each in (ExportFormat.COPIES, settings.value("export/format")))
            self._group.addButton(choice)
            column.addWidget(choice)
            column.addWidget(note)

        self.layouts = QComboBox()
        for layout, name in LAYOUTS.items():
            self.layouts.addItem(name, layout.value)
        self.layouts.setCurrentIndex(max(0, self.layouts.findData(settings.value("export/layout"))))
        self._parent_folder = Path(str(settings.value("export/folder", str(user_documents_path()))))
        self.folder = QLineEdit(str(self._parent_folder / self._name))
        grid = QGridLayout()
        grid.setContentsMargins(0, 8, 0, 0)
        grid.setSpacing(8)
        for row, (name, field) in enumerate(((_("Sort into"), self.layouts), (_("Save in"), self.folder))):
            field.setAccessibleName(name)
            grid.addWidget(label(name), row, 0)
        grid.addWidget(self.layouts, 0, 1, 1, 2)
        grid.addWidget(self.folder, 1, 1)
        grid.addWidget(button(_("Choose…"), self._browse), 1, 2)
        column.addLayout(grid)
        self._group.buttonToggled.connect(self._adjust)
        self.folder.textChanged.connect(self.changed)
        self._adjust()

    @property
    def format(self) -> ExportFormat:
        return next(each for each, choice in self.formats.items() if choice.isChecked())

    @property
    def folder_layout(self) -> Layout:
        return Layout(self.layouts.currentData())

    def destination(self) -> Path:
        """Quotes come along when a path is copied from Windows Explorer."""
        folder = Path(os.path.expanduser(self.folder.text().strip().strip('"')))  # noqa: PTH111 (never raises)
        if not folder.is_absolute():
            raise Refused(_("Choose a folder to save in, or type its whole path."))
        return folder

    def remember(self) -> None:
        self._settings.setValue("export/format", self.format.value)
        self._settings.setValue("export/layout", self.folder_layout.value)
        self._settings.setValue("export/folder", str(self.destination().parent))

    def _adjust(self) -> None:
        self.layouts.setEnabled(self.formats[ExportFormat.COPIES].isChecked())
        self.changed.emit()

    def _browse(self) -> None:
        chooser = QFileDialog(self, _("Save in"), str(self._parent_folder))
        chooser.setFileMode(QFileDialog.FileMode.Directory)
        chooser.setOption(QFileDialog.Option.ShowDirsOnly)
        chooser.fileSelected.connect(lambda folder: self.folder.setText(str(Path(folder, self._name))))
        chooser.finished.connect(chooser.deleteLater)
        chooser.open()
