"""Says that someone is a pet, or a person after all."""

from collections.abc import Iterable

from famgui.catalog import assignments, corrections, people
from famgui.catalog.corrections import Correction
from famgui.catalog.labels import Label
from famgui.domain.errors import Refused
from famgui.domain.people import PersonKind
from famgui.domain.reports import Outcome
from famgui.i18n import _
from famgui.library.correct.common import Corrector, existing_people, label_faces, scan_for_pets, whom

_ONLY_FOR_PEOPLE = (
    Correction.ROLE,
    Correction.OTHER_ROLE,
    Correction.DENIED_ROLE,
    Correction.WORDING,
    Correction.ME,
    Correction.HOUSEHOLD,
)


class PetCorrections(Corrector):
    def kind(self, persons: Iterable[int], kind: PersonKind) -> Outcome:
        """A pet has no role. Someone with a stated tie is refused, as the tree may hang on it."""
        with self._step() as step:
            db, chosen = step.db, existing_people(step.db, persons)
            tied = {person for tie, holds in people.stated_ties(db).items() if holds for person in tie[1:]}
            for who in chosen:
                if kind.is_animal and who.id in tied:
                    message = _("{name} has ties in the family tree, and a pet has none. Remove them first.")
                    raise Refused(message.format(name=who.label))
                if kind.is_animal != who.is_pet:
                    # The other half of inference cannot see these faces, so they stay only if held.
                    label_faces(db, assignments.guessed_as(db, who.id), Label.HELD, who.id)
                    people.drop_guesses(db, who.id)
                    for each in _ONLY_FOR_PEOPLE:
                        corrections.remove(db, each, [who.id])
                corrections.put(db, Correction.KIND, who.id, kind)
            scan_for_pets(db)
            labels = {
                PersonKind.PERSON: _("Mark {person} as a person"),
                PersonKind.DOG: _("Mark {person} as a dog"),
                PersonKind.CAT: _("Mark {person} as a cat"),
                PersonKind.PET: _("Mark {person} as a pet"),
            }
            return step.done(labels[kind].format(person=whom(chosen)))
