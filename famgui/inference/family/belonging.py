"""Who may be a friend or a stranger rather than family, and so gets no guessed ties."""

import numpy as np

from famgui.domain.evidence import Guesses
from famgui.inference.arrays import sigmoid
from famgui.inference.family.households import Households
from famgui.inference.family.members import Members, seen_once
from famgui.inference.family.weights import Weights

# Log-odds, by judgement: the more photos there are, the surer that the household is in several.
WELL_RECORDED = 7.0
LENIENCY_TO_ASK = 1.5
# From this chance of being someone known, a face seen once is asked about and not shown as one more child.
MAX_DUPLICATE_CHANCE = 0.35
# Someone with no more than this share of the main person's presence may be a guest.
GUEST_PRESENCE = 0.5


def min_chance(members: Members, weights: Weights, leniency: float = 0.0) -> float:
    """The chance of being in the household that a face seen once needs. It rises with the strangers."""
    thresholds = weights["thresholds"]
    odds = thresholds["seen once"] + thresholds["seen once, by strangers"] * np.log1p(members.strangers)
    return float(sigmoid(odds + WELL_RECORDED * members.well_recorded - leniency))


def unsure_sightings(
    households: Households, weights: Weights, duplicate_chance: np.ndarray, shown: Guesses | None
) -> tuple[set[int], set[int]]:
    """Of those seen once: who gets no role, and who among them is not even worth a question.

    `duplicate_chance` (members,) is the chance that each is another picture of someone else.
    """
    members = households.members
    once = set(members.people.ids[seen_once(members.people)].tolist())
    if shown:
        # A correction about others says too little of them to make them come or go.
        return once - {who for tie in shown.ties for who in tie[1:]}, once - shown.people.keys()
    # Likeness alone is not enough: they must be in the picture with someone who is seen more often.
    accompanied = members.frames_together[:, ~members.seen_once].any(1)
    in_household, ids = households.chances.sum(0) * accompanied, np.array(members.ids)
    sure = (in_household >= min_chance(members, weights)) & (duplicate_chance < MAX_DUPLICATE_CHANCE)
    worth_asking = in_household >= min_chance(members, weights, LENIENCY_TO_ASK)
    return once - set(ids[sure].tolist()), once - set(ids[worth_asking].tolist())


def possible_guests(households: Households, weights: Weights) -> set[int]:
    """Those in a few photos whom too many of the trees leave out."""
    members, trees = households.members, households.trees
    ids = np.array(members.ids)
    least = np.full(len(members), weights["thresholds"]["guest"] * (1 - members.well_recorded))
    # Among many strangers, two will look alike by chance.
    twice = members.photos_together.diagonal() <= 2
    least[twice] = np.maximum(least[twice], min_chance(members, weights, LENIENCY_TO_ASK))
    stated = [who for tie in members.stated.ties for who in tie[1:]]
    minor = (members.presence <= GUEST_PRESENCE * members.presence.max()) & ~members.seen_once
    doubted = trees.mean(trees.has_ties) < np.minimum(least, 0.99)
    return set(ids[minor & doubted].tolist()).difference(stated)
