"""The colours of the videos that famgui makes. A player guesses those that a video does not state."""

import av
import numpy as np

BT709 = 1  # as ITU-T H.273 numbers its matrix, primaries and transfer
LIMITED_RANGE = 1  # as FFmpeg numbers it


def state_bt709(stream: av.VideoStream) -> None:
    context = stream.codec_context
    context.pix_fmt, context.color_range = "yuv420p", LIMITED_RANGE
    context.colorspace = context.color_primaries = context.color_trc = BT709


def bt709_frame(pixels: np.ndarray, stream: av.VideoStream) -> av.VideoFrame:
    """From (height, width, 3) RGB bytes, at the stream's size."""
    frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), "rgb24")
    return frame.reformat(
        stream.width, stream.height, "yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG"
    )
