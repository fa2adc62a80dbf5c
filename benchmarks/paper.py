"""The equivalents of the paper's tables 2 to 4, with the default method beside them.

    python -m benchmarks.paper CACHE [--every N] [--first N] [--sets N] [--limit]

CACHE is what benchmarks.faces_cache made of the family albums. Figures are means over albums, but
table 3 pools all faces, as the paper's does. A missed or ungrouped face is a person of its own.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from rich import box
from rich.console import Console
from rich.table import Table

from benchmarks.faces_cache import Album, load_all
from famgui.domain.evidence import NOBODY, Constraints
from famgui.inference import joint
from famgui.inference.continuity import UNGROUPED
from famgui.inference.paper import method
from famgui.inference.paper.classifiers import ROLES
from famgui.inference.paper.collection import Collection
from famgui.inference.paper.limit import MAX_FACES
from tests.support import paper_baselines as baselines
from tests.support.scoring import face_roles, identity_scores, mean_scores, role_accuracy, role_scores
from tests.support.simulate import simulate

WHOLE = {"Joint iterative": method.infer, "Default method": joint.infer}
IDENTITY_TABLE = ["Identity classifier", "Identity only", *WHOLE]
ROLE_TABLE = ["Role classifier", "Role and relationship", *WHOLE]
JOINT_TABLE = ["No inference", "Single round", *WHOLE]


def run(album: Album) -> tuple[dict[str, dict[str, float]], dict[str, np.ndarray]]:
    """Each method's scores, and the role that it gives each true face."""
    said, previous = Constraints(), np.full(len(album.faces), NOBODY)
    collection = Collection.of(album.faces, said, previous)
    persons, roles, scores = {}, {}, {}

    def numbered(labels):
        return np.where(labels == UNGROUPED, NOBODY, labels + 1)

    def named(indices):
        return [(*ROLES, None)[index] for index in indices]

    persons["Identity classifier"] = numbered(baselines.identity_classifier(collection))
    persons["Identity only"] = numbered(baselines.identity_only(collection))
    roles["Role classifier"] = named(baselines.role_classifier(collection))
    roles["Role and relationship"] = named(baselines.role_and_relationship(collection))
    for name, baseline in {
        "No inference": baselines.no_inference,
        "Single round": baselines.single_round,
    }.items():
        family = baseline(collection)
        persons[name], roles[name] = numbered(family.labels), named(family.roles)
    for name, infer in WHOLE.items():
        start = time.process_time()
        guesses = infer(album.faces, said, previous)
        scores[name] = {"seconds": time.process_time() - start}
        persons[name], roles[name] = guesses.persons, face_roles(guesses)

    roles = {name: album.of_true_faces(given, missing=None) for name, given in roles.items()}
    for name, found in persons.items():
        figures = scores.setdefault(name, {})
        given = album.of_true_faces(found)
        figures |= identity_scores(given, album.who)
        if (grouped := given != NOBODY).any():  # a face on its own is always pure, and the paper has none
            figures["grouped purity"] = identity_scores(given[grouped], album.who[grouped])["purity"]
        figures |= {"clusters": len(set(found) - {NOBODY}), "ungrouped": np.mean(found == NOBODY)}
        if name in roles:
            figures["role"] = role_accuracy(roles[name], album.roles)
    return scores, roles


def time_at_limit() -> None:
    faces = simulate(MAX_FACES)[0].take(np.arange(MAX_FACES))
    for name, infer in WHOLE.items():
        start = time.process_time()
        people = infer(faces, Constraints(), np.full(MAX_FACES, NOBODY)).people
        print(f"{name}: {MAX_FACES} faces, {len(people)} people, {time.process_time() - start:.2f} s")


def show(title: str, methods: list[str], columns: list[str], rows: dict[str, dict]) -> None:
    """`rows[row][method][column]` is a figure; one that is missing shows as a dash."""

    def cell(figures):
        values = (figures.get(column, np.nan) for column in columns)
        return " ".join(f"{value:6.3f}" if np.isfinite(value) else f"{'-':>6}" for value in values)

    table = Table(
        "", *methods, title=f"{title}: {', '.join(columns)}", box=box.SIMPLE_HEAD, title_justify="left"
    )
    for label, row in rows.items():
        table.add_row(label, *(cell(row[name]) for name in methods))
    Console(width=160).print(table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--every", type=int, default=1, help="score each Nth album")
    parser.add_argument("--first", type=int, default=0, help="the album to start from")
    parser.add_argument("--sets", type=int, default=7, help="how many albums get a row of their own")
    parser.add_argument("--limit", action="store_true", help="also time the largest library allowed")
    args = parser.parse_args()
    albums = load_all(args.cache)[args.first :: args.every]
    if not albums:
        parser.error(f"no albums in {args.cache}")
    scores, roles = zip(*map(run, albums), strict=True)

    def mean(chosen):
        return {name: mean_scores(album[name] for album in chosen) for name in scores[0]}

    sets = {
        f"{album.name}, {len(set(album.who))} people": figures
        for album, figures in zip(albums[: args.sets], scores, strict=False)
    }
    means = {f"All {len(albums)} albums": mean(scores)}
    if args.every == 1 and args.first == 0 and len(albums) > 1:
        means |= {"Tuning half": mean(scores[::2]), "Other half": mean(scores[1::2])}
    show("Table 2, identity", IDENTITY_TABLE, ["purity", "nmi", "clusters"], sets | means)

    truth = np.concatenate([album.roles for album in albums])
    pooled = {
        name: role_scores(np.concatenate([album[name] for album in roles]), truth) for name in ROLE_TABLE
    }
    by_role = {
        f"{role}, {np.sum(truth == role)} faces": {name: pooled[name][role] for name in ROLE_TABLE}
        for role in ROLES
        if role in truth
    }
    by_role["Average"] = {name: mean_scores(pooled[name].values()) for name in ROLE_TABLE}
    show("Table 3, roles", ROLE_TABLE, ["precision", "recall"], by_role)
    show("Table 4, both", JOINT_TABLE, ["role", "purity", "nmi"], sets | means)
    others = ["bcubed_f", "precision", "recall", "ungrouped", "grouped purity", "seconds"]
    show("Not in the paper", list(WHOLE), others, means)
    if args.limit:
        time_at_limit()


if __name__ == "__main__":
    main()
