"""Corrections to single faces."""

from collections.abc import Callable
from functools import partial

from famgui.domain.people import Face, FaceReason
from famgui.i18n import _, ngettext
from famgui.ui.editing.command import Command, Target
from famgui.ui.editing.following import take_away
from famgui.ui.editing.picker import PersonPicker
from famgui.ui.widgets.dialog import short_name
from famgui.ui.widgets.text import number

_SET_ASIDE = (FaceReason.CONFIRMED, FaceReason.LIKE_STRANGER, FaceReason.LIKE_NOT_A_FACE)


def _any_face(test: Callable[[Face], object]) -> Callable[[Target], bool]:
    return lambda target: bool(target.some_faces) and (target.sampled or any(map(test, target.some_faces)))


def _is_set_aside(face: Face) -> bool:
    return face.person is None and face.reason in _SET_ASIDE


def _is_ruled_no_face(face: Face) -> bool:
    return face.person is None and face.reason is FaceReason.CONFIRMED and not face.stranger


def move_to(target: Target, person: int) -> None:
    text = ngettext("Moved {count} face to {name}", "Moved {count} faces to {name}", target.count).replace(
        "{name}", short_name(target.session.state.people[person])
    )
    take_away(target, lambda faces: target.library.correct.assign(faces, person), text)


def _move(target: Target) -> None:
    correct, count = target.library.correct, target.count
    title = ngettext("Whose is this {count} face?", "Whose are these {count} faces?", count)
    picker = PersonPicker(
        target.session,
        target.window,
        _("Who is this?") if count == 1 else title.format(count=number(count)),
        exclude=[target.owner.id] if target.owner else [],
        face=target.some_faces[0].id,
        may_create=True,
    )
    picker.person_chosen.connect(partial(move_to, target))
    picker.name_chosen.connect(
        lambda name: take_away(
            target,
            partial(correct.assign_name, name=name) if name else correct.split,
            ngettext("Moved {count} face to someone new", "Moved {count} faces to someone new", target.count),
        )
    )
    for command in (STRANGER, NOT_A_FACE):
        if command.applies(target):
            picker.add_alternative(command.text, partial(command.run, target))
    picker.open()


def _reject(target: Target) -> None:
    """Names the person, as inference may have given the faces that follow to the right one by then."""
    owner = None if target.sampled or not target.owner else target.owner.id
    take_away(
        target,
        partial(target.library.correct.reject, person=owner),
        ngettext("Took {count} face away from them", "Took {count} faces away from them", target.count),
    )


def _cover(target: Target) -> None:
    [face] = target.some_faces
    if face.person is not None:
        target.session.editor.correct(
            partial(target.library.correct.cover, face.person, face.id), text=_("This is now their portrait")
        )


def _about_owner(text: str) -> Callable[[Target], str | None]:
    return lambda target: text.format(name=short_name(target.owner)) if target.owner else None


STRANGER = Command(
    "stranger",
    _("Stranger"),
    lambda target: take_away(
        target,
        target.library.correct.stranger,
        ngettext("Set {count} face aside as strangers", "Set {count} faces aside as strangers", target.count),
    ),
    _any_face(lambda face: not face.stranger),
    "account-question-outline",
    "X",
)
NOT_A_FACE = Command(
    "not_a_face",
    _("Not a Face"),
    lambda target: target.correct_faces(target.library.correct.not_a_face, _("Marked as not a face")),
    _any_face(lambda face: not _is_ruled_no_face(face)),
    "selection-off",
    "Shift+X",
)
IDENTITY = (
    Command(
        "confirm",
        _("Confirm"),
        lambda target: target.correct_faces(
            target.library.correct.confirm,
            ngettext("Confirmed {count} face", "Confirmed {count} faces", target.count),
        ),
        _any_face(lambda face: face.person and not face.confirmed),
        "check",
        "C",
        _about_owner(_("Yes, This Is {name}")),
    ),
    Command(
        "reject",
        _("Not This Person"),
        _reject,
        _any_face(lambda face: face.person),
        "close",
        "Shift+N",
        _about_owner(_("Not {name}")),
    ),
    Command(
        "move",
        _("Choose Who This Is…"),
        _move,
        _any_face(bool),
        "account-arrow-right-outline",
        "M",
        _about_owner(_("Someone Else…")),
    ),
)
DISMISSAL = (
    STRANGER,
    NOT_A_FACE,
    Command(
        "reinstate",
        _("Bring Back"),
        lambda target: target.correct_faces(
            target.library.correct.reinstate,
            ngettext("Brought back {count} face", "Brought back {count} faces", target.count),
        ),
        _any_face(_is_set_aside),
        "restore",
    ),
)
COVER = Command(
    "cover",
    _("Use as Their Portrait"),
    _cover,
    lambda target: len(target.some_faces) == 1 and target.owner,
    "account-circle-outline",
    "P",
)
