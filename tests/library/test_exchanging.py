"""Two libraries of the same photos make corrections, and exchange family files in any order."""

import json
import shutil
from contextlib import ExitStack, suppress
from datetime import datetime
from random import Random

import pytest

from famgui.catalog import assignments, corrections, exchange, indexed, meta, people
from famgui.catalog.corrections import Correction
from famgui.catalog.tables import table
from famgui.domain.box import Box
from famgui.domain.errors import Refused
from famgui.domain.family_file import Reach
from famgui.domain.names import NameKind, OtherName
from famgui.domain.people import PersonKind
from famgui.domain.roles import Role, Tie, TieKind
from famgui.library.family_file import codec
from famgui.library.family_file.rules import RULES, travelling
from famgui.library.library import Library
from tests.support.corrections import correct_at_random
from tests.support.exchanges import send, take
from tests.support.scans import corrections_of


@pytest.fixture
def two(_simulated, tmp_path):
    """Each has confirmed two faces of five people, and calls them by other names. Ids are alike in both."""
    with ExitStack() as stack:
        libraries = []
        for side in "AB":
            library = stack.enter_context(Library(shutil.copytree(_simulated.folder, tmp_path / side)))
            with library.catalog.writing() as db:
                meta.put(db, meta.Key.IDENTITY, side)
            library.cast = [who.id for who in library.browse.people()[:5]]
            for number, who in enumerate(library.cast):
                library.correct.introduce(who, f"{side}{number}", None, library.browse.faces_of(who)[-2:])
            libraries.append(library)
        yield libraries


def test_each_kind_of_correction_is_carried_or_left_out_on_purpose(family):
    assert set(RULES) == set(Correction), "Say how far the new kind travels, in library/family_file/rules.py"
    with family.catalog.reading() as db:
        for kind in travelling(Reach.OWNER):
            shape, rule = table(db, kind), RULES[kind]
            assert {*rule.checks, *rule.words, *rule.loose} <= set(shape.columns), kind
            assert len(rule.checks_for(shape)) == len(shape.columns)
            for parent in set(shape.parents.values()) - {"people", "photos", "faces"}:
                assert RULES[Correction(parent)].reach >= rule.reach, kind


def said(library):
    """Topic: value, for all that the random corrections below can change."""
    kinds = "births deaths dates captions titles ratings favourites rotations edits keywords ties"
    with library.catalog.reading() as db:
        found = {
            (kind, *key): row
            for kind in kinds.split()
            for key, row in exchange.stated(db, Correction(kind)).items()
        }
        labels = exchange.stated(db, Correction.FACE_LABEL).values()
        found |= {("face_labels", face): who or label for face, label, who in labels if label != "held"}
        titles = dict(exchange.stated(db, Correction.ALBUM).values())
        members = exchange.stated(db, Correction.ALBUM_PHOTO)
    return found | {("album", titles[album], photo): True for photo, album in members}


def asked(library):
    """The topics of the open questions."""
    found = set()
    for it in library.relatives.disagreements.open():
        subject = (it.face or it.photo,) if it.photo else it.people
        found.add((it.about, *subject, *it.stated[: it.about == "ties"]))
    return found


def renumbered(library, data):
    """The two libraries have the same ids, which would hide a number that is taken over as it is."""
    with library.catalog.reading() as db:
        family = codec.decode(db, data)
        for kind, rows in family.rows.items():
            shape = table(db, kind)
            are_ids = [name == "id" or name in shape.parents for name in shape.columns]
            rows[:] = [
                tuple(it and it + 1 if is_id else it for it, is_id in zip(row, are_ids, strict=True))
                for row in rows
            ]
        family.implied_ties = [(one + 1, other + 1, *rest) for one, other, *rest in family.implied_ties]
        family.faces = {it: face._replace(photo=face.photo + 1) for it, face in family.faces.items()}
        for part in ("people", "albums", "photos", "faces"):
            setattr(family, part, {it + 1: entry for it, entry in getattr(family, part).items()})
        return codec.encode(db, family)


def correct(library, random, photos, faces):
    fix, photo, who = library.correct, [random.choice(photos)], random.choice(library.cast)
    word = random.choice(["Beach", "Zoë", "O'Neil; --", "李"])
    albums = {album.title: album.id for album in library.browse.albums()}
    choices = [
        lambda: fix.birth(who, random.choice(["1950", "1961-03", "1972-04-05"])),
        lambda: fix.death(who, random.choice(["2020", "2021"])),
        lambda: fix.date(photo, random.choice([datetime(2001, 2, 3), datetime(2004, 5, 6), None])),
        lambda: fix.caption(photo, word),
        lambda: fix.title(photo, word),
        lambda: fix.rotate(photo),
        lambda: fix.keywords(photo, [word]),
        lambda: fix.favourite(photo, random.random() < 0.7),
        lambda: fix.rate(photo, random.randint(1, 4)),
        lambda: fix.enhance(photo, random.choice([0.5, 1.0])),
        lambda: fix.assign([random.choice(faces)], who),
        lambda: fix.not_a_face([random.choice(faces)]),
        lambda: fix.tie(Tie(TieKind.FRIEND, who, random.choice(library.cast)), random.random() < 0.7),
        lambda: fix.add_to_album(albums[word], photo) if word in albums else fix.create_album(word, photo),
    ]
    with suppress(Refused):
        random.choice(choices)()


@pytest.mark.parametrize("seed", range(3))
def test_nothing_is_lost_twice_is_as_once_and_both_agree_where_they_did_not_conflict(two, seed):
    random, photos = Random(seed), two[0].browse.timeline().ids[:3]
    alone = [
        faces[0]
        for photo in two[0].browse.timeline().ids
        if len(faces := two[0].browse.faces_in([photo])) == 1
    ]
    faces = [face.id for face in alone if not face.confirmed][:4]
    own, posted = [{}, {}], [[], []]

    def receive(side, data):
        library, before = two[side], said(two[side])
        data = renumbered(library, data)
        take(library, data)
        after, rows = said(library), corrections_of(library)
        assert before.keys() <= after.keys()
        assert {topic: after[topic] for topic in own[side]} == own[side]
        assert take(library, data).is_empty
        assert corrections_of(library) == rows

    for side in (0, 1):  # so that both know everyone before they disagree about faces
        two[side].correct.me(two[side].cast[side])
        receive(1 - side, send(two[side]))
    for _turn in range(45):
        side, action = random.randrange(2), random.random()
        if action < 0.65:
            before = said(two[side])
            correct(two[side], random, photos, faces)
            own[side] |= {
                topic: value for topic, value in said(two[side]).items() if before.get(topic) != value
            }
        elif action < 0.85:
            posted[1 - side].append(send(two[side], random.choice([None, random.sample(photos, 2)])))
        elif posted[side]:
            receive(side, random.choice(posted[side]))
    for side in (0, 1, 0):
        receive(1 - side, send(two[side]))

    first, second = map(said, two)
    conflicts = {topic for topic in own[0].keys() & own[1].keys() if own[0][topic] != own[1][topic]}
    differing = {topic for topic in first | second if first.get(topic) != second.get(topic)}
    assert differing <= conflicts
    assert asked(two[0]) | asked(two[1]) == {it for it in differing if RULES[Correction(it[0])].asks}
    for side, library in enumerate(two):
        assert [who.id for who in library.browse.people() if who.is_me] == [library.cast[side]]
        for number, who in enumerate(library.cast):
            assert set(library.browse.person(who).names) == {f"A{number}", f"B{number}"}


def test_any_corrections_can_be_exchanged_and_one_undo_takes_that_back(two):
    random = Random(0)
    for _round in range(2):
        for library in two:
            for _correction in range(20):
                with suppress(Refused):
                    correct_at_random(library, random)
        for sender, receiver in (two, two[::-1]):
            data, before = send(sender), corrections_of(receiver)
            take(receiver, data)
            after = corrections_of(receiver)
            assert after[Correction.ME] == before[Correction.ME]
            receiver.history.undo()
            assert corrections_of(receiver) == before
            take(receiver, data)
            assert take(receiver, data).is_empty
            for question in receiver.relatives.disagreements.open():
                with suppress(Refused):
                    receiver.relatives.disagreements.settle([question.id], random.random() < 0.5)
            assert receiver.browse.people()


def test_a_difference_is_a_question_and_what_was_taken_back_stays_away(two):
    ann, bea = two
    who, other = ann.cast[:2]
    photo = ann.browse.timeline().ids[0]
    ann.correct.me(who)
    bea.correct.me(other)
    ann.correct.birth(who, "1950-03")
    bea.correct.birth(who, "1951")
    ann.correct.birth(other, "1960")
    ann.correct.create_album("Wedding", [photo])
    arrival = take(bea, send(ann))
    assert (arrival.sender, arrival.questions, arrival.albums) == ("A0", 1, 1)
    assert [person.id for person in bea.browse.people() if person.is_me] == [other]
    (question,) = bea.relatives.disagreements.open()
    assert (question.question, question.ours, question.theirs) == ("When was B0 born?", "1951", "March 1950")
    bea.relatives.disagreements.settle([question.id], take_theirs=True)
    assert bea.browse.person(who).birth_given == "1950-03"

    bea.correct.birth(other, None)
    bea.correct.delete_album(bea.browse.albums()[0].id)
    bea.correct.names_and_note(who, [])
    ann.correct.caption([photo], "New")
    arrival = take(bea, send(ann))
    assert (arrival.details, arrival.albums, arrival.people, arrival.questions) == (1, 0, [], 0)
    assert (bea.browse.albums(), bea.browse.person(other).birth_given) == ([], None)


def test_another_household_arrives_as_ties_and_leaves_the_roles_alone(two):
    ann, bea = two
    mother, child, sister, niece = ann.cast[:4]
    for library, pair in ((ann, (mother, child)), (bea, (sister, niece))):
        for who, role in zip(pair, (Role.MOTHER, Role.CHILD), strict=True):
            library.correct.role([who], role)
        library.correct.me(pair[0])
        library.infer()
    take(bea, send(ann))
    assert {who.id for who in bea.browse.people() if who.role_confirmed} == {sister, niece}
    assert bea.browse.ties()[Tie(TieKind.PARENT, mother, child)]
    assert take(ann, send(bea)).taken_back == 0


def test_nothing_private_is_in_the_file(two):
    ann = two[0]
    hidden, shown = ann.cast[:2]
    photo = ann.browse.timeline().ids[0]
    ann.correct.name(hidden, "Dmitri")
    ann.correct.names_and_note(shown, [OtherName("Dmitri's girl", NameKind.NICKNAME)], "Owes me money")
    ann.correct.tie(Tie(TieKind.FRIEND, hidden, shown))
    ann.correct.caption([photo], "With Dmitri")
    ann.correct.create_album("Dmitri at 40", [photo])
    ann.correct.place([photo], ann.places.find("Oslo"))
    ann.correct.draw(photo, Box(0.8, 0.8, 0.1, 0.1), "Dmitri")
    ann.correct.hide([hidden])
    data = send(ann)
    assert not [word for word in (b"Dmitri", b"money", b"places", b"Photos", b"held") if word in data]
    with ann.catalog.reading() as db:
        family = codec.decode(db, data)
    assert set(family.people) == set(ann.cast[1:])
    confirmed = {face.id for face in ann.browse.faces_in(ann.browse.timeline().ids) if face.confirmed}
    assert set(family.faces) == confirmed


def test_a_file_with_any_value_spoilt_is_refused_or_harmless(two):
    ann, bea = two
    random = Random(0)
    for _correction in range(40):
        with suppress(Refused):
            correct_at_random(ann, random)
    whole = send(
        ann, [face.photo for who in ann.cast for face in ann.browse.faces(ann.browse.faces_of(who)[-2:])]
    )
    refused = 0
    for _attempt in range(150):
        spoilt = part = json.loads(whole)
        while True:
            key = random.choice(list(part) if isinstance(part, dict) else range(len(part)))
            if not (isinstance(part[key], dict | list) and part[key] and random.random() < 0.9):
                break
            part = part[key]
        part[key] = random.choice(
            [None, -1, 10**30, 1e308, float("nan"), "", "\ud800", "../x", [], {}, [[1]], True]
        )
        try:
            take(bea, json.dumps(spoilt).encode())
        except codec.BadFamilyFile:
            refused += 1
    assert refused > 75
    bea.infer()
    assert bea.browse.people()
    bea.relatives.disagreements.open()


def test_a_pet_arrives_as_a_pet_with_its_box(two):
    ann, bea = two
    photo = ann.browse.timeline().ids[0]
    with ann.catalog.writing() as db:
        face = indexed.add_face(db, photo, Box(0.6, 0.6, 0.3, 0.3), kind=PersonKind.DOG)
        rex = people.new_person(db, PersonKind.DOG)
        assignments.apply_corrections(db, [face])
        corrections.put(db, Correction.NAME, rex, "Rex")
    ann.correct.assign([face], rex)
    take(bea, send(ann))
    bea.infer()
    rex = bea.browse.find_person("Rex")
    (face,) = bea.browse.faces(bea.browse.faces_of(rex.id))
    assert (rex.kind, face.kind, face.photo, face.confirmed) == (PersonKind.DOG, PersonKind.DOG, photo, True)
