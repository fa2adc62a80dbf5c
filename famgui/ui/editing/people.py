"""Corrections to whole people."""

from collections.abc import Sequence
from functools import partial

from famgui.domain.people import Person
from famgui.domain.person_words import own_role
from famgui.domain.roles import Role, Wording
from famgui.i18n import _, pgettext
from famgui.ui.editing.birth import BirthDialog
from famgui.ui.editing.command import Command, Target
from famgui.ui.editing.naming import NameDialog, follow_merge
from famgui.ui.editing.other_names import OtherNamesDialog
from famgui.ui.editing.picker import PersonPicker
from famgui.ui.editing.removal import RemovalDialog, hide
from famgui.ui.editing.split import SplitDialog
from famgui.ui.editing.word import WordDialog
from famgui.ui.routes import MeetRoute, TreeRoute
from famgui.ui.session.expected import gone
from famgui.ui.widgets.dialog import Dialog, short_name


def _one(target: Target) -> bool:
    return len(target.people) == 1


def _anyone(target: Target) -> bool:
    return bool(target.people)


def only_humans(target: Target) -> bool:
    return bool(target.people) and not any(person.is_pet for person in target.people)


def _one_human(target: Target) -> bool:
    return _one(target) and only_humans(target)


def _all_hidden(target: Target) -> bool:
    return all(person.hidden for person in target.people)


def merge_into(target: Target, people: Sequence[int], into: int) -> None:
    leaving = [person for person in people if person != into]
    merge = partial(target.library.correct.merge, leaving, into)
    text = _("Merged into {name}").format(name=short_name(target.session.state.people[into]))
    follow_merge(target.session, leaving, into)
    target.session.editor.correct(merge, text=text, expected=gone(leaving))


def ask_to_merge(target: Target, into: int) -> None:
    """For several portraits dropped on one, which may as well have been meant as their children."""
    person = target.session.state.people[into]
    dialog = Dialog(target.session, target.window, "", _("Merge"))
    dialog.say(
        _("Are they all {name}?").format(name=short_name(person)),
        _("To say how people are related instead, drop one portrait at a time."),
    )
    dialog.picture(person.cover)
    dialog.accepted.connect(partial(merge_into, target, target.people_ids, into))
    dialog.open()


def _merge(target: Target) -> None:
    named = [person for person in target.people if person.name]
    if _one(target):
        [person] = target.people
        title = _("Who is {name} really?").format(name=short_name(person))
        unlike = [other.id for other in target.session.state.people.values() if other.is_pet != person.is_pet]
        picker = PersonPicker(target.session, target.window, title, [person.id, *unlike], person.cover)
    elif len(named) > 1:
        others = target.session.state.people.keys() - {person.id for person in named}
        picker = PersonPicker(target.session, target.window, _("Which name should they keep?"), others)
    else:
        keeper = max(named or target.people, key=lambda person: person.photos)
        merge_into(target, target.people_ids, keeper.id)
        return
    picker.accept_button.setText(_("Merge"))
    picker.person_chosen.connect(partial(merge_into, target, target.people_ids))
    picker.open()


def _role_label(role: Role, target: Target) -> str:
    return role.label_for(own_role(target.session.state.people.values()))


def _set_role(role: Role | None, target: Target) -> None:
    text = _("{who}: no role now")
    if role:
        text = _("{who}: the role is now {role}").replace("{role}", _role_label(role, target))
    target.correct_people(partial(target.library.correct.role, role=role), text)


def _set_wording(wording: Wording, target: Target) -> None:
    text = _("{who} will be called: {words}").replace("{words}", wording.label)
    target.correct_people(partial(target.library.correct.wording, wording=wording), text)


def _toggle_me(target: Target) -> None:
    [person] = target.people
    text = (
        _("{who} is no longer marked as you")
        if person.is_me
        else _("{who} is you. Relatives are named as you would.")
    )
    target.correct_people(
        lambda _people: target.library.correct.me(None if person.is_me else person.id), text
    )


def _view_household(target: Target) -> None:
    text = _("Roles are now seen from the household of {who}")
    target.correct_people(lambda people: target.library.correct.household(*people), text)


def _role_wording(role: Role | None, target: Target) -> str | None:
    def guessed(person: Person) -> bool:
        return person.role is role and not person.role_confirmed

    if role and all(map(guessed, target.people)):
        return _("{role} (Confirm the Guess)").format(role=_role_label(role, target))
    return _role_label(role, target) if role else None


ROLES = {
    role: Command(
        f"role_{role or 'none'}",
        role.label if role else _("No Role"),
        partial(_set_role, role),
        only_humans,
        "circle-medium",
        f"Alt+{digit}",
        partial(_role_wording, role),
    )
    for digit, role in (*enumerate(Role, 1), (0, None))
}

OTHER_WORD = Command(
    "other_word",
    _("Cousin, Aunt or Other…"),
    lambda target: WordDialog(target.session, target.window, target.people[0]).open(),
    _one_human,
    "account-question-outline",
    "Alt+8",
)

WORDINGS = tuple(
    Command(f"wording_{wording}", wording.label, partial(_set_wording, wording), only_humans, "circle-medium")
    for wording in Wording
)

NAME = Command(
    "name",
    pgettext("verb", "Name…"),
    lambda target: NameDialog(target.session, target.window, target.people[0]).open(),
    _one,
    "pencil-outline",
    "F2",
    lambda target: _("Rename…") if target.people[0].name else None,
)
DETAILS = (
    Command(
        "other_names",
        _("Other Names and Note…"),
        lambda target: OtherNamesDialog(target.session, target.window, target.people[0]).open(),
        _one,
        "card-account-details-outline",
    ),
    Command(
        "birth",
        _("Birth Date…"),
        lambda target: BirthDialog(target.session, target.window, target.people[0]).open(),
        _one,
        "cake-variant-outline",
        "B",
    ),
    Command(
        "me",
        _("This Is Me"),
        _toggle_me,
        _one_human,
        "account-star-outline",
        reworded=lambda target: _("This Is Not Me") if target.people[0].is_me else None,
    ),
)
GROUPING = (
    Command(
        "merge",
        _("Merge Into…"),
        _merge,
        lambda target: target.people and len(target.session.state.people) > 1,
        "call-merge",
        "Shift+M",
        lambda target: (
            None
            if _one(target)
            else _("Merge into One Person")
            if only_humans(target)
            else _("Merge into One Pet")
        ),
    ),
    Command(
        "split",
        _("Split into Two People…"),
        lambda target: SplitDialog(target.session, target.window, target.people[0]).open(),
        lambda target: _one(target) and target.people[0].cover is not None,
        "call-split",
        "Ctrl+Shift+S",
        lambda target: None if only_humans(target) else _("Split into Two Pets…"),
    ),
)
CHECK = Command(
    "check_faces",
    _("Check Their Faces"),
    lambda target: target.session.router.go(MeetRoute(tuple(target.people_ids))),
    lambda target: any(person.cover for person in target.people),
    "check-all",
)
IN_TREE = Command(
    "in_tree",
    _("Show in the Family Tree"),
    lambda target: target.session.router.go(TreeRoute(target.people[0].id)),
    lambda target: _one_human(target) and not target.people[0].hidden,
    "family-tree",
)
HOUSEHOLD = Command("household", _("View Their Household"), _view_household, _one_human, "home-outline")
REMOVAL = (
    Command(
        "hide",
        _("Hide"),
        lambda target: hide(target, not _all_hidden(target)),
        _anyone,
        "eye-off-outline",
        "H",
        lambda target: _("Stop Hiding") if _all_hidden(target) else None,
    ),
    Command(
        "remove",
        _("Hide or Remove…"),
        lambda target: RemovalDialog(target).open(),
        _anyone,
        "account-remove-outline",
    ),
)
