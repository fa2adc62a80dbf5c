"""The methods of O'Hare, Aiello and Jaimes, "Predicting Participants in Public Events using Stock Photos".

Each gives one score a person, in the order of `Presence.people`; the higher, the likelier to attend.
Section and equation numbers are the paper's.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from famgui.domain.social import Predictor
from famgui.social.presence import Presence
from famgui.social.words import Texts, split_words

COLLECTION_WEIGHT = 0.85  # the paper's lambda, section 5
FREQUENCY_WEIGHT = 0.5  # "we give equal weight to each"
DAMPING = 0.85  # PageRank's usual value; the paper states none
WALK_STEPS = 60  # leaves an error of 0.85 ** 60, which is 6e-5


class PublishedMethods:
    def __init__(self, presence: Presence, texts: Sequence[str], names: Mapping[int, str]) -> None:
        """`texts` has one entry a photo. The paper's captions name whoever is shown, so names are added."""
        self._presence = presence
        self._names = [names.get(person, "") for person in presence.people.tolist()]
        casts = np.split(presence.in_photo.indices, presence.in_photo.indptr[1:-1])
        self._texts = Texts(
            [
                " ".join([text, *(self._names[column] for column in sorted(cast))])
                for text, cast in zip(texts, casts, strict=False)
            ]
        )

    def scores(self, method: Predictor, words: Sequence[str], guests: Iterable[int]) -> np.ndarray:
        """Of several known guests, the seed is the one with the most neighbours (section 4.2)."""
        presence = self._presence
        known = presence.columns(guests)
        seed = known[np.argsort(-np.diff(presence.photo_network.indptr)[known], kind="stable")[:1]]
        name = [word for column in seed for word in split_words(self._names[column])]
        by_photo, by_event = (
            net[seed].sum(axis=0) for net in (presence.photo_network, presence.event_network)
        )
        smoothed = FREQUENCY_WEIGHT * self._frequency + (1 - FREQUENCY_WEIGHT) * _shares(by_event)
        methods: dict[Predictor, Callable[[], np.ndarray]] = {
            Predictor.TEXT: lambda: self._posterior(words, np.ones(len(presence.people))),
            Predictor.FREQUENCY_PRIOR: lambda: self._posterior(words, self._frequency),
            Predictor.SEED_NAME: lambda: self._posterior(name, self._frequency),
            Predictor.TEXT_AND_NAME: lambda: self._posterior([*words, *name], self._frequency),
            Predictor.PHOTO_NETWORK: lambda: _shares(by_photo),
            Predictor.EVENT_NETWORK: lambda: _shares(by_event),
            Predictor.PAGERANK: lambda: self._pagerank(seed),
            Predictor.NETWORK_PRIOR: lambda: self._posterior(words, _shares(by_event)),
            Predictor.SMOOTHED_PRIOR: lambda: self._posterior(words, smoothed),
        }
        return methods[method]()

    def _posterior(self, words: Sequence[str], prior: np.ndarray) -> np.ndarray:
        """(people,) by equation 1, with Jelinek-Mercer smoothing. Words in no photo are ignored."""
        evidence = self._word_evidence[:, self._texts.columns(words)].sum(axis=1)
        return _shares(
            prior * np.exp(evidence - evidence[prior > 0].max(initial=0), where=prior > 0, out=prior * 0)
        )

    @cached_property
    def _word_evidence(self) -> sparse.csc_array:
        """(people, words): log P(word | person), less the part that all share, which keeps it sparse."""
        own = ((self._presence.in_photo.T @ self._texts.of_photo).sign() @ self._texts.word_counts).tocoo()
        collection = _shares(self._texts.word_counts.sum(axis=0))
        likelihood = own.data / own.sum(axis=1)[own.row]
        own.data = np.log1p((1 - COLLECTION_WEIGHT) * likelihood / (COLLECTION_WEIGHT * collection[own.col]))
        return own.tocsc()

    @cached_property
    def _frequency(self) -> np.ndarray:
        return _shares(self._presence.in_photo.sum(axis=0))

    def _pagerank(self, seed: np.ndarray) -> np.ndarray:
        """Every walk starts from the seed, and takes a line in proportion to its weight (section 4.2)."""
        network = self._presence.photo_network
        strength = np.maximum(network.sum(axis=1), 1)
        start = np.zeros(len(strength))
        start[seed] = 1
        rank = start
        for _step in range(WALK_STEPS):
            rank = (1 - DAMPING) * start + DAMPING * (network @ (rank / strength))
        return rank


def _shares(amounts: np.ndarray) -> np.ndarray:
    return amounts / (amounts.sum() or 1)
