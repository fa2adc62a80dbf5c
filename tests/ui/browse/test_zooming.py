"""The one way to pan and zoom."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF

from famgui.ui.widgets.zooming import ZoomingView

PIXELS = st.builds(QPointF, st.integers(0, 800), st.integers(0, 600))


class Picture(ZoomingView):
    extent = 4000 + 3000j

    def __init__(self):
        super().__init__()
        self.resize(800, 600)
        self.zoom(0)

    def scale_limits(self):
        return 0.2, 8


@given(st.floats(1, 100), PIXELS)
def test_zoom_keeps_what_is_under_the_pointer(qapp, factor, pointer):
    picture = Picture()
    under = picture.view.to_scene(pointer)
    picture.zoom(factor, pointer)
    assert picture.view.scale == pytest.approx(min(0.2 * factor, 8))
    assert picture.view.to_scene(pointer) == pytest.approx(under, abs=1e-6)


@given(st.floats(1, 6), PIXELS, PIXELS)
def test_no_pan_brings_an_edge_into_view(qapp, factor, start, end):
    picture = Picture()
    picture.zoom(factor)
    picture.pan(10 * (end - start))
    first, last = picture.view.to_screen(0), picture.view.to_screen(picture.extent)
    assert max(first.x(), first.y(), 800 - last.x(), 600 - last.y()) < 1e-6
