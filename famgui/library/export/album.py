"""A web album that needs no server: its pictures, and the folder that it ends up in."""

import os
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

import numpy as np

from famgui.domain.errors import FamguiError, UnreadableFile
from famgui.domain.exports import ExportItem, ExportProgress, ExportReport
from famgui.i18n import _
from famgui.library.export.album_pages import FILES, FIRST_PAGE, Shown, best_faces, write_pages
from famgui.library.export.destination import Destination, move_new, numbered, safe_name
from famgui.media import thumbnails
from famgui.media.pictures import open_picture, read_file, reading_file

LARGE_SIDE = 1920  # fills a television, and a 12 MP photo reaches it when decoded at half size
SMALL_SIDE = 640
PORTRAIT_SIDE = 320
MOST_THREADS = 4  # each holds a decoded picture


def write_album(
    items: Sequence[ExportItem], dest: Path, title: str
) -> Generator[ExportProgress | ExportReport, None, None]:
    """Goes into `dest` if that is new or empty, and otherwise into a new folder there."""
    title = title or _("Family album")
    destination = Destination(dest)
    ordered = sorted(items, key=lambda item: item.taken or datetime.max)
    shown, skipped = [], []
    threads = min(MOST_THREADS, os.cpu_count() or 1)
    with destination.unfinished() as album, ThreadPoolExecutor(threads) as pool:
        (album / FILES).mkdir(parents=True)
        pending: deque[Future[Shown]] = deque()
        for done, item in enumerate(ordered, 1):
            for ahead in range(done + len(pending), min(done + threads, len(ordered)) + 1):
                pending.append(pool.submit(_write_pictures, ordered[ahead - 1], ahead, album / FILES))
            try:
                shown.append(pending.popleft().result())
            except UnreadableFile as error:
                skipped.append((item.source, str(error)))
            yield ExportProgress(done, len(ordered))
        if skipped and not shown:
            raise FamguiError(_("None of the photos could be read: {reason}").format(reason=skipped[0][1]))
        portraits = {}
        for number, (label, (photo, box)) in enumerate(best_faces(shown).items(), 1):
            pixels = _pixels(album / FILES / photo.large, 0)
            portraits[label] = f"face-{number}.jpg"
            (album / FILES / portraits[label]).write_bytes(thumbnails.portrait(pixels, box, PORTRAIT_SIDE))
        write_pages(album, title, shown, portraits)
        folder = _publish(album, dest, title)
    yield ExportReport(len(shown), tuple(skipped), folder / FIRST_PAGE)


def _pixels(path: Path, turns: int) -> np.ndarray:
    with reading_file():
        picture = open_picture(read_file(path), path.name)
    return thumbnails.turned(thumbnails.fitted(picture.pixels(LARGE_SIDE), LARGE_SIDE), turns)


def _write_pictures(item: ExportItem, number: int, folder: Path) -> Shown:
    """They are encoded anew from pixels alone, so they carry no location or other metadata."""
    pixels = _pixels(item.source, item.turns)
    photo = Shown(item, number, width=pixels.shape[1], height=pixels.shape[0])
    (folder / photo.large).write_bytes(thumbnails.encoded(pixels))
    (folder / photo.small).write_bytes(thumbnails.encoded(thumbnails.fitted(pixels, SMALL_SIDE)))
    return photo


def _publish(album: Path, dest: Path, title: str) -> Path:
    if all(entry.name.startswith(".") for entry in dest.iterdir()):
        for name in (FILES, FIRST_PAGE):
            move_new(album / name, dest / name)
        return dest
    folder = next(dest / name for name in numbered(safe_name(title)) if not os.path.lexists(dest / name))
    move_new(album, folder)
    return folder
