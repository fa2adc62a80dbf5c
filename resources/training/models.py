"""Trains the networks in resources/models on FairFace, and prints the figures of their card.

    python -m resources.training.models FAIRFACE --models DIR --scratch DIR [--train NAME ...]

FAIRFACE holds train/, val/ and the two label files. Features are kept in the scratch folder (4 GB).
With --train and no name, it only measures. Everything takes about half an hour on one core.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from famgui.domain.picture import AGE_EDGES
from famgui.vision.download import obtain_models
from famgui.vision.head import Perceptron, age_and_gender
from resources.training.fairface import AGE_GROUPS, FairFace
from resources.training.heads import textures, train_builtin_head, train_full_head
from resources.training.landmarks import train_landmarks

# Each learns from those before it.
TRAINERS = {
    "full_head": train_full_head,
    "builtin_landmarks": train_landmarks,
    "builtin_head": train_builtin_head,
}
MID_AGES = np.convolve(AGE_EDGES, (0.5, 0.5), "valid")


def card(data: FairFace, outputs: np.ndarray) -> Iterator[str]:
    """A Markdown table of a head's accuracy on all faces, then by age, gender and FairFace's groups."""
    ages, male = age_and_gender(outputs)
    off = np.abs(ages.argmax(1) - data.ages)
    years = np.abs(ages @ MID_AGES - MID_AGES[data.ages])
    parts = {"All": np.ones(len(off), bool)}
    parts |= {f"Age {name}": data.ages == number for number, name in enumerate(AGE_GROUPS)}
    parts |= {"Female": ~data.male, "Male": data.male}
    parts |= {group.replace("_", " or "): data.groups == group for group in np.unique(data.groups)}
    yield "| Faces | Count | Gender right | Age group right | Within one group | Years off |"
    yield "|---|--:|--:|--:|--:|--:|"
    for name, rows in parts.items():
        shares = (f"{right[rows].mean():.3f}" for right in ((male > 0.5) == data.male, off == 0, off <= 1))
        yield f"| {name} | {rows.sum()} | {' | '.join(shares)} | {years[rows].mean():.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("fairface", type=Path)
    parser.add_argument("--models", type=Path, required=True, help="the folder of YuNet and SFace")
    parser.add_argument("--scratch", type=Path, required=True)
    parser.add_argument("--train", nargs="*", choices=TRAINERS, default=list(TRAINERS))
    args = parser.parse_args()
    models = obtain_models(args.models)
    training, validation = (FairFace(args.fairface, part, models, args.scratch) for part in ("train", "val"))
    for name in args.train:
        TRAINERS[name](training)
    print("full_head", *card(validation, Perceptron("full_head")(validation.sface_features())), sep="\n")
    print(
        "builtin_head", *card(validation, Perceptron("builtin_head")(textures(validation)).mean(1)), sep="\n"
    )


if __name__ == "__main__":
    main()
