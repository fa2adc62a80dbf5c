"""Where the window can be, and which page shows each route. Back and Forward walk a list of routes.

Pages are named as "module:class" below `famgui.ui` and imported when first opened, since some bring NumPy.
"""

from dataclasses import dataclass
from enum import Enum

from famgui.domain.query import Query
from famgui.i18n import _

PHOTOS_PAGE = "pages.photos:PhotosPage"


class Section(Enum):
    """The fixed rows of the sidebar and the View menu, in order."""

    FAMILY = _("Family"), "account-group-outline", "pages.family:FamilyPage"
    PHOTOS = _("Photos"), "image-multiple-outline", PHOTOS_PAGE
    EVENTS = _("Events"), "calendar-star", "events.page:EventsPage"
    GRAPH = _("Graph"), "graph-outline", "graph.page:GraphPage"
    REVIEW = _("Review"), "checkbox-marked-circle-outline", "review.page:ReviewPage"
    FAVOURITES = _("Favourites"), "heart-outline", PHOTOS_PAGE
    UNGROUPED = _("Ungrouped faces"), "face-recognition", "pages.ungrouped:UngroupedPage"

    def __init__(self, title: str, icon_name: str, page: str) -> None:
        self.title, self.icon_name, self.page = title, icon_name, page


@dataclass(frozen=True)
class PersonRoute:
    person: int
    page = "pages.person:PersonPage"


@dataclass(frozen=True)
class TreeRoute:
    person: int  # on whom the tree is centred
    page = "tree.page:TreePage"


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


Route = Section | PersonRoute | TreeRoute | QueryRoute | SearchRoute
