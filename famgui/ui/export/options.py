"""What the export is for, the few choices which that leaves, and where it goes."""

from enum import StrEnum
from pathlib import Path

from platformdirs import user_documents_path
from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFormLayout,
    QGridLayout,
    QLabel,
    QLineEdit,
    QRadioButton,
    QSizePolicy,
    QWidget,
)

from famgui.domain.errors import Refused
from famgui.domain.exports import ExportFormat, ExportOptions, Layout
from famgui.i18n import _, pgettext, translated
from famgui.i18n.choice import available, chosen, language
from famgui.library.export.names import safe_name
from famgui.ui.widgets.buttons import button
from famgui.ui.widgets.layouts import hbox, vbox
from famgui.ui.widgets.saving import ask_for_folder, typed_path
from famgui.ui.widgets.text import label

UNDER_RADIO = 26  # lines a note up with its radio button's text


class Purpose(StrEnum):
    SEND = "send"
    WEB = "web"
    BOOK = "book"
    MOVE = "move"
    LIST = "list"


PURPOSES = {
    Purpose.SEND: (_("Send to someone"), _("Photos that open anywhere.")),
    Purpose.WEB: (_("Make a web album"), _("For any browser, even from a USB stick.")),
    Purpose.BOOK: (_("Make a book"), _("A PDF with captions, names and ages.")),
    Purpose.MOVE: (_("Move to another program"), _("Full quality, with all that the files hold.")),
    Purpose.LIST: (_("Make a list"), _("Who is in which photo.")),
}
SIZES = {
    1280: _("Small, for email and messages"),
    2048: _("Medium, for screens"),
    3600: _("Large, for prints"),
    0: _("Full size"),
}
LAYOUTS = {
    Layout.FLAT: _("All in one folder"),
    Layout.ORIGINALS: _("The same folders as the originals"),
    Layout.PERSON: _("A folder for each person"),
    Layout.EVENT: _("A folder for each event"),
}
LISTS = {ExportFormat.CSV: _("A spreadsheet (CSV)"), ExportFormat.JSON: _("Data for other programs (JSON)")}
DEFAULT_SIZE = 2048


def _choices(names: dict) -> QComboBox:
    box = QComboBox()
    for value, name in names.items():
        box.addItem(name, str(value))
    return box


def _row_label(text: str) -> QLabel:
    """Level with the text of its field, where a form would put it at the top."""
    made = label(text)
    made.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
    return made


def _choose(box: QComboBox, value: object) -> None:
    box.setCurrentIndex(max(0, box.findData(str(value))))


class ExportForm(QWidget):
    """Starts as it was left, but in a folder named for the title, so that two albums do not mix."""

    changed = Signal()

    def __init__(self, settings: QSettings, title: str, wanted: Purpose | None = None) -> None:
        super().__init__()
        self._settings = settings
        self._parent_folder = Path(str(settings.value("export/folder", str(user_documents_path()))))
        self.purposes = {each: QRadioButton(name) for each, (name, _note) in PURPOSES.items()}
        self.title = QLineEdit(title)
        self._given_title = self._offered_title = title
        self.sizes, self.layouts, self.lists = _choices(SIZES), _choices(LAYOUTS), _choices(LISTS)
        self.languages = _choices({code: language(code).name for code in available()})
        self.jpeg = QCheckBox(_("Turn HEIC and other formats into JPEG"))
        self.zip = QCheckBox(_("Pack it all into one ZIP file"))
        self.folder = QLineEdit()
        self._group = QButtonGroup(self)
        self._form = QFormLayout()
        self._lay_out()

        self.purposes[Purpose.SEND].setChecked(True)
        for purpose, choice in self.purposes.items():
            choice.setChecked(purpose == (wanted or settings.value("export/purpose")))
        self._take_up_purpose()
        self._group.buttonToggled.connect(self._take_up_purpose)
        self.title.textChanged.connect(self._suggest_folder)
        self.languages.currentIndexChanged.connect(self._offer_title)
        for box in (self.sizes, self.layouts, self.lists):
            box.currentIndexChanged.connect(self.changed)
        for signal in (self.jpeg.toggled, self.zip.toggled, self.folder.textChanged):
            signal.connect(self.changed)

    def _lay_out(self) -> None:
        grid = QGridLayout()
        grid.setVerticalSpacing(0)
        for index, (purpose, choice) in enumerate(self.purposes.items()):
            note = label(PURPOSES[purpose][1], "muted")
            note.setContentsMargins(UNDER_RADIO, 0, 0, 10)
            choice.setAccessibleDescription(note.text())
            self._group.addButton(choice)
            grid.addWidget(choice, index // 2 * 2, index % 2)
            grid.addWidget(note, index // 2 * 2 + 1, index % 2)
            grid.setColumnStretch(index % 2, 1)
        folder = hbox((self.folder, 1), button(_("Choose…"), self._browse))
        form = self._form
        form.setSpacing(8)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft)
        named = {
            _("Title"): self.title,
            _("Size"): self.sizes,
            _("Folders"): self.layouts,
            pgettext("of list", "Kind"): self.lists,
            _("Language"): self.languages,
        }
        for name, field in named.items():
            field.setAccessibleName(name)
            form.addRow(_row_label(name), field)
        form.addRow("", self.jpeg)
        form.addRow("", self.zip)
        self.folder.setAccessibleName(_("Save as"))
        form.addRow(_row_label(_("Save as")), folder)
        vbox(grid, form, parent=self, margins=0)

    @property
    def purpose(self) -> Purpose:
        return next(each for each, choice in self.purposes.items() if choice.isChecked())

    def options(self) -> ExportOptions:
        title, layout = self.title.text(), Layout(self.layouts.currentData())
        match self.purpose:
            case Purpose.SEND:
                size = int(self.sizes.currentData()) or None
                return ExportOptions(ExportFormat.COPIES, layout, title, size, self.jpeg.isChecked())
            case Purpose.MOVE:
                return ExportOptions(ExportFormat.COPIES, layout, title, complete=True)
            case Purpose.BOOK:
                return ExportOptions(ExportFormat.BOOK, title=title)
            case Purpose.WEB:
                return ExportOptions(
                    ExportFormat.WEB,
                    language=self.languages.currentData(),
                    title=title or typed_path(self.folder.text()).name.removesuffix(".zip"),
                )
        return ExportOptions(ExportFormat(self.lists.currentData()), title=title)

    def destination(self) -> Path:
        path = typed_path(self.folder.text())
        if not path.is_absolute() or not path.name:
            raise Refused(_("Choose a folder to save in, or type its whole path."))
        if self.purpose is Purpose.LIST:
            suffix = f".{self.lists.currentData()}"
        elif self.purpose is Purpose.BOOK:
            suffix = ".pdf"
        else:
            suffix = ".zip" if self.zip.isChecked() else ""
        return path if path.name.lower().endswith(suffix) else path.with_name(path.name + suffix)

    def remember(self) -> None:
        values = {
            "purpose": self.purpose.value,
            "folder": str(self.destination().parent),
            "size": self.sizes.currentData(),
            f"{self.purpose}/layout": self.layouts.currentData(),
            f"{self.purpose}/zip": self.zip.isChecked(),
            "jpeg": self.jpeg.isChecked(),
            "list": self.lists.currentData(),
            f"language-{chosen()}": self.languages.currentData(),
        }
        for key, value in values.items():
            self._settings.setValue(f"export/{key}", value)

    def _take_up_purpose(self) -> None:
        purpose, settings = self.purpose, self._settings
        usual_layout = Layout.ORIGINALS if purpose is Purpose.MOVE else Layout.FLAT
        _choose(self.layouts, settings.value(f"export/{purpose}/layout", usual_layout))
        _choose(self.sizes, settings.value("export/size", DEFAULT_SIZE))
        _choose(self.lists, settings.value("export/list"))
        _choose(self.languages, settings.value(f"export/language-{chosen()}", chosen()))
        self.jpeg.setChecked(bool(settings.value("export/jpeg", True, bool)))
        self.zip.setChecked(bool(settings.value(f"export/{purpose}/zip", False, bool)))
        shown: dict[QWidget, bool] = {
            self.sizes: purpose is Purpose.SEND,
            self.jpeg: purpose is Purpose.SEND,
            self.layouts: purpose in (Purpose.SEND, Purpose.MOVE),
            self.lists: purpose is Purpose.LIST,
            self.languages: purpose is Purpose.WEB,
            self.zip: purpose not in (Purpose.LIST, Purpose.BOOK),
        }
        for field, is_shown in shown.items():
            self._form.setRowVisible(field, is_shown)
        self._offer_title()
        self.changed.emit()

    def _offer_title(self) -> None:
        """A title of famgui's own, such as "Favourites", is in the web album's language."""
        code = self.languages.currentData() if self.purpose is Purpose.WEB else None
        self.title.setPlaceholderText(translated(_("Family photos"), code))
        if self.title.text() == self._offered_title:
            self._offered_title = translated(self._given_title, code)
            self.title.setText(self._offered_title)
        self._suggest_folder()

    def _suggest_folder(self) -> None:
        """Until the user types a path of their own."""
        name = self.title.text() or self.title.placeholderText()
        if self.purpose is Purpose.MOVE:  # locations must not end up in a folder that was made for sharing
            name = _("{title}, complete").format(title=name)
        if not self.folder.isModified():
            self.folder.setText(str(self._parent_folder / safe_name(name)))

    def _browse(self) -> None:
        def picked(folder: str) -> None:
            self._parent_folder = Path(folder)
            self.folder.setModified(False)
            self._suggest_folder()

        ask_for_folder(self, _("Save in"), str(self._parent_folder), picked)
