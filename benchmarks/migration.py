"""Times the migration of a large catalogue of format 1, made by repeating the rows of the tests' sample.

python -m benchmarks.migration [--photos N]
"""

import argparse
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from famgui.library.library import Library

SAMPLE = Path(__file__).parents[1] / "tests/library/formats/1_everything.sql"
# Each copy's ids follow on from the sample's.
_REPEATED = {
    "photos": "id + n * :photos, randomblob(16), orientation, turns, fingerprint, width, height,"
    " models, folder, file + n * :photos, moment + n, caption, rating, words, NULL",
    "files": "id + n * :photos, folder, CAST(directory || n || substr(path, length(directory) + 1) AS BLOB),"
    " CAST(directory || n AS BLOB), size, modified, sidecar_stamp, is_raw, on_other_drive, offline,"
    " photo + n * :photos, turns, problem, failed, taken + n, date_rank, caption, keywords, rating, latitude,"
    " longitude, words",
    "faces": "id + n * :faces, photo + n * :photos, x, y, width, height, 0, state",
    "descriptions": "NULL, face + n * :faces, models, packed",
    "verdicts": "face + n * :faces, verdict, person",
    "placements": "face + n * :faces, photo + n * :photos, person, standing, confidence, reason",
}


def build(path: Path, photos: int) -> None:
    with closing(sqlite3.connect(path)) as db:
        db.executescript(SAMPLE.read_text(encoding="utf-8"))
        sizes = {
            name: db.execute(f"SELECT max(id) FROM {name}").fetchone()[0] for name in ("photos", "faces")
        }
        db.execute("CREATE TEMP TABLE copies (n)")
        db.executemany("INSERT INTO copies VALUES (?)", ((n + 1,) for n in range(photos // sizes["photos"])))
        for table, columns in _REPEATED.items():
            db.execute(f"INSERT INTO {table} SELECT {columns} FROM copies CROSS JOIN {table}", sizes)
        db.commit()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--photos", type=int, default=100_000)
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder) / "catalogue.sqlite", parser.parse_args().photos)
        wall, cpu = time.perf_counter(), time.process_time()
        with Library(Path(folder)) as library:
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            print(
                f"{library.browse.photo_count():,} photos, with the backup: {wall:.1f} s ({cpu:.1f} s of CPU)"
            )


if __name__ == "__main__":
    main()
