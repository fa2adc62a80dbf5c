import shutil
import subprocess
from datetime import datetime
from itertools import combinations
from random import Random

import pytest

from famgui.domain.exports import ExportFormat, ExportTag
from famgui.domain.people import Person
from famgui.library.export.book.contents import book_of
from famgui.library.export.book.layout import pages


@pytest.mark.parametrize("seed", range(4))
def test_pages_hold_every_photo_in_order_with_room_for_its_words(seed):
    random = Random(seed)
    aspects = [random.choice([0.1, 0.67, 0.75, 1, 1.33, 1.5, 12]) for _photo in range(30)]
    ink = [random.choice([0, 3000, 3000, 60_000]) for _photo in aspects]
    book = pages(aspects, [400] * 30, lambda index, width: ink[index] / width, 500, 730)
    assert [slot.photo for page in book for slot in page] == list(range(30))
    for page in book:
        ends = {it: (it.left + it.width, it.top + it.height + ink[it.photo] / it.words_width) for it in page}
        for slot, (right, bottom) in ends.items():
            assert slot.width / slot.height == pytest.approx(aspects[slot.photo])
            assert min(slot.left, slot.top, 500 - right, 730 - bottom) > -0.01
        for first, second in combinations(page, 2):
            assert ends[first][0] < second.left or ends[first][1] < second.top


def test_ages_come_only_from_births_that_were_given(item, tmp_path):
    given, guessed = (
        Person(id_, "", None, False, 0, "", 1990.3, birth, None, 1)
        for id_, birth in ((1, "1990-04-02"), (2, None))
    )
    tags = ExportTag("Ann", person=1), ExportTag("Bob", person=2)
    photo = item(taken=datetime(1995, 12, 25), tags=tags)
    [plate] = book_of("Title", [photo], {photo.photo: tmp_path}, {1: given, 2: guessed}, None).plates
    assert (plate.people, plate.occasion) == ("Ann (age 5) and Bob", "25 December 1995")


def test_a_book_skips_a_broken_photo_keeps_other_files_and_names_nobody_hidden(item, export, tmp_path):
    items = [item("a.jpg", caption="<b>Cake</b> & tea"), item("b.jpg", caption="With Zelda"), item("c.jpg")]
    items[2].source.write_bytes(b"no picture")
    (theirs := tmp_path / "book.pdf").write_text("someone's own")
    report = export(*items, dest=theirs, hidden=["Zelda"], format=ExportFormat.BOOK, title="Zelda's year")
    assert (report.written, [path.name for path, _why in report.skipped]) == (2, ["c.jpg"])
    assert theirs.read_text() == "someone's own"
    data = report.destination.read_bytes()
    assert data.count(b"/DCTDecode") >= 2
    assert not any(
        secret in data for secret in (b"Exif", b"Zelda", "Zelda".encode("utf-16-be"), b"originals")
    )
    if shutil.which("pdftotext") and b"/FontFile" in data:
        text = subprocess.run(["pdftotext", report.destination, "-"], capture_output=True, check=True).stdout
        assert b"<b>Cake</b>" in text
        assert b"Zelda" not in text
