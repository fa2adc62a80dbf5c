"""Stores what the workers found."""

from collections.abc import Iterable

from famgui.catalog import contents, descriptions, files, folders, meta, photos, placements, said
from famgui.catalog.contents import FaceState, StoredFace
from famgui.catalog.database import Catalog
from famgui.catalog.sql import Db
from famgui.domain.box import Box
from famgui.domain.dates import to_seconds
from famgui.domain.picture import NameTag
from famgui.library.renditions import portraits_in, thumbnails_in
from famgui.library.scan.jobs import Analysis, Describe, Examine, Failure, Job, Reading, Result
from famgui.library.scan.lineage import Ancestor, Lineage, pair_off
from famgui.library.scan.survey import entry


def _agreement(first: Box, second: Box) -> float:
    """Above 0 for two boxes around one face. Tools draw anything from the features to the whole head."""
    inside = first.intersection(second).area / max(min(first.area, second.area), 1e-12)
    overlap = first.overlap(second)
    return overlap if overlap >= 0.3 or (inside >= 0.75 and overlap >= 0.12) else 0.0


def _match_boxes(boxes: dict[int, Box], stored: Iterable[StoredFace]) -> dict[int, int]:
    merits = {(key, face.id): _agreement(box, face.box) for face in stored for key, box in boxes.items()}
    return pair_off({pair: merit for pair, merit in merits.items() if merit})


class Intake:
    def __init__(self, catalog: Catalog, leaving: Iterable[int]) -> None:
        """`leaving` are the files that this scan found deleted."""
        self._catalog, self._leaving = catalog, set(leaving)
        self._lineage = Lineage(catalog)
        self._thumbnails, self._portraits = thumbnails_in(catalog.folder), portraits_in(catalog.folder)
        self._photos: set[int] = set()
        self._faces: set[int] = set()

    def store(self, results: Iterable[tuple[Job, Result]]) -> None:
        """All in one transaction."""
        self._photos, self._faces = set(), set()
        with self._catalog.writing() as db:
            albums = folders.paths(db)  # one may have been removed since the scan began
            for job, result in results:
                if isinstance(job, Describe) and contents.existing(db, [job.photo]):
                    self._described(db, job, result)
                elif isinstance(job, Examine) and job.folder in albums:
                    self._examined(db, job, result)
            photos.settle(db, self._photos)
            if self._faces:
                placements.obey(db, self._faces)
                placements.mark_pending(db, self._faces, said=False)
            if self._photos:
                placements.mark_pending(db, [placements.NO_FACE], said=False)
                meta.bump(db, meta.Key.UNSETTLED, max(1, len(self._faces)))
                meta.bump(db, meta.Key.EPOCH)
                meta.bump(db, meta.Key.REVISION)

    def _examined(self, db: Db, job: Examine, result: Result) -> None:
        path = job.found.path
        if not isinstance(result, Reading):
            assert isinstance(result, Failure)
            failed = entry(job.folder, job.found)
            files.note(db, failed._replace(modified=None) if result.may_pass else failed, result.reason)
            return
        if result.known and not contents.existing(db, [result.known[0]]):
            return  # erased since; the next scan reads the file again
        former = photos.at_path(db, path)
        file = files.note(
            db, entry(job.folder, job.found, result.on_other_drive), "; ".join(result.warnings) or None
        )
        if (new := result.analysis) is None:
            assert result.known
            photo, turns = result.known
        elif copy := contents.recognise(db, new.content.digest, new.content.orientation):
            photo, turns = copy
        else:
            twin = None if job.found.is_raw else files.twin(db, path, is_raw=False)
            taken = to_seconds(result.metadata.taken) if result.metadata.taken else None
            photo, turns = self._admit(db, file, former or (twin and twin[0]), new, taken), new.content.turns
        files.attach(db, file, path, photo, turns, result.metadata)
        if former is None:
            files.drop_offline_copies(db, photo, path)
        # Editors strip tags, so names that a file once gave stay until it gives others.
        if result.metadata.names:
            self._tag(db, photo, file, turns, result.metadata.names)
        self._photos.update({photo, former or photo})

    def _admit(self, db: Db, file: int, former: int | None, new: Analysis, taken: float | None) -> int:
        """The photo for pixels not seen before: the one that they replace, or a new one."""
        ancestor = self._lineage.of_replaced(db, former, new, taken) if former else None
        if ancestor and self._leaving.issuperset(files.others_of(db, ancestor.photo, file)):
            self._retouch(db, ancestor, new)
            return ancestor.photo
        ancestor = ancestor or self._lineage.of_new(db, new, taken)
        photo = contents.add_photo(db, new.content)
        faces = self._put(db, photo, new, {})
        if ancestor:
            self._inherit(db, ancestor, photo, faces)
        return photo

    def _retouch(self, db: Db, ancestor: Ancestor, new: Analysis) -> None:
        unseen = [
            face for face in contents.faces(db, ancestor.photo) if face.id not in ancestor.faces.values()
        ]
        contents.replace_content(db, ancestor.photo, new.content)
        meta.bump(db, meta.Key.RETOUCHED)
        # A picture that has been reframed may well have been set upright too.
        said.retract(db, said.Fact.TURNS, [] if ancestor.same_frame else [ancestor.photo])
        self._put(db, ancestor.photo, new, ancestor.faces)
        for face in unseen:
            if face.state != FaceState.FORGOTTEN:
                # A box that the user drew stays, as long as the picture has not been cropped.
                stays = face.spoken_of and ancestor.same_frame and face.state == FaceState.HERE
                self._set_aside(db, face, stays, ancestor.photo)

    def _inherit(self, db: Db, ancestor: Ancestor, photo: int, faces: list[int]) -> None:
        stored = {face.id: face for face in contents.faces(db, ancestor.photo)}
        for index, old in ancestor.faces.items():
            if stored[old].state == FaceState.FORGOTTEN:
                descriptions.erase(db, faces[index])
                contents.set_state(db, [faces[index]], FaceState.FORGOTTEN)
                self._portraits.erase([faces[index]])
            said.copy_face(db, old, faces[index])
        if ancestor.same_moment:
            said.copy_photo(db, ancestor.photo, photo)
            said.retract(db, said.Fact.TURNS, [] if ancestor.same_frame else [photo])
        if ancestor.same_moment and ancestor.same_frame:
            for old in stored.keys() - ancestor.faces.values():
                if said.fact(db, said.Fact.DRAWN, old):
                    said.copy_face(
                        db, old, drawn := contents.add_face(db, photo, stored[old].box, drawn=True)
                    )
                    contents.set_models(db, photo, None)
                    self._faces.add(drawn)
        meta.bump(db, meta.Key.SAID)

    def _described(self, db: Db, job: Describe, result: Result) -> None:
        if not isinstance(result, Analysis):
            if isinstance(result, Failure) and not result.may_pass:
                files.note_undescribable(db, job.path, result.reason)
            return
        stored = contents.faces(db, job.photo)
        pairs = dict(enumerate(result.given))
        others = [face for face in stored if face.id not in result.given]
        pairs |= _match_boxes({k: face.box for k, face in enumerate(result.faces) if k not in pairs}, others)
        self._put(db, job.photo, result, pairs)
        for face in others:
            if face.id not in pairs.values() and face.state == FaceState.HERE:
                self._set_aside(db, face, face.spoken_of, job.photo)
        self._photos.add(job.photo)

    def _set_aside(self, db: Db, face: StoredFace, stays: bool, photo: int) -> None:
        """A known face that this analysis did not describe. One that stays is described next."""
        if stays:
            contents.set_models(db, photo, None)
        else:
            contents.set_state(db, [face.id], FaceState.LOST)
        if not face.spoken_of:
            descriptions.erase(db, face.id)
        self._portraits.erase([face.id])
        self._faces.add(face.id)

    def _put(self, db: Db, photo: int, new: Analysis, known: dict[int, int]) -> list[int]:
        """Stores the faces under their known ids, or under new ones, which it returns."""
        forgotten = {face.id for face in contents.faces(db, photo) if face.state == FaceState.FORGOTTEN}
        ids = []
        for index, (seen, portrait) in enumerate(zip(new.faces, new.portraits, strict=True)):
            if face := known.get(index):
                contents.move_face(db, face, seen.box)
            ids.append(face := face or contents.add_face(db, photo, seen.box))
            if face not in forgotten:
                descriptions.store(db, face, new.kind, seen)
                self._portraits.write(face, portrait)
        contents.set_state(db, set(known.values()) - forgotten, FaceState.HERE)
        contents.set_models(db, photo, new.kind)
        self._thumbnails.write(photo, new.thumbnail)
        self._faces.update(ids)
        return ids

    def _tag(self, db: Db, photo: int, file: int, turns: int, names: tuple[NameTag, ...]) -> None:
        stored = [face for face in contents.faces(db, photo) if face.state != FaceState.LOST]
        forgotten = {face.id for face in stored if face.state == FaceState.FORGOTTEN}
        boxes = {index: tag.box.turned(turns) for index, tag in enumerate(names) if tag.box}
        faces = _match_boxes(boxes, stored)
        for index in boxes.keys() - faces.keys():
            faces[index] = contents.add_face(db, photo, boxes[index])
            contents.set_models(db, photo, None)
        tags = [(tag.name, faces.get(index)) for index, tag in enumerate(names)]
        contents.replace_tags(db, photo, file, (tag for tag in tags if tag[1] not in forgotten))
        self._faces.update(faces.values(), (face.id for face in stored))
