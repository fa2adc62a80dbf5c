"""Naming positions, finding places by name, and the map's parts."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from famgui.library.places import basemap, gazetteer
from famgui.library.places.markers import MappedPhotos, gather
from famgui.library.places.naming import name_all


@pytest.mark.parametrize(
    ("position", "label"),
    [
        ((51.508, -0.128), "London, United Kingdom"),  # Trafalgar Square, not Westminster or Soho
        ((48.858, 2.294), "Paris, Île-de-France, France"),
        ((48.805, 2.120), "Versailles, Île-de-France, France"),
        ((40.574, -73.98), "New York City, New York, United States"),
        ((40.744, -74.03), "Hoboken, New Jersey, United States"),  # nearer to Manhattan than Coney Island is
        ((50.210, -5.480), "St Ives, Cornwall, United Kingdom"),
        ((-33.857, 151.215), "Sydney, New South Wales, Australia"),
        ((-24.5, 132.5), "Northern Territory, Australia"),
        ((-16.8, -179.99), "Northern, Fiji"),  # across the date line from its towns
        ((40, -40), None),
    ],
)
def test_a_position_is_named_as_a_person_would(position, label):
    number = name_all([position]).get(position)
    assert (number and gazetteer.place(number).label) == label


@pytest.mark.parametrize(
    ("texts", "label"),
    [
        (["München", "munich", "Munchen", "Monaco di Baviera"], "Munich, Bavaria, Germany"),
        (["Paris, Texas", "paris tx"], "Paris, Texas, United States"),
        (["Toscana", "Tuscany, Italia"], "Tuscany, Italy"),
        (["UK", "Great Britain"], "United Kingdom"),
        (["Saint Ives, Cornwall", "st. ives cornwall"], "St Ives, Cornwall, United Kingdom"),
        (["New York", "new york city"], "New York City, New York, United States"),
        (["New York, United States"], "New York, United States"),
        (["東京"], "Tokyo, Japan"),
    ],
)
def test_a_place_is_found_by_any_spelling(texts, label):
    assert [[place.label for place in gazetteer.likeliest(text)] for text in texts] == [[label]] * len(texts)


def test_where_the_family_has_been_decides_between_namesakes():
    (toronto,) = gazetteer.likeliest("Toronto")
    assert gazetteer.lookup("Londo", 1)[0].country == "United Kingdom"
    assert len(gazetteer.likeliest("Springfield")) > 1
    assert gazetteer.lookup("Cambridge", 1, [toronto.id])[0].region == "Ontario"


@pytest.mark.parametrize("zoom", [3, 7, 12])
def test_the_map_has_land_and_sea_where_they_are(zoom):
    colours = basemap.MapColours((0, 0, 255), (0, 255, 0), (0, 255, 0), (0, 255, 0))
    land, sea = (
        [(40.4, -3.7), (-25, 134), (64, -150), (66.5, -178), (-80, 0)],
        [(45, -5), (42, 51), (0, -179)],
    )
    for position in land + sea:
        point = basemap.projected(*np.array([position]).T)[0] * 2**zoom
        tile = basemap.draw_tile(basemap.TileKey(zoom, *point.astype(int)), 256, colours)
        x, y = (point % 1 * 256).astype(int)
        assert tuple(tile[y, x]) == (colours.land if position in land else colours.water)


def test_no_photos_make_no_markers():
    none = np.zeros(0, int)
    assert not len(gather(MappedPhotos(none, none, np.zeros((0, 2)), none), 0.1).counts)


@pytest.mark.parametrize("spacing", [0.3, 0.01, 1e-5])
def test_markers_hold_each_photo_once_and_never_overlap(spacing):
    random = np.random.default_rng(0)
    points = (random.random((20, 1, 2)) + random.normal(0, 0.01, (20, 50, 2))).reshape(-1, 2).clip(0, 1)
    photos = np.arange(len(points))
    markers = gather(MappedPhotos(photos, photos, points, photos < 0), spacing)
    assert (np.bincount(markers.of_photo) == markers.counts).all()
    assert (markers.of_photo[markers.covers] == np.arange(len(markers.counts))).all()
    assert (pdist(markers.points, "chebyshev") > spacing).all()
    assert np.abs(markers.points[markers.of_photo] - points).max() <= 2 * spacing
