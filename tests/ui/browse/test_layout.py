"""Properties of the grids' arithmetic."""

from datetime import datetime
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QRect

from famgui.domain.dates import Precision, parse_date, to_seconds
from famgui.domain.photos import Timeline
from famgui.ui.grids.dates import periods
from famgui.ui.grids.geometry import Geometry, Group, Spacing
from famgui.ui.grids.justified import JustifiedGeometry, Shapes
from famgui.ui.widgets.text import day_text, month_text

groups = st.lists(st.builds(Group, st.integers(0, 12), st.sampled_from(["", "May"])), max_size=6)
spacings = st.builds(Spacing, st.integers(50, 330), gap=st.integers(0, 12), stretch=st.booleans())
aspects = st.lists(st.floats(0.05, 12), min_size=1, max_size=7)
areas = st.builds(
    QRect, st.integers(-50, 900), st.integers(-50, 1500), st.integers(1, 900), st.integers(1, 900)
)


@settings(max_examples=80)
@given(groups, spacings, st.integers(400, 1600), areas, st.none() | aspects)
def test_tiles_fit_never_overlap_and_are_found_where_they_lie(groups, spacing, width, area, aspects):
    if aspects:
        geometry = JustifiedGeometry(groups, spacing, width, Shapes(aspects * 72))
    else:
        geometry = Geometry(groups, spacing, width)
    tiles = [geometry.tile(index) for index in range(sum(group.count for group in groups))]
    assert all(QRect(0, 0, width, geometry.height).contains(tile) for tile in tiles)
    assert not any(one.intersects(other) for one, other in combinations(tiles, 2))
    assert list(geometry.within(area)) == [index for index, tile in enumerate(tiles) if tile.intersects(area)]
    tops = sorted({tile.top() for tile in tiles})
    for index, tile in enumerate(tiles):
        below = tops[min(tops.index(tile.top()) + 1, len(tops) - 1)]
        assert tiles[geometry.beside(index, down=True)].top() == below


@given(st.lists(st.sampled_from([0.5625, 0.75, 1, 1.5, 3]), min_size=30, max_size=60), st.integers(800, 1900))
def test_justified_rows_fill_the_width_and_keep_each_shape(aspects, width):
    geometry = JustifiedGeometry([Group(len(aspects))], Spacing(164), width, Shapes(aspects))
    tiles = [geometry.tile(index) for index in range(len(aspects))]
    assert all(
        abs(tile.width() - aspect * tile.height()) <= aspect + 1
        for tile, aspect in zip(tiles, aspects, strict=True)
    )
    row_ends = {tile.top(): tile.right() + 1 for tile in tiles}
    assert set(list(row_ends.values())[:-1]) == {width - Spacing(164).margin}


@given(
    st.lists(st.datetimes(datetime(1890, 1, 1), datetime(2030, 1, 1)), max_size=12),
    st.integers(1, 6),
    st.integers(0, 2),
)
def test_every_photo_is_under_a_heading_that_is_true_of_it(dates, copies, undated):
    dates = sorted([date.replace(microsecond=0) for date in dates] * copies, reverse=True)
    moments = [*map(to_seconds, dates), *[None] * undated]
    found = periods(Timeline(list(range(len(moments))), moments))
    titles = [period.title for period in found for _ in range(period.count)]
    assert titles[len(dates) :] == ["No date"] * undated
    assert all(
        title in (day_text(date), month_text(date), str(date.year))
        for title, date in zip(titles, dates, strict=False)
    )
    assert len({period.title for period in found}) == len(found)


def test_a_vague_date_is_not_listed_under_a_day_or_month_that_nobody_gave():
    dates = [*[parse_date("20 July 1993")] * 8, parse_date("summer 1993"), *[parse_date("1993")] * 2]
    vague = {8: Precision.SEASON, 9: Precision.YEAR, 10: Precision.YEAR}
    found = periods(Timeline(list(range(11)), [to_seconds(date.moment) for date in dates], vague=vague))
    assert [(period.title, period.count) for period in found[1:]] == [("Summer 1993", 1), ("1993", 2)]
