"""Finds the pairs of fingerprints that share several keypoints, without comparing all with all.

In each round all keypoints are sorted by another choice of their steadiest bits, and only neighbours in that
order are compared in full (Charikar 2002). The cost is n log n, however alike the pictures are.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from famgui.media.versions.fingerprints import KEYPOINT, keypoints

ROUNDS = 8
KEY_BITS = 28
NEIGHBOURS = 8  # more copies than this of one picture are still linked, as a chain
MOST_DIFFERENT_BITS = 28
FEWEST_SHARED = 2
_FILTER_BITS = 22  # of a key, by which old keypoints that match no new one are set aside

# Each key takes its bits from the 48 coarsest.
_KEYS = [
    np.uint64(sum(1 << int(bit) for bit in np.random.RandomState(seed).permutation(48)[:KEY_BITS]))
    for seed in range(ROUNDS)
]
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing: spreads a key over the high bits


def candidate_pairs(fingerprints: Sequence[bytes], known: int = 0) -> np.ndarray:
    """Indices (pairs, 2), the lower first, and the likeliest pair first.

    The first `known` fingerprints were searched before, so pairs among them are left out.
    """
    bits = keypoints(b"".join(fingerprints))["bits"]
    coarse, fine = np.ascontiguousarray(bits.T)
    counts = np.fromiter(map(len, fingerprints), int, len(fingerprints)) // KEYPOINT.itemsize
    owner = np.repeat(np.arange(len(counts)), counts)
    first_new = int(counts[:known].sum())
    matches = [np.empty(0, np.int64)]
    for key in _KEYS:
        for first, second in _neighbours((coarse & key) * _MIXER, first_new):
            different = np.bitwise_count(coarse[first] ^ coarse[second])
            different += np.bitwise_count(fine[first] ^ fine[second])
            alike = (different <= MOST_DIFFERENT_BITS) & (second >= first_new)
            matches.append(first[alike] * len(counts) + owner[second[alike]])
    keypoint, other = np.divmod(np.unique(np.concatenate(matches)), max(1, len(counts)))
    pairs, shared = np.unique(owner[keypoint] * len(counts) + other, return_counts=True)
    likeliest = np.argsort(-shared, kind="stable")[: np.count_nonzero(shared >= FEWEST_SHARED)]
    found = np.column_stack(np.divmod(pairs[likeliest], max(1, len(counts))))
    return found[found[:, 0] != found[:, 1]]


def _neighbours(hashes: np.ndarray, first_new: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Indices of keypoints with the same hash, the lower first."""
    if first_new:
        slots = (hashes >> np.uint64(64 - _FILTER_BITS)).view(np.int64)
        wanted = np.zeros(1 << _FILTER_BITS, bool)
        wanted[slots[first_new:]] = True
        indices = np.flatnonzero(wanted[slots])
        hashes = hashes[indices]
    else:
        indices = np.arange(len(hashes))
    # Sorting plain numbers is several times as fast as argsort, so the index rides in the low bits.
    low = np.uint64((1 << int(indices.max(initial=0)).bit_length()) - 1)
    packed = np.sort(hashes & ~low | indices.view(np.uint64))
    same = np.flatnonzero(packed[:-1] ^ packed[1:] <= low)
    for step in range(1, NEIGHBOURS + 1):
        same = same[same + step < len(packed)]
        same = same[packed[same] ^ packed[same + step] <= low]
        yield (packed[same] & low).view(np.int64), (packed[same + step] & low).view(np.int64)
