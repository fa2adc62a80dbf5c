"""The published method from end to end. docs/developers/paper-method.md lists the departures."""

from dataclasses import replace

import numpy as np

from famgui.domain.evidence import NOBODY, Constraints, FaceTable, Guesses
from famgui.domain.people import FaceReason
from famgui.inference.dismissals import marked_reasons
from famgui.inference.paper.collection import Collection
from famgui.inference.paper.identities import initial_clusters, most_likely, updated_clusters
from famgui.inference.paper.limit import check_size
from famgui.inference.paper.postprocess import FamilyLabels, post_process
from famgui.inference.paper.report import report
from famgui.inference.paper.stages import infer_identities, infer_roles
from famgui.inference.paper.verification import ALL_CUES, same_person_odds

MAX_ROUNDS = 5  # the paper names no limit


def infer(faces: FaceTable, constraints: Constraints, previous: np.ndarray, resume: bool = False) -> Guesses:
    """`previous`, (faces,), is each one's person in the last run. Time and memory are O(faces² * people).

    With `resume`, the iterative update carries on from `previous`. A correction changes which exemplars
    are picked, so starting afresh after one would also regroup people whom it was not about.
    """
    check_size(len(faces))
    reasons = marked_reasons(faces, constraints)
    rows = np.flatnonzero(reasons == FaceReason.UNMATCHED)
    collection = Collection.of(faces.take(rows), constraints, previous[rows])
    resumed = resume and collection.previous.any()
    start = updated_clusters(collection, collection.last_labels) if resumed else initial_clusters(collection)
    found = report(collection, *joint_inference(collection, start))
    persons, confidences = np.full(len(faces), NOBODY, np.int64), np.zeros(len(faces), np.float32)
    persons[rows], confidences[rows], reasons[rows] = found.persons, found.confidences, found.reasons
    return replace(found, persons=persons, confidences=confidences, reasons=reasons)


def joint_inference(
    collection: Collection, probabilities: np.ndarray, rounds: int = MAX_ROUNDS
) -> tuple[FamilyLabels, np.ndarray]:
    """From (faces, clusters) probabilities: the family, and (faces, faces) log odds of one person.

    The update reads identities only, so of the role stages that the paper runs, only the last is needed.
    """
    labels, odds = iterate_identities(collection, probabilities, rounds)
    return post_process(collection, labels, infer_roles(collection, labels)), odds


def iterate_identities(
    collection: Collection,
    probabilities: np.ndarray,
    rounds: int = MAX_ROUNDS,
    cues: tuple[int, ...] = ALL_CUES,
) -> tuple[np.ndarray, np.ndarray]:
    """From first (faces, clusters) probabilities to each face's cluster, and the log odds of each pair."""
    odds = same_person_odds(collection, most_likely(probabilities), cues)
    labels = infer_identities(collection, probabilities, odds)
    for _ in range(rounds - 1):
        probabilities = updated_clusters(collection, labels)
        labels, before = infer_identities(collection, probabilities, odds), labels
        if np.array_equal(labels, before):
            break
    return labels, odds
