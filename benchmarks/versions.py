"""Measures what is stacked and which version stands for it, and fits the limits of the close comparison.

    python -m benchmarks.versions WORK CLIPS FONTS PHOTOS... [--fit]

PHOTOS are folders of JPEGs, CLIPS holds short videos, and FONTS has TrueType or OpenType files.
`lookalikes` makes two halves from them in WORK, which keeps them between runs. `--fit` uses one half,
and the figures come from the other. No face models are needed.
"""

import argparse
import itertools
import pickle
import random
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageFilter
from simplejpeg import decode_jpeg

from benchmarks import lookalikes
from benchmarks.lookalikes import ORIGINAL
from famgui.catalog import analyses, details, files, folders, indexed
from famgui.domain.picture import Metadata
from famgui.library.images.renditions import thumbnails_in
from famgui.library.library import Library
from famgui.library.scan.analysers import FINGERPRINT
from famgui.library.stacking.matching import LARGER
from famgui.library.stacking.update import update_stacks
from famgui.media import thumbnails
from famgui.media.pictures import open_picture
from famgui.media.versions import closeup
from famgui.media.versions.alignment import Alignment
from famgui.media.versions.comparison import compare
from famgui.media.versions.fingerprints import fingerprint
from famgui.media.versions.layout import is_plain
from famgui.media.versions.marks import strongest_mark
from famgui.media.versions.patches import size_of, zoom
from famgui.media.video.frames import DecodedFrame
from famgui.media.video.reader import open_video
from famgui.vision.poster import poster_score
from tests.support import edits

PAPERS = [maker.__name__ for maker in lookalikes.LAYOUTS]
NO_WORSE = ("turned", "filtered", "vignetted")  # without tags, nothing says which came first


def read(path):
    """(content, thumbnail, fingerprint), as a scan finds them."""
    if path.suffix == ".mp4":
        with open_video(path) as video:
            frames = [frame for frame in video.samples() if isinstance(frame, DecodedFrame)]
            picture = max(frames, key=lambda frame: poster_score(frame, []))
            content = indexed.Content(b"", 1, 0, *video.size, video.seconds, picture.time)
    else:
        picture = open_picture(path.read_bytes(), path.name)
        content = indexed.Content(b"", 1, 0, *picture.size)
    thumbnail = thumbnails.thumbnail(picture.pixels(thumbnails.THUMBNAIL_SIZE))
    return content, thumbnail, fingerprint(decode_jpeg(thumbnail))


def read_half(half):
    """{path: what `read` gives}. Of files with the same bytes, which public sets have, one is kept."""
    if not (cache := half.with_suffix(".pickle")).exists():
        paths = {hash(path.read_bytes()): path for path in sorted(half.glob("*/*"))}.values()
        cache.write_bytes(pickle.dumps({path: read(path) for path in paths}))
    return pickle.loads(cache.read_bytes())


def add_photo(db, path, content, fingerprinted):
    photo = indexed.add_photo(db, content)
    entry = files.FileEntry(1, str(path), path.stat().st_size, 0, 0, False, False)
    files.attach(db, files.note(db, entry, None), photo, 0, Metadata())
    analyses.store(db, FINGERPRINT.name, FINGERPRINT.version, [(photo, fingerprinted)])
    return photo


def stack(found):
    """{path: the path of its best version}."""
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch)) as library:
        paths = {}
        with library.catalog.writing() as db:
            folders.add(db, library.folder)
            for path, (content, thumbnail, fingerprinted) in found.items():
                paths[photo := add_photo(db, path, content, fingerprinted)] = path
                thumbnails_in(library.folder).write(photo, thumbnail)
            details.refresh(db, paths)
        list(update_stacks(library.catalog))
        return {paths[photo.id]: paths[photo.stack] for photo in library.browse.photos(paths).values()}


def shot_of(path):
    return path.name.split(".")[0]


def edit_of(path):
    return path.name.split(".")[1]


def versions_in(found):
    """(original, version)."""
    originals = {shot_of(path): path for path in found if edit_of(path) == ORIGINAL}
    edited = (path for path in found if edit_of(path) != ORIGINAL and shot_of(path) in originals)
    return [(originals[shot_of(path)], path) for path in edited]


def report(found):
    began = time.perf_counter()
    best = stack(found)
    kinds = Counter(path.parent.name for path in found if edit_of(path) == ORIGINAL)
    print(f"{kinds.total()} different: {dict(kinds)}; stacked in {time.perf_counter() - began:.0f} s")
    wrong = [(path, other) for path, other in best.items() if shot_of(path) != shot_of(other)]
    print(f"Stacked with another shot: {len(wrong)}")
    for path, other in wrong:
        print(f"  {path.parent.name}/{path.name} behind {other.name}")
    stacked, right = defaultdict(list), defaultdict(list)
    for original, version in versions_in(found):
        kind, edit = version.parent.name, edit_of(version)
        for name in ("all", kind, *([f"{kind}, {edit}"] * (kind not in PAPERS))):
            stacked[name].append(best[original] == best[version])
            if best[original] == best[version] and edit not in NO_WORSE:
                right[name].append(best[original] == original)
    for name, results in sorted(stacked.items()):
        print(f"  {name}: {np.mean(results):.3f} of {len(results)} stacked", end="")
        print(f"; the original is best in {sum(right[name])} of {len(right[name])}")


def _laid(found, pairs):
    """(first, second, their pixels, their alignment) of those whose thumbnails agree."""
    for pair in pairs:
        if alignment := compare(*(decode_jpeg(found[path][1]) for path in pair)):
            pixels = [open_picture(path.read_bytes(), path.name).pixels(closeup.SIDE) for path in pair]
            yield *pair, pixels, alignment


def _paper_pairs(found):
    """(whether they are one shot, their pixels, their alignment), with shrunk copies among them.

    The fillings of one layout are known by having been written one after another.
    """
    papers = sorted(
        (path for path in found if path.parent.name in PAPERS), key=lambda it: it.stat().st_mtime_ns
    )
    pairs = [*itertools.pairwise(path for path in papers if edit_of(path) == ORIGINAL), *versions_in(papers)]
    edited = {original for original, _version in versions_in(papers)}
    for first, second, pixels, alignment in _laid(found, pairs):
        yield shot_of(first) == shot_of(second), pixels, alignment
        if second in edited:
            shrunk = edits.resized(Image.open(second).convert("RGB"), random.Random(second.name))
            copy = np.asarray(edits.saved(shrunk, 80))
            yield False, (pixels[0], copy), alignment
            yield True, (pixels[1], copy), Alignment.of_turns(0)


def fit_close_comparison(found):
    same, different, marks = [], [], []
    for is_same, pixels, rough in _paper_pairs(found):
        if alignment := closeup.refined(*pixels, rough):
            measured = np.array(list(closeup.close_differences(*pixels, alignment)))
            (same if is_same else different).append(measured)
            if is_same:
                marks.append(strongest_mark(*pixels, alignment, closeup.MARKS_SIDE))
    print(f"The strongest marks in papers' versions: {np.sort(marks)[-10:]}")
    print(f"Papers whose thumbnails agree: {len(same)} versions and {len(different)} different pairs")
    for (number, limit), times in itertools.product(enumerate(closeup.LIMITS), range(6)):
        ours, theirs = ([min(each[:, number] @ (1, -times)) for each in part] for part in (same, different))
        needed, closest = np.quantile(ours, (0.5, 0.9, 0.95, 1)).round(3), np.sort(theirs)[:5].round(3)
        print(f"  noise {limit.noise}, {times} times typical: versions need {needed}; the others {closest}")
    plain = {kind: [] for kind in ("photo", *PAPERS)}
    for path, (_content, thumbnail, _fingerprint) in found.items():
        plain.get(path.parent.name, []).append(is_plain(decode_jpeg(thumbnail)))
    print("Plain:", {kind: round(float(np.mean(each)), 3) for kind, each in plain.items()})


def fit_marks(found):
    """A line of writing, 1.5% of the photo high, against every kind of edit."""
    unmarked, marked = [], []
    for number, (original, version) in enumerate(versions_in(found)):
        pictures = [decode_jpeg(found[path][1]) for path in (original, version)]
        if alignment := compare(*pictures):
            unmarked.append(strongest_mark(*pictures, alignment))
        if original.parent.name == "photo" and number % 4 == 0:
            written = edits.written_on(Image.open(original).convert("RGB"), random.Random(number))
            pictures[1] = decode_jpeg(thumbnails.thumbnail(np.asarray(written)))
            if alignment := compare(*pictures):
                marked.append(strongest_mark(*pictures, alignment))
    print(
        f"Marks, where the patches agree: the strongest of {len(unmarked)} versions {np.sort(unmarked)[-10:]}"
    )
    print(f"  the faintest of {len(marked)} that were written on {np.sort(marked)[:10]}")


def fit_enlargement(found):
    sized = ("resized", "shared", "enlarged", "enlarged_crop")
    pairs = [pair for pair in versions_in(found) if edit_of(pair[1]) in sized]
    measured = defaultdict(list)
    for _original, _version, pixels, alignment in _laid(found, pairs):
        is_larger = (scale := zoom(alignment.in_pixels(*map(size_of, pixels)))) > 1
        if max(scale, 1 / scale) ** 2 >= LARGER:
            laid = (*pixels[::-1], alignment.inverse()) if is_larger else (*pixels, alignment)
            measured["enlarged" if is_larger else "shrunk"].append(closeup.detail(*laid))
            if not is_larger:
                mask = ImageFilter.UnsharpMask(0.7, 30 + len(measured["shrunk"]) % 8 * 10, 0)
                sharp = np.asarray(Image.fromarray(laid[1]).filter(mask))
                measured["shrunk and sharpened"].append(closeup.detail(laid[0], sharp, laid[2]))
    print(f"Taken for enlargements, of { ({name: len(rows) for name, rows in measured.items()}) }")
    for edges, beyond in itertools.product((0, 0.7, 0.8, 0.9), (0.3, 0.4, 0.5, 0.7)):
        taken = [sum(e > edges and f < 1 and b < beyond for e, f, b in rows) for rows in measured.values()]
        print(f"  edges over {edges}, beyond under {beyond}: {list(map(int, taken))}")


def main():
    parser = argparse.ArgumentParser()
    for name in ("work", "clips", "fonts"):
        parser.add_argument(name, type=Path)
    parser.add_argument("photos", type=Path, nargs="+")
    parser.add_argument("--fit", action="store_true")
    given = parser.parse_args()
    cv2.setNumThreads(1)
    if not given.work.exists():
        lookalikes.make(given.work, given.photos, given.clips, given.fonts)
    found = read_half(given.work.resolve() / ("fitting" if given.fit else "testing"))
    if given.fit:
        fit_close_comparison(found)
        fit_marks(found)
        fit_enlargement(found)
    report(found)


if __name__ == "__main__":
    main()
