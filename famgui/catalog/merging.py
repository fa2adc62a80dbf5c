"""Makes two people one, with all that is known of either."""

from famgui.catalog import assignments, corrections, people
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import Db
from famgui.domain.roles import Tie


def merge(db: Db, source: int, target: int) -> None:
    """Where both have a name, role or birth date, that of `target` stays. If either is hidden, both are."""
    _merge_pairs(db, source, target)
    # The merge overrules an earlier "this is not them" about the faces of either.
    for one, other in ((source, target), (target, source)):
        theirs = "SELECT 1 FROM assignments a WHERE a.face = rejections.face AND a.person = ?"
        db.execute(f"DELETE FROM rejections WHERE person = ? AND EXISTS ({theirs})", (one, other))
    if name := people.names(db).get(source):
        corrections.put(db, Correction.FORMER_NAME, target, name)
    assignments.hold(db, source)
    corrections.transfer(db, "people", source, target)
    assignments.transfer(db, source, target)
    db.execute("UPDATE aliases SET person = ? WHERE person = ?", (target, source))
    people.drop_guesses(db, source)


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
