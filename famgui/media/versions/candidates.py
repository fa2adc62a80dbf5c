"""Finds the pairs of fingerprints that share several keypoints, without comparing all with all.

In each round all keypoints are sorted by another choice of their steadiest bits, and only neighbours in that
order are compared in full (Charikar 2002). The cost is n log n, however alike the pictures are.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

import numpy as np

from famgui.media.versions.fingerprints import KEYPOINT, is_sparse, keypoints

ROUNDS = 8  # at most 8, as a keypoint's rounds are the bits of one byte
KEY_BITS = 28
NEIGHBOURS = 8  # more copies than this of one picture are still linked, as a chain
MOST_DIFFERENT_BITS = 28
FEWEST_SHARED = 2
BLOCK = 500  # fingerprints
# Old keypoints that match no new one are set aside by so many bits of a key's hash: first by a table that
# fits the processor's cache, and the few that are left by a large one.
_ROUGH_BITS, _FILTER_BITS = 17, 20

# Each key takes its bits from the 48 coarsest.
_KEYS = [
    np.uint64(sum(1 << int(bit) for bit in np.random.RandomState(seed).permutation(48)[:KEY_BITS]))
    for seed in range(ROUNDS)
]
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing: spreads a key over the high bits


def candidate_pairs(new: Mapping[int, bytes], old: Iterable[tuple[int, bytes]] = ()) -> np.ndarray:
    """The photos (pairs, 2) whose fingerprints are alike, the likeliest first. The second of each is new."""
    new_part = _unpacked(new.items())
    in_all_rounds = np.full(len(new_part[0]), 2**ROUNDS - 1, np.uint8)
    parts = [*_near_to(new_part[0], iter(old)), (*new_part, in_all_rounds)]
    coarse, fine, owner, rounds = map(np.concatenate, zip(*parts, strict=True))
    first_new, base = len(owner) - len(new_part[2]), owner.max(initial=0) + 1
    del parts, new_part
    matches = [np.empty(0, np.int64)]
    for round_, key in enumerate(_KEYS):
        for first, second in _neighbours((coarse & key) * _MIXER, (rounds & 1 << round_) > 0):
            different = np.bitwise_count(coarse[first] ^ coarse[second])
            different += np.bitwise_count(fine[first] ^ fine[second])
            alike = (different <= MOST_DIFFERENT_BITS) & (second >= first_new)
            matches.append(first[alike] * base + owner[second[alike]])
    keypoint, other = np.divmod(np.unique(np.concatenate(matches)), base)
    pairs, shared = np.unique(owner[keypoint] * base + other, return_counts=True)
    sparse = [photo for photo, data in new.items() if is_sparse(data)]  # one shared keypoint must do
    enough = (shared >= FEWEST_SHARED) | np.isin(pairs % base, sparse)
    likeliest = np.argsort(-shared[enough], kind="stable")
    found = np.column_stack(np.divmod(pairs[enough][likeliest], base))
    return found[found[:, 0] != found[:, 1]]


def _unpacked(fingerprints: Iterable[tuple[int, bytes]]) -> tuple[np.ndarray, ...]:
    """Each keypoint's coarse bits, its fine bits and its photo, all (keypoints,)."""
    rows = list(fingerprints)
    bits = keypoints(b"".join(data for _photo, data in rows))["bits"]
    photos = np.array([photo for photo, _data in rows], np.int64)
    counts = np.array([len(data) for _photo, data in rows], np.int64) // KEYPOINT.itemsize
    return np.ascontiguousarray(bits[:, 0]), bits[:, 1], np.repeat(photos, counts)


def _near_to(new: np.ndarray, old: Iterator[tuple[int, bytes]]) -> Iterator[tuple[np.ndarray, ...]]:
    """The old keypoints that may share a key with a new one. Each has a bit for the rounds where it may."""
    filters: list[tuple[np.ndarray, np.ndarray]] = []
    while block := list(islice(old, BLOCK)):
        filters = filters or [_filters(new, key) for key in _KEYS]
        coarse, fine, owner = _unpacked(block)
        low, near = coarse.astype(np.uint32), np.zeros(len(coarse), np.uint8)
        for round_, (key, (rough, exact)) in enumerate(zip(_KEYS, filters, strict=True)):
            maybe = np.flatnonzero(rough.take(_rough_slots(low, key), mode="wrap"))
            near[maybe[exact.take(_slots(coarse[maybe], key))]] |= 1 << round_
        rows = np.flatnonzero(near > 0)
        yield coarse[rows], fine[rows], owner[rows], near[rows]


def _filters(new: np.ndarray, key: np.uint64) -> tuple[np.ndarray, np.ndarray]:
    rough, exact = np.zeros(1 << _ROUGH_BITS, bool), np.zeros(1 << _FILTER_BITS, bool)
    rough[_rough_slots(new.astype(np.uint32), key)] = exact[_slots(new, key)] = True
    return rough, exact


def _rough_slots(low: np.ndarray, key: np.uint64) -> np.ndarray:
    """From the low half of the coarse bits, as processors multiply several such numbers at once."""
    return (low & key.astype(np.uint32)) * np.uint32(_MIXER >> np.uint64(32)) >> np.uint32(32 - _ROUGH_BITS)


def _slots(coarse: np.ndarray, key: np.uint64) -> np.ndarray:
    return ((coarse & key) * _MIXER >> np.uint64(64 - _FILTER_BITS)).view(np.int64)


def _neighbours(hashes: np.ndarray, among: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Indices of keypoints in the mask `among` with the same hash, the lower first."""
    # Sorting plain numbers is several times as fast as argsort, so the index rides in the low bits.
    low = np.uint64((1 << len(hashes).bit_length()) - 1)
    packed = (hashes & ~low | np.arange(len(hashes), dtype=np.uint64))[among]
    packed.sort()
    same = np.flatnonzero(packed[:-1] ^ packed[1:] <= low)
    for step in range(1, NEIGHBOURS + 1):
        same = same[same + step < len(packed)]
        same = same[packed[same] ^ packed[same + step] <= low]
        yield (packed[same] & low).view(np.int64), (packed[same + step] & low).view(np.int64)
