"""How often the tracker's limits link two relatives, and how often they link one face from sample to sample.

    python -m benchmarks.video_linking ALBUMS CLIPS [--models DIR]

ALBUMS is as for video_accuracy. CLIPS holds real videos of one person each.
"""

import argparse
import json
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np

from famgui.media.pictures import open_picture
from famgui.media.video.frames import DecodedFrame
from famgui.media.video.reader import open_video
from famgui.vision.analyser import load_analyser
from famgui.vision.pyramid import Pyramid
from famgui.vision.search import find_faces
from famgui.vision.tracks import CLEAR_QUALITY, LINKING, UNCHANGED, face_patch

FAMILIES, PHOTOS = 8, 22
SHIFTS = (-0.1, -0.05, 0, 0.05, 0.1, 0.15)


def faces(analyser, picture):
    pyramid = Pyramid(picture)
    found = find_faces(analyser.models, pyramid)
    return [
        (analyser.analyse_face(pyramid, f, pyramid.to_fractions(f.box), found), face_patch(pyramid, f))
        for f in found
    ]


def compared(one, other):
    return one[0].embedding @ other[0].embedding, one[1] @ other[1], min(one[0].quality, other[0].quality)


def relatives(analyser, albums):
    for album in sorted(albums.iterdir())[:FAMILIES]:
        seen = []
        for name, truth in list(json.loads((album / "truth.json").read_text()).items())[:PHOTOS]:
            for face in faces(analyser, open_picture((album / name).read_bytes(), name)):
                distances = [np.abs(np.subtract(true["at"], face[0].box.centre)).sum() for true in truth]
                seen.append((truth[np.argmin(distances)]["who"], face))
        yield from (
            compared(one, other) for (who, one), (whom, other) in combinations(seen, 2) if who != whom
        )


def successive(analyser, clips):
    for path in sorted(clips.iterdir()):
        with open_video(path) as video:
            seen = [
                face
                for f in video.samples()
                if isinstance(f, DecodedFrame)
                for face in faces(analyser, f)[:1]
            ]
        yield from (compared(*pair) for pair in pairwise(seen))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("albums", type=Path)
    parser.add_argument("clips", type=Path)
    parser.add_argument("--models", type=Path)
    args = parser.parse_args()
    analyser = load_analyser(args.models)
    clear, poor = LINKING[analyser.kind]
    print("Shares linked, with each limit moved by", SHIFTS)
    for name, pairs in (
        ("Relatives", relatives(analyser, args.albums)),
        ("One face", successive(analyser, args.clips)),
    ):
        cosine, correlation, quality = np.array(list(pairs)).T
        limit = np.interp(quality, (0, CLEAR_QUALITY), (poor, clear))
        print(f"{name}, {len(cosine)} pairs")
        print("  by embedding:", *(f"{(cosine >= limit + shift).mean():.4f}" for shift in SHIFTS))
        print("  by pixels:   ", *(f"{(correlation > UNCHANGED + shift).mean():.4f}" for shift in SHIFTS))


if __name__ == "__main__":
    main()
