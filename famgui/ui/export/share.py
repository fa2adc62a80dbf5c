"""Sharing photos, and what is known of them, with a relative who has famgui."""

from functools import partial
from pathlib import Path

from platformdirs import user_documents_path
from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QComboBox, QFrame, QGridLayout, QLineEdit, QPlainTextEdit, QWidget

from famgui.domain.errors import FamguiError, Refused
from famgui.domain.exports import ExportOptions, ExportPreview
from famgui.domain.query import Query
from famgui.domain.relatives import ShareReport
from famgui.i18n import _, counted, pgettext
from famgui.library.export.names import safe_name
from famgui.library.relatives import SUFFIX
from famgui.ui.export import summary
from famgui.ui.export.guesses import GuessesDialog
from famgui.ui.export.options import SIZES
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import button
from famgui.ui.widgets.layouts import hbox
from famgui.ui.widgets.saving import ask_for_folder, typed_path
from famgui.ui.widgets.stages import StagesDialog
from famgui.ui.widgets.text import label


class ShareDialog(StagesDialog):
    def __init__(self, session: Session, parent: QWidget, query: Query, title: str = "") -> None:
        super().__init__(session, parent, _("Share with a relative"), pgettext("verb", "Share"), 600)
        self._query = query
        self._preview: ExportPreview | None = None
        self.report: ShareReport | None = None
        self.sizes = QComboBox()
        for side, name in SIZES.items():
            self.sizes.addItem(name, side)
        self.sizes.setCurrentIndex(
            max(0, self.sizes.findData(session.settings.value("relatives/size", 0, int)))
        )
        self.sizes.currentIndexChanged.connect(self._ask)
        folder = Path(str(session.settings.value("export/folder", str(user_documents_path()))))
        self.file = QLineEdit(str(folder / safe_name(title or _("Family photos"), SUFFIX)))
        self.file.textChanged.connect(self.error.hide)
        self._form = QWidget()
        grid = QGridLayout(self._form)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(8)
        for row, (name, field) in enumerate(((_("Size"), self.sizes), (_("Save as"), self.file))):
            field.setAccessibleName(name)
            grid.addWidget(label(name), row, 0)
            grid.addWidget(field, row, 1, 1, 2 - row)
        grid.addWidget(button(_("Choose…"), self._browse), 1, 2)
        self.summary, self.guesses = label(kind="muted", wrap=True), label(wrap=True)
        self._banner = QFrame()
        self._banner.setProperty("kind", "banner")
        look_over = button(_("Look Over…"), self._look_over)
        hbox((self.guesses, 1), look_over, parent=self._banner, margins=(14, 10, 10, 10))
        self.details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.details.setAccessibleName(_("Files that need a look"))
        self.details.setFixedHeight(150)
        self.add_parts(self._form, self.summary, self._banner, self.details)
        self._count()
        self._ask()

    def _browse(self) -> None:
        path = typed_path(self.file.text())
        ask_for_folder(
            self, _("Save in"), str(path.parent), lambda it: self.file.setText(str(Path(it, path.name)))
        )

    def _count(self) -> None:
        work = partial(self.session.library.exports.preview, self._query)
        self.session.reader.read(self, work, self._counted, "preview", self.refuse, slow=True)

    def _counted(self, preview: ExportPreview) -> None:
        self._preview = preview
        self._ask()

    def _ask(self) -> None:
        if self.stop or self.report:
            return
        preview, options = self._preview, ExportOptions(size=self.sizes.currentData() or None)
        self.say(
            _("Share {photos}").format(photos=summary.contents(preview))
            if preview
            else _("Share with a relative"),
            _(
                "One file for a relative who has famgui. It holds the photos with their dates, captions and"
                " albums, and the names, births and ties of the people in them. Hidden people and your notes"
                " stay here."
            ),
        )
        self.summary.setText(summary.before(preview, options, None) if preview else _("Counting…"))
        self.guesses.setText(summary.guesses(preview) if preview and preview.guesses else "")
        self.accept_button.setEnabled(bool(preview and preview.photos))
        self.display(
            self._form, self.summary, self.accept_button, *[self._banner] * bool(self.guesses.text())
        )

    def _look_over(self) -> None:
        if self._preview:
            sheets = GuessesDialog(self.session, self, self._preview.guesses)
            sheets.finished.connect(self._count)
            sheets.open()

    def submit(self) -> None:
        if self.report:
            QDesktopServices.openUrl(QUrl.fromLocalFile(self.report.path.parent))
            self.accept()
            return
        path, size = typed_path(self.file.text()), self.sizes.currentData()
        if not path.is_absolute() or not path.name:
            self.refuse(Refused(_("Choose a folder to save in, or type its whole path.")))
            return
        path = path if path.name.lower().endswith(SUFFIX) else path.with_name(path.name + SUFFIX)
        self.session.settings.setValue("relatives/size", size)
        self.session.settings.setValue("export/folder", str(path.parent))
        work = self.watched(partial(self.session.library.relatives.share, self._query, path, size or None))
        self.session.reader.read(self, work, self._finish, "run", self._failed, slow=True)

    def _failed(self, error: FamguiError) -> None:
        self.end()
        self._ask()
        self.refuse(error)

    def _finish(self, report: ShareReport | None) -> None:
        self.end()
        self.report = report
        if report is None:
            self.reject()
            return
        note = _("Send them {path}. They open it with File > Receive from a Relative.").format(
            path=report.path
        )
        self.say(counted("Shared {count} photo", "Shared {count} photos", report.photos), note)
        lines = (_("Skipped {path}: {reason}").format(path=path, reason=why) for path, why in report.skipped)
        self.details.setPlainText("\n".join(lines))
        self.accept_button.setText(_("Open Folder"))
        self.cancel_button.setText(_("Close"))
        self.display(self.accept_button, *[self.details] * bool(report.skipped))
