"""Tagged copies, sorted into folders."""

import os
import shutil
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from famgui.domain.exports import ExportItem, ExportOptions, Layout
from famgui.domain.withheld import Withheld
from famgui.i18n import _
from famgui.library.export.items import ExportContent, without_withheld
from famgui.library.export.jobs import RECIPE, Job, Output
from famgui.library.export.manifest import Entry, short_digest
from famgui.library.export.names import safe_name
from famgui.media.pairing import FolderSidecars
from famgui.media.pictures import reading_file
from famgui.media.walk import FoundFile, describe_among, sidecars_in
from famgui.media.writing.copies import tagged_copy
from famgui.media.writing.videos import tagged_video

EDITED = "-edited"  # after the name of an edited copy that lies beside its original
Folders = tuple[tuple[str, ...], ...]


def copy_jobs(content: ExportContent, options: ExportOptions) -> list[Job]:
    """In one folder, an album's files are numbered so that they sort in its order."""
    layout = options.layout or (Layout.FLAT if content.is_album else Layout.ORIGINALS)
    options = replace(options, layout=layout, title="")
    digits = max(2, len(str(len(content.items)))) if content.is_album and layout is Layout.FLAT else 0
    return [
        _job(item, options, content.withheld, content.search, f"{number:0{digits}} " if digits else "")
        for number, item in enumerate(content.items, 1)
    ]


def earlier_jobs(content: ExportContent, entries: Iterable[Entry]) -> list[Job]:
    """For what other searches put in the folder. It stays there, and is kept up to date in its own way."""
    chosen = {item.photo for item in content.items}
    earlier = {
        entry.photo: entry.settings
        for entry in entries
        if entry.settings and entry.settings["search"] != content.search and entry.photo not in chosen
    }
    jobs = []
    complete = {photo for photo, settings in earlier.items() if settings["complete"]}
    for item in [*content.look_up(earlier.keys() - complete), *content.look_up_whole(complete)]:
        settings = dict(earlier[item.photo])
        search, prefix, layout = (settings.pop(key) for key in ("search", "prefix", "layout"))
        options = ExportOptions(layout=Layout(layout), **settings)
        jobs.append(_job(without_withheld(item, content.withheld), options, content.withheld, search, prefix))
    return jobs


def _job(item: ExportItem, options: ExportOptions, withheld: Withheld, search: str, prefix: str) -> Job:
    settings = {key: getattr(options, key) for key in ("layout", "size", "jpeg", "complete")}
    item = item if options.complete or not item.original else replace(item, original=None)
    folders, pathless = _folders(item.original or item, options.layout), _pathless(item)
    recipe = short_digest(RECIPE, pathless, bool(item.raw), bool(item.motion), options, prefix, withheld.key)
    make = partial(_make, item, options, withheld, folders, prefix)
    return Job(item, folders, recipe, make, settings | {"search": search, "prefix": prefix}, options.size)


def _pathless(item: ExportItem) -> ExportItem:
    original = item.original and _pathless(item.original)
    return replace(item, source=Path(), raw=None, motion=None, scanned=None, original=original)


def _folders(item: ExportItem, layout: Layout | None) -> Folders:
    if layout is Layout.ORIGINALS:
        return (item.relative.parent.parts,)
    if layout is Layout.EVENT:
        return ((item.event or _("Other photos"),),)
    if layout is Layout.PERSON:
        return tuple((label,) for label in item.labels or [_("Other photos")])
    return ((),)


def _make(
    item: ExportItem, options: ExportOptions, withheld: Withheld, folders: Folders, prefix: str, scratch: Path
) -> list[Output]:
    edited = write_copy(item, options, withheld, scratch / "edited") if item.original else {}
    item = item.original or item
    files = write_copy(item, options, withheld, scratch / "copy")
    files |= {EDITED + suffix: file for suffix, file in edited.items()}
    if options.is_whole:
        if item.raw:
            files = write_copy(replace(item, source=item.raw), options, withheld, scratch / "raw") | files
        if item.motion:  # untouched if possible, since a tag of its own pairs it with the picture
            video = ExportItem(item.motion, item.relative, seconds=0)
            written = write_copy(video, options, withheld, scratch / "motion")
            files = {key: file for key, file in written.items() if not key.endswith(".xmp")} | files
    outputs = [Output(folders[0], prefix + item.relative.stem, files)]
    for number, names in enumerate(folders[1:]):
        again = {key: Path(shutil.copy2(file, f"{file}-{number}")) for key, file in files.items()}
        outputs.append(outputs[0]._replace(folders=names, files=again))
    return outputs


def write_copy(item: ExportItem, options: ExportOptions, withheld: Withheld, file: Path) -> dict[str, Path]:
    """By suffix. Any sidecar comes first, so that a picture never arrives without its tags."""
    with reading_file():
        found = described(item.source, file.parent.parent)
        copy = None if item.is_video else tagged_copy(found, item, options, withheld)
    if copy:
        file.write_bytes(copy.data)
        suffix, sidecar = copy.suffix, copy.sidecar
    else:
        suffix, sidecar = item.source.suffix, tagged_video(found, item, options.complete, withheld, file)
    if not item.date_corrected:  # programs fall back on a file's time, which would bring the wrong date back
        os.utime(file, ns=(found.modified_ns, found.modified_ns))
    suffix = "." + safe_name(suffix[1:10])
    if not sidecar:
        return {suffix: file}
    file.with_suffix(".xmp").write_bytes(sidecar)
    # Lightroom, which most RAW files go to, reads only the short name.
    return {".xmp" if found.is_raw else suffix + ".xmp": file.with_suffix(".xmp"), suffix: file}


def described(path: Path, scratch: Path) -> FoundFile:
    return describe_among(path, _sidecars_in(path.parent, scratch))


@lru_cache(maxsize=256)
def _sidecars_in(folder: Path, export: Path) -> FolderSidecars:
    """`export` is only part of the key, so that each export lists the folder afresh."""
    return sidecars_in(folder)
