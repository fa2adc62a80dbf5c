"""Ties the names that files state to faces and people, and follows what other tools do to them."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np

from famgui.catalog import assignments, corrections, embeddings, indexed, meta, people, tags
from famgui.catalog.corrections import Correction
from famgui.catalog.indexed import FaceState, StoredFace
from famgui.catalog.labels import Label
from famgui.catalog.sql import Db
from famgui.catalog.tags import Tag
from famgui.domain.box import Box
from famgui.domain.people import ModelKind
from famgui.domain.picture import NameTag
from famgui.domain.text import searchable
from famgui.library.correct.merging import merge_people
from famgui.library.scan.matching import match_animals, match_boxes, pair_off
from famgui.media.regions import SAME_FACE, checked

# Two faces of one name in a photo are one person above this cosine, as in a mirror or a collage.
SAME_PERSON = 0.55


def store(db: Db, photo: int, file: int, turns: int, names: Sequence[NameTag]) -> list[int]:
    """Puts them in place of the file's earlier ones. Returns the faces that this may change."""
    before = tags.of_file(db, photo, file)
    if not names and not before:
        return []
    stored = [face for face in indexed.faces(db, photo, animals=True) if face.state != FaceState.LOST]
    names = checked(names, [face.box.turned(-turns) for face in stored if not face.kind.is_animal])
    names = [tag for tag in names if not tags.is_forgotten(db, tag.name)]
    boxes = {index: tag.box.turned(turns) for index, tag in enumerate(names) if tag.box}
    faces = _matched(boxes, names, stored)
    for index in boxes.keys() - faces.keys():
        faces[index] = indexed.add_face(db, photo, boxes[index], kind=names[index].kind)
        if not names[index].kind.is_animal:
            indexed.set_models(db, photo, None)
    forgotten = {face.id for face in stored if face.state == FaceState.FORGOTTEN}
    still_stated = {alias for tag in names for alias in _aliases(db, tag)}
    dropped = [tag for tag in before if tag.alias not in still_stated]
    after: list[Tag] = []
    for index, tag in enumerate(names):
        if (face := faces.get(index)) not in forgotten:
            after.append(Tag(_alias(db, tag, face, after, before, dropped), face))
    tags.replace(db, photo, file, after)
    return [*faces.values(), *(face.id for face in stored)]


def _matched(boxes: dict[int, Box], names: Sequence[NameTag], stored: list[StoredFace]) -> dict[int, int]:
    """A pet's box often holds a person's face too, so it takes a face only if that fills it."""
    of_pets = {index: box for index, box in boxes.items() if names[index].kind.is_animal}
    humans = [face for face in stored if not face.kind.is_animal]
    faces = match_boxes({index: box for index, box in boxes.items() if index not in of_pets}, humans)
    filling = {
        (index, face.id): overlap
        for index, box in of_pets.items()
        for face in humans
        if face.id not in faces.values() and (overlap := box.overlap(face.box)) >= SAME_FACE
    }
    return (
        faces | match_animals(of_pets, (face for face in stored if face.kind.is_animal)) | pair_off(filling)
    )


def _aliases(db: Db, tag: NameTag) -> dict[int, int]:
    """A name without a box or a kind, as in a list of who is shown, is a pet's if only a pet has it."""
    known = tags.aliases_for(db, tag.name, tag.kind.is_animal)
    return known or ({} if tag.box else tags.aliases_for(db, tag.name, is_pet=True))


def _alias(
    db: Db, stated: NameTag, face: int | None, beside: list[Tag], before: list[Tag], dropped: list[Tag]
) -> int:
    """`beside` are the file's tags so far, `before` its earlier ones, and `dropped` those that it lost."""
    name, is_pet, known, pets = stated.name, stated.kind.is_animal, _aliases(db, stated), people.pets(db)
    add_alias, called = partial(tags.add_alias, db, name, is_pet=is_pet), people.called(db, name)
    namesakes = [who for who in called if (who in pets) == is_pet] or ([] if is_pet or stated.box else called)
    known |= {add_alias(who): who for who in namesakes if who not in known.values()}
    taken = {tag.alias for tag in beside if tag.alias in known and not _may_be_one(db, face, tag.face)}
    owner = tags.owner(db, face)
    if free := [alias for alias in known if alias not in taken]:
        return max(free, key=lambda alias: (Tag(alias, face) in before, known[alias] == owner))
    overwritten = [tag.alias for tag in dropped if tag.face == face]
    if len(overwritten) == 1:
        return add_alias(people.new_person(db, stated.kind), replaces=overwritten[0])
    if (
        owner is None
        or known
        or (is_pet and owner not in pets)
        or not _is_fuller_or_shorter(name, people.names(db).get(owner, ""))
    ):
        owner = people.new_person(db, stated.kind)
    return add_alias(owner)


def _is_fuller_or_shorter(name: str, other: str) -> bool:
    """As "Bob Smith" is beside "Bob", or beside no name at all."""
    ours, theirs = set(searchable(name).split()), set(searchable(other).split())
    return ours <= theirs or theirs <= ours


def _may_be_one(db: Db, face: int | None, other: int | None) -> bool:
    if face is None or other is None:
        return True
    found = embeddings.of_faces(db, [face, other], ModelKind.FULL)
    return len(found) == 2 and float(found[face] @ found[other]) >= SAME_PERSON


def reconcile(db: Db) -> None:
    """Call it once all changed files are read."""
    renamed = tags.renamed(db)
    for new, old in renamed:
        if (new in (pets := people.pets(db))) == (old in pets):
            merge_people(db, new, old)
    moved = [face for aliases in tags.shared_names(db) for face in _sort_namesakes(db, aliases)]
    if renamed or moved:
        assignments.apply_corrections(db, None if renamed else moved)
        assignments.faces_changed(db, moved)


def _sort_namesakes(db: Db, aliases: dict[int, int]) -> list[int]:
    """Gives each face of a shared name to the namesake whom it looks most like. Returns those that moved.

    Each is known by the faces that the user confirmed, and by the first photo that shows two of them.
    """
    in_photo: dict[int, dict[int, int]] = defaultdict(dict)
    for photo, face, alias in tags.boxed(db, aliases):
        in_photo[photo][face] = alias
    alias_of = {person: alias for alias, person in aliases.items()}
    examples = dict(next((faces for faces in in_photo.values() if len(set(faces.values())) > 1), {}))
    for face, label, person in corrections.rows(db, Correction.FACE_LABEL):
        if label == Label.CONFIRMED and person in alias_of:
            examples[face] = alias_of[person]
    tagged = {face: alias for faces in in_photo.values() for face, alias in faces.items()}
    examples |= {face: alias for face, alias in tagged.items() if alias not in set(examples.values())}
    found = embeddings.of_faces(db, [*examples, *tagged], ModelKind(meta.get(db, meta.Key.MODELS, "full")))
    centres: dict[int, np.ndarray] = {}
    for face in examples.keys() & found.keys():
        centres[examples[face]] = centres.get(examples[face], 0) + found[face]
    centres = {alias: total / np.linalg.norm(total) for alias, total in centres.items()}
    moved = []
    for faces in in_photo.values():
        merits = {
            (f, a): 2 + float(found[f] @ centre) for f in faces if f in found for a, centre in centres.items()
        }
        for face, alias in pair_off(merits).items():
            if alias != faces[face]:
                tags.redirect(db, face, faces[face], alias)
                moved.append(face)
    return moved
