"""Verdicts on faces."""

import math
from collections import defaultdict
from collections.abc import Iterable

from famgui.catalog import contents, people, photos, placements, said, search
from famgui.catalog.said import Fact, Verdict
from famgui.catalog.sql import Db
from famgui.domain.box import Box
from famgui.domain.errors import Refused
from famgui.domain.people import Face
from famgui.domain.query import Query
from famgui.domain.reports import Outcome
from famgui.i18n import _, ngettext
from famgui.library.correct.common import (
    ANCHORS,
    Corrector,
    anchor,
    before_birth,
    checked_text,
    existing,
    one,
    rethink,
    rule,
    whom,
)
from famgui.library.history import Step

# A drawn box that covers a known face this well means that face.
SAME_BOX = 0.4
SMALLEST_BOX = 4  # pixels


def _existing(db: Db, ids: Iterable[int]) -> list[Face]:
    wanted = set(ids)
    found = placements.by_id(db, wanted)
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


def _person_called(db: Db, name: str) -> int:
    if not (name := checked_text(name)):
        raise Refused(_("Type a name."))
    if (person := people.called(db, name)) is None:
        said.state(db, Fact.NAME, person := people.new_person(db), name)
    return person


def _give(step: Step, faces: list[int], person: int) -> None:
    db = step.db
    if known := people.read(db, [person]):
        step.doubts += before_birth(db, faces, known[0])
    # Nobody is in a photo twice, so a face that merely came along with the group makes way.
    beside = sorted(set(said.accepted_beside(db, faces, person)).difference(faces))
    placements.mark_leaving(db, faces, staying_with=person)
    if not placements.has_confirmed(db, person):
        shared = set(contents.faces_in(db, {face.photo for face in placements.by_id(db, faces)}))
        elsewhere = [face for face in placements.guessed_as(db, person) if face not in shared]
        rule(db, elsewhere[:ANCHORS], Verdict.ACCEPTED, person)
    said.drop_verdicts(db, beside)
    said.retract(db, Fact.NOT_PERSON, faces, person)
    rule(db, faces, Verdict.IS, person)
    placements.obey(db, beside)
    rethink(db, faces + beside)
    step.person = person


def _dismiss(db: Db, faces: list[int], verdict: Verdict) -> None:
    placements.mark_leaving(db, faces)
    rule(db, faces, verdict)


class FaceCorrections(Corrector):
    def assign(self, faces: Iterable[int], person: int) -> Outcome:
        with self._step() as step:
            chosen, who = _existing(step.db, faces), one(step.db, person)
            _give(step, _ids(chosen), person)
            return step.done(_("Move {faces} to {person}").format(faces=_count(chosen), person=who.label))

    def assign_name(self, faces: Iterable[int], name: str) -> Outcome:
        """To the person of that name, who may be new."""
        with self._step() as step:
            chosen = _existing(step.db, faces)
            _give(step, _ids(chosen), person := _person_called(step.db, name))
            label = _("Move {faces} to {person}")
            return step.done(label.format(faces=_count(chosen), person=one(step.db, person).label))

    def split(self, faces: Iterable[int]) -> Outcome:
        """The faces become someone new."""
        with self._step() as step:
            db, chosen = step.db, _existing(step.db, faces)
            _give(step, _ids(chosen), person := people.new_person(db))
            for former in _by_person(chosen):
                said.state(db, Fact.DIFFERENT, former, object_=person)
                anchor(db, former)
            return step.done(_("Split off {faces}").format(faces=_count(chosen)))

    def confirm(self, faces: Iterable[int]) -> Outcome:
        with self._step() as step:
            chosen = [face for face in _existing(step.db, faces) if face.person is not None]
            if not chosen:
                raise Refused(_("There is no guess to confirm. Say who this is instead."))
            for person, theirs in _by_person(chosen).items():
                rule(step.db, theirs, Verdict.IS, person)
            rethink(step.db, _ids(chosen))
            return step.done(_("Confirm {faces}").format(faces=_count(chosen)))

    def reject(self, faces: Iterable[int], person: int | None = None) -> Outcome:
        """Not that person, or else not whoever each face is now."""
        with self._step() as step:
            db, chosen = step.db, _existing(step.db, faces)
            held = _by_person(chosen)
            denied = held if person is None else {person: _ids(chosen)}
            if not denied:
                raise Refused(_("These faces belong to nobody yet."))
            who = existing(db, denied)
            for other, theirs in denied.items():
                placements.mark_leaving(db, held[other])
                said.state_all(db, Fact.NOT_PERSON, ((face, other, 1) for face in theirs))
                said.drop_verdicts(db, held[other])
                placements.obey(db, theirs)
                anchor(db, other)
            rethink(db, _ids(chosen))
            return step.done(_("Mark {faces} as not {person}").format(faces=_count(chosen), person=whom(who)))

    def stranger(self, faces: Iterable[int]) -> Outcome:
        with self._step() as step:
            _dismiss(step.db, _ids(chosen := _existing(step.db, faces)), Verdict.STRANGER)
            return step.done(_("Mark {faces} as a stranger").format(faces=_count(chosen)))

    def not_a_face(self, faces: Iterable[int]) -> Outcome:
        with self._step() as step:
            _dismiss(step.db, _ids(chosen := _existing(step.db, faces)), Verdict.NOT_A_FACE)
            return step.done(_("Mark {faces} as not a face").format(faces=_count(chosen)))

    def dismiss(self, persons: Iterable[int], not_faces: bool = False) -> Outcome:
        """All their faces are strangers, or no faces at all, as with a portrait on the wall."""
        with self._step() as step:
            chosen = existing(step.db, persons)
            for who in chosen:
                verdict = Verdict.NOT_A_FACE if not_faces else Verdict.STRANGER
                _dismiss(step.db, placements.all_of(step.db, who.id), verdict)
            label = _("Mark {person} as not a face") if not_faces else _("Mark {person} as a stranger")
            return step.done(label.format(person=whom(chosen)))

    def reinstate(self, faces: Iterable[int]) -> Outcome:
        """Takes back "stranger" and "not a face"."""
        with self._step() as step:
            chosen = _existing(step.db, faces)
            freed = [face.id for face in chosen if face.person is None]
            said.drop_verdicts(step.db, freed)
            placements.obey(step.db, freed)
            rethink(step.db, freed)
            return step.done(_("Bring back {faces}").format(faces=_count(chosen)))

    def draw(self, photo: int, box: Box, name: str | None = None, person: int | None = None) -> Outcome:
        with self._step() as step:
            db = step.db
            if (shown := photos.read(db, [photo]).get(photo)) is None:
                raise Refused(_("That photo is no longer in the library."))
            box = box.clipped() if all(map(math.isfinite, box)) else Box(0, 0, 0, 0)
            if min(box.width * shown.width, box.height * shown.height) < SMALLEST_BOX:
                raise Refused(_("Draw a larger box, inside the photo."))
            known = placements.by_id(db, contents.faces_in(db, [photo]))
            nearest = max(known, key=lambda face: face.box.overlap(box), default=None)
            if nearest and nearest.box.overlap(box) >= SAME_BOX:
                face = nearest.id
                said.drop_verdicts(db, [] if nearest.person else [face])
            else:
                stored = box.turned(-(said.fact(db, Fact.TURNS, photo) or 0))
                said.state(db, Fact.DRAWN, face := contents.add_face(db, photo, stored, drawn=True))
                contents.set_models(db, photo, None)
            placements.obey(db, [face])
            rethink(db, [face])
            if name or person is not None:
                _give(step, [face], _person_called(db, name or "") if person is None else one(db, person).id)
            step.face = face
            return step.done(_("Add a face"))

    def accept(self, query: Query) -> Outcome:
        """The guessed faces and roles of named people in these photos, as an export needs them."""
        with self._step() as step:
            db = step.db
            found = placements.in_photos(db, search.timeline(db, query).ids)
            guessed = _by_person(face for face in found if not face.confirmed)
            for who in people.read(db, _by_person(found)):
                if not who.hidden and (who.name or who.role_confirmed):
                    rule(db, guessed[who.id], Verdict.ACCEPTED, who.id)
                    if who.role:
                        said.state(db, Fact.ROLE, who.id, who.role)
            rethink(db)
            return step.done(_("Accept the guesses"))
