"""Exporting, from the choices through the progress to the result."""

from collections.abc import Generator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from threading import Event

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QProgressBar, QWidget

from famgui.domain.errors import FamguiError
from famgui.domain.exports import ExportPreview, ExportProgress, ExportReport
from famgui.domain.query import Query
from famgui.i18n import _, counted
from famgui.ui.export import summary
from famgui.ui.export.guesses import GuessesDialog
from famgui.ui.export.options import ExportForm, Purpose
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import button
from famgui.ui.widgets.layouts import hbox
from famgui.ui.widgets.progress import ProgressDialog
from famgui.ui.widgets.text import label, number, photo_count


class ExportDialog(ProgressDialog):
    def __init__(
        self, session: Session, parent: QWidget, query: Query, title: str = "", purpose: Purpose | None = None
    ) -> None:
        super().__init__(session, parent, _("Export"), _("Export"), 640)
        self._query = query
        self._progress = ExportProgress(0, 0)
        self._preview: ExportPreview | None = None
        self._removals: int | None = None
        self.report: ExportReport | None = None
        self.form = ExportForm(session.settings, title, purpose)
        self.summary, self.guesses = label(kind="muted", wrap=True), label(wrap=True)
        self._banner = QFrame()
        self._banner.setProperty("kind", "banner")
        hbox(
            (self.guesses, 1),
            button(_("Look Over…"), self._look_over),
            parent=self._banner,
            margins=(14, 10, 10, 10),
        )
        self.bar, self.details = QProgressBar(), QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.bar.setAccessibleName(_("Progress of the export"))
        self.details.setAccessibleName(_("Files that need a look"))
        self.details.setFixedHeight(150)
        self._parts = self.form, self.summary, self._banner, self.bar, self.details
        for part in self._parts:
            self.body.addWidget(part)
        self.form.changed.connect(self._choices_changed)
        self._count()
        self._choices_changed()
        self.form.purposes[self.form.purpose].setFocus()

    def _display(self, *parts: QWidget) -> None:
        for part in self._parts:
            part.setVisible(part in parts)
        self.fit()

    # Choosing

    def _count(self) -> None:
        work = partial(self.session.library.exports.preview, self._query)
        self.session.reader.read(self, work, self._counted, "preview", self.refuse, slow=True)

    def _counted(self, preview: ExportPreview) -> None:
        self._preview = preview
        if preview.title and not self.form.title.text():
            self.form.title.setText(preview.title)
        self._ask()

    def _choices_changed(self) -> None:
        self.error.hide()
        self._found_earlier(None)
        exports, options = self.session.library.exports, self.form.options()

        def removals(destination: Path) -> int | None:
            with suppress(FamguiError, OSError):  # the export itself will say what is wrong
                return exports.removals(self._query, destination, options)
            return None

        with suppress(FamguiError):
            work = partial(removals, self.form.destination())
            self.session.reader.read_in_turn(self, work, self._found_earlier, "earlier")

    def _found_earlier(self, removals: int | None) -> None:
        self._removals = removals
        self._ask()

    def _ask(self) -> None:
        if self.stop or self.report:
            return
        preview = self._preview
        parts: list[QWidget] = [self.form, self.summary]
        self.say(_("Export {photos}").format(photos=summary.contents(preview)) if preview else _("Export"))
        text = summary.before(preview, self.form.options(), self._removals) if preview else _("Counting…")
        if not any(person.name for person in self.session.state.people.values()):
            text += " " + _("Nobody has a name yet: name people first, and their names go out too.")
        self.summary.setText(text)
        if preview and preview.guesses:
            self.guesses.setText(summary.guesses(preview))
            parts.append(self._banner)
        self.accept_button.show()
        self.accept_button.setEnabled(bool(preview and preview.photos))
        self._display(*parts)

    def _look_over(self) -> None:
        if self._preview:
            sheets = GuessesDialog(self.session, self, self._preview.guesses)
            sheets.finished.connect(self._count)
            sheets.open()

    def submit(self) -> None:
        if self.report:
            self._open(self.report.destination)
            return
        try:
            destination = self.form.destination()
        except FamguiError as error:
            self.refuse(error)
            return
        self.form.remember()
        for key in ("preview", "earlier"):
            self.session.reader.cancel(self, key)
        steps = self.session.library.exports.write(self._query, destination, self.form.options())
        self._progress = ExportProgress(0, 0)
        self.accept_button.hide()
        work = partial(self._drive, steps, self.begin())
        self._display(self.bar)
        self.session.reader.read(self, work, self._finish, "run", self._failed, slow=True)

    # Running

    def _drive(
        self, steps: Generator[ExportProgress | ExportReport, None, None], stop: Event
    ) -> ExportReport | None:
        """On a worker thread."""
        with closing(steps):
            for step in steps:
                if isinstance(step, ExportReport):
                    return step
                self._progress = step
                if stop.is_set():
                    break
        return None

    def show_progress(self) -> None:
        done, total = self._progress.done, self._progress.total
        self.bar.setRange(0, total)
        self.bar.setValue(done)
        so_far = _("{done} of {photos}").format(done=number(done), photos=photo_count(total))
        self.say(_("Exporting…"), so_far if total else _("Getting ready…"))

    def _failed(self, error: FamguiError) -> None:
        self.end()
        self._ask()
        self.refuse(error)

    def _finish(self, report: ExportReport | None) -> None:
        self.end()
        self.report = report
        self.cancel_button.setText(_("Close"))
        if report is None:
            self.say(_("Export stopped"), _("No file is left half written. Export again to finish."))
            self._display()
            return
        note, lines = summary.after(report)
        self.say(counted("Exported {count} photo", "Exported {count} photos", report.written), note)
        self.details.setPlainText("\n".join(lines))
        openers = {".html": _("Open Album"), ".pdf": _("Open Book")}
        self.accept_button.setText(openers.get(report.destination.suffix.lower(), _("Open Folder")))
        self.accept_button.show()
        self._display(*([self.details] if lines else []))

    def _open(self, destination: Path) -> None:
        is_lone_file = destination.suffix.lower() not in (".html", ".pdf") and destination.is_file()
        QDesktopServices.openUrl(QUrl.fromLocalFile(destination.parent if is_lone_file else destination))
        self.accept()
