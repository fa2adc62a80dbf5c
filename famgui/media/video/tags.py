"""The date, position, camera and caption that a video states."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from famgui.domain.picture import DateSource, Metadata
from famgui.media.metadata import camera_name
from famgui.media.moments import FIRST_DIGITAL_YEAR, parse_moment, parse_offset, plausible
from famgui.media.positions import position_of

APPLE = "com.apple.quicktime."

# ISO 6709: each axis is degrees, then maybe minutes and seconds, with no mark between them.
_ISO_6709 = re.compile(
    r"([+-])(\d{1,2})(\d\d)?(\d\d)?(\.\d+)?([+-])(\d{1,3})(\d\d)?(\d\d)?(\.\d+)?", re.ASCII
)
# AVCHD camcorders: a list of five-byte records in the first frame, of which 0x18 and 0x19 hold the clock.
_AVCHD_CLOCK = re.compile(rb"MDPM.(?:.{5})*?\x18.(...)\x19(....)", re.DOTALL)
_AVCHD_HEAD = 2000  # bytes
_GOPRO_WITH_ZONE = re.compile(r"H(2[2-9]|[3-9]\d)\.")  # firmware since the HERO11, whose is H22
_TIMECODE_DRIFT = 3  # minutes
_DV_DATE, _DV_TIME = 0x62, 0x63


def stated_metadata(tags: Mapping[str, str], codec: str, first_packet: bytes) -> Metadata:
    """Dated only where the file gives the local time. The tags' names are in lower case."""
    taken = next(filter(None, _local_times(tags, codec, first_packet)), None)
    make = _first(tags, APPLE + "make", "com.android.manufacturer", "make")
    model = _first(tags, APPLE + "model", "com.android.model", "model")
    return Metadata(
        taken=taken,
        date_source=DateSource.EXIF if taken else None,
        caption=_first(tags, APPLE + "description", "description") or None,
        keywords=tuple(filter(None, _first(tags, APPLE + "keywords", "keywords").split(","))),
        position=_position(_first(tags, APPLE + "location.iso6709", "location")),
        camera=camera_name(make, model),
        live_id=_first(tags, APPLE + "content.identifier") or None,
    )


def creation_time(tags: Mapping[str, str]) -> datetime | None:
    """In UTC. Editors often put the moment of saving there, and an unset clock counts from 1904 or 1970."""
    text = _first(tags, "creation_time")
    with suppress(ValueError):
        if text.endswith("Z") and (moment := parse_moment(text)) and moment.year >= FIRST_DIGITAL_YEAR:
            return moment.replace(tzinfo=UTC)
    return None


def _first(tags: Mapping[str, str], *names: str) -> str:
    return next(filter(None, (tags.get(name, "").strip() for name in names)), "")


def _local_times(tags: Mapping[str, str], codec: str, first_packet: bytes) -> Iterator[datetime | None]:
    for name in (APPLE + "creationdate", "date", "creation_time"):
        text = _first(tags, name)
        if ":" in text and not text.endswith("Z"):  # a bare year is the release date that taggers write
            with suppress(ValueError):
                yield parse_moment(text)
    if utc := creation_time(tags):
        clock = utc.replace(tzinfo=None)
        if (offset := parse_offset(_first(tags, "com.samsung.android.utc_offset"))) is not None:
            yield clock + timedelta(seconds=offset)
        elif _is_gopro_on_local_time(tags, clock):
            yield clock
    with suppress(ValueError):
        yield _dv_clock(first_packet) if codec == "dvvideo" else _avchd_clock(first_packet)


def _is_gopro_on_local_time(tags: Mapping[str, str], clock: datetime) -> bool:
    """Later models write UTC once they are told their zone. Their timecode is the local time either way."""
    if "gopro" not in _first(tags, "handler_name").lower():
        return False
    if not _GOPRO_WITH_ZONE.match(_first(tags, "firmware")):
        return True
    timecode = re.match(r"(\d\d):(\d\d):", _first(tags, "timecode"))
    minutes = timecode and 60 * (int(timecode[1]) - clock.hour) + int(timecode[2]) - clock.minute
    return minutes is not None and abs(minutes) <= _TIMECODE_DRIFT


def _avchd_clock(packet: bytes) -> datetime | None:
    unescaped = packet[:_AVCHD_HEAD].replace(b"\0\0\3", b"\0\0")
    found = _AVCHD_CLOCK.search(unescaped)
    return plausible(datetime.strptime((found[1] + found[2]).hex(), "%Y%m%d%H%M%S")) if found else None


def _dv_clock(frame: bytes) -> datetime | None:
    """From the five-byte packs in blocks 3 to 5, each of 80 bytes. Digits are decimal, beside flag bits."""
    starts = (80 * block + 3 + 5 * pack for block in (3, 4, 5) for pack in range(15))
    packs = {frame[start]: frame[start + 2 : start + 5] for start in starts if start + 5 <= len(frame)}
    if _DV_DATE not in packs or _DV_TIME not in packs:
        return None
    masks = (0x3F, 0x1F, 0xFF, 0x7F, 0x7F, 0x3F)
    digits = bytes(byte & mask for byte, mask in zip(packs[_DV_DATE] + packs[_DV_TIME], masks, strict=True))
    moment = datetime.strptime(digits.hex(), "%d%m%y%S%M%H")
    return moment if moment.year >= FIRST_DIGITAL_YEAR else None


def _position(text: str) -> tuple[float, float] | None:
    if not (found := _ISO_6709.match(text)):
        return None
    return position_of(_degrees(*found.groups()[:5]), _degrees(*found.groups()[5:]))


def _degrees(sign: str, *parts: str | None) -> float:
    *whole, fraction = parts
    numbers = [float(part) for part in whole if part]
    numbers[-1] += float(fraction or 0)
    return sum(number / 60**index for index, number in enumerate(numbers)) * (-1 if sign == "-" else 1)
