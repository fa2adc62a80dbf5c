"""Decodes a HEIC photo's tiles with FFmpeg, shrinking each before its colours are converted.

That takes half of libheif's time. It covers what cameras write; `layout_of` tells which files those are.
"""

import struct
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import cv2
import numpy as np

from famgui.media import heif
from famgui.media.limits import MAX_PIXELS

if TYPE_CHECKING:
    import av  # door: takes a tenth of a second, which a library of JPEGs need not wait for

_ALPHA = (b"urn:mpeg:hevc:2015:auxid:1\0", b"urn:mpeg:mpegB:cicp:systems:auxiliary:alpha")
# The shares of red and blue in luma, by H.273's number for the matrix. 2 is unspecified.
_LUMA_SHARES = {1: (0.2126, 0.0722), 9: (0.2627, 0.0593)} | dict.fromkeys((2, 5, 6), (0.299, 0.114))
_FULL_RANGE = 2  # FFmpeg's number for it


class HevcTiles(NamedTuple):
    configuration: bytes  # the `hvcC` box, which all tiles share
    tiles: list[list[tuple[int, int]]]  # where the pieces of each start and end, row by row
    columns: int
    tile_size: tuple[int, int]
    size: tuple[int, int]  # what is shown of the tiles, from their top left corner
    encoding: tuple[int, bool] | None  # the matrix and whether the range is full, if the container says
    profile: bytes | None


def layout_of(data: bytes) -> HevcTiles | None:
    """None for transparency, grey, other codecs, crops and anything else that is better left to libheif."""
    try:
        return _layout(heif.items_of(data), data)
    except (LookupError, ValueError, ArithmeticError, struct.error):
        return None


def _layout(items: heif.Items, data: bytes) -> HevcTiles | None:
    is_grid = items.types[items.main].startswith(b"grid")
    tiles = items.references(b"dimg")[items.main] if is_grid else [items.main]
    rows, columns = (count + 1 for count in items.inline(items.main)[2:4]) if is_grid else (1, 1)
    main, tile = dict(items.main_properties), dict(items.properties(tiles[0]))
    colours = {body[:4]: body[4:] for kind, body in items.properties(tiles[0]) if kind == b"colr"}
    colours |= {body[:4]: body[4:] for kind, body in items.main_properties if kind == b"colr"}
    stated = struct.unpack_from(">4xHB", colours[b"nclx"]) if b"nclx" in colours else None
    profile = colours.get(b"prof") or colours.get(b"rICC")
    tile_width, tile_height = struct.unpack_from(">II", tile[b"ispe"], 4)
    width, height = heif.stored_size(data)
    maps = (item for item, subjects in items.references(b"auxl").items() if items.main in subjects)
    if (
        len(tiles) != rows * columns
        or not (
            0 <= columns * tile_width - width < tile_width and 0 <= rows * tile_height - height < tile_height
        )
        or len(tiles) * tile_width * tile_height > 2 * MAX_PIXELS
        or any(dict(items.properties(other))[b"hvcC"] != tile[b"hvcC"] for other in tiles)
        or not tile[b"hvcC"][16] & 3  # no colour planes
        or (stated and stated[0] not in _LUMA_SHARES)
        or not _starts_at_corner(main)
        or any(dict(items.properties(item))[b"auxC"][4:].startswith(_ALPHA) for item in maps)
    ):
        return None
    return HevcTiles(
        tile[b"hvcC"],
        [items.ranges(item) for item in tiles],
        columns,
        (tile_width, tile_height),
        (width, height),
        (stated[0], stated[1] >= 128) if stated else None,
        profile or None,
    )


def _starts_at_corner(properties: dict[bytes, bytes]) -> bool:
    """Whether a crop only trims the encoder's padding, on the right and below, before any turn."""
    if b"clap" not in properties:
        return True
    terms = np.array(struct.unpack(">IIIIiIiI", properties[b"clap"]))
    if not terms[1::2].all():
        return False
    size, shift = np.split(terms[::2] / terms[1::2], 2)
    corner = (struct.unpack_from(">II", properties[b"ispe"], 4) - size) / 2 + shift
    first = next(kind for kind in properties if kind in (b"clap", b"irot", b"imir"))
    return first == b"clap" and bool(np.all(np.abs(corner) < 1))


def is_whole(data: bytes, pieces: list[tuple[int, int]]) -> bool:
    """Whether the file holds these pieces, and not the zeros that a copy has yet to fill."""
    return not any(end > len(data) or data.endswith(bytes(16), start, end) for start, end in pieces)


def whole_tiles(data: bytes, layout: HevcTiles) -> list[int]:
    return [number for number, pieces in enumerate(layout.tiles) if is_whole(data, pieces)]


def decode(data: bytes, layout: HevcTiles, longest_side: int) -> np.ndarray:
    """8-bit RGB as stored, (height, width, 3), shrunk by a power of two that leaves it that long.

    Tiles that the file lacks are grey.
    """
    factor = 1
    while (
        max(layout.size) >= 2 * factor * longest_side
        and min(layout.size) >= 2 * factor
        and not any(side % (2 * factor) for side in layout.tile_size)
    ):
        factor *= 2
    width, height = (side // factor for side in layout.tile_size)
    pixels = np.full((layout.size[1] // factor, layout.size[0] // factor, 3), 128, np.uint8)
    numbers = whole_tiles(data, layout)
    packets = (b"".join(data[start:end] for start, end in layout.tiles[number]) for number in numbers)
    frames = _frames(layout.configuration, packets, is_shrunk=factor > 1)
    for number, frame in zip(numbers, frames, strict=True):
        row, column = divmod(number, layout.columns)
        area = pixels[row * height : (row + 1) * height, column * width : (column + 1) * width]
        planes = cv2.merge([_resized(plane, width, height) for plane in _planes(frame, layout.tile_size)])
        matrix = _to_rgb(*(layout.encoding or (frame.colorspace, frame.color_range == _FULL_RANGE)))
        area[:] = cv2.transform(planes, matrix)[: area.shape[0], : area.shape[1]]
    return pixels


def _frames(configuration: bytes, packets: Iterable[bytes], is_shrunk: bool) -> Iterator["av.VideoFrame"]:
    import av  # door: takes a tenth of a second, which a library of JPEGs need not wait for

    decoder = av.CodecContext.create("hevc", "r")
    decoder.extradata = configuration
    decoder.options = {"err_detect": "explode", "max_pixels": str(MAX_PIXELS)}
    if is_shrunk:  # a scan has a worker on every core, and shrinking hides what these filters would smooth
        decoder.thread_count = 1
        decoder.options["skip_loop_filter"] = "all"
    else:
        decoder.thread_type = "AUTO"
    for packet in packets:
        yield from decoder.decode(av.Packet(packet))
    yield from decoder.decode(None)


def _planes(frame: "av.VideoFrame", size: tuple[int, int]) -> Iterator[np.ndarray]:
    """Luma and the two chroma planes of the frame's top left `size`, in 8 bits."""
    if frame.width < size[0] or frame.height < size[1]:
        raise ValueError("a tile is smaller than stated")
    for plane, component in zip(frame.planes, frame.format.components, strict=True):
        rows = np.asarray(plane, np.uint8).reshape(plane.height, -1)
        height, width = -(-size[1] * plane.height // frame.height), -(-size[0] * plane.width // frame.width)
        if component.bits > 8:
            yield cv2.convertScaleAbs(
                rows.view(np.uint16)[:height, :width], alpha=2.0 ** (8 - component.bits)
            )
        else:
            yield rows[:height, :width]


def _resized(plane: np.ndarray, width: int, height: int) -> np.ndarray:
    if plane.shape == (height, width):
        return plane
    method = cv2.INTER_AREA if plane.shape[1] > width else cv2.INTER_LINEAR
    return cv2.resize(plane, (width, height), interpolation=method)


@cache
def _to_rgb(matrix: int, is_full_range: bool) -> np.ndarray:
    """(3, 4): takes luma, blue and red chroma and a one to red, green and blue."""
    if matrix == 0:  # the planes are green, blue and red, which FFmpeg hands over in that order
        return np.eye(4)[[2, 0, 1]]
    red, blue = _LUMA_SHARES.get(matrix, _LUMA_SHARES[2])
    luma = np.array([red, 1 - red - blue, blue])
    forward = np.array([luma, ((0, 0, 1) - luma) / (2 - 2 * blue), ((1, 0, 0) - luma) / (2 - 2 * red)])
    black, spans = (0, (255, 255, 255)) if is_full_range else (16, (219, 224, 224))
    backward = np.linalg.inv(forward) * 255 / spans
    return np.column_stack([backward, -backward @ (black, 128, 128)])
