"""How fast the window starts, scrolls and answers on a given library.

    python -m benchmarks.window LIBRARY --models DIR [--album FOLDER]

The real application runs in a process of its own, on a copy of the library, with its background process.
A figure ends when the result has been painted. `--album` is indexed while the window scrolls.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Name: what it is, its unit, and the target.
FIGURES = {
    "start": ("Start to a usable window", "s", 1.5),
    "memory": ("The window's peak memory, after all of this", "MB", 500),
    "scrolling_stall": ("Longest event-loop stall while scrolling", "ms", 50),
    "indexing_stall": ("The same during indexing", "ms", 50),
    "page_stall": ("The same while opening each page, on the worst", "ms", 50),
    "select_all": ("Selecting all photos", "ms", 50),
    "resize": ("Laying all photos out for a new width", "ms", 50),
    "all_photos": ("Opening all photos", "ms", None),
    "person": ("Opening the most photographed person", "ms", 100),
    "faces": ("Opening their faces", "ms", None),
    "search": ("A search (the slowest of six kinds)", "ms", 100),
    "correction": ("A correction shows (the slowest of nine kinds)", "ms", 100),
    "storing": ("One that moves tens of thousands of faces is stored (the slowest of three)", "ms", None),
    "undo": ("Undoing it shows", "ms", 100),
    "consequences": ("Its consequences show", "ms", 1000),
}
REPEATS = 5


def measure(library, models, album=None):
    """{name in FIGURES: figure}. Times are medians, but for stalls."""
    library = Path(library).resolve()
    with tempfile.TemporaryDirectory(dir=library.parent) as scratch:
        copy = shutil.copytree(library, Path(scratch) / "library", copy_function=_link_pictures)
        os.sync()  # or the first correction would wait for the whole copy to reach the disk
        environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, "XDG_CONFIG_HOME": scratch}

        def run(task):
            order = json.dumps(
                [task, time.time(), str(copy), str(models), album and str(Path(album).resolve())]
            )
            command = [sys.executable, "-m", "benchmarks.window_user", order]
            done = subprocess.run(
                command, env=environment, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE, check=True
            )
            return json.loads(done.stdout)

        figures = run("everything")
        return figures | {"start": statistics.median(run("start")["start"] for _ in range(REPEATS))}


def _link_pictures(source, destination):
    (os.link if source.endswith(".jpg") else shutil.copy2)(source, destination)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("library", type=Path)
    parser.add_argument("--models", required=True)
    parser.add_argument("--album", type=Path)
    given = parser.parse_args()
    figures = measure(given.library, given.models, given.album)
    print("| Measure | Target | Measured |\n|---|---|---|")
    for name, (title, unit, target) in FIGURES.items():
        if name in figures:
            aim, digits = f"{target} {unit}" if target else "", 2 if unit == "s" else 0
            print(f"| {title} | {aim} | {figures[name]:.{digits}f} {unit} |")
    for name in ("pages", "searches", "corrections", "stored", "undone"):
        print(f"\n{name}:", ", ".join(f"{each} {figure:.0f} ms" for each, figure in figures[name].items()))


if __name__ == "__main__":
    main()
