"""Steps that can be undone and redone."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from famgui.catalog import journal, meta, photos, placements
from famgui.catalog.database import Catalog
from famgui.catalog.said import Fact
from famgui.catalog.sql import Db
from famgui.domain.reports import Outcome


@dataclass
class Step:
    db: Db
    label: str = ""
    doubts: list[str] = field(default_factory=list)
    person: int | None = None
    face: int | None = None

    def done(self, label: str) -> Outcome:
        self.label = label
        return Outcome(label, tuple(self.doubts), self.person, self.face)


def _note_said(db: Db) -> None:
    meta.bump(db, meta.Key.SAID)
    meta.bump(db, meta.Key.REVISION)


@contextmanager
def undoable(catalog: Catalog) -> Iterator[Step]:
    """All that is said inside is one step, which is on the disk when the block ends."""
    with catalog.writing() as db:
        number, step = journal.begin_step(db), Step(db)
        with journal.recording(db, number):
            yield step
        journal.label_step(db, number, step.label)
        _note_said(db)


class History:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def labels(self) -> tuple[str | None, str | None]:
        """What undo and redo would do."""
        with self._catalog.reading() as db:
            undo, redo = journal.next_step(db, redo=False), journal.next_step(db, redo=True)
        return undo.label if undo else None, redo.label if redo else None

    def undo(self) -> str | None:
        return self._travel(redo=False)

    def redo(self) -> str | None:
        return self._travel(redo=True)

    def _travel(self, redo: bool) -> str | None:
        with self._catalog.writing() as db:
            if (step := journal.next_step(db, redo)) is None:
                return None
            journal.swap(db, step.id)
            if step.epoch != meta.get(db, meta.Key.EPOCH):
                # Faces have come or moved since, some of them because of this very step.
                placements.obey(db)
                placements.mark_pending(db, [placements.NO_FACE, *journal.faces_of(db, step.id)], said=False)
                meta.bump(db, meta.Key.UNSETTLED)
            photos.settle(db, journal.subjects_of(db, step.id, Fact.DATE))
            if journal.subjects_of(db, step.id, Fact.EVENT):
                from famgui.library.events import regroup

                regroup(db)
            _note_said(db)
            return step.label
