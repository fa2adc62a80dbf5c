"""Commands that correct the library. Each can be undone."""

import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from famgui.cli.common import LibraryOption, PersonArgument, QueryArgument, opened, printable, query_from, say
from famgui.domain.box import Box
from famgui.domain.dates import span
from famgui.domain.errors import FamguiError, NobodyFound, StorageError
from famgui.domain.reports import Outcome
from famgui.domain.roles import Role, Tie, TieKind
from famgui.i18n import _
from famgui.library.library import Library

NONE = "none"
FacesArgument = Annotated[list[int], Argument(metavar="FACE", help="Ids from `famgui faces`.")]
PhotoArgument = Annotated[Path, Argument(metavar="PHOTO", help="A path, or an id from `famgui photos`.")]
PhotosArgument = Annotated[list[Path], Argument(metavar="PHOTO", help="Paths, or ids from `famgui photos`.")]
OffOption = Annotated[bool, Option("--off", help="Do the opposite.")]


def apply(folder: Path | None, correction: Callable[[Library], Outcome | str]) -> None:
    """The result is printed once it is stored, and before what follows from it is worked out."""
    with opened(folder) as library:
        outcome = correction(library)
        print(printable(outcome if isinstance(outcome, str) else outcome.label), flush=True)
        for doubt in () if isinstance(outcome, str) else outcome.doubts:
            say(_("This may be wrong: {doubt} Use “famgui undo” to take it back.").format(doubt=doubt))
        try:
            library.upkeep.roll_backups()
            for line in library.think().lines:
                print(printable(line))
        except StorageError as error:
            say(_("The correction is saved, but what follows from it is not. {reason}").format(reason=error))


def _id(library: Library, person: str) -> int:
    return library.browse.find_person(person).id


def _photo(library: Library, photo: Path) -> int:
    word = str(photo)
    if re.fullmatch(r"[0-9]{1,18}", word) and library.browse.photos([int(word)]):
        return int(word)
    return library.browse.photo_at(photo)


def name(person: PersonArgument, name: str, library: LibraryOption = None) -> None:
    """Name a person. An empty name removes it."""
    apply(library, lambda it: it.correct.name(_id(it, person), name))


def role(
    person: PersonArgument,
    role: Annotated[str, Argument(help=", ".join([*Role, NONE]))],
    library: LibraryOption = None,
) -> None:
    """Set a person's role."""
    if (word := role.strip().lower()) not in (*Role, NONE):
        raise BadParameter(_("The role must be one of: {roles}.").format(roles=", ".join([*Role, NONE])))
    apply(library, lambda it: it.correct.role([_id(it, person)], None if word == NONE else Role(word)))


def birth(
    person: PersonArgument,
    date: Annotated[str, Argument(help="2019, 2019-05, 2019-05-17 or none.")],
    library: LibraryOption = None,
) -> None:
    """Set a person's birth date."""
    apply(library, lambda it: it.correct.birth(_id(it, person), None if date.lower() == NONE else date))


def merge(person: PersonArgument, into: str, library: LibraryOption = None) -> None:
    """Say that two people are one."""
    apply(library, lambda it: it.correct.merge([_id(it, person)], _id(it, into)))


def different(person: PersonArgument, other: str, library: LibraryOption = None) -> None:
    """Say that two people are not the same."""
    apply(library, lambda it: it.correct.different(_id(it, person), _id(it, other)))


def assign(faces: FacesArgument, person: PersonArgument, library: LibraryOption = None) -> None:
    """Say whom faces show. A name that nobody has makes a new person."""

    def correction(it: Library) -> Outcome:
        try:
            return it.correct.assign(faces, _id(it, person))
        except NobodyFound:
            if person.strip().lstrip("#").isdigit():
                raise
            return it.correct.assign_name(faces, person)

    apply(library, correction)


def split(faces: FacesArgument, library: LibraryOption = None) -> None:
    """Make faces a new person."""
    apply(library, lambda it: it.correct.split(faces))


def reject(faces: FacesArgument, library: LibraryOption = None) -> None:
    """Say that faces are not the person whom they are shown as."""
    apply(library, lambda it: it.correct.reject(faces))


def stranger(faces: FacesArgument, off: OffOption = False, library: LibraryOption = None) -> None:
    """Mark faces as a stranger's."""
    apply(library, lambda it: (it.correct.reinstate if off else it.correct.stranger)(faces))


def not_a_face(faces: FacesArgument, off: OffOption = False, library: LibraryOption = None) -> None:
    """Mark boxes as not a face."""
    apply(library, lambda it: (it.correct.reinstate if off else it.correct.not_a_face)(faces))


def draw(
    photo: PhotoArgument,
    box: Annotated[tuple[float, float, float, float], Argument(metavar="LEFT TOP WIDTH HEIGHT")],
    name: Annotated[str | None, Option(help="Whom it shows.")] = None,
    library: LibraryOption = None,
) -> None:
    """Add a missed face. The box is in fractions of the upright picture."""
    apply(library, lambda it: it.correct.draw(_photo(it, photo), Box(*box), name))


def hide(person: PersonArgument, off: OffOption = False, library: LibraryOption = None) -> None:
    """Hide a person from galleries, the graph, suggestions and exported tags."""
    apply(library, lambda it: it.correct.hide([_id(it, person)], not off))


def me(person: PersonArgument, library: LibraryOption = None) -> None:
    """Say which person you are."""
    apply(library, lambda it: it.correct.me(_id(it, person)))


def tie(
    person: PersonArgument, kind: TieKind, of: str, off: OffOption = False, library: LibraryOption = None
) -> None:
    """Say that PERSON is the partner, parent, sibling or friend of another."""
    apply(library, lambda it: it.correct.tie(Tie(kind, _id(it, person), _id(it, of)), not off))


def date(
    when: Annotated[str, Argument(help="1985, 1985-06, 1985-06-30T14:00, none for unknown, or reset.")],
    photos: PhotosArgument,
    library: LibraryOption = None,
) -> None:
    """Fix the date of photos."""

    def correction(it: Library) -> Outcome:
        ids = [_photo(it, photo) for photo in photos]
        if when == "reset":
            return it.correct.reset_dates(ids)
        return it.correct.date(ids, None if when == NONE else _moment(when))

    apply(library, correction)


def _moment(text: str) -> datetime:
    try:
        if ":" in text:
            return datetime.fromisoformat(text)
        start, end = span(text)
    except ValueError:
        raise BadParameter(_("Write the year first, as in 1985, 1985-06 or 1985-06-30.")) from None
    return start + (end - start) / 2


def rotate(
    photos: PhotosArgument,
    left: Annotated[bool, Option("--left", help="Turn the other way.")] = False,
    library: LibraryOption = None,
) -> None:
    """Show photos a quarter turn to the right. The files stay as they are."""
    apply(library, lambda it: it.correct.rotate([_photo(it, each) for each in photos], -1 if left else 1))


def accept(query: QueryArgument = None, library: LibraryOption = None) -> None:
    """Accept the guessed faces and roles of named people, so that exports carry them."""
    apply(library, lambda it: it.correct.accept(query_from(it, query)))


def _travelled(label: str | None, done: str, nothing: str) -> str:
    if label is None:
        raise FamguiError(nothing)
    return done.format(label=label)


def undo(library: LibraryOption = None) -> None:
    """Take back the latest correction."""
    apply(library, lambda it: _travelled(it.history.undo(), _("Undone: {label}"), _("Nothing to undo.")))


def redo(library: LibraryOption = None) -> None:
    """Make the correction that was last undone again."""
    apply(library, lambda it: _travelled(it.history.redo(), _("Redone: {label}"), _("Nothing to redo.")))


COMMANDS = (
    name,
    role,
    birth,
    merge,
    different,
    assign,
    split,
    reject,
    stranger,
    not_a_face,
    draw,
    hide,
    me,
    tie,
    date,
    rotate,
    accept,
    undo,
    redo,
)
