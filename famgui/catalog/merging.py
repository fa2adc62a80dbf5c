"""Makes two people one, with all that is known of either."""

from famgui.catalog import assignments, corrections, people
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import Db
from famgui.domain.names import NameKind, every_name
from famgui.domain.roles import Tie
from famgui.domain.text import name_key


def merge(db: Db, source: int, target: int) -> None:
    """Where both have a role or birth date, that of `target` stays. If either is hidden, both are.

    Both names and both notes are kept.
    """
    _merge_pairs(db, source, target)
    # The merge overrules an earlier "this is not them" about the faces of either.
    for one, other in ((source, target), (target, source)):
        theirs = "SELECT 1 FROM assignments a WHERE a.face = rejections.face AND a.person = ?"
        db.execute(f"DELETE FROM rejections WHERE person = ? AND EXISTS ({theirs})", (one, other))
    _keep_name_and_note(db, source, target)
    assignments.hold(db, source)
    corrections.transfer(db, "people", source, target)
    for name in ("assignments", "aliases"):
        db.execute(f"UPDATE {name} SET person = ? WHERE person = ?", (target, source))
    people.drop_guesses(db, source)


def _keep_name_and_note(db: Db, source: int, target: int) -> None:
    name_of = people.names(db)
    if name := name_of.get(source):
        corrections.put(db, Correction.FORMER_NAME, target, name)
        theirs = every_name(name_of.get(target, name), people.other_names(db, [target]).get(target, ()))
        if name_key(name) not in map(name_key, theirs):
            corrections.put(db, Correction.OTHER_NAME, target, name, NameKind.OTHER)
    notes = dict.fromkeys(corrections.get(db, Correction.NOTE, person) for person in (target, source))
    if note := "\n\n".join(filter(None, notes)):
        corrections.put(db, Correction.NOTE, target, note)


def _merge_pairs(db: Db, source: int, target: int) -> None:
    """These are stored in order of id, and nobody is paired with themselves."""

    def merged(*pair: int) -> list[int]:
        return [target if person == source else person for person in pair]

    ties = people.stated_ties(db)
    for tie, holds in ties.items():
        if source in (tie.first, tie.second):
            people.remove_tie(db, tie)
            new = Tie.between(tie.kind, *merged(tie.first, tie.second))
            if new.first != new.second and new not in ties:
                people.state_tie(db, new, holds)
    apart = db.execute(
        "DELETE FROM different_people WHERE ? IN (first, second) RETURNING *", (source,)
    ).fetchall()
    pairs = (sorted(merged(*pair)) for pair in apart if target not in pair)
    corrections.put_all(db, Correction.DIFFERENT, pairs)
