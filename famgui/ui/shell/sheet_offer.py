"""Offering to split the scans that seem to hold several prints."""

from famgui.domain.reports import Change, Finished, Report
from famgui.i18n import _, ngettext
from famgui.ui.fixing.prints import PrintsDialog
from famgui.ui.session import Session
from famgui.ui.shell.banner import Banner
from famgui.ui.shell.scanning import Scanning
from famgui.ui.widgets.buttons import button

DISMISSED_UP_TO = "sheets dismissed up to"


class SheetOffer(Banner):
    """Once it is dismissed, it returns only for new sheets."""

    def __init__(self, session: Session, scanning: Scanning) -> None:
        self.look = button(_("Take a Look…"), self._look, "primary")
        super().__init__(_("Split scanned sheets into separate photos"), self.look)
        self._session = session
        self._sheets: list[int] = []
        scanning.reported.connect(self._take)
        session.state.watch(self, Change.PHOTOS, lambda: self._read() if self._sheets else None)

    def _take(self, report: Report) -> None:
        if isinstance(report, Finished):
            self._read()

    def _read(self) -> None:
        self._session.reader.read_in_turn(self, self._session.library.prints.likely_sheets, self._offer)

    def _offer(self, sheets: list[int]) -> None:
        is_new = max(sheets, default=0) > int(str(self._session.remembered(DISMISSED_UP_TO) or 0))
        self._sheets = sheets if is_new else []
        text = ngettext(
            "{count} scan seems to hold several prints. Each print can have its own faces and date.",
            "{count} scans seem to hold several prints. Each print can have its own faces and date.",
            len(sheets),
        )
        self.text.setText(text.format(count=len(sheets)))
        self.setVisible(is_new)

    def hide(self) -> None:
        """The banner's own button calls this."""
        if self.isVisible() and self._sheets:
            self._session.remember(DISMISSED_UP_TO, max(self._sheets))
            self._sheets = []
        super().hide()

    def _look(self) -> None:
        PrintsDialog(self._session, self.window(), self._sheets).open()
