"""People as they stand now, where they appear, and the ties between them."""

import json
from collections.abc import Collection, Iterable, Mapping
from itertools import groupby
from operator import itemgetter

from famgui.catalog import corrections
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import LIST, NOT_SHOWN, Db, column, listed, value
from famgui.domain.dates import middle_year
from famgui.domain.guesses import Question, QuestionKind, ReasonKind, RoleReason
from famgui.domain.names import NameKind, OtherName, every_name
from famgui.domain.people import Person, PersonKind, WithheldNames
from famgui.domain.roles import Role, Tie, TieKind, Wording
from famgui.domain.skeleton import Skeleton
from famgui.domain.text import name_key
from famgui.domain.withheld import Withheld

# Names in a file without a box, unless the user said that a face in that photo is not them.
MENTIONS = """(
    SELECT a.person, o.stack AS photo FROM tags t CROSS JOIN aliases a ON a.id = alias
    CROSS JOIN photos o ON o.id = t.photo WHERE t.face IS NULL AND NOT EXISTS (
        SELECT 1 FROM faces f CROSS JOIN rejections r ON r.face = f.id
        WHERE f.photo = o.stack AND r.person = a.person))"""
APPEARANCES = f"""(
    SELECT person, photo FROM assignments WHERE person IS NOT NULL
    UNION ALL SELECT person, photo FROM {MENTIONS})"""
# `domain.people.visible` for SQL: of a row's `person`, and the photos with anyone who is not.
_IS_VISIBLE = "person NOT IN hidden_people"
PHOTOS_OF_HIDDEN = f"(SELECT photo FROM {APPEARANCES} WHERE person IN hidden_people)"
# They are listed also when they are in no photo.
_KEPT = """SELECT person FROM added_people UNION SELECT person FROM hidden_people
    UNION SELECT first FROM ties WHERE holds UNION SELECT second FROM ties WHERE holds"""


def new_person(db: Db, kind: PersonKind = PersonKind.PERSON) -> int:
    """Nobody sees them until they have a face or are an ADDED_PERSON. Ids are never reused."""
    return value(db, "INSERT INTO people (kind) VALUES (?) RETURNING id", kind)


def pets(db: Db) -> dict[int, PersonKind]:
    return {person: PersonKind(kind) for person, kind in db.execute("SELECT * FROM pets")}


def add(db: Db, name: str) -> int:
    """Someone who is listed though they are in no photo."""
    corrections.put(db, Correction.ADDED_PERSON, person := new_person(db))
    corrections.put(db, Correction.NAME, person, name)
    return person


def names(db: Db) -> dict[int, str]:
    """The user's name for each, or else the newest that files still state."""
    return _names(db, None)


def _names(db: Db, key: str | None) -> dict[int, str]:
    """With a key, it leaves out those whom no file calls so and the user has not named."""
    scope = "" if key is None else "WHERE person IN (SELECT person FROM aliases WHERE key = :key)"
    order = "EXISTS (SELECT 1 FROM tags WHERE alias = a.id), id"
    rows = db.execute(f"SELECT person, name FROM aliases a {scope} ORDER BY {order}", {"key": key})
    stated = dict(rows) | corrections.values(db, Correction.NAME)
    return {person: name for person, name in stated.items() if name}


def other_names(db: Db, only: Iterable[int] | None = None) -> dict[int, tuple[OtherName, ...]]:
    rows = sorted(corrections.rows(db, Correction.OTHER_NAME, only))
    return {
        person: tuple(OtherName(name, NameKind(kind)) for _person, name, kind in theirs)
        for person, theirs in groupby(rows, itemgetter(0))
    }


def _photo_counts(db: Db, only: Iterable[int] | None) -> dict[int, int]:
    scope, parameters = ("IS NOT NULL", ()) if only is None else (f"IN {LIST}", (listed(only),))
    faceless = "NOT EXISTS (SELECT 1 FROM assignments a WHERE a.person = m.person AND a.photo = m.photo)"
    rows = db.execute(
        f"""SELECT person, sum(photos) FROM (
                SELECT id AS person, photos FROM people WHERE id {scope} AND photos
                UNION ALL SELECT person, count(DISTINCT photo) FROM {MENTIONS} m
                    WHERE person {scope} AND photo NOT IN {NOT_SHOWN} AND {faceless} GROUP BY person)
            GROUP BY person""",
        parameters * 2,
    )
    return dict(rows)


def read(db: Db, only: Iterable[int] | None = None) -> list[Person]:
    """Everyone who is in a photo, was added, has a tie or is hidden.

    By id, anyone who has a name or a face is found too, even if all their photos are deleted or archived.
    """
    only = None if only is None else list(only)
    counts, name_of = _photo_counts(db, only), names(db)
    wanted = {*counts, *column(db, _KEPT)}
    if only is not None:
        faced = "SELECT value FROM json_each(?) WHERE (SELECT 1 FROM assignments WHERE person = value)"
        wanted = wanted.union(name_of, column(db, faced, listed(only))).intersection(only)
    theirs = f"SELECT face FROM assignments a WHERE a.person = p.id AND photo NOT IN {NOT_SHOWN}"
    if_theirs = f"SELECT face FROM assignments a WHERE +a.person = p.id AND photo NOT IN {NOT_SHOWN} AND face"
    chosen = "SELECT face FROM portraits WHERE person = p.id"
    rows = db.execute(
        f"""SELECT p.id, added, roles.role, guess.role, confidence, births.date, deaths.date, birth_year,
                wording, male, p.id IN hidden_people, p.id IN me, reason_kind, reason_years, reason_people,
                coalesce(
                    ({if_theirs} = ({chosen})),
                    ({if_theirs} IN (SELECT other FROM twin_faces WHERE face = ({chosen}))),
                    ({if_theirs} = cover), ({theirs}))
            FROM people p LEFT JOIN guessed_people guess ON guess.person = p.id
                LEFT JOIN roles ON roles.person = p.id LEFT JOIN wordings ON wordings.person = p.id
                LEFT JOIN births ON births.person = p.id LEFT JOIN deaths ON deaths.person = p.id
            WHERE p.id IN {LIST}""",
        (listed(wanted),),
    )
    others, notes = other_names(db, wanted), corrections.values(db, Correction.NOTE, wanted)
    people, kinds = [], pets(db)
    for person, added, given, guessed, confidence, birth, death, year, wording, male, *rest in rows:
        hidden, is_me, kind, *numbers, cover = rest
        role = guessed if given is None else given
        people.append(
            Person(
                id=person,
                name=name_of.get(person),
                role=Role(role) if role else None,
                role_confirmed=given is not None,
                role_confidence=1.0 if given is not None else confidence or 0.0,
                role_reason=RoleReason(ReasonKind(kind), *numbers).text if kind and given is None else "",
                birth_year=middle_year(birth) if birth else year,
                birth_given=birth,
                cover=cover,
                photos=counts.get(person, 0),
                hidden=bool(hidden),
                is_me=bool(is_me),
                death_given=death,
                wording=wording and Wording(wording),
                male=male,
                added=added,
                other_names=others.get(person, ()),
                note=notes.get(person, ""),
                kind=kinds.get(person, PersonKind.PERSON),
            )
        )
    return people


def called(db: Db, name: str) -> list[int]:
    """All who have that name, the most photographed first."""
    key = name_key(name)
    namesakes = [person for person, theirs in _names(db, key).items() if name_key(theirs) == key]
    counts = _photo_counts(db, namesakes) if len(namesakes) > 1 else {}
    return sorted(namesakes, key=lambda person: -counts.get(person, 0))


def shown_names(db: Db) -> dict[int, str]:
    """Of the people who are in a photo and not hidden."""
    name_of, hidden = names(db), corrections.values(db, Correction.HIDDEN)
    return {person: name_of[person] for person in _photo_counts(db, name_of.keys() - hidden.keys())}


def _present_names(db: Db, people: Collection[int]) -> set[str]:
    name_of, others = names(db), other_names(db, people)
    return {name for person in people for name in every_name(name_of.get(person), others.get(person, ()))}


def all_names_of(db: Db, people: Collection[int]) -> set[str]:
    """With those that they had before, and those that files give them."""
    parts = (
        f"SELECT name FROM {table} WHERE person IN {LIST}" for table in ("names", "former_names", "aliases")
    )
    return _present_names(db, people).union(
        filter(None, column(db, " UNION ".join(parts), *[listed(people)] * 3))
    )


def withheld(db: Db) -> WithheldNames:
    """A hidden person's former name is let out if someone else has it now: it was given in error."""
    hidden, name_of = corrections.values(db, Correction.HIDDEN), names(db)
    shown = {name for person, name in name_of.items() if person not in hidden}
    return WithheldNames(
        hidden=frozenset(_present_names(db, hidden) | (all_names_of(db, hidden) - shown)),
        forgotten=frozenset(column(db, "SELECT digest FROM forgotten_names")),
        shown=frozenset(shown),
    )


def withholding(db: Db) -> Withheld:
    """The test of whether a text names someone who is hidden or forgotten."""
    found = withheld(db)
    return Withheld(found.hidden, found.forgotten, found.shown)


def naming_nobody_hidden(db: Db, titles: Mapping[int, str]) -> dict[int, str]:
    names_one = withholding(db).is_in
    return {id_: text for id_, text in titles.items() if not names_one(text)}


def appearances(db: Db, photos: Iterable[int] | None = None) -> list[tuple[int, int]]:
    """(photo, person), each once, without hidden people."""
    scope, parameters = (
        (f"NOT IN {NOT_SHOWN}", ()) if photos is None else (f"IN {LIST}", (listed(photos),) * 2)
    )
    wanted = f"photo {scope} AND {_IS_VISIBLE} AND person IS NOT NULL"
    parts = (f"SELECT photo, person FROM {source} WHERE {wanted}" for source in ("assignments", MENTIONS))
    return db.execute(" UNION ".join(parts), parameters).fetchall()


def at_events(db: Db) -> dict[int, list[int]]:
    """Each event's people, the most photographed there first, without hidden people."""
    rows = db.execute(
        f"""SELECT event, person FROM {APPEARANCES} CROSS JOIN photos o ON o.id = photo
            WHERE o.state = 'shown' AND event IS NOT NULL AND {_IS_VISIBLE}
            GROUP BY event, person ORDER BY event, count(DISTINCT photo) DESC, min(photo), person"""
    )
    return {event: [person for _event, person in theirs] for event, theirs in groupby(rows, itemgetter(0))}


def photos_of(db: Db, people: Iterable[int]) -> list[int]:
    """Shown or not, and once for each face or mention."""
    sql = "SELECT json_group_array(photo) FROM {} WHERE person IN " + LIST
    ids = listed(people)
    return [
        *json.loads(value(db, sql.format("assignments"), ids)),
        *json.loads(value(db, sql.format(MENTIONS), ids)),
    ]


def mentions(db: Db) -> list[tuple[int, int]]:
    return db.execute(f"SELECT photo, person FROM {MENTIONS}").fetchall()


def companions(db: Db, person: int, most: int) -> list[tuple[int, int]]:
    """(person, shared photos), most first."""
    theirs = f"(SELECT photo FROM {APPEARANCES} WHERE person = ?1 AND photo NOT IN {NOT_SHOWN})"
    return db.execute(
        f"""SELECT person, count(DISTINCT photo) AS shared FROM (
                SELECT person, photo FROM assignments WHERE photo IN {theirs}
                UNION ALL SELECT person, photo FROM {MENTIONS} WHERE photo IN {theirs})
            WHERE person != ?1 AND {_IS_VISIBLE}
            GROUP BY person ORDER BY shared DESC, person LIMIT ?2""",
        (person, most),
    ).fetchall()


def shared_photos(db: Db, first: int, second: int) -> int:
    """The stills in which each has a face. In a video one person often has several."""
    both = """SELECT one.photo FROM assignments one CROSS JOIN assignments other ON other.photo = one.photo
        WHERE one.person = ? AND other.person = ?"""
    sql = f"SELECT count(*) FROM photos WHERE id IN ({both}) AND stack = id AND seconds IS NULL"
    return value(db, sql, first, second)


def earliest_moment(db: Db, faces: Iterable[int]) -> float | None:
    sql = f"SELECT min(moment) FROM faces f JOIN photos o ON o.id = f.photo WHERE f.id IN {LIST}"
    return value(db, sql, listed(faces))


def first_seen(db: Db, person: int) -> float | None:
    """The moment of their earliest photo."""
    sql = "SELECT min(moment) FROM assignments JOIN photos o ON o.id = photo WHERE person = ?"
    return value(db, sql, person)


def moments_seen(db: Db, people: Iterable[int]) -> dict[int, tuple[float, float]]:
    """Each one's first and last dated photo, in seconds."""
    rows = db.execute(
        f"""SELECT person, min(moment), max(moment) FROM assignments a JOIN photos o ON o.id = a.photo
            WHERE person IN {LIST} AND moment IS NOT NULL GROUP BY person""",
        (listed(people),),
    )
    return {person: (first, last) for person, first, last in rows}


def stated_ties(db: Db) -> dict[Tie, bool]:
    """False where the user denied the tie."""
    rows = corrections.rows(db, Correction.TIE)
    return {Tie(TieKind(kind), first, second): bool(holds) for first, second, kind, holds in rows}


def state_tie(db: Db, tie: Tie, holds: bool = True) -> None:
    corrections.put(db, Correction.TIE, tie.first, tie.second, tie.kind, holds)
    if holds and tie.replaced:
        remove_tie(db, tie.replaced)


def remove_tie(db: Db, tie: Tie) -> None:
    db.execute("DELETE FROM ties WHERE (kind, first, second) = (?, ?, ?)", tie)


def guessed_ties(db: Db) -> dict[Tie, float]:
    """Each with its confidence."""
    rows = db.execute("SELECT kind, first, second, confidence FROM guessed_ties")
    return {Tie(TieKind(kind), first, second): confidence for kind, first, second, confidence in rows}


def stated_roles(db: Db) -> list[dict[int, Role | None]]:
    """Those of each household, starting with the one in view."""
    households = {
        0: {who: Role(role) if role else None for who, role in corrections.rows(db, Correction.ROLE)}
    }
    for person, number, role in db.execute("SELECT * FROM other_roles ORDER BY household"):
        households.setdefault(number, {})[person] = Role(role)
    return list(households.values())


def skeleton(db: Db) -> Skeleton:
    stated = stated_ties(db)
    births = {person: middle_year(birth) for person, birth in corrections.rows(db, Correction.BIRTH)}
    denied = {tie for tie, holds in stated.items() if not holds}
    return Skeleton(stated.keys() - denied, denied, stated_roles(db), births)


def ties(db: Db) -> dict[Tie, bool]:
    """All that hold. True where the user stated the tie, or the roles that it follows from."""
    family = skeleton(db)
    family.add_guesses(guessed_ties(db))  # until inference has run again, some may be contradicted
    return {tie: tie in family.facts for tie in sorted(family.kinship.ties)}


def household(db: Db) -> int | None:
    """The person whose household the roles are seen from."""
    return value(db, "SELECT person FROM household UNION ALL SELECT person FROM guessed_household")


def drop_guesses(db: Db, person: int) -> None:
    db.execute("DELETE FROM guessed_people WHERE person = ?", (person,))
    db.execute("DELETE FROM guessed_household WHERE person = ?", (person,))
    db.execute("DELETE FROM guessed_ties WHERE ? IN (first, second)", (person,))
    db.execute("DELETE FROM questions WHERE ? IN (person, other)", (person,))


def show_role(db: Db, person: int, role: Role | None) -> None:
    """Replaces their guessed role with one that the user gave, or with none."""
    sql = "UPDATE guessed_people SET role = ?, confidence = ?, reason_kind = ? WHERE person = ?"
    db.execute(sql, (role, bool(role), ReasonKind.GIVEN if role else ReasonKind.NONE, person))


def drop_guessed_place(db: Db, person: int, role: Role) -> None:
    """With the ties that gave them that role: a child is one by their parents, a parent by children."""
    show_role(db, person, None)
    side = {Role.CHILD: "second", Role.RELATIVE: "first, second"}.get(role, "first")
    theirs = f"?1 IN ({side}) OR (kind != ?2 AND ?1 IN (first, second))"
    db.execute(f"DELETE FROM guessed_ties WHERE {theirs}", (person, TieKind.PARENT))


def copy_guessed_ties(db: Db, source: int, target: int) -> None:
    for (kind, *pair), confidence in guessed_ties(db).items():
        if source in pair and target not in pair:
            tie = Tie.between(kind, *(target if person == source else person for person in pair))
            sql = "INSERT INTO guessed_ties VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING"
            db.execute(sql, (tie.first, tie.second, kind, confidence))


def questions(db: Db) -> list[Question]:
    rows = db.execute("SELECT kind, person, other, face, role, gain, tie, pairs FROM questions ORDER BY rank")
    return [
        Question(
            QuestionKind(kind),
            person,
            other,
            face,
            role and Role(role),
            gain,
            tie and TieKind(tie),
            tuple(map(tuple, json.loads(pairs or "[]"))),
        )
        for kind, person, other, face, role, gain, tie, pairs in rows
    ]
