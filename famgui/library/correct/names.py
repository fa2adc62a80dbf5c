"""Corrections to what else is known of a person: their other names, and a note."""

from collections.abc import Iterable

from famgui.catalog import corrections
from famgui.catalog.corrections import Correction
from famgui.domain.errors import Refused
from famgui.domain.names import OtherName
from famgui.domain.reports import Outcome
from famgui.domain.text import name_key, tidy
from famgui.i18n import _
from famgui.library.correct.common import Corrector, checked_text, existing_person

MOST_NAMES, LONGEST_NOTE = 100, 20_000


class NameCorrections(Corrector):
    def names_and_note(
        self, person: int, names: Iterable[OtherName] | None = None, note: str | None = None
    ) -> Outcome:
        """Replaces their other names, their note, or both. None leaves that part as it is."""
        with self._step() as step:
            db, who = step.db, existing_person(step.db, person)
            if names is not None:
                corrections.remove(db, Correction.OTHER_NAME, [person])
                corrections.put_all(db, Correction.OTHER_NAME, ((person, *each) for each in _checked(names)))
            if note is not None:
                corrections.remove(db, Correction.NOTE, [person])
                if note := _checked_note(note):
                    corrections.put(db, Correction.NOTE, person, note)
            if names is None:
                label = _("Change the note on {person}")
            else:
                label = (
                    _("Change the names of {person}")
                    if note is None
                    else _("Change the names and note of {person}")
                )
            return step.done(label.format(person=who.label))


def _checked(names: Iterable[OtherName]) -> list[OtherName]:
    """Each name once. Where it is given twice, the later kind holds."""
    tidied = (each._replace(name=checked_text(each.name)) for each in names)
    distinct = {name_key(each.name): each for each in tidied if each.name}
    if len(distinct) > MOST_NAMES:
        raise Refused(_("A person can have at most {limit} other names.").format(limit=MOST_NAMES))
    return list(distinct.values())


def _checked_note(note: str) -> str:
    if len(note) > LONGEST_NOTE:
        raise Refused(_("A note can have at most {limit:,} characters.").format(limit=LONGEST_NOTE))
    return "\n".join(map(tidy, note.splitlines())).strip()
