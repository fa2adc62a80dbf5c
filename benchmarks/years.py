"""How far the estimated years of undated photos lie from the truth, once the births are given.

    python -m benchmarks.years PRINTS CACHE/prints

PRINTS has one folder an album, whose truth.json gives each face's `born` and `year`.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from benchmarks.faces_cache import load_all
from famgui.domain.evidence import Constraints
from famgui.inference.joint import refresh
from tests.support.scoring import first_guess, numbered, show

CHILDHOOD = 13


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("albums", type=Path)
    parser.add_argument("cache", type=Path)
    args = parser.parse_args()
    errors: dict[str, list[float]] = {"Children": [], "Adults": []}
    for album in load_all(args.cache):
        truth = json.loads((args.albums / album.name / "truth.json").read_text())
        faces, guesses = album.faces, numbered(first_guess(album.faces))
        true = [truth[file][0] for file in album.files]
        covers = {guess.cover: person for person, guess in guesses.people.items()}
        births = {person: true[face - 1]["born"] + 0.5 for face, person in covers.items()}
        years = refresh(faces, Constraints(person_of=covers, births=births), guesses, np.array([], int)).years
        for photo, face in zip(faces.photos.tolist(), true, strict=True):
            error = abs(years.get(photo, np.nan) - face["year"] - 0.5)
            errors["Children" if face["year"] - face["born"] < CHILDHOOD else "Adults"].append(error)
    rows = [(who, len(own), float(np.isfinite(own).mean()), np.nanmedian(own)) for who, own in errors.items()]
    show("Estimated years", ("Photos of", "Count", "Share with a year", "Median error"), rows)


if __name__ == "__main__":
    main()
