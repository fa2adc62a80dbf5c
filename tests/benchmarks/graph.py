"""How quickly the Graph page opens and redraws, and how quickly a library predicts who comes.

    python -m tests.benchmarks.graph [--people 300] [--faces 30000]

The library is simulated. Opening is timed from the click to the last portrait, in a window that has not shown
the page before, so it includes importing the page and NetworkX.
"""

import argparse
import gc
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def timed(work):
    """Milliseconds on the clock, and of processor time in all threads."""
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)


def report(title, *runs):
    wall, cpu = map(median, zip(*runs, strict=True))
    print(f"{title:44}{wall:8.1f} ms{cpu:8.1f} ms of CPU")


def measure(folder):
    from famgui.library.library import Library
    from famgui.ui.app import application
    from famgui.ui.places import Section
    from famgui.ui.session import Session
    from famgui.ui.shell.window import MainWindow

    app = application()
    with Library(folder) as library:
        session = Session(library)
        window = MainWindow(session)
        window.resize(1280, 720)
        window.show()

        def canvases():
            return [page.canvas] if hasattr(page := window.navigator.page, "canvas") else []

        def settle():
            for _round in range(3):  # a result is painted, which asks for portraits, which are painted
                app.processEvents()
                while not session.idle or any(canvas.arrivals.timer.isActive() for canvas in canvases()):
                    time.sleep(0.01)
                    app.processEvents()

        settle()
        print(f"{len(session.people)} people in {library.browse.photo_count()} photos")
        gc.freeze()  # as the app does once its window is up
        report("Open the graph", timed(lambda: (session.open_section(Section.GRAPH), settle())))
        page = window.navigator.page
        report(
            f"Redraw {len(page.canvas.scene.nodes)} portraits",
            *(timed(page.canvas.repaint) for _ in range(9)),
        )
        guest = next(iter(session.people))
        library.correct.name(guest, "Guest")
        report("Show the graph after a correction", timed(lambda: (session.reload(), settle())))
        report("First prediction after a correction", timed(lambda: library.social.predict("zoo", [guest])))
        texts = ("birthday", "beach picnic", "christmas", "school play", "unheard of")
        report(
            "Prediction", *(timed(lambda text=text: library.social.predict(text, [guest])) for text in texts)
        )
        session.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=300)
    parser.add_argument("--faces", type=int, default=30_000)
    parser.add_argument("--library", type=Path, help="measure this library instead, which gains a correction")
    options = parser.parse_args()
    if options.library:
        measure(options.library)
        return
    from tests.support.gatherings import crowded_library

    with tempfile.TemporaryDirectory() as folder:
        with crowded_library(folder, options.people, options.faces) as library:
            built = library.folder
        # A new process, which has imported and cached nothing, with settings of its own.
        command = [sys.executable, "-m", __spec__.name, "--library", str(built)]
        subprocess.run(command, check=True, env=os.environ | {"XDG_CONFIG_HOME": folder})


if __name__ == "__main__":
    main()
