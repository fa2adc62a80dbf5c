"""One decoder for each family of formats. A file's content chooses among them, not its name.

A door: the library for a rarer format is imported when the first such file is met.
"""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

import numpy as np
import simplejpeg
import xxhash
from PIL import Image, ImageFile, TiffImagePlugin, UnidentifiedImageError

from famgui.domain.errors import UnreadableFile
from famgui.i18n import _
from famgui.media import heif, hevc, jpeg, jxl
from famgui.media.colour import coded_to_srgb, rgb_to_srgb, to_srgb
from famgui.media.embedded import Embedded
from famgui.media.limits import MAX_PIXELS
from famgui.media.orientation import oriented, swaps_sides
from famgui.media.thumbnails import smallest_halving
from famgui.media.walk import RAW_SUFFIXES, suffix_of

if TYPE_CHECKING:
    import rawpy

Image.MAX_IMAGE_PIXELS = None  # MAX_PIXELS is checked instead; Pillow's own limit refuses 200 MP photos
warnings.filterwarnings("ignore", module=r"PIL\.")  # about damaged metadata, which is reported by file

PILLOW_FORMATS = ("PNG", "WEBP", "TIFF", "GIF", "BMP")
RAW_TIFF_TAGS = frozenset({330, 50706, 50752})  # SubIFDs, DNGVersion, CR2Slice
FULL_PREVIEW = 0.9  # of the sensor's width: from there on, the camera's own rendering is the photo
SAME_SHAPE = 0.02  # a sensor's masked margins change its aspect by less than this
_ORIENTATION_OF_FLIP = {0: 1, 1: 2, 2: 4, 3: 3, 4: 5, 5: 8, 6: 6, 7: 7}  # LibRaw's numbers
_ORIENTATION_TAG = 0x0112
_AVERAGEABLE = ("RGB", "RGBA", "L", "LA", "CMYK")
_SHOWN_IN_PART = ("PNG", "GIF", "BMP", "TIFF")  # when they are cut short
LAST_ZEROS = 2  # the most zero bytes that a whole JPEG's compressed data may end in
LEAST_SHOWN = 1000  # bytes of a picture that is cut short: fewer would show nothing
DIGEST_ROWS = 256  # at a time, so that a large scan is not held twice


class Decoder(Protocol):
    size: tuple[int, int]  # of the pixels as `decode` lays them out
    orientation: int | None  # from the stored picture to the upright one
    is_upright: bool  # whether `decode` has applied it

    @property
    def is_cut_short(self) -> bool:
        """Whether the file ends before its picture does, so that `decode` gives only a part."""

    def decode(self, longest_side: int) -> np.ndarray:
        """(height, width, 3) sRGB bytes, at least that long if the picture is."""

    def digest(self) -> bytes: ...


def choose_decoder(data: bytes, name: str, embedded: Embedded) -> Decoder:
    if jpeg.is_jpeg(data):
        return JpegDecoder(data, embedded.orientation)
    if heif.is_heif(data) and data[8:12] != b"crx ":  # Canon's CR3 uses the same container
        return _heif_decoder(data)
    if jxl.is_jxl(data):
        return JxlDecoder(data)
    named_raw = suffix_of(name) in RAW_SUFFIXES
    try:
        image = Image.open(io.BytesIO(data), formats=PILLOW_FORMATS)
    except UnidentifiedImageError:
        return RawDecoder(data, named_raw)
    if isinstance(image, TiffImagePlugin.TiffImageFile):  # most RAW files are TIFFs with a small first page
        looks_raw = data[8:10] == b"CR" or not RAW_TIFF_TAGS.isdisjoint(image.tag_v2)
        if looks_raw and named_raw:
            return RawDecoder(data, named_raw)
        if looks_raw or named_raw:
            with suppress(UnreadableFile):
                return RawDecoder(data, named_raw)
    return PillowDecoder(image, embedded.orientation)


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        reason = _("The picture has {width} × {height} pixels, and the limit is {limit} megapixels")
        raise UnreadableFile(reason.format(width=width, height=height, limit=MAX_PIXELS // 1_000_000))
    if not width or not height:
        raise UnreadableFile(_("The file is damaged: its picture has no size"))


@contextmanager
def refusing_damage() -> Iterator[None]:
    """Decoders fail on damaged files with exceptions of nearly every type."""
    try:
        yield
    except UnreadableFile:
        raise
    except MemoryError as error:
        raise UnreadableFile(_("There is not enough memory for this picture")) from error
    except Exception as error:
        reason = _("The file is damaged or cut short ({detail})")
        raise UnreadableFile(reason.format(detail=" ".join(str(error).split())[:200])) from error


class JpegDecoder:
    is_upright = False

    def __init__(self, data: bytes, orientation: int | None) -> None:
        self._data, self._header = data, jpeg.read_header(data)
        self.size, self.orientation = self._header.size(), orientation
        self._end = jpeg.picture_end(data, self._header)
        self._has_marker = bool(self._end) and data.endswith(jpeg.END, 0, self._end)
        # Some phones omit the end marker. Zeros in its place pad the file, or are yet to be filled by a copy.
        stop = self._end or len(data.rstrip(b"\0")) + LAST_ZEROS
        self._with_end_marker = data if self._has_marker else data[:stop] + jpeg.END
        if len(self._with_end_marker) < self._header.end + LEAST_SHOWN and self.is_cut_short:
            raise jpeg.cut_short()

    @cached_property
    def is_cut_short(self) -> bool:
        if self._has_marker:
            return False
        check_size(*self.size)
        try:
            simplejpeg.decode_jpeg(self._with_end_marker, "GRAY", min_width=1, min_height=1)
        except ValueError as error:
            return "premature end" in str(error).lower()
        return False

    def decode(self, longest_side: int) -> np.ndarray:
        """Rows that the file lacks are grey."""
        scale = next((scale for scale in (8, 4, 2) if max(self.size) >= scale * longest_side), 1)
        width, height = (math.ceil(side / scale) for side in self.size)
        profile = self._header.colour_profile()
        with suppress(ValueError):  # Pillow forgives the small faults that simplejpeg stops at
            if simplejpeg.decode_jpeg_header(self._with_end_marker)[2] in ("YCbCr", "RGB"):
                pixels = simplejpeg.decode_jpeg(
                    self._with_end_marker, min_width=width, min_height=height, fastdct=scale > 1
                )
                return rgb_to_srgb(pixels, profile)
        # Without the metadata, which Pillow would parse and might trip over.
        tables = (
            part for part in self._header.segments if part.marker not in (jpeg.APP1, jpeg.APP2, jpeg.APP13)
        )
        bare = jpeg.joined(tables) + self._with_end_marker[self._header.end :]
        image = Image.open(io.BytesIO(bare), formats=["JPEG"])
        image.draft(None, (max(1, self.size[0] // scale), max(1, self.size[1] // scale)))
        return to_srgb(image, profile)

    def digest(self) -> bytes:
        digest = xxhash.xxh3_128(memoryview(self._data)[self._header.end : self._end])
        digest.update(repr(self.size).encode())
        digest.update(b"".join(self._header.payloads(jpeg.QUANTISATION, b"")))
        return digest.digest()


class PillowDecoder:
    """Has to decode at full size, so it shrinks the picture before it copies or converts it."""

    def __init__(self, image: ImageFile.ImageFile, stated: int | None = None) -> None:
        check_size(*image.size)
        self._image = image
        if image.format != "PNG":  # which Pillow would decode in its search for EXIF
            stated = image.getexif().get(_ORIENTATION_TAG)  # for AVIF, this is the container's turn
        self.orientation = stated if isinstance(stated, int) and 1 <= stated <= 8 else None
        # Pillow itself turns a TIFF upright, and states its size accordingly.
        self.is_upright = image.format == "TIFF"
        self.size = image.size
        self._is_partial = False

    @property
    def is_cut_short(self) -> bool:
        self._loaded()
        return self._is_partial

    def _loaded(self) -> Image.Image:
        """Pillow's switch for forgiving a short file is global, and would hide all other damage too."""
        try:
            self._image.load()
        except OSError as error:
            if "truncated" not in str(error).lower() or self._image.format not in _SHOWN_IN_PART:
                raise
            self._image.tile, self._is_partial = [], True  # keeps the rows that were read
            if not self._image.getbbox(alpha_only=False):
                raise jpeg.cut_short() from error
        return self._image

    def decode(self, longest_side: int) -> np.ndarray:
        image, profile = self._loaded(), self._image.info.get("icc_profile")
        factor = min(max(self.size) // longest_side, *self.size)
        if factor > 1 and image.mode in _AVERAGEABLE and "transparency" not in image.info:
            image = image.reduce(factor)
        return _shrunk(to_srgb(image, profile), longest_side)

    def digest(self) -> bytes:
        self._loaded()
        digest, (width, height) = xxhash.xxh3_128(repr(self.size).encode()), self._image.size
        for top in range(0, height, DIGEST_ROWS):
            strip = self._image.crop((0, top, width, min(height, top + DIGEST_ROWS)))
            digest.update((strip.convert("RGBA") if strip.palette else strip).tobytes())
        return digest.digest()


class AvifDecoder(PillowDecoder):
    def __init__(self, data: bytes) -> None:
        super().__init__(Image.open(io.BytesIO(data), formats=["AVIF"]))
        self._data = data

    def decode(self, longest_side: int) -> np.ndarray:
        return coded_to_srgb(super().decode(longest_side), heif.coded_colours(self._data))


def _heif_decoder(data: bytes) -> Decoder:
    if b"avif" in data[8 : int.from_bytes(data[:4])]:
        return AvifDecoder(data)
    layout = hevc.layout_of(data)
    if layout and hevc.whole_tiles(data, layout):
        return HevcDecoder(data, layout)
    if not hevc.is_whole(data, heif.coded_ranges(data)):
        raise jpeg.cut_short()
    return HeifDecoder(data)


class HevcDecoder:
    """For the HEIC files that cameras write."""

    is_upright = False

    def __init__(self, data: bytes, layout: hevc.HevcTiles) -> None:
        self._data, self._layout = data, layout
        self.size, self.orientation = layout.size, heif.container_orientation(data)
        self.is_cut_short = len(hevc.whole_tiles(data, layout)) < len(layout.tiles)

    def decode(self, longest_side: int) -> np.ndarray:
        pixels = hevc.decode(self._data, self._layout, longest_side)
        pixels = rgb_to_srgb(_shrunk(pixels, longest_side), self._layout.profile)
        return coded_to_srgb(pixels, heif.coded_colours(self._data))

    def digest(self) -> bytes:
        return _digest_of_tiles(self._data)


class HeifDecoder:
    """For any other HEIF file. Has to decode at full size, and converts colours after shrinking."""

    is_upright, is_cut_short = True, False

    def __init__(self, data: bytes) -> None:
        import pillow_heif  # loads a video encoder too, which most libraries need not wait for

        self._data, self._file = data, pillow_heif.open_heif(io.BytesIO(data))
        self.size, self.orientation = self._file.size, heif.container_orientation(data)

    def decode(self, longest_side: int) -> np.ndarray:
        profile = self._file.info.get("icc_profile")
        if self._file.mode != "RGB":
            pixels = _shrunk(to_srgb(self._file.to_pillow(), profile), longest_side)
        else:
            pixels = rgb_to_srgb(_shrunk(np.asarray(self._file)[:, : self.size[0]], longest_side), profile)
        return coded_to_srgb(pixels, heif.coded_colours(self._data))

    def digest(self) -> bytes:
        if heif.coded_ranges(self._data):
            return _digest_of_tiles(self._data)
        return xxhash.xxh3_128_digest(np.ascontiguousarray(self.decode(max(self.size))).data)


def _digest_of_tiles(data: bytes) -> bytes:
    """Of the compressed tiles, so that a known photo is recognised without the slow decoding."""
    digest = xxhash.xxh3_128()
    for start, end in heif.coded_ranges(data):
        digest.update(memoryview(data)[start:end])
    return digest.digest()


class JxlDecoder:
    """Has to decode at full size, but recognises a known photo without doing so."""

    is_upright, is_cut_short = True, False

    def __init__(self, data: bytes) -> None:
        self._data = data
        size, self._turn = jxl.read_header(jxl.codestream(data))
        self.size = size[::-1] if swaps_sides(self._turn) else size
        self.orientation: int | None = self._turn

    def decode(self, longest_side: int) -> np.ndarray:
        import pillow_jxl  # noqa: F401  (adds the format to Pillow)

        pixels = PillowDecoder(Image.open(io.BytesIO(self._data), formats=["JXL"])).decode(longest_side)
        # The plugin turns any picture upright, except one that it has rebuilt as a JPEG.
        return oriented(pixels, self._turn) if jxl.holds_jpeg(self._data) else pixels

    def digest(self) -> bytes:
        return xxhash.xxh3_128_digest(jxl.codestream(self._data))


class RawDecoder:
    """Uses the camera's own preview where it is large enough: developing takes ten times as long."""

    is_upright, is_cut_short = False, False

    def __init__(self, data: bytes, named_raw: bool) -> None:
        self._data = data
        with self._opened(named_raw) as raw:
            sizes = raw.sizes
            self._preview = _preview_of(raw)
        self.size = (sizes.width, sizes.height)
        self.orientation = _ORIENTATION_OF_FLIP.get(sizes.flip)
        if self._preview:
            width, height = self._preview.size
            if abs(width * sizes.height / (height * sizes.width) - 1) > SAME_SHAPE and width < height:
                self._preview = None  # already turned, so it does not show the stored frame
            elif width >= FULL_PREVIEW * sizes.width:
                self.size = self._preview.size
            elif abs(width * sizes.height / (height * sizes.width) - 1) > SAME_SHAPE:
                self._preview = None  # cropped or padded, so boxes in it would not fit the whole

    @contextmanager
    def _opened(self, named_raw: bool = True) -> Iterator["rawpy.RawPy"]:
        import rawpy

        try:
            with rawpy.imread(io.BytesIO(self._data)) as raw:
                yield raw
        except rawpy.LibRawError as error:
            if named_raw:
                raise UnreadableFile(
                    _("The RAW file is cut short, damaged or from an unknown camera")
                ) from error
            raise UnreadableFile(_("The file is not a picture in a known format, or is damaged")) from error

    def decode(self, longest_side: int) -> np.ndarray:
        if self._preview and max(self._preview.size) >= min(longest_side, max(self.size)):
            return self._preview.decode(longest_side)
        with self._opened() as raw:
            half = max(self.size) >= 2 * longest_side
            return _shrunk(raw.postprocess(half_size=half, use_camera_wb=True, user_flip=0), longest_side)

    def digest(self) -> bytes:
        if self._preview:  # kept apart from a JPEG that was extracted from this file
            return xxhash.xxh3_128_digest(b"raw" + self._preview.digest())
        with self._opened() as raw:
            return xxhash.xxh3_128_digest(np.ascontiguousarray(raw.raw_image).data)


def _preview_of(raw: "rawpy.RawPy") -> JpegDecoder | None:
    import rawpy

    with suppress(rawpy.LibRawNonFatalError, rawpy.LibRawIOError, UnreadableFile):
        preview = raw.extract_thumb()
        if preview.format == rawpy.ThumbFormat.JPEG:
            decoder = JpegDecoder(bytes(preview.data), None)
            check_size(*decoder.size)
            return decoder
    return None


def _shrunk(pixels: np.ndarray, longest_side: int) -> np.ndarray:
    return smallest_halving([pixels], longest_side)
