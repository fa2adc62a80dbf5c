"""What passes between a scan and its worker processes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from famgui.catalog.indexed import Content, Timing
from famgui.domain.box import Box
from famgui.domain.people import ModelKind
from famgui.domain.pets import AnalysedAnimal
from famgui.domain.picture import AnalysedFace, Metadata
from famgui.media.walk import VIDEO_SUFFIXES, FoundFile, suffix_of

if TYPE_CHECKING:
    from famgui.media.glance import Glance


class Analyser(NamedTuple):
    """Works out one thing about each photo from its cached thumbnail, so that no file is read again."""

    name: str
    version: str  # photos analysed by another version are analysed again
    analyse: Callable[[np.ndarray], bytes]  # of RGB pixels. It runs in a worker, so it must pickle
    batch: int  # photos a job: about a second's work
    states: tuple[str, ...]  # of the photos that it is for


class StartModels(NamedTuple):
    """Load the face models, so that a failure to do so is not blamed on a file."""

    worker: int


class Examine(NamedTuple):
    """Read a new or changed file."""

    folder: int
    found: FoundFile


class FindFaces(NamedTuple):
    """Look again at a known photo: the models changed, or it has boxes that no model has seen."""

    photo: int
    path: str
    turns: int

    @property
    def is_video(self) -> bool:
        return suffix_of(self.path) in VIDEO_SUFFIXES


class FindLying(NamedTuple):
    """Search a known still for faces that lie on their side."""

    photo: int
    path: str
    turns: int


class FindPets(NamedTuple):
    """Search a known still for animals. The fields are those of `catalog.pets.Still`."""

    photo: int
    path: str
    turns: int
    extra_turns: int


class LookAt(NamedTuple):
    """Read only the headers of new files."""

    jobs: tuple[Examine, ...]


class Analyse(NamedTuple):
    analyser: Analyser
    photos: tuple[int, ...]


Job = StartModels | Examine | FindFaces | LookAt | Analyse


@dataclass(frozen=True)
class FaceAnalysis:
    kind: ModelKind
    content: Content
    thumbnail: bytes
    fingerprint: bytes  # of the thumbnail
    faces: list[AnalysedFace]
    portraits: list[bytes]
    given: dict[int, Box]  # by id, the known boxes that were analysed; `faces` begins with these
    timings: tuple[Timing, ...] = ()  # one for each face of a video
    sharpness: bytes | None = None  # of a still's thumbnail


@dataclass(frozen=True)
class Reading:
    metadata: Metadata
    warnings: list[str]
    on_other_drive: bool
    digest: bytes
    orientation: int
    pair: int | None = None  # the photo that a RAW file or a Live Photo's video was taken with
    analysis: FaceAnalysis | None = None  # where the pixels were not known


class LyingFaces(NamedTuple):
    faces: list[AnalysedFace]
    portraits: list[bytes]


class FoundPets(NamedTuple):
    marked: list[int]  # known faces, which `animals` begins with
    animals: list[AnalysedAnimal]
    portraits: list[bytes]  # of the rest


class Failure(NamedTuple):
    reason: str
    is_transient: bool = False  # so the next scan tries again


class Unfinished(NamedTuple):
    """A long video's turn is over and its work is saved. The same job carries on."""

    share: float


Headers = dict[str, "Glance | None"]  # by path
Result = (
    Reading
    | FaceAnalysis
    | LyingFaces
    | FoundPets
    | Unfinished
    | list[bytes | None]
    | Headers
    | ModelKind
    | Failure
)
