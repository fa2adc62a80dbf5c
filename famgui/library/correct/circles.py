"""Corrections to the graph's circles: their titles, and who is in which."""

from collections.abc import Iterable

from famgui.catalog import circles, corrections
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import Db
from famgui.domain.errors import Refused
from famgui.domain.reports import Outcome
from famgui.domain.social import FAMILY_CIRCLE, Circle
from famgui.domain.text import name_key
from famgui.i18n import _
from famgui.library.correct.common import Corrector, existing_people, required_text, whom


class CircleCorrections(Corrector):
    def name_circle(self, circle: Circle, title: str) -> Outcome:
        with self._step() as step:
            title = _set_title(step.db, _stored(step.db, circle), title)
            return step.done(_("Name a circle “{title}”").format(title=title))

    def move_to_circle(self, persons: Iterable[int], circle: Circle | str | None) -> Outcome:
        """A text is the title of a new circle, and None is no circle."""
        with self._step() as step:
            db, chosen = step.db, existing_people(step.db, persons)
            if isinstance(circle, str):
                id_ = circles.unused_id(db)
                circle = Circle((), _set_title(db, id_, circle), id_)
            target = _stored(db, circle) if circle else None
            for who in chosen:
                corrections.put(db, Correction.CIRCLE_MEMBER, who.id, target, True)
            if circle is None:
                label = _("Take {person} out of their circle")
            else:
                label = (
                    _("Move {person} to “{title}”") if circle.title else _("Move {person} to another circle")
                )
            return step.done(label.format(person=whom(chosen), title=circle and circle.title))


def _stored(db: Db, circle: Circle) -> int:
    """Stores a circle with the people whom the user saw in it, so that it cannot dissolve. Returns its id.

    The family's circle follows the family instead.
    """
    id_ = circles.unused_id(db) if circle.id is None else circle.id
    corrections.put(db, Correction.CIRCLE, id_, corrections.get(db, Correction.CIRCLE, id_) or "")
    placed = circles.read(db).circle_of
    if id_ != FAMILY_CIRCLE and (others := [who for who in circle.people if who not in placed]):
        for who in existing_people(db, others):
            corrections.put(db, Correction.CIRCLE_MEMBER, who.id, id_, False)
    return id_


def _set_title(db: Db, circle: int, title: str) -> str:
    title, titles = required_text(title), {FAMILY_CIRCLE: _("Family"), **circles.read(db).titles}
    if any(name_key(theirs) == name_key(title) and other != circle for other, theirs in titles.items()):
        raise Refused(_("Another circle is called “{title}”.").format(title=title))
    corrections.put(db, Correction.CIRCLE, circle, title)
    return title
