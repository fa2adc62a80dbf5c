"""Runs inference over the catalogue, and stores what it concludes."""

import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, replace

import numpy as np

from famgui.catalog import assignments, changes, events, guesses, journal, labels, meta, pets
from famgui.catalog.assignments import Status
from famgui.catalog.database import Catalog
from famgui.catalog.embeddings import TableCache
from famgui.catalog.meta import Key
from famgui.catalog.sql import Db
from famgui.domain.evidence import NOBODY, Constraints, FaceTable, Guesses
from famgui.domain.people import Method, ModelKind
from famgui.domain.picture import UNSEEN_QUALITY
from famgui.domain.reports import Followed
from famgui.inference.paper.limit import MAX_FACES, check_size
from famgui.library.events.events import group
from famgui.library.inferring.consequences import consequences
from famgui.library.inferring.pets import PetSnapshot, together

# After a scan, a library of up to this many faces is inferred afresh: it takes a few seconds at most.
QUICK_FACES = 20_000
# A larger one waits until this share of its faces has come or gone; until then new faces join known people.
CHANGED_SHARE = 0.1


@dataclass
class _Snapshot:
    revision: object
    method: Method
    pending: list[guesses.Pending]
    faces: FaceTable
    assigned: np.ndarray  # follows the rows of `faces`
    constraints: Constraints
    previous: Guesses
    released: list[int]
    pets: PetSnapshot
    only_animals: bool  # whether nothing has changed but that a scan found animals

    def rows(self, ids: list[int]) -> np.ndarray:
        return np.flatnonzero(np.isin(self.faces.ids, ids))


class InferenceRunner:
    """Inference holds no lock. Its result is dropped if the user has made a correction in the meantime."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._tables = TableCache()
        self._lock = threading.Lock()

    def is_due(self) -> bool:
        with self._catalog.reading() as db:
            return assignments.any_pending(db) or bool(meta.get(db, Key.EVENTS_STALE))

    def update(self) -> Followed:
        """Looks again at the faces that changed, and at those like them."""
        while self.is_due():
            if followed := self._attempt(afresh=False):
                return followed
        return Followed(())

    def prepare(self) -> None:
        """Gets ready ahead of need, while the workers are busy with new photos."""
        _import_inference()
        with self._lock, self._catalog.reading() as db:
            self._tables.preload(db, _models(db))

    def after_scan(self, method: Method | None = None, force: bool = False) -> None:
        """Infers everything afresh where that is due. If a correction comes between, the next scan does.

        Faces that `update` has dealt with, as after deleting or forgetting, wait for a scan that finds
        something. Otherwise guesses would shift for no reason that the user can see.
        """
        with self._catalog.reading() as db:
            has_news = meta.get(db, Key.NEWLY_READ) or assignments.any_pending(db)
            changed_faces, count = has_news and meta.get(db, Key.CHANGED_FACES), assignments.count(db)
            force |= method not in (None, meta.get(db, Key.METHOD, Method.JOINT))
        if force or (changed_faces and (count <= QUICK_FACES or changed_faces > CHANGED_SHARE * count)):
            self._attempt(afresh=True, method=method)
        self.update()

    def _attempt(self, afresh: bool, method: Method | None = None) -> Followed | None:
        with self._lock:
            self._regroup_events()
            with self._catalog.reading() as db:
                if not afresh and not assignments.any_pending(db):
                    return Followed(())
                with ThreadPoolExecutor(1) as beside:  # SQLite needs no turn in Python's interpreter
                    beside.submit(_import_inference)
                    now = self._read(db, method)
            if method is Method.PAPER:
                check_size(len(now.faces))
            elif len(now.faces) > MAX_FACES:
                now.method = Method.JOINT  # a library that has outgrown the paper's method carries on
            found, of_pets = _infer(now, afresh), now.pets.infer()
            with self._catalog.writing() as db:
                if _revision(db) != now.revision:
                    return None
                if afresh:
                    meta.put(db, Key.CHANGED_FACES, 0)
                    meta.put(db, Key.NEWLY_READ, 0)
                    meta.put(db, Key.METHOD, now.method)
                return _store(db, now, found, of_pets)

    def _regroup_events(self) -> None:
        """Outside the write lock where it can, as a large library takes most of a second."""
        with self._catalog.reading() as db:
            if not meta.get(db, Key.EVENTS_STALE):
                return
            stamp, grouping = meta.get(db, Key.WRITES), group(db)
        with self._catalog.writing() as db:
            events.store(db, *(grouping if meta.get(db, Key.WRITES) == stamp else group(db)))

    def _read(self, db: Db, method: Method | None) -> _Snapshot:
        everything, animals, pending = guesses.assigned(db), set(pets.animals(db)), guesses.pending(db)
        is_animal = np.isin(everything["face"], list(animals))
        everything, of_animals = everything[~is_animal], everything[is_animal]
        faces = self._tables.read(db, _models(db), everything["face"])
        assigned = everything[np.searchsorted(everything["face"], faces.ids)]
        # A face that the user named but the models cannot see, such as the back of a head, teaches nothing.
        if (unseen := (faces.quality <= UNSEEN_QUALITY) & (assigned["standing"] == Status.CONFIRMED)).any():
            faces, assigned = faces.take(np.flatnonzero(~unseen)), assigned[~unseen]
        previous = guesses.latest(db, assigned)
        now = _Snapshot(
            revision=_revision(db),
            method=method or Method(meta.get(db, Key.METHOD, Method.JOINT)),
            pending=pending,
            faces=faces,
            assigned=assigned,
            constraints=replace(guesses.constraints(db, everything), shown=previous),
            previous=previous,
            released=[],
            pets=PetSnapshot.read(db, of_animals),
            only_animals=all(row.face in animals and not row.corrected for row in pending),
        )
        _release_followers(db, now)
        return now


def _import_inference() -> None:
    import famgui.inference.joint  # noqa: F401  (a door, as in `_infer`)


def _revision(db: Db) -> object:
    """Differs after any write that may bear on inference."""
    return changes.stamps(db), meta.get(db, Key.CHANGED_FACES)


def _models(db: Db) -> ModelKind:
    return ModelKind(meta.get(db, Key.MODELS, ModelKind.FULL))


def _release_followers(db: Db, now: _Snapshot) -> None:
    """When the user moves faces, look-alikes that were only held or accepted in bulk move with them."""
    from famgui.inference import teaching  # door: as in `_infer`

    left = {row.face: row.former for row in now.pending if row.former}
    persons, moves = now.assigned["person"], defaultdict(list)
    for row in now.rows(list(left)).tolist():
        moves[left[int(now.faces.ids[row])], int(persons[row])].append(row)
    for (former, target), moved in moves.items():
        accepted = now.rows(labels.given_in_bulk(db, former))
        if former == target or not len(accepted):
            continue
        confirmed = np.flatnonzero((persons == former) & (now.assigned["standing"] == Status.CONFIRMED))
        joined = np.setdiff1d(np.flatnonzero((persons == target) & (target != NOBODY)), moved)
        rows = teaching.followers(
            now.faces, np.array(moved), joined, accepted, np.setdiff1d(confirmed, accepted)
        )
        if len(rows) < len(confirmed):  # a person is never left without a confirmed face
            now.previous.persons[rows] = target
            now.released += now.faces.ids[rows].tolist()
    if released := set(now.released):
        kept = {face: person for face, person in now.constraints.person_of.items() if face not in released}
        now.constraints = replace(now.constraints, person_of=kept)
        now.assigned["standing"][now.rows(now.released)] = Status.GUESSED


def _infer(now: _Snapshot, afresh: bool) -> Guesses:
    from famgui.inference import joint  # door: SciPy, which a new caption or album does not need

    if now.only_animals and not afresh:
        return now.previous
    if not len(now.faces):
        return replace(now.previous, people={}, ties={}, questions=(), years={}, household=None)
    if now.method is Method.PAPER:
        from famgui.inference.paper.method import infer

        return infer(now.faces, now.constraints, now.previous.persons, resume=not afresh)
    if afresh or not now.previous.people:
        return joint.infer(now.faces, now.constraints, now.previous.persons)
    changed = now.rows([row.face for row in now.pending] + now.released)
    return joint.refresh(now.faces, now.constraints, now.previous, changed)


def _store(db: Db, now: _Snapshot, found: Guesses, of_pets: Guesses) -> Followed:
    """What follows from a correction joins its undo step, so that one undo takes back both."""
    step = journal.next_step(db, redo=False) if any(row.corrected for row in now.pending) else None
    with journal.recording(db, step.id) if step else nullcontext():
        found = together(guesses.numbered(db, found), now.pets.numbered(db, of_pets))
        before = np.concatenate([now.assigned, now.pets.assigned])
        if now.released:
            labels.remove(db, now.released)
            assignments.apply_corrections(db, now.released)
        guesses.store(db, before, found)
        now.pets.note_stored(db)
        guesses.clear_pending(db, now.pending)
    journal.outdate(db, only_undone=step is not None)
    return Followed(_consequences(db, now, before, found) if step else ())


def _consequences(db: Db, now: _Snapshot, assigned: np.ndarray, found: Guesses) -> tuple[str, ...]:
    before = assigned["person"]
    moved = (before != found.persons) & (assigned["standing"] == Status.GUESSED)
    concerned = set(before[np.isin(assigned["face"], [row.face for row in now.pending])].tolist())
    concerned.update(row.former for row in now.pending if row.former)
    return consequences(db, replace(now.previous, persons=before), found, now.constraints, moved, concerned)
