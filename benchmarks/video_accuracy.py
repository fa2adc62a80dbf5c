"""Builds clips from the family albums, and scores who is found in them.

    python -m benchmarks.video_accuracy ALBUMS SCRATCH --models DIR [--families 12] [--held-out]

ALBUMS has a folder and a truth.json for each family. A clip starts black. People come and go, drift, tilt and
grow, and often take another's place with a hard cut. With --held-out, the photos that the clips are made from
are left out of the library, and they are also scored as photos, which shows what the videos could reach.
"""

import argparse
import json
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from famgui.domain.video import unpack_path
from famgui.library.library import Library
from tests.support.videos import write_video

SIZE, SLOTS, SECONDS, RATE = (960, 544), 3, 20, 10
CROP = 128
KEYFRAMES = (10, 20, 250)  # one clip of each
LEAST_PHOTOS = 5


class Appearance(NamedTuple):
    who: str
    crop: np.ndarray
    slot: int
    start: float
    end: float
    side: float
    phase: float


def crop_of(album, name, face):
    pixels = cv2.imread(str(album / name), cv2.IMREAD_COLOR_RGB)
    left, top = np.round(np.multiply(face["at"], pixels.shape[1::-1])).astype(int) - CROP // 2
    return pixels[top : top + CROP, left : left + CROP]


def plan(faces, rng):
    shown = []
    for slot in range(SLOTS):
        start = 0.5 + rng.uniform(0, 3)
        while (end := start + rng.choice([2, 2, 3, 5])) < SECONDS:
            busy = {each.who for each in shown if each.start < end + 1 and start - 1 < each.end}
            if free := [face for face in faces if face[0] not in busy]:
                who, crop = free[rng.integers(len(free))]
                shown.append(Appearance(who, crop, slot, start, end, rng.uniform(90, 220), rng.uniform(0, 6)))
            start = end + rng.choice([0, rng.uniform(0.5, 4)])
    return shown


def draw(shown, backdrop, time):
    pixels = backdrop.copy()
    for each in shown:
        if each.start <= time < each.end:
            wave = np.sin(np.array([1.1, 0.7, 1.7, 0.9]) * time + each.phase)
            matrix = cv2.getRotationMatrix2D(
                (CROP / 2,) * 2, 12 * wave[0], each.side / CROP * (1 + wave[1] / 8)
            )
            matrix[:, 2] += (
                np.multiply(SIZE, ((each.slot + 0.5) / SLOTS, 0.5)) + (30, 60) * wave[2:] - CROP / 2
            )
            cv2.warpAffine(each.crop, matrix, SIZE, pixels, borderMode=cv2.BORDER_TRANSPARENT)
    return cv2.convertScaleAbs(pixels, alpha=min(1, 2 * time))


def build(album, folder, held_out, rng):
    """The truth of the photos, the photos held out, and who is when in each clip."""
    truth = json.loads((album / "truth.json").read_text())
    sources = list(truth)[::3] if held_out else list(truth)
    kept = [name for name in truth if not (held_out and name in sources)]
    counts = Counter(face["who"] for name in kept for face in truth[name])
    known = {who for who, count in counts.items() if count >= LEAST_PHOTOS}
    faces = [
        (f["who"], crop_of(album, name, f)) for name in sources for f in truth[name] if f["who"] in known
    ]
    folder.mkdir(parents=True)
    for name in kept:
        shutil.copy(album / name, folder)
    backdrop = cv2.resize(rng.integers(70, 170, (5, 8, 3), np.uint8), SIZE, interpolation=cv2.INTER_CUBIC)
    clips = {f"clip{keyframes}.mp4": plan(faces, rng) for keyframes in KEYFRAMES}
    for (name, shown), keyframes in zip(clips.items(), KEYFRAMES, strict=True):
        write_video(folder / name, SECONDS, partial(draw, shown, backdrop), keyframes=keyframes, rate=RATE)
    return truth, kept, known, clips


def index(folder, library, models):
    """Each file's faces, and each track's path."""
    command = [sys.executable, "-m", "famgui", "--library", library, "index", folder, "--models", models]
    subprocess.run(command, check=True, capture_output=True)
    faces, paths = defaultdict(list), {}
    with Library(library) as opened:
        for file in opened.browse.files(opened.browse.photo_at(path) for path in folder.glob("*.[jm]p[g4]")):
            faces[file.path.name] = opened.browse.faces_in([file.photo])
            paths |= opened.videos.paths(file.photo)
    return faces, paths


def follows(path, shown):
    return any(
        shown.start <= time + 0.01 < shown.end and int(box.centre[0] * SLOTS) == shown.slot
        for time, box in unpack_path(path)
    )


def labelled(faces, truth, names):
    """Who each face of those photos is, and the person that it joined."""
    for name in names:
        for true in truth[name]:
            near = (
                face for face in faces[name] if np.abs(np.subtract(face.box.centre, true["at"])).max() < 0.08
            )
            yield true["who"], next((face.person for face in near), None)


def identities(pairs):
    """Who most of each person's faces are."""
    votes = defaultdict(Counter)
    for who, person in pairs:
        votes[person][who] += 1
    return {person: count.most_common(1)[0][0] for person, count in votes.items() if person}


def score(album, scratch, models, held_out, rng):
    truth, kept, known, clips = build(album, scratch / "album", held_out, rng)
    (faces, paths), total = index(scratch / "album", scratch / "library", models), Counter()
    who_is = identities(labelled(faces, truth, kept))
    for name, shown in clips.items():
        total["tracks"] += len(faces[name])
        for each in shown:
            tracks = [face for face in faces[name] if follows(paths[face.id], each)]
            total["appearances"] += 1
            total["found"] += bool(tracks)
            total["right"] += any(who_is.get(face.person) == each.who for face in tracks)
            total["with nobody"] += bool(tracks) and not any(face.person in who_is for face in tracks)
        followed = ({each.who for each in shown if follows(paths[face.id], each)} for face in faces[name])
        total["mixed tracks"] += sum(len(people) > 1 for people in followed)
    stills = [name for name in truth if name not in kept] or kept
    if held_out:
        shutil.copytree(album, scratch / "photos")
        faces, _paths = index(scratch / "photos", scratch / "photo library", models)
        who_is = identities(labelled(faces, truth, kept))
    for who, person in labelled(faces, truth, stills):
        total["faces in photos"] += who in known
        total["right in photos"] += who in known and who_is.get(person) == who
    return total


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("albums", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--models", required=True)
    parser.add_argument("--families", type=int, default=12)
    parser.add_argument("--first", type=int, default=0, help="how many families to pass over")
    parser.add_argument("--held-out", action="store_true")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    total = Counter()
    for number, album in enumerate(sorted(args.albums.iterdir())[args.first :][: args.families], args.first):
        counts = score(
            album, args.scratch / album.name, args.models, args.held_out, np.random.default_rng(number)
        )
        print(album.name, dict(counts), flush=True)
        total += counts
    count = total["appearances"]
    print(f"{count} appearances in {total['tracks']} tracks, {total['mixed tracks']} of two people")
    print(f"Found {total['found'] / count:.3f}, with the right person {total['right'] / count:.3f}")
    print(f"As photos, right {total['right in photos'] / total['faces in photos']:.3f}")


if __name__ == "__main__":
    main()
