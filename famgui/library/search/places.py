"""The places of a search, among those where the library's photos were taken."""

from functools import cached_property, lru_cache

from famgui.catalog import places
from famgui.catalog.memo import until_next_write
from famgui.catalog.sql import Db
from famgui.domain import query as q
from famgui.library.places import gazetteer
from famgui.library.places.borrowing import all_event_places
from famgui.library.search.meanings import NOTHING, written
from famgui.library.search.tokens import MOST_PLACE_WORDS, SMALL_WORDS, Token, joined

SMALLEST_DISTRICT_KM = 1.5
LONGEST_CODE = 3  # "UK" and "NSW" are places, but "pa" and "act" are words
_BEFORE_A_PLACE = ("in", "at", "near", "from", "to")

_in_use = until_next_write(places.in_use)
_names_of = lru_cache(maxsize=2)(gazetteer.PlaceNames)


class PlaceFinder:
    def __init__(self, db: Db) -> None:
        self._db = db

    @cached_property
    def _in_use(self) -> tuple[int, ...]:
        return tuple(_in_use(self._db))

    @cached_property
    def _borrowed(self) -> dict[int, int]:
        return all_event_places(self._db)

    @cached_property
    def names(self) -> gazetteer.PlaceNames:
        return _names_of(self._in_use)

    def anywhere(self) -> q.Query:
        return q.InPlaces(self._in_use, tuple(self._borrowed))

    def visited(self, text: str) -> q.Query | None:
        """The photos of a town, region or country of that name, if there are any."""
        if not (areas := self.names.called(text)):
            return None

        def inside(place: int) -> bool:
            return not areas.isdisjoint(gazetteer.containing(place))

        events = (event for event, place in self._borrowed.items() if inside(place))
        return q.InPlaces(tuple(filter(inside, self._in_use)), tuple(events))

    def district(self, text: str) -> q.Query | None:
        """Photos are named after their town, so a part of it is found by position. Slow the first time."""
        found = gazetteer.districts_called(text) if self._in_use else []
        parts: list[q.Query] = [
            q.Near(place.latitude, place.longitude, max(km, SMALLEST_DISTRICT_KM))
            for place, km in found
            if gazetteer.containing(place.id)[1] in self._in_use
        ]
        return q.any_of(parts) if parts else None

    def take_from(self, tokens: list[Token]) -> tuple[list[q.Query], list[Token]]:
        """The places among loose words, and the words that are left: "on a swing" and "in Italy"."""
        found, rest, at = [], list[Token](), 0
        while at < len(tokens):
            introduced = bool(rest) and rest[-1].word in _BEFORE_A_PLACE
            for length in range(min(MOST_PLACE_WORDS, len(tokens) - at), 0, -1):
                if place := self._loose(tokens[at : at + length], introduced):
                    found.append(place)
                    del rest[len(rest) - introduced :]
                    at += length
                    break
            else:
                rest.append(tokens[at])
                at += 1
        return found, rest

    def _loose(self, tokens: list[Token], introduced: bool) -> q.Query | None:
        """Also finds the name in titles, since old photos of Italy are only in a folder called so."""
        text = joined(tokens).text
        if not all(token.word for token in tokens) or tokens[-1].word in SMALL_WORDS:
            return None
        if len(text) <= LONGEST_CODE and text.islower() and text not in ("uk", "usa") and not introduced:
            return None
        place = self.visited(text)
        if not place and introduced:
            # "In Italy" is a place though nobody has been there, but "in orange" is not.
            if gazetteer.is_country(text) or (text[0].isupper() and gazetteer.is_well_known(text)):
                place = NOTHING
            if text[0].isupper() and not gazetteer.is_country(text):
                place = self.district(text) or place
        return place and q.AnyOf((place, written(text)))
