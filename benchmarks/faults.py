"""Kills famgui at random moments and fills its disk, and checks the library after each.

    python -m benchmarks.faults SMALL_DISK

SMALL_DISK is an empty folder on a file system of its own, of about 100 MB, which the benchmark fills.
"""

import argparse
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from tests.support import downloads
from tests.support.faults import ACTIVITIES, Trials

LARGEST_DISK = 2**30
TRIALS_A_LIBRARY = 20  # random corrections merge everyone in the end


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("disk", type=Path)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--full-disks", type=int, default=20)
    options = parser.parse_args()
    if shutil.disk_usage(options.disk).total > LARGEST_DISK or any(options.disk.iterdir()):
        parser.error("that is not an empty folder on a small file system")
    with tempfile.TemporaryDirectory() as scratch:
        trials = Trials(Path(scratch), options.disk, downloads.model_folder(), downloads.portrait_paths())
        kills, messages, tried = Counter(), Counter(), 0
        while kills.total() < options.kills or messages.total() < options.full_disks:
            if (tried := tried + 1) % TRIALS_A_LIBRARY == 0:
                trials.reset()
            activity = ACTIVITIES[tried % len(ACTIVITIES)]
            if kills.total() < options.kills:
                kills[activity] += bool(trials.kill(activity))  # work that had finished does not count
            elif message := trials.fill_disk(activity, really=True):
                messages[activity, message] += 1
    print(f"{kills.total()} kills: {dict(kills)}\n{messages.total()} full disks:")
    for (activity, message), count in messages.items():
        print(f"  {count} {activity}: {message}")
    print("After each, the library was sound and held every acknowledged correction.")


if __name__ == "__main__":
    main()
