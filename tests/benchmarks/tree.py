"""How quickly a large family tree is imported, opens and redraws.

    python -m tests.benchmarks.tree [--people 3000 | --gedcom FILE]

Without a file the tree is made up. Opening is timed from the click until it is painted, in a process that has
not shown the page before.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from famgui.library.library import Library
from tests.benchmarks.graph import open_window, report, timed


def measure(folder):
    from famgui.ui.routes import TreeRoute

    with Library(folder) as library, open_window(library) as (session, window, wait_idle):
        first = min(session.state.people)
        report("Open the tree", timed(lambda: (session.router.go(TreeRoute(first)), wait_idle())))
        canvas = window.navigator.page.canvas
        print(f"{len(canvas.drawing.tree.people)} people on {len(canvas.drawing.tree.nodes)} cards")
        report("Redraw", *(timed(canvas.repaint) for _ in range(9)))
        slowest = []
        for _step in range(10):
            canvas.zoom(0.65)
            canvas.repaint()
            slowest.append(timed(canvas.repaint))
        report("The slowest redraw while zooming out", max(slowest, key=lambda run: run[1]))
        library.correct.me(first)
        report("Show it after a correction", timed(lambda: (session.state.refresh(), wait_idle())))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=3000)
    parser.add_argument("--gedcom", type=Path)
    parser.add_argument("--library", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.library:
        measure(options.library)
        return
    from tests.support.families import as_ged, clan

    with tempfile.TemporaryDirectory() as folder:
        file = options.gedcom or Path(folder) / "tree.ged"
        if not options.gedcom:
            file.write_text(as_ged(*clan(options.people)), "utf-8")
        with Library(Path(folder) / "library") as library:
            for title in ("Import", "Import it again"):
                report(title, timed(lambda: print(library.correct.import_gedcom(file).label)))
        command = [sys.executable, "-m", __spec__.name, "--library", str(library.folder)]
        subprocess.run(command, check=True, env=os.environ | {"XDG_CONFIG_HOME": folder})


if __name__ == "__main__":
    main()
