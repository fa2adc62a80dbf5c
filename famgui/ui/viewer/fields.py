"""A photo's caption and keywords, edited in place. What was typed is stored on Enter, or on leaving."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from famgui.domain.photos import Photo
from famgui.i18n import _
from famgui.ui.editing.captions import typed_keywords
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import button
from famgui.ui.widgets.flow import FlowLayout
from famgui.ui.widgets.layouts import clear, vbox
from famgui.ui.widgets.name_field import complete_from
from famgui.ui.widgets.text import tooltip

CAPTION_LINES = (2, 8)  # fewest and most shown
WIDEST_KEYWORD = 200


class CaptionField(QPlainTextEdit):
    finished = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(placeholderText=_("Add a caption"), tabChangesFocus=True)
        self._session = session
        self._photo: Photo | None = None
        self.setAccessibleName(_("Caption"))
        self.textChanged.connect(self._fit)

    def describe(self, photo: Photo) -> None:
        """News about the same photo does not disturb what is being typed."""
        if self._photo and self._photo.id != photo.id:
            self.store()
        self._photo = photo
        if not self.document().isModified() and self.toPlainText() != (photo.caption or ""):
            self.revert()

    def store(self) -> None:
        if self._photo and self.document().isModified():
            self.document().setModified(False)
            if (text := self.toPlainText().strip()) != (self._photo.caption or ""):
                self._session.editor.correct(
                    partial(self._session.library.correct.caption, [self._photo.id], text),
                    text=_("Caption saved") if text else _("Caption removed"),
                )

    def revert(self) -> None:
        self.setPlainText((self._photo and self._photo.caption) or "")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.store()
            self.finished.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.store()
        super().focusOutEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.store()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        lines = min(max(round(self.document().size().height()), CAPTION_LINES[0]), CAPTION_LINES[1])
        edges = (
            self.contentsMargins().top()
            + self.contentsMargins().bottom()
            + 2 * self.document().documentMargin()
        )
        self.setFixedHeight(round(lines * self.fontMetrics().lineSpacing() + edges + 2))


class KeywordsField(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._photo: Photo | None = None
        self.entry = QLineEdit(placeholderText=_("Add a keyword"))
        self.entry.setAccessibleName(_("Add a keyword"))
        self.entry.editingFinished.connect(self.store)
        self.entry.textEdited.connect(self._suggest)
        self.chips = QWidget()
        self._flow = FlowLayout(self.chips, 4)
        vbox(self.chips, self.entry, parent=self, margins=0)

    def describe(self, photo: Photo) -> None:
        if self._photo and self._photo.id != photo.id:
            self.store()
        before, self._photo = self._photo, photo
        if before and before.keywords == photo.keywords:
            return
        clear(self._flow)
        for keyword in photo.keywords:
            shown = self.fontMetrics().elidedText(keyword, Qt.TextElideMode.ElideRight, WIDEST_KEYWORD)
            chip = button(f"{shown}  ×", partial(self._change, [], [keyword]), "chip")
            chip.setAccessibleName(_("Remove “{keyword}”").format(keyword=keyword))
            chip.setToolTip(tooltip(chip.accessibleName()))
            self._flow.addWidget(chip)
        self.chips.setVisible(bool(photo.keywords))

    def store(self) -> None:
        typed = typed_keywords(self.entry.text())
        self.revert()
        if typed:
            self._change(typed, [])

    def revert(self) -> None:
        self.entry.clear()

    def _change(self, add: list[str], remove: list[str]) -> None:
        if self._photo:
            keywords = self._session.library.correct.keywords
            self._session.editor.correct(
                partial(keywords, [self._photo.id], add, remove), text=_("Keywords saved")
            )

    def _suggest(self, text: str) -> None:
        if len(text) == 1:
            self._session.reader.read(
                self, self._session.library.browse.keywords, partial(complete_from, self.entry), slow=True
            )
