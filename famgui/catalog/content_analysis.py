"""The content analyser's results. Each begins with a byte for its Topic and a byte for its appeal."""

from collections.abc import Iterable

from famgui.catalog import analyses
from famgui.catalog.sql import NOT_SHOWN, Db, value
from famgui.domain.topics import Topic

ANALYSER = "content"
VERSION = "siglip-base 1"  # change it with the networks, the vocabulary or the layout of a result


def results(db: Db, after: int) -> Iterable[tuple[int, int, bytes]]:
    return analyses.results(db, ANALYSER, VERSION, after)


def coverage(db: Db) -> tuple[int, int]:
    """Of the shown photos: how many are analysed, and how many there are."""
    total = value(db, "SELECT count(*) FROM photos WHERE state = 'shown'")
    sql = f"SELECT count(*) FROM analyses WHERE analyser = ? AND version = ? AND photo IN {NOT_SHOWN}"
    return analyses.count(db, ANALYSER, VERSION) - value(db, sql, ANALYSER, VERSION), total


def _heads(db: Db) -> Iterable[tuple[int, bytes]]:
    sql = "SELECT photo, substr(result, 1, 2) FROM analyses WHERE analyser = ? AND version = ?"
    return db.execute(f"{sql} AND result IS NOT NULL", (ANALYSER, VERSION))


def topics(db: Db) -> dict[int, Topic]:
    """Of the photos that have one."""
    return {photo: Topic(head[0]) for photo, head in _heads(db) if head[0]}


def appeal(db: Db) -> dict[int, int]:
    """From 0 to 255: how good a cover each analysed photo makes, by sharpness and light."""
    return {photo: head[1] for photo, head in _heads(db)}
