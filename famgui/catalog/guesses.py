"""Between the catalogue and inference: what it must obey, and what it last concluded."""

from collections.abc import Iterable
from dataclasses import astuple, replace
from typing import NamedTuple

import numpy as np

from famgui.catalog import people, said
from famgui.catalog.placements import Standing
from famgui.catalog.said import Fact
from famgui.catalog.sql import Db
from famgui.domain.dates import middle_year
from famgui.domain.evidence import NOBODY, Constraints, Guesses
from famgui.domain.guesses import PersonGuess
from famgui.domain.roles import Role, Tie

_PLACEMENT = np.dtype(
    [("face", "i8"), ("person", "i8"), ("standing", "i1"), ("confidence", "f4"), ("reason", "i1")]
)
# A confidence that moved by less than this is not worth a write, nor a row in the undo journal.
NOTICEABLE = 0.01


class Pending(NamedTuple):
    face: int
    said: bool
    former: int | None  # whom the user took the face from


def pending(db: Db) -> list[Pending]:
    return [Pending(*row) for row in db.execute("SELECT face, said, former FROM pending")]


def placed(db: Db) -> np.ndarray:
    """Every placement in order of face, as records."""
    sql = (
        f"SELECT face, coalesce(person, {NOBODY}), standing, confidence, reason FROM placements ORDER BY face"
    )
    return np.fromiter(db.execute(sql), _PLACEMENT)


def constraints(db: Db, placements: np.ndarray) -> Constraints:
    def having(standing: Standing, name: str = "face") -> list[int]:
        return placements[name][placements["standing"] == standing].tolist()

    def pairs(kind: Fact) -> set[tuple[int, int]]:
        return {(subject, object_) for subject, object_, _value in said.rows(db, kind)}

    ties = people.stated_ties(db)
    return Constraints(
        person_of=dict(zip(having(Standing.CONFIRMED), having(Standing.CONFIRMED, "person"), strict=True)),
        not_person=pairs(Fact.NOT_PERSON),
        strangers=set(having(Standing.STRANGER)),
        not_faces=set(having(Standing.NOT_A_FACE)),
        different=pairs(Fact.DIFFERENT),
        present=set(people.mentions(db)),
        roles={person: Role(role) if role else None for person, role in said.values(db, Fact.ROLE).items()},
        not_roles={(person, Role(role)) for person, role, _value in said.rows(db, Fact.NOT_ROLE)},
        births={person: middle_year(birth) for person, birth in said.values(db, Fact.BIRTH).items()},
        ties={tie for tie, holds in ties.items() if holds},
        not_ties={tie for tie, holds in ties.items() if not holds},
    )


def latest(db: Db, placements: np.ndarray) -> Guesses:
    profiles = {
        person: PersonGuess(role and Role(role), *rest)
        for person, role, *rest in db.execute("SELECT * FROM profiles")
    }
    persons, confidences, reasons = (placements[name].copy() for name in ("person", "confidence", "reason"))
    ties, questions = people.guessed_ties(db), tuple(people.questions(db))
    return Guesses(persons, confidences, reasons, profiles, ties, questions)


def numbered(db: Db, guesses: Guesses) -> Guesses:
    """Gives new people their lasting ids, the most photographed first."""
    fresh, index, counts = np.unique(
        guesses.persons[guesses.persons < 0], return_inverse=True, return_counts=True
    )
    ids = {int(fresh[k]): people.new_person(db) for k in np.argsort(-counts, kind="stable")}
    persons = guesses.persons.copy()
    persons[persons < 0] = np.array([ids[int(person)] for person in fresh], np.int64)[index]

    def lasting(person: int) -> int:
        return ids.get(person, person)

    return replace(
        guesses,
        persons=persons,
        people={lasting(person): guess for person, guess in guesses.people.items()},
        ties={Tie.between(tie.kind, lasting(tie.first), lasting(tie.second)) for tie in guesses.ties},
        questions=tuple(
            replace(asked, person=lasting(asked.person), other=asked.other and lasting(asked.other))
            for asked in guesses.questions
        ),
    )


def store(db: Db, before: np.ndarray, guesses: Guesses) -> None:
    """Writes only what differs from the placements `before`, and never over what was said."""
    differs = (before["person"] != guesses.persons) | (before["reason"] != guesses.reasons)
    differs |= np.abs(before["confidence"] - guesses.confidences) > NOTICEABLE
    differs &= before["standing"] == Standing.GUESSED
    columns = guesses.persons, guesses.confidences, guesses.reasons, before["face"]
    db.executemany(
        f"UPDATE placements SET person = nullif(?, {NOBODY}), confidence = ?, reason = ?"
        " WHERE face = ? AND NOT standing",
        zip(*(column[differs].tolist() for column in columns), strict=True),
    )
    _match(db, "profiles", ((person, *_rounded(guess)) for person, guess in guesses.people.items()))
    _match(db, "guessed_ties", guesses.ties)
    _match(db, "questions", ((rank, *astuple(asked)[:6]) for rank, asked in enumerate(guesses.questions)))


def _rounded(guess: PersonGuess) -> tuple[object, ...]:
    born = guess.birth_year and round(float(guess.birth_year), 2)
    return guess.role, round(float(guess.confidence), 2), guess.reason, born, guess.cover and int(guess.cover)


def _match(db: Db, table: str, rows: Iterable[tuple[object, ...]]) -> None:
    """Makes the table hold these rows, touching only those that differ."""
    cursor = db.execute(f"SELECT * FROM {table}")
    names, old, new = [column[0] for column in cursor.description], set(cursor), set(rows)
    same = " AND ".join(f"{name} IS ?" for name in names)
    db.executemany(f"DELETE FROM {table} WHERE {same}", old - new)
    db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(names))})", new - old)


def clear_pending(db: Db, rows: Iterable[Pending]) -> None:
    db.executemany("DELETE FROM pending WHERE face = ?", ((row.face,) for row in rows))
