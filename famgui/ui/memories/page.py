"""The Memories page: their cards, or the one that is playing."""

from functools import partial
from pathlib import Path

from famgui.domain.errors import FamguiError
from famgui.domain.memories import Memory, MemoryKind
from famgui.domain.query import Chosen
from famgui.domain.reports import Change
from famgui.domain.roles import Role
from famgui.i18n import _
from famgui.ui.memories.cards import MemoryGrid
from famgui.ui.memories.player import MemoryPlayer
from famgui.ui.routes import Route
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import button
from famgui.ui.widgets.empty import EmptyState
from famgui.ui.widgets.page import Page
from famgui.ui.widgets.saving import ask_where, save
from famgui.ui.widgets.screens import Screens


class MemoriesPage(Page):
    watches = Change.PEOPLE | Change.FACES | Change.PHOTOS | Change.EVENTS

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Memories"))
        self.grid, self.player = MemoryGrid(session), MemoryPlayer(session)
        advice = _("They appear once your photos have dates over a few years. Give birth dates to get more.")
        self.empty = EmptyState("creation-outline", _("No memories yet"), advice)
        self.save_button = button(_("Save as Video…"), self._ask_to_save, "primary", "movie-open-outline")
        self._player_tools = [
            button(_("Show Photos"), self._show_photos, icon_name="image-multiple-outline"),
            button(_("All Memories"), self._show_cards),
        ]
        for control in (self.save_button, *self._player_tools):
            self.header.add(control)
            control.hide()
        self._stack = Screens(self.grid, self.player, self.empty)
        self.body.addWidget(self._stack, 1)
        self.setFocusProxy(self._stack)
        self.grid.opened.connect(lambda index: self._open(self.grid.memories[index]))
        self.player.closed.connect(self._show_cards)

    def present(self, route: Route) -> None:
        if self.player.memory:
            self._show_cards()
        self.invalidate()  # it may be another day by now

    def refresh(self) -> None:
        self.session.reader.read_in_turn(self, self.session.library.memories.all, self._show)

    def _show(self, memories: list[Memory]) -> None:
        """A memory that is playing stops if it has changed: it might show someone who is now hidden."""
        self.grid.set_memories(memories)
        if self.player.memory not in memories:
            self._show_cards()

    def _show_cards(self) -> None:
        self.player.memory = None
        children = [person for person in self.session.state.people.values() if person.role is Role.CHILD]
        is_due = self.grid.memories and children and not any(child.birth_given for child in children)
        hint = _("Give the children’s birth dates to see each birthday here")
        self.header.set_title(_("Memories"), hint if is_due else "")
        for control in (self.save_button, *self._player_tools):
            control.hide()
        self._stack.present(self.grid if self.grid.memories else self.empty)

    def _open(self, memory: Memory) -> None:
        if memory.kind is MemoryKind.ON_THIS_DAY:
            self._show_photos(memory)
            return
        self.header.set_title(memory.title, memory.subtitle)
        for control in self._player_tools:
            control.show()
        self.save_button.setVisible(memory.kind is MemoryKind.GROWING_UP)
        self._stack.present(self.player)
        self.player.setFocus()
        self.player.start(memory)

    def _show_photos(self, memory: Memory | None = None) -> None:
        if memory := memory or self.player.memory:
            photos = {shown.photo: None for slide in memory.slides for shown in slide.pictures}
            self.session.router.open_photos(Chosen(tuple(photos)), memory.title)

    def _ask_to_save(self) -> None:
        if memory := self.player.memory:
            self.player.play(False)
            ask_where(self, memory.title, _("Video"), "mp4", partial(self._save, memory))

    def _save(self, memory: Memory, path: Path) -> None:
        def made(content: bytes) -> None:
            self.save_button.setEnabled(True)
            save(self.session, lambda: content, path)

        def failed(error: FamguiError) -> None:
            self.save_button.setEnabled(True)
            self.session.toasts.error(error)

        self.save_button.setEnabled(False)
        self.session.toasts.say(_("Making the video…"))
        work = partial(self.session.library.memories.film, memory)
        self.session.reader.read(self, work, made, "film", failed, slow=True)
