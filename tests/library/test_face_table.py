"""The arrays that inference and events read from the catalogue."""

import sqlite3
from contextlib import closing

import numpy as np

from famgui.catalog import arrays, embeddings, guesses
from famgui.domain.box import Box
from famgui.domain.people import ModelKind
from famgui.domain.picture import AnalysedFace


def test_records_keep_nulls_signs_and_fractions_apart():
    dtype = np.dtype([("id", "i8"), ("event", "i8"), ("moment", "f8")])
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE TABLE t (id, event, moment)")
        assert not len(arrays.records(db, dtype, dtype.names, "t"))
        db.execute("INSERT INTO t VALUES (3, -2, -6e10), (1, NULL, NULL), (2, 7, 1700000000.25)")
        found = arrays.records(db, dtype, dtype.names, "t")
    np.testing.assert_equal(found.tolist(), [(1, 0, np.nan), (2, 7, 1700000000.25), (3, -2, -6e10)])


def test_the_kept_table_follows_faces_that_leave_return_and_change(family, monkeypatch):
    monkeypatch.setattr(embeddings, "BLOCK", 64)
    cache, handed_out = embeddings.TableCache(), []
    with family.catalog.reading() as db:
        everyone = guesses.assigned(db)["face"]

    def check(faces):
        with family.catalog.reading() as db:
            kept = cache.read(db, ModelKind.FULL, faces)
            handed_out.append((kept, embeddings.table_of(db, faces.tolist(), ModelKind.FULL)))
        for table, fresh in handed_out:
            np.testing.assert_equal(vars(table), vars(fresh))
        return kept

    check(everyone[:20])
    table = check(everyone)
    check(everyone[::2])
    columns = (table.embeddings, table.ages, table.male, table.quality, table.clothing)
    with family.catalog.writing() as db:
        for face in everyone[:2].tolist():  # one that is in the table now, and one that is not
            other = AnalysedFace(Box(0, 0, 1, 1), *(column[-1] for column in columns))
            embeddings.store(db, face, ModelKind.FULL, other)
    check(everyone[::2])
    assert (check(everyone).embeddings[:2] == table.embeddings[-1]).all()
