"""Faces that belong to nobody: not yet, or because they were set aside."""

from famgui.domain.reports import Change
from famgui.i18n import _
from famgui.ui.grids.controls import GridOrEmpty, SelectionBar, is_turned, turn_button, turn_round
from famgui.ui.grids.faces import FaceGrid
from famgui.ui.grids.shelf import PeopleShelf
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import Segments
from famgui.ui.widgets.page import Page
from famgui.ui.widgets.text import face_count

TITLES = _("Ungrouped Faces"), _("Strangers"), _("Not Faces")
WHEN_EMPTY = (
    (_("Every face has a place"), _("Faces that match nobody wait here for you to name them.")),
    (_("No strangers"), _("Faces that you mark as strangers are kept here, in case you change your mind.")),
    (_("Nothing here"), _("What you mark as not a face is kept here, in case you change your mind.")),
)


class UngroupedPage(Page):
    watches = Change.PEOPLE | Change.FACES

    def __init__(self, session: Session) -> None:
        super().__init__(session, TITLES[0])
        self.grid, self.shelf = FaceGrid(session), PeopleShelf(session)
        self.content = GridOrEmpty(self.grid, self.shelf)
        self.tabs = Segments([_("Ungrouped"), *TITLES[1:]])
        self.tabs.chosen.connect(self._show_tab)
        self.grid.selection_changed.connect(self._make_room)
        bar = SelectionBar(self.grid)
        bar.add(_("Who Is This?"), "account-arrow-right-outline", "move")
        bar.add(_("Stranger"), "account-question-outline", "stranger", lambda _count: self.tabs.index == 0)
        bar.add(_("Bring Back"), "restore", "reinstate", lambda _count: self.tabs.index > 0)
        self.header.add(bar)
        self.header.add(self.tabs)
        self.header.add(turn_button(self._turn))
        self.grid.turn_wanted.connect(self._turn)
        self.body.addWidget(self.content)
        self.setFocusProxy(self.grid)

    def selection(self) -> Selection:
        return Selection(faces=self.grid.selected())

    def refresh(self) -> None:
        browse = self.session.library.browse
        self.shelf.offer()
        self.shelf.setVisible(bool(self.shelf.ids))
        self.session.reader.read(
            self, (browse.ungrouped, browse.strangers, browse.not_faces)[self.tabs.index], self._show
        )

    def _show_tab(self) -> None:
        self.grid.clear()
        self.refresh()

    def _turn(self) -> None:
        turn_round(self.session, "ungrouped")
        self._show_tab()

    def _make_room(self) -> None:
        self.tabs.setVisible(not self.grid.chosen)

    def _show(self, faces: list[int]) -> None:
        count = face_count(len(faces))
        hint = _("Drag a face onto someone, or select it to give it a name")
        self.header.set_title(TITLES[self.tabs.index], f"{count} · {hint}" if faces else "")
        self.grid.set_faces(faces[::-1] if is_turned(self.session, "ungrouped") else faces)
        self.content.unless_empty("face-recognition", *WHEN_EMPTY[self.tabs.index])
