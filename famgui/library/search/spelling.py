"""Writing searches: the term for a person, several people as one search, and completing what is typed."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import PurePath

from famgui.catalog import albums, events, folders, keywords, people
from famgui.catalog.sql import Db
from famgui.domain.errors import QueryError
from famgui.domain.query import PeopleMatch, Shows
from famgui.domain.roles import Role
from famgui.domain.text import fold, searchable
from famgui.i18n import _
from famgui.i18n.choice import ENGLISH, chosen
from famgui.library.search import grammar
from famgui.library.search.names import Names
from famgui.library.search.places import PlaceFinder
from famgui.library.search.tokens import as_value, quoted
from famgui.library.search.translating import translated

MOST_COMPLETIONS = 12
SHORTEST_PLACE_PREFIX, SHORTEST_TITLE_PREFIX = 2, 3
KEYWORDS = (
    *("only", "any of", "without", "before", "after", "last year", "this year", "no date", "no place"),
    *("favourites", "videos", "archived", "album:", "event:", "caption:", "keyword:", "place:", "shows:"),
    *("blurry", "screenshots", "starred", "unrated", "camera:"),
)


def term_for(person: int, names: Names) -> str:
    """The plainest spelling that means this person and nothing else."""
    if name := names.shown.get(person):
        spellings = [name, quoted(name), f"{name} #{person}", _("Person {number}").format(number=person)]
    else:
        spellings = [_("Person {number}").format(number=person)]
    for spelling in filter(None, spellings):
        with suppress(QueryError):
            if grammar.parse(spelling, names).query == Shows(person):
                return spelling
    return f"#{person}"


def _own(english: str) -> str:
    """In the user's language."""
    return translated(english, Names({}), ENGLISH, chosen())


@cache
def _keywords(_code: str) -> list[str]:
    english = [*map(str, Role), *KEYWORDS]
    return [*map(_own, english), *english]


def composed(terms: Sequence[str], match: PeopleMatch, rest: str) -> str:
    if not terms:
        return rest
    joined = (f" {_own('or' if match is PeopleMatch.ANY else 'and')} ").join(terms)
    if rest and (match is PeopleMatch.ONLY or (match is PeopleMatch.ANY and len(terms) > 1)):
        joined = f"({joined})"
    if match is PeopleMatch.ONLY:
        joined = f"{_own('only')} {joined}"
    return f"{joined} {_own('and')} {rest if rest.isalnum() else f'({rest})'}" if rest else joined


def completions(db: Db, typed: str, names: Names) -> list[str]:
    field, colon, rest = typed.partition(":")
    if colon:
        values = _field_values(db, translated(f"{field}:", names, chosen(), ENGLISH).lower()[:-1], rest)
        return [f"{field.lower()}:{as_value(value)}" for value in values if quoted(value)]
    needle = searchable(typed)
    needle = needle if needle.isascii() else needle.lstrip()
    matching = sorted((name, p) for p, name in names.every_shown if needle and needle in searchable(name))
    found = [term_for(person, names) for _name, person in matching[:MOST_COMPLETIONS]]
    found += [word for word in _keywords(chosen()) if fold(word).startswith(fold(typed))]
    if len(needle.strip()) >= SHORTEST_PLACE_PREFIX:
        places = PlaceFinder(db).names.beginning(typed)[:MOST_COMPLETIONS]
        found += [_place_term(place, names) for place in places]
    if len(needle.strip()) >= SHORTEST_TITLE_PREFIX:
        found += [_own("event:") + as_value(title) for title in _titles_beginning(db, typed) if quoted(title)]
    # After a whole name and a space, the next word has begun.
    return [text for text in dict.fromkeys(found) if fold(text) != fold(typed)]


def _titles_beginning(db: Db, typed: str) -> list[str]:
    start = searchable(typed)
    begun = {id_: title for id_, title in events.titles(db).items() if searchable(title).startswith(start)}
    return sorted(people.naming_nobody_hidden(db, begun).values())


def _place_term(place: str, names: Names) -> str:
    """Florence may be a person too."""
    is_plain = place.isalpha() and fold(place) not in names.first
    return place if is_plain else _own("place:") + as_value(place)


def _field_values(db: Db, field: str, typed: str) -> list[str]:
    if field == "place":
        return PlaceFinder(db).names.beginning(typed)
    if field == "album":
        values = [album.title for album in albums.read(db)]
        values += sorted(PurePath(folder).name for folder in folders.directories(db).values())
    elif field == "keyword":
        values = [keyword.word for keyword in keywords.read(db)]
    elif field == "event":
        values = sorted(events.titles(db).values())
    else:
        values = [_own(role.value) for role in Role] if field == "role" else []
    return [value for value in dict.fromkeys(values) if value and searchable(typed) in searchable(value)]
