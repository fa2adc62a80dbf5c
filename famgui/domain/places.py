"""Named places, and the photos that were taken in them."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from famgui.i18n import joined
from famgui.i18n.formats import place_name


class PlaceKind(IntEnum):
    """From the widest to the narrowest. The numbers are stored in the gazetteer."""

    COUNTRY = 0
    REGION = 1
    TOWN = 2
    DISTRICT = 3  # part of a larger town, as Westminster is of London


@dataclass(frozen=True)
class Place:
    """A town, or only a region or a country where no more is known."""

    id: int
    town: str | None
    region: str | None
    country: str
    latitude: float
    longitude: float

    @property
    def name(self) -> str:
        return place_name(self.town or self.region or self.country, self.country)

    @property
    def label(self) -> str:
        """Such as "Siena, Tuscany, Italy", and "Berlin, Germany" rather than Berlin twice."""
        region = None if self.town and self.town in (self.region or "") else self.region
        parts = filter(None, (self.town, region, self.country))
        return joined(", ", dict.fromkeys(place_name(part, self.country) for part in parts))


class PhotoPlace(NamedTuple):
    place: Place
    guessed: bool  # borrowed from the other photos of its event
