"""What passes between a scan and its worker processes."""

from dataclasses import dataclass
from typing import NamedTuple

from famgui.catalog.contents import Content
from famgui.domain.box import Box
from famgui.domain.people import ModelKind
from famgui.domain.picture import AnalysedFace, Metadata
from famgui.media.walk import FoundFile


class Examine(NamedTuple):
    """Read a new or changed file."""

    folder: int
    found: FoundFile


class Describe(NamedTuple):
    """Look again at a known photo: the models changed, or it has boxes that no model has seen."""

    photo: int
    path: str
    turns: int


Job = Examine | Describe


@dataclass(frozen=True)
class Analysis:
    kind: ModelKind
    content: Content
    thumbnail: bytes
    faces: list[AnalysedFace]
    portraits: list[bytes]
    given: dict[int, Box]  # the known faces that the first of `faces` describe


@dataclass(frozen=True)
class Reading:
    metadata: Metadata
    warnings: list[str]
    on_other_drive: bool
    known: tuple[int, int] | None  # the photo that the file shows, and the turns that it needs
    analysis: Analysis | None  # where it shows a new one


class Failure(NamedTuple):
    reason: str
    may_pass: bool = False  # so the next scan tries again


Result = Reading | Analysis | Failure
