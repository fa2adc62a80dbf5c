"""Where the window can be, and which page shows each route. Back and Forward walk a list of routes.

Pages are named as "module:class" below `famgui.ui` and imported when first opened, since some bring NumPy.
"""

from dataclasses import dataclass
from enum import Enum, auto

from famgui.domain.query import InAlbum, Query
from famgui.i18n import _

PHOTOS_PAGE = "photos.page:PhotosPage"


class SidebarGroup(Enum):
    """The groups of the sidebar."""

    MAIN = auto()
    COLLECTIONS = auto()
    TIDY_UP = auto()


class Section(Enum):
    """The fixed rows of the sidebar and the View menu, in order."""

    FAMILY = _("Family"), "account-group-outline", "family.page:FamilyPage"
    PHOTOS = _("Photos"), "image-multiple-outline", PHOTOS_PAGE
    MEMORIES = _("Memories"), "creation-outline", "memories.page:MemoriesPage"
    EVENTS = _("Events"), "calendar-star", "events.page:EventsPage"
    PLACES = _("Places"), "map-marker-outline", "places.page:PlacesPage"
    TREE = _("Family Tree"), "family-tree", "tree.page:TreePage"
    GRAPH = _("Graph"), "chart-bubble", "graph.page:GraphPage"
    FAVOURITES = _("Favourites"), "heart-outline", PHOTOS_PAGE, SidebarGroup.COLLECTIONS
    RECENT = _("Recently Added"), "tray-arrow-down", PHOTOS_PAGE, SidebarGroup.COLLECTIONS
    VIDEOS = _("Videos"), "video-outline", PHOTOS_PAGE, SidebarGroup.COLLECTIONS
    KEYWORDS = _("Keywords"), "tag-outline", "keywords.page:KeywordsPage", SidebarGroup.COLLECTIONS
    ARCHIVE = _("Archive"), "archive-outline", PHOTOS_PAGE, SidebarGroup.COLLECTIONS
    REVIEW = _("Review"), "checkbox-marked-circle-outline", "review.page:ReviewPage", SidebarGroup.TIDY_UP
    UNGROUPED = _("Ungrouped Faces"), "face-recognition", "ungrouped.page:UngroupedPage", SidebarGroup.TIDY_UP
    DUPLICATES = _("Duplicates"), "content-duplicate", "duplicates.page:DuplicatesPage", SidebarGroup.TIDY_UP

    def __init__(
        self, title: str, icon_name: str, page: str, group: SidebarGroup = SidebarGroup.MAIN
    ) -> None:
        self.title, self.icon_name, self.page, self.group = title, icon_name, page, group


@dataclass(frozen=True)
class MeetRoute:
    people: tuple[int, ...] = ()  # by default, the main people who have no name yet
    page = "family.meet:MeetPage"
    section = Section.FAMILY  # the row that the sidebar marks


@dataclass(frozen=True)
class AlbumRoute:
    album: int
    page = "photos.album:AlbumPage"

    @property
    def query(self) -> Query:
        return InAlbum(self.album)


@dataclass(frozen=True)
class PersonRoute:
    person: int
    page = "person.page:PersonPage"
    section = Section.FAMILY


@dataclass(frozen=True)
class TreeRoute:
    person: int  # on whom the tree is centred
    page = "tree.page:TreePage"
    section = Section.TREE


@dataclass(frozen=True)
class QueryRoute:
    query: Query
    title: str
    subtitle: str = ""
    page = PHOTOS_PAGE


@dataclass(frozen=True)
class SearchRoute:
    text: str
    title: str = ""  # where it is saved
    page = PHOTOS_PAGE


Route = Section | MeetRoute | AlbumRoute | PersonRoute | TreeRoute | QueryRoute | SearchRoute
