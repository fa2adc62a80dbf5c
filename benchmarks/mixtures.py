"""Fits the chance that a person is two, and scores that question and the offer of faces that go with one.

    python -m benchmarks.mixtures CACHE [--every N]

CACHE holds families/ and candid/. The weights that it prints are `mixtures.WEIGHTS`. The figures are
cross-validated, with both albums of a family in one fold.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from benchmarks.faces_cache import load
from benchmarks.owners import commonest, without_wrong_labels
from famgui.domain.agenda import MATTERS
from famgui.domain.evidence import NOBODY
from famgui.inference.mixtures import MIN_CHANCE, Halves
from famgui.inference.teaching import followers
from tests.support.scoring import first_guess


def offers(faces, persons, who) -> Counter:
    """After one face of each intruder is moved to the person who has most of their other faces, if any."""
    counts = Counter()
    for person in set(persons.tolist()) - {NOBODY}:
        rows = np.flatnonzero(persons == person)
        for intruder in set(who[rows].tolist()) - {commonest(who[rows])}:
            moved, *others = rows[who[rows] == intruder]
            elsewhere = persons[(who == intruder) & (persons != person) & (persons != NOBODY)]
            target = np.flatnonzero(persons == commonest(elsewhere)) if len(elsewhere) else []
            offered = followers(faces, [moved], target, rows[rows != moved], [])
            counts.update(wanted=len(others), offered=len(offered), right=int(sum(who[offered] == intruder)))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--every", type=int, default=1)
    args = parser.parse_args()
    evidence, mixed, stakes, families, offered = [], [], [], [], Counter()
    for kind in ("families", "candid"):
        for file in sorted((args.cache / kind).glob("*.npz"))[:: args.every]:
            faces, who, _roles = without_wrong_labels(load(file))
            persons = first_guess(faces).persons
            pairs, rows = halves = Halves.of(faces, persons)
            major = np.array([commonest(who[rows[pairs.first.labels == k]]) for k in range(len(pairs.first))])
            evidence += list(halves.evidence())
            mixed += list(major[pairs.a] != major[pairs.b])
            stakes += list(pairs.one.size)
            families += [file.stem] * len(pairs)
            offered += offers(faces, persons, who)
    model, mixed = LogisticRegression(C=10, fit_intercept=False), np.array(mixed)
    chances = cross_val_predict(
        model, np.array(evidence), mixed, groups=families, cv=GroupKFold(5), method="predict_proba"
    )[:, 1]
    asked = chances > MIN_CHANCE
    print("weights", model.fit(evidence, mixed).coef_[0].round(2).tolist())
    print(f"{mixed.sum()} of {len(mixed)} people are two; asked {asked.sum()}, {mixed[asked].sum()} rightly")
    pressing = asked & (chances * stakes >= MATTERS)
    print(f"before the rest can wait: asked {pressing.sum()}, {mixed[pressing].sum()} rightly")
    print("faces that go with a moved one:", dict(offered))


if __name__ == "__main__":
    main()
