import cv2
import numpy as np
import pytest
from PIL import Image

from famgui.media.enhance import enhance
from famgui.media.prints import cut_print, find_prints
from famgui.media.thumbnails import fitted, resized
from tests.support import papers
from tests.support.libraries import write_scenery
from tests.support.sheets import FADINGS, compose, faded, overlap


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenery")
    return [np.array(Image.open(write_scenery(folder / f"{seed}.jpg", seed))) for seed in range(6)]


@pytest.fixture(scope="module")
def good(pictures):
    picture = fitted(pictures[0], 320).copy()
    picture[60:90, 60:120], picture[120:150, 160:220] = 4, 245
    return picture


@pytest.mark.parametrize(
    ("page", "arrangement"), [("white", "tilted"), ("black", "nearly touching"), ("patterned", "bordered")]
)
def test_each_print_of_a_sheet_is_found(pictures, page, arrangement):
    sheet, placed = compose(pictures, page, arrangement, seed=1)
    found = find_prints(sheet)
    assert len(found) == len(placed)
    for outlines in placed:
        assert max(overlap(outline, each) for outline in outlines for each in found) > 0.9


def test_overlapping_prints_come_in_reading_order_and_are_cut_without_the_page(pictures):
    sheet = np.full((640, 480, 3), 250, np.uint8)
    sheet[40:220, 30:270], sheet[190:370, 200:440] = (fitted(each, 240) for each in pictures[:2])
    first, second = find_prints(sheet)
    assert first[0] == pytest.approx((30 / 480, 40 / 640), abs=0.005)
    cut = cut_print(sheet, second)
    assert cut.shape[:2] == pytest.approx((180, 240), abs=3)
    assert max((edge > 245).all(axis=1).mean() for edge in (cut[0], cut[-1], cut[:, 0], cut[:, -1])) < 0.2


def finds_just(sheet, boxes):
    found, size = find_prints(sheet), sheet.shape[1::-1]
    outlines = [np.array([[x, y], [x + w, y], [x + w, y + h], [x, y + h]]) / size for x, y, w, h in boxes]
    return len(found) == len(boxes) and all(any(overlap(it, each) > 0.9 for each in found) for it in outlines)


def laid(sheet, pictures, boxes):
    for picture, (x, y, width, height) in zip(pictures, boxes, strict=False):
        sheet[y : y + height, x : x + width] = resized(picture, width, height)
    return sheet


def test_prints_with_no_gap_are_parted_by_the_size_of_another(pictures):
    boxes = [(20, 20, 150, 110), (20, 130, 150, 110), (100, 270, 150, 110)]
    assert finds_just(laid(np.full((400, 300, 3), 250, np.uint8), pictures, boxes), boxes)


def test_prints_are_found_under_a_glaring_foil(pictures):
    boxes = [(30, 30, 180, 130), (60, 220, 180, 130)]
    sheet = laid(np.full((400, 300, 3), (225, 205, 170), np.uint8), pictures, boxes)
    for left in range(20, 400, 36):
        cv2.line(sheet, (left, 0), (left - 90, 400), (255, 255, 255), 3)
    assert finds_just(sheet, boxes)


def test_other_pictures_are_no_sheets(pictures):
    framed = np.pad(fitted(pictures[0], 300), ((40, 40), (40, 40), (0, 0)), constant_values=255)
    blank = [np.zeros(shape, np.uint8) for shape in ((1, 1, 3), (3, 900, 3), (200, 200, 3))]
    for picture in (pictures[1], framed, np.asarray(papers.form(1, 1).convert("RGB")), *blank):
        assert find_prints(fitted(picture, 400)) == []
    assert len(find_prints(np.pad(framed, ((0, 200), (0, 0), (0, 0)), constant_values=255), fewest=1)) == 1


def apart(first, second):
    return np.abs(first.astype(int) - second).mean()


def test_enhance_brings_faded_prints_back(good):
    prints = [faded(good, kind, seed) for seed, kind in enumerate(FADINGS)]
    assert sum(apart(enhance(it), good) for it in prints) < 0.6 * sum(apart(it, good) for it in prints)


def test_enhance_follows_its_strength_and_not_the_size(good):
    given = faded(good, "bleached", seed=0)
    assert (enhance(given, 0) == given).all()
    assert apart(enhance(given, 0.5), given) == pytest.approx(apart(enhance(given), given) / 2, rel=0.2)
    assert apart(enhance(given.repeat(3, 0).repeat(3, 1))[::3, ::3], enhance(given)) < 2


def test_enhance_leaves_a_good_photo_alone_and_grey_grey_and_lightens_a_dim_one(good):
    assert apart(enhance(good), good) < 1
    grey = (good[..., :1] // 2 + 80).repeat(3, axis=2)
    assert np.ptp(enhance(grey), axis=2).max() <= 1
    assert enhance(good // 2).mean() > 1.5 * (good // 2).mean()
    for level in (0, 128, 255):
        assert apart(enhance(blank := np.full((1, 1, 3), level, np.uint8)), blank) < 40
