"""The time that each command takes, and each call behind the window, at 1,000 and at 100,000 photos.

    python -m benchmarks.features WORK --models DIR [--sizes small large] [--cpu]

WORK keeps the simulated libraries, as for `speed`. Their photos get made-up positions. One in a hundred
counts as having a copy, one in twenty as a version of another, and one in thirty as a video.
The commands run once each, in order, on one library. Linux only.
"""

import argparse
import ctypes
import os
import shlex
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks.discovery import add_positions
from benchmarks.indexing import FAMGUI, PR_SET_CHILD_SUBREAPER, timed
from benchmarks.sized import copy_of, scratch
from famgui.catalog import details, files, stacks
from famgui.domain.picture import Metadata
from famgui.domain.query import EVERYTHING
from famgui.library.library import Library
from famgui.library.processes import tune
from tests.support.families import as_ged, clan
from tests.support.libraries import write_scenery

TITLES = {"small": "1,000 photos", "large": "100,000 photos"}
CHOSEN, RELATIVES, ON_CARD = 100, 300, 20
COPY_EVERY, VERSION_EVERY, VIDEO_EVERY = 100, 20, 30
# PHOTOS are the newest 100, PHOTO is the newest, and FACE is one of Ann's.
# After the last two, a scan would infer everything.
COMMANDS = """
    people
    name 1 Ann
    name 2 Bob
    role 2 child
    birth Ann 1980
    assign FACE Bob
    merge 9 Bob
    undo
    redo
    tie Ann parent Bob
    kin Ann Bob
    review
    photos
    photos --json
    photos Ann at 30
    photos Ann and Bob in 2015
    photos in Spain
    photos candles
    photos blurry
    photos 25 December
    photos videos
    bursts
    keywords
    best-of
    best-of Ann
    sources
    faces --json
    faces Ann
    searches
    album add Best PHOTOS
    albums
    caption Summer PHOTOS
    keyword family PHOTOS
    favourite PHOTOS
    date 1999 PHOTOS
    place Bristol PHOTOS
    rate 4 PHOTOS
    crop PHOTO 0.1 0.1 0.8 0.8
    enhance PHOTOS
    kind 12 dog
    delete PHOTO --yes
    undo
    archive PHOTOS
    undo
    places
    events
    memories
    graph --json
    predict birthday
    duplicates
    gedcom TREE
    matches
    graph --output OUT/tree.ged
    accept album:Best
    export OUT/copies album:Best
    export OUT/web album:Best --format web
    export OUT/book.pdf album:Best --format pdf
    share OUT/best.famgui album:Best
    receive OUT/best.famgui OUT/received --yes
    export OUT --format csv
    sidecars on
    caption Winter PHOTOS
    sidecars off
    import CARD OUT/imported
    backup
    restore
    forget 3 --yes
"""
# In one process, in this order, so a call finds what earlier ones have cached.
CALLS = {
    "People": lambda it: it.browse.people(),
    "All photos": lambda it: it.browse.timeline(),
    "A person's faces": lambda it: it.browse.faces_of(1),
    "Their companions": lambda it: it.browse.companions(1),
    "Their years": lambda it: it.browse.growing_up(1),
    "Faces of nobody": lambda it: it.browse.ungrouped(),
    "Folders": lambda it: (it.browse.folders(), it.browse.directories()),
    "Albums": lambda it: it.browse.albums(),
    "Keywords": lambda it: it.browse.keywords(),
    "Recently added": lambda it: it.recent.timeline(),
    "Completing a search": lambda it: it.search.complete("An", 2),
    "Search: Ann at 30": lambda it: it.search.find("Ann at 30"),
    "Search: in Spain": lambda it: it.search.find("in Spain"),
    "Search: in France": lambda it: it.search.find("in France"),
    "Search: candles": lambda it: it.search.find("candles"),
    "Suggestions for a slip": lambda it: it.search.suggest("birthdy"),
    "Review": lambda it: it.review.questions(),
    "Who a face may be": lambda it: it.review.suggestions(1),
    "Events": lambda it: it.social.events(),
    "The graph": lambda it: it.social.graph(),
    "The tree": lambda it: it.kin.tree(),
    "Places": lambda it: it.places.overview(EVERYTHING),
    "Memories": lambda it: it.memories.all(),
    "Duplicates": lambda it: it.duplicates.sets(),
    "Bursts": lambda it: it.bursts.among(EVERYTHING),
    "Best Of": lambda it: it.best_of.pick(EVERYTHING),
    "Photos to date": lambda it: it.dating.undated(),
    "Likely sheets": lambda it: it.prints.likely_sheets(),
    "What deleting 100 photos takes": lambda it: it.deleting.plan(it.browse.timeline().ids[:CHOSEN]),
    "Preview of an export": lambda it: it.exports.preview(EVERYTHING),
}


def add_copies(library):
    with library.catalog.writing() as db:
        sql = f"SELECT photo, folder, path, size FROM files WHERE id % {COPY_EVERY} = 0"
        for photo, folder, path, size in db.execute(sql).fetchall():
            entry = files.FileEntry(folder, f"{os.fsdecode(path)} copy.jpg", size, 0, 0, False, False)
            files.attach(db, files.note(db, entry, None), photo, 0, Metadata())


def add_versions_and_videos(library):
    older = library.browse.timeline().ids[2 * CHOSEN :]  # the newest are exported, so their files are read
    with library.catalog.writing() as db:
        pairs = zip(older[::VERSION_EVERY], older[1::VERSION_EVERY], strict=False)
        stacks.join(db, [{best: 1.0, other: 0.5} for best, other in pairs], [])
        videos = older[2::VIDEO_EVERY]
        db.executemany("UPDATE photos SET seconds = 20, poster_time = 1 WHERE id = ?", zip(videos))
        db.executemany("UPDATE faces SET time = 1, start_time = 0, end_time = 9 WHERE photo = ?", zip(videos))
        details.refresh(db, videos)


@contextmanager
def prepared(work, size):
    """The library, and what the commands' capital words stand for."""
    with copy_of(work, size) as folder, scratch(work) as out:
        with Library(folder) as library:
            add_positions(library)
            add_copies(library)
            add_versions_and_videos(library)
            library.places.name_positions()
            library.inference.after_scan()
            photos, face = library.browse.timeline().ids[:CHOSEN], library.browse.faces_of(1)[0]
        (out / "clan.ged").write_text(as_ged(*clan(RELATIVES)), "utf-8")
        for number in range(ON_CARD):
            write_scenery(out / "card" / f"{number}.jpg", number)
        words = {"PHOTOS": " ".join(map(str, photos)), "PHOTO": str(photos[0]), "FACE": str(face)}
        paths = {"TREE": out / "clan.ged", "CARD": out / "card", "OUT": out}
        try:
            yield folder, words | {word: shlex.quote(str(path)) for word, path in paths.items()}
        finally:
            for sidecar in (work / size / "Photos").rglob("*.xmp"):
                sidecar.unlink()


def measure(work, size, models):
    """(title, seconds by the clock, CPU seconds) of each command and call."""
    with prepared(work, size) as (folder, words):
        for title in map(str.strip, COMMANDS.strip().splitlines()):
            line = title
            for word, meaning in words.items():
                line = line.replace(word, meaning)
            settings = {"FAMGUI_LIBRARY": str(folder), "FAMGUI_MODELS": str(models)}
            yield f"`{title}`", *timed([*FAMGUI, *shlex.split(line)], settings)
            if title == "duplicates":  # the last before the tree is imported, and anything is erased
                with Library(folder) as library:
                    calls = [(name, *_timed_call(call, library)) for name, call in CALLS.items()]
        yield from calls


def _timed_call(call, library):
    clock, cpu = time.perf_counter(), time.process_time()
    call(library)
    return time.perf_counter() - clock, time.process_time() - cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=lambda text: Path(text).resolve())
    parser.add_argument("--models", type=Path, required=True)
    parser.add_argument("--sizes", nargs="+", choices=TITLES, default=list(TITLES))
    parser.add_argument("--cpu", action="store_true", help="print CPU seconds, for a busy computer")
    options = parser.parse_args()
    options.work.mkdir(exist_ok=True)
    tune()
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    columns = [list(measure(options.work, size, options.models)) for size in options.sizes]
    print(f"| Feature | {' | '.join(map(TITLES.get, options.sizes))} |\n|---|{'--:|' * len(columns)}")
    for row in zip(*columns, strict=True):
        print(f"| {row[0][0]} | {' | '.join(f'{cell[1 + options.cpu]:.2f} s' for cell in row)} |")


if __name__ == "__main__":
    main()
