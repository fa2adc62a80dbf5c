"""What each correction does, and that inference never overrules one."""

from datetime import datetime, timedelta

import pytest

from famgui.domain.box import Box
from famgui.domain.errors import NameTaken, Refused
from famgui.domain.people import Method
from famgui.domain.query import InEvent, Shows
from famgui.domain.roles import Role, Tie, TieKind
from famgui.library.library import Library


def infer_afresh(library):
    library.inference.after_scan(Method.JOINT, force=True)


def test_naming_confirms_only_the_portrait_and_lasts(family):
    portrait = family.browse.person(family.mother).cover
    family.correct.name(family.mother, "  Ann\n <b>Smith</b> ")
    infer_afresh(family)
    with Library(family.folder) as reopened:
        assert reopened.browse.person(family.mother).name == "Ann <b>Smith</b>"
        faces = reopened.browse.faces(reopened.browse.faces_of(family.mother))
    assert [face.id for face in faces if face.confirmed] == [portrait]
    assert (len(faces) > 20, family.browse.person(family.mother).cover) == (True, portrait)


def test_a_name_that_is_taken_offers_its_owner(family):
    family.correct.name(family.mother, "Ann")
    with pytest.raises(NameTaken) as refusal:
        family.correct.name(family.father, "ANN")
    assert refusal.value.person == family.mother
    assert family.history.labels()[0].startswith(f"Name Person {family.mother}")


def test_anyone_may_have_any_role(family):
    family.correct.role([family.father], Role.MOTHER)
    family.correct.role([family.children[0]], None)
    infer_afresh(family)
    father, child = map(family.browse.person, (family.father, family.children[0]))
    assert (father.role, father.role_confirmed, child.role) == (Role.MOTHER, True, None)


def test_a_merge_that_looks_wrong_is_done_and_says_why(family):
    eldest, *_others, youngest = family.children
    family.correct.birth(youngest, "2023")
    family.correct.name(eldest, "Ann")
    faces = set(family.browse.faces_of(eldest) + family.browse.faces_of(youngest))
    outcome = family.correct.merge([eldest], youngest)
    assert any("born in 2023" in doubt for doubt in outcome.doubts)
    assert any("together in" in doubt for doubt in outcome.doubts)
    assert set(family.browse.faces_of(youngest)) == faces
    infer_afresh(family)
    assert (family.browse.person(eldest), family.browse.person(youngest).name) == (None, "Ann")


def test_a_wrong_merge_is_undone_after_a_restart(family):
    before = family.browse.people()
    family.correct.merge([family.father], family.mother)
    family.infer()
    with Library(family.folder) as reopened:
        assert reopened.history.undo() == f"Merge Person {family.father} into Person {family.mother}"
        assert reopened.browse.people() == before


def test_splitting_offers_the_two_people_who_were_merged(family):
    fathers = set(family.browse.faces_of(family.father))
    family.correct.merge([family.father], family.children[0])
    leaving = family.review.likely_division(family.children[0])
    assert len(fathers.symmetric_difference(leaving)) < 0.15 * len(fathers)
    new = family.correct.split(leaving).person
    infer_afresh(family)
    assert set(leaving) <= set(family.browse.faces_of(new))


@pytest.mark.parametrize("verdict", ["reject", "stranger", "not_a_face"])
def test_a_face_taken_from_a_person_stays_away(family, verdict):
    face = family.browse.faces_of(family.mother)[-1]
    family.correct.name(family.mother, "Ann")
    getattr(family.correct, verdict)([face])
    assert face not in family.browse.faces_of(family.mother)
    family.infer()
    infer_afresh(family)
    assert face not in family.browse.faces_of(family.mother)
    assert len(family.browse.faces_of(family.mother)) > 20


def test_one_answer_teaches_and_says_so(family):
    faces = family.browse.faces_of(family.mother)
    family.correct.stranger(faces[:-2])
    family.correct.assign_name(faces[-2:], "Ann")
    family.infer()
    family.correct.reinstate(faces[:-2])
    assert "more photos of Ann" in family.infer().lines[0]


def test_a_hidden_person_is_in_no_list(family):
    family.correct.name(family.father, "Bob")
    photos = family.browse.timeline(Shows(family.father)).ids
    family.correct.hide([family.father])
    infer_afresh(family)
    assert family.father not in [person.id for person in family.browse.people()]
    assert family.father not in [face.person for face in family.browse.faces_in(photos)]
    assert not any(family.father in present for present in family.browse.present(photos).values())
    assert family.father not in [who.id for who, _shared in family.browse.companions(family.mother)]
    assert family.father not in [who.id for who in family.review.suggestions(family.browse.ungrouped()[0])]
    assert family.search.complete("Bo", 2)[1] == []


def test_an_impossible_tie_is_refused(family):
    family.correct.tie(Tie(TieKind.PARENT, family.father, family.children[0]))
    with pytest.raises(Refused, match="ancestor"):
        family.correct.tie(Tie(TieKind.PARENT, family.children[0], family.father))
    partners = Tie.between(TieKind.PARTNER, family.father, family.mother)
    family.correct.tie(partners, holds=False)
    infer_afresh(family)
    assert partners not in family.browse.ties()


def test_dates_are_set_shifted_and_reset(family):
    ids = family.browse.timeline().ids[:2]

    def dates():
        return [family.browse.photos(ids)[photo].taken for photo in ids]

    before = dates()
    family.correct.shift_dates(ids, timedelta(days=-1))
    assert dates() == [moment - timedelta(days=1) for moment in before]
    family.correct.date(ids, datetime(1961, 5, 4))
    assert set(family.search.find("1961").ids) == set(ids)
    family.correct.date(ids[:1], None)
    assert family.search.find("undated").ids == ids[:1]
    family.correct.reset_dates(ids)
    assert dates() == before


def test_events_are_renamed_merged_and_split(family):
    first, second, *_rest = events = family.browse.events()
    family.correct.rename_event(first.id, "Our day")
    family.correct.merge_events([second.id, family.browse.events()[0].id])
    merged = family.browse.events()[0]
    assert (merged.title, merged.photos) == ("Our day", first.photos + second.photos)
    family.correct.split_event(merged.id, family.browse.timeline(InEvent(merged.id)).ids[:1])
    assert [event.photos for event in family.browse.events()[:2]] == [1, merged.photos - 1]
    for _step in range(3):
        family.history.undo()
    assert family.browse.events() == events


@pytest.mark.parametrize(
    "correction",
    [
        lambda it: it.correct.name(10**6, "Ann"),
        lambda it: it.correct.name(it.mother, "x" * 10**5),
        lambda it: it.correct.merge([it.mother], it.mother),
        lambda it: it.correct.assign([10**6], it.mother),
        lambda it: it.correct.birth(it.mother, "04/05/1971"),
        lambda it: it.correct.birth(it.mother, "2999"),
        lambda it: it.correct.birth(it.mother, "1971-02-30"),
        lambda it: it.correct.cover(it.mother, it.browse.faces_of(it.father)[0]),
        lambda it: it.correct.draw(1, Box(2, 2, 0.1, 0.1)),
        lambda it: it.correct.draw(1, Box(float("nan"), 0, 0.1, 0.1)),
        lambda it: it.correct.shift_dates([1], timedelta(days=10**8)),
    ],
)
def test_nonsense_is_refused_and_changes_nothing(family, correction):
    stamp = family.browse.stamp()
    with pytest.raises(Refused):
        correction(family)
    assert family.browse.stamp() == stamp


def test_an_answered_question_is_not_asked_again(family):
    for yes in (True, False, False, True):
        for question in family.review.questions()[:1]:
            family.review.answer(question, yes)
            assert question not in family.review.questions()
            family.infer()
            asked = [(q.kind, q.person, q.other, q.face, q.role) for q in family.review.questions()]
            assert (question.kind, question.person, question.other, question.face, question.role) not in asked
    assert family.history.labels()[0]


def test_nobody_is_suggested_for_a_photo_from_before_their_birth(family):
    child = family.children[0]
    (face,) = family.browse.faces(family.browse.faces_of(child)[-1:])
    assert family.review.suggestions(face.id)[0].id == child
    family.correct.birth(child, "2023")
    family.correct.date([face.photo], datetime(2021, 6, 1))
    assert child not in [person.id for person in family.review.suggestions(face.id)]
