"""Times the stacking of a large library, and then of 100 new photos.

    python -m benchmarks.stacking WORK [PHOTOS]

WORK is the folder that `benchmarks.versions` leaves. Its photos are used again and again, each round
with other bits of their fingerprints flipped, so that rounds do not match. One photo in 20 is a version.
"""

import itertools
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from benchmarks.versions import add_photo, edit_of, read_half, versions_in
from famgui.catalog import details, folders
from famgui.library.images.renditions import thumbnails_in
from famgui.library.library import Library
from famgui.library.stacking.update import update_stacks
from famgui.media.versions.fingerprints import keypoints
from tests.support.edits import EDITS

VERSION_EVERY = 19  # originals


def endless_photos(work):
    """(path, content, thumbnail, fingerprint, whether it is a version)."""
    found, ordinary = read_half(work / "testing"), {edit.__name__ for edit in EDITS}
    pairs = versions_in([path for path in found if path.parent.name == "photo"])
    pairs = [pair for pair in pairs if edit_of(pair[1]) in ordinary]
    random, originals = np.random.default_rng(0), itertools.count()
    while True:
        flips = random.integers(0, 2**64, 2, np.uint64)
        for pair in pairs:
            for is_version in range(1 + (next(originals) % VERSION_EVERY == 0)):
                content, thumbnail, fingerprinted = found[pair[is_version]]
                points = keypoints(fingerprinted).copy()
                points["bits"] ^= flips
                yield pair[is_version], content, thumbnail, points.tobytes(), is_version


def add(library, photos):
    versions, written, cache = 0, {}, thumbnails_in(library.folder)
    links = Path(tempfile.mkdtemp(dir=library.folder))
    with library.catalog.writing() as db:
        folders.add(db, library.folder)
        ids = []
        for source, content, thumbnail, fingerprinted, is_version in photos:
            (link := links / f"{len(ids)}.{source.name}").hardlink_to(source)
            ids.append(photo := add_photo(db, link, content, fingerprinted))
            path = cache._path(photo)
            path.parent.mkdir(parents=True, exist_ok=True)
            if written.setdefault(source, path) is path:
                path.write_bytes(thumbnail)
            else:
                path.hardlink_to(written[source])
            versions += is_version
        details.refresh(db, ids)
    return versions


def main(work, count="100000"):
    cv2.setNumThreads(1)
    photos = endless_photos(Path(work).resolve())
    with tempfile.TemporaryDirectory(dir=work) as scratch, Library(Path(scratch)) as library:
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
