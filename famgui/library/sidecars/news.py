"""Tells what other tools wrote in a sidecar from what famgui wrote there itself.

Otherwise a correction would be read back as the file's own tag, and undo could not take it away.
"""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from famgui.catalog import sidecars
from famgui.catalog.sidecars import SidecarRecord
from famgui.catalog.sql import Db
from famgui.domain.dates import Precision
from famgui.domain.picture import DateSource, Metadata, NameTag
from famgui.domain.text import name_key
from famgui.media.walk import FoundFile, suffix_of

Statements = Mapping[str, Any]  # one entry for each thing that can change by itself, as JSON holds it
XMP_DATES = "xmp_dates"  # as they are spelt there, for putting them back
XMP_CAPTIONS = "xmp_captions"  # likewise, with their translations
XMP_RATINGS = "xmp_ratings"  # likewise, as -1 marks a rejected photo
SAME_BOX = 0.005  # of the picture: other tools round the numbers when they save


def without_own(db: Db, file: int, photo: int, found: FoundFile, metadata: Metadata) -> Metadata:
    """What a scan should take a file to state, given all the metadata that it found."""
    if any(suffix_of(path) == "xmp" for path in found.cloud_sidecars):  # unread, so nothing to compare
        return metadata
    if sidecars.was_written_for_another(db, file, photo):
        from famgui.media.writing.sidecars import metadata_without_sidecar  # door: all the decoders

        own = metadata_without_sidecar(found)
        sidecars.put_record(
            db, file, SidecarRecord(statements(own, {}, {}, {}), statements(metadata, None, None, None))
        )
        return own
    if not (last := sidecars.record(db, file)):
        return metadata
    spelt = map(last.written.get, (XMP_DATES, XMP_CAPTIONS, XMP_RATINGS))
    record = with_outside_changes(last, statements(metadata, *spelt))
    sidecars.put_record(db, file, record)
    return from_statements(metadata, record.earlier)


def with_outside_changes(last: SidecarRecord | None, now: Statements) -> SidecarRecord:
    """Whatever changed since famgui wrote is another tool's doing."""
    if not last:
        return SidecarRecord(now, now)
    keys = {**last.earlier, **last.written, **now}
    values = {
        key: (last.earlier if _is_same(now.get(key), last.written.get(key)) else now).get(key) for key in keys
    }
    if last.written[XMP_DATES] is None:
        values |= {XMP_DATES: {}, XMP_CAPTIONS: {}, XMP_RATINGS: {}}
    return SidecarRecord({key: value for key, value in values.items() if value is not None}, now)


def statements(
    metadata: Metadata, xmp_dates: object, xmp_captions: object, xmp_ratings: object
) -> Statements:
    """The last three are None where those in the sidecar are another photo's, and must never be put back."""
    found: dict[str, Any] = {f"keyword {word}": word for word in metadata.keywords}
    for tag in sorted(metadata.names, key=lambda tag: tag.box or ()):
        kind = [tag.kind] if tag.kind.is_animal else []
        found.setdefault(f"name {name_key(tag.name)}", []).append([tag.name, *(tag.box or ()), *kind])
    if metadata.taken:
        found["date"] = [metadata.taken.isoformat(), metadata.precision, metadata.date_source]
    found |= {"rating": metadata.rating, XMP_RATINGS: xmp_ratings}
    return found | {"caption": metadata.caption, XMP_DATES: xmp_dates, XMP_CAPTIONS: xmp_captions}


def from_statements(metadata: Metadata, stated: Statements) -> Metadata:
    """The inverse of `statements`."""
    taken, precision, source = stated.get("date", (None, Precision.SECOND, None))
    tags = (tag for key, value in stated.items() if key.startswith("name ") for tag in value)
    return replace(
        metadata,
        taken=taken and datetime.fromisoformat(taken),
        precision=Precision(precision),
        date_source=source and DateSource(source),
        caption=stated.get("caption"),
        rating=stated.get("rating"),
        keywords=tuple(value for key, value in stated.items() if key.startswith("keyword ")),
        names=tuple(NameTag.of_parts(*each) for each in tags),
    )


def _is_same(first: object, second: object) -> bool:
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(_is_same, first, second))
    if isinstance(first, float) and isinstance(second, float):
        return abs(first - second) < SAME_BOX
    return first == second
