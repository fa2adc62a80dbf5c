"""Commands that correct the graph's circles."""

from typing import Annotated

from typer import Argument

from famgui.cli.applying import NONE, apply, person_id
from famgui.cli.common import LibraryOption, PersonArgument
from famgui.domain.errors import FamguiError
from famgui.domain.reports import Outcome
from famgui.domain.text import name_key
from famgui.i18n import _
from famgui.library.library import Library


def circle(
    person: PersonArgument,
    title: Annotated[str, Argument(help="A circle from `famgui graph`, a new title, or none.")],
    library: LibraryOption = None,
) -> None:
    """Move a person to a circle of the graph."""

    def correction(it: Library) -> Outcome:
        who, key = person_id(it, person), name_key(title)
        called = (each for each in it.social.graph().circles if key and name_key(each.title) == key)
        return it.correct.move_to_circle([who], None if key == NONE else next(called, title))

    apply(library, correction)


def name_circle(person: PersonArgument, title: str, library: LibraryOption = None) -> None:
    """Name the circle that a person is in."""

    def correction(it: Library) -> Outcome:
        who = it.browse.find_person(person)
        if (theirs := it.social.graph().circle_of(who.id)) is None:
            raise FamguiError(
                _("{person} is in no circle. Move them to one with: famgui circle").format(person=who.label)
            )
        return it.correct.name_circle(theirs, title)

    apply(library, correction)


COMMANDS = circle, name_circle
