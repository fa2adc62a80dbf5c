"""A notice above the pages, which stays until it is dealt with or dismissed."""

from pathlib import Path

from platformdirs import user_downloads_dir
from PySide6.QtWidgets import QFileDialog, QFrame, QPushButton, QWidget

from famgui.domain.reports import FeatureStalled, ModelsMissing, Report
from famgui.i18n import _
from famgui.ui.shell.scanning import Scanning
from famgui.ui.theme.fonts import font
from famgui.ui.widgets.buttons import button, tool_button
from famgui.ui.widgets.layouts import hbox, vbox
from famgui.ui.widgets.page import MARGIN
from famgui.ui.widgets.text import label


class Banner(QWidget):
    def __init__(self, title: str, *buttons: QPushButton, warns: bool = False) -> None:
        super().__init__()
        heading, self.text = label(title, wrap=True), label(wrap=True)
        heading.setFont(font(bold=True))
        words = vbox(heading, self.text, spacing=2)
        frame = QFrame()
        frame.setProperty("kind", "banner" if warns else "news")
        hbox(
            (words, 1),
            *buttons,
            tool_button("close", _("Dismiss"), self.hide),
            parent=frame,
            margins=(16, 10, 8, 10),
        )
        vbox(frame, parent=self, margins=(MARGIN, 0, MARGIN, 8))
        self.hide()

    def say(self, text: str) -> None:
        self.text.setText(text)
        self.show()


class StalledBanner(Banner):
    """For a feature whose models could not be had. If they still cannot, the next try says so again."""

    def __init__(self, scanning: Scanning) -> None:
        retry = button(_("Try Again"), scanning.scan)
        super().__init__(_("About your library"), retry, warns=True)
        scanning.asked.connect(self.hide)
        scanning.reported.connect(self._take)

    def _take(self, report: Report) -> None:
        if isinstance(report, FeatureStalled):
            self.say(report.message)


class ModelsBanner(Banner):
    def __init__(self, scanning: Scanning) -> None:
        retry, choose = button(_("Retry")), button(_("Choose Folder…"))
        super().__init__(
            _("Using the built-in face models, which recognise far fewer people"), retry, choose, warns=True
        )
        self._scanning, self._told = scanning, False
        retry.clicked.connect(self._retry)
        choose.clicked.connect(self.choose_folder)
        scanning.reported.connect(self._take)

    def choose_folder(self) -> None:
        title = _("Choose the folder that holds the face models")
        if chosen := QFileDialog.getExistingDirectory(self.window(), title, user_downloads_dir()):
            self._scanning.choose_models(Path(chosen), self._start_afresh)

    def _start_afresh(self) -> None:
        self._told = False
        self.hide()

    def _retry(self) -> None:
        self._start_afresh()
        self._scanning.scan()

    def _take(self, report: Report) -> None:
        if isinstance(report, ModelsMissing) and not self._told:
            self._told = True  # every later scan would say it again
            self.say(report.reason)
