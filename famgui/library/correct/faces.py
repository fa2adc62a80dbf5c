"""Corrections to faces."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from famgui.catalog import assignments, corrections, indexed, labels, people, photos, search
from famgui.catalog.corrections import Correction
from famgui.catalog.labels import Label
from famgui.catalog.sql import Db
from famgui.domain.box import Box
from famgui.domain.errors import Refused
from famgui.domain.people import Face, PersonKind, visible
from famgui.domain.query import Query
from famgui.domain.reports import Outcome
from famgui.i18n import _, counted, ngettext
from famgui.library.correct.common import (
    Corrector,
    anchor,
    before_birth,
    existing_people,
    existing_person,
    infer_again,
    label_faces,
    required_text,
    scan_for_pets,
    whom,
)
from famgui.library.correct.statements import accept_role
from famgui.library.history.history import Step

# A drawn box that covers a known face this well means that face.
SAME_BOX = 0.4
SMALLEST_BOX = 4  # pixels


def _existing(db: Db, ids: Iterable[int]) -> list[Face]:
    wanted = set(ids)
    found = assignments.by_id(db, wanted)
    if not found or len(found) < len(wanted):
        raise Refused(_("That face is not in the library."))
    return found


def _count(faces: list[Face]) -> str:
    return ngettext("{count} face", "{count} faces", len(faces)).format(count=len(faces))


def _ids(faces: Iterable[Face]) -> list[int]:
    return [face.id for face in faces]


def _by_person(faces: Iterable[Face]) -> dict[int, list[int]]:
    grouped = defaultdict(list)
    for face in faces:
        if face.person is not None:
            grouped[face.person].append(face.id)
    return grouped


def _kind_of(db: Db, faces: list[Face]) -> PersonKind:
    """What someone new with these faces is."""
    pets = people.pets(db)
    return Counter(pets.get(face.person or 0, face.kind) for face in faces).most_common(1)[0][0]


def _person_called(db: Db, name: str, kind: PersonKind) -> int:
    """Someone new is of that kind. An animal is never given to a person who merely shares its name."""
    namesakes, pets = people.called(db, name := required_text(name)), people.pets(db)
    alike = [person for person in namesakes if (person in pets) == kind.is_animal]
    namesakes = alike if alike or kind.is_animal else namesakes
    if len(namesakes) > 1 and sum(bool(who.photos) for who in people.read(db, namesakes)) > 1:
        raise Refused(_("Several people are called {name}. Choose one of them.").format(name=name))
    if namesakes:
        return namesakes[0]
    corrections.put(db, Correction.NAME, person := people.new_person(db, kind), name)
    return person


def _meant(known: list[Face], box: Box, kind: PersonKind, person: int | None) -> Face | None:
    """The known face that a drawn box stands for. Around a head, that is the animal, if it is free."""

    def is_meant(face: Face) -> bool:
        is_free = face.kind.is_animal and (not face.confirmed or face.person == person)
        return face.box.overlap(box) >= SAME_BOX or (
            kind.is_animal and is_free and box.is_mostly_in(face.box)
        )

    return max(filter(is_meant, known), key=lambda face: face.box.overlap(box), default=None)


def give_faces(step: Step, faces: list[int], person: int) -> None:
    db = step.db
    if known := people.read(db, [person]):
        step.doubts += before_birth(db, people.earliest_moment(db, faces), known[0])
    # Nobody is in a photo twice, so a face that merely came along with the group makes way.
    beside = sorted(set(labels.given_in_bulk_beside(db, faces, person)).difference(faces))
    assignments.mark_leaving(db, faces, staying_with=person)
    anchor(db, person, avoiding=indexed.faces_in(db, {face.photo for face in assignments.by_id(db, faces)}))
    labels.remove(db, beside)
    corrections.remove(db, Correction.REJECTION, faces, person)
    label_faces(db, faces, Label.CONFIRMED, person)
    assignments.apply_corrections(db, beside)
    step.person = person
    if known and known[0].is_pet and not all(face.kind.is_animal for face in assignments.by_id(db, faces)):
        scan_for_pets(db)


def reject_faces(db: Db, faces: list[Face], person: int) -> None:
    theirs = [face.id for face in faces if face.person == person]
    assignments.mark_leaving(db, theirs)
    corrections.put_all(db, Correction.REJECTION, ((face.id, person) for face in faces))
    labels.remove(db, theirs)
    assignments.apply_corrections(db, _ids(faces))


def _dismiss(db: Db, faces: list[int], mark: Label) -> None:
    assignments.mark_leaving(db, faces)
    label_faces(db, faces, mark)


class FaceCorrections(Corrector):
    def assign(self, faces: Iterable[int], person: int) -> Outcome:
        with self._step() as step:
            chosen, who = _existing(step.db, faces), existing_person(step.db, person)
            give_faces(step, _ids(chosen), person)
            return step.done(
                counted(
                    "Move {count} face to {person}",
                    "Move {count} faces to {person}",
                    len(chosen),
                    person=who.label,
                )
            )

    def assign_name(self, faces: Iterable[int], name: str) -> Outcome:
        """To the person of that name, who may be new."""
        with self._step() as step:
            chosen = _existing(step.db, faces)
            give_faces(step, _ids(chosen), person := _person_called(step.db, name, _kind_of(step.db, chosen)))
            label = ngettext("Move {count} face to {person}", "Move {count} faces to {person}", len(chosen))
            return step.done(label.format(count=len(chosen), person=existing_person(step.db, person).label))

    def split(self, faces: Iterable[int]) -> Outcome:
        """The faces become someone new."""
        with self._step() as step:
            db, chosen = step.db, _existing(step.db, faces)
            give_faces(step, _ids(chosen), person := people.new_person(db, _kind_of(db, chosen)))
            for former in _by_person(chosen):
                corrections.put(db, Correction.DIFFERENT, former, person)
            return step.done(counted("Split off {count} face", "Split off {count} faces", len(chosen)))

    def confirm(self, faces: Iterable[int]) -> Outcome:
        with self._step() as step:
            chosen = [face for face in _existing(step.db, faces) if face.person is not None]
            if not chosen:
                raise Refused(_("There is no guess to confirm. Say who this is instead."))
            for person, theirs in _by_person(chosen).items():
                label_faces(step.db, theirs, Label.CONFIRMED, person)
            return step.done(counted("Confirm {count} face", "Confirm {count} faces", len(chosen)))

    def reject(self, faces: Iterable[int], person: int | None = None) -> Outcome:
        """Not that person, or else not whoever each face is now."""
        with self._step() as step:
            db, chosen = step.db, _existing(step.db, faces)
            denied = list(_by_person(chosen)) if person is None else [person]
            if not denied:
                raise Refused(_("These faces belong to nobody yet."))
            for other in (who := existing_people(db, denied)):
                reject_faces(db, [face for face in chosen if person or face.person == other.id], other.id)
            return step.done(
                counted(
                    "Mark {count} face as not {person}",
                    "Mark {count} faces as not {person}",
                    len(chosen),
                    person=whom(who),
                )
            )

    def stranger(self, faces: Iterable[int]) -> Outcome:
        with self._step() as step:
            _dismiss(step.db, _ids(chosen := _existing(step.db, faces)), Label.STRANGER)
            return step.done(
                counted("Mark {count} face as a stranger", "Mark {count} faces as a stranger", len(chosen))
            )

    def not_a_face(self, faces: Iterable[int]) -> Outcome:
        with self._step() as step:
            _dismiss(step.db, _ids(chosen := _existing(step.db, faces)), Label.NOT_A_FACE)
            return step.done(
                counted("Mark {count} face as not a face", "Mark {count} faces as not a face", len(chosen))
            )

    def dismiss(self, persons: Iterable[int], not_faces: bool = False) -> Outcome:
        """All their faces are strangers, or no faces at all, as with a portrait on the wall."""
        with self._step() as step:
            chosen = existing_people(step.db, persons)
            for who in chosen:
                mark = Label.NOT_A_FACE if not_faces else Label.STRANGER
                _dismiss(step.db, assignments.all_of(step.db, who.id), mark)
            label = _("Mark {person} as not a face") if not_faces else _("Mark {person} as a stranger")
            return step.done(label.format(person=whom(chosen)))

    def reinstate(self, faces: Iterable[int]) -> Outcome:
        """Takes back "stranger" and "not a face"."""
        with self._step() as step:
            chosen = _existing(step.db, faces)
            freed = [face.id for face in chosen if face.person is None]
            labels.remove(step.db, freed)
            assignments.apply_corrections(step.db, freed)
            infer_again(step.db, freed)
            return step.done(counted("Bring back {count} face", "Bring back {count} faces", len(chosen)))

    def draw(
        self,
        photo: int,
        box: Box,
        name: str | None = None,
        person: int | None = None,
        kind: PersonKind | None = None,
    ) -> Outcome:
        """Without a `kind`, the box holds what that person is, or else a person's face."""
        with self._step() as step:
            db = step.db
            if (picture := photos.read(db, [photo]).get(photo)) is None:
                raise Refused(_("That photo is no longer in the library."))
            if picture.kind == "video":
                raise Refused(_("Faces can be drawn only in photos."))
            if picture.prints:
                raise Refused(_("That sheet is split into prints. Edit one of the prints."))
            box = box.clipped() if all(map(math.isfinite, box)) else Box(0, 0, 0, 0)
            if min(box.width * picture.width, box.height * picture.height) < SMALLEST_BOX:
                raise Refused(_("Draw a larger box, inside the photo."))
            if name and person is None:
                person = _person_called(db, name, kind or PersonKind.PERSON)
            kind = existing_person(db, person).kind if person is not None else kind or PersonKind.PERSON
            known = assignments.by_id(db, indexed.faces_in(db, [photo]))
            if nearest := _meant(known, box, kind, person):
                face = nearest.id
                labels.remove(db, [] if nearest.person else [face])
            else:
                whole = picture.edit.original_box(box, picture.whole_size).clipped()
                stored = whole.turned(-photos.extra_turns(db, photo))
                corrections.put(
                    db, Correction.DRAWN, face := indexed.add_face(db, photo, stored, drawn=True, kind=kind)
                )
                if kind.is_animal:
                    scan_for_pets(db)
                else:
                    indexed.set_models(db, photo, None)
            assignments.apply_corrections(db, [face])
            if person is None and kind.is_animal and not (nearest and nearest.person):
                person = people.new_person(db, kind)
            if person is not None:
                give_faces(step, [face], person)
            step.face = face
            return step.done(_("Add a pet") if kind.is_animal else _("Add a face"))

    def accept(self, query: Query) -> Outcome:
        """The guessed faces and roles of named people in these photos, as an export needs them."""
        with self._step() as step:
            db = step.db
            found = assignments.in_photos(db, search.timeline(db, query).ids)
            guessed = _by_person(face for face in found if not face.confirmed)
            for who in visible(people.read(db, _by_person(found))).values():
                if who.name or who.role_confirmed:
                    label_faces(db, guessed[who.id], Label.ACCEPTED, who.id)
                    if who.role and not who.role_confirmed:
                        accept_role(db, who)
            infer_again(db)
            return step.done(_("Accept the guesses"))
