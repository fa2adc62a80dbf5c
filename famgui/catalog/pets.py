"""The animals in photos: which photos are still to be searched, and what the inference of pets reads."""

import math
import os
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from famgui.catalog import analyses, corrections, people
from famgui.catalog.assignments import ANIMALS, Status
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import LIST, Db, column, listed, value
from famgui.domain.dates import EPOCH, SECONDS_A_YEAR, span, to_seconds
from famgui.domain.people import FaceReason, PersonKind
from famgui.domain.pets import AnalysedAnimal, AnimalTable, PetConstraints

ANALYSER = "pets"
VERSION = "1"  # change it with the networks or the embedding, and drop the stored embeddings in an upgrade

_SEARCHED = "o.state IN ('shown', 'archived') AND seconds IS NULL AND digest NOTNULL AND NOT o.is_screenshot"
# Marked by the user or in a file, and not yet seen by the models.
_UNSEEN = f"""(SELECT photo FROM assignments
    WHERE face IN {ANIMALS} AND face NOT IN (SELECT face FROM pet_embeddings))"""


class Still(NamedTuple):
    photo: int
    path: str
    turns: int  # clockwise quarters from the file to the stored thumbnail
    extra_turns: int  # and from that to the photo as shown


def waiting(db: Db) -> list[Still]:
    """Newest first."""
    rows = db.execute(
        f"""SELECT o.id, path, f.turns, o.extra_turns FROM photos o CROSS JOIN files f ON f.id = file
            WHERE {_SEARCHED} AND (o.id NOT IN {analyses.DONE} OR o.id IN {_UNSEEN})
            ORDER BY +moment DESC, o.id DESC""",
        (ANALYSER, VERSION),
    )
    return [Still(photo, os.fsdecode(path), *turns) for photo, path, *turns in rows]


def coverage(db: Db) -> tuple[int, int]:
    """Of the photos that pets are sought in: how many have been searched, and how many there are."""
    sql = f"SELECT count(*) FILTER (WHERE id IN {analyses.DONE}), count(*) FROM photos o WHERE {_SEARCHED}"
    return db.execute(sql, (ANALYSER, VERSION)).fetchone()


def animals(db: Db) -> list[int]:
    return column(db, f"SELECT * FROM {ANIMALS}")


def animals_in(db: Db, photo: int) -> list[int]:
    """As `animals`, without going through them all."""
    return column(
        db,
        """SELECT face FROM assignments a JOIN faces f ON f.id = face WHERE a.photo = ?
            AND (kind != 'person' OR EXISTS (SELECT 1 FROM pets WHERE person = a.person))""",
        photo,
    )


def store(db: Db, face: int, seen: AnalysedAnimal) -> None:
    packed = seen.embedding.astype("<f2").tobytes()
    db.execute("INSERT OR REPLACE INTO pet_embeddings VALUES (?, ?, ?)", (face, seen.kind, packed))


def _rows(db: Db, wanted: str, faces: Iterable[int]) -> list[tuple]:
    """Of those in the best version of a photo that is there, unless the user said that they show a person."""
    return db.execute(
        f"""SELECT e.face, {wanted} FROM pet_embeddings e CROSS JOIN assignments a ON a.face = e.face
            CROSS JOIN faces f ON f.id = e.face CROSS JOIN photos o ON o.id = f.photo
            WHERE e.face IN {LIST} AND file IS NOT NULL AND stack = o.id
                AND (NOT standing OR person IS NULL OR person IN (SELECT person FROM pets))
            ORDER BY e.face""",
        (listed(faces),),
    ).fetchall()


def table_of(db: Db, faces: Iterable[int]) -> AnimalTable:
    rows = _rows(db, "o.id, moment, f.width * f.height, e.kind, packed", faces)
    ids, photos, moments, areas, kinds, packed = zip(*rows, strict=True) if rows else [()] * 6
    return AnimalTable(
        np.array(ids, np.int64),
        np.array(photos, np.int64),
        EPOCH.year + np.array(moments, float) / SECONDS_A_YEAR,
        np.array(areas, np.float32),
        np.array(kinds, str),
        np.frombuffer(b"".join(packed), "<f2").reshape(len(rows), -1 if rows else 0).astype(np.float32),
    )


def state_of(db: Db, faces: Iterable[int]) -> list[tuple]:
    """Changes whenever their table or who they are does, and is far quicker to read."""
    return _rows(db, "moment, f.x, f.width, person, standing", faces)


def constraints(db: Db, records: np.ndarray) -> PetConstraints:
    """`records` are the animals' rows of `guesses.assigned`."""
    pets, rows = people.pets(db), records[["face", "person", "standing"]].tolist()
    reasons = {Status.STRANGER: FaceReason.LIKE_STRANGER, Status.NOT_A_FACE: FaceReason.LIKE_NOT_A_FACE}
    births, deaths = (corrections.values(db, kind, pets) for kind in (Correction.BIRTH, Correction.DEATH))

    def year(dates: dict[int, str], pet: int, end: int, otherwise: float) -> float:
        return EPOCH.year + to_seconds(span(dates[pet])[end]) / SECONDS_A_YEAR if pet in dates else otherwise

    return PetConstraints(
        pet_of={face: who for face, who, status in rows if status == Status.CONFIRMED and who in pets},
        not_pet={row for row in corrections.rows(db, Correction.REJECTION) if row[1] in pets},
        dismissed={face: reasons[status] for face, _who, status in rows if status in reasons},
        different=set(corrections.rows(db, Correction.DIFFERENT, pets)),
        lives={
            pet: (year(births, pet, 0, -math.inf), year(deaths, pet, 1, math.inf))
            for pet in sorted(births | deaths)
        },
    )


def learn_kinds(db: Db) -> None:
    """A pet whom nobody has called a dog or a cat is what the models mostly take it for."""
    unknown = "SELECT id FROM people WHERE kind = 'pet' AND photos"
    usual = """SELECT e.kind FROM assignments a CROSS JOIN pet_embeddings e ON e.face = a.face
        WHERE person = ? GROUP BY e.kind ORDER BY count(*) DESC, e.kind"""
    for pet in column(db, unknown):
        if (kind := value(db, usual, pet)) in (PersonKind.DOG, PersonKind.CAT):
            db.execute("UPDATE people SET kind = ? WHERE id = ?", (kind, pet))
