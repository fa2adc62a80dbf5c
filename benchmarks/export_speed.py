"""Times copies against plain copying, a web album on one core and on all, and the opening of a large one.

python -m benchmarks.export_speed FOLDER [--photos 200] [--album 5000]

FOLDER holds photos from cameras or phones. The last part needs Chromium.
"""

import argparse
import itertools
import os
import shutil
import statistics
import tempfile
import time
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from playwright.sync_api import sync_playwright

from famgui.domain.box import Box
from famgui.domain.exports import ExportFormat, ExportItem, ExportOptions, ExportTag
from famgui.domain.roles import Role
from famgui.domain.withheld import Withheld
from famgui.library.export.items import Destination, ExportContent
from famgui.library.export.web.album import WebAlbum
from famgui.library.export.writer import write_export
from famgui.library.processes import tune
from famgui.media.walk import walk

TAGS = tuple(
    ExportTag(name, Role.CHILD, Box(at / 3, 0.2, 0.2, 0.2), at) for at, name in ((1, "Ann"), (2, "Bo"))
)
WEB = ExportOptions(ExportFormat.WEB)
# Two frames after the first tiles exist, they have been drawn.
DRAWN = (
    "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now()))))"
)


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def export(items, dest, options):
    list(
        write_export(ExportContent(items, Withheld({"Hidden Person"})), Destination(dest, "x", dest), options)
    )


def copies(items, scratch):
    (scratch / "plain").mkdir()
    plain = sum(seconds(shutil.copy2, item.source, scratch / "plain" / item.relative) for item in items)
    print(f"Plain copying: {1000 * plain / len(items):.1f} ms a photo")
    for name, folder, options in (
        ("Copies", "default", ExportOptions()),
        ("The same again, with nothing to do", "default", ExportOptions()),
        ("Complete copies", "complete", ExportOptions(complete=True)),
        ("Copies of 2048 pixels", "small", ExportOptions(size=2048)),
    ):
        taken = seconds(export, items, scratch / folder, options)
        print(f"{name}: {1000 * taken / len(items):.1f} ms a photo, {taken / plain:.1f} times plain copying")


def web_album(items, scratch):
    every = seconds(export, items, scratch / "web", WEB)
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    one = seconds(export, items, scratch / "one core", WEB)
    os.sched_setaffinity(0, cores)
    each = 1000 * every / len(items)
    print(
        f"Web album: {each:.0f} ms a photo on {len(cores)} cores, {one / every:.2f} times as fast as on one"
    )


def opening(items, count, folder):
    """The pictures of the exported album stand in for those of a larger one."""
    large = [
        replace(item, photo=number, taken=datetime(2000, 1, 1) + timedelta(hours=40 * number), tags=())
        for number, item in zip(range(1, count + 1), itertools.cycle(items))
    ]
    large = [replace(item, tags=tuple(replace(tag, box=None) for tag in TAGS)) for item in large]
    files = {
        item.photo: [f"album/{part}/{item.relative.stem}.jpg" for part in ("photos", "small", "extra")]
        for item in large
    }
    WebAlbum(ExportContent(large), "", None).page(files, folder).files[".html"].replace(folder / "index.html")
    with sync_playwright() as playwright:
        browser, times = playwright.chromium.launch(executable_path=shutil.which("chromium")), []
        for _round in range(5):
            page = browser.new_page()
            page.goto((folder / "index.html").as_uri())
            times.append(page.evaluate(DRAWN))
            page.close()
        browser.close()
    print(f"An album of {count} photos opens in {statistics.median(times):.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--photos", type=int, default=200)
    parser.add_argument("--album", type=int, default=5000)
    options = parser.parse_args()
    tune()
    paths = (Path(found.path) for found in walk(options.folder).files if not found.is_video)
    items = [
        ExportItem(path, Path(f"{number}{path.suffix}"), number, (4, 3), tags=TAGS)
        for number, path in zip(range(1, options.photos + 1), itertools.cycle(paths))
    ]
    with tempfile.TemporaryDirectory() as scratch:
        copies(items, Path(scratch))
        web_album(items, Path(scratch))
        opening(items, options.album, Path(scratch, "web"))


if __name__ == "__main__":
    main()
