"""Any set of photos: all of them, the favourites, a folder, an event or a search."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal

from famgui.domain.errors import FamguiError, QueryError
from famgui.domain.photos import Photo, Timeline
from famgui.domain.query import (
    EVERYTHING,
    AddedSince,
    Archived,
    Chosen,
    Favourite,
    Query,
    Videos,
    tells_a_story,
)
from famgui.domain.text import tidy
from famgui.i18n import _, pgettext
from famgui.ui.grids.arrangement import Arrangement, Counted
from famgui.ui.grids.controls import GridOrEmpty, SelectionBar, SizeSlider, is_turned, turn_button, turn_round
from famgui.ui.grids.photos import PhotoGrid
from famgui.ui.photos.people_filter import PeopleFilter
from famgui.ui.routes import QueryRoute, Route, SearchRoute, Section
from famgui.ui.selection import Selection
from famgui.ui.session import Session
from famgui.ui.widgets.buttons import button, tool_button
from famgui.ui.widgets.dialog import TextDialog
from famgui.ui.widgets.page import Page
from famgui.ui.widgets.text import photo_count, video_count

SECTIONS = {
    Section.PHOTOS: QueryRoute(EVERYTHING, Section.PHOTOS.title),
    Section.FAVOURITES: QueryRoute(Favourite(), Section.FAVOURITES.title),
    Section.RECENT: QueryRoute(AddedSince(0), Section.RECENT.title, _("By the day they were added")),
    Section.VIDEOS: QueryRoute(Videos(), Section.VIDEOS.title),
    Section.ARCHIVE: QueryRoute(Archived(), Section.ARCHIVE.title, _("Kept out of every other view")),
}
NEVER_FOLDED = SECTIONS[Section.FAVOURITES], SECTIONS[Section.ARCHIVE]  # where each frame counts
WHEN_EMPTY = {
    Section.FAVOURITES: (_("No favourites yet"), _("Select a photo that you love and choose Favourite.")),
    Section.VIDEOS: (_("No videos"), _("Videos in your photo folders appear here.")),
    Section.ARCHIVE: (
        _("Nothing is archived"),
        _("Archive receipts and screenshots to keep them out of sight."),
    ),
}
EXAMPLES = _("Try people, dates, places and words, such as “Ann at 3 on a swing in Italy”.")
STORY, TIMELINE = "story", "timeline"  # the kinds of view that run oldest first, and newest first
MOST_REMEMBERED = 50  # routes whose scroll position is kept


class _Found(NamedTuple):
    query: Query
    arrangement: Arrangement
    notes: tuple[str, ...] = ()  # what a search could not look through


class PhotosPage(Page):
    search_failed = Signal(QueryError)

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Photos"))
        self.route: QueryRoute | SearchRoute = SECTIONS[Section.PHOTOS]
        self._query: Query | None = None  # None until it has been read
        self._just_asked = False
        self._offsets: dict[QueryRoute | SearchRoute, int] = {}
        self.grid, self.filter = PhotoGrid(session), PeopleFilter(session)
        self.grid.has_left = self._has_left
        self.content = GridOrEmpty(self.grid)
        self.save = button(_("Save Search"), self._save, "quiet", "bookmark-plus-outline")
        self.date = button(
            _("Date the Undated"), lambda: session.commands.do("date_prints"), "quiet", "calendar-question"
        )
        bar = SelectionBar(self.grid)
        bar.add(pgettext("verb", "Favourite"), "heart-outline", "favourite")
        bar.add(_("Add to Album"), "image-album", "add_to_album")
        bar.add(
            _("Bring Back"), "archive-arrow-up-outline", "archive", lambda _count: self._query == Archived()
        )
        bar.add(_("Export"), "export-variant", "export")
        self.empty_archive = button(
            _("Empty the Archive…"),
            lambda: session.commands.do("empty_archive"),
            "danger",
            "delete-sweep-outline",
        )
        self._is_ranked_turned = False  # which holds for one search only
        self.grid.turn_wanted.connect(self._turn)
        self._controls = (
            turn_button(self._turn),
            tool_button("play-box-outline", _("Slideshow"), self.grid.play),
            tool_button(
                "star-shooting-outline", _("Best of these photos"), lambda: session.commands.do("best_of")
            ),
            tool_button("export-variant", _("Export these photos"), lambda: session.commands.do("export")),
            SizeSlider(session),
        )
        for control in (bar, self.date, self.save, self.empty_archive, *self._controls):
            self.header.add(control)
        self.grid.selection_changed.connect(self._update_controls)
        self.body.addWidget(self.filter)
        self.body.addWidget(self.content, 1)
        self.setFocusProxy(self.grid)
        self.filter.hide()
        self._update_controls()
        session.state.scanning_changed.connect(self.invalidate)

    def present(self, route: Route) -> None:
        route = SECTIONS[route] if isinstance(route, Section) else route
        assert isinstance(route, QueryRoute | SearchRoute)
        if route != self.route:
            self._offsets = dict([*self._offsets.items(), (self.route, self.grid.offset)][-MOST_REMEMBERED:])
            self.route, self._query, self._is_ranked_turned = route, None, False
            self.grid.clear()
            self.content.show_grid()
            self.header.set_title(self._title)
        self._just_asked = True
        self.invalidate()

    def selection(self) -> Selection:
        folded = self.grid.arrangement.folded_into
        return Selection(photos=self.grid.selected(), query=self._query, title=self._title, folded=folded)

    @property
    def _title(self) -> str:
        if isinstance(self.route, SearchRoute) and not self.route.title:
            return _("More like this") if self.route.text.startswith("like:") else self.route.text
        return self.route.title

    @property
    def _counted(self) -> Counted:
        return video_count if self.route == SECTIONS[Section.VIDEOS] else photo_count

    def _has_left(self, photo: Photo) -> bool:
        """A search may ask for archived photos and others alike, so there it is not known."""
        return isinstance(self.route, QueryRoute) and photo.archived != (self.route.query == Archived())

    def refresh(self) -> None:
        library, route, shown = self.session.library, self.route, self.grid.arrangement

        unfolded = None if route in NEVER_FOLDED else self.grid.unfolded
        counted = self._counted

        oldest_first = {True: not is_turned(self.session, STORY), False: is_turned(self.session, TIMELINE)}
        is_ranked_turned = self._is_ranked_turned

        def ordered(timeline: Timeline, is_story: bool = False) -> Timeline:
            turns = oldest_first[is_story] if timeline.by_date else is_ranked_turned
            return timeline.turned() if turns else timeline

        def find() -> _Found:
            if route == SECTIONS[Section.RECENT]:
                timeline = ordered(library.recent.timeline())
                return _Found(Chosen(tuple(timeline.ids)), shown.updated(timeline))
            query, notes = (
                library.search.read(route.text) if isinstance(route, SearchRoute) else (route.query, ())
            )
            timeline = ordered(library.browse.timeline(query), tells_a_story(query))
            return _Found(query, shown.updated(timeline, unfolded, counted), notes)

        self.session.reader.cancel(self, "suggestions")
        self.session.reader.read(
            self, find, self._show, failed=self._refuse, slow=isinstance(route, SearchRoute)
        )

    def _show(self, found: _Found) -> None:
        arriving, self._query, self._just_asked = self._query is None, found.query, False
        self.grid.arrange(found.arrangement)
        if arriving:
            self.grid.verticalScrollBar().setValue(self._offsets.pop(self.route, 0))
        if isinstance(self.route, SearchRoute):
            about = self.route.text if self.route.title else ""
        else:
            about = self.route.subtitle
        count = self._counted(len(found.arrangement.timeline.ids)) if self.grid.ids else ""
        self.header.set_title(
            self._title, " · ".join(filter(None, (count, about, *(found.notes if self.grid.ids else ()))))
        )
        icon_name, title, advice = self._when_empty()
        self.content.unless_empty(icon_name, title, "\n".join(found.notes) or advice)
        self._update_filter()
        self._suggest()

    def _refuse(self, error: FamguiError) -> None:
        self._query = None
        self.grid.clear()
        self.header.set_title(self._title)
        self.content.unless_empty("magnify", str(error), EXAMPLES if isinstance(error, QueryError) else "")
        self._update_filter()
        self._suggest()
        if isinstance(error, QueryError) and self._just_asked:  # later changes must not take the keys away
            self.search_failed.emit(error)
        self._just_asked = False

    def _suggest(self) -> None:
        """Searches that do find something, in place of one that found nothing."""

        def offer(texts: list[str]) -> None:
            search = self.session.router.open_search
            self.content.empty.set_buttons(
                [button(text, partial(search, text), "chip", "magnify") for text in texts]
            )

        offer([])
        if isinstance(self.route, SearchRoute) and not self.grid.ids:
            suggest = partial(self.session.library.search.suggest, self.route.text)
            self.session.reader.read(self, suggest, offer, "suggestions", slow=True)

    def _when_empty(self) -> tuple[str, str, str]:
        if isinstance(self.route, SearchRoute):
            return "magnify", _("No photo matches"), EXAMPLES
        for section, words in WHEN_EMPTY.items():
            if self.route == SECTIONS[section]:
                return section.icon_name, *words
        if self.session.state.scanning:
            return "image-search-outline", _("Looking for photos"), _("They appear here as they are read.")
        return (
            "image-outline",
            _("No photos here"),
            _("Add a folder that holds some, with File ▸ Add Photo Folder."),
        )

    def _update_filter(self) -> None:
        if self._query is None or (isinstance(self.route, QueryRoute) and self._query != EVERYTHING):
            self.filter.hide()
        else:
            self.filter.follow(self.route.text if isinstance(self.route, SearchRoute) else "", self._query)
        self._update_controls()

    def _update_controls(self) -> None:
        unsaved = isinstance(self.route, SearchRoute) and not self.route.title and self._query is not None
        self.save.setVisible(unsaved and not self.grid.chosen)
        self.empty_archive.setVisible(
            self.route == SECTIONS[Section.ARCHIVE] and bool(self.grid.ids) and not self.grid.chosen
        )
        has_undated = bool(self.grid.ids) and self.grid.arrangement.timeline.moments[-1] is None
        self.date.setVisible(has_undated and not self.grid.chosen)
        for control in self._controls:
            control.setVisible(bool(self.grid.ids) and not self.grid.chosen)

    def _turn(self) -> None:
        if self._query is None:
            return
        if self.grid.arrangement.timeline.by_date:
            turn_round(self.session, STORY if tells_a_story(self._query) else TIMELINE)
        else:
            self._is_ranked_turned = not self._is_ranked_turned
        self._query, self._offsets = None, {}  # so that it arrives afresh, at the top
        self.invalidate()

    def _save(self) -> None:
        if isinstance(self.route, SearchRoute):
            SaveSearchDialog(self, self.route.text).open()


class SaveSearchDialog(TextDialog):
    def __init__(self, page: Page, text: str) -> None:
        super().__init__(page.session, page.window(), _("Save this search"), _("Save"), _("Title"), text)
        self.say(
            _("Save this search"), _("It is listed with your albums, and new photos join it by themselves.")
        )
        self._text = text

    def submit(self) -> None:
        session, saved = self.session, SearchRoute(self._text, tidy(self.field.text()))
        save = partial(session.library.correct.save_search, saved.title, saved.text)
        self.store(save, lambda _outcome: session.router.go(saved), _("Search saved"))
