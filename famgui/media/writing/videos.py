"""Makes a tagged copy of a video. Its picture and sound are never encoded again."""

import shutil
from dataclasses import replace
from pathlib import Path

from famgui.domain.dates import Precision
from famgui.domain.exports import ExportItem
from famgui.domain.picture import Metadata
from famgui.domain.withheld import Withheld
from famgui.media.metadata import read_video_metadata
from famgui.media.pictures import reading_file
from famgui.media.regions import Frame
from famgui.media.text import read_sidecar
from famgui.media.video.container import open_container
from famgui.media.video.reader import open_video
from famgui.media.video.writer import copy_video
from famgui.media.walk import FoundFile
from famgui.media.writing import properties
from famgui.media.writing.dates import write_date
from famgui.media.writing.people import write_people


def tagged_video(
    found: FoundFile, item: ExportItem, complete: bool, withheld: Withheld, dest: Path
) -> bytes | None:
    """Returns the sidecar, if the copy needs one. Raises UnreadableFile, or OSError for `dest`."""
    source = Path(found.path)
    with reading_file(), open_video(source) as video, open_container(source) as container:
        inside = properties.readable([video.xmp] if video.xmp else [])
        beside = properties.readable(map(read_sidecar, reversed(found.sidecars_ending("xmp"))))
        texts = [text for part in (container, *container.streams) for text in part.metadata.values()]
        stated, frame = read_video_metadata(found, video)[0], Frame(1, video.size)
    packet = properties.carried_over(inside, beside, complete, is_sidecar=True)
    properties.write_words(packet, item, (tag.name for tag in stated.names), withheld, is_new_caption=True)
    write_people(packet, [replace(tag, box=None) for tag in item.tags], frame, 0, lambda _region: False)
    if item.taken or item.date_corrected:
        write_date(packet, item)
    if complete and not (item.turns or item.date_corrected or any(map(withheld.is_in, texts))):
        shutil.copyfile(source, dest)
        return packet.encoded()
    taken = item.taken if item.precision in (Precision.DAY, Precision.SECOND) else None
    position = stated.position if complete else None
    is_inside = copy_video(source, dest, Metadata(taken, position=position), packet.encoded(), item.turns)
    return None if is_inside else packet.encoded()
