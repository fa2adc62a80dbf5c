"""Times naming positions, searching content and the map, in a large library.

python -m benchmarks.discovery LIBRARY MODEL

Works on a copy of LIBRARY's catalogue, whose photos get made-up positions and random embeddings.
Each figure is given by the clock and in the CPU time of the thread, which a busy machine does not inflate.
"""

import os
import shutil
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from famgui.catalog import analyses, content_analysis
from famgui.library.library import Library

TOWNS, HOME = 600, (51.45, -2.59)
SEARCHES = (
    "dog on a beach",
    "birthday cake",
    "a child on a swing in Italy",
    "shows:snow",
    "mother in a garden",
)


@contextmanager
def timed(label):
    clock, cpu = time.perf_counter(), time.thread_time()
    yield
    print(
        f"{label}: {time.perf_counter() - clock:.3f} s, {time.thread_time() - cpu:.3f} s of CPU", flush=True
    )


def megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


def add_positions(library):
    """Half of the events are near home, and the rest in towns all over Europe."""
    random = np.random.default_rng(0)
    towns = np.r_[random.uniform((37, -9), (56, 25), (TOWNS, 2)), [HOME] * TOWNS]
    with library.catalog.writing() as db:
        photos, events = np.array(db.execute("SELECT id, ifnull(event, id) FROM photos").fetchall()).T
        positions = towns[events * 7919 % len(towns)] + random.normal(0, 0.03, (len(photos), 2))
        rows = list(zip(*positions.T.tolist(), photos.tolist(), strict=True))
        db.executemany("UPDATE files SET latitude = ?, longitude = ?, place = NULL WHERE photo = ?", rows)
        db.executemany("UPDATE photos SET latitude = ?, longitude = ?, place = NULL WHERE id = ?", rows)
    return photos.tolist()


def add_content(library, photos):
    """Random directions. Their cosines spread about as real ones do, so searches find thousands."""
    random = np.random.default_rng(0)
    head = bytes(2) + np.float32(1 / (37 * 768**0.5)).tobytes()
    records = ((photo, head + random.integers(-64, 65, 768, np.int8).tobytes()) for photo in photos)
    with library.catalog.writing() as db:
        analyses.store(db, content_analysis.ANALYSER, content_analysis.VERSION, records)


def time_searches(library):
    before = megabytes()
    with timed("The first content search"):
        library.search.find("shows:cat")
    for text in ("in Spain", *SEARCHES):
        with timed(f"    {text}"):
            found = len(library.search.find(text).ids)
        print(f"        {found} photos")
    print(f"Memory grew by {megabytes() - before:.0f} MB")


def time_map(library):
    from PySide6.QtCore import QPointF

    from famgui.ui.app import application
    from famgui.ui.places.page import PlacesPage
    from famgui.ui.session import Session
    from famgui.ui.shell.collector import Collector

    app, session, stalls = application(), Session(library), []

    def turn(act):
        """Acts, then turns the event loop until all is drawn."""
        act_once, quiet = iter([act]), 0
        while quiet < 3:
            clock, cpu = time.perf_counter(), time.thread_time()
            next(act_once, lambda: None)()
            app.processEvents()
            stalls.append((time.perf_counter() - clock, time.thread_time() - cpu))
            quiet = quiet + 1 if session.idle else 0
            time.sleep(0.002)

    def report(label):
        print(
            "{}: the longest stall was {:.0f} ms, {:.0f} ms of CPU".format(label, *np.max(stalls, 0) * 1000)
        )
        stalls.clear()

    Collector(session)
    page = PlacesPage(session)
    page.resize(1680, 1000)
    turn(page.show)
    report("Opening the map")
    for levels in [0.5] * 16 + [-1] * 10:
        fullest = max(page.map.marker_areas().values(), key=lambda area: -area.x(), default=None)
        around = fullest.center() if fullest else QPointF(500, 500)
        turn(lambda levels=levels, around=around: page.map.zoom(2**levels, around))
        turn(lambda: page.map.pan(QPointF(60, -25)))
    report("Zooming and panning")
    session.close()


def main(source, model):
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(source / "catalogue.sqlite", scratch)
        (Path(scratch) / "thumbnails").symlink_to(source / "thumbnails")
        with Library(Path(scratch)) as library:
            photos = add_positions(library)
            with timed(f"Naming and storing {len(photos)} positions"):
                library.places.name_positions()
            add_content(library, photos)
            library.search.content.switch(True, model)
            time_searches(library)
            time_map(library)


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
