"""The bar along the foot: progress, time left, Pause, and files that were skipped."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QProgressBar

from famgui.domain.reports import Failed, Finished, Paused, Phase, Progress, Report
from famgui.i18n import _, ngettext
from famgui.ui.session import Session
from famgui.ui.shell.problems import ProblemsDialog
from famgui.ui.shell.scanning import Scanning
from famgui.ui.widgets.buttons import button
from famgui.ui.widgets.page import MARGIN
from famgui.ui.widgets.text import ElidedLabel, number, photo_count, size_text, tooltip

STEPS = 1000
FINISHED_MS = 12_000
QUIET_MS = 400  # a scan that is over sooner is never shown


def time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds < 50:
        return _("less than a minute left")
    if (minutes := round(seconds / 60)) < 90:
        return ngettext("about {count} minute left", "about {count} minutes left", minutes).format(
            count=minutes
        )
    hours = round(minutes / 60)
    return ngettext("about {count} hour left", "about {count} hours left", hours).format(count=hours)


def progress_text(progress: Progress) -> str:
    counted = ""
    if progress.total and progress.phase is Phase.DOWNLOADING:
        done, total = size_text(progress.done), size_text(progress.total)
        counted = _("{done} of {total}").format(done=done, total=total)
    elif progress.total and progress.phase in (Phase.READING, Phase.ANALYSING, Phase.SEARCHING):
        counted = _("{done} of {total}").format(done=number(progress.done), total=photo_count(progress.total))
    return " · ".join(filter(None, (progress.phase.label, counted, time_left(progress.seconds_left))))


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
        row = QHBoxLayout(self)
        row.setContentsMargins(MARGIN, 0, MARGIN - 10, 0)
        row.setSpacing(12)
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
        self.skipped.setText(
            ngettext("{count} file skipped", "{count} files skipped", skipped).format(count=number(skipped))
        )
        done = ngettext("Done: {count} file read", "Done: {count} files read", read - skipped)
        self._say(
            done.format(count=number(read - skipped)),
            *[self.skipped] * bool(skipped),
        )
        if not skipped:
            self._leave.start()

    def _say(self, text: str, *parts: object) -> None:
        self._leave.stop()
        self.text.setText(text)
        self.text.setToolTip(tooltip(text))
        for part in (self.bar, self.skipped, self.pause, self.resume, self.retry):
            part.setVisible(part in parts)
