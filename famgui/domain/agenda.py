"""Review's agenda: questions about faces are gathered on sheets, and those that matter come first."""

from collections.abc import Callable, Hashable, Sequence, Set
from dataclasses import dataclass
from itertools import filterfalse
from typing import NamedTuple

from famgui.domain.guesses import Question, QuestionKind
from famgui.domain.roles import TieKind

SHEET_FACES, SHEET_PEOPLE = 20, 8  # as many as can be checked at a glance
DOUBLE_FACES = 3  # shown of a *double*: someone on a sheet who may be the person of their line
# Faces that an answer must be expected to put right for it to be asked at all, and for it to matter.
MIN_WORTH, MATTERS = 0.25, 0.5
# Beyond this many faces, that grows with their cube root: to 2 at 6,400 and to 6 at 170,000. Otherwise a
# large library's questions would never end. Those about roles and ties matter whatever the size. A judgement.
SMALL_LIBRARY = 100
SURE = 0.9  # the confidence of a guess that can be taken unseen


def identity(question: Question) -> Hashable:
    """Equal for one question, however each run of inference orders its people and values it."""
    parent = question.person if question.tie is TieKind.PARENT else None
    face = None if question.kind is QuestionKind.ONE_PERSON else question.face
    return question.kind, frozenset(question.people), face, question.role, question.tie, parent


@dataclass(frozen=True)
class Ask:
    """What Review shows at one time: a question, or a sheet of questions about faces and doubles."""

    questions: tuple[Question, ...]
    ticked: frozenset[int] = frozenset()  # the faces of a sheet that are more likely them than not

    @property
    def is_sheet(self) -> bool:
        return len(self.questions) > 1

    @property
    def settles(self) -> float:
        return sum(question.settles for question in self.questions)

    @property
    def faces(self) -> dict[int, list[int]]:
        """By the person whom they may be."""
        faces: dict[int, list[int]] = {}
        for question in self.questions:
            if question.face is not None:
                faces.setdefault(question.person, []).append(question.face)
        return faces

    @property
    def doubles(self) -> list[tuple[int, int]]:
        """(person, someone who may be them too)."""
        return [(q.person, q.other) for q in self.questions if q.other and q.kind is QuestionKind.SAME_PERSON]


class Agenda(NamedTuple):
    pressing: list[Ask]
    rest: list[Ask]  # each would change little

    @property
    def asks(self) -> list[Ask]:
        return self.pressing + self.rest


class Division(NamedTuple):
    """One person's faces as two people. Each side has its most typical faces first."""

    staying: list[int]
    leaving: list[int]

    def shown(self) -> "Division":
        return Division(self.staying[: SHEET_FACES // 2], self.leaving[: SHEET_FACES // 2])


def arrange(
    questions: Sequence[Question],
    worth: Callable[[Question], float],
    theirs: Set[tuple[int, int]],
    doubles: Set[Question],
    faces: int,
    pets: Set[int],
) -> Agenda:
    """`theirs` has (face, person) as things stand, and `faces` counts everyone's in the library.

    `doubles` are the questions about two people that need no screen of their own. `pets` get sheets apart.
    """
    questions = sorted(questions, key=worth, reverse=True)
    on_sheets = {q for q in questions if q.kind is QuestionKind.IS_PERSON or q in doubles}
    asks = [Ask((question,)) for question in questions if question not in on_sheets]
    in_turn = sorted(filter(on_sheets.__contains__, questions), key=lambda q: -worth(q) / _room(q))
    for sheet in _sheets(in_turn, pets):
        # `settles` is about the chance that things are not as they stand.
        likely = (q.face for q in sheet if q.face and ((q.face, q.person) in theirs) != (q.settles > 0.5))
        asks.append(Ask(tuple(sheet), frozenset(likely)))

    def total(ask: Ask) -> float:
        return sum(map(worth, ask.questions))

    def per_click(ask: Ask) -> float:
        """Each face that a sheet puts right takes a click of its own."""
        return total(ask) / (1 + ask.is_sheet * ask.settles)

    def matters(ask: Ask) -> bool:
        is_about_family = ask.questions[0].role or ask.questions[0].tie
        return total(ask) >= MATTERS * (1 if is_about_family else max(1, faces / SMALL_LIBRARY) ** (1 / 3))

    ranks = {question: rank for rank, question in enumerate(questions)}
    asks = [ask for ask in asks if ask.settles >= MIN_WORTH]
    asks.sort(key=lambda ask: (-per_click(ask), ranks[ask.questions[0]]))
    return Agenda(list(filter(matters, asks)), list(filterfalse(matters, asks)))


def _room(question: Question) -> int:
    """The faces that it takes on a sheet."""
    return DOUBLE_FACES if question.other else 1


def _sheets(questions: list[Question], pets: Set[int]) -> list[list[Question]]:
    """Each question goes on the first sheet with room for it. A face is asked about once."""
    sheets: list[list[Question]] = []
    seen = set()

    def has_room(sheet: list[Question], question: Question) -> bool:
        if (sheet[0].person in pets) != (question.person in pets):
            return False
        fuller = [*sheet, question]
        return sum(map(_room, fuller)) <= SHEET_FACES and len({q.person for q in fuller}) <= SHEET_PEOPLE

    for question in questions:
        if question.face and question.face in seen:
            continue
        seen.add(question.face)
        if sheet := next((sheet for sheet in sheets if has_room(sheet, question)), None):
            sheet.append(question)
        else:
            sheets.append([question])
    return sheets
