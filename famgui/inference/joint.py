"""Who is who and each person's role, inferred together."""

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints, FaceTable, Guesses
from famgui.domain.people import FaceReason, PersonGuess, Question, QuestionKind
from famgui.domain.picture import AGE_EDGES
from famgui.domain.roles import Role
from famgui.inference.continuity import UNGROUPED, carry_ids, confirmed_persons


def infer(faces: FaceTable, said: Constraints, previous: np.ndarray) -> Guesses:
    confirmed = confirmed_persons(faces, said)
    groups = np.full(len(faces), UNGROUPED)
    sums = np.zeros((0, faces.descriptors.shape[1]), np.float32)
    owners: list[int] = []
    for row in np.argsort(confirmed == NOBODY, kind="stable"):
        face = int(faces.ids[row])
        if face in said.strangers or face in said.not_faces:
            continue
        scores = sums @ faces.descriptors[row] / np.linalg.norm(sums, axis=1)
        others = groups[faces.photos == faces.photos[row]]
        scores[others[others >= 0]] = -1
        scores[[(face, owner) in said.not_person for owner in owners]] = -1
        if confirmed[row]:
            scores = np.array(owners) == confirmed[row]
        if not len(scores) or scores.max() < 0.4:
            sums = np.vstack([sums, np.zeros_like(faces.descriptors[row])])
            owners.append(int(confirmed[row]))
            groups[row] = len(owners) - 1
        else:
            groups[row] = scores.argmax()
        sums[groups[row]] += faces.descriptors[row]
    groups[np.bincount(groups + 1)[groups + 1] < 2] = UNGROUPED
    persons = carry_ids(groups, previous, confirmed)
    people, questions = {}, []
    for person in np.unique(persons[persons != NOBODY]).tolist():
        rows = np.flatnonzero(persons == person)
        age = float(faces.ages[rows].mean(0) @ np.convolve(AGE_EDGES, [0.5, 0.5], "valid"))
        role = Role.CHILD if age < 22 else Role.FATHER if faces.male[rows].mean() > 0.5 else Role.MOTHER
        cover = int(faces.ids[rows[faces.quality[rows].argmax()]])
        people[person] = PersonGuess(said.roles.get(person, role), 0.5, "", None, cover)
        if person not in said.roles and (person, role) not in said.not_roles:
            questions.append(Question(QuestionKind.HAS_ROLE, person, role=role, settles=len(rows) / 2))
    reasons = np.where(persons != NOBODY, FaceReason.LOOKS_ALIKE, FaceReason.UNMATCHED).astype(np.int8)
    confidences = np.where(persons != NOBODY, 0.9, 0).astype(np.float32)
    return Guesses(persons, confidences, reasons, people, frozenset(), tuple(questions))


def refresh(faces: FaceTable, said: Constraints, previous: Guesses, changed: np.ndarray) -> Guesses:
    return infer(faces, said, previous.persons)
