"""Between the catalogue and inference: the corrections that bind it, and what it last concluded."""

import json
import zlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from famgui.catalog import arrays, assignments, corrections, meta, people
from famgui.catalog.assignments import Status
from famgui.catalog.corrections import Correction
from famgui.catalog.meta import Key
from famgui.catalog.sql import LIST, Db, listed, value
from famgui.catalog.tables import table
from famgui.domain.dates import middle_year
from famgui.domain.evidence import NOBODY, Constraints, Guesses
from famgui.domain.guesses import PersonGuess, Question, ReasonKind, RoleReason
from famgui.domain.roles import Role, Tie, Wording

_ASSIGNMENT = np.dtype(
    [("face", "i8"), ("person", "i8"), ("standing", "i1"), ("confidence", "f4"), ("reason", "i1")]
)
# A confidence that moved by less than this is not worth a write, nor a row in the undo journal.
NOTICEABLE = 0.01


class Pending(NamedTuple):
    face: int
    corrected: bool
    former: int | None  # whom the user took the face from


def pending(db: Db) -> list[Pending]:
    return [Pending(*row) for row in db.execute("SELECT face, corrected, former FROM pending")]


def assigned(db: Db, faces: Iterable[int] | None = None) -> np.ndarray:
    """Those assignments, or all, as records by face. To inference a held face is a confirmed one."""
    columns = "face", f"coalesce(person, {NOBODY})", "standing", "confidence", "reason"
    scope, parameters = ("true", ()) if faces is None else (f"face IN {LIST}", (listed(faces),))
    found = arrays.records(db, _ASSIGNMENT, columns, f"assignments WHERE {scope}", *parameters)
    found["standing"][found["standing"] == Status.HELD] = Status.CONFIRMED
    return found


def constraints(db: Db, records: np.ndarray) -> Constraints:
    """Of people, whose faces `records` holds. Nothing that was said of a pet is among them."""
    pets = people.pets(db)

    def having(status: Status, name: str = "face") -> list[int]:
        return records[name][records["standing"] == status].tolist()

    def rows(kind: Correction) -> list[tuple[int, Any]]:
        return [row for row in corrections.rows(db, kind) if row[0] not in pets]

    def without_pets(pairs: Iterable[tuple[int, int]]) -> set[tuple[int, int]]:
        return {pair for pair in pairs if pair[1] not in pets}

    ties, (roles, *other_households) = people.stated_ties(db), people.stated_roles(db)
    return Constraints(
        person_of=dict(zip(having(Status.CONFIRMED), having(Status.CONFIRMED, "person"), strict=True)),
        not_person=without_pets(corrections.rows(db, Correction.REJECTION)),
        strangers=set(having(Status.STRANGER)),
        not_faces=set(having(Status.NOT_A_FACE)),
        different=without_pets(rows(Correction.DIFFERENT)),
        present=without_pets(people.mentions(db)),
        roles=roles,
        not_roles={(person, Role(role)) for person, role in rows(Correction.DENIED_ROLE)},
        births={person: middle_year(birth) for person, birth in rows(Correction.BIRTH)},
        ties={tie for tie, holds in ties.items() if holds},
        not_ties={tie for tie, holds in ties.items() if not holds},
        wordings={person: Wording(wording) for person, wording in rows(Correction.WORDING)},
        household=value(db, "SELECT person FROM household"),
        me=value(db, "SELECT person FROM me"),
        other_households=other_households,
        # Names from files settle nothing until the user takes a hand, or a first scan would stick early.
        named=people.names(db).keys() - pets.keys() if roles or ties or rows(Correction.NAME) else set(),
        restated=meta.get(db, Key.FAMILY_DIGEST) != _family_digest(db),
    )


def _family_digest(db: Db) -> int:
    """Changes with whatever is said of the family, and when a merge or an erasure changes its ties."""
    tables = "roles", "other_roles", "denied_roles", "births", "wordings", "ties", "household"
    rows = [db.execute(f"SELECT * FROM {name} ORDER BY 1").fetchall() for name in tables]
    pets = people.pets(db)
    rows = [[row for row in each if row[0] not in pets] for each in rows]
    method = meta.get(db, Key.MODELS), meta.get(db, Key.METHOD)  # better ones deserve a new search
    return zlib.crc32(json.dumps([*rows, method, sorted(people.guessed_ties(db))]).encode())


def latest(db: Db, records: np.ndarray, of_pets: bool = False) -> Guesses:
    """About people, or else about pets."""
    pets = people.pets(db)
    guessed = {
        person: PersonGuess(
            role=role and Role(role),
            confidence=confidence,
            birth_year=born,
            cover=cover,
            male=male,
            reason=RoleReason(ReasonKind(kind), *numbers),
        )
        for person, role, confidence, born, cover, male, kind, *numbers in db.execute(
            "SELECT * FROM guessed_people"
        )
        if (person in pets) == of_pets
    }
    persons, confidences, reasons = (records[name].copy() for name in ("person", "confidence", "reason"))
    asked = tuple(question for question in people.questions(db) if (question.person in pets) == of_pets)
    if of_pets:
        return Guesses(persons, confidences, reasons, guessed, questions=asked)
    return Guesses(
        persons,
        confidences,
        reasons,
        guessed,
        people.guessed_ties(db),
        asked,
        dict(db.execute("SELECT * FROM guessed_years")),
        value(db, "SELECT person FROM guessed_household"),
    )


def numbered(db: Db, guesses: Guesses, add: Callable[[int], int] | None = None) -> Guesses:
    """Gives new people their lasting ids, the most photographed first. `add` makes one who is no person."""
    fresh, index, counts = np.unique(
        guesses.persons[guesses.persons < 0], return_inverse=True, return_counts=True
    )
    ids = {
        new: add(new) if add else people.new_person(db)
        for new in fresh[np.argsort(-counts, kind="stable")].tolist()
    }
    persons = guesses.persons.copy()
    persons[persons < 0] = np.array([ids[int(person)] for person in fresh], np.int64)[index]

    def lasting(person: int) -> int:
        return ids.get(person, person)

    return replace(
        guesses,
        persons=persons,
        people={lasting(person): guess for person, guess in guesses.people.items()},
        ties={
            Tie.between(tie.kind, lasting(tie.first), lasting(tie.second)): confidence
            for tie, confidence in guesses.ties.items()
        },
        questions=tuple(
            replace(
                asked,
                person=lasting(asked.person),
                other=asked.other and lasting(asked.other),
                pairs=tuple((lasting(one), lasting(other)) for one, other in asked.pairs),
            )
            for asked in guesses.questions
        ),
        household=guesses.household and lasting(guesses.household),
    )


def store(db: Db, before: np.ndarray, guesses: Guesses) -> None:
    """Writes only what differs from the assignments `before`, and never over a correction."""
    differs = (before["person"] != guesses.persons) | (before["reason"] != guesses.reasons)
    differs |= np.abs(before["confidence"] - guesses.confidences) > NOTICEABLE
    differs &= before["standing"] == Status.GUESSED
    columns = guesses.persons, guesses.confidences, guesses.reasons, before["face"]
    db.executemany(
        f"UPDATE assignments SET person = nullif(?, {NOBODY}), confidence = ?, reason = ?"
        " WHERE face = ? AND NOT standing",
        zip(*(column[differs].tolist() for column in columns), strict=True),
    )
    assignments.copy_guesses_to_versions(db)
    ties = ((tie.first, tie.second, tie.kind, round(float(sure), 2)) for tie, sure in guesses.ties.items())
    _match(db, "guessed_people", (_person_row(*each) for each in guesses.people.items()))
    _match(db, "guessed_ties", ties)
    _match(
        db, "guessed_years", ((int(photo), round(float(year), 1)) for photo, year in guesses.years.items())
    )
    _match(db, "guessed_household", [(guesses.household,)] if guesses.household else [])
    _match(db, "questions", (_question_row(*each) for each in enumerate(guesses.questions)))
    meta.put(db, Key.FAMILY_DIGEST, _family_digest(db))


def _person_row(person: int, guess: PersonGuess) -> tuple[object, ...]:
    born, cover = guess.birth_year and round(float(guess.birth_year), 2), guess.cover and int(guess.cover)
    confidence, male = round(float(guess.confidence), 2), round(float(guess.male), 2)
    return person, guess.role, confidence, born, cover, male, *map(int, guess.reason)


def _question_row(rank: int, asked: Question) -> tuple[object, ...]:
    pairs = json.dumps(asked.pairs) if asked.pairs else None
    return (
        rank,
        asked.kind,
        asked.person,
        asked.other,
        asked.face,
        asked.role,
        asked.settles,
        asked.tie,
        pairs,
    )


def _match(db: Db, name: str, rows: Iterable[tuple[object, ...]]) -> None:
    """Makes the table hold these rows, touching only those that differ."""
    shape, old, new = table(db, name), set(db.execute(f"SELECT * FROM {name}")), set(rows)
    same = " AND ".join(f"{column} IS ?" for column in shape.columns)
    db.executemany(f"DELETE FROM {name} WHERE {same}", old - new)
    db.executemany(shape.upsert, new - old)


def clear_pending(db: Db, rows: Iterable[Pending]) -> None:
    db.executemany("DELETE FROM pending WHERE face = ?", ((row.face,) for row in rows))
