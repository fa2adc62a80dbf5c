"""Times listing and decoding, in processor time with warm caches.

    python -m benchmarks.files_speed FOLDER [--files 100000]

FOLDER holds photos from cameras or phones.
"""

import argparse
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from famgui.media import pictures, walk

FILES_A_FOLDER = 200
DETECTION_SIDE = 640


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


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, default=100_000, help="to list; 0 for none")
    options = parser.parse_args()
    paths = [Path(found.path) for found in walk.walk(options.folder).files]
    decoding(paths[:40])
    if options.files:
        with tempfile.TemporaryDirectory() as scratch:
            listing(Path(scratch), options.files)


if __name__ == "__main__":
    main()
