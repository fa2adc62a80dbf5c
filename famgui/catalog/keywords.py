"""The keywords in use, and the photos that have one. Case does not count."""

import json
from collections import Counter, defaultdict

from famgui.catalog.memo import until_next_write
from famgui.catalog.people import PHOTOS_OF_HIDDEN
from famgui.catalog.sql import Db, column
from famgui.domain.photos import Keyword
from famgui.domain.text import fold, name_key


def read(db: Db) -> list[Keyword]:
    """In alphabetical order, each in its commonest spelling. A favourite is the cover, or else the newest.

    Taggers and exports repeat the names of people among a file's keywords. Those count only if typed here.
    """
    typed = map(name_key, column(db, "SELECT DISTINCT keyword FROM keywords WHERE present"))
    names = set(map(name_key, column(db, "SELECT name FROM aliases"))).difference(typed)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    covers: dict[str, tuple[float, int]] = {}
    for word, count, rank, photo in db.execute(
        f"""SELECT value, count(*), max(ifnull(moment, -1e10) + 1e11 * favourite
                - 1e12 * (o.id IN {PHOTOS_OF_HIDDEN})), o.id
            FROM photos o, json_each(keywords) WHERE state = 'shown' GROUP BY value"""
    ):
        if (key := name_key(word)) in names:
            continue
        spellings[key][word] = count
        covers[key] = max(covers.get(key, (rank, photo)), (rank, photo))
    found = (Keyword(it.most_common(1)[0][0], it.total(), covers[key][1]) for key, it in spellings.items())
    return sorted(found, key=lambda keyword: fold(keyword.word))


def lists_with(db: Db, word: str) -> list[str]:
    """The values of the column `keywords` that hold the word."""
    return _lists(db).get(name_key(word), [])


@until_next_write
def _lists(db: Db) -> dict[str, list[str]]:
    found = defaultdict(list)
    for stored in column(db, "SELECT DISTINCT keywords FROM photos WHERE keywords IS NOT NULL"):
        for word in json.loads(stored):
            found[name_key(word)].append(stored)
    return found
