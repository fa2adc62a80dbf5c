"""Writes a date into XMP, no more exactly than it is known."""

from collections.abc import Iterable

from famgui.domain.dates import Precision
from famgui.domain.exports import ExportItem
from famgui.media.writing.packet import CIRCA, DATES, Packet
from famgui.media.xmp import TAKEN

UNKNOWN = "XXXX"
SPRING = 21  # ISO 8601-2 numbers the seasons from here


def write_date(packet: Packet, item: ExportItem, replaced: Iterable[str] = DATES) -> None:
    """XMP's own dates stop at the year. IPTC's circa date says the rest, in the notation of ISO 8601-2."""
    date = item.iso_date
    stated = (packet[name].text for name in TAKEN)
    if date and item.precision is Precision.SECOND:  # the time zone of the same moment is worth keeping
        date = next((text for text in stated if text.startswith(date)), date)
    packet.drop(*replaced)
    if not (item.taken and date):
        packet.set_text(CIRCA, UNKNOWN)
        return
    for name in TAKEN:
        packet.set_text(name, date)
    if item.precision is Precision.ABOUT:
        packet.set_text(CIRCA, f"{date}~")
    elif item.precision is Precision.SEASON:
        packet.set_text(CIRCA, f"{date}-{SPRING + (item.taken.month - 3) % 12 // 3}")
