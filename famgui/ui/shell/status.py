"""The bar along the foot: progress, time left, Pause, and files that were skipped."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar

from famgui.domain.reports import Failed, Finished, Paused, Phase, Progress, Report
from famgui.i18n import _
from famgui.ui.session import Session
from famgui.ui.shell.problems import ProblemsDialog
from famgui.ui.shell.scanning import Scanning
from famgui.ui.widgets.buttons import button
from famgui.ui.widgets.layouts import hbox
from famgui.ui.widgets.page import MARGIN
from famgui.ui.widgets.text import ElidedLabel, counted, number, photo_count, size_text, tooltip

STEPS = 1000
FINISHED_MS = 12_000
QUIET_MS = 400  # a scan that is over sooner is never shown


def time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds < 50:
        return _("less than a minute left")
    if (minutes := round(seconds / 60)) < 90:
        return counted("about {count} minute left", "about {count} minutes left", minutes)
    return counted("about {count} hour left", "about {count} hours left", round(minutes / 60))


def progress_text(progress: Progress) -> str:
    so_far = ""
    if progress.total and progress.phase is Phase.DOWNLOADING:
        done, total = size_text(progress.done), size_text(progress.total)
        so_far = _("{done} of {total}").format(done=done, total=total)
    elif progress.total and progress.phase in (
        Phase.MOVING_IN,
        Phase.READING,
        Phase.ANALYSING,
        Phase.PETS,
        Phase.SHEETS,
        Phase.SEARCHING,
    ):
        so_far = _("{done} of {total}").format(done=number(progress.done), total=photo_count(progress.total))
    return " · ".join(filter(None, (progress.phase.label, so_far, time_left(progress.seconds_left))))


class StatusBar(QFrame):
    def __init__(self, session: Session, scanning: Scanning) -> None:
        super().__init__()
        self._session, self._scanning = session, scanning
        self._unseen: Finished | None = None  # a scan whose skipped files the user has yet to look at
        self.setProperty("kind", "bar")
        self.setFixedHeight(44)
        self.text, self.bar = ElidedLabel(), QProgressBar(textVisible=False)
        self.bar.setFixedWidth(180)
        self.bar.setAccessibleName(_("Progress"))
        self.pause = button(_("Pause"), self._pause, "quiet", "pause")
        self.resume = button(_("Resume"), scanning.resume, "quiet", "play")
        self.retry = button(_("Try Again"), scanning.scan, "quiet", "refresh")
        self.skipped = button("", self.list_problems, "quiet", "file-alert-outline")
        row = hbox(parent=self, margins=(MARGIN, 0, MARGIN - 10, 0), spacing=12)
        for part in (self.bar, self.text, self.skipped, self.pause, self.resume, self.retry):
            row.addWidget(part, part is self.text)
        self._appear = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._appear.timeout.connect(self.show)
        self._leave = QTimer(self, singleShot=True, interval=FINISHED_MS)
        self._leave.timeout.connect(self.hide)
        scanning.reported.connect(self._take)
        self.hide()

    def list_problems(self) -> None:
        ProblemsDialog(self._session, self.window()).open()
        self._unseen = None
        if self.skipped.isVisible():
            self.hide()

    def _pause(self) -> None:
        self.pause.setEnabled(False)
        self._scanning.pause()

    def _take(self, report: Report) -> None:
        match report:
            case Progress(done=done, total=total):
                self.bar.setRange(0, STEPS if total else 0)
                self.bar.setValue(done * STEPS // max(1, total))
                self._say(progress_text(report), self.bar, self.pause)
                if self.isHidden() and not self._appear.isActive():
                    self._appear.start()
                return
            case Paused():
                self.bar.setRange(0, STEPS)
                self._say(_("Paused. Nothing done so far is lost."), self.bar, self.resume)
            case Failed(message=message):
                self._say(message, self.retry)
            case Finished(read=0) if self._unseen:  # the slow analysers took the bar over, and are done
                report, self._unseen = self._unseen, None
                self._finish(report.read, report.skipped)
            case Finished(read=read, skipped=skipped):
                self._unseen = report if skipped else None
                self._finish(read, skipped)
            case _:
                return
        self._appear.stop()
        self.pause.setEnabled(True)
        self.setVisible(not isinstance(report, Finished) or report.read > 0)

    def _finish(self, read: int, skipped: int) -> None:
        self.skipped.setText(counted("{count} file skipped", "{count} files skipped", skipped))
        done = counted("Done: {count} file read", "Done: {count} files read", read - skipped)
        self._say(done, *[self.skipped] * bool(skipped))
        if not skipped:
            self._leave.start()

    def _say(self, text: str, *parts: object) -> None:
        self._leave.stop()
        self.text.setText(text)
        self.text.setToolTip(tooltip(text))
        for part in (self.bar, self.skipped, self.pause, self.resume, self.retry):
            part.setVisible(part in parts)
