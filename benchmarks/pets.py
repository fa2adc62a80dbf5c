"""How well pets are told apart, on albums of two household dogs among 30 other animals.

python -m benchmarks.pets MODELS DATA [--cache FILE]

One pet is as MPDD has it. The other is cut out and put on a different Flickr8k photo each time, and must be
found there. Of the others, 20 are from MPDD in one to three photos of one day, and 10 from Flickr8k.
The dogs are split in two folds, and each fold is scored with the parameters that were fitted on the other.
Filling the cache takes about four minutes, and a run from it under one.
"""

from argparse import ArgumentParser
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product

import numpy as np

from benchmarks import pets_data as data
from famgui.domain.agenda import SURE
from famgui.domain.evidence import NOBODY
from famgui.domain.pets import AnimalTable, PetConstraints
from famgui.inference.pets.grouping import PARAMETERS, Parameters
from famgui.inference.pets.pets import infer
from famgui.vision.pets.embedding import embedding_of
from famgui.vision.pets.finding import PetFinder
from tests.support.scoring import numbered, show

FITTED, SCORED, ANSWERS = 40, 100, 3  # albums of each fold
PET_PHOTOS, FLICKR_DOGS = 11, 200  # the fewest photos of a household pet
LEAST_PRECISION = 0.955  # when fitting, to leave a margin over the 0.95 wanted
GRID = [
    Parameters(*each) for each in product(np.arange(0.54, 0.71, 0.02).round(2).tolist(), (0.25, 0.5, 0.75))
]
CREDITS = 0, 0.05, 0.1, 0.15


@dataclass(frozen=True, eq=False)
class Album:
    table: AnimalTable
    truth: np.ndarray  # 1 and 2 for the pets. A stranger should stay out, so each of its photos is a class
    missed: int  # photos of the second pet in which it was not found


def embeddings(models, folder):
    """Of each dog of MPDD, as it is and elsewhere (None where not found), and of the dogs of Flickr8k."""
    finder, dogs, (with_dogs, _others, backgrounds) = (
        PetFinder(models),
        data.mpdd(folder),
        data.flickr(folder),
    )

    def found(path):
        picture, box = data.elsewhere(models, path, backgrounds)
        return next(
            (it.embedding for it in data.animals_in(finder, picture) if it.box.overlap(box) > 0.3), None
        )

    plain = {
        dog: [
            embedding_of(models, data.read(path)) for path in paths[: None if len(paths) >= PET_PHOTOS else 3]
        ]
        for dog, paths in dogs.items()
    }
    moved = {dog: list(map(found, paths)) for dog, paths in dogs.items() if len(paths) >= PET_PHOTOS}
    seen = (data.animals_in(finder, data.read(path)) for path in list(with_dogs)[:FLICKR_DOGS])
    return plain, moved, [animals[0].embedding for animals in seen if animals]


def compose(plain, moved, flickr, fold, seed):
    random = np.random.default_rng([fold, seed])
    first, second = random.choice(list(moved)[fold::2], 2, replace=False)
    rest = [dog for dog in plain if dog not in moved][fold::2]
    found = [each for each in moved[second] if each is not None]
    rows = [
        (it, pet, random.uniform(2020, 2023)) for pet, its in ((1, plain[first]), (2, found)) for it in its
    ]
    for dog in random.choice(rest, 20, replace=False):
        day = random.uniform(2020, 2023)
        rows += [(it, 0, day) for it in random.permutation(plain[dog])[: random.integers(1, 4)]]
    rows += [(it, 0, random.uniform(2020, 2023)) for it in random.permutation(flickr[fold::2])[:10]]
    looks, truth, years = map(np.array, zip(*rows, strict=True))
    ids = np.arange(len(rows)) + 1
    table = AnimalTable(ids, ids, years, np.full(len(ids), 0.2), np.full(len(ids), "dog"), looks)
    return Album(table, np.where(truth, truth, 2 + ids), len(moved[second]) - len(found))


def bcubed(persons, truth, counted):
    """Precision and recall over those rows. An ungrouped animal is a group of its own."""
    groups = np.where(persons == NOBODY, 10**6 + np.arange(len(persons)), persons)
    together, same = groups[:, None] == groups, truth[:, None] == truth
    right = (together & same).sum(1)
    return (right / together.sum(1))[counted].mean(), (right / same.sum(1))[counted].mean()


def scores(album, found):
    """Precision and recall of all animals, of the pets' photos, and of those with the ones not found."""
    missed, persons = np.ones(album.missed, int), found.persons
    whole = np.r_[persons, NOBODY * missed], np.r_[album.truth, 2 * missed]
    return [
        bcubed(persons, album.truth, album.truth > 0),
        bcubed(persons, album.truth, album.truth <= 2),
        bcubed(*whole, whole[1] <= 2),
    ]


def answered(album, said, found):
    """After a true yes or no to the first question, as the library stores it."""
    question, pet_of, persons = found.questions[0], dict(said.pet_of), found.persons.copy()

    def truth_of(pet):
        return Counter(album.truth[persons == pet].tolist()).most_common(1)[0][0]

    for pet in question.people - set(pet_of.values()):
        pet_of[found.people[pet].cover] = pet
    pet, other, face = question.person, question.other, question.face
    if face and album.truth[face - 1] == truth_of(pet):
        return replace(said, pet_of=pet_of | {face: pet})
    if face:
        pet_of = {held: who for held, who in pet_of.items() if held != face}
        return replace(said, pet_of=pet_of, not_pet={*said.not_pet, (face, pet)})
    if truth_of(pet) == truth_of(other):
        return replace(said, pet_of=pet_of | dict.fromkeys(album.table.ids[persons == other].tolist(), pet))
    return replace(said, pet_of=pet_of, different={*said.different, (min(pet, other), max(pet, other))})


def run(album, parameters, answers=0):
    said, found = PetConstraints(), infer(album.table, PetConstraints(), 0 * album.truth, parameters)
    for _answer in range(answers):
        if (found := numbered(found)).questions:
            said = answered(album, said, found)
            found = infer(album.table, said, found.persons, parameters)
    return found


def pets_shown(album, found):
    """Counts pets, those that are mostly strangers, missing ones, sure guesses, and wrong sure guesses."""
    persons, truth = found.persons, album.truth
    usual = {pet: Counter(truth[persons == pet]).most_common(1)[0][0] for pet in set(persons) - {NOBODY}}
    sure = [truth[row] == usual[persons[row]] <= 2 for row in np.flatnonzero(found.confidences > SURE)]
    strangers, missing = sum(who > 2 for who in usual.values()), len({1, 2} - set(usual.values()))
    return len(usual), strangers, missing, len(sure), len(sure) - sum(sure)


def f_score(precision, recall):
    return 2 * precision * recall / (precision + recall)


@cache
def scored(album, parameters, answers):
    return scores(album, run(album, parameters, answers))


def fit(albums):
    """The best F of the pets' photos, among the parameters that are precise enough."""

    def merit(parameters, answers=0):
        of_all, of_pets, _whole = np.mean([scored(album, parameters, answers) for album in albums], 0)
        return min(of_all[0], of_pets[0], LEAST_PRECISION), f_score(*of_pets)

    unaided = max(GRID, key=merit)  # the credit changes only the questions
    return max((unaided._replace(credit=credit) for credit in CREDITS), key=partial(merit, answers=ANSWERS))


def report(*sets):
    folds = [[compose(*sets, fold, seed) for seed in range(SCORED)] for fold in (0, 1)]
    fitted, rows, counts = [fit(albums[:FITTED]) for albums in folds], [], []
    for answers in (0, ANSWERS):
        runs = [(album, run(album, fitted[1 - fold], answers)) for fold in (0, 1) for album in folds[fold]]
        counted = "All animals", "The pets' photos", "With those not found"
        means = np.mean([scores(*each) for each in runs], 0)
        rows += [(answers, what, *it, f_score(*it)) for what, it in zip(counted, means, strict=True)]
        counts.append((answers, *np.mean([pets_shown(*each) for each in runs], 0)))
    show("Cross-validated B-cubed", ("Answers", "Counted", "Precision", "Recall", "F"), rows)
    columns = "Answers", "Pets shown", "Of them strangers", "Pets missing", "Sure guesses", "Of them wrong"
    show("An album", columns, counts)
    moved = [it is not None for its in sets[1].values() for it in its]
    print(f"{len(sets[1])} dogs serve as pets. Of {len(moved)} cut-outs, {np.mean(moved):.2f} are found")
    both = fit(folds[0][:FITTED] + folds[1][:FITTED])
    print(f"Fitted on each fold: {fitted}\nOn both: {both}\nShipped: {PARAMETERS}")


if __name__ == "__main__":
    arguments = data.arguments(ArgumentParser(description=__doc__))
    report(*embeddings(data.CachedModels(arguments.models, arguments.cache), arguments.data))
