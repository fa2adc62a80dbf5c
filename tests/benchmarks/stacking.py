"""Times the stacking of a large library, and then of 100 new photos.

    python -m tests.benchmarks.stacking CACHE [PHOTOS]

CACHE is the file that `tests.benchmarks.versions` leaves. Its photos are used again and again, each round
with other bits of their fingerprints flipped, so that rounds do not match. One photo in 20 is a version.
"""

import itertools
import pickle
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from simplejpeg import decode_jpeg, decode_jpeg_header

from famgui.catalog import analyses, contents, details, files, folders
from famgui.domain.picture import Metadata
from famgui.library.library import Library
from famgui.library.renditions import thumbnails_in
from famgui.library.scan.analysers import FINGERPRINT
from famgui.library.stacking.update import update_stacks
from famgui.media.versions.fingerprints import fingerprint, keypoints

VERSION_EVERY = 19  # originals
SHOTS = 800


def endless_photos(cache):
    """(thumbnail, fingerprint, whether it is a version)."""
    small = [data for (_shot, kind), data in pickle.loads(cache.read_bytes())[1].items() if kind != "frame"]
    known = [(data, keypoints(fingerprint(decode_jpeg(data)))) for data in small[: 2 * SHOTS]]
    random, originals = np.random.default_rng(0), itertools.count()
    while True:
        flips = random.integers(0, 2**64, 2, np.uint64)
        for start in range(0, len(known) - 1, 2):
            for is_version in range(1 + (next(originals) % VERSION_EVERY == 0)):
                data, points = known[start + is_version]
                points = points.copy()
                points["bits"] ^= flips
                yield data, points.tobytes(), is_version


def add(library, photos):
    versions, written, cache = 0, {}, thumbnails_in(library.folder)
    with library.catalog.writing() as db:
        folders.add(db, library.folder)
        ids = []
        for data, fingerprinted, is_version in photos:
            height, width = decode_jpeg_header(data)[:2]
            ids.append(photo := contents.add_photo(db, contents.Content(b"", 1, 0, width, height)))
            entry = files.FileEntry(1, f"{library.folder}/{photo}.jpg", len(data), 0, 0, False, False)
            files.attach(db, files.note(db, entry, None), photo, 0, Metadata())
            analyses.store(db, FINGERPRINT.name, FINGERPRINT.version, [(photo, fingerprinted)])
            path = cache._path(photo)
            path.parent.mkdir(parents=True, exist_ok=True)
            if written.setdefault(data, path) is path:
                path.write_bytes(data)
            else:
                path.hardlink_to(written[data])
            versions += is_version
        details.refresh(db, ids)
    return versions


def main(cache, count="100000"):
    cv2.setNumThreads(1)
    photos = endless_photos(Path(cache))
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch)) as library:
        for new in (int(count), 100):
            versions = add(library, itertools.islice(photos, new))
            before, began = library.browse.photo_count(), time.perf_counter()
            steps = [(step.total, time.perf_counter() - began) for step in update_stacks(library.catalog)]
            seconds, stacked = time.perf_counter() - began, before - library.browse.photo_count()
            pairs, searching = steps[min(1, len(steps) - 1)]
            print(f"{new} new photos: {seconds:.2f} s, of which {searching:.2f} s to find {pairs} pairs")
            print(f"  {stacked} stacked, of {versions} versions")


if __name__ == "__main__":
    main(*sys.argv[1:])
