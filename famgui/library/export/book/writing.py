"""Makes a book's pictures as a web album's are made, from pixels alone, and has them typeset."""

from collections.abc import Generator
from concurrent.futures import wait
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import simplejpeg
from pebble import ProcessExpired, ProcessPool

from famgui.domain.errors import FamguiError, Refused, UnreadableFile
from famgui.domain.exports import ExportItem, ExportProgress
from famgui.i18n import _
from famgui.library.export.book.contents import Book, book_of
from famgui.library.export.items import ExportContent
from famgui.library.export.jobs import PULSE_SECONDS, Job, Output, results
from famgui.library.export.web.pictures import shown_pixels
from famgui.library.processes import EXPORT_IMPORTS, start_as_child, worker_context

BOOK_SIZE = 2400  # pixels, which fill a page at 300 dots an inch
LONGEST_BOOK = 2000  # photos
QUALITY = 95  # high, as the picture is compressed once more


def write_book(
    content: ExportContent, title: str, side: int | None, path: Path
) -> Generator[ExportProgress, None, list[tuple[Path, str]]]:
    """Works in the folder of `path`. Returns the photos that were skipped, with the reasons."""
    total = len(content.items)
    if total > LONGEST_BOOK:
        message = _("A book holds at most {limit:,} photos. Choose an album, or make one with Best Of.")
        raise Refused(message.format(limit=LONGEST_BOOK))
    jobs = [Job(item, (), "", partial(_picture, item, side or BOOK_SIZE)) for item in content.items]
    files, skipped = {}, []
    with closing(results(jobs, path.parent)) as finished:
        for done, job in enumerate(jobs):
            while (result := next(finished)) is None:
                yield ExportProgress(done, total)
            if isinstance(result, UnreadableFile):
                skipped.append((job.item.source, str(result)))
            else:
                files[job.item.photo] = result[0].files[".jpg"]
            yield ExportProgress(done + 1, total)
    if not files:
        source, reason = skipped[0]
        raise Refused(_("No photo could be exported. {path}: {reason}").format(path=source, reason=reason))
    items = [item for item in content.items if item.photo in files]
    pool = ProcessPool(1, initializer=start_as_child, context=worker_context(EXPORT_IMPORTS))
    try:
        future = pool.schedule(_typeset, (book_of(title, items, files, content.people, content.cover), path))
        while not wait([future], PULSE_SECONDS).done:
            yield ExportProgress(total, total)
        future.result()
    except ProcessExpired as error:
        raise FamguiError(_("The book’s pages could not be drawn.")) from error
    finally:
        pool.stop()
        pool.join()
    return skipped


def _picture(item: ExportItem, side: int, scratch: Path) -> list[Output]:
    file = scratch / "picture.jpg"
    file.write_bytes(simplejpeg.encode_jpeg(np.ascontiguousarray(shown_pixels(item, side)), QUALITY))
    return [Output((), file.stem, {".jpg": file})]


def _typeset(book: Book, path: Path) -> None:
    from famgui.library.export.book.typesetting import typeset  # door: Qt

    typeset(book, path)
