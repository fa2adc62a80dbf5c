"""Captions and keywords, for one photo or many."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QScrollArea, QWidget

from famgui.domain.photos import Photo
from famgui.i18n import _, counted
from famgui.ui.session import Session
from famgui.ui.widgets.dialog import TextDialog
from famgui.ui.widgets.flow import FlowLayout
from famgui.ui.widgets.name_field import complete_from
from famgui.ui.widgets.text import literal

MOST_LISTED = 200  # keywords


def typed_keywords(text: str) -> list[str]:
    return [word for word in text.replace(";", ",").split(",") if word.strip()]


class CaptionDialog(TextDialog):
    def __init__(self, session: Session, parent: QWidget, photos: Sequence[Photo]) -> None:
        captions = {photo.caption or "" for photo in photos}
        shared = min(captions) if len(captions) == 1 else ""
        title = counted("Caption for this photo", "Caption for {count} photos", len(photos))
        super().__init__(session, parent, title, _("Save"), _("Caption"), " ".join(shared.splitlines()))
        if len(captions) > 1:
            self.say(title, _("They have different captions now. This one replaces them all."))
        self._shown, self._caption = (
            self.field.text(),
            partial(session.library.correct.caption, [p.id for p in photos]),
        )
        if any(captions):
            self.add_aside(_("Remove Caption"), partial(self._save, ""))

    def submit(self) -> None:
        if self.field.text() == self._shown:
            self.accept()
        else:
            self._save(self.field.text())

    def _save(self, caption: str) -> None:
        text = _("Caption saved") if caption.strip() else _("Caption removed")
        self.store(partial(self._caption, caption), text=text)


class KeywordDialog(TextDialog):
    """A keyword that only some of the photos have is ticked faintly, and stays so unless it is clicked."""

    def __init__(self, session: Session, parent: QWidget, photos: Sequence[Photo]) -> None:
        title = counted("Keywords for this photo", "Keywords for {count} photos", len(photos))
        super().__init__(session, parent, title, _("Save"), _("New keywords, with commas between"))
        self._photos = [photo.id for photo in photos]
        self._counts = Counter(word for photo in photos for word in photo.keywords)
        self.boxes: dict[str, QCheckBox] = {}
        present, scroller = QWidget(), QScrollArea(widgetResizable=True)
        flow = FlowLayout(present, 12)
        for word, count in self._counts.most_common(MOST_LISTED):
            self.boxes[word] = box = QCheckBox(literal(word))
            box.setCheckState(
                Qt.CheckState.Checked if count == len(photos) else Qt.CheckState.PartiallyChecked
            )
            flow.addWidget(box)
        scroller.setWidget(present)
        self.body.addWidget(scroller)
        scroller.setVisible(bool(self.boxes))
        session.reader.read(self, session.library.browse.keywords, partial(complete_from, self.field))

    def submit(self) -> None:
        states = {word: box.checkState() for word, box in self.boxes.items()}
        add = typed_keywords(self.field.text())
        add += [
            w for w in states if states[w] is Qt.CheckState.Checked and self._counts[w] < len(self._photos)
        ]
        remove = [word for word in states if states[word] is Qt.CheckState.Unchecked]
        if add or remove:
            change = partial(self.session.library.correct.keywords, self._photos, add, remove)
            self.store(change, text=_("Keywords saved"))
        else:
            self.accept()
