"""A question together with the faces that let the user answer it."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass

from famgui.domain.guesses import Question, QuestionKind
from famgui.domain.people import Face, Person
from famgui.domain.photos import Photo
from famgui.library.browse import Browse

EXAMPLES = 5


def identity(question: Question) -> Hashable:
    """Equal for one question, however each run of inference orders its people and values it."""
    return question.kind, frozenset((question.person, question.other)), question.face, question.role


@dataclass(frozen=True)
class Subject:
    person: Person | None  # None for a face that is asked about
    faces: list[Face]  # the best first


@dataclass(frozen=True)
class Card:
    question: Question
    person: Person
    subjects: tuple[Subject, ...]
    photos: Mapping[int, Photo]


def _examples(browse: Browse, person: Person, without: Collection[int | None]) -> list[Face]:
    """Their portrait, then faces spread over the surer part of the rest."""
    surest = [face for face in reversed(browse.faces_of(person.id)) if face not in without]
    spread = surest[:: max(1, len(surest) // (2 * EXAMPLES))]
    ids = list(dict.fromkeys([person.cover, *spread] if person.cover in surest else spread))[:EXAMPLES]
    return sorted(browse.faces(ids), key=lambda face: ids.index(face.id))


def read_card(browse: Browse, question: Question) -> Card | None:
    """None where someone or something that it asks about has gone."""
    person = browse.person(question.person)
    if person is None:
        return None
    subjects = [Subject(person, _examples(browse, person, [question.face]))]
    if question.kind is QuestionKind.SAME_PERSON:
        if (other := browse.person(question.other or 0)) is None:
            return None
        subjects.insert(0, Subject(other, _examples(browse, other, ())))
    elif question.face is not None:
        if not (asked := browse.faces([question.face])):
            return None
        subjects.insert(0, Subject(None, asked))
    photos = browse.photos({face.photo for subject in subjects for face in subject.faces})
    return Card(question, person, tuple(subjects), photos)
