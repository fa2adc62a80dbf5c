"""What corrections and background work tell the fronts."""

from dataclasses import dataclass
from enum import Flag, StrEnum, auto

from famgui.domain.moving_in import Arrived
from famgui.i18n import _, pgettext


class Change(Flag):
    """The parts of a library that a write can change, so that only the views of those parts read again."""

    PEOPLE = auto()  # names, roles, ties, photo counts and Review's questions
    FACES = auto()  # who is in which photo
    PHOTOS = auto()  # which photos there are, and their dates, captions, places and marks
    PICTURES = auto()  # pixels: a photo was retouched, rotated or edited
    EVENTS = auto()
    ALBUMS = auto()
    FOLDERS = auto()
    SEARCHES = auto()  # the saved ones


@dataclass(frozen=True)
class Outcome:
    """A correction that is safely stored."""

    label: str  # as the Undo menu names it: "Merge Person 7 into Ann"
    doubts: tuple[str, ...] = ()  # why it looks wrong, though it was carried out
    person: int | None = None  # whom it made or left, where that is not plain from the call
    face: int | None = None  # the face that it drew
    album: int | None = None  # the album that it made or changed

    @property
    def report(self) -> str:
        # Translators: says that a step, such as "Rotate 2 photos", was carried out. Put "Done:" before it if
        # it would read as an instruction.
        return pgettext("step that is done", "{step}").format(step=self.label)


class Phase(StrEnum):
    WAITING = "waiting"  # for another scan of this library
    LOOKING = "looking"  # through the folders
    MOVING_IN = "moving in"  # reading another program's catalogue
    DOWNLOADING = "downloading"  # the models; counts are bytes
    READING = "reading"  # photos
    VIDEOS = "videos"  # reading those
    COMPARING = "comparing"  # photos, to find the versions of one shot
    INFERRING = "inferring"  # who is who
    ANALYSING = "analysing"  # by the analysers that come after the faces
    SHEETS = "sheets"  # looking for scans of several prints
    PETS = "pets"  # looking for them
    SEARCHING = "searching"  # last of all, for faces that lie on their side

    @property
    def label(self) -> str:
        return {
            Phase.WAITING: _("Waiting for another scan"),
            Phase.LOOKING: _("Looking for photos"),
            Phase.MOVING_IN: _("Reading names and albums from another program"),
            Phase.DOWNLOADING: _("Downloading models"),
            Phase.READING: _("Finding faces"),
            Phase.VIDEOS: _("Finding faces in videos"),
            Phase.COMPARING: _("Looking for copies"),
            Phase.INFERRING: _("Working out who is who"),
            Phase.SHEETS: _("Looking for scanned prints"),
            Phase.PETS: _("Looking for pets"),
            Phase.SEARCHING: _("Looking for more faces"),
            Phase.ANALYSING: _("Looking at what the photos show"),
        }[self]


@dataclass(frozen=True)
class Progress:
    phase: Phase
    done: int = 0
    total: int = 0  # 0 where unknown
    seconds_left: float | None = None


@dataclass(frozen=True)
class Changed:
    """The library holds something new, so views should read it again."""


@dataclass(frozen=True)
class Followed:
    """What else followed from the latest corrections: "14 more photos of Ann"."""

    lines: tuple[str, ...]


@dataclass(frozen=True)
class ModelsMissing:
    """The scan carries on with the built-in models."""

    reason: str


@dataclass(frozen=True)
class Finished:
    read: int  # files read in this scan
    skipped: int  # of those, the unreadable ones
    left_out: int  # files that are neither photos nor videos


@dataclass(frozen=True)
class MovedIn:
    """More has come from another program."""

    arrived: Arrived
    is_first: bool


@dataclass(frozen=True)
class Notice:
    """Something that the user should know, though the work goes on."""

    message: str


@dataclass(frozen=True)
class FeatureStalled(Notice):
    """The models for pets or for search by content are missing or do not run."""


@dataclass(frozen=True)
class Paused:
    pass


@dataclass(frozen=True)
class Failed:
    message: str
    details: str = ""  # a traceback, where the failure was not foreseen


Report = Progress | Changed | Followed | ModelsMissing | Finished | MovedIn | Notice | Paused | Failed
