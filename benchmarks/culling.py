"""Culls a holiday in the real window by keyboard alone, and times each key until the next picture is painted.

    python -m benchmarks.culling FOLDER --models DIR [--work DIR]

FOLDER holds JPEGs from a camera. Fewer than 200 are topped up with copies that are flipped and recoloured.
`--work` keeps the library, so that a second run need not index. The photos are only read.
"""

import argparse
import os
import random
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageOps

from famgui.library.library import Library

COUNT = 200
REJECTED = 0.4


def prepare(folder, work, models):
    if (work / "ready").exists():
        return
    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".jpg", ".jpeg"))
    (extra := work / "extra").mkdir(parents=True, exist_ok=True)
    for number, path in enumerate(paths[: max(0, COUNT - len(paths))]):
        with Image.open(path) as image:
            Image.merge("RGB", ImageOps.flip(image).split()[::-1]).save(extra / f"{number}.jpg", quality=92)
    with Library(work / "indexed") as library:
        library.upkeep.add_folders([folder, extra])
        list(library.scan(models))
    (work / "ready").touch()


def cull(folder, look_seconds, size):
    """For each key, the seconds until the next photo is painted, until it is sharp, and of processor."""
    from PySide6.QtCore import QEventLoop, Qt, QTimer
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from famgui.ui.routes import Section
    from famgui.ui.session import Session
    from famgui.ui.shell.window import MainWindow

    application, loop = QApplication([]), QEventLoop()

    def wait(seconds):
        timer = QTimer(singleShot=True, interval=round(1000 * seconds), timeout=loop.quit)
        timer.start()
        loop.exec()

    with Library(folder) as library:
        session = Session(library)
        window = MainWindow(session)
        window.resize(*size)
        window.show()
        window.activateWindow()
        session.router.go(Section.PHOTOS)
        wait(2)
        photos = window.grid.arrangement.timeline.ids[:COUNT]
        for key in (Qt.Key.Key_Right, Qt.Key.Key_Return):
            QTest.keyClick(application.focusWidget(), key)
        wait(2)
        view, painted, wanted = window.viewer.view, {}, None

        def note_paint(_painter):
            if view.photo and view.photo.id == wanted and "sharp" not in painted:
                painted.setdefault("any", time.perf_counter())
                if view.pictures.best(wanted, 1):
                    painted.update(sharp=time.perf_counter(), processor=time.thread_time())
                    loop.quit()

        view.paint_over = note_paint
        chance, times, rejected = random.Random(0), [], 0
        for wanted in (*photos[1:], None):
            rejected += (rejects := chance.random() < REJECTED)
            painted.clear()
            start, processor = time.perf_counter(), time.thread_time()
            QTest.keyClick(application.focusWidget(), Qt.Key.Key_R if rejects else Qt.Key.Key_K)
            if wanted:
                wait(20)
                times.append(
                    (painted["any"] - start, painted["sharp"] - start, painted["processor"] - processor)
                )
            wait(look_seconds)
        assert session.close() == []
        assert library.browse.archived_count() == rejected
    return len(photos), rejected, times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--models", type=Path, required=True)
    parser.add_argument("--work", type=Path)
    parser.add_argument("--look", type=float, default=0.25, help="seconds spent on each picture")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ["XDG_CONFIG_HOME"] = scratch
        prepare(options.folder, work := options.work or Path(scratch), options.models)
        copy = shutil.copytree(work / "indexed", Path(scratch) / "culled")
        count, rejected, times = cull(copy, options.look, (1920, 1080))
    print(f"{count} photos, {rejected} rejected, {options.look} s on each")
    names = "The next photo is on screen", "It is sharp", "Processor time of the window's thread until then"
    for name, column in zip(names, zip(*times, strict=True), strict=True):
        median, high = statistics.median(column), statistics.quantiles(column, n=20)[-1]
        print(f"{name}: median {median:.3f} s, 95% within {high:.3f}, worst {max(column):.3f}")


if __name__ == "__main__":
    main()
