"""Finding one's way in Chromium and Firefox, in small and large albums, on a phone upright and sideways."""

import shutil
from dataclasses import replace
from datetime import datetime

import pytest

from famgui.domain.exports import ExportTag
from famgui.domain.roles import Tie, TieKind
from famgui.i18n.choice import available
from famgui.library.export.web.album import WebAlbum
from tests.export.browser.conftest import ANN, CHILDREN, DAN, family_album
from tests.export.browser.drivers import ChromiumTab, FirefoxTab

UPRIGHT, SIDEWAYS = (375, 667), (667, 375)
SIZES = [UPRIGHT, SIDEWAYS, (320, 568), (568, 320), (620, 800)]
LONG_NAME = "Maximiliane Wolfeschlegelsteinhausen-Bergerdorff"
LARGE = 600  # photos, of which only those near the screen get a tile
phones = pytest.mark.parametrize("size", [UPRIGHT, SIDEWAYS], ids=["upright", "sideways"])


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request, tmp_path_factory):
    if request.param == "chromium":
        with request.getfixturevalue("chromium").new_context() as context:
            yield ChromiumTab(context)
    elif program := shutil.which("firefox-esr"):
        firefox = FirefoxTab(program, tmp_path_factory.mktemp("profile"))
        yield firefox
        firefox.close()
    else:
        pytest.skip("Debian's Firefox is not installed")


@pytest.fixture(scope="module")
def pages(album, tmp_path_factory):
    """Addresses by number of photos, and of the small album by language too.

    The photos span 2001 to 2012, and show a family of six and an aunt. 9000 is a version of 7.
    """
    content = family_album(tmp_path_factory.mktemp("originals"))
    fourth = ExportTag(LONG_NAME, None, CHILDREN[0].box, 6)
    aunt = ExportTag("Jo", None, ANN.box, 7)
    more = {tag.person: replace(content.people[5], id=tag.person, name=tag.name) for tag in (fourth, aunt)}
    ties = [Tie(TieKind.SIBLING, 1, 7), *(Tie(TieKind.PARENT, parent, 6) for parent in (1, 2))]
    content = replace(
        content,
        people=content.people | more,
        ties=content.ties | dict.fromkeys(ties, True),
        versions={9000: 7},
    )
    addresses, everyone = {}, (ANN, replace(DAN, name="Dan"), *CHILDREN, fourth, aunt)
    for count, language in [(LARGE, "en"), *((24, code) for code in available())]:
        items = [
            replace(
                content.items[number % 24],
                photo=number + 1,
                taken=datetime(2001 + 12 * number // count, 5, 1),
                tags=(ANN, CHILDREN[0]) if number else everyone,
            )
            for number in range(count)
        ]
        planned = WebAlbum(replace(content, items=items), "", None, language)
        files = {item.photo: ["album/small/1.jpg"] * (3 + len(planned._faces[item.photo])) for item in items}
        page = planned.page(files, album.parent).files[".html"]
        addresses[language] = page.rename(album.with_name(f"{count}-{language}.html")).as_uri()
        addresses.setdefault(count, addresses[language])
    return addresses


@pytest.fixture
def photos(tab, size):
    """Each browser gets both lengths of album, and each length is seen both upright and sideways."""
    return LARGE if isinstance(tab, FirefoxTab) == (size == UPRIGHT) else 24


def shows(tab, count):
    tab.until(f"shown && byId('count').textContent === {count!r}")


def is_at(tab, selector, top):
    tab.until(
        f"!shown && Math.abs(document.querySelector({selector!r})?.getBoundingClientRect().top - {top}) < 3"
    )


def cut_off(tab, selector):
    """The texts that are not whole on the screen."""
    return tab.value(
        f"""[...document.querySelectorAll({selector!r})].filter((each) => {{
            const box = each.getBoundingClientRect(), room = each.parentNode.getBoundingClientRect();
            return box.left < 0 || box.right > innerWidth || box.bottom > room.bottom + 1
                || each.scrollWidth > each.clientWidth + 1 || each.scrollHeight > each.clientHeight + 4;
        }}).map((each) => each.textContent)"""
    )


@phones
def test_a_year_has_an_address_and_back_and_reload_keep_the_place(tab, pages, size, photos):
    first, later = (f'.tile[href="#/photo/{photos * years // 12 + 1}"]' for years in (6, 7))
    tab.open(pages[photos], *size)
    tab.middle('a[href="#/year/2007"]')
    top = tab.box(".years")["top"]
    tab.click('a[href="#/year/2007"]')
    tab.until(f"document.activeElement.matches({first!r})")
    place = tab.box(first)["top"]
    assert 0 < place < size[1] / 2
    tab.back()
    is_at(tab, ".years", top)

    tab.open(pages[photos] + "#/year/2007", *size)
    is_at(tab, first, place)
    tab.value(f"scrollSoThat(tileOf(photosById.get({photos * 7 // 12 + 1})), 40)")
    tab.value("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    tab.until("saving === null")
    tab.reload()
    is_at(tab, later, 40)
    tab.click(later)
    tab.until("shown")
    tab.reload()
    tab.back()
    is_at(tab, later, 40)
    tab.value("void (document.body.style.overflowAnchor = 'none')")  # as in Safari
    tab.value("savePlace()")
    place = tab.value("history.state.place")
    tab.resize(*reversed(size))
    is_at(tab, f'.tile[href="#/photo/{place["photo"]}"]', place["top"])


@phones
def test_growing_up_steps_by_year_with_the_child_marked_and_back_returns_there(tab, pages, size, photos):
    tab.open(pages[photos] + "#/person/3", *size)
    tab.middle(".growing .card:nth-child(2)")
    top = tab.box(".growing")["top"]
    tab.click(".growing .card:nth-child(2)")
    shows(tab, "2 of 12")
    for key, number in (("ArrowRight", 3), ("ArrowLeft", 2)):
        tab.press(key)
        shows(tab, f"{number} of 12")
        assert str(2000 + number) in tab.value("byId('date').textContent")
        assert tab.value(
            "[byId('ring').hidden, document.querySelector('[aria-pressed=true]').textContent]"
        ) == [
            False,
            "Child 1",
        ]
    tab.back()
    is_at(tab, ".growing", top)


@pytest.mark.parametrize("language", available())
def test_no_button_is_cut_off_or_covered(tab, pages, language):
    tab.open(pages[language] + "#/photo/1", *UPRIGHT)
    for size in SIZES:
        tab.resize(*size)
        tab.until(f"innerWidth === {size[0]}")
        assert cut_off(tab, "#viewer .button:not([hidden]), #count") == []
        assert tab.value(
            """[...document.querySelectorAll("#bar *, #controls *")].every((each) => {
                const { left, right, top, height } = each.getBoundingClientRect();
                const isOnTop = (x) => document.elementFromPoint(x, top + height / 2) === each;
                return isOnTop(left + 4) && isOnTop(right - 4);
            })"""
        ), size


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_names_show_whole_and_a_long_caption_says_that_there_is_more(tab, album, size):
    tab.open(album.as_uri() + "#/photo/19", *size)
    assert tab.value("byId('expand').hidden")
    tab.press("ArrowRight")
    shows(tab, "20 of 29")
    assert size not in (UPRIGHT, SIDEWAYS) or cut_off(tab, ".name") == []
    tab.click("#expand")
    tab.until("byId('caption').scrollHeight <= byId('caption').clientHeight + 1")
    assert cut_off(tab, ".name") == []


@phones
def test_a_tree_of_six_and_long_names_show_whole(tab, pages, size):
    tab.open(pages[24] + "#/tree", *size)
    assert LONG_NAME in tab.value("document.querySelector('.tree').textContent")
    assert cut_off(tab, ".tree .card, .tree strong") == []
    lines = "[...document.querySelectorAll('polyline')].map((line) => line.getBoundingClientRect().top)"
    assert min(tab.value(lines)) >= tab.box(".scroller")["top"]
    tab.value("void (window.short = document.querySelector('.tree strong'))")
    tab.value("void (short.textContent = '1')")
    line = tab.value("short.offsetHeight")
    tab.value(  # one word, a little too wide for its card, that no browser can hyphenate
        """(() => {
            short.style.overflowWrap = "normal";
            while (short.scrollWidth <= short.clientWidth + 1) short.textContent += "1";
            fitTree();
        })()"""
    )
    assert tab.value("short.offsetHeight") <= line
    tab.open(pages[24], *size)
    assert cut_off(tab, ".people strong") == []
    assert tab.box("h1")["bottom"] < size[1]


def test_a_link_to_another_version_of_the_shot_still_opens_it_and_can_be_copied(tab, pages):
    tab.open(pages[24] + "#/photo/9000", *UPRIGHT)
    shows(tab, "7 of 24")
    tab.value("void (navigator.clipboard.writeText = async (text) => (window.copied = text))")
    tab.press("ArrowRight")
    tab.click("#share")
    tab.until(f"window.copied === {pages[24] + '#/photo/8'!r} && byId('share').textContent === 'Copied'")


def test_the_slideshow_tells_the_truth_and_keys_do_what_they_seem_to(tab, album):
    def plays(is_playing):
        tab.until(f"byId('play').textContent === {'Pause' if is_playing else 'Play slideshow'!r}")

    tab.open(album.as_uri() + "#/photo/29", *SIDEWAYS)
    tab.until("isLoaded")
    if tab.value("picture.canPlayType(VIDEO_TYPE)"):
        tab.value("void (picture.loop = true)")
        tab.click("#play")
        tab.until("!picture.paused")
        tab.value("picture.pause()")
        plays(False)
        tab.click("#picture")
        tab.value("picture.focus()")
    else:  # Firefox without the system's FFmpeg
        assert "cannot play videos" in tab.value("byId('message').textContent")
    tab.press("ArrowLeft")
    shows(tab, "28 of 29")

    tab.value("void (window.locks = 0)")
    tab.value("void (navigator.wakeLock.request = async () => (locks++, { release: () => locks-- }))")
    tab.click("#play")
    plays(True)
    tab.until("locks === 1")
    tab.wheel_at(*tab.middle("#picture"), -200)
    plays(False)
    tab.until("locks === 0")
    tab.value("byId('close').focus()")
    tab.press("Space")
    tab.until("!shown && !isPlaying")


@phones
def test_a_double_click_on_a_person_opens_only_their_page(tab, pages, size):
    tab.open(pages[24], *size)
    tab.value("scrollBy(0, document.querySelector('.people').getBoundingClientRect().bottom - innerHeight)")
    tab.click('a[href="#/person/3"]', times=2)
    tab.until("document.querySelector('h1').textContent === 'Child 1'")
    assert tab.value("location.hash") == "#/person/3"


def test_the_page_without_its_folder_says_what_is_missing(tab, album, tmp_path):
    tab.open(album.as_uri(), *UPRIGHT)
    assert tab.value("byId('alone').hidden")
    shutil.copy(album, tmp_path)
    tab.open((tmp_path / album.name).as_uri() + "#/photo/3", *UPRIGHT)
    tab.until("document.elementFromPoint(100, 100).closest('#alone')")
