"""A simulated owner who puts an album right in famgui, in Immich and in digiKam.

An answer is one thing that the owner tells the program, and costs the same everywhere: a yes or no, a tick
changed, a face or a group given to a person, or a sheet of up to twenty faces passed. The owner makes no
mistakes, knows a group by most of its faces, cannot know which sheet holds an error before looking, and stops
after the first sheet or question that leaves enough faces right.

Each way of working yields (answers, faces looked at, each face's person) at first and after every step.
"""

import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from benchmarks.accuracy import immich
from benchmarks.faces_cache import MISSED, Album
from famgui.domain.agenda import DOUBLE_FACES, SHEET_FACES, Ask
from famgui.domain.errors import Refused
from famgui.domain.evidence import NOBODY, FaceTable
from famgui.domain.guesses import Question, QuestionKind
from famgui.domain.roles import Role
from famgui.inference.arrays import dense, ratio, totals, unit
from tests.support.libraries import make_library
from tests.support.simulate import Truth

# A label is taken for wrong where the face's mean cosine with another member's faces is over the first
# figure, and beats that with its own member's by the second.
PLAINLY_ANOTHER, WRONG_LABEL_LEAD = 0.4, 0.15


class Step(NamedTuple):
    answers: int
    looks: int
    persons: np.ndarray


def commonest(values: np.ndarray):
    return Counter(values.tolist()).most_common(1)[0][0]


def without_wrong_labels(
    album: Album, lead: float = WRONG_LABEL_LEAD
) -> tuple[FaceTable, np.ndarray, np.ndarray]:
    """The labelled faces that were found, with each one's true person, from 1, and role."""
    rows, first = np.unique(album.rows, return_index=True)
    rows, first = rows[rows != MISSED], first[rows != MISSED]
    who, embeddings = dense(album.who[first]), album.faces.embeddings[rows]
    own = np.eye(who.max() + 1)[who]
    means = ratio(embeddings @ totals(who, embeddings, own.shape[1]).T - own, own.sum(0) - own)
    other = np.where(own > 0, -1, means).max(1)
    keep = (other < PLAINLY_ANOTHER) | (other < means[own > 0] + lead)
    return album.faces.take(rows[keep]), who[keep] + 1, album.roles[first][keep]


def groups_of(persons: np.ndarray) -> np.ndarray:
    """From 0. A face that is nobody's is a group of its own."""
    return dense(np.where(persons == NOBODY, -1 - np.arange(len(persons)), persons))


def homes(persons: np.ndarray, who: np.ndarray) -> dict[int, int]:
    """True person: the group that stands for them. No group stands for two."""
    groups = groups_of(persons)
    shared = np.zeros((who.max() + 1, groups.max() + 1))
    np.add.at(shared, (who, groups), 1)
    return {
        true: group
        for true, group in zip(*linear_sum_assignment(-shared), strict=True)
        if shared[true, group]
    }


def are_right(persons: np.ndarray, who: np.ndarray) -> np.ndarray:
    home = homes(persons, who)
    return groups_of(persons) == [home.get(true, -1) for true in who.tolist()]


def in_immich(faces: FaceTable, who: np.ndarray, threshold: float) -> Iterator[Step]:
    """Groups are merged from the page of people, and then each person's photos are gone through.

    In Immich's favour: merging costs one answer a group, with nothing for finding it or for confirming; loose
    faces come on sheets, though Immich shows them only photo by photo; and a sheet may span several people,
    with the faces least like the rest of their group first.
    """
    groups = groups_of(immich(faces, threshold))
    yield Step(0, 0, groups + 1)
    home = homes(groups + 1, who)
    for group in np.argsort(-np.bincount(groups), kind="stable").tolist():
        rows = groups == group
        if rows.sum() > 1 and group not in home.values():
            groups[rows] = home.setdefault(commonest(who[rows]), group)
            yield Step(1, 1, groups + 1)
    others = totals(groups, faces.embeddings, len(who))[groups] - faces.embeddings
    order = np.argsort((faces.embeddings * unit(others)).sum(1), kind="stable")
    right = np.array([home.setdefault(true, len(who) + true) for true in who.tolist()])
    for start in range(0, len(who), SHEET_FACES):
        sheet = order[start : start + SHEET_FACES]
        wrong, groups[sheet] = (groups != right)[sheet].sum(), right[sheet]
        yield Step(1 + wrong, len(sheet), groups + 1)


def in_digikam(faces: FaceTable, who: np.ndarray, by_mean: bool) -> Iterator[Step]:
    """The owner tags one face of each person, and then confirms or corrects the suggestions.

    A suggestion is the person of the nearest confirmed face, or of the nearest mean. In digiKam's favour: the
    first faces are each person's most typical; every face gets a suggestion, which counts as right without
    being confirmed; the least sure come first, whoever they show; and it learns again after every sheet.
    """
    embeddings, confirmed = faces.embeddings, np.zeros(len(who), bool)
    yield Step(0, 0, np.full(len(who), NOBODY))
    typical = (embeddings * totals(who, embeddings, who.max() + 1)[who]).sum(1)
    for true, _count in Counter(who.tolist()).most_common():
        confirmed[np.where(who == true, typical, -np.inf).argmax()] = True
        yield Step(1, 1, _suggested(embeddings, who, confirmed, by_mean)[0])
    while not confirmed.all():
        persons, leads = _suggested(embeddings, who, confirmed, by_mean)
        sheet = np.argsort(leads, kind="stable")[: min(SHEET_FACES, (~confirmed).sum())]
        confirmed[sheet], wrong = True, (persons != who)[sheet].sum()
        yield Step(1 + wrong, len(sheet), _suggested(embeddings, who, confirmed, by_mean)[0])


def _suggested(embeddings, who, confirmed, by_mean) -> tuple[np.ndarray, np.ndarray]:
    """Each face's person, and their lead over the next."""
    scores = np.full((len(who), who.max() + 1), -1.0)
    for true in np.unique(who[confirmed]):
        known = embeddings[confirmed & (who == true)]
        scores[:, true] = embeddings @ unit(known.sum(0)) if by_mean else (embeddings @ known.T).max(1)
    leads = np.diff(np.sort(scores)[:, -2:])[:, 0]
    return np.where(confirmed, who, scores.argmax(1)), np.where(confirmed, np.inf, leads)


class Owner:
    """In a real library: Review from the top, and if that runs out, merging and each person's faces."""

    def __init__(self, faces: FaceTable, who: np.ndarray, roles: np.ndarray) -> None:
        self._folder = tempfile.TemporaryDirectory()
        self.library = make_library(self._folder.name, simulated=(faces, Truth(who, {}, {})))
        self.who, self.roles, self.ids = who, roles, np.array(list(self.library.truth))
        self.asked = 0  # questions and sheets so far
        self.pressing = True  # until Review first says that the rest can wait
        self._read()

    def close(self) -> None:
        self.library.close()
        self._folder.cleanup()

    def _read(self) -> np.ndarray:
        found = {face.id: face for face in self.library.browse.faces(self.ids.tolist())}
        self.faces = [found[face] for face in self.ids.tolist()]
        self.persons = np.array([face.person or NOBODY for face in self.faces])
        return self.persons

    def _settle(self) -> np.ndarray:
        self.library.infer()
        return self._read()

    def true(self, faces) -> np.ndarray:
        return self.who[np.searchsorted(self.ids, faces)]

    def known_as(self, person: int) -> int:
        """By their confirmed faces, if they have any."""
        theirs = self.persons == person
        confirmed = theirs & [face.confirmed for face in self.faces]
        return commonest(self.who[confirmed if confirmed.any() else theirs])

    def person_for(self, true: int) -> int | None:
        fitting = [p for p in set(self.persons.tolist()) - {NOBODY} if self.known_as(p) == true]
        return max(fitting, key=lambda person: (self.persons == person).sum(), default=None)

    def steps(self) -> Iterator[Step]:
        """Questions about roles and ties are left for `tree`, as the other programs have no tree."""
        yield Step(0, 0, self.persons)
        while True:
            agenda = self.library.review.agenda(skipped=lambda question: bool(question.role or question.tie))
            self.pressing &= bool(agenda.pressing)
            if not agenda.asks:
                break
            yield from self._answer(agenda.asks[0])
        seen = set()
        while True:
            yield from self._merge_doubles()
            if not (unseen := [face for face in self.faces if not face.confirmed and face.id not in seen]):
                return
            person = min(unseen, key=lambda face: face.confidence).person
            page = sorted(
                (face for face in unseen if face.person == person), key=lambda face: face.confidence
            )
            faces = [face.id for face in page[:SHEET_FACES]]
            seen.update(faces)
            yield from self._sheet({person: faces}, set(faces if person else ()))

    def _merge_doubles(self) -> Iterator[Step]:
        """From the page of people, at the price that Immich pays."""
        for person in sorted(set(self.persons.tolist()) - {NOBODY}):
            if person in self.persons and (into := self.person_for(self.known_as(person))) != person:
                self.library.correct.merge([person], into)
                yield Step(1, 1, self._settle())

    def _answer(self, ask: Ask) -> Iterator[Step]:
        review, question = self.library.review, ask.questions[0]
        if ask.is_sheet:
            yield from self._sheet(ask.faces, ask.ticked, ask.doubles)
            return
        if question.kind is QuestionKind.ONE_PERSON:
            answers, looks = self._divide(question)
        elif question.face is not None:
            review.answer(question, self.true(question.face) == self.known_as(question.person))
            answers, looks = 1, 1
        else:
            pairs = question.pairs or ((question.person, question.other),)
            same = [pair for pair in pairs if self.known_as(pair[0]) == self.known_as(pair[1])]
            review.answer_pairs(question, same)
            answers, looks = 1 + (len(pairs) - len(same) if same else 0), 2 * len(pairs)
        self.asked += 1
        yield Step(answers, looks, self._settle())

    def _divide(self, question: Question) -> tuple[int, int]:
        rows = self.library.review.division(question).shown()
        major = [commonest(self.true(row)) for row in rows]
        right = [f for row, true in zip(rows, major, strict=True) for f in row if self.true(f) == true]
        self.library.review.answer_division(question, major[0] == major[1], rows, right)
        self._move(wrong := [face for row in rows for face in row if face not in right])
        return 1 + len(wrong), len(right + wrong)

    def _move(self, faces: list[int]) -> None:
        """A face that is wrongly ticked is given to the right person, which costs what unticking it does."""
        for face in faces:
            self._read()
            person = self.person_for(self.true(face))
            self.library.correct.assign([face], person) if person else self.library.correct.split([face])

    def _sheet(self, faces: dict[int | None, list[int]], ticked, doubles=()) -> Iterator[Step]:
        review, known = self.library.review, {person: person and self.known_as(person) for person in faces}
        right = {face for person in faces for face in faces[person] if self.true(face) == known[person]}
        # As in the peers, a face that is nobody's costs an answer only if it belongs with others.
        loose = self.ids[self.persons == NOBODY]
        astray = set(self.ids[~are_right(self.persons, self.who)]).intersection(loose)
        wrong = [
            face
            for face in chain(*faces.values())
            if face not in right and (face in astray or face in ticked)
        ]
        left = {
            person: kept
            for person in faces
            if person and (kept := [f for f in faces[person] if f not in wrong])
        }
        same = {pair: self.known_as(pair[0]) == self.known_as(pair[1]) for pair in doubles}
        if left or same:
            review.answer_sheet(left, right, same)
        self._move(wrong)
        self.asked += 1
        answers = 1 + len(wrong) + len(right - set(ticked)) + sum(same.values())
        yield Step(answers, sum(map(len, faces.values())) + DOUBLE_FACES * len(same), self._settle())

    def tree(self) -> int:
        """The answers that then give each labelled member their role: one for each that is still wrong."""
        answers, counts = 0, Counter(self.who[self.roles != ""].tolist())
        for _pass in range(2):  # a later answer may unsettle an earlier guess
            for true, _count in counts.most_common():
                role, person = self.roles[self.who == true][0], self.person_for(true)
                if person and self.library.browse.person(person).role != role:
                    answers += 1
                    try:
                        self.library.correct.role([person], Role(role))
                    except Refused:
                        continue
                    self._settle()
        return answers
