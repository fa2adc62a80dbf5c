"""Commands that correct people and faces. Each can be undone."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from famgui.cli.applying import NONE, OffOption, PhotoArgument, apply, person_id, photo_id
from famgui.cli.common import LibraryOption, PersonArgument, QueryArgument, query_from, say
from famgui.cli.review import listed
from famgui.domain.box import Box
from famgui.domain.errors import FamguiError, NameTaken, NobodyFound
from famgui.domain.kin_words import kin_term, noun_in, spelt, typed_noun
from famgui.domain.people import PersonKind
from famgui.domain.relating import ThroughWhom
from famgui.domain.reports import Outcome
from famgui.domain.roles import Role, Tie, TieKind
from famgui.i18n import ENGLISH, _
from famgui.library.library import Library

FacesArgument = Annotated[list[int], Argument(metavar="FACE", help="Ids from `famgui faces`.")]


def name(person: PersonArgument, name: str, library: LibraryOption = None) -> None:
    """Name a person. An empty name removes it."""

    def correction(it: Library) -> Outcome:
        who = person_id(it, person)
        try:
            return it.correct.name(who, name)
        except NameTaken as taken:
            message = _("Someone else has that name too. If they are one person: famgui merge {new} {known}")
            say(message.format(new=who, known=taken.person))
            return it.correct.name(who, name, may_share=True)

    apply(library, correction)


def person(name: str, library: LibraryOption = None) -> None:
    """Add someone who is in no photo."""
    apply(library, lambda it: it.correct.add_person(name))


def role(
    person: PersonArgument,
    role: Annotated[
        str, Argument(help=", ".join([*Role, NONE]) + ", or a word such as cousin or stepfather.")
    ],
    of: Annotated[
        str | None, Option(help="Whose relative they are. By default yours, or the children's.")
    ] = None,
    through: Annotated[
        str, Option(help="Someone between the two, who is added if nobody has that name.")
    ] = "",
    way: Annotated[int | None, Option(min=1, help="The number of a way that famgui listed.")] = None,
    library: LibraryOption = None,
) -> None:
    """Set a person's role, or say in your own word what they are."""
    noun = typed_noun(role)
    word = (noun and not noun_in(role, ENGLISH) and spelt(noun, ENGLISH)) or role.strip().lower()
    if word in (*Role, NONE) and of is None:
        apply(
            library, lambda it: it.correct.role([person_id(it, person)], None if word == NONE else Role(word))
        )
    elif kin_term(word):
        apply(library, lambda it: _call(it, person, role, of, through, way))
    else:
        message = _("The role must be one of: {roles}. A word such as cousin or aunt will do too.")
        raise BadParameter(message.format(roles=", ".join([*Role, NONE])))


def _call(it: Library, person: str, word: str, of: str | None, through: str, way: int | None) -> Outcome:
    try:
        link: int | str = person_id(it, through) if through else ""
    except NobodyFound:
        if through.strip().lstrip("#").isdigit():
            raise
        link = through
    call = partial(it.correct.call, person_id(it, person), word, person_id(it, of) if of else None)
    try:
        return call(through=link)
    except ThroughWhom as question:
        if way and way <= len(question.ways):
            return call(list(question.ways)[way - 1], link)
        for number, text in enumerate(question.ways.values(), 1):
            say(f"--way {number}  {text}")
        raise


def kind(person: PersonArgument, kind: PersonKind, library: LibraryOption = None) -> None:
    """Say that someone is a dog, a cat or another pet, or a person after all."""
    apply(library, lambda it: it.correct.kind([person_id(it, person)], kind))


def birth(
    person: PersonArgument,
    date: Annotated[str, Argument(help="2019, 2019-05, 2019-05-17 or none.")],
    library: LibraryOption = None,
) -> None:
    """Set a person's birth date."""
    apply(library, lambda it: it.correct.birth(person_id(it, person), None if date.lower() == NONE else date))


def merge(person: PersonArgument, into: str, library: LibraryOption = None) -> None:
    """Say that two people are one."""
    apply(library, lambda it: it.correct.merge([person_id(it, person)], person_id(it, into)))


def different(person: PersonArgument, other: str, library: LibraryOption = None) -> None:
    """Say that two people are not the same."""
    apply(library, lambda it: it.correct.different(person_id(it, person), person_id(it, other)))


def _take_away(folder: Path | None, faces: list[int], correction: Callable[[Library], Outcome]) -> None:
    """Applies a correction that takes faces from their person, and offers those that seem to go with them."""

    def offering(it: Library) -> Outcome:
        formers = {face.person for face in it.browse.faces(faces) if face.person}
        outcome = correction(it)
        for former in formers:
            if others := listed(it.review.going_with(faces, former)):
                line = (
                    f"assign {others} {outcome.person}"
                    if outcome.person
                    else f"reject {others} --person {former}"
                )
                say(
                    _("Other faces seem to be the same person. If they are: famgui {command}").format(
                        command=line
                    )
                )
        return outcome

    apply(folder, offering)


def assign(faces: FacesArgument, person: PersonArgument, library: LibraryOption = None) -> None:
    """Say whom faces show. A name that nobody has makes a new person."""

    def correction(it: Library) -> Outcome:
        try:
            return it.correct.assign(faces, person_id(it, person))
        except NobodyFound:
            if person.strip().lstrip("#").isdigit():
                raise
            return it.correct.assign_name(faces, person)

    _take_away(library, faces, correction)


def split(faces: FacesArgument, library: LibraryOption = None) -> None:
    """Make faces a new person."""
    _take_away(library, faces, lambda it: it.correct.split(faces))


def reject(
    faces: FacesArgument,
    person: Annotated[str | None, Option(help="Not this person, whoever they are shown as.")] = None,
    library: LibraryOption = None,
) -> None:
    """Say that faces are not the person whom they are shown as."""

    def correction(it: Library) -> Outcome:
        return it.correct.reject(faces, None if person is None else person_id(it, person))

    _take_away(library, faces, correction)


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
    kind: Annotated[PersonKind | None, Option(help="For a pet, with the box around all of it.")] = None,
    library: LibraryOption = None,
) -> None:
    """Add a missed face. The box is in fractions of the upright picture."""
    apply(library, lambda it: it.correct.draw(photo_id(it, photo), Box(*box), name, kind=kind))


def hide(person: PersonArgument, off: OffOption = False, library: LibraryOption = None) -> None:
    """Hide a person from galleries, the graph, suggestions and exported tags."""
    apply(library, lambda it: it.correct.hide([person_id(it, person)], not off))


def me(person: PersonArgument, library: LibraryOption = None) -> None:
    """Say which person you are."""
    apply(library, lambda it: it.correct.me(person_id(it, person)))


def household(person: PersonArgument, library: LibraryOption = None) -> None:
    """See the roles from this person's household. `none` leaves the choice to famgui."""
    apply(library, lambda it: it.correct.household(None if person == NONE else person_id(it, person)))


def tie(
    person: PersonArgument, kind: TieKind, of: str, off: OffOption = False, library: LibraryOption = None
) -> None:
    """Say that PERSON is the partner, former partner, parent, sibling or friend of another."""
    apply(library, lambda it: it.correct.tie(Tie(kind, person_id(it, person), person_id(it, of)), not off))


def accept(
    query: QueryArgument = None,
    sure: Annotated[
        bool, Option("--sure", help="Only the sure faces, which stay guesses inside famgui.")
    ] = False,
    library: LibraryOption = None,
) -> None:
    """Accept the guessed faces and roles of named people, so that exports carry them."""

    def take_the_sure(it: Library) -> Outcome:
        guessed = [face for each in it.exports.preview(query_from(it, query)).guesses for face in each.faces]
        found = it.review.sure_among(guessed)
        if found.faces:
            say(found.warning)
        say(_("Doubtful faces left to look over: {count}.").format(count=len(guessed) - len(found.faces)))
        return it.correct.trust(found.faces)

    apply(library, take_the_sure if sure else lambda it: it.correct.accept(query_from(it, query)))


def _stepped(label: str | None, done: str, nothing: str) -> str:
    if label is None:
        raise FamguiError(nothing)
    return done.format(label=label)


def undo(library: LibraryOption = None) -> None:
    """Take back the latest correction."""
    apply(library, lambda it: _stepped(it.history.undo(), _("Undone: {label}"), _("Nothing to undo.")))


def redo(library: LibraryOption = None) -> None:
    """Make the correction that was last undone again."""
    apply(library, lambda it: _stepped(it.history.redo(), _("Redone: {label}"), _("Nothing to redo.")))


COMMANDS = (
    name,
    person,
    role,
    kind,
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
    household,
    tie,
    accept,
    undo,
    redo,
)
