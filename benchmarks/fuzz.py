"""Feeds each of famgui's own parsers with mutated input, and keeps whatever crashes or stalls one.

    python -m benchmarks.fuzz OUT [--seconds 600] [--only xmp,jpeg] [--samples FOLDER]

The small files under `--samples` are added to the seeds.
"""

import argparse
import sys
import time
from pathlib import Path

from famgui.media import walk
from tests.support.fuzzing import LARGEST_SEED, fuzz, targets


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path, help="where failing inputs are saved")
    parser.add_argument("--seconds", type=float, default=600, help="for each parser")
    parser.add_argument("--only", help="parsers, separated by commas")
    parser.add_argument("--samples", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    samples = sorted(options.samples.rglob("*.*")) if options.samples else []
    parsers, failed = targets(), False
    for name in options.only.split(",") if options.only else parsers:
        function, allowed, seeds, suffixes = parsers[name]
        more = (path for path in samples if walk.suffix_of(path.name) in suffixes)
        seeds += [path.read_bytes() for path in more if path.stat().st_size <= LARGEST_SEED]
        end, used = time.monotonic() + options.seconds, time.process_time()
        runs, failures = fuzz(
            function, allowed, seeds, lambda _, end=end: time.monotonic() < end, options.seed
        )
        print(f"{name}: {runs} inputs, {time.process_time() - used:.0f} s of CPU, {len(failures)} failures")
        for number, (place, data) in enumerate(failures.items()):
            (options.out / f"{name}-{number}").write_bytes(data)
            print(f"  {name}-{number}: {place}", flush=True)
            failed = True
    return failed


if __name__ == "__main__":
    sys.exit(main())
