"""Commands about the family tree."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from famgui.cli.applying import NONE, apply, person_id
from famgui.cli.common import JsonOption, LibraryOption, PersonArgument, opened, print_json, print_table, say
from famgui.domain.errors import FamguiError
from famgui.i18n import _


def kin(
    person: PersonArgument,
    of: Annotated[str, Argument(metavar="OF", help="An id or a name.")],
    library: LibraryOption = None,
) -> None:
    """Print what the first person is to the second, such as "cousin"."""
    with opened(library) as open_library:
        first, second = map(open_library.browse.find_person, (person, of))
        word = open_library.kin.relation(first.id, second.id)
    if first.id == second.id:
        raise FamguiError(_("Name two different people."))
    print(word or _("no known relation"))


def gedcom(
    file: Annotated[Path, Argument(metavar="FILE", help="GEDCOM 5.5.1 or 7.")], library: LibraryOption = None
) -> None:
    """Import a family tree."""
    apply(library, lambda it: it.correct.import_gedcom(file))
    with opened(library) as open_library:
        if open_library.kin.suggestions():
            say(_("Some of them seem to be in your photos. List those with: famgui matches"))


def matches(library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """List who in the photos seems to be who in the tree. Accept one with merge."""
    with opened(library) as open_library:
        found = open_library.kin.suggestions()
    if as_json:
        print_json(
            [
                {"person": seen.id, "relative": relative.id, "name": relative.name, "chance": chance}
                for seen, relative, chance in found
            ]
        )
    else:
        print_table(
            (_("Id"), _("In the photos"), _("Id"), _("In the tree"), _("Born")),
            (
                (seen.id, seen.label, other.id, other.label, other.birth_given)
                for seen, other, _chance in found
            ),
        )


def death(
    person: PersonArgument,
    date: Annotated[str, Argument(metavar="DATE", help="Such as 1998 or 1998-05-17, or 'none'.")],
    library: LibraryOption = None,
) -> None:
    """Say when someone died, for the family tree."""
    apply(library, lambda it: it.correct.death(person_id(it, person), "" if date.lower() == NONE else date))
