"""Makes the bytes of a tagged copy. The picture is encoded again only where there is no other way."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import simplejpeg

from famgui.domain.box import ORIENTATION_OF_TURNS
from famgui.domain.dates import Precision
from famgui.domain.errors import UnreadableFile
from famgui.domain.exports import ExportItem, ExportOptions
from famgui.domain.withheld import Withheld
from famgui.i18n import _
from famgui.media import heif, jpeg, jxl, png, tiff
from famgui.media.decoders import RawDecoder, refusing_damage
from famgui.media.embedded import Embedded
from famgui.media.metadata import gather
from famgui.media.orientation import combined
from famgui.media.parts import is_webp
from famgui.media.pictures import open_picture, read_file
from famgui.media.positions import exif_position, xmp_coordinate
from famgui.media.regions import Frame
from famgui.media.rendering import rendered
from famgui.media.text import read_sidecar
from famgui.media.walk import FoundFile, suffix_of
from famgui.media.writing import chunks, exif, in_place, properties
from famgui.media.writing import heif as heif_writer
from famgui.media.writing import jpeg as jpeg_writer
from famgui.media.writing.changes import Changes
from famgui.media.writing.dates import write_date
from famgui.media.writing.people import write_people

QUALITY = 90
_TYPED_KEYS = ("Exif.Image.ImageDescription", "Exif.Image.Artist", "Exif.Image.Copyright")


class TaggedCopy(NamedTuple):
    data: bytes
    suffix: str  # with its dot
    sidecar: bytes | None = None  # for a format that cannot hold the tags


def tagged_copy(found: FoundFile, item: ExportItem, options: ExportOptions, withheld: Withheld) -> TaggedCopy:
    """Raises UnreadableFile or OSError."""
    original = _Original(found, item, options, withheld.adding(item.left_out))
    with refusing_damage():
        return (None if original.must_convert else original.same_pixels()) or original.converted()


class _Original:
    def __init__(
        self, found: FoundFile, item: ExportItem, options: ExportOptions, withheld: Withheld
    ) -> None:
        self._item, self._options, self._withheld = item, options, withheld
        self._data, self._suffix = read_file(found.path), Path(found.path).suffix
        self._picture = open_picture(self._data, found.path)
        self._embedded = self._picture.embedded
        self._frame = Frame(self._picture.orientation or 1, self._picture.size)
        self._is_raw = isinstance(self._picture.decoder, RawDecoder)
        self._is_dng = suffix_of(found.path) == "dng"
        self._stated = gather(found, self._embedded, self._frame)[0]
        self._inside = properties.readable(self._embedded.xmp_packets())
        self._beside = properties.readable(map(read_sidecar, reversed(found.sidecars_ending("xmp"))))

    @property
    def must_convert(self) -> bool:
        """A RAW file cannot be developed without its maker notes, and those hold serial numbers."""
        options = self._options
        is_shown_everywhere = jpeg.is_jpeg(self._data) or self._data.startswith((png.SIGNATURE, b"GIF8"))
        return (
            self._item.differs_from_file
            or bool(options.size and max(self._picture.size) > options.size)
            or (options.jpeg and not is_shown_everywhere)
            or (self._is_raw and not options.complete)
        )

    def same_pixels(self) -> TaggedCopy | None:
        """None where the format leaves no way to do what is asked."""
        data, turns, complete = self._data, self._item.turns, self._options.complete
        changes = self._changes(self._frame, turns)
        if jpeg.is_jpeg(data):
            data = jpeg_writer.rewritten(data, changes)
        elif data.startswith(png.SIGNATURE):
            data = chunks.png_rewritten(data, changes)
        elif is_webp(data):
            data = chunks.webp_rewritten(data, changes, self._frame.stored_size)
        elif jxl.is_jxl(data) and not (turns or complete):
            data = chunks.jxl_rewritten(data, changes)
        elif (
            tiff.is_tiff(data) and (self._is_dng or not self._is_raw) and (complete or exif.can_rebuild(data))
        ):
            data = exif.edited_file(in_place.without_names(data, changes) if complete else data, changes)
        elif heif.is_heif(data) and not self._is_raw and heif_writer.can_rewrite(data, changes):
            data = heif_writer.rewritten(data, changes, turns)
        elif turns and not self._is_raw:
            return None
        else:
            return self._with_sidecar()
        return TaggedCopy(data, self._suffix)

    def _with_sidecar(self) -> TaggedCopy | None:
        data, changes = self._data, self._changes(self._frame, self._item.turns, is_sidecar=True)
        if data.startswith(b"GIF8"):
            data = chunks.gif_rewritten(data, changes)
        elif changes.complete:
            data = in_place.with_exif_edited(in_place.without_names(data, changes), changes)
            if self._withheld and any(self._withheld.is_in(Embedded(data).text(key)) for key in _TYPED_KEYS):
                raise UnreadableFile(_("It names a hidden person in a way that cannot be removed"))
        elif data.startswith(b"BM"):
            data = chunks.bmp_trimmed(data)
        else:
            return None
        return TaggedCopy(data, self._suffix, changes.xmp.encoded())

    def converted(self) -> TaggedCopy:
        """A JPEG whose pixels are upright and in sRGB."""
        item, side = self._item, self._options.size or max(*self._picture.size, *self._item.size)
        pixels = rendered(self._picture, side, item.turns, item.corners, item.edit)
        bare = simplejpeg.encode_jpeg(np.ascontiguousarray(pixels), QUALITY, colorsubsampling="420")
        if block := exif.harmless_block(in_place.first_exif(self._data)):
            segment = jpeg.Segment(jpeg.APP1, jpeg.EXIF + b"\0" + block[: jpeg.MAX_PAYLOAD - 6])
            bare = jpeg.START + segment.encoded() + bare[len(jpeg.START) :]
        changes = self._changes(Frame(1, (pixels.shape[1], pixels.shape[0])), 0, is_converted=True)
        suffix = self._suffix if self._suffix.lower() in (".jpg", ".jpeg") else ".jpg"
        return TaggedCopy(jpeg_writer.rewritten(bare, changes), suffix)

    def _changes(
        self, frame: Frame, turns: int, is_sidecar: bool = False, is_converted: bool = False
    ) -> Changes:
        item, stated, complete = self._item, self._stated, self._options.complete
        # XMP can hold previews and depth maps of the whole picture, so an edited copy never takes all of it.
        takes_all, is_cropped = complete and not item.differs_from_file, item.edit.crops or bool(item.corners)
        packet = properties.carried_over(self._inside, self._beside, takes_all, is_sidecar, is_cropped)
        item = replace(item, caption=self._withheld.allowed(item.caption))
        is_new_caption = item.caption != stated.caption
        former = (tag.name for tag in stated.names)
        keywords = properties.write_words(packet, item, former, self._withheld, is_new_caption)
        has_moved = is_converted and (self._frame.orientation != 1 or bool(item.turns) or is_cropped)
        write_people(
            packet, item.tags, frame, turns, lambda old: not has_moved and properties.is_named_thing(old)
        )

        is_new_date = self._is_new_date() or (
            is_converted and bool(item.taken) and not self._has_plain_exif()
        )
        if is_new_date:
            write_date(packet, item)
        is_new_rating = properties.write_rating(packet, item.rating, stated.rating)
        position = (stated.position or item.position) if complete and not item.corners else None
        if position and not is_converted and exif_position(self._embedded):
            position = None
        if position:
            packet.set_text("exif:GPSLatitude", xmp_coordinate(position[0], "NS"))
            packet.set_text("exif:GPSLongitude", xmp_coordinate(position[1], "EW"))
        orientation = combined(frame.orientation, ORIENTATION_OF_TURNS[turns]) if turns else None
        if orientation and (is_sidecar or packet["tiff:Orientation"].text):
            packet.set_text("tiff:Orientation", str(orientation))
        elif is_converted:
            packet.drop("tiff:Orientation")
        return Changes(
            xmp=packet,
            complete=complete,
            withheld=self._withheld,
            keywords=keywords,
            caption=item.caption,
            is_new_caption=is_new_caption,
            taken=item.taken,
            precision=item.precision,
            is_new_date=is_new_date,
            is_new_rating=is_new_rating,
            orientation=orientation,
            position=position,
            iptc_encoding=self._embedded.encoding("Iptc.Application2.Caption"),
        )

    def _is_new_date(self) -> bool:
        """Also a date from a sidecar or a file's name, which other programs rank below the camera's."""
        taken = self._item.taken
        if not taken:
            return self._item.date_corrected
        is_exact = self._item.precision is Precision.SECOND
        return not is_exact or self._embedded.text("Exif.Photo.DateTimeOriginal") != exif.date_text(taken)

    def _has_plain_exif(self) -> bool:
        return jpeg.is_jpeg(self._data) or (heif.is_heif(self._data) and not self._is_raw)
