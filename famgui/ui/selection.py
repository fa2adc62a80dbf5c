"""What the menus and a drag act on."""

from dataclasses import dataclass

from famgui.domain.query import Query


@dataclass(frozen=True)
class Selection:
    people: tuple[int, ...] = ()
    faces: tuple[int, ...] = ()
    photos: tuple[int, ...] = ()
    person: int | None = None  # whose page it is
    query: Query | None = None  # all that the page shows
    title: str = ""  # of the page
