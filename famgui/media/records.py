"""Lays what another program's catalogue states over what the file states."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from famgui.domain.dates import Precision
from famgui.domain.moving_in import Record
from famgui.domain.picture import DateSource, InAlbum, Metadata, NameTag
from famgui.domain.text import tidy
from famgui.media.dating import ROUNDING, ZONES_APART, agree
from famgui.media.metadata import first_caption, turns_between
from famgui.media.moments import Dated, plausible, wall_clock
from famgui.media.positions import position_of
from famgui.media.regions import Frame, merged
from famgui.media.text import writable

_RANKS = list(DateSource)


def with_record(own: Metadata, record: Record, frame: Frame | None) -> Metadata:
    """Without a frame, as for a video, names lose their boxes."""
    position = (position_of(*record.position) if record.position else None) or own.position
    title = _line(record.title) or own.title
    caption = writable(first_caption([record.caption or ""]) or "").replace("\r\n", "\n").strip()
    names, turns = _names_and_turns(record, frame)
    albums = (InAlbum(key, line, rank) for key, text, rank in record.albums if (line := _line(text)))
    return replace(
        own,
        **_date(own, record, position),
        program=record.program,
        title=title,
        caption=caption or (own.caption if own.caption != own.title else None) or title,
        keywords=tuple(dict.fromkeys([*filter(None, map(_line, record.keywords)), *own.keywords])),
        rating=5 if record.favourite else record.rating or own.rating,
        position=position,
        location=_line(record.location) or own.location,
        name=_line(record.name),
        archived=record.archived or own.archived,
        names=tuple(merged([names, own.names], [])) if names else own.names,
        extra_turns=turns or own.extra_turns,
        albums=(*albums, *own.albums),
    )


def _line(text: str | None) -> str | None:
    return (tidy(writable(text)) or None) if text else None


def _names_and_turns(record: Record, frame: Frame | None) -> tuple[list[NameTag], int]:
    stated = [NameTag.of_parts(*face) for face in record.faces]
    if frame is None:
        return [replace(tag, box=None) for tag in stated], 0
    shown, size = record.orientation or 1, tuple(record.size)
    if record.own_orientation:
        own = record.own_orientation
    else:  # sides that have changed places mean that the pixels were turned since
        own = shown if size != frame.stored_size and size[::-1] == frame.stored_size else frame.orientation
    is_doubtful = record.is_edited or sorted(size) != sorted(frame.upright_size)
    names = [
        replace(tag, box=tag.box.upright(own), doubtful=is_doubtful) if tag.box else tag for tag in stated
    ]
    # An orientation in the file may be newer than the catalogue's.
    is_turned = own != shown and (record.own_orientation or own == 1)
    return names, turns_between(own, shown) if is_turned else 0


def _date(own: Metadata, record: Record, position: tuple[float, float] | None) -> dict[str, Any]:
    try:
        moment = (
            None if record.taken is None else plausible(datetime(1970, 1, 1) + timedelta(0, record.taken))
        )
    except (OverflowError, ValueError):
        moment = None
    if moment is None:
        return {}
    if record.is_utc:
        moment = wall_clock(moment.replace(tzinfo=UTC), position)
    source = DateSource.SAVED if record.is_arrival else DateSource.TAKEOUT
    if own.date_source and _RANKS.index(own.date_source) <= _RANKS.index(source):
        slack = ZONES_APART if record.is_utc or own.is_utc else ROUNDING
        if not agree(Dated(moment), Dated(own.taken, own.precision), slack):
            if record.is_arrival or not record.may_be_corrected or own.date_source is DateSource.CORRECTED:
                return {}
            source = DateSource.CORRECTED
        elif record.is_utc or not own.is_utc:
            return {}
    is_utc = record.is_utc and not position
    return {"taken": moment, "precision": Precision.SECOND, "date_source": source, "is_utc": is_utc}
