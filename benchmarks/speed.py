"""The table of speed targets.

    python -m benchmarks.speed PHOTOS WORK --models DIR [--only PART ...]

PHOTOS holds a few hundred 12 MP JPEGs. WORK keeps the simulated libraries, about 3 GB, from run to run.
Linux only. Times are by the clock, so keep things quiet. `indexing` compares indexing with its baselines,
and `features` times each command.
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from queue import Queue
from statistics import median

from benchmarks import window
from benchmarks.sized import copy_of, scratch, simulated
from famgui.domain.query import EVERYTHING
from famgui.domain.reports import Finished, Progress
from famgui.library.engine.background import Background
from famgui.library.library import Library
from famgui.library.processes import tune

RUNS = 3
FAMGUI = (sys.executable, "-m", "famgui")
INFER = """
import sys, pathlib, famgui.library.processes as processes, famgui.library.library as library
processes.tune(); library.Library(pathlib.Path(sys.argv[1])).inference.after_scan(force=True)"""


def row(measure, target, measured):
    print(f"| {measure} | {target} | {measured} |", flush=True)


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def run(*command):
    return seconds(lambda: subprocess.run(list(map(str, command)), check=True, capture_output=True))


def resident_megabytes(pid):
    """Of a process and all below it. Pages that they share count once for each."""
    with suppress(OSError):
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
        children = (
            child
            for task in Path(f"/proc/{pid}/task").iterdir()
            for child in (task / "children").read_text().split()
        )
        return own + sum(map(resident_megabytes, children))
    return 0


def peak_megabytes(*command):
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        peak = 0
        while process.poll() is None:
            peak = max(peak, resident_megabytes(process.pid))
            time.sleep(0.05)
    assert process.returncode == 0
    return peak


def vary(photos, folder, variant):
    """Other pixels that cost the same: the finest step of the JPEG's first quantisation table is changed."""
    folder.mkdir(parents=True, exist_ok=True)
    for photo in photos:
        data = bytearray(photo.read_bytes())
        data[data.index(b"\xff\xdb") + 68] += variant
        (folder / photo.name).write_bytes(data)


class Benchmark:
    def __init__(self, options):
        self.album, self.work = options.photos, options.work
        self.models, self.photos = options.models, sorted(options.photos.glob("*.jpg"))
        self.work.mkdir(exist_ok=True)

    def index(self, library, *folders):
        return (*FAMGUI, "index", *folders, "--library", library, "--models", self.models)

    def memory(self):
        with scratch(self.work) as folder:
            for variant in range(5):
                vary(self.photos, folder / "Photos" / str(variant), variant)
            few, many = (
                peak_megabytes(*self.index(folder / str(n), album))
                for n, album in enumerate((self.album, folder / "Photos"))
            )
        count = len(self.photos)
        row(
            "Memory while indexing, all processes",
            "1 GB, flat",
            f"{few:.0f} MB for {count} photos, {many:.0f} MB for {5 * count}",
        )

    def first_people(self):
        def once():
            with scratch(self.work) as folder, Library(folder) as library:
                command = [*FAMGUI, self.album, "--library", folder, "--models", self.models]
                environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, "XDG_CONFIG_HOME": str(folder)}
                start = time.perf_counter()
                with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as app:
                    while not library.browse.people() and app.poll() is None:
                        time.sleep(0.05)
                    took = time.perf_counter() - start
                    app.terminate()
                time.sleep(1)
            return took

        row(
            "First people in a first scan, from launching the window",
            "5 s",
            f"{median(once() for _ in range(RUNS)):.1f} s",
        )

    def rescan(self):
        with copy_of(self.work, "large") as library:
            took = median(run(*self.index(library)) for _ in range(RUNS))
        row("Re-scan of 100,000 unchanged photos", "5 s", f"{took:.1f} s")

    def inference(self):
        took, peak = {}, {}
        for size in ("medium", "large"):
            with copy_of(self.work, size) as library:
                start = time.perf_counter()
                peak[size] = peak_megabytes(sys.executable, "-c", INFER, library)
                took[size] = time.perf_counter() - start
        measured = (
            f"{took['large']:.0f} s and {peak['large']:.0f} MB; {took['large'] / took['medium']:.1f} times"
        )
        row("Full inference on 200,000 faces", "60 s and 2 GB; 15 times that of 20,000", measured)

    def adding(self):
        """The time for 100 more photos in the large library, less that in a library of one photo."""
        took = {"command": [], "window": []}
        for large in (True, False) * RUNS:
            with (
                copy_of(self.work, "large") if large else scratch(self.work) as library,
                scratch(self.work) as album,
            ):
                vary(self.photos[-1:], album, 3)
                run(*self.index(library, album))
                vary(self.photos[:100], album / "first", 1)
                took["command"].append(run(*self.index(library)))
                took["window"].append(self._add_in_background(library, album))
        extra = {way: median(times[::2]) - median(times[1::2]) for way, times in took.items()}
        measured = f"{extra['window']:.1f} s with the window open, {extra['command']:.1f} s by command"
        row("Adding 100 photos to that library, beyond their own indexing", "1 s", measured)

    def _add_in_background(self, folder, album):
        reports = Queue()

        def wait_for(kind):
            while not isinstance(reports.get(), kind):
                pass

        with scratch(self.work) as more:
            vary(self.photos[-1:], album / "second", 4)  # so that the process has inferred once
            background = Background(folder, reports.put, self.models)
            wait_for(Finished)
            vary(self.photos[:100], more / "third", 2)
            (more / "third").rename(album / "third")
            wait_for(Progress)  # the watcher has noticed
            took = seconds(lambda: wait_for(Finished))
            background.stop()
        return took

    def window(self):
        figures = window.measure(simulated(self.work, "large"), self.models, self.album)
        for name, (title, unit, target) in window.FIGURES.items():
            row(title, f"{target} {unit}" if target else "", f"{figures[name]:.{int(unit == 's')}f} {unit}")

    def people(self):
        took = median(run(*FAMGUI, "people", "--library", simulated(self.work, "large")) for _ in range(5))
        row("`famgui people`", "0.4 s", f"{took:.2f} s")

    def export(self):
        def timed(copy):
            with scratch(self.work) as folder:
                os.sync()
                return seconds(lambda: (copy(folder / "out"), os.sync()))

        with scratch(self.work) as folder:
            run(*self.index(folder, self.album))
            with Library(folder) as library:
                faces = library.browse.faces_in(library.browse.timeline().ids)
                library.correct.assign_name([face.id for face in faces], "Ann")

                def exported(to):
                    return list(library.exports.write(EVERYTHING, to))

                ratios = [
                    timed(lambda to: shutil.copytree(self.album, to)) / timed(exported) for _ in range(5)
                ]
        row("Tagged export against a plain copy, both to the disk", "0.5x", f"{median(ratios):.2f}x")


PARTS = (
    "memory",
    "first_people",
    "rescan",
    "inference",
    "adding",
    "window",
    "people",
    "export",
)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("photos", "work"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    parser.add_argument("--models", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    tune()  # for the background process, which would otherwise start NumPy with a thread a core
    benchmark = Benchmark(options := parser.parse_args())
    print("| Measure | Target | Measured |\n|---|---|---|")
    for part in options.only:
        getattr(benchmark, part)()


if __name__ == "__main__":
    main()
