"""What goes into an export and where to, and taking out whatever names a hidden or forgotten person."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from famgui.domain.exports import ExportItem
from famgui.domain.people import Person
from famgui.domain.roles import Tie
from famgui.domain.withheld import Withheld
from famgui.library.export.jobs import Job, Output
from famgui.library.export.manifest import short_digest
from famgui.library.export.originals import Originals
from famgui.media.file_names import date_in_name


@dataclass(frozen=True)
class ExportContent:
    items: list[ExportItem]  # oldest first, or in an album's order
    withheld: Withheld = field(default_factory=Withheld)
    is_album: bool = False
    search: str = ""  # tells this choice of photos from others that went to the same folder
    people: Mapping[int, Person] = field(default_factory=dict)  # those who may go out
    ties: Mapping[Tie, bool] = field(default_factory=dict)  # False for a guess
    cover: int | None = None  # a photo
    versions: Mapping[int, int] = field(default_factory=dict)  # the best one, by each of the others
    look_up: Callable[[Iterable[int]], list[ExportItem]] = lambda _photos: []  # those that still exist
    look_up_whole: Callable[[Iterable[int]], list[ExportItem]] = lambda _photos: []  # for complete copies
    # From the complete copies' jobs, their paths by photo, and a folder to work in.
    family_file: Callable[[Sequence[Job], Mapping[int, list[str]], Path], Output] | None = None


@dataclass(frozen=True)
class Destination:
    path: Path
    library: str  # tells this library's exports from another's
    receipts: Path  # the library's folder of receipts; see `archives`
    originals: Originals = field(default_factory=Originals)
    former_libraries: tuple[str, ...] = ()  # that this one was rebuilt or restored from

    @property
    def set_aside_folder(self) -> Path:
        """For last copies that must leave an export."""
        return self.receipts.with_name("last copies")

    @property
    def key(self) -> str:
        return short_digest(self.library, self.path)


def without_withheld(item: ExportItem, withheld: Withheld) -> ExportItem:
    """A text that names someone goes whole: what is left of it would still tell who was there."""
    if item.original:
        item = replace(item, original=without_withheld(item.original, withheld))
    withheld = withheld.adding(item.left_out)
    is_date_rejected = item.date_corrected and not item.taken and bool(date_in_name(item.relative.name))
    if not (withheld or is_date_rejected or item.relative.anchor):
        return item
    folders = [
        name for name in item.relative.parent.parts[bool(item.relative.anchor) :] if not withheld.is_in(name)
    ]
    name = item.relative.name
    if is_date_rejected or withheld.is_in(item.relative.stem):
        name = f"{'Video' if item.is_video else 'Photo'} {item.photo}{item.relative.suffix}"
    return replace(
        item,
        relative=PurePath(*folders, name),
        caption=withheld.allowed(item.caption),
        keywords=tuple(word for word in item.keywords if not withheld.is_in(word)),
        event=withheld.allowed(item.event),
    )
