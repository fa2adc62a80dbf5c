"""From groups to what the user sees of each face: whether it is someone's, how surely, and why."""

from typing import NamedTuple

import numpy as np

from famgui.domain.evidence import NOBODY, FaceTable
from famgui.domain.people import FaceReason
from famgui.inference.arrays import best_rows
from famgui.inference.continuity import UNGROUPED, confirmed_persons
from famgui.inference.dismissals import lookalike_reasons
from famgui.inference.energy import company
from famgui.inference.groups import Groups
from famgui.inference.moves import Candidates

# A person poses in two photos, or is in the background on this many occasions. Set by judgement.
MIN_POSING, MIN_OCCASIONS = 1.2, 5
MIN_TRACKS = 5  # for someone who is only in one video
# Blurs and profiles look alike whoever they show. No person of the family albums is this poor on average.
MIN_QUALITY = 0.33
# Log-odds from the embeddings past which no other reason is given, and that another must add to be named.
PLAIN_LIKENESS, DECISIVE = 2.5, 0.7
NEAR_TIE = 0.25
# The confidence in a face that is its person's only one.
SOLE_FACE = 0.9
REASONS = {
    "birth_year": FaceReason.AGE_FITS,
    "clothing": FaceReason.SAME_CLOTHES,
    "same_moment": FaceReason.SAME_MOMENT,
    "company": FaceReason.USUAL_COMPANY,
    "names_in_files": FaceReason.NAMED_IN_FILE,
}


class Assignments(NamedTuple):
    """Each array is (faces,)."""

    labels: np.ndarray  # UNGROUPED for a face that is nobody's
    confidences: np.ndarray
    reasons: np.ndarray


def are_people(groups: Groups) -> np.ndarray:
    """(groups,) a mask of those that are people rather than single sightings or passers-by."""
    recurring = (groups.total(groups.features.prominence) >= MIN_POSING) | (
        groups.sums.occasions > MIN_OCCASIONS - 0.5
    )
    clear = groups.total(groups.features.faces.quality) >= MIN_QUALITY * groups.sizes
    seen_again = (groups.photos.counts > 1) | (groups.frames.counts >= MIN_TRACKS)
    return recurring & clear & seen_again | (groups.owners != NOBODY)


def conclude(candidates: Candidates, people: np.ndarray, dismissed: FaceTable) -> Assignments:
    """`people` (groups,) says which groups count as people; `dismissed` are the faces the user ruled out."""
    pairs, groups = candidates.pairs, candidates.pairs.second
    assigned = people[groups.labels]
    confidences = np.where(assigned & (groups.sizes[groups.labels] == 1), SOLE_FACE, 0).astype(np.float32)
    reasons = np.where(assigned, FaceReason.LOOKS_ALIKE, FaceReason.UNMATCHED).astype(np.int8)

    own = np.flatnonzero(pairs.inside & people[pairs.b])
    confidences[pairs.a[own]] = candidates.confidences[own]
    reasons[pairs.a[own]] = _reasons(candidates, own)
    reasons[(confidences == np.float32(SOLE_FACE)) & np.isin(groups.pinned, groups.features.tags[1])] = (
        FaceReason.NAMED_IN_FILE
    )
    doubtful = pairs.a[(candidates.chances > NEAR_TIE) & people[pairs.b] & ~pairs.inside]
    reasons[doubtful] = FaceReason.NEAR_TIE
    reasons[confirmed_persons(groups.features.faces, groups.features.constraints) != NOBODY] = (
        FaceReason.CONFIRMED
    )

    like = lookalike_reasons(groups, dismissed)
    labels = np.where(assigned & (like == 0), groups.labels, UNGROUPED)
    return Assignments(labels, confidences * (like == 0), np.where(like == 0, reasons, like))


def _reasons(candidates: Candidates, own: np.ndarray) -> np.ndarray:
    """The evidence that tipped each of the candidates `own`, where the embeddings leave a doubt."""
    pairs = candidates.pairs
    others = np.flatnonzero(~pairs.inside & (candidates.odds > 0))
    runners_up = others[best_rows(pairs.a[others], candidates.odds[others])]
    rival = np.full(len(pairs.features), -1)
    rival[pairs.a[runners_up]] = runners_up
    rival = rival[pairs.a[own]]
    terms = [(name, odds) for name, odds in candidates.terms.items() if name != "corrections"]
    # Against the runner-up, or without one against being someone new.
    lead = {name: odds[own] - np.where(rival < 0, 0, odds[rival]) for name, odds in terms}
    lead["company"] = company(pairs.chosen(own))
    rest = np.stack([lead[name] for name in REASONS])
    reasons = np.array(list(REASONS.values()))[rest.argmax(0)]
    plain = (lead["face_likeness"] - lead["company"] > PLAIN_LIKENESS) | (rest.max(0) < DECISIVE)
    reasons[plain] = FaceReason.LOOKS_ALIKE
    favourite = (rival < 0) | (candidates.odds[own] >= candidates.odds[rival])
    return np.where(favourite, reasons, FaceReason.OTHERS_TAKEN)
