"""Makes the files on which `benchmarks.versions` measures: different shots, and versions of some.

A file lies in HALF/KIND/ and is named SHOT.EDIT.suffix. Names have no counter, and files no camera's
tags, so only what they show and sound like tells them apart.
"""

import hashlib
import random
import subprocess

from PIL import Image, ImageOps

from tests.support import edits, papers

FILLINGS = 3  # of each layout
LAYOUTS = {papers.form: 50, papers.screenshot: 70, papers.back_of_print: 12, papers.night_sky: 8}
PAPER_EDITS = edits.messaged, edits.messaged, edits.resized, edits.recompressed, edits.turned, edits.trimmed
PHOTOS, EDITED, SHEETS = 2500, 680, 15
ORIGINAL = "original"
CLIP_SECONDS = 3
VIDEO_EDITS = {
    "smaller": "-vf scale=320:-2 -crf 28 -b:a 48k -ar 22050",
    "recompressed": "-crf 30 -b:a 64k",
    "slower_rate": "-r 15 -b:a 96k",
    "muted": "-an -crf 20",
}


def _path(half, kind, shot, edit=ORIGINAL, suffix="jpg"):
    (half / kind).mkdir(parents=True, exist_ok=True)
    return half / kind / f"{hashlib.sha256(f'{kind} {shot}'.encode()).hexdigest()[:12]}.{edit}.{suffix}"


def _opened(path):
    return ImageOps.exif_transpose(Image.open(path)).convert("RGB")


def make_photos(half, photos):
    kinds = [*edits.EDITS, *edits.SPOILING]
    for index, path in enumerate(photos):
        _path(half, "photo", index).write_bytes(path.read_bytes())
        if index < EDITED:
            edit = kinds[index % len(kinds)]
            edited = edit(_opened(path), random.Random(index))
            edited.save(_path(half, "photo", index, edit.__name__), quality=88)


def make_papers(half, first_seed, photos, fonts):
    """Takes photos from the list, for those that show one."""
    for maker, count in LAYOUTS.items():
        for layout in range(first_seed := first_seed + 100, first_seed + count):
            photo, chance = _opened(photos.pop()), random.Random(layout)
            suffix = chance.choice(["jpg", "png"]) if maker is papers.screenshot else "jpg"
            for filling in range(FILLINGS):
                picture, name = maker(layout, filling, fonts, photo), (maker.__name__, (layout, filling))
                picture.save(_path(half, *name, suffix=suffix), quality=85, compress_level=1)
            edit = chance.choice(PAPER_EDITS)
            edit(picture, chance).save(_path(half, *name, edit.__name__), quality=88)
    for index in range(SHEETS):
        prints = [ImageOps.fit(_opened(photos.pop()), (480, 360)) for _ in range(2)]
        glass = papers.sheet(prints, ("white", "#222", "#d8d0c0")[index % 3])
        for number, picture in enumerate([*prints, glass]):
            picture.save(_path(half, "sheet", (index, number)), quality=90)


def _ffmpeg(inputs, options, target):
    given = [part for each in inputs for part in ("-i", each)]
    fast = ["-preset", "ultrafast", "-threads", "1", "-pix_fmt", "yuv420p"]
    subprocess.run(
        ["ffmpeg", "-nostdin", "-v", "error", "-y", *given, *options.split(), *fast, target], check=True
    )


def make_videos(half, clips):
    """Of each clip: two endings with one sound, and a third video whose sound changes halfway."""
    for index, clip in enumerate(clips):
        for number, (ending, pitch) in enumerate([(1, 0), (2, 0), (1, 70)]):
            cut = f"fps=30,scale=480:360,setsar=1,trim=0:{CLIP_SECONDS / 2},setpts=PTS-STARTPTS"
            parts = f"[0:v]{cut}[a];[1:v]{cut}[b];"
            tune = f"sin(2*PI*t*({200 + 30 * index}+{pitch}*gt(t\\,2)+20*sin(3*t)))*sin(5*t)/3+random(0)/20"
            graph = f"{parts}[a][b]concat;aevalsrc={tune}:d={CLIP_SECONDS}"
            video = _path(half, "video", (index, number), suffix="mp4")
            _ffmpeg([clip, clips[(index + ending) % len(clips)]], f"-filter_complex {graph} -crf 20", video)
            if number == 1:
                for edit, options in VIDEO_EDITS.items():
                    _ffmpeg([video], options, _path(half, "video", (index, number), edit, "mp4"))


def make(work, photo_folders, clip_folder, font_folder):
    """The two halves share no photo, clip, font or layout."""
    found = [
        sorted(path for path in folder.rglob("*") if path.suffix.lower() == ".jpg")
        for folder in photo_folders
    ]
    share = 2 * (PHOTOS + sum(LAYOUTS.values()) + 2 * SHEETS)
    photos = [path for paths in found for path in paths][:share]
    random.Random(0).shuffle(photos)
    clips = sorted(clip_folder.iterdir())
    fonts = [path for path in sorted(font_folder.rglob("*.[ot]tf")) if not _is_symbols(path)]
    for number, half in enumerate([work / "fitting", work / "testing"]):
        own = photos[number::2]
        make_papers(half, 1000 * number, own, fonts[number::2])
        make_photos(half, own if number else own[:EDITED])
        make_videos(half, clips[number::2])


def _is_symbols(font):
    return any(word in font.name for word in ("Symbol", "D050000L", "Fallback", "Math"))
