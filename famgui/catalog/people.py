"""People as they stand now, where they appear, and the ties between them."""

from collections.abc import Iterable

from famgui.catalog import meta, said
from famgui.catalog.said import Fact
from famgui.catalog.sql import GONE, LIST, Db, column, listed, value
from famgui.domain.dates import middle_year
from famgui.domain.guesses import Question, QuestionKind
from famgui.domain.people import Person
from famgui.domain.roles import Role, Tie, TieKind
from famgui.domain.text import name_key

# Names in a file without a box, unless the user said that a face in that photo is not them.
MENTIONS = """(
    SELECT person, photo FROM tags t JOIN aliases a USING (key) WHERE t.face IS NULL AND NOT EXISTS (
        SELECT 1 FROM faces f CROSS JOIN facts
        WHERE f.photo = t.photo AND kind = 'not person' AND subject = +f.id AND object = +a.person))"""
APPEARANCES = f"""(
    SELECT person, photo FROM placements WHERE person IS NOT NULL
    UNION ALL SELECT person, photo FROM {MENTIONS})"""
_HIDDEN = "(SELECT subject FROM facts WHERE kind = 'hidden')"


def new_person(db: Db) -> int:
    return meta.bump(db, meta.Key.LAST_PERSON)


def names(db: Db) -> dict[int, str]:
    imported = dict(db.execute("SELECT person, min(name) FROM aliases GROUP BY person"))
    return {person: name for person, name in (imported | said.values(db, Fact.NAME)).items() if name}


def _photo_counts(db: Db, only: Iterable[int] | None) -> dict[int, int]:
    scope, parameters = ("IS NOT NULL", ()) if only is None else (f"IN {LIST}", (listed(only),))
    unplaced = "NOT EXISTS (SELECT 1 FROM placements p WHERE p.person = m.person AND p.photo = m.photo)"
    rows = db.execute(
        f"""SELECT person, sum(photos) AS total FROM (
                SELECT person, photos FROM tallies WHERE person {scope}
                UNION ALL SELECT person, -count(DISTINCT photo) FROM placements
                    WHERE photo IN {GONE} AND +person {scope} GROUP BY +person
                UNION ALL SELECT person, count(DISTINCT photo) FROM {MENTIONS} m
                    WHERE person {scope} AND photo NOT IN {GONE} AND {unplaced} GROUP BY person)
            GROUP BY person HAVING total""",
        parameters * 3,
    )
    return dict(rows)


def read(db: Db, only: Iterable[int] | None = None) -> list[Person]:
    """Everyone who is in a photo, hidden people too."""
    counts, name_of = _photo_counts(db, only), names(db)
    roles, births = said.values(db, Fact.ROLE), said.values(db, Fact.BIRTH)
    hidden, me = said.values(db, Fact.HIDDEN), said.values(db, Fact.ME)
    theirs = f"SELECT face FROM placements p WHERE p.person = j.value AND photo NOT IN {GONE}"
    rows = db.execute(
        f"""SELECT j.value, role, confidence, reason, birth_year, coalesce(
                ({theirs} AND face = (SELECT value FROM facts WHERE kind = 'cover' AND subject = +j.value)),
                ({theirs} AND face = cover), ({theirs}))
            FROM json_each(?) j LEFT JOIN profiles ON person = j.value""",
        (listed(counts),),
    )
    people = []
    for person, guessed_role, confidence, reason, birth_year, cover in rows:
        role, given, birth = roles.get(person, guessed_role), person in roles, births.get(person)
        people.append(
            Person(
                id=person,
                name=name_of.get(person),
                role=Role(role) if role else None,
                role_confirmed=given,
                role_confidence=1.0 if given else confidence or 0.0,
                role_reason="" if given else reason or "",
                birth_year=middle_year(birth) if birth else birth_year,
                birth_given=birth,
                cover=cover,
                photos=counts[person],
                hidden=person in hidden,
                is_me=person in me,
            )
        )
    return people


def appearances(db: Db, photos: Iterable[int] | None = None) -> list[tuple[int, int]]:
    """(photo, person), each once, without hidden people."""
    scope, parameters = (f"NOT IN {GONE}", ()) if photos is None else (f"IN {LIST}", (listed(photos),) * 2)
    wanted = f"photo {scope} AND person NOT IN {_HIDDEN} AND person IS NOT NULL"
    parts = (f"SELECT photo, person FROM {source} WHERE {wanted}" for source in ("placements", MENTIONS))
    return db.execute(" UNION ".join(parts), parameters).fetchall()


def mentions(db: Db) -> list[tuple[int, int]]:
    return db.execute(f"SELECT photo, person FROM {MENTIONS}").fetchall()


def companions(db: Db, person: int, most: int) -> list[tuple[int, int]]:
    """(person, shared photos), most first."""
    theirs = f"(SELECT photo FROM {APPEARANCES} WHERE person = ?1 AND photo NOT IN {GONE})"
    return db.execute(
        f"""SELECT person, count(DISTINCT photo) AS shared FROM (
                SELECT person, photo FROM placements WHERE photo IN {theirs}
                UNION ALL SELECT person, photo FROM {MENTIONS} WHERE photo IN {theirs})
            WHERE person != ?1 AND person NOT IN {_HIDDEN}
            GROUP BY person ORDER BY shared DESC, person LIMIT ?2""",
        (person, most),
    ).fetchall()


def shared_photos(db: Db, first: int, second: int) -> int:
    """In which each has a face."""
    of = "SELECT photo FROM placements WHERE person = ?"
    return value(db, f"SELECT count(*) FROM ({of} INTERSECT {of})", first, second)


def earliest_moment(db: Db, faces: Iterable[int]) -> float | None:
    sql = f"SELECT min(moment) FROM faces f JOIN photos o ON o.id = f.photo WHERE f.id IN {LIST}"
    return value(db, sql, listed(faces))


def stated_ties(db: Db) -> dict[Tie, bool]:
    """False where the user denied the tie."""
    return {
        Tie(TieKind(kind), first, second): bool(holds)
        for kind in said.TIES
        for first, second, holds in said.rows(db, kind)
    }


def guessed_ties(db: Db) -> set[Tie]:
    return {Tie(TieKind(kind), *pair) for kind, *pair in db.execute("SELECT * FROM guessed_ties")}


def drop_guesses(db: Db, person: int) -> None:
    db.execute("DELETE FROM profiles WHERE person = ?", (person,))
    db.execute("DELETE FROM guessed_ties WHERE ? IN (first, second)", (person,))
    db.execute("DELETE FROM questions WHERE ? IN (person, other)", (person,))


def questions(db: Db) -> list[Question]:
    rows = db.execute("SELECT kind, person, other, face, role, settles FROM questions ORDER BY rank")
    return [
        Question(QuestionKind(kind), person, other, face, role and Role(role), settles)
        for kind, person, other, face, role, settles in rows
    ]


def aliases_of(db: Db, people: Iterable[int]) -> list[str]:
    return column(db, f"SELECT name FROM aliases WHERE person IN {LIST}", listed(people))


def called(db: Db, name: str) -> int | None:
    """Who has that name. Someone who is in a photo comes before someone who no longer is."""
    key = name_key(name)
    namesakes = [person for person, theirs in names(db).items() if name_key(theirs) == key]
    counts = _photo_counts(db, namesakes) if len(namesakes) > 1 else {}
    return max(namesakes, key=lambda person: counts.get(person, 0), default=None)


def drop_guessed_role(db: Db, person: int) -> None:
    db.execute("UPDATE profiles SET role = NULL, confidence = 0, reason = '' WHERE person = ?", (person,))


def shown_names(db: Db) -> dict[int, str]:
    """Of the people who are in a photo and not hidden."""
    name_of, hidden = names(db), said.values(db, Fact.HIDDEN)
    return {person: name_of[person] for person in _photo_counts(db, name_of.keys() - hidden.keys())}
