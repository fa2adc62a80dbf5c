"""Albums and favourites as keywords, which is where most programs look for them."""

from collections.abc import Iterable

from famgui.domain.picture import InAlbum
from famgui.domain.text import name_key, tidy

KeywordPath = tuple[str, ...]  # such as ("Places", "Oslo")

ALBUMS = "Albums"  # the branch, in every language
FAVOURITE = ("Marks", "Favourite")
KEYWORD_ALBUM = "keywords:"  # begins the key of such an album


def mark_paths(albums: Iterable[str], is_favourite: bool) -> list[KeywordPath]:
    return [*((ALBUMS, title) for title in albums), *[FAVOURITE] * is_favourite]


def is_mark(path: KeywordPath) -> bool:
    return path == FAVOURITE or (len(path) == 2 and path[0] == ALBUMS)


def albums_among(paths: Iterable[KeywordPath]) -> tuple[InAlbum, ...]:
    titles = (tidy(path[1]) for path in paths if is_mark(path) and path[0] == ALBUMS)
    return tuple(InAlbum(KEYWORD_ALBUM + name_key(title), title) for title in dict.fromkeys(titles) if title)
