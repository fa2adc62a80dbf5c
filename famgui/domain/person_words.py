"""The one word that each person is called by, on every page and in searches and exports.

It is what the owner would say. Until they are known it is what the household's children would say, and
those children are themselves "Son" and "Daughter".
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from famgui.domain.kin_words import word_for, wording_of
from famgui.domain.kinship import KinPath, Kinship
from famgui.domain.people import Person
from famgui.domain.roles import GENERATION, Role, Tie, TieKind
from famgui.i18n import _
from famgui.i18n.family import family_word
from famgui.i18n.text import capitalised

_ROLE_STEPS = {
    Role.CHILD: "D",
    Role.FATHER: "U",
    Role.MOTHER: "U",
    Role.GRANDFATHER: "UU",
    Role.GRANDMOTHER: "UU",
}
# What a child's own partner, children and grandchildren are called is said from the child's parents.
_FROM_THE_PARENTS = ("D", "P", "X")


def with_words(everyone: Sequence[Person], ties: Mapping[Tie, bool], household: int | None) -> list[Person]:
    """`ties` is True where the user stated the tie."""
    me = next((person for person in everyone if person.is_me), None)
    every_tie, stated = frozenset(ties), frozenset(tie for tie, given in ties.items() if given)
    is_mine = me is not None and any(me.id in tie[1:] and tie.kind is not TieKind.FRIEND for tie in ties)
    viewers = frozenset([me.id]) if me and is_mine else _children(every_tie, household)
    # A father without children yet heads the household, and is no child of the one that he grew up in.
    if not is_mine and any(each.role_confirmed and each.role in GENERATION for each in everyone):
        viewers = frozenset(each.id for each in everyone if each.role is Role.CHILD)
    paths, stated_paths = _nearest_paths(every_tie, viewers), _nearest_paths(stated, viewers)
    with_stated_parent = {tie.second for tie in stated if tie.kind is TieKind.PARENT}
    wordings = {person.id: wording_of(person.male, person.role, person.wording) for person in everyone}

    def called(person: Person, path: KinPath, is_sure: bool) -> Person:
        word = word_for(path, wordings)
        return replace(person, word=capitalised(word), word_confirmed=is_sure, kin_steps=path.steps)

    def by_role(person: Person, role: Role | None) -> Person:
        if role in _ROLE_STEPS:
            steps = _ROLE_STEPS[role]
            return called(person, KinPath(steps, (person.id,) * len(steps)), person.role_confirmed)
        if role is None:
            return person
        word = capitalised(family_word(role, wordings[person.id]))  # a relative or a friend
        return replace(person, word=word, word_confirmed=person.role_confirmed)

    def worded(person: Person) -> Person:
        if person.is_pet:
            return replace(person, word=person.kind.label, word_confirmed=True)
        if person.is_me:
            return replace(person, word=_("Me"), word_confirmed=True)
        path, has_own_role = paths.get(person.id), person.role_confirmed and person.role in GENERATION
        if path is None:
            # Roles are a child's words. The household's grandmother is no grandmother to its mother.
            misleads = me and is_mine and me.role is not Role.CHILD and person.role in GENERATION
            return by_role(person, Role.RELATIVE if misleads else person.role)
        is_sure = person.id in stated_paths and stated_paths[person.id].steps == path.steps
        if not is_sure and person.role_confirmed and person.role is Role.FRIEND:
            return by_role(person, person.role)
        if me and is_mine:
            # A role does not say whose mother a grandmother is, so only a child is sure what to call her.
            is_child = me.role_confirmed and me.role is Role.CHILD
            fits_role = path.steps in ("S", person.role and _ROLE_STEPS.get(person.role))
            return called(person, path, is_sure or (has_own_role and is_child and fits_role))
        if not path.steps:
            return called(person, KinPath("D", (person.id,)), has_own_role or person.id in with_stated_parent)
        if has_own_role and not is_sure:
            return by_role(person, person.role)
        if path.steps.startswith(_FROM_THE_PARENTS):
            path = KinPath("D" + path.steps, (person.id, *path.people))
        return called(person, path, is_sure)

    return [worded(person) for person in everyone]


def own_role(everyone: Iterable[Person]) -> Role | None:
    """The user's role in the household in view, for `Role.label_for`."""
    return next((person.role for person in everyone if person.is_me), None)


@lru_cache(maxsize=1)
def _children(ties: frozenset[Tie], household: int | None) -> frozenset[int]:
    return frozenset() if household is None else Kinship(ties).household(household).children


@lru_cache(maxsize=2)  # most corrections change no tie, and an imported tree may have thousands
def _nearest_paths(ties: frozenset[Tie], viewers: Collection[int]) -> dict[int, KinPath]:
    return Kinship(ties).paths(*viewers)
