"""How quickly the Graph page opens and redraws, and how quickly a library predicts who comes.

    python -m benchmarks.graph [--people 300] [--faces 30000]

The library is simulated. Opening is timed from the click to the last portrait, in a window that has not shown
the page before, so it includes importing the page and NetworkX.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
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


def correcting(session, work, shown):
    """From asking for a correction until the page is painted with it, storing included."""
    from PySide6.QtCore import QEventLoop
    from PySide6.QtWidgets import QApplication

    def correct():
        session.editor.correct(work)
        while not shown():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.processEvents()

    return timed(correct)


@contextmanager
def open_window(library):
    """Yields the session, the window, and a function that waits until all is read and painted."""
    from famgui.ui.app import application
    from famgui.ui.session import Session
    from famgui.ui.shell.collector import Collector
    from famgui.ui.shell.window import MainWindow

    app, session = application(), Session(library)
    window = MainWindow(session)
    window.resize(1280, 720)
    window.show()

    def is_busy():
        canvas = getattr(window.navigator.page, "canvas", None)
        return not session.idle or (canvas and canvas.portrait_watcher.timer.isActive())

    def wait_idle():
        for _round in range(3):  # a result is painted, which asks for portraits, which are painted
            app.processEvents()
            while is_busy():
                time.sleep(0.01)
                app.processEvents()

    wait_idle()
    Collector(window)  # as the app does once its window is up
    yield session, window, wait_idle
    session.close()


def joined(canvas):
    return (link.people for link in canvas.scene.links)


def measure(folder):
    from famgui.domain.roles import Tie, TieKind
    from famgui.library.library import Library
    from famgui.ui.routes import Section

    with Library(folder) as library, open_window(library) as (session, window, wait_idle):
        print(f"{len(session.state.people)} people in {library.browse.photo_count()} photos")
        report("Open the graph", timed(lambda: (session.router.go(Section.GRAPH), wait_idle())))
        canvas = window.navigator.page.canvas
        report(f"Redraw {len(canvas.scene.nodes)} portraits", *(timed(canvas.repaint) for _ in range(9)))
        guest, *others = canvas.scene.nodes
        names, ties = [], []
        for other in [each for each in others if tuple(sorted((guest, each))) not in joined(canvas)][-5:]:
            name, tie = f"Guest {other}", Tie.between(TieKind.FRIEND, guest, other)
            work = partial(library.correct.name, other, name)
            names.append(
                correcting(session, work, lambda o=other, n=name: canvas.scene.nodes[o].person.name == n)
            )
            wait_idle()
            work = partial(library.correct.tie, tie)
            ties.append(correcting(session, work, lambda tie=tie: tie[1:] in joined(canvas)))
            wait_idle()
        report("A new name shows", *names)
        report("A new tie shows", *ties)
        library.correct.name(guest, "Guest")
        report("Work it all out again", timed(lambda: (session.state.refresh(), wait_idle())))
        report("First prediction after a correction", timed(lambda: library.social.predict("zoo", [guest])))
        texts = ("birthday", "beach picnic", "christmas", "school play", "unheard of")
        report(
            "Prediction", *(timed(lambda text=text: library.social.predict(text, [guest])) for text in texts)
        )
        report("Events", timed(library.social.events))
        report("Memories", timed(library.memories.all))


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
