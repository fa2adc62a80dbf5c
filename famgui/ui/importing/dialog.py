"""Importing, from choosing the card through the progress to the result."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from threading import Event

from platformdirs import user_pictures_path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPlainTextEdit, QProgressBar, QWidget
from shiboken6 import isValid

from famgui.domain.errors import FamguiError, Refused
from famgui.domain.imports import CardContents, ImportReport
from famgui.i18n import _, pgettext
from famgui.ui.session import Session
from famgui.ui.theme.fonts import font
from famgui.ui.widgets.buttons import button
from famgui.ui.widgets.progress import ProgressDialog
from famgui.ui.widgets.saving import ask_for_folder, typed_path
from famgui.ui.widgets.text import counted, label, number, photo_count, size_text, video_count

TYPING_MS = 400
BAR_STEPS = 1000
MOST_LISTED = 1000


def _path_in(field: QLineEdit) -> Path | None:
    path = typed_path(field.text())
    return path if path.is_absolute() else None


class ImportDialog(ProgressDialog):
    def __init__(
        self,
        session: Session,
        parent: QWidget,
        card: Path | None = None,
        add_anyway: Callable[[], object] | None = None,
    ) -> None:
        """`add_anyway` is given where the user was about to add the card itself as a photo folder."""
        super().__init__(session, parent, "", _("Import"), 580)
        self.report: ImportReport | None = None
        self._add_anyway = add_anyway
        self.source, self.destination = QLineEdit(str(card or "")), QLineEdit()
        self.source.setPlaceholderText(_("A card, or a phone’s folder"))
        self.found = label(kind="muted", wrap=True)
        self._form = QWidget()
        grid = QGridLayout(self._form)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(8)
        for row, name, field in (
            (0, pgettext("source of an import", "From"), self.source),
            (2, _("Copy to"), self.destination),
        ):
            field.setAccessibleName(name)
            field.textChanged.connect(self.error.hide)
            grid.addWidget(label(name), row, 0)
            grid.addWidget(field, row, 1)
            grid.addWidget(button(_("Choose…"), partial(self._browse, field)), row, 2)
        grid.addWidget(self.found, 1, 1, 1, 2)
        grid.addWidget(label(_("Each day gets its own folder there."), "muted"), 3, 1, 1, 2)
        self.bar, self.problems = (
            QProgressBar(maximum=BAR_STEPS),
            QPlainTextEdit(readOnly=True, tabChangesFocus=True),
        )
        self.bar.setAccessibleName(_("Progress of the import"))
        self.problems.setAccessibleName(_("Files that were not copied"))
        self.problems.setFixedHeight(150)
        self.verdict = label(wrap=True)
        self.verdict.setFont(font(bold=True))
        for part in (self._form, self.bar, self.verdict, self.problems):
            self.body.addWidget(part)
        self.aside = self.add_aside(_("Add Without Copying"), self._add_without_copying)
        self._typing = QTimer(self, singleShot=True, interval=TYPING_MS)
        self._typing.timeout.connect(self._count)
        self.source.textEdited.connect(self._typing.start)
        self._ask()
        session.reader.read(self, self._suggestions, self._suggest, "suggest", slow=True)

    def _display(self, *parts: QWidget) -> None:
        for part in (self._form, self.bar, self.verdict, self.problems, self.accept_button, self.aside):
            part.setVisible(part in parts)
        self.fit()

    # Choosing

    def _ask(self) -> None:
        note = _("New photos and videos are copied to this computer and checked. The card is not changed.")
        if self._add_anyway:
            self.say(
                _("Import from this card?"),
                _("A card’s photos go offline when you take it out.") + " " + note,
            )
        else:
            self.say(_("Import photos and videos"), note)
        self._display(self._form, self.accept_button, *([self.aside] if self._add_anyway else []))

    def _suggestions(self) -> tuple[Path | None, Path]:
        importer = self.session.library.importer
        return next(iter(importer.cards()), None), importer.usual_destination() or user_pictures_path()

    def _suggest(self, paths: tuple[Path | None, Path]) -> None:
        for field, path in zip((self.source, self.destination), paths, strict=True):
            field.setText(field.text() or str(path or ""))
        self._count()

    def _browse(self, field: QLineEdit) -> None:
        def chosen(folder: str) -> None:
            field.setText(folder)
            self._count()

        ask_for_folder(self, field.accessibleName(), field.text(), chosen)

    def _count(self) -> None:
        source = _path_in(self.source)
        self.found.setText(_("Counting…") if source else _("Plug one in, or choose a folder."))
        self.session.reader.cancel(self, "count")
        if source:
            work = partial(self.session.library.importer.contents, source)
            failed = lambda error: self.found.setText(str(error))  # noqa: E731
            self.session.reader.read(self, work, self._counted, "count", failed, slow=True)

    def _counted(self, found: CardContents) -> None:
        facts = (
            photo_count(found.photos),
            video_count(found.videos) if found.videos else "",
            counted("{count} other file", "{count} other files", found.others) if found.others else "",
            size_text(found.size),
        )
        has_any = found.photos + found.videos + found.others
        self.found.setText(" · ".join(filter(None, facts)) if has_any else _("No photos or videos there."))

    def _add_without_copying(self) -> None:
        assert self._add_anyway
        self._add_anyway()
        self.accept()

    # Running

    def submit(self) -> None:
        source, destination = _path_in(self.source), _path_in(self.destination)
        if not source or not destination:
            self.refuse(Refused(_("Choose both folders, or type their whole paths.")))
            return
        self.report = None
        work = partial(self._drive, source, destination, self.begin())
        self._display(self.bar)
        # The session owns the work, so that the copies are scanned even if this dialog is gone.
        self.session.reader.read(
            self.session, work, self._finish, f"import {id(self)}", self._failed, slow=True
        )

    def _drive(self, source: Path, destination: Path, stop: Event) -> bool:
        """On a worker thread. Returns whether it got to the end."""
        with closing(self.session.library.importer.run(source, destination)) as reports:
            for self.report in reports:
                if stop.is_set():
                    return False
        return True

    def show_progress(self) -> None:
        note = _("Getting ready…")
        if report := self.report:
            self.bar.setValue(BAR_STEPS * report.done_size // max(1, report.total_size))
            done = number(report.copied + report.known + len(report.problems))
            note = _("{done} of {total}. Leave the card in.").format(done=done, total=number(report.total))
        self.say(_("Importing…"), note)

    def _end(self) -> bool:
        """Has the copies scanned, and tells whether the dialog is still there."""
        self.session.editor.write(lambda: None)
        if isValid(self):
            self.end()
        return isValid(self)

    def _failed(self, error: FamguiError) -> None:
        if self._end():
            self._ask()
        self.fail(error)

    def _finish(self, is_whole: bool) -> None:
        if not self._end() or not (report := self.report):
            return
        if not is_whole:
            title = _("Import stopped")
        elif not report.is_safe_to_erase:
            title = _("Not everything was imported")
        else:
            title = _("Import finished") if report.copied else _("Nothing new to import")
        advice = [report.summary, "" if is_whole else _("Import again to copy the rest.")]
        self.say(title, " ".join(filter(None, advice)))
        self.verdict.setText(report.verdict)
        missing = report.not_copied
        self.problems.setPlainText("\n".join(f"{path}: {reason}" for path, reason in missing[:MOST_LISTED]))
        self.cancel_button.setText(_("Close"))
        self._display(self.verdict, *([self.problems] if missing else []))
