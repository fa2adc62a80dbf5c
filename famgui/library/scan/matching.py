"""Pairs new boxes with the faces that a photo already has."""

from collections.abc import Iterable, Mapping

from famgui.catalog.indexed import StoredFace
from famgui.domain.box import Box
from famgui.domain.video import shared_sightings, unpack_path


def pair_off(merits: Mapping[tuple[int, int], float]) -> dict[int, int]:
    """Best first, each side once, and none of merit 0."""
    pairs: dict[int, int] = {}
    for new, old in sorted(merits, key=lambda pair: -merits[pair]):
        if merits[new, old] and new not in pairs and old not in pairs.values():
            pairs[new] = old
    return pairs


def match_boxes(boxes: Mapping[int, Box], stored: Iterable[StoredFace]) -> dict[int, int]:
    return pair_off(
        {(key, face.id): _agreement(box, face.box) for face in stored for key, box in boxes.items()}
    )


def match_paths(paths: Mapping[int, bytes | None], stored: Iterable[StoredFace]) -> dict[int, int]:
    """Like `match_boxes`, for the tracks of a video."""
    new = {key: unpack_path(path or b"") for key, path in paths.items()}
    old = {face.id: unpack_path(face.timing.path or b"") for face in stored}
    merits = (
        (key, face, shared_sightings(one, other)) for face, other in old.items() for key, one in new.items()
    )
    return pair_off({(key, face): merit for key, face, merit in merits if merit})


def _agreement(first: Box, second: Box) -> float:
    """Above 0 for two boxes around one face. Tools draw anything from the features to the whole head."""
    inside = first.intersection(second).area / max(min(first.area, second.area), 1e-12)
    overlap = first.overlap(second)
    return overlap if overlap >= 0.3 or (inside >= 0.75 and overlap >= 0.12) else 0.0
