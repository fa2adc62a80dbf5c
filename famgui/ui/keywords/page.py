"""The Keywords page: a card for each, which opens its photos."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QLineEdit

from famgui.domain.photos import Keyword
from famgui.domain.query import AllOf, AnyOf, Archived, Keyworded, Not
from famgui.domain.reports import Change, Outcome
from famgui.domain.text import fold, name_key, tidy
from famgui.i18n import _, ngettext
from famgui.ui.grids.cards import CardGrid
from famgui.ui.grids.controls import GridOrEmpty
from famgui.ui.grids.geometry import Group
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import popup_menu
from famgui.ui.widgets.dialog import TextDialog
from famgui.ui.widgets.page import Page
from famgui.ui.widgets.text import photo_count

MANY = 40  # from here on, the cards come under their initials


class KeywordGrid(CardGrid):
    """An item is an index into `keywords`."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, 180, _("Keywords"))
        self.keywords: Sequence[Keyword] = ()
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setDragEnabled(False)
        self.opened.connect(self.open_keyword)

    def set_keywords(self, keywords: Sequence[Keyword]) -> None:
        self.keywords = keywords
        initials = (fold(it.word)[:1].upper() if len(keywords) >= MANY else "" for it in keywords)
        self.set_items(range(len(keywords)), [Group(len(list(run)), head) for head, run in groupby(initials)])
        self.viewport().update()

    def open_keyword(self, index: int) -> None:
        word = self.keywords[index].word
        self.session.router.open_photos(Keyworded(word), word, _("Keyword"))

    def describe(self, item: int) -> Sequence[str]:
        return self.keywords[item].word, photo_count(self.keywords[item].photos)

    def cover_photos(self, item: int) -> Sequence[int]:
        return [self.keywords[item].cover]

    def paint_cover(self, painter: QPainter, index: int, cover: QRect) -> None:
        self.paint_photo(painter, QRectF(cover), self.keywords[index].cover)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        index = self.index_at(event.position().toPoint())
        if event.button() == Qt.MouseButton.LeftButton and index is not None and index == self.current:
            self.opened.emit(index)

    def show_menu(self, position: QPoint) -> None:
        for index in list(self.chosen)[:1]:
            word = self.keywords[index].word
            entries = [
                (_("Rename…"), "pencil-outline", partial(self.rename, word)),
                (_("Remove from All Photos"), "tag-off-outline", partial(self.remove, word)),
            ]
            popup_menu(self, entries).popup(position)

    def rename(self, word: str) -> None:
        """To the name of another keyword, it joins the two."""
        dialog = TextDialog(
            self.session, self.window(), _("Rename the keyword"), _("Rename"), _("Keyword"), word
        )

        def store(new: str) -> None:
            if not tidy(new) or name_key(new) == name_key(word):
                dialog.reject()
            else:
                dialog.store(partial(self._change_everywhere, word, [new]), text=_("Keyword renamed"))

        dialog.entered.connect(store)
        dialog.open()

    def remove(self, word: str) -> None:
        text = _("Removed the keyword “{keyword}”").format(keyword=word)
        self.session.editor.correct(partial(self._change_everywhere, word, []), text=text)

    def _change_everywhere(self, word: str, new: list[str]) -> Outcome:
        library, archived_or_not = self.session.library, AnyOf((Archived(), Not(Archived())))
        photos = library.browse.timeline(AllOf((Keyworded(word), archived_or_not))).ids
        return library.correct.keywords(photos, new, [word])


class KeywordsPage(Page):
    watches = Change.PHOTOS | Change.PEOPLE

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Keywords"))
        self._keywords: list[Keyword] = []
        self.grid = KeywordGrid(session)
        self.content = GridOrEmpty(self.grid)
        self.filter = QLineEdit(placeholderText=_("Find a keyword"), clearButtonEnabled=True)
        self.filter.setAccessibleName(self.filter.placeholderText())
        self.filter.textChanged.connect(self._narrow)
        self.filter.returnPressed.connect(self._open_first)
        self.header.add(self.filter)
        self.body.addWidget(self.content, 1)
        self.setFocusProxy(self.grid)

    def refresh(self) -> None:
        self.session.reader.read_in_turn(self, self.session.library.browse.keyword_list, self._show)

    def _show(self, keywords: list[Keyword]) -> None:
        self._keywords = keywords
        count = ngettext("{count:,} keyword", "{count:,} keywords", len(keywords)).format(count=len(keywords))
        self.header.set_title(_("Keywords"), count if keywords else "")
        self.filter.setVisible(bool(keywords))
        self._narrow()

    def _narrow(self) -> None:
        typed = fold(self.filter.text())
        self.grid.set_keywords([it for it in self._keywords if typed in fold(it.word)])
        if self._keywords:
            self.content.unless_empty("magnify", _("No keyword matches"), "")
        else:
            advice = _("Select some photos and choose Keywords. Those that your files hold appear here too.")
            self.content.unless_empty("tag-outline", _("No keywords yet"), advice)

    def _open_first(self) -> None:
        if self.grid.keywords:
            self.grid.open_keyword(0)
