"""Indexing against its baselines: digiKam's recipe for JPEG, and libheif's decoding alone for HEIC.

    python -m benchmarks.indexing --models DIR [--jpeg PHOTOS --recipe SCRIPT] [--heic PHOTOS]

SCRIPT is run as `SCRIPT PHOTOS DIR`. Each ratio is measured on the processor as it is, and again with
OpenVINO and OpenCV limited to AVX2 on both sides, by the clock and in CPU seconds.
Only CPU seconds mean much on a busy computer. Linux only.
"""

import argparse
import compileall
import ctypes
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import numpy as np

import famgui

AVX2_ONLY = {
    "OV_CPU_MAX_ISA": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "OPENCV_CPU_DISABLE": "AVX512-SKX,AVX512-CLX,AVX_VNNI",
}
PR_SET_CHILD_SUBREAPER = 36
FAMGUI = (sys.executable, "-m", "famgui")
HAS_BFLOAT16 = "from famgui.vision.runtime import has_bfloat16; print(has_bfloat16())"
LIBHEIF = """
import sys, multiprocessing, pathlib, pillow_heif
pillow_heif.options.DECODE_THREADS = 1
def decode(path):
    return len(pillow_heif.open_heif(path).data)
with multiprocessing.get_context("fork").Pool() as pool:
    pool.map(decode, list(pathlib.Path(sys.argv[1]).glob("*.[hH][eE][iI][cC]")), 1)
"""


def output_of(command, limits):
    return subprocess.run(command, env=os.environ | limits, check=True, capture_output=True, text=True).stdout


def timed(command, limits):
    """Seconds by the clock, and CPU seconds of the command with all of its workers."""

    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before, start = used(), time.perf_counter()
    output_of(command, limits)
    clock = time.perf_counter() - start
    with suppress(ChildProcessError):  # processes that outlive the command count only once waited for
        while True:
            os.wait()
    return clock, used() - before


def index(photos, models, limits):
    """The two times, and the faces found."""
    with tempfile.TemporaryDirectory() as library:
        times = timed([*FAMGUI, "index", photos, "--library", library, "--models", models], limits)
        return times, len(json.loads(output_of([*FAMGUI, "faces", "--json", "--library", library], {})))


def compare(title, photos, baseline, options):
    settings = {"as it is": {}, "limited to AVX2": AVX2_ONLY}
    theirs, ours, faces = defaultdict(list), defaultdict(list), {}
    for _run in range(options.runs):
        for name, limits in settings.items():
            theirs[name].append(timed(baseline, limits))
            times, faces[name] = index(photos, options.models, limits)
            ours[name].append(times)
    for name, limits in settings.items():
        bfloat16 = output_of([sys.executable, "-c", HAS_BFLOAT16], limits).strip() == "True"
        medians = zip(np.median(ours[name], 0), np.median(theirs[name], 0), strict=True)
        ratios = " | ".join(
            f"{other / own:.2f}x ({own:.1f} s against {other:.1f} s)" for own, other in medians
        )
        arithmetic = "with bfloat16" if bfloat16 else "no bfloat16"
        print(f"| {title} | {name}, {arithmetic} | {ratios} | {faces[name]} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--models", type=Path, required=True)
    parser.add_argument("--jpeg", type=Path)
    parser.add_argument("--recipe", type=Path)
    parser.add_argument("--heic", type=Path)
    parser.add_argument("--runs", type=int, default=3, help="the median of these is printed")
    options = parser.parse_args()
    if bool(options.jpeg) != bool(options.recipe) or not (options.jpeg or options.heic):
        parser.error("give --jpeg with --recipe, or --heic, or all three")
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    compileall.compile_dir(Path(famgui.__file__).parent, quiet=1)  # as pip does when it installs
    print("| Against | Processor | By the clock | In CPU seconds | Faces |\n|---|---|---|---|---|")
    if options.jpeg:
        recipe = [sys.executable, options.recipe, options.jpeg, options.models]
        compare("digiKam's recipe", options.jpeg, recipe, options)
    if options.heic:
        compare("libheif's decoding", options.heic, [sys.executable, "-c", LIBHEIF, options.heic], options)


if __name__ == "__main__":
    main()
