"""Times `famgui index` on phone-like videos against ffmpeg merely decoding them, and watches its memory.

    python -m benchmarks.video_speed PHOTOS SCRATCH --models DIR [--minutes 1]

PHOTOS holds whole photos of people. The clips pan over them with sensor noise, at phones' bit rates and with
a keyframe a second. They are encoded once into SCRATCH, and repeated to length. Needs ffmpeg, and Unix.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from tests.support.videos import write_video

RATE, SHOT_SECONDS = 30, 2
X265 = {"preset": "ultrafast", "x265-params": "log-level=none:pools=none:scenecut=0:keyint=30"}
HLG = {"pix_fmt": "yuv420p10le", "color_trc": 18, "color_primaries": 9, "colorspace": 9}
# The size, the seconds encoded, the share of --minutes, and the encoder's settings.
KINDS = {
    "1080p H.264": ((1920, 1080), 6, 1, {"bit_rate": 17_000_000}),
    "1080p HEVC HDR": (
        (1920, 1080),
        4,
        1,
        {"bit_rate": 9_000_000, "codec": "libx265", "options": X265, **HLG},
    ),
    "4K H.264": ((3840, 2160), 2, 0.5, {"bit_rate": 48_000_000}),
    "4K HEVC HDR": (
        (3840, 2160),
        2,
        0.5,
        {"bit_rate": 25_000_000, "codec": "libx265", "options": X265, **HLG},
    ),
}
TAPE_MINUTES = (2, 20)


def pan(photos, size, noise, time):
    photo = photos[int(time / SHOT_SECONDS) % len(photos)]
    scale = max(np.divide(size, photo.shape[1::-1])) * (1.1 + time % SHOT_SECONDS / 20)
    matrix = cv2.getRotationMatrix2D((0, 0), np.sin(2 * time), scale)
    matrix[:, 2] = -size[0] * (0.04 + 0.03 * np.sin(3 * time)), -size[1] * 0.04
    pixels = cv2.warpAffine(photo, matrix, size, borderMode=cv2.BORDER_REFLECT)
    return cv2.add(pixels, np.roll(noise, round(time * 7919), axis=0))


def encoded(path, photos, size, seconds, settings):
    if not path.exists():
        noise = np.random.default_rng(0).integers(0, 7, (*size[::-1], 3), np.uint8)
        draw = partial(pan, photos, size, noise)
        write_video(path, seconds, draw, keyframes=RATE, rate=RATE, sound="aac", **settings)
    return path


def repeated(clip, dest, seconds):
    run("ffmpeg", "-stream_loop", "-1", "-i", clip, "-t", seconds, "-c", "copy", dest)
    return dest


def run(*command):
    """Seconds on the clock and of the processor, and megabytes at the peak, children included."""
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _pid, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return np.array([time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024])


def analyse(video, models):
    """The worker's share alone, since a forked worker's time and memory are not reported to the parent."""
    code = (
        "import sys, pathlib, tempfile\n"
        "from famgui.library.scan.jobs import Unfinished\n"
        "from famgui.library.scan.videos import analyse_video\n"
        "from famgui.media.video.reader import open_video\n"
        "from famgui.vision.analyser import load_analyser\n"
        "analyser, folder = load_analyser(pathlib.Path(sys.argv[2])), tempfile.TemporaryDirectory()\n"
        "with open_video(sys.argv[1]) as video:\n"
        "    video.digest()\n"
        "    while isinstance(analyse_video(video, analyser, pathlib.Path(folder.name)), Unfinished): pass"
    )
    return run(sys.executable, "-c", code, video, models)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--models", required=True)
    parser.add_argument("--minutes", type=float, default=1)
    args = parser.parse_args()
    cv2.setNumThreads(1)
    args.scratch.mkdir(parents=True, exist_ok=True)
    photos = [cv2.imread(str(path), cv2.IMREAD_COLOR_RGB) for path in sorted(args.photos.glob("*.jpg"))[:3]]
    with tempfile.TemporaryDirectory(dir=args.scratch) as temporary:
        album, decoding = Path(temporary) / "album", np.zeros(3)
        album.mkdir()
        for name, (size, seconds, share, settings) in KINDS.items():
            clip = encoded(args.scratch / f"{name}.mp4", photos, size, seconds, settings)
            video = repeated(clip, album / clip.name, 60 * args.minutes * share)
            theirs, ours = run("ffmpeg", "-i", video, "-an", "-f", "null", "-"), analyse(video, args.models)
            decoding += theirs
            print(
                f"{name}: processor seconds, ffmpeg {theirs[1]:.1f}, famgui {ours[1]:.1f}; {ours[2]:.0f} MB"
            )
        library = Path(temporary) / "library"
        indexing = run(
            sys.executable, "-m", "famgui", "--library", library, "index", album, "--models", args.models
        )
        print(f"All, on the clock: ffmpeg {decoding[0]:.1f} s, `famgui index` {indexing[0]:.1f} s")
        print(f"Indexing is {decoding[0] / indexing[0]:.1f} times as fast as decoding")
        shutil.rmtree(album)
        clip = encoded(args.scratch / "tape.mp4", photos, (720, 480), 6, {"bit_rate": 1_000_000})
        for minutes in TAPE_MINUTES:
            _clock, spent, peak = analyse(
                repeated(clip, Path(temporary) / f"{minutes}.mp4", 60 * minutes), args.models
            )
            print(f"A tape of {minutes} minutes: {spent:.0f} processor seconds, {peak:.0f} MB")


if __name__ == "__main__":
    main()
