"""Scores of a grouping and of roles against the truth. An ungrouped face counts as a person of its own."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from rich.console import Console
from rich.table import Table

from famgui.domain.evidence import NOBODY, Constraints, FaceTable, Guesses
from famgui.domain.roles import GENERATION, Role, Tie, TieKind
from famgui.inference.joint import infer
from famgui.inference.moves import MIXED_FACES
from tests.support.simulate import Truth


def first_guess(faces: FaceTable) -> Guesses:
    return infer(faces, Constraints(), np.full(len(faces), NOBODY))


def numbered(guesses: Guesses, used: int = 0) -> Guesses:
    """With new people given ids above those in use, as the catalogue does."""
    used = max(used, *guesses.people, 0)

    def kept(person):
        return used - person if person and person < 0 else person

    return replace(
        guesses,
        persons=np.where(guesses.persons < 0, used - guesses.persons, guesses.persons),
        people={kept(person): guess for person, guess in guesses.people.items()},
        ties={Tie.between(t.kind, kept(t.first), kept(t.second)): sure for t, sure in guesses.ties.items()},
        questions=tuple(
            replace(
                q,
                person=kept(q.person),
                other=kept(q.other),
                pairs=tuple((kept(a), kept(b)) for a, b in q.pairs),
            )
            for q in guesses.questions
        ),
        household=kept(guesses.household),
    )


def show(title: str, headings: tuple[str, ...], rows: list[tuple]) -> None:
    table = Table(*headings, title=title, title_justify="left")
    for row in rows:
        table.add_row(*(f"{c:.3f}".replace("nan", "") if isinstance(c, float) else str(c) for c in row))
    Console(width=120).print(table)


def identity_scores(persons: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    """B-cubed precision, recall and F, purity, normalised mutual information, and whether anyone is mixed.

    A mixed person has three or more faces each of two people.
    """
    count = len(truth)
    group = np.unique(persons, return_inverse=True)[1]
    group = np.where(np.asarray(persons) == NOBODY, count + np.arange(count), group)
    who = np.unique(truth, return_inverse=True)[1]
    cells, both = np.unique(group * count + who, return_counts=True)
    in_group, of_person = np.bincount(group), np.bincount(who)
    precision = float((both**2 / in_group[cells // count]).sum() / count)
    recall = float((both**2 / of_person[cells % count]).sum() / count)
    largest = np.zeros(len(in_group))
    np.maximum.at(largest, cells // count, both)
    apart = _entropy(in_group) + _entropy(of_person)
    return {
        "precision": precision,
        "recall": recall,
        "bcubed_f": 2 * precision * recall / (precision + recall),
        "mixed": float(np.bincount(cells[both >= MIXED_FACES] // count, minlength=1).max() > 1),
        "purity": float(largest.sum() / count),
        "nmi": 2 * (apart - _entropy(both)) / apart if apart else 1.0,
    }


def _entropy(counts: np.ndarray) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())


def face_roles(guesses: Guesses) -> list[Role | None]:
    """Each row's role, which is its person's."""
    return [guesses.people[person].role if person != NOBODY else None for person in guesses.persons.tolist()]


def role_accuracy(roles: Sequence[str | None], truth: Sequence[str | None]) -> float:
    """The share right among faces whose true role is known; NaN where none is."""
    right = [role == true for role, true in zip(roles, truth, strict=True) if true]
    return float(np.mean(right)) if right else float("nan")


def role_scores(roles: Sequence[str | None], truth: Sequence[str | None]) -> dict[str, dict[str, float]]:
    """Faces, precision and recall of each true role, among faces whose true role is known."""
    pairs = [(role, true) for role, true in zip(roles, truth, strict=True) if true]
    scores = {}
    for name in sorted({true for _, true in pairs}):
        right = pairs.count((name, name))
        given, wanted = (sum(pair[side] == name for pair in pairs) for side in (0, 1))
        scores[name] = {"faces": wanted, "precision": right / max(given, 1), "recall": right / wanted}
    return scores


def mean_scores(albums: Iterable[Mapping[str, float]]) -> dict[str, float]:
    """Each figure's mean over the albums that have it."""
    figures: dict[str, list[float]] = {}
    for album in albums:
        for name, value in album.items():
            if not np.isnan(value):
                figures.setdefault(name, []).append(value)
    return {name: float(np.mean(values)) for name, values in figures.items()}


def parent_links_f(ties: Iterable[Tie], persons: np.ndarray, who: np.ndarray, roles: np.ndarray) -> float:
    """F1 of "is a parent of" among those with a role. Either parent will do as a grandparent's child.

    The arrays are (true faces,). A person stands for whoever most of their faces show.
    """
    role_of = {member: role for member, role in zip(who.tolist(), roles.tolist(), strict=True) if role}
    if not role_of:
        return float("nan")
    both = Counter(zip(persons.tolist(), who.tolist(), strict=True))
    member_of = {person: member for (person, member), _ in reversed(both.most_common()) if person != NOBODY}
    parents = {member for member, role in role_of.items() if role in (Role.FATHER, Role.MOTHER)}
    elders = {member for member, role in role_of.items() if role.startswith("grand")} if parents else set()
    wanted = {(a, b) for a in parents for b, role in role_of.items() if role == Role.CHILD}
    ends = ((member_of.get(t.first), member_of.get(t.second)) for t in ties if t.kind is TieKind.PARENT)
    given = {(a, b) for a, b in ends if a in role_of and b in role_of}
    right = len(given & wanted) + len({a for a, b in given if a in elders and b in parents})
    return 2 * right / max(len(given) + len(wanted) + len(elders), 1)


def rightness(guesses: Guesses, truth: Truth) -> tuple[float, float, float, int]:
    """F, precision, role accuracy in the family, and the other people's faces that got a family role."""
    scores, given = identity_scores(guesses.persons, truth.persons), face_roles(guesses)
    roles = [truth.roles.get(person) for person in truth.persons.tolist()]
    roles = [role if role in GENERATION else None for role in roles]
    intruders = sum(role in GENERATION and not true for role, true in zip(given, roles, strict=True))
    return scores["bcubed_f"], scores["precision"], role_accuracy(given, roles), intruders
