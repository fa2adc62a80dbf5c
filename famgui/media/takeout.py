"""The JSON file that Google Takeout writes beside each photo."""

import json
import re
from pathlib import Path
from typing import Any

from famgui.domain.errors import UnreadableFile
from famgui.domain.moving_in import Program
from famgui.domain.picture import InAlbum, Metadata, NameTag
from famgui.domain.text import tidy
from famgui.i18n import _
from famgui.media.dating import Origin, StatedDates
from famgui.media.limits import MAX_TAKEOUT_BYTES
from famgui.media.moments import Dated, from_timestamp
from famgui.media.pairing import folded
from famgui.media.positions import position_of
from famgui.media.regions import number
from famgui.media.text import decoded, writable

# Other tools also write JSON beside photos; theirs has none of these.
TAKEOUT_KEYS = frozenset(
    {"photoTakenTime", "creationTime", "geoData", "imageViews", "people", "googlePhotosOrigin"}
)
_ALBUM_KEYS = frozenset({"title", "description", "date", "location", "geoData"})
# Older Takeouts describe the folders of years and days as they do albums.
_NO_ALBUM = re.compile(
    r"(Ph|F)oto\S* (from|von|de|del|da|dal|uit|van|z|från|fra) \d{4}|\d{4}-\d\d-\d\d( #\d+)?"
)
# The bin and the locked folder, in the language of the account.
_OUT_OF_SIGHT = frozenset(
    {"trash", "bin", "papierkorb", "papelera", "corbeille", "cestino", "prullenbak", "lixeira", "kosz"}
    | {"locked folder", "gesperrter ordner", "carpeta privada", "carpeta bloqueada", "dossier verrouillé"}
    | {"cartella protetta", "vergrendelde map", "pasta trancada"}
)


def is_out_of_sight(folder: Path) -> bool:
    """A photo there stays hidden also if its JSON does not say so, or is in a part that is missing."""
    return folder.parent.name.startswith("Google") and folded(folder.name) in _OUT_OF_SIGHT


def _parsed(data: bytes) -> Any:
    try:
        return json.loads(decoded(data, MAX_TAKEOUT_BYTES))
    except RecursionError as error:
        raise UnreadableFile(_("it is nested too deeply")) from error
    except ValueError as error:
        raise UnreadableFile(_("it is not valid JSON ({detail})").format(detail=error)) from error


def parse_album(data: bytes, folder: str) -> Metadata:
    """Of the file that describes a folder. Albums of one title have folders that end in (1) and so on."""
    record = _parsed(data)
    record = record.get("albumData", record) if isinstance(record, dict) else None
    if not isinstance(record, dict) or not isinstance(record.get("title"), str):
        return Metadata()
    title = tidy(writable(record["title"])) or tidy(writable(folder))
    if ("access" not in record and not record.keys() <= _ALBUM_KEYS) or _NO_ALBUM.fullmatch(title):
        return Metadata()
    counter = "".join(re.findall(r"\(\d+\)$", folder))
    return Metadata(albums=(InAlbum(f"{Program.TAKEOUT}:{title}{counter}", title),), program=Program.TAKEOUT)


def parse_takeout(data: bytes, dates: StatedDates, warnings: list[str]) -> Metadata:
    """The date, which is in UTC, goes to `dates`."""
    record = _parsed(data)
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
    geodata = (field(record, key, dict) for key in ("geoData", "geoDataExif"))
    positions = (
        position_of(*(number(str(held.get(axis))) for axis in ("latitude", "longitude"))) for held in geodata
    )
    taken, uploaded = (
        field(record, key, dict).get("timestamp") for key in ("photoTakenTime", "creationTime")
    )
    # Google gives a photo without a date that of its upload.
    dates.add(Origin.SAVED if taken == uploaded else Origin.TAKEOUT, _date(taken, warnings))
    return Metadata(
        caption=field(record, "description", str),
        position=next(filter(None, positions), None),
        names=tuple(NameTag(field(person, "name", str)) for person in people),
        rating=5 if record.get("favorited") is True else None,
        archived=any(record.get(key) is True for key in ("archived", "trashed", "inLockedFolder")),
        program=Program.TAKEOUT,
    )


def _date(timestamp: object, warnings: list[str]) -> Dated | None:
    if timestamp in (None, "", "0", 0):
        return None
    try:
        return from_timestamp(float(str(timestamp)))
    except (ValueError, OverflowError):
        warnings.append(_("the timestamp “{value}” is not a date").format(value=str(timestamp)[:40]))
        return None
