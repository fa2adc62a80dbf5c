"""What inference is given and what it gives back."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, fields, replace
from functools import cached_property

import numpy as np

from famgui.domain.guesses import PersonGuess, Question
from famgui.domain.people import ModelKind
from famgui.domain.roles import Role, Tie, Wording
from famgui.domain.skeleton import Skeleton, StatedRoles

NOBODY = 0


@dataclass(frozen=True, eq=False)
class FaceTable:
    """One row a face, by id, with (n,) columns unless stated. Of a shot's versions, only the best is here."""

    ids: np.ndarray  # int64
    photos: np.ndarray  # int64
    events: np.ndarray  # int64; undated photos of one folder share an event
    years: np.ndarray  # float64 moment of the photo, such as 2021.4963; NaN where unknown
    boxes: np.ndarray  # float32 (n, 4), as Box
    aspects: np.ndarray  # float32 width over height of the photo
    embeddings: np.ndarray  # float32 (n, EMBEDDING_SIZE); this and the rest as in AnalysedFace
    ages: np.ndarray  # float32 (n, 9)
    male: np.ndarray  # float32
    quality: np.ndarray  # float32
    clothing: np.ndarray  # float16 (n, CLOTHING_SIZE)
    models: ModelKind = ModelKind.FULL
    # float32 (n, 2): the seconds at which a track in a video starts and ends. NaN in a still, and if left out
    spans: np.ndarray = field(default_factory=lambda: np.empty((0, 2), np.float32))

    def __post_init__(self) -> None:
        if not len(self.spans):
            object.__setattr__(self, "spans", np.full((len(self), 2), np.nan, np.float32))

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: np.ndarray) -> "FaceTable":
        columns = (column.name for column in fields(self) if column.name != "models")
        return replace(self, **{name: getattr(self, name)[rows] for name in columns})


@dataclass(frozen=True)
class Constraints:
    """The user's corrections and what files state.

    Every key is an id. Some faces may be missing from the table, and some people are in no photo.
    """

    person_of: Mapping[int, int] = field(default_factory=dict)  # face: person. Two such people never merge
    not_person: Set[tuple[int, int]] = frozenset()  # (face, person)
    strangers: Set[int] = frozenset()  # faces
    not_faces: Set[int] = frozenset()
    different: Set[tuple[int, int]] = frozenset()  # (person, person): answered, so never asked again
    present: Set[tuple[int, int]] = frozenset()  # (photo, person): a name without a box
    roles: Mapping[int, Role | None] = field(default_factory=dict)  # None: the user said "no role"
    not_roles: Set[tuple[int, Role]] = frozenset()
    births: Mapping[int, float] = field(default_factory=dict)  # person: year with its fraction
    ties: Set[Tie] = frozenset()
    not_ties: Set[Tie] = frozenset()
    wordings: Mapping[int, Wording] = field(default_factory=dict)  # only those that the user chose
    household: int | None = None  # the person whose household is in view; None leaves it to inference
    me: int | None = None
    other_households: Sequence[StatedRoles] = ()  # `roles` is about the one in view
    # What the user has been shown, which stays for those whom they know by name.
    shown: "Guesses | None" = None
    named: Set[int] = frozenset()
    restated: bool = True  # whether the user has said anything about the family since `shown`

    def skeleton(self) -> Skeleton:
        """A new one, with no guesses on it."""
        return Skeleton(self.ties, self.not_ties, [self.roles, *self.other_households], self.births)

    @cached_property
    def settled(self) -> set[int]:
        """Those whose ties and role only the user may change."""
        known = {*self.named, *self.roles}.union(*self.other_households)
        return known & self.shown.people.keys() if self.shown else set()

    @cached_property
    def kin_of_settled(self) -> set[int]:
        """Those shown with a tie to them, who must keep their ids for that tie to stay."""
        ties = self.shown.ties if self.shown else {}
        return {who for tie in ties if not self.settled.isdisjoint(tie[1:]) for who in tie[1:]}


@dataclass(frozen=True, eq=False)
class Guesses:
    """The (n,) arrays follow the rows of the table. People not seen before have negative ids."""

    persons: np.ndarray  # int64; NOBODY where ungrouped
    confidences: np.ndarray  # float32; the model's own belief, also for a confirmed face
    reasons: np.ndarray  # int8, a FaceReason
    people: Mapping[int, PersonGuess]
    ties: Mapping[Tie, float] = field(default_factory=dict)  # guessed ones only, each with its confidence
    questions: tuple[Question, ...] = ()  # most useful first
    years: Mapping[int, float] = field(default_factory=dict)  # undated photo: its estimated year
    household: int | None = None  # a head of the household that the roles are seen from
