"""Copies of a JPEG that has no end marker before its video."""

import numpy as np

from tests.support.pictures import opened, picture_bytes
from tests.support.videos import write_video


def test_a_copy_has_the_whole_picture_and_nothing_of_the_video(item, export, out, tmp_path):
    clip = write_video(tmp_path / "clip.mp4", 1).read_bytes()
    original = item("a.jpg", picture_bytes()[:-2] + clip)
    export(original)
    assert b"ftyp" not in (out / "a.jpg").read_bytes()
    assert np.array_equal(opened(out / "a.jpg").pixels(9999), opened(original.source).pixels(9999))
