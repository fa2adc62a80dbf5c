"""What a complete export adds for whoever moves on: albums and favourites as tags, and the family file."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from famgui.catalog import corrections, exchange, people, photos
from famgui.catalog.corrections import Correction
from famgui.catalog.database import Catalog
from famgui.catalog.sql import Db
from famgui.domain.exports import ExportItem
from famgui.domain.family_file import Reach
from famgui.domain.photos import ALL_STARS
from famgui.library.export.copies import EDITED
from famgui.library.export.jobs import Job, Output
from famgui.library.family_file import codec
from famgui.library.family_file.describing import describe
from famgui.library.family_file.statements import note_ids
from famgui.media.walk import PICTURE_SUFFIXES, VIDEO_SUFFIXES, suffix_of


def with_marks(db: Db, items: Sequence[ExportItem]) -> list[ExportItem]:
    """A favourite that has no stars gets five, which is how most programs know one."""
    found, withheld = photos.read(db, (item.photo for item in items)), people.withholding(db)
    titles, albums = corrections.values(db, Correction.ALBUM), defaultdict(list)
    for photo, album, *_place in corrections.rows(db, Correction.ALBUM_PHOTO, found):
        if not withheld.is_in(titles[album]):
            albums[photo].append(titles[album])

    def marked(item: ExportItem) -> ExportItem:
        photo = found[item.photo]
        return replace(
            item,
            albums=tuple(sorted(albums[photo.id])),
            favourite=photo.favourite,
            rating=item.rating or (ALL_STARS if photo.favourite else item.rating),
            original=item.original and marked(item.original),
        )

    return list(map(marked, items))


def family_file(
    catalog: Catalog, jobs: Sequence[Job], files: Mapping[int, list[str]], scratch: Path
) -> Output:
    """Of the photos of these jobs. `files` has the paths that each was given in the export."""
    written = [job for job in jobs if job.item.photo in files]
    copies = {job.item.photo: name for job in written if (name := _picture(job.item, files[job.item.photo]))}
    side = min((job.side for job in written if job.side), default=None)
    with catalog.reading() as db:
        chosen = {job.item.photo for job in jobs}
        left_out = set(photos.with_a_file(db, exchange.all_photos(db))) - chosen
        is_whole = left_out <= photos.hidden_elsewhere(db)
        family = describe(db, chosen, Reach.OWNER, copies, side, is_whole)
        (scratch / codec.NAME).write_bytes(codec.encode(db, family))
    with catalog.writing(visible=False) as db:
        note_ids(db, family)
    file = scratch / codec.NAME
    return Output((), file.stem, {file.suffix: file})


def _picture(item: ExportItem, paths: list[str]) -> str | None:
    """The file that shows the photo as the library does."""
    suffixes = VIDEO_SUFFIXES if item.is_video else PICTURE_SUFFIXES
    fitting = [path for path in paths if suffix_of(path) in suffixes]
    if item.original:
        fitting = [path for path in fitting if PurePosixPath(path).stem.endswith(EDITED)]
    return fitting[-1] if fitting else None  # a RAW file comes before its JPEG
