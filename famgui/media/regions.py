"""People's names in XMP: MWG, Microsoft and IPTC regions, and plain lists of who is shown."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from famgui.domain.box import Box
from famgui.domain.picture import NameTag
from famgui.domain.text import tidy
from famgui.i18n import _
from famgui.media.limits import MAX_NAME_LENGTH, MAX_NAMES
from famgui.media.orientation import swaps_sides
from famgui.media.xmp import Node

SAME_FACE = 0.5  # overlap from which two tools' boxes mark one face
# What tools write in place of a name, in lower case.
NO_NAME = frozenset({"", "unknown", "unnamed", "unconfirmed", "ignored"})
_DECIMAL = re.compile(r"-?\d+(?:,\d+)?")


class Frame(NamedTuple):
    """What is needed to place a stored box in the upright picture."""

    orientation: int
    upright_size: tuple[int, int]

    @classmethod
    def of_stored(cls, orientation: int, size: tuple[int, int]) -> "Frame":
        return cls(orientation, cls(orientation, size).stored_size)  # swapping sides is its own inverse

    @property
    def stored_size(self) -> tuple[int, int]:
        width, height = self.upright_size
        return (height, width) if swaps_sides(self.orientation) else (width, height)


def names_in(xmp: Node, frame: Frame, warnings: list[str]) -> list[NameTag]:
    def placed(regions: Iterable[tuple[str, list[float] | None]]) -> Iterator[NameTag]:
        for name, numbers in islice(regions, 2 * MAX_NAMES):  # some may be unnamed
            box = _box(numbers) if numbers else None
            if numbers and not box and name:
                warnings.append(_("A name’s box is damaged or outside the picture; only the name was read"))
            yield NameTag(name, box and box.upright(frame.orientation))

    listed = xmp["Iptc4xmpExt:PersonInImage"].texts + [
        person["Iptc4xmpExt:PersonName"].text for person in xmp["Iptc4xmpExt:PersonInImageWDetails"]
    ]
    mwg = list(placed(_mwg_regions(xmp["mwg-rs:Regions"], frame)))
    microsoft = placed(_microsoft_regions(xmp["MP:RegionInfo"]))
    iptc = placed(_iptc_regions(xmp["Iptc4xmpExt:ImageRegion"], frame))
    # Lightroom also lists a pet's name among the people, and digiKam among Microsoft's regions.
    regions = xmp["mwg-rs:Regions"]["mwg-rs:RegionList"]
    not_people = {region["mwg-rs:Name"].text for region in regions if not is_face(region)}
    not_people -= {name for name, _box in _pairs(mwg)}
    others = (
        [tag for tag in tags if tag.name not in not_people]
        for tags in (microsoft, iptc, map(NameTag, listed))
    )
    return merged([mwg, *others], warnings)


def merged(sources: Iterable[Iterable[NameTag]], warnings: list[str]) -> list[NameTag]:
    """One tag a face. An earlier source overrules a later one, on a face's name and on a name's place."""
    boxed: list[tuple[str, Box]] = []
    present: dict[str, str] = {}
    settled: set[str] = set()
    for source in sources:
        tags = _usable(source, warnings)
        earlier = list(boxed)
        for name, box in tags:
            if box is None:
                present.setdefault(name.casefold(), name)
            elif not (
                name.casefold() in settled
                or any(box.overlap(other) > SAME_FACE for _name, other in earlier)
                or any(name == same and box.overlap(other) > SAME_FACE for same, other in boxed)
            ):
                boxed.append((name, box))
        settled.update(name.casefold() for name, box in tags if box)
    unplaced = [NameTag(name) for key, name in present.items() if key not in settled]
    return [NameTag(name, box) for name, box in boxed] + unplaced


def _pairs(tags: Iterable[NameTag]) -> Iterator[tuple[str, Box | None]]:
    return ((tag.name, tag.box) for tag in tags)


def _usable(tags: Iterable[NameTag], warnings: list[str]) -> list[tuple[str, Box | None]]:
    named = [(tidy(name), box) for name, box in _pairs(tags)]
    named = [(name, box) for name, box in named if name.lower() not in NO_NAME]
    if len(named) > MAX_NAMES or any(len(name) > MAX_NAME_LENGTH for name, _box in named):
        limits = _("Names past the limit of {count} a photo, or of {length} characters, were left out")
        warnings.append(limits.format(count=MAX_NAMES, length=MAX_NAME_LENGTH))
    return [(name, box) for name, box in named[:MAX_NAMES] if len(name) <= MAX_NAME_LENGTH]


def number(text: str) -> float:
    """NaN for what is none. Tools that follow their user's locale write a decimal comma."""
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan


def _box(numbers: list[float]) -> Box | None:
    if len(numbers) != 4 or not all(map(math.isfinite, numbers)):
        return None
    whole = Box(*numbers)
    box = whole.clipped()
    return box if box.area > 0 and box.area >= whole.area / 4 else None


def is_face(region: Node) -> bool:
    return region["mwg-rs:Type"].text.lower() in ("face", "")


def _mwg_regions(regions: Node, frame: Frame) -> Iterator[tuple[str, list[float] | None]]:
    for region in filter(is_face, regions["mwg-rs:RegionList"]):
        name, area = region["mwg-rs:Name"].text, region["mwg-rs:Area"]
        x, y, width, height, diameter = (area[f"stArea:{field}"].text for field in "xywhd")
        if not (width or height or diameter):  # a point marks no face
            yield name, None
            continue
        size: tuple[float, float] = frame.stored_size
        sides = (
            [number(width), number(height)]
            if width
            else [number(diameter) * min(size) / side for side in size]
        )
        numbers = [number(x) - sides[0] / 2, number(y) - sides[1] / 2, *sides]
        if area["stArea:unit"].text.lower() == "pixel":
            stated = [number(regions["mwg-rs:AppliedToDimensions"][f"stDim:{side}"].text) for side in "wh"]
            if stated[0] > 0 and stated[1] > 0:
                size = stated[0], stated[1]
            numbers = _fractions(numbers, size)
        yield name, numbers


def _microsoft_regions(info: Node) -> Iterator[tuple[str, list[float] | None]]:
    for region in info["MPRI:Regions"]:
        text = region["MPReg:Rectangle"].text
        parts = text.split(",") if text.count(",") == 3 else _DECIMAL.findall(text)
        numbers = [number(part) for part in parts]
        yield region["MPReg:PersonDisplayName"].text, numbers if any(numbers) else None


def _iptc_regions(regions: Node, frame: Frame) -> Iterator[tuple[str, list[float] | None]]:
    for region in regions:
        names, boundary = region["Iptc4xmpExt:PersonInImage"].texts, region["Iptc4xmpExt:RegionBoundary"]
        numbers = None
        if len(names) == 1 and boundary["Iptc4xmpExt:rbShape"].text == "rectangle":
            numbers = [number(boundary[f"Iptc4xmpExt:rb{field}"].text) for field in "XYWH"]
            if boundary["Iptc4xmpExt:rbUnit"].text == "pixel":
                numbers = _fractions(numbers, frame.stored_size)
        yield from ((name, numbers) for name in names)


def _fractions(pixels: list[float], size: tuple[float, float]) -> list[float]:
    return [value / side for value, side in zip(pixels, size * 2, strict=True)]
