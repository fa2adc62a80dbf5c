"""The review queue, through the window."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from famgui.catalog import assignments
from famgui.domain.guesses import Question, QuestionKind
from famgui.domain.roles import Role, Tie, TieKind, Wording
from famgui.ui.grids import sheet
from famgui.ui.routes import Section


def _ask(user, questions):
    """Stands in for a run of inference that ends with those questions."""
    rows = [
        (rank, q.kind, q.person, q.other, q.face, q.role, q.settles, q.tie, json.dumps(q.pairs))
        for rank, q in enumerate(questions)
    ]
    with user.library.catalog.writing() as db:
        db.execute("DELETE FROM questions")
        db.executemany("INSERT INTO questions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
    user.session.state.refresh()
    user.wait_idle()


@pytest.fixture
def questions(user):
    first, second, third, fourth = (person.id for person in user.people[:4])
    asked = [
        Question(QuestionKind.SAME_PERSON, first, second, settles=6),
        Question(QuestionKind.IS_PERSON, third, face=user.browse.faces_of(third)[0], settles=3),
        Question(QuestionKind.HAS_ROLE, fourth, role=Role.MOTHER, settles=3),
    ]
    _ask(user, asked)
    user.open(Section.REVIEW)
    return asked


def test_yes_to_each_kind_of_question(user, questions):
    same, face, role = questions
    assert user.page.question.text() == "Are these the same person?"
    user.press("Y")
    assert len({same.person, same.other} & user.session.state.people.keys()) == 1
    assert face.face not in [example.id for example in user.page.card.subjects[1].faces]
    user.press("Y")
    assert user.face(face.face).confirmed
    assert user.page.question.text() == "Is this person the children’s mother?"
    user.click(user.page.yes_button)
    assert user.browse.person(role.person).role is Role.MOTHER
    assert user.page.finished.isVisible()
    assert "3 questions" in user.page.finished.text.text()


def test_a_question_about_a_tie(user):
    parent, child = user.people[-2:]
    user.library.correct.name(parent.id, "Jo")
    user.library.correct.wording([parent.id], Wording.FEMININE)
    _ask(user, [Question(QuestionKind.HAS_TIE, parent.id, child.id, settles=3, tie=TieKind.PARENT)])
    user.open(Section.REVIEW)
    assert user.page.question.text() == f"Is Jo the mother of {child.label}?"
    user.press("Y")
    assert user.browse.ties()[Tie(TieKind.PARENT, parent.id, child.id)] is True


def test_of_a_row_of_siblings_only_the_ticked_pairs_are_joined(user):
    ids = [person.id for person in user.people[-4:]]
    pairs = tuple(ids[:2]), tuple(ids[2:])
    _ask(user, [Question(QuestionKind.SAME_PEOPLE, *pairs[0], settles=3, pairs=pairs)])
    user.open(Section.REVIEW)
    user.page.row.ticks[pairs[1]].click()
    user.press("Y")
    assert [len(user.session.state.people.keys() & pair) for pair in pairs] == [1, 2]
    assert user.page.finished.isVisible()


def test_the_family_is_asked_about_before_outsiders(user):
    one, other = (person.id for person in user.people[-2:])
    user.library.correct.role([one, other], None)
    outsiders = Question(QuestionKind.SAME_PERSON, one, other, settles=6)
    family = Question(QuestionKind.SAME_PERSON, user.people[0].id, other, settles=3)
    _ask(user, [outsiders, family])
    assert user.library.review.questions() == [family, outsiders]
    user.library.correct.name(one, "Bo")
    assert user.library.review.questions() == [outsiders, family]


def test_no_is_remembered_and_skip_is_not(user, questions):
    user.press("S", "N", "N")
    assert user.face(questions[1].face).person is None
    assert user.library.review.questions() == questions[:1]
    user.click(user.page.again_button)
    user.press("N")
    assert user.library.review.questions() == []
    assert {questions[0].person, questions[0].other} <= user.session.state.people.keys()


def test_undo_asks_again_though_inference_has_dropped_the_question(user, questions):
    user.press("Y", "N")
    _ask(user, questions[2:])
    user.press("Ctrl+Z")
    assert user.page.card.question == questions[1]
    user.click(user.page.undo_button)
    assert user.page.card.question == questions[0]
    assert user.library.history.labels()[0] is None


def test_the_question_on_screen_stays_when_inference_reorders_the_queue(user, questions):
    _ask(user, questions[:0:-1])
    assert user.page.card.question == questions[0]


def test_a_second_key_does_not_answer_a_question_not_yet_seen(user, questions):
    for _twice in range(2):
        QTest.keyClick(user.page, Qt.Key.Key_N)
    user.wait_idle()
    assert user.library.review.questions() == questions[1:]


def test_space_shows_the_whole_photo_and_other_corrections_answer_too(user, questions):
    user.press("S", "Space")
    context, face = user.page.panels[0].context, user.face(questions[1].face)
    assert context.isVisible()
    assert (context.photo.id, context.face) == (face.photo, face)
    user.press("X")
    assert user.face(face.id).stranger
    assert user.page.card.question == questions[2]


def test_the_questions_that_inference_asks_can_all_be_answered(user):
    user.open(Section.REVIEW)
    user.page.rest_button.click()
    user.wait_idle()
    assert user.page.card is not None
    for _each in user.library.review.agenda().asks:
        user.press("Return" if user.page.card.ask.is_sheet else "N")
    assert user.page.finished.isVisible()
    assert user.library.review.questions() == []


def test_a_question_can_be_answered_with_the_right_person_or_role(user, questions):
    user.press("S")
    user.click(user.page.other_button)
    user.type("Zed")
    user.press("Return")
    assert user.face(questions[1].face).person == user.browse.find_person("Zed").id
    user.click(user.page.other_button)
    user.choose(QApplication.activePopupWidget(), "Friend")
    assert user.browse.person(questions[2].person).role is Role.FRIEND
    assert user.page.finished.isVisible()


def test_a_sheet_confirms_the_ticked_faces_and_rules_out_the_rest_in_one_step(user):
    first, second = (person.id for person in user.people[:2])
    (kept, stray), (other, offered) = (user.browse.faces_of(person)[:2] for person in (first, second))
    asked = (kept, first), (stray, first), (other, second), (offered, first)
    _ask(user, [Question(QuestionKind.IS_PERSON, person, face=face, settles=0.45) for face, person in asked])
    user.open(Section.REVIEW)
    ticks = user.page.board.ticks
    assert {face for face, tick in ticks.items() if tick.isChecked()} == {kept, stray, other}
    user.click(ticks[stray])
    user.click(ticks[offered])
    user.press("Return")
    assert [user.face(face).person for face, _person in asked] == [first, None, second, first]
    assert all(user.face(face).confirmed for face in (kept, other, offered))
    user.press("Ctrl+Z")
    assert len(user.page.board.ticks) == 4
    assert user.face(stray).person == first


def test_unlikely_doubles_share_a_sheet_and_only_the_ticked_ones_are_joined(user):
    first, second, double, other = (person.id for person in [*user.people[:2], *user.people[-2:]])
    pairs = (first, double), (first, other), (second, double)
    _ask(user, [Question(QuestionKind.SAME_PERSON, *reversed(pair), settles=0.9) for pair in pairs])
    user.open(Section.REVIEW)
    ticks = {tile.pair: tick for tile, tick in user.page.board.ticks.items()}
    assert ticks.keys() == set(pairs)
    assert not any(tick.isChecked() for tick in ticks.values())
    faces = user.browse.faces_of(double)
    user.click(ticks[first, double])
    user.press("Return")
    assert {(face.person, face.confirmed) for face in user.browse.faces(faces)} == {(first, False)}
    assert other in user.session.state.people
    assert user.library.review.questions() == []
    user.press("Ctrl+Z")
    assert sorted(user.browse.faces_of(double)) == sorted(faces)
    assert len(user.page.board.ticks) == 3


def test_a_doubtful_portrait_is_still_asked_about_once_it_is_held(user):
    first, second = user.people[:2]
    user.library.correct.different(first.id, second.id)
    with user.library.catalog.writing() as db:
        db.execute("UPDATE assignments SET confidence = iif(face = ?, 0.6, 1)", [first.cover])
    _ask(user, [])
    assert [ask.faces for ask in user.library.review.agenda().asks] == [{first.id: [first.cover]}]


def test_review_says_when_the_rest_can_wait(user):
    slight = Question(QuestionKind.SAME_PERSON, user.people[0].id, user.people[1].id, settles=0.3)
    _ask(user, [slight])
    user.open(Section.REVIEW)
    assert user.page.finished.title.text() == "The rest can wait"
    assert user.library.review.count() == 0
    user.click(user.page.rest_button)
    assert user.page.card.question == slight


def _mix(user):
    """Guesses that two people are one, and returns that person and the other's faces."""
    person, lost = (person.id for person in user.people[:2])
    beside = {face.photo for face in user.browse.faces(user.browse.faces_of(person))}
    faces = user.browse.faces(user.browse.faces_of(lost))
    user.library.correct.not_a_face([face.id for face in faces if face.photo in beside])
    faces = [face.id for face in faces if face.photo not in beside]
    with user.library.catalog.writing() as db:
        assignments.move_guesses(db, faces, person)
    return person, faces


def test_two_people_are_parted_with_one_answer(user):
    person, faces = _mix(user)
    _ask(user, [Question(QuestionKind.ONE_PERSON, person, face=faces[-1], settles=5)])
    user.open(Section.REVIEW)
    assert user.page.question.text() == "These may be two people"
    shown = user.page.card.rows.leaving
    user.press("N")
    parted = user.browse.faces(faces)
    assert len({face.person for face in parted} - {person}) == 1
    assert sum(face.person != person for face in parted) > 0.9 * len(faces)
    assert {face.id for face in parted if face.confirmed} == set(shown)


def test_the_faces_that_go_with_a_moved_one_are_offered(user):
    person, faces = _mix(user)
    _ask(user, [Question(QuestionKind.IS_PERSON, person, face=faces[-1], settles=3)])
    user.open(Section.REVIEW)
    user.click(user.page.other_button)
    user.type("Zed")
    user.press("Return")
    assert user.window.toasts.action_button.text() == "Undo"
    user.click(user.window.toasts.offer_button)
    left, *offered = user.dialog.sheet.ids
    assert offered
    assert {left, *offered} <= set(faces)
    user.dialog.sheet.toggle(0)
    user.click(user.dialog.accept_button)
    assert {face.person for face in user.browse.faces(offered)} == {user.browse.find_person("Zed").id}
    assert user.face(left).person == person


def test_faces_that_follow_a_rejected_one_are_ruled_out_only_for_that_person(user):
    right = user.people[1].id
    person, faces = _mix(user)
    _ask(user, [Question(QuestionKind.IS_PERSON, person, face=faces[-1], settles=3)])
    user.open(Section.REVIEW)
    user.session.commands.do("reject")
    user.wait_idle()
    user.click(user.window.toasts.offer_button)
    offered = list(user.dialog.sheet.ids)
    with user.library.catalog.writing() as db:
        assignments.move_guesses(db, offered, right)  # as inference may, while the offer is on screen
    user.click(user.dialog.accept_button)
    assert {face.person for face in user.browse.faces(offered)} == {right}


def test_a_confirmed_face_never_leaves_with_the_lower_row(user):
    person, faces = _mix(user)
    user.library.correct.confirm(faces[:1])
    user.library.review.answer(Question(QuestionKind.ONE_PERSON, person, face=faces[-1]), False)
    assert user.face(faces[0]).person == person != user.face(faces[-1]).person


def test_a_sheet_that_has_only_just_appeared_takes_no_answer(user, monkeypatch):
    monkeypatch.setattr(sheet, "GLANCE_SECONDS", 1000)
    person = user.people[0].id
    faces = user.browse.faces_of(person)[:3]
    _ask(user, [Question(QuestionKind.IS_PERSON, person, face=face, settles=0.45) for face in faces])
    user.open(Section.REVIEW)
    user.press("Return")
    assert not any(face.confirmed for face in user.browse.faces(faces))
    assert len(user.page.board.ticks) == 3
