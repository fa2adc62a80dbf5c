"""Tagged copies, sorted into folders."""

import os
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path

from famgui.domain.errors import UnreadableFile
from famgui.domain.exports import ExportItem, ExportProgress, ExportReport, Layout
from famgui.i18n import _
from famgui.library.export.destination import Destination, safe_name
from famgui.media.pairing import FolderSidecars
from famgui.media.pictures import reading_file
from famgui.media.tagging import TaggedCopy, tagged_copy
from famgui.media.walk import FoundFile, describe_among, sidecars_in

CHUNK = 256 * 1024  # small enough to stay in the processor's cache between reading and writing
LISTED_FOLDERS = 256


def write_copies(
    items: Sequence[ExportItem], dest: Path, layout: Layout
) -> Generator[ExportProgress | ExportReport, None, None]:
    destination = Destination(dest)
    sidecars = lru_cache(LISTED_FOLDERS)(sidecars_in)
    skipped = []
    for done, item in enumerate(items, 1):
        try:
            _copy(item, destination, layout, sidecars)
        except UnreadableFile as error:
            skipped.append((item.source, str(error)))
        yield ExportProgress(done, len(items))
    yield ExportReport(len(items) - len(skipped), tuple(skipped), dest)


def _copy(
    item: ExportItem, destination: Destination, layout: Layout, sidecars: Callable[[Path], FolderSidecars]
) -> None:
    with reading_file():
        found = describe_among(item.source, sidecars(item.source.parent))
        copy = tagged_copy(found, item)
    suffix = "." + safe_name(item.source.suffix[1:10])
    stem = safe_name(item.relative.stem, suffix).removesuffix(suffix)
    for names in _folders(item, layout):
        with ExitStack() as stack:
            files = {}
            if copy.sidecar:  # first, so that a picture never arrives without its tags
                # Lightroom, which most RAW files go to, reads only the short name.
                file = files[".xmp" if found.is_raw else suffix + ".xmp"] = stack.enter_context(
                    destination.unfinished()
                )
                file.write_bytes(copy.sidecar)
            file = files[suffix] = stack.enter_context(destination.unfinished())
            with file.open("xb") as output:
                output.writelines(_chunks(copy, found))
            os.utime(file, ns=(found.modified_ns, found.modified_ns))
            destination.folder(names).add(stem, files)


def _chunks(copy: TaggedCopy, found: FoundFile) -> Iterator[bytes]:
    yield copy.start
    if copy.rest is not None:
        with reading_file(), Path(found.path).open("rb", buffering=0) as original:
            original.seek(copy.rest)
            while chunk := original.read(CHUNK):
                yield chunk
            status = os.fstat(original.fileno())
            if (status.st_size, status.st_mtime_ns) != (found.size, found.modified_ns):
                raise UnreadableFile(_("The file changed while it was being copied"))


def _folders(item: ExportItem, layout: Layout) -> list[tuple[str, ...]]:
    if layout is Layout.ORIGINALS:
        return [item.relative.parent.parts[bool(item.relative.anchor) :]]
    if layout is Layout.EVENT:
        return [(item.event or _("Other photos"),)]
    return [(label,) for label in item.labels] or [(_("Other photos"),)]
