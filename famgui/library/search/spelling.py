"""Writing searches: the term for a person, several people as one search, and completing what is typed."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePath

from famgui.catalog import albums, events, folders
from famgui.catalog.sql import Db
from famgui.domain.errors import QueryError
from famgui.domain.query import PeopleMatch, Shows
from famgui.domain.roles import Role
from famgui.domain.text import fold, searchable
from famgui.library.search import grammar
from famgui.library.search.names import Names
from famgui.library.search.places import PlaceFinder
from famgui.library.search.tokens import as_value, quoted

MOST_COMPLETIONS = 12
SHORTEST_PLACE_PREFIX = 2
KEYWORDS = (
    *("only", "any of", "without", "before", "after", "last year", "this year", "no date", "no place"),
    *("favourites", "videos", "archived", "album:", "event:", "caption:", "place:", "shows:"),
)


def term_for(person: int, names: Names) -> str:
    """The plainest spelling that means this person and nothing else."""
    if name := names.shown.get(person):
        spellings = [name, quoted(name), f"{name} #{person}", f"Person {person}"]
    else:
        spellings = [f"Person {person}"]
    for spelling in filter(None, spellings):
        with suppress(QueryError):
            if grammar.parse(spelling, names).query == Shows(person):
                return spelling
    return f"#{person}"


def composed(terms: Sequence[str], match: PeopleMatch, rest: str) -> str:
    if not terms:
        return rest
    people = (" or " if match is PeopleMatch.ANY else " and ").join(terms)
    if rest and (match is PeopleMatch.ONLY or (match is PeopleMatch.ANY and len(terms) > 1)):
        people = f"({people})"
    if match is PeopleMatch.ONLY:
        people = f"only {people}"
    return f"{people} and {rest if rest.isalnum() else f'({rest})'}" if rest else people


def completions(db: Db, typed: str, names: Names) -> list[str]:
    field, colon, rest = typed.partition(":")
    if colon:
        values = _field_values(db, fold(field), rest)
        return [f"{fold(field)}:{as_value(value)}" for value in values if quoted(value)]
    needle = searchable(typed)
    needle = needle if needle.isascii() else needle.lstrip()
    matching = sorted((name, p) for p, name in names.shown.items() if needle and needle in searchable(name))
    found = [term_for(person, names) for _name, person in matching[:MOST_COMPLETIONS]]
    found += [word for word in (*map(str, Role), *KEYWORDS) if word.startswith(fold(typed))]
    if len(needle.strip()) >= SHORTEST_PLACE_PREFIX:
        places = PlaceFinder(db).names.beginning(typed)[:MOST_COMPLETIONS]
        found += [_place_term(place, names) for place in places]
    # After a whole name and a space, the next word has begun.
    return [text for text in dict.fromkeys(found) if fold(text) != fold(typed)]


def _place_term(place: str, names: Names) -> str:
    """Florence may be a person too."""
    is_plain = place.isalpha() and fold(place) not in names.first
    return place if is_plain else f"place:{as_value(place)}"


def _field_values(db: Db, field: str, typed: str) -> list[str]:
    if field == "place":
        return PlaceFinder(db).names.beginning(typed)
    if field == "album":
        values = [album.title for album in albums.read(db)]
        values += sorted(PurePath(folder).name for folder in folders.directories(db).values())
    elif field == "event":
        values = sorted(events.titles(db).values())
    else:
        values = list(map(str, Role)) if field == "role" else []
    return [value for value in dict.fromkeys(values) if value and searchable(typed) in searchable(value)]
