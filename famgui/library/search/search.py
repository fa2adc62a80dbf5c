"""Searching the library: reading a typed search, completing one, suggesting others, and saved ones."""

from collections.abc import Sequence
from typing import NamedTuple

from famgui.catalog import corrections, search
from famgui.catalog.corrections import Correction
from famgui.catalog.database import Catalog
from famgui.catalog.sql import Db
from famgui.domain import query as q
from famgui.domain.errors import QueryError
from famgui.domain.photos import Timeline
from famgui.domain.query import PeopleMatch, Query
from famgui.i18n.choice import ENGLISH, current
from famgui.library.content.content import ContentSearch
from famgui.library.search import grammar, spelling
from famgui.library.search.reading import LibraryMeanings, names_in
from famgui.library.search.tokens import LONGEST_QUERY, ParseError, Token
from famgui.library.search.translating import translated

MOST_SUGGESTIONS = 4
MOST_TRIED = 8


class Understood(NamedTuple):
    query: Query
    notes: tuple[str, ...]  # what could not be searched, for the user


def _is_only_people(query: Query) -> bool:
    """A folder called "Ann" does not make all its photos hers."""
    return all(isinstance(part, q.Shows | q.ShowsRole | q.NobodyBut) for part in q.wanted_parts(query))


class Search:
    def __init__(self, catalog: Catalog) -> None:
        self._reading, self.content = catalog.reading, ContentSearch(catalog)

    def read(self, text: str) -> Understood:
        """Also refuses a likely mistake, such as a misspelt name, that would silently change the result."""
        with self._reading() as db:
            meanings = LibraryMeanings(db, self.content)
            # An event's whole title finds all of it, whatever its words would mean one by one.
            titled: list[Query] = [*map(q.InEvent, search.events_called(db, text))]
            try:
                query = grammar.parse(text, meanings.names, meanings).query
            except QueryError:
                if not titled:
                    raise
                return Understood(q.any_of(titled), ())
            if not titled or _is_only_people(query):
                return Understood(query, tuple(meanings.notes))
            return Understood(q.AnyOf((*titled, query)), ())

    def parse(self, text: str) -> Query:
        return self.read(text).query

    def find(self, text: str) -> Timeline:
        query = self.parse(text)
        with self._reading() as db:
            return search.timeline(db, query)

    def suggest(self, text: str) -> list[str]:
        """Searches that do find photos, in place of one that was refused or found none."""
        with self._reading() as db:
            found = [each for each in self._variants(db, text)[:MOST_TRIED] if self._finds_any(db, each)]
        return found[:MOST_SUGGESTIONS]

    def _variants(self, db: Db, text: str) -> list[str]:
        """With a word repaired, and then with one term alone."""

        def replaced(token: Token | ParseError, new: str) -> str:
            return text[: token.start] + new + text[token.end :]

        meanings = LibraryMeanings(db, self.content)
        try:
            parsed = grammar.parse(text, meanings.names, meanings)
        except QueryError as error:
            return (
                [replaced(error, repair) for repair in error.repairs] if isinstance(error, ParseError) else []
            )
        variants = [replaced(token, repair) for token, repair in meanings.repairs]
        terms = [term.text for term in parsed.terms]
        if len(terms) > 2:
            variants += [" ".join(terms[:left] + terms[left + 1 :]) for left in reversed(range(len(terms)))]
        return [variant for variant in dict.fromkeys(variants + terms) if variant != text.strip()]

    def _finds_any(self, db: Db, text: str) -> bool:
        try:
            return search.any_match(db, self.parse(text))
        except QueryError:
            return False

    def term_for(self, person: int) -> str:
        return self.compose([person])

    def compose(self, people: Sequence[int], match: PeopleMatch = PeopleMatch.ALL, rest: str = "") -> str:
        """The search for those people, narrowed by what was typed."""
        with self._reading() as db:
            names = names_in(db)
        return spelling.composed([spelling.term_for(person, names) for person in people], match, rest)

    def like(self, photo: int) -> str:
        """The search for photos that look like that one."""
        return f"like:{photo}"

    def saved(self) -> dict[str, str]:
        """Title: text, with today's names and in today's language."""
        with self._reading() as db:
            if not (texts := corrections.values(db, Correction.SEARCH)):
                return {}
            names = names_in(db)
        return {
            title: grammar.respelled(
                translated(text, names, ENGLISH, current()), lambda person: spelling.term_for(person, names)
            )
            for title, text in texts.items()
        }

    def complete(self, text: str, cursor: int) -> tuple[int, list[str]]:
        """Texts that could replace `text[start:cursor]`, and that start."""
        typed = text[: min(cursor, LONGEST_QUERY)]
        starts = [at for at in range(len(typed)) if typed[at] not in " (," and typed[at - 1 : at] in " (,-"]
        with self._reading() as db:
            names = names_in(db)
            for start in starts[-4:]:
                if found := spelling.completions(db, typed[start:], names):
                    return start, found[: spelling.MOST_COMPLETIONS]
        return cursor, []
