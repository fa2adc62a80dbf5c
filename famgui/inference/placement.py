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
from famgui.inference.moves import Options

# A person poses in two photos, or is in the background on this many occasions. Set by judgement.
LEAST_POSING, LEAST_OCCASIONS = 1.2, 5
# Blurs and profiles look alike whoever they show. No person of the family albums is this poor on average.
LEAST_QUALITY = 0.33
# Log-odds by looks alone past which no other reason is given, and that another must add to be named.
PLAIN_LIKENESS, DECISIVE = 2.5, 0.7
NEAR_TIE = 0.25
# The belief in a face that is all there is of a person.
SOLE_FACE = 0.9
REASONS = {
    "birth_year": FaceReason.AGE_FITS,
    "clothing": FaceReason.SAME_CLOTHES,
    "company": FaceReason.USUAL_COMPANY,
    "names_in_files": FaceReason.NAMED_IN_FILE,
}


class Placement(NamedTuple):
    labels: np.ndarray  # UNGROUPED for a face that is nobody's
    confidences: np.ndarray
    reasons: np.ndarray


def are_people(groups: Groups) -> np.ndarray:
    """Which groups are people rather than single sightings or passers-by."""
    recurring = (groups.total(groups.cues.prominence) >= LEAST_POSING) | (
        groups.tally.occasions > LEAST_OCCASIONS - 0.5
    )
    clear = groups.total(groups.cues.faces.quality) >= LEAST_QUALITY * groups.sizes
    return recurring & clear & (groups.photos.counts > 1) | (groups.owners != NOBODY)


def place(options: Options, people: np.ndarray, dismissed: FaceTable) -> Placement:
    """`people` says which of the groups that the options were weighed against count as people."""
    pairs, groups = options.pairs, options.pairs.second
    placed = people[groups.labels]
    confidences = np.where(placed & (groups.sizes[groups.labels] == 1), SOLE_FACE, 0).astype(np.float32)
    reasons = np.where(placed, FaceReason.LOOKS_ALIKE, FaceReason.UNMATCHED).astype(np.int8)

    own = np.flatnonzero(pairs.inside & people[pairs.b])
    confidences[pairs.a[own]] = options.confidences[own]
    reasons[pairs.a[own]] = _reasons(options, own)
    reasons[(confidences == np.float32(SOLE_FACE)) & np.isin(groups.held, groups.cues.tags[1])] = (
        FaceReason.NAMED_IN_FILE
    )
    doubtful = pairs.a[(options.chances > NEAR_TIE) & people[pairs.b] & ~pairs.inside]
    reasons[doubtful] = FaceReason.NEAR_TIE
    reasons[confirmed_persons(groups.cues.faces, groups.cues.said) != NOBODY] = FaceReason.CONFIRMED

    like = lookalike_reasons(groups, dismissed)
    labels = np.where(placed & (like == 0), groups.labels, UNGROUPED)
    return Placement(labels, confidences * (like == 0), np.where(like == 0, reasons, like))


def _reasons(options: Options, own: np.ndarray) -> np.ndarray:
    """The evidence that tipped each of those options, where looks alone leave a doubt."""
    pairs = options.pairs
    others = np.flatnonzero(~pairs.inside & (options.odds > 0))
    runners_up = others[best_rows(pairs.a[others], options.odds[others])]
    rival = np.full(len(pairs.cues), -1)
    rival[pairs.a[runners_up]] = runners_up
    rival = rival[pairs.a[own]]
    terms = [(name, odds) for name, odds in options.terms.items() if name != "corrections"]
    # Against the runner-up, or without one against being someone new.
    lead = {name: odds[own] - np.where(rival < 0, 0, odds[rival]) for name, odds in terms}
    lead["company"] = company(pairs.chosen(own))
    rest = np.stack([lead[name] for name in REASONS])
    reasons = np.array(list(REASONS.values()))[rest.argmax(0)]
    plain = (lead["face_likeness"] - lead["company"] > PLAIN_LIKENESS) | (rest.max(0) < DECISIVE)
    reasons[plain] = FaceReason.LOOKS_ALIKE
    favourite = (rival < 0) | (options.odds[own] >= options.odds[rival])
    return np.where(favourite, reasons, FaceReason.OTHERS_TAKEN)
