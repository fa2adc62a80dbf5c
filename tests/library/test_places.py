"""Photos' places: from their positions, from their events, and from the user."""

import pytest
from PIL import ExifTags, Image

from famgui.domain.errors import QueryError, Refused
from famgui.domain.query import EVERYTHING
from tests.support.libraries import write_scenery
from tests.support.scans import index
from tests.support.travels import FLORENCE, LONDON, MUNICH, RICHMOND, ROME, SIENA, locate, photos_by_event


def found(library, text):
    return set(library.search.find(text).ids)


def shown(library, photo):
    at = library.places.of([photo]).get(photo)
    return at and (at.place.name, at.guessed)


@pytest.fixture
def trips(family):
    """The photos of four events. Only the first two of each have a position."""
    events = photos_by_event(family, 4)[:4]
    routes = (LONDON, RICHMOND), (MUNICH, MUNICH), (SIENA, FLORENCE), (ROME, MUNICH)
    pairs = (zip(photos, route, strict=False) for photos, route in zip(events, routes, strict=True))
    locate(family, {photo: position for pair in pairs for photo, position in pair})
    return events


def test_a_scan_names_the_position_in_a_file(library, tmp_path):
    path = write_scenery(tmp_path / "Photos/square.jpg", 1)
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.GPSInfo).update({1: "N", 2: (51, 30, 29), 3: "W", 4: (0, 7, 41)})
    with Image.open(path) as image:
        image.save(path, exif=exif)
    index(library, path.parent)
    assert found(library, "photos in London") == {library.browse.photo_at(path)}


def test_a_photo_borrows_the_place_that_its_event_agrees_on(family, trips):
    london, _munich, tuscany, abroad = trips
    assert shown(family, london[0]) == shown(family, london[1]) == ("London", False)
    assert shown(family, london[2]) == ("London", True)
    assert shown(family, tuscany[2]) == ("Tuscany", True)
    assert shown(family, abroad[2]) is None


def test_a_search_finds_a_place_by_any_of_its_names(family, trips):
    london, munich, tuscany, abroad = trips
    for text in ("London", "photos in london", "place:London", "place:UK", "place:United Kingdom", "England"):
        assert found(family, text) == set(london)
    for text in ("München", "place:Munich", "in Bavaria", 'place:"Munich, Germany"', "Deutschland"):
        assert found(family, text) == {*munich, abroad[1]}
    assert found(family, "Italy") == {*tuscany, abroad[0]}
    assert found(family, "Siena") == found(family, "Tuscany not Florence") - set(tuscany[2:]) == {tuscany[0]}
    assert found(family, "in Soho") == found(family, "place:Soho") == {london[0]}
    assert found(family, "no place") == found(family, "") - {*london, *munich, *tuscany, *abroad[:2]}
    assert found(family, "not in the United Kingdom") == found(family, "") - set(london)
    assert family.search.complete("Ann in mün", 10) == (7, ["Munich"])


def test_a_place_where_nobody_has_been_finds_nothing_and_a_misspelt_one_is_refused(family, trips):
    assert found(family, "place:Oslo") == found(family, "candles in Norway") == set()
    assert family.search.suggest("zeppelin in London") == ["in London"]
    with pytest.raises(QueryError, match="No town"):
        family.search.find("not place:Londno")
    assert family.search.suggest("place:Londno") == ["place:London"]


def test_old_photos_of_a_place_are_found_by_their_album(family, trips):
    (old, *_others) = found(family, "no place")
    family.correct.create_album("Italy 1987", [old])
    assert found(family, "in Italy") == found(family, "place:Italy") | {old}


def test_after_in_a_name_is_the_place(family, trips):
    family.correct.name(family.mother, "Florence")
    assert found(family, "in Florence") == {trips[2][1]}
    assert found(family, "Florence") == found(family, f"#{family.mother}")


def test_a_typed_place_overrules_the_position_and_can_be_undone(family, trips):
    first, second, third, *_rest = trips[1]
    family.correct.place([first, second], family.places.find("Wien"))
    family.places.name_positions()
    assert (shown(family, first), shown(family, third)) == (("Vienna", False), ("Vienna", True))
    mapped = family.places.overview(EVERYTHING).mapped
    assert len({tuple(mapped.points[mapped.photos == photo][0]) for photo in (first, third)}) == 1
    family.correct.place([third], None)
    assert shown(family, third) is None
    assert third not in found(family, "Vienna")
    family.history.undo()
    family.correct.reset_places([first, second])
    assert (shown(family, first), shown(family, third)) == (("Munich", False), ("Munich", True))


def test_a_typed_place_must_be_clear(family):
    with pytest.raises(Refused, match=r"could be: .*Missouri.*Illinois"):
        family.places.find("Springfield")
    with pytest.raises(Refused, match="Did you mean: Edinburgh"):
        family.places.find("Edinbur")
