"""A question together with the faces that let the user answer it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from famgui.domain.agenda import DOUBLE_FACES, Ask, Division
from famgui.domain.guesses import Question, QuestionKind
from famgui.domain.people import Face, Person
from famgui.domain.photos import Photo
from famgui.library.library import Library

EXAMPLES = 5


@dataclass(frozen=True)
class Subject:
    person: Person | None  # None for a face that is asked about
    faces: list[Face]  # the best first


@dataclass(frozen=True)
class Double:
    """Someone on a sheet who may be the person of their line."""

    pair: tuple[int, int]  # that person, and this one
    faces: Sequence[int] = field(compare=False)
    photos: int = field(compare=False)


@dataclass(frozen=True)
class Card:
    ask: Ask
    subjects: tuple[Subject, ...]  # the face that is asked about, then the people in the question's order
    photos: Mapping[int, Photo]
    rows: Division | None = None  # of someone who may be two
    doubles: Sequence[Double] = ()

    @property
    def question(self) -> Question:
        return self.ask.questions[0]

    @property
    def people(self) -> list[Person]:
        return [subject.person for subject in self.subjects if subject.person]


def read_card(library: Library, ask: Ask) -> Card | None:
    """None where someone or something that it asks about has gone."""
    question = ask.questions[0]
    if ask.is_sheet or question.kind is QuestionKind.ONE_PERSON:
        return _read_sheet(library, ask)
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
    return Card(ask, tuple(subjects), photos)


def _read_sheet(library: Library, ask: Ask) -> Card | None:
    """Each person comes with their best face that is not itself in question."""
    browse, subjects = library.browse, []
    for id_ in dict.fromkeys(question.person for question in ask.questions):
        if (person := browse.person(id_)) is None:
            return None
        best, asked = person.cover, ask.faces.get(id_, ())
        if best in asked:
            best = next((face for face in reversed(browse.faces_of(id_)) if face not in asked), best)
        subjects.append(Subject(person, browse.faces([best] if best else [])))
    if ask.is_sheet:
        doubles = [_read_double(library, question) for question in ask.questions if question.other]
        return Card(ask, tuple(subjects), {}, doubles=[double for double in doubles if double.faces])
    rows = library.review.division(ask.questions[0]).shown()
    return Card(ask, tuple(subjects), {}, rows) if all(rows) else None


def _read_double(library: Library, question: Question) -> Double:
    assert question.other
    faces, other = library.review.faces_for(question)[question.other], library.browse.person(question.other)
    return Double((question.person, question.other), faces[:DOUBLE_FACES], other.photos if other else 0)
