"""Commands for a person's other names and note."""

from typing import Annotated

from typer import Argument, Option

from famgui.cli.applying import OffOption, apply
from famgui.cli.common import LibraryOption, PersonArgument, opened, printable
from famgui.domain.errors import FamguiError
from famgui.domain.names import NameKind, OtherName
from famgui.domain.reports import Outcome
from famgui.domain.text import name_key
from famgui.i18n import _
from famgui.library.library import Library


def also_called(
    person: PersonArgument,
    name: str,
    kind: Annotated[NameKind, Option(help="What sort of name it is.")] = NameKind.NICKNAME,
    off: OffOption = False,
    library: LibraryOption = None,
) -> None:
    """Give a person a nickname, a maiden name or a former name."""

    def correction(it: Library) -> Outcome:
        who = it.browse.find_person(person)
        others = [each for each in who.other_names if name_key(each.name) != name_key(name)]
        if not name_key(name):
            raise FamguiError(_("Type a name."))
        if off and len(others) == len(who.other_names):
            raise FamguiError(
                _("“{name}” is not one of the other names of {person}.").format(name=name, person=who.label)
            )
        return it.correct.names_and_note(who.id, others if off else [*others, OtherName(name, kind)])

    apply(library, correction)


def note(
    person: PersonArgument,
    text: Annotated[str | None, Argument(help="Replaces the note. An empty text removes it.")] = None,
    library: LibraryOption = None,
) -> None:
    """Show or set the note on a person."""
    if text is not None:
        apply(library, lambda it: it.correct.names_and_note(it.browse.find_person(person).id, note=text))
        return
    with opened(library) as open_library:
        for line in open_library.browse.find_person(person).note.splitlines():
            print(printable(line))


COMMANDS = also_called, note
