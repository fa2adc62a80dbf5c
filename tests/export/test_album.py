from datetime import datetime

import pytest
from lxml import html
from PIL import Image

from famgui.domain.exports import ExportFormat, ExportTag
from famgui.library.export import album_pages
from tests.support.pictures import FACE, FULL_XMP, picture_bytes, red_box, scene

MARKUP = '"><script>alert(1)</script><img src=x>'


@pytest.fixture
def album(export):
    return lambda *items, **options: export(*items, format=ExportFormat.WEB, **options).destination


def pages_from(first):
    """Every page that links lead to, checking on the way that all addresses are files of the album."""
    pages, waiting = {}, [first]
    while waiting:
        if (path := waiting.pop()) not in pages:
            pages[path] = html.fromstring(path.read_bytes())
            for address in set(pages[path].xpath("//@href|//@src")) - {"data:,"}:
                target = (path.parent / address).resolve()
                assert target.is_file()
                assert target.is_relative_to(first.parent)
                waiting += [target] if target.suffix == ".html" else []
    return list(pages.values())


def test_each_person_has_a_page_of_their_photos_and_markup_stays_text(item, album):
    both = ExportTag("Ann", None, FACE), ExportTag(MARKUP, None, FACE)
    first = album(
        item(), item("b.jpg", tags=both, caption=MARKUP), item("c.jpg", tags=()), title=f"Us {MARKUP}"
    )
    pages = pages_from(first)
    counts = {page.findtext(".//h1"): len(page.findall(".//figure")) for page in pages}
    assert counts == {f"Us {MARKUP}": 3, "Ann": 2, MARKUP: 1}
    assert all(len(page.findall(".//script")) == 1 for page in pages)


def test_pictures_are_resized_upright_and_bare(item, album, out):
    sideways = scene((3000, 2000)).rotate(90, expand=True)
    album(item(data=picture_bytes(image=sideways, xmp=FULL_XMP, taken="2019:05:17 10:00:00"), turns=1))
    with Image.open(out / "album/photo-1.jpg") as large:
        assert large.size == (1920, 1280)
        assert red_box(large).overlap(FACE) > 0.95
    assert not any(b"GPS" in path.read_bytes() or b"Exif" in path.read_bytes() for path in out.rglob("*.*"))


def test_a_long_album_is_split_by_year(item, album, monkeypatch):
    monkeypatch.setattr(album_pages, "PAGE_PHOTOS", 2)
    years = [2019, 2019, 2019, 2021, None]
    items = [item(f"{at}.jpg", taken=year and datetime(year, 1, 2), tags=()) for at, year in enumerate(years)]
    counts = {page.findtext(".//h1"): len(page.findall(".//figure")) for page in pages_from(album(*items))}
    assert counts == {"Family album": 0, "2019, part 1": 2, "2019, part 2": 1, "2021": 1, "No date": 1}


def test_a_folder_in_use_gets_the_album_in_a_new_one(item, album, out):
    firsts = [album(item(), title="Us/2019") for _ in range(3)]
    assert firsts == [out / "index.html", out / "Us_2019/index.html", out / "Us_2019 (2)/index.html"]
