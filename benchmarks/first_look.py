"""Times how soon a first scan shows the whole timeline, on links to one folder's photos.

python -m benchmarks.first_look PHOTOS [--photos N]
"""

import argparse
import os
import tempfile
import time
from contextlib import closing
from itertools import cycle
from pathlib import Path

from famgui.domain.people import ModelKind
from famgui.domain.reports import Changed
from famgui.library.library import Library
from famgui.library.scan.options import ScanOptions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("--photos", type=int, default=100_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.source.parent) as scratch:
        for number, source in zip(
            range(options.photos), cycle(sorted(options.source.glob("*.jpg"))), strict=False
        ):
            (folder := Path(scratch, "Photos", str(number // 200))).mkdir(parents=True, exist_ok=True)
            os.link(source, folder / f"IMG_{number}.jpg")
        with Library(Path(scratch, "library")) as library:
            library.upkeep.add_folders([Path(scratch, "Photos")])
            start, first = time.perf_counter(), 0.0
            with closing(library.scan_with(ScanOptions(ModelKind.BUILTIN, watched=True))) as scan:
                for _report in (report for report in scan if isinstance(report, Changed)):
                    count, seconds = library.browse.photo_count(), time.perf_counter() - start
                    first = first or (count and seconds)
                    if count >= options.photos:
                        break
    print(f"The first photos show after {first:.1f} s, and all {count:,} after {seconds:.1f} s.")


if __name__ == "__main__":
    main()
