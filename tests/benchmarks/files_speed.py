"""Times listing, decoding and tagged export, in processor time with warm caches.

    python -m tests.benchmarks.files_speed FOLDER [--files 100000]

FOLDER holds photos from cameras or phones.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from famgui.domain.box import Box
from famgui.domain.exports import ExportFormat, ExportItem, ExportTag, Layout
from famgui.domain.roles import Role
from famgui.library.export.writer import write_export
from famgui.media import pictures, walk

FILES_A_FOLDER = 200
ROUNDS = 5
DETECTION_SIDE = 640
TAGS = tuple(
    ExportTag(name, Role.CHILD, Box(left, 0.2, 0.2, 0.2)) for name, left in (("Ann", 0.1), ("Bo", 0.5))
)


def seconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def listing(scratch, count):
    for sidecar in (None, ".xmp", ".supplemental-metadata.json"):
        for number in range(count):
            folder = scratch / str(number // FILES_A_FOLDER)
            if number % FILES_A_FOLDER == 0:
                folder.mkdir(exist_ok=True)
            (folder / f"IMG_{number}.jpg{sidecar or ''}").touch()
        best = min(seconds(walk.walk, scratch) for _ in range(3))
        print(f"List {count} photos, {'adding ' + sidecar if sidecar else 'no'} sidecars: {best:.2f} s")


def decoding(paths):
    times = defaultdict(list)
    for path in paths:
        data = pictures.read_file(path)
        picture = pictures.open_picture(data, path.name)
        steps = seconds(pictures.pixel_digest, data, picture), seconds(picture.pixels, DETECTION_SIDE)
        times[path.suffix.lower(), round(picture.size[0] * picture.size[1] / 1e6)].append(steps)
    for (suffix, megapixels), rows in sorted(times.items()):
        known, decoded = (1000 * statistics.median(column) for column in zip(*rows, strict=True))
        print(f"{suffix}, {megapixels} MP: recognise {known:.1f} ms, decode {decoded:.0f} ms")


def export(paths, scratch):
    items = [
        ExportItem(path, Path(f"{number}{path.suffix}"), tags=TAGS, withheld=frozenset({"Hidden Person"}))
        for number, path in enumerate(paths)
    ]

    def plain():
        for item in items:
            shutil.copy2(item.source, scratch / item.relative)

    def tagged():
        list(write_export(items, scratch, ExportFormat.COPIES, Layout.ORIGINALS, ""))

    times = defaultdict(list)
    for way in (plain, tagged) * ROUNDS:
        shutil.rmtree(scratch)
        scratch.mkdir()
        times[way].append(1000 * seconds(way) / len(items))
    copy, ours = (min(times[way]) for way in (plain, tagged))
    print(f"Export: {ours:.2f} ms a photo against {copy:.2f} ms to copy, {copy / ours:.2f} of its speed")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, default=100_000, help="to list; 0 for none")
    options = parser.parse_args()
    paths = [Path(found.path) for found in walk.walk(options.folder).files]
    decoding(paths[:40])
    with tempfile.TemporaryDirectory() as scratch:
        export(paths, Path(scratch))
    if options.files:
        with tempfile.TemporaryDirectory() as scratch:
            listing(Path(scratch), options.files)


if __name__ == "__main__":
    main()
