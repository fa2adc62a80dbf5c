"""A first look at a picture from the start of its file, so that the timeline shows before any is decoded."""

import io
import struct
from typing import NamedTuple

import numpy as np
import simplejpeg
from PIL import Image

from famgui.domain.errors import UnreadableFile
from famgui.domain.picture import Metadata
from famgui.media import heif, jpeg, thumbnails, zips
from famgui.media.embedded import EXIV2_ERRORS, Embedded
from famgui.media.metadata import gather
from famgui.media.orientation import oriented
from famgui.media.regions import Frame
from famgui.media.walk import FoundFile

HEAD_BYTES = (96_000, 1_000_000)  # the second for JPEGs with a depth map or a large preview in front


class Glance(NamedTuple):
    metadata: Metadata
    size: tuple[int, int]  # upright
    orientation: int
    thumbnail: bytes | None  # an upright JPEG, about 160 pixels long


def glance(found: FoundFile) -> Glance | None:
    """None where only the whole file can tell: for RAW, TIFF, videos and damaged files."""
    if found.is_raw or found.is_video or found.is_placeholder:
        return None
    try:
        with zips.opened(found.path) as file:
            head = file.read(HEAD_BYTES[0])
            try:
                return _glance(found, head)
            except UnreadableFile:
                return _glance(found, head + file.read(HEAD_BYTES[1]))
    except (OSError, UnreadableFile, LookupError, ArithmeticError, struct.error, *EXIV2_ERRORS):
        return None


def _glance(found: FoundFile, head: bytes) -> Glance:
    embedded = Embedded(head)
    if embedded.jpeg_header:
        frame = Frame.of_stored(embedded.orientation or 1, embedded.jpeg_header.size())
    elif heif.is_heif(head):
        frame = Frame.of_stored(heif.container_orientation(head) or 1, heif.stored_size(head))
    else:
        size = Image.open(io.BytesIO(head), formats=("PNG", "GIF", "BMP")).size
        frame = Frame.of_stored(embedded.orientation or 1, size)
    if not all(frame.upright_size):
        raise jpeg.cut_short()
    metadata, _warnings = gather(found, embedded, frame)
    return Glance(metadata, frame.upright_size, frame.orientation, _upright(embedded.thumbnail, frame))


def _upright(thumbnail: bytes, frame: Frame) -> bytes | None:
    """Without the bars that pad it to 160 by 120. None if an editor has cropped the photo since."""
    try:
        height, width = simplejpeg.decode_jpeg_header(thumbnail)[:2]
        shape = frame.stored_size[0] / frame.stored_size[1]
        kept_width, kept_height = min(width, round(height * shape)), min(height, round(width / shape))
        if max(width, height) > 2 * thumbnails.THUMBNAIL_SIZE or not kept_width * kept_height:
            return None
        is_padded = width - kept_width > 2 or height - kept_height > 2
        if not is_padded and frame.orientation == 1:
            return thumbnail
        pixels = simplejpeg.decode_jpeg(thumbnail)
    except ValueError:
        return None
    left, top = (width - kept_width) // 2, (height - kept_height) // 2
    if is_padded and (pixels[: max(1, top // 2)] if top else pixels[:, : max(1, left // 2)]).mean() > 24:
        return None
    picture = np.ascontiguousarray(pixels[top : top + kept_height, left : left + kept_width])
    return thumbnails.encoded(oriented(picture, frame.orientation))
