import shutil
import time
from dataclasses import replace
from datetime import datetime

import pytest
from playwright.sync_api import expect

from famgui.domain.exports import ExportFormat
from famgui.library.export.items import ExportContent
from famgui.library.export.web.album import WebAlbum
from tests.support.pictures import FACE

expect.set_options(timeout=20_000)


def shows(page, number, count=29):
    expect(page.locator("#count")).to_have_text(f"{number} of {count}")


def is_on_screen(page, locator):
    box, size = locator.bounding_box(), page.viewport_size
    return (
        0 <= box["x"] <= size["width"] - box["width"] + 1
        and 0 <= box["y"] <= size["height"] - box["height"] + 1
    )


def touch(page, *fingers):
    """Each finger is where it lands and where it lifts."""
    session = page.context.new_cdp_session(page)
    for step in range(5):
        points = [
            {"id": number, "x": x + (to_x - x) * step / 4, "y": y + (to_y - y) * step / 4}
            for number, (x, y, to_x, to_y) in enumerate(fingers)
        ]
        session.send(
            "Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points}
        )
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("served", [False, True])
def test_each_photo_has_an_address_that_reload_back_and_forward_keep_and_can_be_saved(visit, album, served):
    page = visit(served=served)
    page.locator(".tile").nth(18).click()
    shows(page, 19)
    page.keyboard.press("ArrowRight")
    shows(page, 20)
    shows(visit("#" + page.url.partition("#")[2], served=served), 20)
    page.reload()
    shows(page, 20)
    page.go_back()
    expect(page.locator("#viewer")).to_be_hidden()
    page.go_forward()
    shows(page, 20)

    with page.expect_download() as download:
        page.get_by_role("link", name="Save").click()
    assert download.value.suggested_filename == "Mai #20 50%.jpg"
    assert download.value.path().read_bytes() == (album.parent / "album/photos/Mai #20 50%.jpg").read_bytes()
    assert len(page.context.pages) == 1


def test_by_keyboard_space_pauses_and_closing_leaves_the_focus_on_the_last_photo(visit):
    page = visit()
    page.clock.install()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#play")).to_have_text("Pause")
    page.wait_for_function("isLoaded")
    page.clock.fast_forward(5000)
    shows(page, 2)
    page.locator("#next").focus()
    page.keyboard.press("Space")
    page.clock.fast_forward(20_000)
    expect(page.locator("#play")).to_have_text("Play slideshow")
    shows(page, 2)

    for _step in range(5):
        page.keyboard.press("ArrowLeft")
    page.keyboard.press("Escape")
    expect(page.locator(":focus")).to_have_attribute("href", "#/photo/26")
    assert is_on_screen(page, page.locator(":focus"))

    with page.context.expect_page() as tab:
        page.locator(":focus").click(modifiers=["Control"])
    shows(tab.value, 26)
    tab.value.get_by_role("button", name="Close").click()
    expect(tab.value.locator("h1:visible")).to_have_text("Us & ours")


@pytest.mark.parametrize(("width", "served"), [(320, True), (390, False), (1280, False)])
def test_buttons_stay_put_and_names_stay_in_view_and_point_to_faces(visit, width, served):
    page = visit("#/photo/19", width, served)
    press = (lambda target: target.tap()) if width < 600 else (lambda target: target.click())
    before = page.locator("#next").bounding_box()
    press(page.locator("#next"))
    shows(page, 20)
    assert page.locator("#next").bounding_box() == before
    assert all(is_on_screen(page, each) for each in page.locator("#viewer :is(button, a):visible").all())

    press(page.get_by_role("button", name="Ann"))
    shows(page, 20)
    ring, frame = page.locator("#ring").bounding_box(), page.locator("#picture").bounding_box()
    middle = [
        (ring[at] + ring[side] / 2 - frame[at]) / frame[side]
        for at, side in (("x", "width"), ("y", "height"))
    ]
    assert middle == pytest.approx(FACE.centre, abs=0.01)
    press(page.get_by_role("link", name="All photos of Ann"))
    expect(page.locator("h1:visible")).to_have_text("Ann")
    for route in ("#/person/2", "#/tree", "#/"):
        page.evaluate("route => { location.hash = route; followAddress() }", route)
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_only_a_sideways_swipe_on_an_unzoomed_photo_changes_it(visit):
    page = visit("#/photo/6", 390)
    touch(page, (300, 300, 100, 310))
    shows(page, 7)
    touch(page, (200, 150, 130, 450))
    width = page.locator("#picture").bounding_box()["width"]
    touch(page, (170, 300, 70, 300), (220, 300, 320, 300))
    zoomed = page.locator("#picture").bounding_box()
    assert zoomed["width"] > 2 * width
    touch(page, (300, 300, 100, 300))
    assert page.locator("#picture").bounding_box()["x"] < zoomed["x"] - 100
    shows(page, 7)


def test_a_slow_photo_never_shows_the_last_one_and_a_missing_one_says_so(visit):
    page = visit("#/photo/5", served=True)
    held = []
    page.route("**/photos/*%234*", lambda route: held.append(route))
    page.reload()  # a page that is already open may send its next request before the route takes hold
    page.wait_for_function("isLoaded")
    page.keyboard.press("ArrowLeft")
    deadline = time.monotonic() + 20
    while not held and time.monotonic() < deadline:  # Playwright announces a request before it routes it
        page.wait_for_timeout(20)
    assert page.evaluate("picture.naturalWidth") == 0
    assert "small/4.jpg" in page.locator("#frame").get_attribute("style")
    held[0].fulfill(status=404)
    expect(page.get_by_role("alert")).to_contain_text("missing")


def test_headings_people_the_tree_and_growing_up(visit):
    page = visit()
    assert page.title() == "Us & ours"
    assert page.locator("h2").all_inner_texts() == ["Who is in it", "2015", "2016", "2017", "2018", "No date"]
    ann, markup, *children = page.locator(".people strong").all_inner_texts()
    assert (ann, markup[:13], children) == ("Ann", "</script><img", ["Child 1", "Child 2", "Child 3"])

    page.get_by_role("link", name="Family tree").click()
    cards = page.locator(".tree .card")
    expect(cards).to_have_count(5)
    assert (
        cards.filter(has_text="Ann").bounding_box()["y"]
        < cards.filter(has_text="Child 1").bounding_box()["y"]
    )
    cards.filter(has_text="Child 1").click()
    expect(page.locator("h2").first).to_have_text("Growing up")
    years = page.locator(".growing .card")
    assert [text.split() for text in years.all_inner_texts()][:2] == [
        ["2015", "Age", "4"],
        ["2016", "Age", "5"],
    ]
    years.last.click()
    shows(page, 4, 4)
    page.goto(page.url.partition("#")[0] + "#/photo/21")
    expect(page.locator("#date")).to_have_text("spring 2018")
    page.goto(page.url.partition("#")[0] + "#/photo/999")
    expect(page.get_by_role("alert")).to_contain_text("no longer")


def test_a_video_that_browsers_could_not_play_plays(visit):
    page = visit("#/photo/29")
    page.wait_for_function("isLoaded")
    page.keyboard.press("Space")
    page.wait_for_function("picture.currentTime > 0.2 && picture.videoWidth == 160")


def test_5000_photos_are_one_slideshow_and_only_those_near_the_screen_get_a_tile(visit, item, export, out):
    first = item()
    export(first, format=ExportFormat.WEB)
    items = [
        replace(first, photo=number, taken=datetime(2000 + number // 250, 1, 1), tags=())
        for number in range(1, 5001)
    ]
    files = dict.fromkeys(range(1, 5001), ("album/photos/a.jpg", "album/small/1.jpg", "album/extra/1.js"))
    shutil.move(WebAlbum(ExportContent(items), "", None).page(files, out).files[".html"], out / "index.html")

    page = visit(page=out / "index.html")
    assert page.locator(".tile").count() < 600
    page.get_by_role("link", name="2012", exact=True).click()
    expect(page.locator(":focus")).to_have_attribute("href", "#/photo/3000")
    assert is_on_screen(page, page.locator(":focus"))
    page.keyboard.press("Enter")
    shows(page, 3000, 5000)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#date")).to_have_text("1 January 2011")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Pause")
