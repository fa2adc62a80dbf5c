"""A decoded frame as a picture: upright, with square pixels, without combing and in sRGB."""

import struct

import av
import cv2
import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter

from famgui.media.orientation import oriented, swaps_sides
from famgui.media.thumbnails import smallest_halving
from famgui.media.tone import HLG, PQ, tone_mapped

WIDEST_PIXEL = 3  # a stated pixel shape beyond this, either way, is a fault in the file
UNSPECIFIED = 2  # as ITU-T H.273 numbers a colour matrix
LARGEST_SD_HEIGHT = 576

# The signs of a display matrix's upper left terms, and the EXIF orientation that does the same.
ORIENTATION_OF_MATRIX = {
    (1, 0, 0, 1): 1,
    (-1, 0, 0, 1): 2,
    (-1, 0, 0, -1): 3,
    (1, 0, 0, -1): 4,
    (0, 1, 1, 0): 5,
    (0, 1, -1, 0): 6,
    (0, -1, -1, 0): 7,
    (0, -1, 1, 0): 8,
}


class Display:
    """How the frames of one video are meant to be shown."""

    def __init__(self, stream: av.VideoStream, first: av.VideoFrame) -> None:
        self.orientation = _orientation(first)
        self.is_hdr, self.is_interlaced = first.color_trc in (PQ, HLG), bool(first.interlaced_frame)
        shape = float(stream.sample_aspect_ratio or 1)
        shape = shape if 1 / WIDEST_PIXEL <= shape <= WIDEST_PIXEL else 1
        self._unturned = max(1, round(first.width * shape)), first.height
        self.size = self._unturned[::-1] if swaps_sides(self.orientation) else self._unturned
        self._reformatter = VideoReformatter()

    def pixels(self, frame: av.VideoFrame, scale: float) -> np.ndarray:
        """(height, width, 3) bytes at that share of `size`."""
        width, height = (max(1, round(side * scale)) for side in self._unturned)
        is_untagged_hd = frame.colorspace == UNSPECIFIED and frame.height > LARGEST_SD_HEIGHT
        pixels: np.ndarray = self._reformatter.reformat(
            frame,
            width,
            frame.height if frame.interlaced_frame else height,
            "rgb24",
            src_colorspace=Colorspace.ITU709 if is_untagged_hd else None,
            interpolation="FAST_BILINEAR" if scale >= 0.5 else "AREA",
            threads=1,
        ).to_ndarray()
        if frame.interlaced_frame:  # its two fields show different moments, so keep one
            pixels = cv2.resize(pixels[::2], (width, height))
        if self.is_hdr:
            pixels = tone_mapped(pixels, frame.color_trc)
        return np.ascontiguousarray(oriented(pixels, self.orientation))


class DecodedFrame:
    """A `Picture` that is converted no larger than it is asked for."""

    def __init__(self, frame: av.VideoFrame, display: Display, time: float) -> None:
        self._frame, self._display = frame, display
        self.time, self.size = time, display.size
        self._halvings: list[np.ndarray] = []

    def pixels(self, longest_side: int) -> np.ndarray:
        """(height, width, 3) RGB bytes, which are shared between calls and must not be changed."""
        wanted = max(1, min(longest_side, max(self.size)))
        if not self._halvings or max(self._halvings[0].shape[:2]) < wanted:
            halvings = (max(self.size) // wanted).bit_length() - 1
            self._halvings = [self._display.pixels(self._frame, 0.5**halvings)]
        return self._halvings[0]

    def reduced(self, longest_side: float) -> np.ndarray:
        if not self._halvings:
            self.pixels(round(longest_side))
        return smallest_halving(self._halvings, longest_side)


def _orientation(frame: av.VideoFrame) -> int:
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
        return 1
    a, b, _u, c, d = struct.unpack_from("=5i", bytes(matrix))
    terms = (a, 0, 0, d) if abs(a) >= abs(b) else (0, b, c, 0)
    signs = tuple((term > 0) - (term < 0) for term in terms)
    return next((turn for known, turn in ORIENTATION_OF_MATRIX.items() if known == signs), 1)
