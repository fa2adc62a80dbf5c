"""Exporting, from the choices through the progress to the result."""

from collections.abc import Generator
from contextlib import closing
from functools import partial
from pathlib import Path
from threading import Event

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QHideEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPlainTextEdit, QProgressBar, QWidget
from shiboken6 import isValid

from famgui.domain.errors import FamguiError
from famgui.domain.exports import ExportFormat, ExportProgress, ExportReport
from famgui.domain.query import Query
from famgui.domain.reports import ExportPreview
from famgui.i18n import _, ngettext
from famgui.ui.export.options import ExportForm
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import button
from famgui.ui.widgets.dialog import Dialog
from famgui.ui.widgets.text import label, number, photo_count

PROGRESS_MS = 100


class _Run:
    """One export, shared by the worker that drives it and the dialog that watches it."""

    def __init__(self, steps: Generator[ExportProgress | ExportReport, None, None]) -> None:
        self._steps = steps
        self.progress = ExportProgress(0, 0)
        self.cancelled = Event()

    def drive(self) -> ExportReport | None:
        with closing(self._steps):
            for step in self._steps:
                if isinstance(step, ExportReport):
                    return step
                self.progress = step
                if self.cancelled.is_set():
                    break
        return None


def _guesses_text(preview: ExportPreview) -> str:
    faces, roles = preview.guessed_faces, preview.guessed_roles
    counts = (
        (faces, ngettext("{count} guessed face", "{count} guessed faces", faces)),
        (roles, ngettext("{count} guessed role", "{count} guessed roles", roles)),
    )
    guesses = _(" and ").join(text.format(count=number(count)) for count, text in counts if count)
    return guesses and _("Only what you have confirmed is written. That leaves out {guesses}.").format(
        guesses=guesses
    )


class ExportDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, query: Query, title: str = "") -> None:
        super().__init__(session, parent, "", _("Export"), 560)
        self._query, self._title = query, title
        self._run: _Run | None = None
        self._preview: ExportPreview | None = None
        self.report: ExportReport | None = None
        self.options = ExportForm(session.settings, title)
        self.guesses = label(wrap=True)
        self.accept_guesses = button(_("Accept Guesses"), self._accept_guesses)
        self._banner = QFrame()
        self._banner.setProperty("kind", "banner")
        row = QHBoxLayout(self._banner)
        row.setContentsMargins(14, 10, 10, 10)
        row.addWidget(self.guesses, 1)
        row.addWidget(self.accept_guesses)
        self.bar, self.skipped = QProgressBar(), QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.bar.setAccessibleName(_("Progress of the export"))
        self.skipped.setAccessibleName(_("Files that were skipped"))
        self.skipped.setFixedHeight(150)
        for part in (self.options, self._banner, self.bar, self.skipped):
            self.body.addWidget(part)
        self._watch = QTimer(self, interval=PROGRESS_MS)
        self._watch.timeout.connect(self._show_progress)
        self.options.changed.connect(self.error.hide)
        self._ask()
        self._count()
        self.options.formats[self.options.format].setFocus()

    def _display(self, *parts: QWidget) -> None:
        for part in (self.options, self._banner, self.bar, self.skipped):
            part.setVisible(part in parts)
        self.fit()

    # Choosing

    def _count(self) -> None:
        work = partial(self.session.library.exports.preview, self._query)
        self.session.reader.read(self, work, self._counted, "preview", self.refuse, slow=True)

    def _counted(self, preview: ExportPreview) -> None:
        self._preview = preview
        self._ask()

    def _ask(self) -> None:
        preview = self._preview
        notes = [_("Counting…")]
        if preview:
            notes = [_("Your originals are not changed, and hidden people are not named.")]
            if not any(person.name for person in self.session.state.people.values()):
                notes.append(_("Nobody has a name yet: name people first, and their names go out too."))
            if preview.offline:
                absent = ngettext(
                    "{count} is on a drive that is not connected, and cannot be copied.",
                    "{count} are on a drive that is not connected, and cannot be copied.",
                    preview.offline,
                )
                notes.append(absent.format(count=number(preview.offline)))
        heading = _("Export {photos}").format(photos=photo_count(preview.photos)) if preview else _("Export")
        self.say(" · ".join(filter(None, (heading, self._title))), " ".join(notes))
        self.guesses.setText(_guesses_text(preview) if preview else "")
        self.accept_guesses.setEnabled(True)
        self.accept_button.show()
        self.accept_button.setEnabled(bool(preview and preview.photos))
        self.cancel_button.setEnabled(True)
        self._display(self.options, *([self._banner] if self.guesses.text() else []))

    def _accept_guesses(self) -> None:
        def accepted(outcome: object) -> None:
            if isValid(self):
                self._count()

        self.accept_guesses.setEnabled(False)
        self.accept_button.setEnabled(False)
        self.session.editor.correct(
            partial(self.session.library.correct.accept, self._query), accepted, self.fail
        )

    def submit(self) -> None:
        if self.report:
            self._open(self.report.destination)
            return
        options = self.options
        try:
            destination = options.destination()
        except FamguiError as error:
            self.refuse(error)
            return
        options.remember()
        steps = self.session.library.exports.run(
            self._query, destination, options.format, options.folder_layout, self._title
        )
        self._run = _Run(steps)
        self.error.hide()
        self.accept_button.hide()
        self._show_progress()
        self._display(self.bar)
        self._watch.start()
        self.session.reader.read(self, self._run.drive, self._finish, "run", self._failed, slow=True)

    # Running

    def _show_progress(self) -> None:
        if self._run and not self._run.cancelled.is_set():
            done, total = self._run.progress.done, self._run.progress.total
            self.bar.setRange(0, total)
            self.bar.setValue(done)
            so_far = _("{done} of {photos}").format(done=number(done), photos=photo_count(total))
            self.say(_("Exporting…"), so_far if total else _("Getting ready…"))

    def reject(self) -> None:
        """During an export, the first Cancel stops it and waits for it to tidy up."""
        if self._run and not self._run.cancelled.is_set():
            self._run.cancelled.set()
            self.say(_("Stopping…"), self.note.text())
        else:
            super().reject()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._run and not event.spontaneous():
            self._run.cancelled.set()

    def _failed(self, error: FamguiError) -> None:
        self._run = None
        self._watch.stop()
        self._ask()
        self.refuse(error)

    def _finish(self, report: ExportReport | None) -> None:
        self._run, self.report = None, report
        self._watch.stop()
        self.cancel_button.setText(_("Close"))
        if report is None:
            copies = self.options.format is ExportFormat.COPIES
            self.say(
                _("Export stopped"),
                _("The copies made so far are whole. Export again to add the rest.")
                if copies
                else _("Nothing was saved."),
            )
            self._display()
            return
        notes = [_("Saved in {place}").format(place=report.destination)] if report.written else []
        if count := len(report.skipped):
            notes.append(
                ngettext("{count} file was skipped:", "{count} files were skipped:", count).format(
                    count=number(count)
                )
            )
        done = _("Exported {photos}").format(photos=photo_count(report.written))
        self.say(done if report.written else _("Nothing was exported"), "\n".join(notes))
        self.skipped.setPlainText("\n".join(f"{path}: {reason}" for path, reason in report.skipped))
        self.accept_button.setText(
            _("Open Album") if self.options.format is ExportFormat.WEB else _("Open Folder")
        )
        self.accept_button.setVisible(bool(report.written))
        self._display(*([self.skipped] if report.skipped else []))

    def _open(self, destination: Path) -> None:
        is_list = self.options.format in (ExportFormat.CSV, ExportFormat.JSON)
        QDesktopServices.openUrl(QUrl.fromLocalFile(destination.parent if is_list else destination))
        self.accept()
