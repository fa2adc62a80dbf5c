"""How quickly a large family tree is imported, opens and redraws.

    python -m benchmarks.tree [--people 3000 | --gedcom FILE]

Without a file the tree is made up. Opening is timed from the click until it is painted, in a process that has
not shown the page before.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

from benchmarks.graph import correcting, open_window, report, timed
from famgui.domain.roles import Tie, TieKind
from famgui.library.library import Library


def measure(folder):
    from famgui.ui.routes import TreeRoute

    def is_called(person, name):
        return canvas.drawing.tree.people[person].name == name

    def is_me(person):
        return canvas.drawing.labels.get(person) == "Me"

    with Library(folder) as library, open_window(library) as (session, window, wait_idle):
        first, correct = min(session.state.people), library.correct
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
        canvas.go_to(first)
        times = defaultdict(list)
        for person in list(session.state.people)[-5:]:
            name, partner = f"Name {person}", correct.add_person(f"Partner {person}").person
            tie = Tie.between(TieKind.FORMER_PARTNER, person, partner)
            for title, work, shown in (
                ("A new name shows", partial(correct.name, person, name), partial(is_called, person, name)),
                ("New family words show", partial(correct.me, person), partial(is_me, person)),
                (
                    "A new tie shows",
                    partial(correct.tie, tie),
                    lambda tie=tie: tie in canvas.drawing.tree.ties,
                ),
            ):
                session.state.refresh()
                wait_idle()
                times[title].append(correcting(session, work, shown))
        for title, runs in times.items():
            report(title, *runs)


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
