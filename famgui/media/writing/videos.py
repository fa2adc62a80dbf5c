"""Makes a tagged copy of a video."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

from famgui.domain.box import ORIENTATION_OF_TURNS
from famgui.domain.dates import Precision
from famgui.domain.exports import ExportItem
from famgui.domain.picture import Metadata
from famgui.domain.withheld import Withheld
from famgui.media import zips
from famgui.media.metadata import read_video_metadata
from famgui.media.orientation import combined
from famgui.media.pictures import reading_file
from famgui.media.regions import Frame
from famgui.media.text import read_sidecar
from famgui.media.video.container import open_container
from famgui.media.video.mentions import names_someone
from famgui.media.video.reader import open_video
from famgui.media.video.writer import copy_video
from famgui.media.walk import FoundFile
from famgui.media.writing import properties, quicktime
from famgui.media.writing.dates import write_date
from famgui.media.writing.people import write_people

_REWRITTEN = re.compile("^(xmp|major_brand|minor_version|compatible_brands|encoder)$", re.IGNORECASE)
_DATE = re.compile("date|creation|year", re.IGNORECASE)


def tagged_video(
    found: FoundFile, item: ExportItem, complete: bool, withheld: Withheld, dest: Path
) -> bytes | None:
    """Returns the sidecar, if the copy needs one. Raises UnreadableFile, or OSError for `dest`."""
    with reading_file():
        source = zips.local(found.path)
    with reading_file(), open_video(source) as video, open_container(source) as container:
        inside = properties.readable([video.xmp] if video.xmp else [])
        beside = properties.readable(map(read_sidecar, reversed(found.sidecars_ending("xmp"))))
        is_quicktime = container.format.name.startswith("mov")
        orientation = combined(video.orientation, ORIENTATION_OF_TURNS[item.turns % 4])
        stated, frame = read_video_metadata(found, video)[0], Frame(1, video.size)
    packet = properties.carried_over(inside, beside, complete, is_sidecar=True)
    properties.write_words(packet, item, (tag.name for tag in stated.names), withheld, is_new_caption=True)
    write_people(packet, [replace(tag, box=None) for tag in item.tags], frame, 0, lambda _region: False)
    properties.write_rating(packet, item.rating, stated.rating)
    if item.taken or item.date_corrected:
        write_date(packet, item)
    taken = item.taken if item.precision in (Precision.DAY, Precision.SECOND) else None
    if complete and (is_quicktime or not (item.turns or item.date_corrected)):
        shutil.copyfile(source, dest)
        edits = quicktime.Edits(withheld, orientation if item.turns else None, item.date_corrected, taken)
        if (not is_quicktime or quicktime.edit(dest, edits)) and not names_someone(dest, withheld):
            return packet.encoded()

    def keeps(name: str, text: str) -> bool:
        is_outdated = _REWRITTEN.search(name) or (item.date_corrected and _DATE.search(name))
        return complete and not is_outdated and not withheld.is_in(f"{name} / {text}")

    metadata = Metadata(taken, position=(stated.position or item.position) if complete else None)
    is_inside = copy_video(source, dest, metadata, packet.encoded(), item.turns, keeps)
    return None if is_inside else packet.encoded()
