"""A question together with the faces that let the user answer it."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from itertools import chain

from famgui.domain.guesses import Question
from famgui.domain.people import Face, Person
from famgui.domain.photos import Photo
from famgui.domain.roles import TieKind
from famgui.library.library import Library

EXAMPLES = 5


def identity(question: Question) -> Hashable:
    """Equal for one question, however each run of inference orders its people and values it."""
    parent = question.person if question.tie is TieKind.PARENT else None
    return question.kind, frozenset(question.people), question.face, question.role, question.tie, parent


@dataclass(frozen=True)
class Subject:
    person: Person | None  # None for a face that is asked about
    faces: list[Face]  # the best first


@dataclass(frozen=True)
class Card:
    question: Question
    subjects: tuple[Subject, ...]  # the face that is asked about, then the people in the question's order
    photos: Mapping[int, Photo]

    @property
    def people(self) -> list[Person]:
        return [subject.person for subject in self.subjects if subject.person]


def read_card(library: Library, question: Question) -> Card | None:
    """None where someone or something that it asks about has gone."""
    browse, examples = library.browse, library.review.faces_for(question)
    subjects = []
    if question.face is not None:
        if not (asked := browse.faces([question.face])):
            return None
        subjects.append(Subject(None, asked))
    for id_ in filter(None, chain(*question.pairs) if question.pairs else (question.person, question.other)):
        if (person := browse.person(id_)) is None:
            return None
        ids = [face for face in examples.get(id_, ()) if face != question.face][:EXAMPLES]
        subjects.append(Subject(person, sorted(browse.faces(ids), key=lambda face: ids.index(face.id))))
    photos = browse.photos({face.photo for subject in subjects for face in subject.faces})
    return Card(question, tuple(subjects), photos)
