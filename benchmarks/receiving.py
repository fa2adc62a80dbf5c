"""Times receiving a shared file whose photos the library has already, with every face in them named.

python -m benchmarks.receiving [--photos N]
"""

import argparse
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from famgui.catalog import meta
from famgui.domain.family_file import Reach
from famgui.domain.query import EVERYTHING
from famgui.library.family_file import codec
from famgui.library.family_file.describing import describe
from famgui.library.library import Library
from tests.support.libraries import make_library

FACES_A_PHOTO = 2.6  # more than the simulation gives, so that there are enough photos


@contextmanager
def timed(what: str) -> Iterator[None]:
    clock, processor = time.perf_counter(), time.process_time()
    yield
    clock, processor = time.perf_counter() - clock, time.process_time() - processor
    print(f"{what}: {clock:.1f} s, of the processor {processor:.1f} s", flush=True)


def write_share(sender: Library, count: int, path: Path) -> None:
    """With a stand-in for each copy, since those of known photos are never opened."""
    photos = sender.browse.timeline().ids[:count]
    for person in sender.browse.people():
        sender.correct.name(person.id, f"Relative {person.id}")
    sender.correct.accept(EVERYTHING)
    sender.correct.caption(photos[::2], "At the lake")
    sender.correct.keywords(photos, ["Family"])
    sender.correct.favourite(photos[::10])
    sender.correct.date(photos[::10], datetime(2010, 5, 6))
    sender.correct.create_album("All", photos)
    copies = {photo: f"photos/{photo}.jpg" for photo in photos}
    with sender.catalog.reading() as db, ZipFile(path, "x") as archive:
        data = codec.encode(db, describe(db, photos, Reach.RELATIVES, copies))
        archive.writestr(codec.NAME, data, ZIP_DEFLATED)
        for name in copies.values():
            archive.writestr(name, bytes(100))
    print(f"{len(photos)} photos, and a family file of {len(data) / 1e6:.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--photos", type=int, default=5000)
    count = parser.parse_args().photos
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        make_library(folder, round(count * FACES_A_PHOTO)).close()
        shutil.copytree(folder / "library", folder / "hers", ignore=shutil.ignore_patterns("*.jpg"))
        with Library(folder / "hers") as sender:
            with sender.catalog.writing() as db:
                meta.put(db, meta.Key.IDENTITY, "hers")
            write_share(sender, count, folder / "shared")
        with Library(folder / "library") as library:
            with timed("Receiving, in all"):
                with timed("  the preview"):
                    (delivery := library.relatives.open(folder / "shared")).preview()
                with timed("  adding"):
                    arrival, _outcome = delivery.accept(folder / "new")
                with timed("  inference afterwards"):
                    library.infer()
            print("Added", ", ".join(arrival.added))
            with timed("Receiving it again"):
                assert library.relatives.open(folder / "shared").accept(folder / "new")[0].is_empty


if __name__ == "__main__":
    main()
