"""How many dogs are found, how many photos without an animal get one, and the thresholds that decide both.

python -m benchmarks.pets_finding MODELS DATA [--cache FILE]

Flickr8k's captions say which photos show dogs. WIDER FACE's are taken to show none, but for four. Every
second photo is scored with the thresholds that were fitted on the others. Filling the cache takes about
three minutes.
"""

from argparse import ArgumentParser
from itertools import product

import numpy as np

from benchmarks import pets_data as data
from famgui.domain.people import PersonKind
from famgui.media import thumbnails
from famgui.vision.pets.finding import THRESHOLDS, PetFinder
from tests.support.scoring import show

DOGS, SMALL_DOGS = 200, 60
MOST_FALSE = 0.003  # of the photos without an animal, when fitting, to leave a margin under the 0.005 wanted
# Of WIDER FACE, model-labelled: the finder saw a dog in each, and it is there.
WITH_A_DOG = "_Parade_0_72", "_Sequences_13_347", "_Sequences_13_636", "_Group_20_759"
MOST_PASSING = 0.25  # of those, through the glance: each costs a run of the detector
GRID = [
    THRESHOLDS._replace(glance=glance, agreeing=agreeing, overruling=overruling)
    for glance, agreeing, overruling in product(
        (0.35, 0.5, 0.65, 0.8), (0.01, 0.03, 0.1, 0.3), (0.5, 0.7, 0.9, 0.97)
    )
]


class Recorder(PetFinder):
    """Keeps what the thresholds are applied to."""

    def __init__(self, models):
        super().__init__(models, GRID[0])

    def seen_in(self, pixels):
        self._boxes = []
        data.animals_in(self, pixels)
        return self._models.glance(thumbnails.fitted(pixels, thumbnails.THUMBNAIL_SIZE)).max(), self._boxes

    def _judged(self, crop, detected):
        self._boxes.append((self._models.classify(crop), detected))
        return PersonKind.PET


def kinds(seen, thresholds):
    glance, boxes = seen
    judged = (thresholds.judged(*box) for box in boxes if glance >= thresholds.glance)
    return [kind for kind in judged if kind is not PersonKind.PET]


def fit(dogs, nothing):
    def merit(thresholds):
        false = np.mean([bool(kinds(seen, thresholds)) for seen in nothing])
        passing = np.mean([seen[0] >= thresholds.glance for seen in nothing])
        found = np.mean([bool(kinds(seen, thresholds)) for seen in dogs])
        return passing <= MOST_PASSING, -max(false, MOST_FALSE), found, -false

    return max(GRID, key=merit)


def main(models, folder):
    recorder, (with_dogs, others, none) = Recorder(models), data.flickr(folder)
    wider, families = sorted(folder.glob("wider/*/*.jpg")), sorted(folder.glob("wider/20*/*.jpg"))
    wider = [path for path in wider if not path.stem.endswith(WITH_A_DOG)]

    def seen_in(paths):
        return [recorder.seen_in(data.read(path)) for path in paths]

    dogs, nothing = seen_in(list(with_dogs)[:DOGS]), seen_in(none + wider)
    are_several = (sum(bool(data.SEVERAL.search(text)) for text in texts) > 2 for texts in with_dogs.values())
    crops = [paths[0] for paths in data.mpdd(folder).values()][:SMALL_DOGS]
    small = [recorder.seen_in(data.elsewhere(models, it, families, (0.12, 0.2))[0]) for it in crops]
    fitted = [fit(dogs[half::2] + small[half::2], nothing[half::2]) for half in (0, 1)]

    def row(title, photos, counts=bool):
        count = sum(counts(kinds(seen, fitted[1 - number % 2])) for number, seen in enumerate(photos))
        return title, count, len(photos), count / len(photos)

    several = [seen for seen, is_so in zip(dogs, are_several, strict=False) if is_so]
    rows = [
        row("Of dogs: an animal is found", dogs),
        row("Of dogs: a cat is found", dogs, lambda found: PersonKind.CAT in found),
        row("Of several dogs: two or more are found", several, lambda found: len(found) > 1),
        row("A small dog pasted beside people is found", small),
        row("Of other animals: a dog or cat is found", seen_in(others)),
        row("Of no animal: a dog or cat is found", nothing),
    ]
    show("Cross-validated", ("Photos", "Count", "Of", "Share"), rows)
    print(f"Fitted on each half: {fitted}\nOn both: {fit(dogs + small, nothing)}\nShipped: {THRESHOLDS}")
    print(*(path.name for path, seen in zip(none + wider, nothing, strict=True) if kinds(seen, THRESHOLDS)))


if __name__ == "__main__":
    arguments = data.arguments(ArgumentParser(description=__doc__))
    main(data.CachedModels(arguments.models, arguments.cache), arguments.data)
