"""Finds bursts: alike photos that one camera took in quick succession."""

from collections.abc import Iterator, Mapping, Set

import numpy as np

from famgui.catalog import versions
from famgui.catalog.sql import Db
from famgui.catalog.versions import Candidate
from famgui.media.versions.alignment import FEWEST_INLIERS, shared_keypoints
from famgui.media.versions.fingerprints import VERSION

LONGEST_GAP = 2  # seconds; cameras' clocks count whole ones
FEWEST_FRAMES = 3
REACH, FEW = 600, 1000  # with at most FEW new photos, only REACH seconds around each are read


def find_bursts(db: Db, new: Set[int]) -> list[tuple[int | None, int]]:
    """(its burst or None, photo) for each photo that was taken in a run with a new one."""
    timeline = np.array(versions.timeline(db, new, REACH if len(new) <= FEW else None)).reshape(-1, 2)
    ids, moments = timeline[:, 0].astype(int), timeline[:, 1]
    run = np.cumsum(np.diff(moments, prepend=-np.inf) > LONGEST_GAP)
    is_wanted = np.isin(run, run[np.isin(ids, list(new))]) & (np.bincount(run)[run] >= FEWEST_FRAMES)
    photos = versions.candidates(db, ids[is_wanted].tolist()).values()
    stills = [photo for photo in photos if photo.exposed is not None and photo.seconds is None]
    fingerprints = versions.fingerprints_of(db, VERSION, (it.id for it in stills))
    stills.sort(key=lambda photo: (photo.camera or "", photo.exposed, photo.name))
    return [
        (min(photo.id for photo in frames) if len(frames) >= FEWEST_FRAMES else None, frame.id)
        for frames in _sequences(stills, fingerprints)
        for frame in frames
    ]


def _sequences(photos: list[Candidate], fingerprints: Mapping[int, bytes]) -> Iterator[list[Candidate]]:
    """They must look alike too: a batch of scans often carries one date."""
    frames: list[Candidate] = []
    for photo in photos:
        if frames and not _follows(frames[-1], photo, fingerprints):
            yield frames
            frames = []
        frames.append(photo)
    yield frames


def _follows(last: Candidate, photo: Candidate, fingerprints: Mapping[int, bytes]) -> bool:
    if last.camera != photo.camera or (photo.exposed or 0) - (last.exposed or 0) > LONGEST_GAP:
        return False
    shared, _theirs = shared_keypoints(fingerprints.get(last.id, b""), fingerprints.get(photo.id, b""))
    return len(shared) >= FEWEST_INLIERS
