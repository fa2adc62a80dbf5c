"""Stores what the workers found."""

import os
from collections.abc import Iterable

from famgui.catalog import (
    analyses,
    assignments,
    corrections,
    embeddings,
    files,
    folders,
    indexed,
    meta,
    photos,
    stacks,
    tags,
)
from famgui.catalog.corrections import Correction
from famgui.catalog.database import Catalog
from famgui.catalog.indexed import STILL, FaceState, StoredFace
from famgui.catalog.sql import Db
from famgui.domain.box import Box
from famgui.domain.dates import to_seconds
from famgui.i18n import joined
from famgui.library.images.renditions import portraits_in, thumbnails_in
from famgui.library.scan import names, stated
from famgui.library.scan.analysers import FINGERPRINT, SHARPNESS
from famgui.library.scan.jobs import Examine, FaceAnalysis, Failure, FindFaces, Job, Reading, Result
from famgui.library.scan.lineage import Edit, find_edit
from famgui.library.scan.matching import match_boxes, match_paths
from famgui.library.scan.survey import entry
from famgui.library.sidecars.news import without_own
from famgui.library.stacking.framing import pass_on, pass_to_heirs

MOSTLY_INSIDE = 0.5  # of a marked box, for it to outlive a crop


class Intake:
    def __init__(self, catalog: Catalog, leaving: Iterable[int]) -> None:
        """`leaving` are the files that this scan found deleted."""
        self._catalog, self._leaving = catalog, set(leaving)
        self._thumbnails, self._portraits = thumbnails_in(catalog.folder), portraits_in(catalog.folder)
        self._photos: set[int] = set()
        self._faces: set[int] = set()
        self._displaced: set[int] = set()  # they stood for a shot of which a file now holds another photo
        self._postponed: list[tuple[Job, Result]] = []
        self._recognised: dict[int, list[Examine]] = {}  # photo: its files that were read again
        self.outdated: list[Examine] = []  # to be read again: their photo changed while they were read

    def store(self, results: Iterable[tuple[Job, Result]], may_postpone: bool = True) -> None:
        """All in one transaction."""
        self._photos, self._faces, self._displaced = set(), set(), set()
        with self._catalog.writing() as db:
            roots, excluded = folders.paths(db), tuple(f"{path}{os.sep}" for path in folders.excluded(db))
            for job, result in results:
                if isinstance(job, FindFaces) and indexed.existing(db, [job.photo]):
                    self._store_faces(db, job, result)
                # The user may have removed its folder since the scan began.
                elif (
                    isinstance(job, Examine)
                    and job.folder in roots
                    and not job.found.path.startswith(excluded)
                ):
                    self._store_file(db, job, result, may_postpone)
            self._portraits.erase(stacks.refresh(db, self._photos))
            pass_to_heirs(db, self._displaced)
            indexed.drop_unread(db, self._photos)
            if self._faces:
                assignments.apply_corrections(db, self._faces)
            if self._photos:
                assignments.faces_changed(db, self._faces)
                meta.put(db, meta.Key.NEWLY_READ, 1)

    def store_postponed(self) -> None:
        """Call it once all changed files are read, when it is known whether their old pictures moved."""
        postponed, self._postponed = self._postponed, []
        if postponed:
            self.store(postponed, may_postpone=False)

    def _store_file(self, db: Db, job: Examine, result: Result, may_postpone: bool) -> None:
        path, former = job.found.path, photos.at_path(db, job.found.path)
        unread = former if former and indexed.content(db, former).digest is None else None
        if not isinstance(result, Reading):
            assert isinstance(result, Failure)
            failed = entry(job.folder, job.found)
            file = files.note(
                db, failed._replace(modified=None) if result.is_transient else failed, result.reason
            )
            if unread:
                files.release(db, file)
                self._photos.add(unread)
            return
        new, edit = result.analysis, None
        known = indexed.recognise(db, result.digest, result.orientation)
        if not known and (known := indexed.known_by_start(db, result.digest, result.orientation, path)):
            indexed.complete_digest(db, known[0], result.digest)
            self.outdated += self._recognised.pop(known[0], [])
        elif known and known[0] == former:
            self._recognised.setdefault(known[0], []).append(job)
        if result.pair and indexed.existing(db, [result.pair]):
            known = result.pair, 0
        if not known and new and (edit := self._edit(db, job, result, None if unread else former)):
            if may_postpone and not edit.is_certain:
                self._postponed.append((job, result))
                return
        elif not known and not new:
            self.outdated.append(job)
            return
        problem = joined("; ", result.warnings) or None
        file = files.note(db, entry(job.folder, job.found, result.on_other_drive), problem)
        if known:
            photo, turns = known
        else:
            assert new
            photo, turns = self._admit(db, file, new, edit, unread), new.content.turns
            if former and former != photo and _start_alike(indexed.content(db, former).digest, result.digest):
                self._inherit(db, former, photo)
        if former and former != photo and not unread:
            self._displaced.update(stacks.best_of(db, [former]))
        is_motion = job.found.is_video and photo == result.pair
        metadata = without_own(db, file, photo, job.found, result.metadata)
        metadata = stated.with_catalogue(db, path, metadata, photo, job.found.is_video)
        stated.attach(db, file, photo, turns, metadata, is_motion)
        if former is None or unread:
            files.drop_offline_copies(db, photo, path)
        if unread and unread != photo:
            corrections.transfer(db, "photos", unread, photo)
        # Editors strip tags, so those stay when the pixels change. Otherwise a tool removed them on purpose.
        if former != photo or not known or (result.warnings and not result.metadata.names):
            tags.detach(db, file)
        self._faces.update(names.store(db, photo, file, turns, metadata.names))
        self._photos.update({photo, former or photo})

    def _inherit(self, db: Db, former: int, photo: int) -> None:
        """The two passed for one photo by their first page or sound, so the user may have meant either."""
        kinds = stacks.shared_kinds(db, "photos")
        corrections.copy(db, sorted({*kinds, Correction.ROTATION}), [(former, photo)])
        faces = [face for face in indexed.faces(db, former) if face.state != FaceState.LOST]
        if indexed.content(db, photo).seconds is None:
            pairs = match_boxes({face.id: face.box for face in faces}, indexed.faces(db, photo))
        else:
            pairs = match_paths({face.id: face.timing.path for face in faces}, indexed.faces(db, photo))
        drawn = {face for (face,) in corrections.rows(db, Correction.DRAWN, [face.id for face in faces])}
        for face in faces:
            if face.id in drawn and face.id not in pairs:
                pairs[face.id] = indexed.add_face(db, photo, face.box, drawn=True)
                indexed.set_models(db, photo, None)
        corrections.copy(db, corrections.about(db, "faces"), list(pairs.items()))
        forgotten = [pairs[it.id] for it in faces if it.state == FaceState.FORGOTTEN and it.id in pairs]
        indexed.forget_faces(db, forgotten)
        self._portraits.erase(forgotten)
        self._faces.update(pairs.values())

    def _edit(self, db: Db, job: Examine, result: Reading, former: int | None) -> Edit | None:
        """Of the photo that the file held, or of the RAW file that it was taken with."""
        if former is None and not job.found.is_raw and not job.found.is_video:
            former = files.other_half(db, job.found.path, is_raw=False)
        if former is None or result.analysis is None:
            return None
        if job.found.is_video and indexed.content(db, former).seconds is None:  # it was part of a Live Photo
            return None
        taken = to_seconds(result.metadata.taken) if result.metadata.taken else None
        return find_edit(db, former, self._thumbnails.read(former), result.analysis, taken)

    def _admit(self, db: Db, file: int, new: FaceAnalysis, edit: Edit | None, unread: int | None) -> int:
        """The photo for pixels not seen before: the one that they replace, or a new one."""
        if edit and self._leaving.issuperset(files.others_of(db, edit.photo, file)):
            self._retouch(db, edit, new)
            return edit.photo
        if unread:
            indexed.replace_content(db, unread, new.content)
        photo = unread or indexed.add_photo(db, new.content)
        self._put(db, photo, new, {})
        _store_fingerprint(db, photo, new)
        return photo

    def _retouch(self, db: Db, edit: Edit, new: FaceAnalysis) -> None:
        stored = indexed.faces(db, edit.photo, animals=True)
        unseen = [face for face in stored if face.id not in edit.faces.values()]
        indexed.replace_content(db, edit.photo, new.content)
        if edit.alignment and edit.alignment.turns:  # the file is now turned as the user wants it
            corrections.remove(db, Correction.ROTATION, [edit.photo])
        pass_on(db, edit.photo, edit.photo, edit.alignment)
        self._put(db, edit.photo, new, edit.faces)
        _store_fingerprint(db, edit.photo, new)
        for face in unseen:
            box = edit.alignment.box(face.box) if edit.alignment and face.timing == STILL else Box(0, 0, 0, 0)
            if inside := box.clipped().area > MOSTLY_INSIDE * box.area:
                indexed.move_face(db, face.id, box.clipped())
            if face.state != FaceState.FORGOTTEN:
                self._set_aside(db, face, face.is_marked and inside, edit.photo)

    def _store_faces(self, db: Db, job: FindFaces, result: Result) -> None:
        if not isinstance(result, FaceAnalysis):
            if isinstance(result, Failure) and not result.is_transient:
                files.note_failure(db, job.path, result.reason)
            return
        pairs = dict(enumerate(result.given))
        others = [face for face in indexed.faces(db, job.photo) if face.id not in result.given]
        unpaired = [index for index in range(len(result.faces)) if index not in pairs]
        if result.timings:
            pairs |= match_paths({index: result.timings[index].path for index in unpaired}, others)
        else:
            pairs |= match_boxes({index: result.faces[index].box for index in unpaired}, others)
        self._put(db, job.photo, result, pairs)
        for face in others:
            if face.id not in pairs.values() and face.state == FaceState.HERE:
                self._set_aside(db, face, face.is_marked, job.photo)
        self._photos.add(job.photo)

    def _set_aside(self, db: Db, face: StoredFace, stays: bool, photo: int) -> None:
        """A known face that this analysis did not find. One that stays is analysed next."""
        indexed.set_state(db, [face.id], FaceState.HERE if stays else FaceState.LOST)
        if stays:
            indexed.set_models(db, photo, None)
        if not face.is_marked:
            embeddings.erase(db, face.id)
        self._portraits.erase([face.id])
        self._faces.add(face.id)

    def _put(self, db: Db, photo: int, new: FaceAnalysis, known: dict[int, int]) -> None:
        """Stores the faces under their known ids, or under new ones."""
        forgotten = {face.id for face in indexed.faces(db, photo) if face.state == FaceState.FORGOTTEN}
        for index, (seen, portrait) in enumerate(zip(new.faces, new.portraits, strict=True)):
            timing = new.timings[index] if new.timings else STILL
            if face := known.get(index):
                indexed.move_face(db, face, seen.box, timing)
            face = face or indexed.add_face(db, photo, seen.box, timing=timing)
            if face not in forgotten:
                embeddings.store(db, face, new.kind, seen)
                self._portraits.write(face, portrait)
            self._faces.add(face)
        indexed.set_state(db, set(known.values()) - forgotten, FaceState.HERE)
        indexed.set_models(db, photo, new.kind)
        self._thumbnails.write(photo, new.thumbnail)
        analyses.store(db, SHARPNESS.name, SHARPNESS.version, [(photo, new.sharpness)])


def _start_alike(digest: bytes | None, other: bytes) -> bool:
    return digest not in (None, other) and (digest or b"").startswith(other[: indexed.START_BYTES])


def _store_fingerprint(db: Db, photo: int, new: FaceAnalysis) -> None:
    """It comes with the faces, which spares the scan a second set of workers."""
    analyses.store(db, FINGERPRINT.name, FINGERPRINT.version, [(photo, new.fingerprint)])
