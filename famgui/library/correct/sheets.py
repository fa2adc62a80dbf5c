"""Corrections to many faces at once: a sheet that the user looked over, or guesses that they trust."""

from collections.abc import Collection, Iterable, Mapping

from famgui.catalog import assignments, corrections, people
from famgui.catalog.corrections import Correction
from famgui.domain.agenda import SURE, Division
from famgui.domain.errors import Refused
from famgui.domain.reports import Outcome
from famgui.domain.roles import Role
from famgui.i18n import _, ngettext
from famgui.library.correct.common import Corrector, existing_people, existing_person, infer_again
from famgui.library.correct.faces import give_faces, reject_faces
from famgui.library.correct.statements import state_role
from famgui.library.history.history import Step


def check_faces(step: Step, person: int, faces: Collection[int], ticked: Collection[int]) -> None:
    found = assignments.by_id(step.db, faces)
    if wrong := [face for face in found if face.id not in ticked]:
        reject_faces(step.db, wrong, person)
    if right := [face.id for face in found if face.id in ticked]:
        give_faces(step, right, person)


class SheetCorrections(Corrector):
    def check(self, faces: Mapping[int, Collection[int]], ticked: Collection[int]) -> Outcome:
        """`faces` are by the person whom they may be. A ticked one is that person, and any other is not."""
        with self._step() as step:
            for who in existing_people(step.db, faces):
                check_faces(step, who.id, faces[who.id], ticked)
            count = sum(map(len, faces.values()))
            return step.done(ngettext("Check {count} face", "Check {count} faces", count).format(count=count))

    def look_over(
        self, person: int, faces: Collection[int], ticked: Collection[int], role: Role | None
    ) -> Outcome:
        """As `check` for one person, whose role is stated in the same step."""
        with self._step() as step:
            who = existing_person(step.db, person)
            check_faces(step, person, faces, ticked)
            if role:
                state_role(step.db, [who], role)
            return step.done(_("Confirm {person}").format(person=who.label))

    def divide(self, person: int, rows: Division, ticked: Collection[int], unseen: list[int]) -> Outcome:
        """The ticked faces that are leaving become someone new, and those `unseen` follow as guesses."""
        if any(set(ticked).isdisjoint(row) for row in rows):
            raise Refused(_("Tick at least one face of each person."))
        with self._step() as step:
            db, who, new = step.db, existing_person(step.db, person), people.new_person(step.db)
            check_faces(step, new, rows.leaving, ticked)
            assignments.move_guesses(db, unseen, new)
            check_faces(step, person, rows.staying, ticked)
            corrections.put(db, Correction.DIFFERENT, person, new)
            infer_again(db, unseen)
            return step.done(_("Split {person} into two people").format(person=who.label))

    def trust(self, faces: Iterable[int]) -> Outcome:
        """Exports carry those of these guesses that are still sure. To everything else they stay guesses."""
        with self._step() as step:
            rows = [
                (face, person)
                for face, person, chance in assignments.guessed(step.db, faces)
                if chance > SURE
            ]
            if not rows:
                raise Refused(_("There is no sure guess about a named person to take."))
            corrections.put_all(step.db, Correction.TRUSTED, rows)
            label = ngettext("Take {count} sure guess", "Take {count} sure guesses", len(rows))
            return step.done(label.format(count=len(rows)))
