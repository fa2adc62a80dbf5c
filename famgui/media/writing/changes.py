"""What a copy's metadata is to say, in the form that the writers of all containers share."""

from dataclasses import dataclass
from datetime import datetime

from famgui.domain.dates import Precision
from famgui.domain.withheld import Withheld
from famgui.media.writing.packet import Packet


@dataclass(frozen=True)
class Changes:
    xmp: Packet
    complete: bool  # False keeps only the fields that are known to be harmless
    withheld: Withheld
    keywords: tuple[str, ...]  # all of them, people's names included
    caption: str | None
    is_new_caption: bool
    taken: datetime | None
    precision: Precision
    is_new_date: bool
    orientation: int | None  # None where it stays
    position: tuple[float, float] | None  # one that the EXIF lacks and is to have
    iptc_encoding: str
    is_new_rating: bool = False

    @property
    def exact_date(self) -> datetime | None:
        """EXIF cannot say that only the year or month is known, so it gets no such date."""
        return self.taken if self.precision in (Precision.DAY, Precision.SECOND) else None
