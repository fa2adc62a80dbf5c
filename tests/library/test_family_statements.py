"""What the owner says of the family holds, and what was shown of named people stays."""

import os
import re
from random import Random

import pytest

from famgui.catalog import people
from famgui.domain.errors import Refused
from famgui.domain.kinship import linked
from famgui.domain.query import EVERYTHING
from famgui.domain.relating import ThroughWhom
from famgui.domain.roles import GENERATION, Role, Tie, TieKind
from famgui.library.export.choosing import ties_going_out
from famgui.library.family.households import households
from tests.inference.scenes import household, outings
from tests.support.libraries import add_faces
from tests.support.simulate import World


def parent(first, second):
    return Tie(TieKind.PARENT, first, second)


def everyone(library):
    return {person.id: person for person in library.browse.people()}


def add_strangers(library, seed):
    """Another family, who share no photo with the first."""
    world = World(100 + seed)
    outings(world, household(world), 4)
    add_faces(library, f"Parade {seed}", world.develop()[0])
    library.inference.after_scan()


@pytest.fixture
def stated(family):
    """With the household named and confirmed, and `visitors` who have no tie."""
    for who in (family.father, family.mother, *family.children):
        family.correct.name(who, f"Member {who}")
        family.correct.role([who], everyone(family)[who].role)
    family.infer()
    family.visitors = [family.correct.add_person(name).person for name in ("Vera", "Wim", "Xena")]
    return family


def test_roles_state_ties_at_once_and_against_all_looks(family):
    baby, father = family.children[-1], family.father
    family.correct.role([baby], Role.FATHER)
    family.correct.role([father], Role.CHILD)
    assert family.browse.ties()[parent(baby, father)]
    family.infer()
    assert family.browse.ties()[parent(baby, father)]
    assert parent(father, baby) not in family.browse.ties()


def test_a_third_parent_replaces_the_one_with_that_role_in_one_step(stated):
    before, child = stated.browse.ties(), stated.children[0]
    outcome = stated.correct.role(stated.visitors[:1], Role.MOTHER)
    stated.infer()
    assert f"in place of Member {stated.mother}" in outcome.label
    assert stated.kin.kinship().parents[child] == {stated.father, stated.visitors[0]}
    stated.history.undo()
    assert stated.browse.ties() == before


def test_a_contradiction_is_refused_with_its_reason(stated):
    with pytest.raises(Refused, match="too closely related"):
        stated.correct.tie(Tie(TieKind.SIBLING, stated.father, stated.mother))
    with pytest.raises(Refused, match="roles of"):
        stated.correct.tie(parent(*stated.children[:2]))
    stated.correct.tie(parent(stated.visitors[0], stated.mother))
    with pytest.raises(Refused, match="Vera"):
        stated.correct.role(stated.visitors[:1], Role.CHILD)


def test_roles_stay_with_their_household(stated):
    gran = stated.visitors[0]
    stated.correct.role([gran], Role.GRANDMOTHER)
    stated.correct.tie(parent(gran, stated.visitors[1]))
    stated.infer()
    ties, roles = stated.browse.ties(), {id_: who.role for id_, who in everyone(stated).items() if who.name}
    stated.correct.household(gran)
    stated.infer()
    assert everyone(stated)[gran].role is Role.MOTHER
    assert stated.browse.ties().items() >= {tie: given for tie, given in ties.items() if given}.items()
    stated.correct.household(stated.father)
    stated.infer()
    assert {id_: everyone(stated)[id_].role for id_ in roles} == roles
    assert everyone(stated)[gran].role_confirmed


def test_review_asks_instead_of_changing_someone_named(family):
    child = family.children[0]
    family.correct.name(child, "Mia")
    with family.catalog.writing() as db:
        db.execute("DELETE FROM guessed_ties WHERE ? IN (first, second)", (child,))
    add_strangers(family, 0)
    assert not family.kin.kinship().parents[child]
    question = next(each for each in family.review.questions() if each.tie and each.other == child)
    assert question.person in (family.father, family.mother)


def test_accepting_guesses_makes_no_third_parent(stated):
    stated.correct.tie(Tie(TieKind.FORMER_PARTNER, stated.father, stated.mother))
    visitor = next(who.id for who in everyone(stated).values() if who.role is Role.FRIEND)
    stated.correct.name(visitor, "Stan")
    stated.correct.tie(Tie(TieKind.PARTNER, visitor, stated.mother))
    stated.infer()
    stated.correct.accept(EVERYTHING)
    assert stated.kin.kinship().parents[stated.children[0]] == {stated.father, stated.mother}


def test_the_tree_leaves_out_another_family_without_names(stated):
    before = stated.kin.tree().people.keys()
    add_strangers(stated, 1)
    assert stated.kin.tree().people.keys() == before
    assert not any("Person" in choice.title for choice in households(stated.kin.view()))


@pytest.mark.parametrize(
    "word",
    ["cousin", "aunt", "grandson", "stepfather", "mother-in-law", "half-sister", "brother-in-law"],
)
def test_a_word_adds_whoever_is_missing(stated, word):
    me, person = stated.mother, stated.visitors[0]
    stated.correct.me(me)
    try:
        stated.correct.call(person, word)
    except ThroughWhom as question:
        stated.correct.call(person, word, way=list(question.ways)[-1])
    assert stated.kin.relation(person, me) == word
    stated.history.undo()
    assert stated.kin.relation(person, me) is None


def test_a_word_asks_through_whom_and_replaces_a_role(stated):
    me, cousin = stated.children[:2]
    with pytest.raises(ThroughWhom) as asked:
        stated.correct.call(cousin, "Cousin", me)
    way = next(way for way in asked.value.ways if way.people[:2] == (stated.mother, 0))
    stated.correct.call(cousin, "Cousin", me, way, "Uncle Bob")
    stated.infer()
    assert stated.kin.relation(cousin, me) == "cousin"
    assert stated.browse.find_person("Uncle Bob").id in stated.kin.kinship().siblings(stated.mother)
    with pytest.raises(Refused, match="two parents already"):
        stated.correct.call(stated.visitors[0], "mother", me)


def test_a_father_who_is_called_a_stepfather_is_no_parent(stated):
    child = stated.children[0]
    stated.correct.call(stated.father, "stepfather", child, through=stated.mother)
    stated.infer()
    assert stated.kin.relation(stated.father, child) == "stepfather"


def test_no_guess_takes_a_relative_into_the_household(family):
    child = family.children[0]
    family.correct.name(child, "Mia")
    family.correct.role([child], Role.RELATIVE)
    family.correct.role([family.mother], Role.RELATIVE)
    family.infer()
    kinship = family.kin.kinship()
    assert kinship.siblings(child).isdisjoint(family.children)
    assert family.father not in kinship.partners[family.mother]
    assert everyone(family)[child].word not in ("Son", "Daughter", "Child")


def test_a_new_father_replaces_the_guessed_one_for_every_child(family):
    for who in (family.father, family.mother, *family.children):
        family.correct.name(who, f"Member {who}")
    family.correct.role(family.children[:1], Role.CHILD)
    family.infer()
    family.correct.role([father := family.correct.add_person("Wim").person], Role.FATHER)
    family.infer()
    assert all(family.kin.kinship().parents[child] == {father, family.mother} for child in family.children)


def test_a_grandparent_keeps_their_side_when_another_parent_is_confirmed(family):
    for who, role in ((family.father, Role.FATHER), (family.children[0], Role.CHILD)):
        family.correct.role([who], role)
    family.correct.role([gran := family.correct.add_person("Vera").person], Role.GRANDMOTHER)
    family.infer()
    family.correct.role([family.mother], Role.MOTHER)
    family.infer()
    kinship = family.kin.kinship()
    assert kinship.children[gran] == {family.father}
    assert [everyone(family)[who].role for who in kinship.parents[family.father]].count(Role.GRANDMOTHER) == 1


def test_a_role_replaces_the_removal_of_all_its_ties(stated):
    for child in stated.children:
        stated.correct.tie(parent(stated.father, child), holds=False)
    stated.correct.role([stated.father], Role.FATHER)
    assert stated.kin.kinship().children[stated.father] == {*stated.children}
    stated.correct.tie(parent(stated.father, stated.children[0]), holds=False)
    stated.correct.role([stated.father], Role.FATHER)
    assert stated.kin.kinship().children[stated.father] == {*stated.children[1:]}


def test_a_cousin_does_not_become_a_child_of_three(stated):
    uncle, cousin, _ = stated.visitors
    stated.correct.relate([Tie(TieKind.SIBLING, uncle, stated.mother), parent(uncle, cousin)])
    with pytest.raises(Refused, match="Wim is the child of Vera"):
        stated.correct.role([cousin], Role.CHILD)


def test_a_father_without_children_is_no_son(stated):
    stated.correct.tie(parent(stated.visitors[0], stated.father))
    stated.correct.role(stated.children, Role.FRIEND)
    stated.infer()
    assert everyone(stated)[stated.father].word == "Father"


def test_a_mother_who_is_merged_into_a_relative_keeps_her_children(stated):
    stated.correct.role(stated.visitors[:1], Role.RELATIVE)
    stated.correct.merge([stated.mother], stated.visitors[0])
    stated.infer()
    assert stated.kin.kinship().children[stated.visitors[0]] == {*stated.children}


def test_an_imported_tree_takes_no_child_from_a_father_by_role(stated, tmp_path):
    child = stated.children[0]
    names = "Rex", f"Member {stated.mother}", f"Member {child}"
    records = "".join(f"0 @{n}@ INDI\n1 NAME {name}\n" for n, name in enumerate(names, 1))
    path = tmp_path / "tree.ged"
    path.write_text(f"0 HEAD\n{records}0 @F@ FAM\n1 HUSB @1@\n1 WIFE @2@\n1 CHIL @3@\n0 TRLR\n")
    stated.correct.import_gedcom(path)
    assert stated.browse.ties()[parent(stated.father, child)]
    assert len(stated.kin.kinship().parents[child]) == 3


def test_a_relative_is_no_friend_from_another_household(stated):
    visitor = next(who.id for who in everyone(stated).values() if who.role is Role.FRIEND)
    stated.correct.role([visitor], Role.RELATIVE)
    stated.correct.tie(parent(stated.visitors[0], stated.father))
    stated.infer()
    stated.correct.household(stated.visitors[0])
    stated.infer()
    assert everyone(stated)[visitor].role is not Role.FRIEND


class Owner:
    """Makes random statements, and remembers those that should hold."""

    def __init__(self, library, seed):
        self.library, self.random = library, Random(seed)
        self.roles, self.ties, self.births = {}, set(), {}
        self.named = sorted(everyone(library), key=lambda id_: -everyone(library)[id_].photos)[:9]
        for who in self.named:
            library.correct.name(who, f"Member {who}")
        library.infer()

    def role(self, one, _other):
        role = self.random.choice(list(Role))
        if "in place of" in self.library.correct.role([one], role).label:
            self.roles = {who: theirs for who, theirs in self.roles.items() if theirs is not role}
        self.roles[one] = role

    def tie(self, one, other):
        tie = Tie.between(self.random.choice([TieKind.PARENT, TieKind.PARTNER, TieKind.SIBLING]), one, other)
        self.library.correct.tie(tie)
        self.ties.add(tie)
        if tie.kind is TieKind.PARENT:  # which may take them into the household
            self.roles = {
                who: role for who, role in self.roles.items() if role in GENERATION or who not in tie[1:]
            }

    def birth(self, one, _other):
        self.library.correct.birth(one, year := str(self.random.randrange(1930, 2005)))
        self.births[one] = year

    def merge(self, one, other):
        self.library.correct.merge([one], other)
        self.named.remove(one)
        if self.roles.get(one) in GENERATION and self.roles.get(other) not in GENERATION:
            self.roles.pop(other, None)
        for said in (self.roles, self.births):
            if one in said:
                said.setdefault(other, said.pop(one))
        moved = (
            Tie.between(tie.kind, *(other if who == one else who for who in tie[1:])) for tie in self.ties
        )
        self.ties = {tie for tie in moved if tie.first != tie.second}

    def shown(self):
        ties = {tie for tie in self.library.browse.ties() if {*tie[1:]} & {*self.named}}
        return ties, {id_: who.role for id_, who in everyone(self.library).items() if id_ in self.named}

    def check_statements(self):
        library, now = self.library, everyone(self.library)
        assert all(now[who].role is role and now[who].role_confirmed for who, role in self.roles.items())
        assert all(now[who].birth_given == year for who, year in self.births.items())
        parents, children = (
            [who for who, role in self.roles.items() if GENERATION.get(role) == n] for n in (1, 2)
        )
        tied = [tie.second for tie in self.ties if tie.kind is TieKind.PARENT]
        facts = self.ties | {parent(a, b) for a in parents for b in children if tied.count(b) < 2}
        tree = library.kin.tree()
        assert all(tree.ties[tie] for tie in facts)
        graph = library.social.node_link(library.social.graph())["graph"]["ties"]
        assert facts <= {Tie(TieKind(tie["kind"]), tie["first"], tie["second"]) for tie in graph}
        with library.catalog.reading() as db:
            assert not people.skeleton(db).contradictions
            assert all(ties_going_out(db, now)[tie] for tie in facts)
        assert len(re.findall(rb"1 NAME Member", library.kin.gedcom())) >= len(
            {w for t in facts for w in t[1:]}
        )
        for child in {tie.second for tie in facts if tie.kind is TieKind.PARENT}:
            found = library.browse.timeline(library.search.parse(f"Member {child}'s parents"))
            for tie in facts:
                if tie.kind is TieKind.PARENT and tie.second == child:
                    assert {*library.browse.timeline(library.search.parse(f"#{tie.first}")).ids} <= {
                        *found.ids
                    }

    def check_the_rest(self, before, subjects):
        """Between other people, a tie goes only if it no longer fits, and a guess comes only for a role."""
        (old, old_roles), (new, roles) = before, self.shown()
        with self.library.catalog.reading() as db:
            skeleton = people.skeleton(db)
            skeleton.add_guesses(people.guessed_ties(db))
        gone, came = (
            [tie for tie in ties if subjects.isdisjoint(tie[1:])] for ties in (old - new, new - old)
        )
        # A parent who is displaced leaves the household, and a relative's guessed way into it goes.
        left = {who for who in roles if GENERATION.get(old_roles[who]) and roles[who] is not old_roles[who]}
        left |= skeleton.household.outsiders
        gone = [tie for tie in gone if subjects.isdisjoint(skeleton.kinship.parents[tie.second])]
        assert not [tie for tie in gone if skeleton.admits(tie) and left.isdisjoint(tie[1:])]
        # Whoever holds a role and has no tie to show for it gets one as soon as there is room.
        had_children = {tie.first for tie in old if tie.kind is TieKind.PARENT and tie in new}
        waiting = {who for who, role in self.roles.items() if role in GENERATION} - had_children
        waiting |= linked(subjects, skeleton.kinship.parents)  # a new child's parent needs the grandparents
        assert not [
            tie
            for tie in set(came) - skeleton.facts
            if waiting.isdisjoint(tie[1:]) and not self._is_couple(tie, skeleton)
        ]
        if old == new and not subjects & self.roles.keys():
            assert {who: roles[who] for who in roles.keys() - subjects}.items() <= old_roles.items()

    @staticmethod
    def _is_couple(tie, skeleton):
        return tie.kind is TieKind.PARTNER and skeleton.kinship.children[tie.first]


@pytest.mark.parametrize("seed", range(int(os.environ.get("FAMGUI_SEEDS", 1))))
def test_every_statement_shows_everywhere_and_changes_nothing_else(family, seed):
    owner = Owner(family, seed)
    for turn in range(12):
        before, pair = owner.shown(), owner.random.sample(owner.named, 2)
        [say] = owner.random.choices([owner.role, owner.tie, owner.birth, owner.merge], (6, 3, 1, 1))
        try:
            say(*pair)
        except Refused:
            assert owner.shown() == before
            continue
        family.infer()
        owner.check_statements()
        owner.check_the_rest(before, {*pair} if say in (owner.tie, owner.merge) else {pair[0]})
        if turn % 6 == 5:
            before = owner.shown()
            add_strangers(family, turn)
            assert owner.shown() == before
