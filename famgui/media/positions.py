"""Where a photo was taken, as latitude and longitude."""

import math
import re

from famgui.media.embedded import Embedded
from famgui.media.xmp import Node

Position = tuple[float, float]
_AXES = ("Latitude", "Longitude")
_XMP_COORDINATE = re.compile(r"(-?\d+(?:\.\d+)?(?:, ?\d+(?:\.\d+)?){0,2}) ?([NSEW]?)")


def position_of(latitude: float, longitude: float) -> Position | None:
    """Zero for both is how devices say that they do not know."""
    known = abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude or longitude)
    return (latitude, longitude) if known else None


def exif_position(exif: Embedded) -> Position | None:
    keys = (f"Exif.GPSInfo.GPS{axis}" for axis in _AXES)
    return position_of(*(_degrees(exif.numbers(key), exif.text(key + "Ref")) for key in keys))


def xmp_position(xmp: Node) -> Position | None:
    found = [match for axis in _AXES if (match := _XMP_COORDINATE.fullmatch(xmp[f"exif:GPS{axis}"].text))]
    if len(found) < 2:
        return None
    numbers = ([float(part) for part in match[1].split(",")] for match in found)
    # Apple Photos writes bare numbers, with each hemisphere in a field of its own as in EXIF.
    sides = (match[2] or xmp[f"exif:GPS{axis}Ref"].text for match, axis in zip(found, _AXES, strict=True))
    return position_of(*map(_degrees, numbers, sides))


def xmp_coordinate(degrees: float, hemispheres: str) -> str:
    """Such as "52,30.511333N", given "NS"."""
    whole, fraction = divmod(abs(degrees), 1)
    return f"{whole:.0f},{fraction * 60:.6f}{hemispheres[degrees < 0]}"


def _degrees(parts: list[float], hemisphere: str) -> float:
    if not parts:
        return math.nan
    degrees = sum(abs(part) / 60**place for place, part in enumerate(parts))
    return -degrees if parts[0] < 0 or hemisphere.upper().startswith(("S", "W")) else degrees
