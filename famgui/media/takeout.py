"""The JSON file that Google Takeout writes beside each photo."""

import json
from datetime import UTC, datetime, timedelta
from typing import Any

from famgui.domain.errors import UnreadableFile
from famgui.domain.picture import DateSource, Metadata, NameTag
from famgui.i18n import _
from famgui.media.limits import MAX_TAKEOUT_BYTES
from famgui.media.moments import plausible
from famgui.media.positions import position_of
from famgui.media.regions import number
from famgui.media.text import decoded

# Other tools also write JSON beside photos; theirs has none of these.
TAKEOUT_KEYS = frozenset(
    {"photoTakenTime", "creationTime", "geoData", "imageViews", "people", "googlePhotosOrigin"}
)


def parse_takeout(data: bytes, warnings: list[str]) -> Metadata:
    try:
        record = json.loads(decoded(data, MAX_TAKEOUT_BYTES))
    except RecursionError as error:
        raise UnreadableFile(_("it is nested too deeply")) from error
    except ValueError as error:
        raise UnreadableFile(_("it is not valid JSON ({detail})").format(detail=error)) from error
    if not isinstance(record, dict) or TAKEOUT_KEYS.isdisjoint(record):
        return Metadata()

    def field(holder: dict[str, Any], key: str, kind: type) -> Any:
        value = holder.get(key)
        if value is not None and not isinstance(value, kind):
            warnings.append(_("“{field}” is not as Google Takeout writes it").format(field=key))
        return value if isinstance(value, kind) else kind()

    people = [
        {"name": person} if not isinstance(person, dict) else person
        for person in field(record, "people", list)
    ]
    places = (field(record, key, dict) for key in ("geoData", "geoDataExif"))
    found = (
        position_of(*(number(str(place.get(axis))) for axis in ("latitude", "longitude"))) for place in places
    )
    taken = _moment(field(record, "photoTakenTime", dict).get("timestamp"), warnings)
    return Metadata(
        taken=taken,
        date_source=DateSource.TAKEOUT if taken else None,
        caption=field(record, "description", str),
        position=next(filter(None, found), None),
        names=tuple(NameTag(field(person, "name", str)) for person in people),
    )


def _moment(timestamp: object, warnings: list[str]) -> datetime | None:
    """Takeout keeps no time zone, so this computer's is the best guess at the photographer's."""
    if timestamp in (None, "", "0", 0):
        return None
    try:
        moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=float(str(timestamp)))
        # Windows knows no offsets before 1970.
        return plausible((moment.astimezone() if moment.year > 1970 else moment).replace(tzinfo=None))
    except (ValueError, OverflowError, OSError):
        warnings.append(_("the timestamp “{value}” is not a date").format(value=str(timestamp)[:40]))
        return None
