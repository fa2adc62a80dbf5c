"""Searching the library: reading a query against its people, completing one, and saved ones."""

from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from pathlib import PurePath

from famgui.catalog import corrections, events, folders, people, search
from famgui.catalog.database import Catalog
from famgui.catalog.sql import Db
from famgui.domain.errors import QueryError
from famgui.domain.photos import Timeline
from famgui.domain.query import Query, Shows
from famgui.domain.roles import Role
from famgui.domain.text import fold, searchable
from famgui.i18n import _
from famgui.library.search import grammar
from famgui.library.search.tokens import LONGEST_QUERY, quoted

MOST_COMPLETIONS = 12
KEYWORDS = (
    "only",
    "any of",
    "without",
    "before",
    "after",
    "favourites",
    "undated",
    "album:",
    "event:",
    "caption:",
)


def _term(person: int, names: Mapping[int, str]) -> str:
    """The plainest spelling that means this person and nothing else."""
    name = names.get(person)
    openings = (fold(name or "person"), "person")  # only these names can be taken for it
    namesakes = {other: theirs for other, theirs in names.items() if fold(theirs).startswith(openings)}
    for spelling in (name, name and quoted(name), f"Person {person}"):
        with suppress(QueryError):
            if spelling and grammar.parse(spelling, namesakes).query == Shows(person):
                return spelling
    return f"#{person}"


class Search:
    def __init__(self, catalog: Catalog) -> None:
        self._reading = catalog.reading

    def parse(self, text: str) -> Query:
        """Also refuses a slip, such as a misspelt name, that would silently change the result."""
        with self._reading() as db:
            names = people.shown_names(db)
            parsed = grammar.parse(text, names)
            _check_people(db, parsed)
            _check_words(db, parsed, names)
        return parsed.query

    def find(self, text: str) -> Timeline:
        query = self.parse(text)
        with self._reading() as db:
            return search.timeline(db, query)

    def term_for(self, person: int) -> str:
        with self._reading() as db:
            return _term(person, people.shown_names(db))

    def saved(self) -> dict[str, str]:
        """Title: text, with today's names."""
        with self._reading() as db:
            texts = corrections.values(db, corrections.Correction.SEARCH)
            names = people.shown_names(db) if texts else {}
        return {title: grammar.respelled(text, lambda p: _term(p, names)) for title, text in texts.items()}

    def complete(self, text: str, cursor: int) -> tuple[int, list[str]]:
        """Texts that could replace `text[start:cursor]`, and that start."""
        typed = text[: min(cursor, LONGEST_QUERY)]
        starts = [at for at in range(len(typed)) if typed[at] not in " (," and typed[at - 1 : at] in " (,-"]
        with self._reading() as db:
            names = people.shown_names(db)
            for start in starts[-4:]:
                if found := _completions(db, typed[start:], names):
                    return start, found[:MOST_COMPLETIONS]
        return cursor, []


def _completions(db: Db, typed: str, names: Mapping[int, str]) -> list[str]:
    field, colon, rest = typed.partition(":")
    needle = searchable(rest if colon else typed)
    if not colon:
        matching = sorted((name, p) for p, name in names.items() if needle and needle in searchable(name))
        found = [_term(person, names) for _name, person in matching[:MOST_COMPLETIONS]]
        found += [word for word in (*map(str, Role), *KEYWORDS) if word.startswith(fold(typed))]
        # After a whole name and a space, the next word has begun.
        return [text for text in found if fold(text) != fold(typed)]
    values = {
        "album": lambda: [PurePath(album).name for album in folders.directories(db).values()],
        "event": lambda: list(events.titles(db).values()),
        "role": lambda: list(map(str, Role)),
    }.get(fold(field), list)()
    fitting = sorted({value for value in values if value and needle in searchable(value)})
    return [
        f"{fold(field)}:{value if value.isalnum() else quoted(value)}" for value in fitting if quoted(value)
    ]


def _check_people(db: Db, parsed: grammar.Parsed) -> None:
    aged = {person.id: person for person in people.read(db, [person for person, _token in parsed.aged])}
    for person, name in parsed.aged:
        if person in aged and aged[person].birth_year is None:
            message = _("The birth date of {name} is not known. Set it, and search again.")
            raise QueryError(message.format(name=aged[person].label), name.start, name.end)


def _check_words(db: Db, parsed: grammar.Parsed, names: Mapping[int, str]) -> None:
    for query, word in parsed.loose:
        if search.any_match(db, query):
            continue
        known = {part: name for name in names.values() for part in (fold(name), *fold(name).split()[:1])}
        known |= {role.value: role.value for role in Role}
        if close := get_close_matches(fold(word.text), known, 1, 0.65):
            message = _("Nothing is called “{text}”. Did you mean {name}?")
            raise QueryError(message.format(text=word.text, name=known[close[0]]), word.start, word.end)
        if not search.any_match(db, parsed.query):
            message = _("No name, album, event or caption has “{text}” in it.")
            raise QueryError(message.format(text=word.text), word.start, word.end)
