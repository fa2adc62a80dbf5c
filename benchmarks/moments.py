"""What clothing and position are worth in bursts and runs of photos, on albums composed from videos.

    python -m benchmarks.moments CLIPS WORK --models DIR|builtin

CLIPS is `asl_gestures` of Intel's sample videos: twenty clips, each of one of five signers. A run of photos
puts frames of one to three clips side by side, so each face's clip gives the truth. The camera wanders,
people sometimes change places, and some faces are blurred or half hidden. WORK keeps the albums and faces.
"""

import argparse
import json
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from unittest.mock import patch

import av
import numpy as np
from PIL import ExifTags, Image, ImageFilter

from benchmarks.faces_cache import Album, analyse_album, analyser_for, load
from famgui.inference import energy
from tests.support.scoring import first_guess, identity_scores, mean_scores, show

# Model-labelled, from one frame of each clip.
SIGNERS = {
    "black hoodie": ("again", "brother", "help", "no", "student", "yes"),
    "grey shirt": ("bird", "milk", "please", "sorry", "thanks"),
    "yellow hoodie": ("book", "learn", "school", "walk"),
    "black jumper": ("eat", "night", "sister"),
    "checked jumper": ("hungry", "want"),
}
ALBUMS, RUNS = 10, 8
SIGNER = (190, 0, 450, 400)  # the part of a frame that shows them
PHOTO = (960, 540)
SECONDS_APART = (1, 2, 5, 15, 40, 120)
SWAPPED, BLURRED, HALF_HIDDEN = 0.2, 0.3, 0.15  # shares of photos, and of faces


def frames_of(clip: Path) -> list[Image.Image]:
    with av.open(str(clip)) as video:
        frames = enumerate(video.decode(video=0))
        return [frame.to_image().crop(SIGNER) for number, frame in frames if number % 6 == 3]


def spoiled(frame: Image.Image, rng: np.random.Generator) -> Image.Image:
    """No signer turns away, so blur and a strip of wall over half of the face stand in for that."""
    chance, frame = rng.random(), frame.copy()
    if chance < BLURRED:
        return frame.filter(ImageFilter.GaussianBlur(rng.uniform(2.5, 5)))
    if chance < BLURRED + HALF_HIDDEN:
        frame.paste(frame.crop((0, 0, 50, 130)), (frame.width // 2, 0))
    return frame


def snapshot(frames: list[Image.Image], left: float, zoom: float, rng: np.random.Generator) -> tuple:
    """The photo, dim and noisy, and each person's left and right edge as fractions of its width."""
    photo, edges = Image.new("RGB", PHOTO, (150, 152, 145)), []
    for place, frame in enumerate(frames):
        frame = spoiled(frame, rng).resize((round(frame.width * zoom), round(frame.height * zoom)))
        x = round(PHOTO[0] * (0.5 + left) + (place - len(frames) / 2) * frame.width)
        photo.paste(frame, (x, (PHOTO[1] - frame.height) // 2))
        edges.append((x / PHOTO[0], (x + frame.width) / PHOTO[0]))
    light = rng.uniform(0.5, 0.9) * np.array([1, 0.8, 0.55]) ** rng.uniform(0, 0.6)
    pixels = np.asarray(photo) * light + rng.normal(0, 3, (PHOTO[1], PHOTO[0], 1))
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8)), edges


def compose(clips: dict[str, list[Image.Image]], folder: Path, rng: np.random.Generator) -> None:
    """One afternoon's photos."""
    folder.mkdir(parents=True)
    taken, places = datetime(2024, 5, 4, 13, 0, 7), {}
    for _ in range(RUNS):
        cast = [
            (who, rng.choice(SIGNERS[who])) for who in rng.permutation(list(SIGNERS))[: rng.integers(1, 4)]
        ]
        left, zoom = 0.0, rng.uniform(0.55, 0.95)
        for _ in range(rng.integers(2, 6)):
            gap = int(rng.choice(SECONDS_APART))
            taken += timedelta(seconds=gap)
            left = float(np.clip(left + rng.normal(0, 0.008) * gap**0.3, -0.1, 0.1))
            if gap > 2 and rng.random() < SWAPPED:
                cast = cast[1:] + cast[:1]
            frames = [clips[clip][rng.integers(len(clips[clip]))] for _, clip in cast]
            photo, edges = snapshot(frames, left, zoom * rng.lognormal(0, 0.05), rng)
            exif, name = Image.Exif(), f"{len(places):03}.jpg"
            exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
            photo.save(folder / name, quality=85, exif=exif)
            places[name] = [(who, *edge) for (who, _), edge in zip(cast, edges, strict=True)]
    (folder / "places.json").write_text(json.dumps(places))


def labelled(album: Album, folder: Path) -> Album:
    """Each face that was found is that of the clip in which it lies."""
    places = json.loads((folder / "places.json").read_text())
    middles = album.faces.boxes[:, 0] + album.faces.boxes[:, 2] / 2
    who = np.array(
        [
            next((who for who, left, right in places[name] if left <= middle < right), "")
            for name, middle in zip(album.files, middles, strict=True)
        ]
    )
    return replace(album, rows=np.flatnonzero(who), who=who[who != ""])


def scores(albums: list[Album]) -> tuple[float, ...]:
    mean = mean_scores(
        identity_scores(album.of_true_faces(first_guess(album.faces).persons), album.who) for album in albums
    )
    return mean["bcubed_f"], mean["precision"], mean["recall"], mean["mixed"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clips", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--models", required=True, help="the folder of the full models, or builtin")
    args = parser.parse_args()
    folders, analyser = [args.work / f"album{number}" for number in range(ALBUMS)], analyser_for(args.models)
    if not folders[-1].exists():
        clips = {clip.stem: frames_of(clip) for clip in args.clips.glob("*.mkv")}
        for seed, folder in enumerate(folders):
            compose(clips, folder, np.random.default_rng(seed))
    albums = []
    for folder in folders:
        file = args.work / analyser.kind.value / f"{folder.name}.npz"
        if not file.exists():
            analyse_album(folder, analyser, file)
        albums.append(labelled(load(file), folder))

    unclothed = [replace(a, faces=replace(a.faces, clothing=0 * a.faces.clothing)) for a in albums]
    with patch.object(energy, "IN_PLACE", 0.0):
        rows = [("Faces alone", *scores(unclothed)), ("With clothing", *scores(albums))]
    rows += [("With position", *scores(unclothed)), ("With both", *scores(albums))]
    title = f"{len(albums)} albums, {sum(len(album.who) for album in albums)} faces"
    show(title, ("Evidence", "F", "Precision", "Recall", "Mixed"), rows)


if __name__ == "__main__":
    main()
