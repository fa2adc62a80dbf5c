"""Pairs new boxes with the faces that a photo already has."""

from collections.abc import Iterable, Mapping

from famgui.catalog import indexed, stacks
from famgui.catalog.indexed import StoredFace
from famgui.catalog.sql import Db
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


def match_animals(boxes: Mapping[int, Box], stored: Iterable[StoredFace]) -> dict[int, int]:
    """Like `match_boxes`, where one box may hold a head and the other the whole body."""
    pairs = ((key, box, face) for face in stored for key, box in boxes.items())
    return pair_off(
        {
            (key, face.id): box.overlap(face.box)
            for key, box, face in pairs
            if _agreement(box, face.box) or box.is_same_animal(face.box)
        }
    )


def in_another_version(db: Db, photo: int, box: Box, animal: bool = False) -> StoredFace | None:
    """A face at that place which has no twin in this photo yet, and whose corrections a new one takes."""
    ours = [face.id for face in indexed.faces(db, photo, animals=animal)]
    paired = {other for _one, other in stacks.counterparts(db, "faces", ours)}
    versions = (other for _one, other in stacks.counterparts(db, "photos", [photo]))
    theirs = (face for other in versions for face in indexed.faces(db, other, animals=animal))
    free = {face.id: face for face in theirs if face.id not in paired and face.kind.is_animal == animal}
    return free.get((match_animals if animal else match_boxes)({0: box}, free.values()).get(0, 0))


def _agreement(first: Box, second: Box) -> float:
    """Above 0 for two boxes around one face. Tools draw anything from the features to the whole head."""
    inside = first.intersection(second).area / max(min(first.area, second.area), 1e-12)
    overlap = first.overlap(second)
    return overlap if overlap >= 0.3 or (inside >= 0.75 and overlap >= 0.12) else 0.0
