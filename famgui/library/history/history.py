"""Steps that can be undone and redone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Protocol

from famgui.catalog import (
    assignments,
    corrections,
    deleted_files,
    details,
    edits,
    journal,
    meta,
    photos,
    stacks,
)
from famgui.catalog.corrections import Correction, Effect
from famgui.catalog.database import Catalog
from famgui.catalog.sql import Db
from famgui.domain.errors import NotAllMoved
from famgui.domain.reports import Outcome


@dataclass
class Step:
    db: Db
    id: int
    label: str = ""
    doubts: list[str] = field(default_factory=list)
    person: int | None = None
    face: int | None = None
    album: int | None = None

    def done(self, label: str) -> Outcome:
        self.label = label
        return Outcome(label, tuple(self.doubts), self.person, self.face, self.album)


@contextmanager
def undoable(catalog: Catalog) -> Iterator[Step]:
    """All that is written inside is one step, which is on the disk when the block ends."""
    with catalog.writing() as db:
        step = Step(db, journal.begin_step(db))
        with journal.recording(db, step.id):
            yield step
            _propagate(db, step.id)
        photos.join_own_events(db, journal.touched(db, step.id, Correction.EVENT_PHOTO))
        journal.label_step(db, step.id, step.label)


def _propagate(db: Db, step: int) -> None:
    """Brings the other versions and the photos' details in line with what a step changed."""
    for kind in stacks.shared_kinds(db, "photos"):
        stacks.mirror(db, kind, journal.touched(db, step, kind))
    for kind in stacks.shared_kinds(db, "faces"):
        if twins := stacks.mirror(db, kind, journal.touched(db, step, kind)):
            assignments.apply_corrections(db, twins)
    detailed = corrections.having(Effect.DETAIL)
    sheets = journal.touched(db, step, Correction.PRINT, "sheet")
    details.refresh(
        db, {photo for kind in detailed for photo in journal.touched(db, step, kind)}.union(sheets)
    )
    if reframed := sheets + journal.touched(db, step, Correction.EDIT):
        assignments.apply_corrections(db, edits.faces_in(db, reframed))
    if sheets:  # the scan finds the faces in new prints
        meta.put(db, meta.Key.SCAN_DUE, 1)
    if journal.touched(db, step, Correction.EXCLUDED_FOLDER):
        from famgui.catalog.files import drop_excluded  # door: NumPy

        drop_excluded(db)


class FileMover(Protocol):
    """Moves the files of a step that deleted photos. Each method returns what went otherwise than asked."""

    def undo(self, step: int) -> str: ...
    def redo(self, step: int) -> str: ...


class History:
    def __init__(self, catalog: Catalog, mover: Callable[[], FileMover]) -> None:
        """`mover` is a function, so that only a step with files imports the code that moves them."""
        self._catalog, self._mover = catalog, mover

    def labels(self) -> tuple[str | None, str | None]:
        """What undo and redo would do."""
        with self._catalog.reading() as db:
            undo, redo = journal.next_step(db, redo=False), journal.next_step(db, redo=True)
        return undo.label if undo else None, redo.label if redo else None

    def undo(self) -> str | None:
        return self._swap(redo=False)

    def redo(self) -> str | None:
        return self._swap(redo=True)

    def _swap(self, redo: bool) -> str | None:
        """Files move first, as that can be repeated after a kill. NotAllMoved leaves the step taken."""
        with self._catalog.exclusive():
            with self._catalog.reading() as db:
                step = journal.next_step(db, redo)
                if step is None or not deleted_files.has_any(db, step.id):
                    step = None
            news = step and (self._mover().redo if redo else self._mover().undo)(step.id)
            label = self._swap_rows(redo)
        if news:
            raise NotAllMoved(news)
        return label

    def _swap_rows(self, redo: bool) -> str | None:
        with self._catalog.writing() as db:
            if (step := journal.next_step(db, redo)) is None:
                return None
            journal.swap(db, step.id)
            if step.is_outdated:
                # Faces have come or moved since, some of them because of this very step.
                assignments.apply_corrections(db)
                assignments.faces_changed(db, journal.touched(db, step.id, "assignments"))
            _propagate(db, step.id)
            if journal.touched(db, step.id, Correction.EVENT_PHOTO):
                from famgui.library.events.events import regroup  # door: NumPy

                regroup(db)
            return step.label
