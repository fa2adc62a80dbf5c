"""The energy of identities, one function a term.

Each term takes proposals that two groups (or a face and a group) are one person, and gives the log-odds that
its kind of evidence adds, as `Odds` of shape (pairs,). Their sum is the fall in energy if the proposal is
accepted. The fitted constants are in `Calibration`.
"""

import numpy as np
from scipy.special import betaln

from famgui.domain.evidence import NOBODY
from famgui.inference.arrays import Cells, log_heavy, log_normal, ratio, row_dots, sigmoid
from famgui.inference.calibration import Calibration
from famgui.inference.continuity import rows_of
from famgui.inference.groups import Groups, Pairs, Sums

Odds = np.ndarray
BATCH = 20_000  # proposals weighed at once, so that their arrays stay in the processor's cache

# Set by judgement: the highest odds of a face being someone new, and the weights of priors, in faces.
MAX_NEW_SUBJECTS, MAX_NEW_BYSTANDERS = 0.5, 30.0
MATE_PRIOR_FACES, EVENT_PRIOR_FACES, COMPANY_PRIOR_FACES = 4.0, 5.0, 6.0
# Also by judgement, as no labelled album has real siblings' dates, clothes, tags or corrections.
SIBLING_GAP, ANY_GAP = 5.0, 25.0  # years
SAME_OUTFIT, OUTFIT_SPREAD, OUTFIT_LIMITS, UNDATED_OUTFIT = 0.65, 0.17, (-1.0, 2.0), 0.4
IN_PLACE, MAX_IN_PLACE = 3.5, 4.5  # for one link between successive photos, and for any number
NAMED, NOT_NAMED = 4.5, -1.0
EXEMPLAR_SHARE = 0.3
GIVEN_BIRTH_ERROR, BEFORE_BIRTH = 0.1, -8.0
BIRTH_SLACK = 0.5  # a birth may be given as a year alone, and is then its middle
REFUSED = -40.0


def face_likeness(pairs: Pairs) -> Odds:
    """How alike the faces are, or how alike the first side is to one of the second's exemplars."""
    share = (
        np.log(np.maximum(pairs.two.size, 1e-9) / len(pairs.features)) + attendance(pairs) + company(pairs)
    )
    calibration, newcomer = pairs.features.calibration, _newcomer_odds(pairs)
    # Relatives who have a group compete for a face themselves, so only those without one are allowed for.
    others = (
        np.log(newcomer) - share,
        np.log(np.where(pairs.merging, calibration.kin_odds, calibration.unseen_kin * newcomer)),
    )
    family = _family_likeness(pairs)
    # Faces of one day share their light, so that part of the noise cancels between two groups of that day.
    one, two = (
        side._replace(clumping=side.clumping - pairs.same_day * (side.clumping - side.weight_squared))
        for side in (pairs.one, pairs.two)
    )
    odds = _likeness(calibration, one, two, pairs.similarity, family, *others)
    if len(pairs.second.exemplars):
        exemplars = pairs.second.nearest_exemplars(pairs.first.embeddings[pairs.a])
        keep = (pairs.second.labels[exemplars] == pairs.b) & (pairs.first.labels[exemplars] != pairs.a)
        exemplar = pairs.second.sums_of_faces(exemplars)
        cosine = (
            row_dots(pairs.first.embeddings, pairs.a, pairs.features.embeddings, exemplars)
            / pairs.one.weight
            / exemplar.weight
        )
        by_exemplar = _likeness(calibration, pairs.one, exemplar, cosine, family, *others)
        odds[keep] = np.logaddexp(odds, by_exemplar + np.log(EXEMPLAR_SHARE / pairs.one.size**0.5))[keep]
    return odds


def _likeness(
    calibration: Calibration,
    one: Sums,
    two: Sums,
    cosine: np.ndarray,
    family: np.ndarray,
    strangers: Odds,
    relatives: Odds,
) -> Odds:
    """The same person, against a stranger or a relative with those prior odds, given their `cosine`."""
    gap = (one.mean_maturity - two.mean_maturity) ** 2 + one.maturity_variance + two.maturity_variance
    usual, ageing = calibration.same * one.clarity * two.clarity, _after_ageing(calibration, gap)
    expected = usual * ageing * _tightness(calibration, one, two)
    # The variance of the cosine between strangers, of which more faces average out only a part.
    lasting = calibration.lasting_chance
    by_chance = calibration.stranger_spread**2 * (lasting + (1 - lasting) * one.noise)
    by_chance *= lasting + (1 - lasting) * two.noise
    stranger = log_normal(
        np.maximum(cosine - calibration.stranger_mean * calibration.stranger_spread, 0), by_chance
    )
    kin_variance = calibration.kin_spread**2 + by_chance - (calibration.stranger_spread * lasting) ** 2
    # A family likeness fades less with age than a person's own.
    kin_mean = calibration.kin * usual * ageing**0.5 + family
    kin = log_heavy(cosine - kin_mean, kin_variance, calibration.kin_tails)
    stranger = np.logaddexp(stranger, np.log(calibration.look_alikes) + kin)
    variance = calibration.same_spread**2 + calibration.same_noise**2 * (one.noise + two.noise) / 2
    same = log_normal(np.minimum(cosine - expected, 0), variance)
    same = np.logaddexp(same, np.log(calibration.poor_likeness * one.noise) + kin)
    return same - np.logaddexp(strangers + stranger, relatives + kin)


def _family_likeness(pairs: Pairs) -> np.ndarray:
    """How much more alike than usual the people around them are, going by the faces in their photos.

    For someone who is seldom in company, the library's other photos stand in.
    """
    calibration, one, two = pairs.features.calibration, pairs.one, pairs.two

    def excess(cosines: np.ndarray, faces: np.ndarray, prior: np.ndarray | float) -> np.ndarray:
        total = np.minimum(cosines - calibration.mate_cosine * faces, calibration.mate_cosine * faces)
        return (total + MATE_PRIOR_FACES * prior) / (faces + MATE_PRIOR_FACES)

    library = calibration.library_weight * excess(*pairs.features.mate_totals, 0)
    return calibration.mate_weight * excess(
        one.mate_cosine + two.mate_cosine, one.accompanied + two.accompanied, library
    )


def _after_ageing(calibration: Calibration, squared_gap: np.ndarray) -> np.ndarray:
    return 1 / (1 + squared_gap / calibration.ageing)


def _tightness(calibration: Calibration, one: Sums, two: Sums) -> np.ndarray:
    """How much more alike than usual each side's own faces are, from one occasion to another."""
    total, evidence = calibration.usual_tightness, calibration.usual_tightness
    for side in (one, two):
        usual = calibration.same * side.pair_clarity * _after_ageing(calibration, 2 * side.maturity_variance)
        weight = np.clip(side.occasions - 1, 0, 2 * calibration.usual_tightness)
        total, evidence = total + weight * ratio(side.agreement, usual), evidence + weight
    return np.clip(total / evidence, 0.6, 1.3)


def _newcomer_odds(pairs: Pairs) -> np.ndarray:
    """The prior odds that the first side is someone new, going by the share of faces that match nobody."""
    calibration, unmatched = pairs.features.calibration, pairs.second.unmatched
    subjects = min(unmatched.subject_odds, MAX_NEW_SUBJECTS)
    bystanders = min(unmatched.bystander_odds, MAX_NEW_BYSTANDERS)
    prominence = pairs.one.prominence / pairs.one.size
    once = subjects**prominence * bystanders ** (1 - prominence)
    # A group that recurs is no passer-by, however many of those there are.
    recurring = calibration.recurring * unmatched.groups_per_face
    return calibration.novelty * np.where(pairs.one.size > 1, recurring + once / pairs.one.size**2, once)


def attendance(pairs: Pairs) -> Odds:
    """How much likelier the person is to be met at the first side's events than anywhere."""
    first, crowd = pairs.first.events, pairs.features.event_sizes + EVENT_PRIOR_FACES
    pair, event, ours, theirs = pairs.attendances
    there = ratio(pairs.total(pair, ours * theirs / crowd[event]) * len(pairs.features), pairs.two.size)
    pair, cell = first.of_groups(pairs.a)
    anywhere = pairs.total(pair, first.sizes[cell] * EVENT_PRIOR_FACES / crowd[first.keys[cell]])
    return np.log((there + anywhere) / pairs.one.size)


def company(pairs: Pairs) -> Odds:
    """Whether the others in the photos are people whom the person is often with."""
    columns, of_faces, of_groups, usual = pairs.second.companions
    ours = (of_groups if pairs.merging else of_faces)[pairs.a]
    ours[np.arange(len(pairs)), columns[pairs.b]] = 0
    pair, column = np.nonzero(ours)
    theirs = of_groups[pairs.b[pair], column] - ours[pair, column] * pairs.inside[pair]
    rate = (theirs + COMPANY_PRIOR_FACES * usual[column]) / (pairs.two.size[pair] + COMPANY_PRIOR_FACES)
    lift = pairs.total(pair, ours[pair, column] * np.log(rate / usual[column]))
    return pairs.features.calibration.company_weight * np.clip(lift / pairs.one.size, -4, 4)


def birth_year(pairs: Pairs) -> Odds:
    """Date minus apparent age is constant for one person. Dates can be wrong, so this never vetoes."""
    calibration = pairs.features.calibration
    (ours, our_variance), (theirs, their_variance) = (
        s.births.estimate(calibration.age_error) for s in (pairs.one, pairs.two)
    )
    given = pairs.second.given_births[pairs.b]
    is_given = np.isfinite(given)
    gap = ours - np.where(is_given, given, theirs)
    variance = our_variance + np.where(is_given, GIVEN_BIRTH_ERROR**2, their_variance)
    other = np.logaddexp(*(log_normal(gap, variance + years**2) for years in (SIBLING_GAP, ANY_GAP)))
    odds = np.logaddexp(log_normal(gap, variance) - other + np.log(2), np.log(calibration.wrong_date))
    # On one day, a like birth year is no more than a like age, which siblings have too.
    odds = np.minimum(odds, odds * (1 - pairs.same_day / 2))
    too_early = pairs.first.middle_years[pairs.a] < given - BIRTH_SLACK
    return np.where(too_early, BEFORE_BIRTH, np.where(variance < ANY_GAP**2, odds, 0))


def apparent_age(pairs: Pairs) -> Odds:
    """Without dates, one person still tends to look about one age."""
    calibration, one, two = pairs.features.calibration, pairs.one, pairs.two
    gap = one.mean_maturity - two.mean_maturity
    own = (two.size * two.maturity_variance + 3 * calibration.maturity_spread**2) / (two.size + 2)
    variance = own * (one.noise + two.noise) + (calibration.maturity_spread / 2) ** 2
    odds = np.logaddexp(
        log_normal(gap, variance) - log_normal(gap, variance + calibration.any_maturity**2),
        np.log(calibration.wrong_age),
    )
    return np.where((one.birth_weight > 1e-6) & (two.birth_weight > 1e-6), 0, odds)


def gender(pairs: Pairs) -> Odds:
    """One person's faces lean the same way."""
    calibration = pairs.features.calibration
    ours, theirs = (
        np.clip(
            sigmoid(calibration.gender_trust * ratio(side.gender, side.size) / side.noise**0.25),
            calibration.wrong_gender,
            1 - calibration.wrong_gender,
        )
        for side in (pairs.one, pairs.two)
    )
    return np.log(2 * (ours * theirs + (1 - ours) * (1 - theirs)))


def clothing(pairs: Pairs) -> Odds:
    """Within one event a person wears one outfit. That says less the more alike everyone is dressed."""
    if not pairs.features.has_clothing.any():
        return np.zeros(len(pairs))
    features, (pair, mine, theirs) = pairs.features, pairs.events
    (our_sums, ours), (their_sums, others) = pairs.first.outfits, pairs.second.outfits
    itself = pairs.inside[pair] * ours[mine]
    compared = ours[mine] * (others[theirs] - itself)
    alike = ratio(row_dots(our_sums, mine, their_sums, theirs) - itself, compared)
    event = pairs.first.events.keys[mine]
    usual = features.clothing_baseline[event]
    lead = SAME_OUTFIT * (1 - usual)
    odds = np.clip((alike - usual - lead / 2) * lead / OUTFIT_SPREAD**2, *OUTFIT_LIMITS)
    odds = np.where(features.dated_events[event], odds, UNDATED_OUTFIT * np.maximum(odds, 0))
    return np.clip(pairs.total(pair, odds * (compared > 0)), *np.multiply(OUTFIT_LIMITS, 2))


def expected_meetings(pairs: Pairs) -> np.ndarray:
    """(pairs,) how many photos the two sides would share if they were two people.

    That follows from how many others each poses with, so whoever is always alone would meet nobody.
    """
    features, (pair, mine, theirs) = pairs.features, pairs.events
    ours, others = pairs.first.mates_at_events[mine], pairs.second.mates_at_events[theirs]
    others = others - pairs.inside[pair] * ours
    event = pairs.first.events.keys[mine]
    return pairs.total(pair, ratio(ours * others, features.mates_at_events[event]))


def solitude(pairs: Pairs) -> Odds:
    """Some people are nearly always photographed alone, as whoever holds the camera is, and some never."""
    calibration, usual = pairs.features.calibration, np.clip(pairs.features.share_in_company, 1e-3, 1 - 1e-3)
    prior = calibration.solitude_prior * usual, calibration.solitude_prior * (1 - usual)
    # A burst says no more about someone's habits than one photo.
    one, two = (
        np.stack([side.in_company, side.size - side.in_company]) * ratio(side.occasions, side.size)
        for side in (pairs.one, pairs.two)
    )
    both, ours, theirs, neither = (
        betaln(prior[0] + counts[0], prior[1] + counts[1]) for counts in (one + two, one, two, (0, 0))
    )
    # The user has vouched for a look that they confirmed, whatever company it keeps.
    return np.maximum(both + neither - ours - theirs, -calibration.solitude_limit * ~pairs.like_exemplar)


def same_photo(pairs: Pairs) -> Odds:
    """Two faces of one photo are two people, unless they plainly match. Two people tend to meet sometime.

    For single faces the first half is enforced by matching each photo's faces to people.
    """
    features, groups, calibration = pairs.features, pairs.first, pairs.features.calibration
    apart = calibration.meeting_shape * np.log1p(expected_meetings(pairs) / calibration.meeting_shape)
    if not pairs.merging:
        return apart
    pair, mine, their_cell = groups.frames.shared(pairs.a, groups.frames, pairs.b)
    costs = groups.frames.total(features.meeting_costs) / groups.frames.sizes
    cost = pairs.total(pair, np.maximum(costs[mine], costs[their_cell]))
    cost -= calibration.outlier_allowance * np.minimum(pairs.one.size, pairs.two.size)
    return np.where(cost > 0, -cost, apart)


def on_screen_together(pairs: Pairs) -> Odds:
    """As `same_photo`, for the tracks of a video that overlap without sharing a frame."""
    ours, theirs = pairs.features.overlaps
    if not len(ours):
        return np.zeros(len(pairs))
    features, calibration = pairs.features, pairs.features.calibration
    cosines = row_dots(features.embeddings, ours, features.embeddings, theirs)
    cosines /= features.clarity[ours] * features.clarity[theirs]
    costs = calibration.meeting_cost(cosines)
    cost = _total_between(pairs, ours, theirs, costs)
    return -np.maximum(cost - calibration.outlier_allowance * np.minimum(pairs.one.size, pairs.two.size), 0)


def same_moment(pairs: Pairs) -> Odds:
    """Someone in the same place and clothes in the next photo of a run is the same person."""
    ours, theirs, strengths = pairs.features.links
    if not len(ours):
        return np.zeros(len(pairs))
    return np.minimum(IN_PLACE * _total_between(pairs, ours, theirs, strengths), MAX_IN_PLACE)


def _total_between(pairs: Pairs, ours: np.ndarray, theirs: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each proposal, the sum of the values of those pairs of rows that link its two sides."""
    between = pairs.first.labels[ours] * len(pairs.second) + pairs.second.labels[theirs]
    codes, index = np.unique(between, return_inverse=True)
    found, keep = rows_of(codes, pairs.a * len(pairs.second) + pairs.b)
    return pairs.total(np.flatnonzero(keep), np.bincount(index, values)[found])


def names_in_files(pairs: Pairs) -> Odds:
    """A photo that names someone without a box shows them somewhere, and seldom shows unnamed regulars."""
    features, (photos, persons) = pairs.features, pairs.features.tags
    if not len(photos):
        return np.zeros(len(pairs))
    names, name = np.unique(persons, return_inverse=True)
    wanted, keep = rows_of(names, pairs.second.owners[pairs.b])
    shown = pairs.first.photos
    pair, cell, _ = shown.shared(pairs.a[keep], Cells.of(name, photos, len(names)), wanted)
    worth = np.maximum(NAMED - np.log(np.bincount(features.photos)), 0) - NOT_NAMED
    named = pairs.total(np.flatnonzero(keep)[pair], worth[shown.keys[cell]])
    tagged = pairs.first.total(np.isin(features.photos, photos))[pairs.a]
    return ratio(named + NOT_NAMED * tagged * keep, tagged) * np.minimum(tagged, 2)


def corrections(pairs: Pairs) -> Odds:
    """Two confirmed people are never one, and a face is never someone whom the user said it is not.

    A large group may still take along a refused face, which the next assignment then puts out.
    """
    ours, theirs = pairs.first.owners[pairs.a], pairs.second.owners[pairs.b]
    refused = refusals(pairs.first, pairs.a, theirs) / pairs.one.size
    both_pinned = (ours != NOBODY) & (theirs != NOBODY) & pairs.merging
    return np.where(both_pinned | (refused >= 1), -np.inf, REFUSED * refused)


def refusals(groups: Groups, which: np.ndarray, persons: np.ndarray) -> np.ndarray:
    """How many faces of group `which[k]` the user said are not `persons[k]`. All are (pairs,)."""
    rows, refused = groups.features.refusals
    codes, counts = np.unique(refused * len(groups) + groups.labels[rows], return_counts=True)
    found, keep = rows_of(codes, persons * len(groups) + which)
    return np.bincount(np.flatnonzero(keep), counts[found], len(which))


def _terms(pairs: Pairs) -> dict[str, Odds]:
    return {
        "face_likeness": face_likeness(pairs),
        "same_photo": same_photo(pairs) + on_screen_together(pairs),
        "solitude": solitude(pairs),
        "birth_year": birth_year(pairs),
        "apparent_age": apparent_age(pairs),
        "gender": gender(pairs),
        "clothing": clothing(pairs),
        "same_moment": same_moment(pairs),
        "names_in_files": names_in_files(pairs),
        "corrections": corrections(pairs),
    }


def terms(pairs: Pairs) -> dict[str, Odds]:
    """Each term's log-odds, by its name."""
    batches = [
        _terms(pairs.chosen(slice(start, start + BATCH))) for start in range(0, len(pairs) or 1, BATCH)
    ]
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def odds(pairs: Pairs) -> Odds:
    """The log-odds that each proposal is true."""
    return np.sum(list(terms(pairs).values()), axis=0)
