"""Measures how well the versions of one shot are found, and chooses the limit by which they may differ.

    python -m tests.benchmarks.versions WIDER CLIPS CACHE

WIDER holds WIDER FACE's photos, a folder for each kind of event. Each photo gets one edit.
CLIPS holds videos from a still camera, whose frames stand for the hardest bursts.
Photos and clips of even index choose the limit, and the odd ones give the figures.
CACHE is a file that keeps the thumbnails between runs.
"""

import pickle
import random
import sys
import time
from collections import defaultdict
from pathlib import Path

import av
import cv2
import numpy as np
from PIL import Image
from simplejpeg import decode_jpeg

from famgui.media import thumbnails
from famgui.media.versions.alignment import align
from famgui.media.versions.candidates import candidate_pairs
from famgui.media.versions.comparison import SAME_SHOT, attempts
from famgui.media.versions.fingerprints import fingerprint
from tests.support import edits

FRAMES = (10, 13, 20, 23, 35, 38)  # pairs that are a tenth of a second apart
LIMITS = np.arange(0.3, 0.8, 0.05)


def make_thumbnails(wider, clips):
    """For each half, {(shot, kind of version): thumbnail}."""
    halves = {}, {}
    for index, path in enumerate(sorted(wider.glob("*/*.jpg"))):
        original, chance = Image.open(path).convert("RGB"), random.Random(index)
        edit = chance.choice(edits.EDITS)
        for kind, picture in (("", original), (edit.__name__, edits.saved(edit(original, chance), 88))):
            halves[index % 2][path.name, kind] = thumbnails.thumbnail(np.asarray(picture))
    for index, path in enumerate(sorted(clips.iterdir())):
        with av.open(path) as clip:
            for number, frame in zip(range(max(FRAMES) + 1), clip.decode(video=0), strict=False):
                if number in FRAMES:
                    pixels = frame.to_ndarray(format="rgb24")
                    halves[index % 2][f"{path.name} {number}", "frame"] = thumbnails.thumbnail(pixels)
    return halves


def differences(half):
    """The least difference of each candidate pair."""
    keys, began = list(half), time.process_time()
    prints = [fingerprint(decode_jpeg(half[key])) for key in keys]
    print(f"Decoding and fingerprinting: {(time.process_time() - began) / len(keys) * 1000:.1f} ms a photo")
    found = {}
    for first, second in candidate_pairs(dict(enumerate(prints))):
        pixels = [decode_jpeg(half[keys[each]]) for each in (first, second)]
        rough = align(prints[first], prints[second], *(each.shape[1::-1] for each in pixels))
        least = np.inf
        for difference, _alignment in attempts(*pixels, rough) if rough else ():
            if (least := min(least, difference)) <= LIMITS[0]:
                break
        found[keys[first], keys[second]] = least
    return found


def score(half, found, limit):
    """The share of each kind of version that joins its original, and the pairs of shots that are joined."""
    joined = {pair for pair, difference in found.items() if difference <= limit}
    stacked = defaultdict(list)
    for shot, kind in half:
        if kind not in ("", "frame"):
            for name in (kind, "all"):
                stacked[name].append(((shot, ""), (shot, kind)) in joined)
    wrong = {(first[0], second[0], first[1] == "frame") for first, second in joined if first[0] != second[0]}
    return stacked, sorted(wrong)


def main(wider, clips, cache):
    cv2.setNumThreads(1)
    if not cache.exists():
        cache.write_bytes(pickle.dumps(make_thumbnails(wider, clips)))
    choosing, testing = pickle.loads(cache.read_bytes())
    found, mistakes = differences(choosing), {}
    for limit in LIMITS:
        stacked, wrong = score(choosing, found, limit)
        mistakes[limit], frames = len(wrong), sum(is_frame for *_shots, is_frame in wrong)
        print(f"{limit:.2f}: {np.mean(stacked['all']):.3f}; {len(wrong)} wrong, of them {frames} frames")
    chosen = max(limit for limit in LIMITS if mistakes[limit] == mistakes[LIMITS[0]])
    print(f"The loosest limit that makes no more mistakes than the strictest: {chosen:.2f}")
    found = differences(testing)
    stacked, wrong = score(testing, found, SAME_SHOT)
    print(f"The other half, at the limit in use ({SAME_SHOT}):")
    for kind, results in sorted(stacked.items()):
        print(f"  {kind}: {np.mean(results):.3f} of {len(results)}")
    for is_frame, name in ((False, "photos"), (True, "frames")):
        alike = {(a[0], b[0]) for a, b in found if a[0] != b[0] and (a[1] == "frame") == is_frame}
        pairs = [shots for *shots, of_frames in wrong if of_frames == is_frame]
        print(f"  Of {len(alike)} pairs of alike {name}, {len(pairs)} were joined: {pairs}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
