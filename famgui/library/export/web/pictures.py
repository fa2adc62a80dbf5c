"""The files of one photo in a web album. They are made from pixels alone, so they carry no metadata."""

import base64
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from famgui.domain.box import Box
from famgui.domain.exports import ExportItem
from famgui.library.export.jobs import Output
from famgui.library.export.manifest import WEB_PHOTOS
from famgui.media import thumbnails
from famgui.media.pictures import open_picture, read_file, reading_file
from famgui.media.rendering import Decoded, rendered
from famgui.media.video.browser import browser_video
from famgui.media.video.reader import open_video

SMALL_SIDE = 640
PORTRAIT_SIDE = 320
POSTER_MOMENTS = (0.1, 0.3, 0.5)  # of a video's length; the first frame is often black
TOP = "album"  # holds all but the page, so that what to open is plain to see
LARGE, SMALL, EXTRA, FACES = ((TOP, name) for name in (WEB_PHOTOS, "small", "extra", "faces"))
# Plain base64 spells short names by chance, which would alarm anyone who searches the album for a hidden one.
_NO_VOWELS = bytes.maketrans(b"AEIOUYaeiouy", b"!#$%&()*,-:;")


def write_pictures(item: ExportItem, side: int, faces: Mapping[int, Box], scratch: Path) -> list[Output]:
    """The photo or video, its small picture, its script or poster, and then a portrait for each face."""
    pixels = shown_pixels(item, side)
    large, number = thumbnails.encoded(pixels), str(item.photo)

    def output(folders: tuple[str, ...], stem: str, suffix: str, data: bytes) -> Output:
        file = scratch / (f"{folders[-1]}-{stem}" if folders == FACES else folders[-1])
        file.write_bytes(data)
        return Output(folders, stem, {suffix: file})

    if item.is_video:
        browser_video(item.source, scratch / "video", side, item.turns)
        main = Output(LARGE, item.relative.stem, {".mp4": scratch / "video"})
        extra = output(EXTRA, number, ".jpg", large)
    else:
        main = output(LARGE, item.relative.stem, ".jpg", large)
        # A page opened from a disk may neither read nor download the files beside it, but it may run scripts.
        text = base64.b64encode(large).translate(_NO_VOWELS)
        extra = output(EXTRA, number, ".js", b'savePhoto(%d, "%s");' % (item.photo, text))
    small = output(SMALL, number, ".jpg", thumbnails.encoded(thumbnails.fitted(pixels, SMALL_SIDE)))
    pets, portraits = {tag.person for tag in item.tags if tag.kind.is_animal}, []
    for person, box in faces.items():
        portrait = thumbnails.portrait(pixels, box, PORTRAIT_SIDE, person in pets)
        portraits.append(output(FACES, f"{number}-{person}", ".jpg", portrait))
    return [main, small, extra, *portraits]


def shown_pixels(item: ExportItem, side: int) -> np.ndarray:
    with reading_file():
        if item.is_video:
            with open_video(item.source) as video:
                frames = [video.frame_at(video.seconds * moment).pixels(side) for moment in POSTER_MOMENTS]
            poster = max(frames, key=lambda frame: float(frame[::8, ::8].std()))
            return rendered(Decoded(poster), side, item.turns)
        picture = open_picture(read_file(item.source), item.source.name)
        return rendered(picture, side, item.turns, item.corners, item.edit)
