"""Stacks the photos whose fingerprints are new since the last time."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from famgui.catalog import analyses, meta, prints, stacks, versions
from famgui.catalog.database import Catalog
from famgui.catalog.sql import Db
from famgui.domain.reports import Phase, Progress
from famgui.library.images.renditions import portraits_in
from famgui.library.processes import cores
from famgui.library.stacking.bursts import find_bursts
from famgui.library.stacking.matching import Matcher, is_within_reach
from famgui.library.stacking.shots import Shots
from famgui.library.stacking.storing import store
from famgui.media.versions.candidates import candidate_pairs
from famgui.media.versions.fingerprints import VERSION

STACKED_UP_TO = "stacked up to"  # in `meta`: the serial number of the last fingerprint that was searched
MISSED = "missed in stacking"  # in `meta`: a JSON list of photos whose files were wanted and out of reach
PAIRS_A_ROUND = 20
MOST_THREADS = 4  # only OpenCV's part of a comparison runs in parallel


def update_stacks(catalog: Catalog) -> Iterator[Progress]:
    """Stores all at the end, so one that is paused starts again.

    A photo that was saved over, or whose file is back, has its whole shot judged afresh.
    """
    with catalog.reading() as db:
        searched = meta.get(db, STACKED_UP_TO)
        results = list(analyses.results(db, versions.FINGERPRINT, VERSION, searched))
        last, new = results[-1][0] if results else searched, {photo: data for _serial, photo, data in results}
        missed, returned = _missed(db)
        parted = set(versions.with_same_shot(db, [*new, *returned]))
        new |= versions.fingerprints_of(db, VERSION, (parted | returned) - new.keys())
    if not new:
        return
    yield Progress(Phase.COMPARING)
    with catalog.reading() as db:
        old = (row for row in versions.fingerprints(db, VERSION, searched) if row[0] not in new)
        cut = prints.ever_made(db)  # a print's file holds more than the print, so it is nobody's version
        pairs = [pair for pair in candidate_pairs(new, old).tolist() if cut.isdisjoint(pair)]
        alike = {photo for pair in pairs for photo in pair}
        photos = versions.candidates(db, alike.union(versions.with_same_shot(db, alike)))
        photos |= {photo: photos[photo]._replace(shot=None, merit=None) for photo in parted & photos.keys()}
        fingerprints = versions.fingerprints_of(db, VERSION, photos)
    workers = min(cores(), MOST_THREADS)
    matcher = Matcher(catalog.folder, photos, fingerprints, pairs, workers)
    with closing(matcher), ThreadPoolExecutor(workers) as threads:
        shots = Shots(photos, matcher)
        for done in range(0, len(pairs), PAIRS_A_ROUND):
            yield Progress(Phase.COMPARING, done, len(pairs))
            shots.try_pairs(pairs[done : done + PAIRS_A_ROUND], threads)
    with catalog.writing() as db:
        stacks.part(db, parted)
        portraits_in(catalog.folder).erase(store(db, shots.grown()))
        versions.set_bursts(db, find_bursts(db, new.keys()))
        meta.put(db, STACKED_UP_TO, last)
        meta.put(db, MISSED, json.dumps(sorted(missed | matcher.missed)))


def _missed(db: Db) -> tuple[set[int], set[int]]:
    """Those that are still out of reach, and those that are back."""
    photos = versions.candidates(db, json.loads(meta.get(db, MISSED, "[]")))
    returned = {photo.id for photo in photos.values() if is_within_reach(photo)}
    return photos.keys() - returned, returned
