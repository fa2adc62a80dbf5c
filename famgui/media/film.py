"""Makes an MP4 of still frames that fade into each other."""

import io
from collections.abc import Iterator, Sequence

import av
import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from famgui.media.video.bt709 import bt709_frame, state_bt709

RATE = 24
HELD, FADING = 12, 8  # frames of the video for each still
LAST_HELD = 2 * RATE


def captioned(frame: np.ndarray, caption: str) -> np.ndarray:
    """(side, side, 3) RGB bytes, in and out."""
    image, side = Image.fromarray(frame), len(frame)
    pen = ImageDraw.Draw(image, "RGBA")
    font, foot = ImageFont.load_default(side // 20), (side / 2, side * 0.93)
    left, top, right, bottom = pen.textbbox(foot, caption, font, anchor="mm")
    pad = side // 50
    pen.rounded_rectangle((left - 2 * pad, top - pad, right + 2 * pad, bottom + pad), 2 * pad, (0, 0, 0, 140))
    pen.text(foot, caption, "white", font, anchor="mm")
    return np.asarray(image)


def film(stills: Sequence[np.ndarray]) -> bytes:
    """From (height, width, 3) RGB bytes, all of one even size."""
    file = io.BytesIO()
    with av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("libx264", RATE, options={"preset": "veryfast", "crf": "21"})
        stream.height, stream.width = stills[0].shape[:2]
        state_bt709(stream)
        for still, following in zip(stills, [*stills[1:], None], strict=True):
            for pixels in _held_and_faded(still, following):
                container.mux(stream.encode(bt709_frame(pixels, stream)))
        container.mux(stream.encode())
    return file.getvalue()


def _held_and_faded(still: np.ndarray, following: np.ndarray | None) -> Iterator[np.ndarray]:
    yield from [still] * (LAST_HELD if following is None else HELD)
    if following is not None:
        for share in np.linspace(0, 1, FADING + 2)[1:-1]:
            yield cv2.addWeighted(still, 1 - share, following, share, 0)
