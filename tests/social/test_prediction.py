import math
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from famgui.domain.social import Predictor
from famgui.social.attendance import Attendance
from famgui.social.presence import Presence
from famgui.social.published import PublishedMethods
from famgui.social.words import split_words

MUM, KID, AUNT, COACH, NANNY, BABY = range(6)


def past(events):
    """Each event is one photo: (year, text, people)."""
    years, texts, casts = zip(*events, strict=True) if events else ((), (), ())
    return Presence.of(casts, range(len(events)), years), texts


def family_life():
    for year in range(2010, 2020):
        yield year + 0.98, "Christmas", [MUM, KID, AUNT]
        for week in range(0, 50, 5):
            nanny = [NANNY] if year < 2017 else []
            baby = [BABY] if year == 2019 and week > 10 else []
            yield year + week / 52, "", [MUM, KID, *nanny, *baby]
            yield year + week / 52 + 0.01, "Football", [KID, COACH]


def test_words_ignore_case_accents_and_endings():
    assert split_words("Zoë’s BIRTHDAYS") == split_words("zoe birthday")
    assert set(split_words("運動会")) < set(split_words("秋の運動会2019"))


def test_the_language_model_is_equation_1_with_jelinek_mercer_smoothing():
    history, texts = past([(2000, "cake cake tea", [0]), (2001, "tea ball", [1]), (2002, "tea ball", [1])])
    published = PublishedMethods(history, texts, {})
    # The repeated text counts once, so the collection has five words.
    first = (0.15 * 2 / 3 + 0.85 * 2 / 5) * (0.15 * 1 / 3 + 0.85 * 2 / 5)
    second = (0.85 * 2 / 5) * (0.15 * 1 / 2 + 0.85 * 2 / 5)
    for method, odds in ((Predictor.TEXT, first / second), (Predictor.FREQUENCY_PRIOR, first / second / 2)):
        scores = published.scores(method, ["cake", "tea", "unheard"], [])
        assert math.isclose(scores[0] / scores[1], odds)


def test_pagerank_agrees_with_networkx():
    history, texts = past(list(family_life()))
    expected = nx.pagerank(nx.from_scipy_sparse_array(history.photo_network), personalization={COACH: 1})
    scores = PublishedMethods(history, texts, {}).scores(Predictor.PAGERANK, [], [COACH])
    assert scores == pytest.approx([expected[person] for person in range(6)], abs=1e-3)


def test_only_the_event_network_and_the_smoothed_prior_reach_past_a_shared_photo():
    history = Presence.of([[0, 1], [2], [3]], [1, 1, 2], [2000] * 3)
    published = PublishedMethods(history, ["party"] * 3, {0: "Ann", 1: "Bo"})
    reached = {m: list(np.flatnonzero(published.scores(m, ["party"], [0]))) for m in list(Predictor)[1:]}
    assert reached[Predictor.PHOTO_NETWORK] == [1]
    assert reached[Predictor.EVENT_NETWORK] == reached[Predictor.NETWORK_PRIOR] == [1, 2]
    assert reached[Predictor.SMOOTHED_PRIOR] == [0, 1, 2, 3]
    by_name = published.scores(Predictor.SEED_NAME, [], [0])
    assert by_name[1] > by_name[2]


def test_the_words_choose_the_crowd():
    attendance = Attendance(*past(list(family_life())))
    christmas, football = (attendance.expected(split_words(text), []) for text in ("christmas", "football"))
    assert christmas[AUNT] > 0.5 > christmas[COACH]
    assert football[COACH] > 0.5 > football[MUM]
    came, events, _has_words = attendance.record(split_words("Christmas"))
    assert (came[AUNT], came[COACH], events) == (10, 0, 10)


def explained(attendance, words, guests=()):
    scores = attendance.expected(words, guests)
    ranking = [column for column in np.argsort(-scores, kind="stable").tolist() if column not in guests]
    return dict(zip(ranking, attendance.reasons(words, guests, ranking), strict=True))


def test_someone_who_never_came_stands_below_someone_who_usually_did():
    parties = [(2005 + n, "birthday", [MUM, KID, *[AUNT] * (n < 7)]) for n in range(11)]
    weeks = [(2005.1 + n / 10, "football", [KID, COACH]) for n in range(150)]
    reasons = explained(Attendance(*past(parties + weeks)), ["birthday"])
    assert list(reasons).index(AUNT) < list(reasons).index(COACH)


def test_the_reason_shown_is_the_reason_for_the_rank():
    reasons = explained(Attendance(*past(list(family_life()))), [])
    assert list(reasons).index(BABY) < list(reasons).index(NANNY)
    assert [reason.text for reason in reasons[BABY]] == ["First seen in 2019"]
    assert [reason.text for reason in reasons[NANNY]] == ["Not seen since 2016"]
    assert not reasons[KID]


@pytest.mark.parametrize("seed", range(8))
def test_every_pair_that_is_out_of_order_has_a_reason(seed):
    random = np.random.default_rng(seed)
    starts, rates = random.uniform(1995, 2018, 12), random.uniform(0.1, 0.9, 12)
    events = [
        (
            year,
            random.choice(["zoo", "party", "zoo party"]),
            np.flatnonzero((abs(year - starts) < 8) & (random.random(12) < rates)).tolist(),
        )
        for year in random.uniform(2000, 2020, 80)
    ]
    attendance = Attendance(*past(events))
    came, reasons = attendance.record(["zoo"])[0], explained(attendance, ["zoo"], [0] * (seed % 2))
    assert all(came[a] >= came[b] or reasons[a] or reasons[b] for a, b in combinations(reasons, 2))


def test_a_known_guest_brings_their_company():
    attendance = Attendance(*past(list(family_life())))
    assert attendance.expected([], [COACH])[MUM] < 0.2 < 0.7 < attendance.expected([], [AUNT])[MUM]


def test_a_newcomer_outranks_someone_who_has_gone():
    scores = Attendance(*past(list(family_life()))).expected([], [MUM])
    assert scores[BABY] > 3 * scores[NANNY]


def test_a_past_event_is_judged_by_its_own_time():
    events = [*family_life(), (2012.5, "", [MUM])]
    scores = Attendance(*past(events)).also_there(len(events) - 1, [], [MUM])
    assert scores[NANNY] > 0.5
    assert scores[BABY] == 0


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.none() | st.floats(1950, 2030),
            st.sampled_from(["", "zoo", "zoo party"]),
            st.lists(st.integers(0, 4), max_size=3),
        ),
        max_size=8,
    )
)
def test_every_method_scores_everyone_from_0_to_1(events):
    history, texts = past(events)
    published, attendance = PublishedMethods(history, texts, {}), Attendance(history, texts)
    results = [published.scores(method, ["zoo"], [1]) for method in list(Predictor)[1:]]
    results += [
        attendance.expected(["zoo"], [1]),
        *(attendance.also_there(e, [], [1]) for e in history.events),
    ]
    for scores in results:
        assert scores.shape == history.people.shape
        assert ((scores >= 0) & (scores <= 1 + 1e-9)).all()
