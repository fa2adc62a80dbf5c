"""Scores pictures of one scene against each other, by their cached portraits and thumbnails."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from simplejpeg import decode_jpeg

from famgui.domain.box import Box
from famgui.domain.people import Face, Person
from famgui.domain.roles import Role
from famgui.library.browse.browse import Browse
from famgui.library.images.images import Images
from famgui.media.sharpness import sharpness
from famgui.media.thumbnails import HEAD_LIFT, HEAD_MARGIN
from famgui.vision.builtin import BuiltinModels
from famgui.vision.facing import facing

# What each counts for: the family, others whom famgui knows, all other faces together, and the whole picture.
FAMILY, ACQUAINTANCE, UNKNOWN, SCENE = 1.0, 0.3, 0.15, 0.1
MOST_UNKNOWN = 4  # the largest, as a crowd's faces are too small to judge
MISSING = 0.05  # the score of someone whom only other frames show
# A face keeps a sharpness of about 0.5 when plainly blurred, so the ratio is raised to this power.
SHARPNESS_POWER = 3


def scores(frames: Sequence[int], browse: Browse, images: Images) -> dict[int, float]:
    """A weighted sum of logarithms, so that one spoilt face outweighs several slightly better ones."""
    people, models = {person.id: person for person in browse.people()}, BuiltinModels()
    of_people: dict[int, dict[int, float]] = defaultdict(dict)  # person: frame: score
    of_others: dict[int, list[float]] = defaultdict(list)
    for face in sorted(browse.faces_in(frames), key=lambda face: -face.box.area):
        if face.person in people:
            of_people[face.person].setdefault(face.photo, _face_score(face, images, models))
        elif not face.stranger and len(of_others[face.photo]) < MOST_UNKNOWN:
            of_others[face.photo].append(_face_score(face, images, models))
    parts = [(_weight(people[person]), seen) for person, seen in of_people.items()]
    parts.append((UNKNOWN, {frame: float(np.mean(found)) for frame, found in of_others.items() if found}))
    parts.append((SCENE, {frame: _sharpness(images.thumbnail(frame)) for frame in frames}))
    total = dict.fromkeys(frames, 0.0)
    for weight, seen in parts:
        if best := max(seen.values(), default=0):
            for frame in frames:
                total[frame] += weight * np.log(max(MISSING, seen.get(frame, 0) / best))
    return total


def _weight(person: Person) -> float:
    return FAMILY if person.role is not Role.FRIEND and (person.role or person.name) else ACQUAINTANCE


def _face_score(face: Face, images: Images, models: BuiltinModels) -> float:
    portrait = images.portrait(face.id)
    return portrait_score(decode_jpeg(portrait), models) if portrait else 0.0


def portrait_score(pixels: np.ndarray, models: BuiltinModels) -> float:
    """From 0 to 1, for a square of RGB pixels as `thumbnails.portrait` cuts it."""
    side, height = len(pixels), len(pixels) / HEAD_MARGIN
    box = Box(side / 2 - 0.4 * height, (side - height) / 2 + HEAD_LIFT * height, 0.8 * height, height)
    # Without most of the background, which may be sharp while the head moves.
    rows, columns = (
        slice(round(start), round(start + height) + 2) for start in (box.top, (side - height) / 2)
    )
    return (sharpness(pixels[rows, columns]) or 0) ** SHARPNESS_POWER * facing(models, pixels, box)


def _sharpness(jpeg: bytes | None) -> float:
    return (sharpness(decode_jpeg(jpeg)) or 0) ** SHARPNESS_POWER if jpeg else 0.0
