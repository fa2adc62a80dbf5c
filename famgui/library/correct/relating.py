"""The correction that says what someone is in the user's own word, such as "cousin"."""

import re
from collections.abc import Iterable

from famgui.catalog import corrections, people
from famgui.catalog.corrections import Correction
from famgui.catalog.sql import Db
from famgui.domain import relating
from famgui.domain.errors import Refused
from famgui.domain.kin_words import KinTerm, kin_term, typed_noun, word_for
from famgui.domain.kinship import KinPath, Kinship
from famgui.domain.people import Person, visible
from famgui.domain.relating import ThroughWhom
from famgui.domain.reports import Outcome
from famgui.domain.roles import Role, Tie, TieKind, Wording
from famgui.domain.tree import NEWCOMER
from famgui.i18n import _
from famgui.i18n.family import family_word
from famgui.library.correct.common import Corrector, checked_text, existing_person
from famgui.library.correct.statements import state_ties


class Relating(Corrector):
    def call(
        self,
        person: int,
        word: str,
        of: int | None = None,
        way: KinPath | None = None,
        through: int | str = "",
    ) -> Outcome:
        """Says that `person` is the `word` of someone: by default of the user, or else of the children.

        Raises ThroughWhom if that can be in several ways, unless one is given or `through` settles it.
        `through` is someone on the way, or the name for someone whom it adds.
        """
        word = checked_text(word)
        if not (term := kin_term(word)) or not (routes := relating.routes(term)):
            message = _(
                "famgui cannot place “{word}” in the tree. Try a word such as cousin, aunt or stepfather."
            )
            raise Refused(message.format(word=word))
        with self._step() as step:
            db, who = step.db, existing_person(step.db, person)
            other = existing_person(db, of or _viewer(db, routes))
            if other.id == who.id:
                raise Refused(_("A tie needs two different people."))
            way = _with_newcomers(db, way or _only_way(db, who, other, term, routes, through), through)
            if way.steps:
                _state(db, who, other, term, way)
            if term.wording:
                corrections.put(db, Correction.WORDING, person, term.wording)
            wording = term.wording or Wording.NEUTRAL
            noun = typed_noun(word)
            relative = family_word(noun.relations[0], wording) if noun else word
            # Translators: {relative} is a family word, which can take a form from your language's module.
            label = _("Make {person} the {relative} of {other}")
            return step.done(label.format(person=who.label, relative=relative, other=other.label))


def _viewer(db: Db, routes: list[str]) -> int:
    if me := next(iter(corrections.values(db, Correction.ME)), None):
        return me
    skeleton, head = people.skeleton(db), people.household(db)
    children = skeleton.household.children or Kinship(people.ties(db)).household(head or 0).children
    # A grandchild or a mother-in-law is not what the children would call anyone.
    if not children or any(steps[0] not in "US" for steps in routes):
        raise Refused(_("Say whose relative they are, or first say who you are."))
    return min(children)


def _only_way(
    db: Db, who: Person, other: Person, term: KinTerm, routes: list[str], through: int | str
) -> KinPath:
    stated = people.skeleton(db).kinship.paths(other.id).get(who.id)
    if stated and re.fullmatch(term.pattern, stated.steps):
        return KinPath("", (who.id,))  # nothing to add
    names = {each.id: each.label for each in visible(people.read(db)).values()}
    names |= {who.id: who.label, other.id: other.label}
    ways = relating.ways(Kinship(people.ties(db)), other.id, who.id, routes)
    ways = [way for way in ways if {*way.people} <= {*names, NEWCOMER}]
    # The question lists them all, so that their numbers do not depend on `through`.
    fitting = [way for way in ways if through in way.people]
    if through and not fitting:
        fitting = [way for way in ways if NEWCOMER in way.people]
    if len(fitting) > 1:
        fitting = [way for way in fitting if way.people[-2] == through] or fitting
    if len(fitting) == 1:
        return fitting[0]
    if not ways:
        raise Refused(_("The tree has no place for that. Add the ties one by one."))
    if len(ways) > 1:
        question = _("Through whom is {person} related to {other}?").format(
            person=who.label, other=other.label
        )
        raise ThroughWhom(question, {way: relating.way_text(other.id, way, names) for way in ways})
    return ways[0]


def _with_newcomers(db: Db, way: KinPath, through: int | str) -> KinPath:
    """`through` is the last of them."""
    found = list(way.people)
    for place in reversed([place for place, person in enumerate(found) if person == NEWCOMER]):
        if isinstance(through, str):
            name = checked_text(through)
            through = next(iter(people.called(db, name) if name else ()), None) or people.add(db, name)
        found[place], through = people.add(db, "") if through in found else through, ""
    return KinPath(way.steps, tuple(found))


def _state(db: Db, who: Person, other: Person, term: KinTerm, way: KinPath) -> None:
    """The word replaces their role if that makes them something else. It is refused if a stated tie does."""

    def nearest(ties: Iterable[Tie]) -> KinPath | None:
        path = Kinship(ties).paths(other.id).get(who.id)
        return None if not path or re.fullmatch(term.pattern, path.steps) else path

    denied = relating.ruled_out(other.id, way, Kinship(people.ties(db)))
    if not any(people.stated_ties(db).get(tie) for tie in denied):
        for tie in denied:
            people.state_tie(db, tie, holds=False)
    role = corrections.get(db, Correction.ROLE, who.id)
    corrections.remove(db, Correction.ROLE, [who.id])
    before = people.skeleton(db).kinship
    state_ties(db, relating.ties_along(other.id, way, before))
    for child, parents in people.skeleton(db).kinship.parents.items():
        if len(parents) > max(len(before.parents[child]), 2):
            raise Refused(
                _("{person} has two parents already.").format(person=existing_person(db, child).label)
            )
    if way.steps == "UD":
        _add_other_parents(db, way.people[0], (who.id, other.id))
    if role:
        known = people.skeleton(db).contradictions
        corrections.put(db, Correction.ROLE, who.id, role)
        with_role = people.skeleton(db)
        if role == Role.FRIEND or with_role.contradictions - known or nearest(with_role.facts):
            corrections.remove(db, Correction.ROLE, [who.id])
    if path := nearest(people.skeleton(db).facts):
        message = _("{person} is already the {relative} of {other}. Remove that tie first.")
        raise Refused(message.format(person=who.label, relative=word_for(path, {}), other=other.label))
    # Guesses that make them something nearer are wrong.
    while path := nearest(ties := people.ties(db)):
        near = {other.id, *path.people[:-1]}
        near |= {tie.first for tie in ties if tie.kind is TieKind.PARENT and tie.second in near}
        wrong = [tie for tie, given in ties.items() if not given and who.id in tie[1:] and near & {*tie[1:]}]
        if not wrong:
            break
        for tie in wrong:
            people.state_tie(db, tie, holds=False)


def _add_other_parents(db: Db, shared: int, half_siblings: tuple[int, int]) -> None:
    """Without one each, they would be taken for full siblings."""
    kinship = Kinship(people.ties(db))
    for child in half_siblings:
        parent = min(kinship.parents[child] - {shared}, default=None) or people.add(db, "")
        state_ties(db, [Tie(TieKind.PARENT, parent, child)])
