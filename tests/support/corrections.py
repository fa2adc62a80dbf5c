"""Corrections picked at random, for property tests and the fault benchmark."""

from datetime import datetime, timedelta

from famgui.domain.box import Box
from famgui.domain.names import NameKind, OtherName
from famgui.domain.query import InAlbum, InEvent, Shows
from famgui.domain.roles import Role, Tie, TieKind, Wording
from famgui.domain.social import Circle


def correct_at_random(library, random):
    """May raise Refused, as a user's choice may."""
    browse, correct = library.browse, library.correct
    one, other = (person.id for person in random.choices(browse.people(hidden=True), k=2))
    photos = random.sample(browse.timeline().ids, 3)
    faces = [face.id for face in browse.faces_in(photos, hidden=True)]
    theirs = random.sample(browse.faces_of(one), min(3, len(browse.faces_of(one))))
    events = [event.id for event in random.choices(browse.events(), k=2)]
    name = random.choice(["Ann", "Bo", "Zoë", "O'Neil; --", "李"])
    album = random.choice([each.id for each in browse.albums()] or [0])
    questions = library.review.questions()
    choices = [
        lambda: correct.name(one, name),
        lambda: correct.role([one, other], random.choice([*Role, None])),
        lambda: correct.deny_role(one, random.choice(list(Role))),
        lambda: correct.birth(one, random.choice(["1970", "2005-03-04", None])),
        lambda: correct.cover(one, (theirs or [0])[0]),
        lambda: correct.hide([one], random.random() < 0.7),
        lambda: correct.me(one),
        lambda: correct.wording([one], random.choice(list(Wording))),
        lambda: correct.merge([one], other),
        lambda: correct.different(one, other),
        lambda: correct.tie(Tie(random.choice(list(TieKind)), one, other), random.random() < 0.7),
        lambda: correct.split(theirs),
        lambda: correct.assign(faces, one),
        lambda: correct.assign_name(theirs, name),
        lambda: correct.confirm(faces),
        lambda: correct.reject(theirs),
        lambda: correct.stranger(faces),
        lambda: correct.not_a_face(faces),
        lambda: correct.reinstate(browse.strangers()[:2] + browse.not_faces()[:2]),
        lambda: correct.draw(
            photos[0], Box(random.random() * 0.8, 0.8, 0.1, 0.15), random.choice([name, None])
        ),
        lambda: correct.date(photos, random.choice([datetime(1999, 1, 1), None])),
        lambda: correct.shift_dates(photos, timedelta(days=400)),
        lambda: correct.reset_dates(photos),
        lambda: correct.rotate(photos, random.choice([1, -1])),
        lambda: correct.favourite(photos, random.random() < 0.7),
        lambda: correct.rename_event(events[0], name),
        lambda: correct.merge_events(events),
        lambda: correct.split_event(events[0], browse.timeline(InEvent(events[0])).ids[:2]),
        lambda: correct.save_search(name, f"#{one} or #{other}"),
        lambda: correct.accept(Shows(one)),
        lambda: correct.add_person(name),
        lambda: correct.names_and_note(one, [OtherName(name, random.choice(list(NameKind)))], name),
        lambda: correct.move_to_circle([one], random.choice([name, None, Circle((other,), "")])),
        lambda: correct.name_circle(Circle((one, other), ""), name),
        lambda: correct.household(one),
        lambda: correct.introduce(one, name, Role.CHILD, theirs[1:], theirs[:1], may_share=True),
        lambda: correct.caption(photos, name),
        lambda: correct.keywords(photos, [name], ["Ann"]),
        lambda: correct.archive(photos[:1]),
        lambda: correct.event_cover(photos[0]),
        lambda: correct.create_album(name, photos),
        lambda: correct.add_to_album(album, photos),
        lambda: correct.move_in_album(album, browse.timeline(InAlbum(album)).ids[:1], None),
        lambda: correct.delete_album(album),
    ]
    if questions:
        choices.append(lambda: library.review.answer(questions[0], random.random() < 0.5))
    if len(browse.people(hidden=True)) > 4:
        choices.append(lambda: correct.dismiss([one], random.random() < 0.5))
    return random.choice(choices)()
