"""Names in XMP: MWG, Microsoft, ACDSee and IPTC regions, lists of who is shown, and keywords."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from famgui.domain.box import Box
from famgui.domain.people import PersonKind
from famgui.domain.picture import NameTag
from famgui.domain.text import tidy
from famgui.i18n import _
from famgui.media.limits import MAX_NAME_LENGTH, MAX_NAMES
from famgui.media.orientation import swaps_sides
from famgui.media.xmp import Node

SAME_FACE = 0.5  # overlap from which two tools' boxes mark one face
# What tools write in place of a name, in lower case.
NO_NAME = frozenset({"", "unknown", "unnamed", "unconfirmed", "ignored"})
ON_A_FACE = 0.3  # overlap with the detected box; tools draw anything from the features to the head
SAME_SHAPE = 0.02  # by which the aspect of a picture changes when it is only resized
ROUNDING = 4  # pixels, as some encoders want sides that are multiples of 8
PEOPLE_LISTS = ("Iptc4xmpExt:PersonInImage", "mediapro:People", "expressionmedia:People")
KEYWORD_TREES = {
    "lr:hierarchicalSubject": "|",
    "digiKam:TagsList": "/",
    "MicrosoftPhoto:LastKeywordXMP": "/",
    "mediapro:CatalogSets": "|",
}
# The branch of keywords in which taggers keep names, and the groups that they sort them into.
PEOPLE_BRANCHES = frozenset({"people", "persons", "personen", "personnes", "personas", "persone", "pessoas"})
ROLES_BRANCH = "Family roles"  # in which exports keep family words
PETS_BRANCH = "Pets"  # and the names of pets
GROUPS = frozenset(
    {"family", "friends", "relatives", "colleagues", "others", "children", "kids", "men", "women", "man"}
    | {"woman", "boy", "girl", "baby", "child", "adults", "group", "portrait", "familie", "freunde"}
    | {"famille", "amis", "familia", "amigos", "famiglia", "amici", "vrienden"}
)
_SEPARATORS = str.maketrans("¦∕", "|/")  # as exports spell one that is part of a keyword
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

    def has_shape(self, width: float, height: float) -> bool:
        """Stored or upright, as tools differ on which they state."""
        return any(
            abs(width * size[1] / height - size[0]) <= SAME_SHAPE * size[0] + ROUNDING
            for size in (self.stored_size, self.upright_size)
        )


NO_FRAME = Frame(1, (1, 1))  # for where only names are wanted, and no boxes


def names_in(xmp: Node, frame: Frame, warnings: list[str]) -> list[NameTag]:
    """Boxes that were drawn before a crop or a turn give only their names."""
    stated = (
        [
            number(xmp[f"{schema}:Regions"][f"{schema}:AppliedToDimensions"][f"{sides}:{side}"].text)
            for side in "wh"
        ]
        for schema, sides in (("mwg-rs", "stDim"), ("acdsee-rs", "acdsee-stDim"))
    )
    size = next((size for size in stated if size[0] > 0 and size[1] > 0), None)
    is_stale = size is not None and not frame.has_shape(*size)
    is_doubtful = size is not None and sorted(size) != sorted(frame.upright_size)

    def placed(regions: Iterable[tuple[str, list[float] | None]]) -> Iterator[NameTag]:
        for name, numbers in islice(regions, 2 * MAX_NAMES):  # some may be unnamed
            if is_stale:
                yield NameTag(name)
                continue
            box = _box(numbers) if numbers else None
            if numbers and not box and name:
                warnings.append(_("A name’s box is damaged or outside the picture; only the name was read"))
            yield NameTag(name, box and box.upright(frame.orientation), is_doubtful and bool(box))

    listed = [name for field in PEOPLE_LISTS for name in xmp[field].texts]
    listed += [person["Iptc4xmpExt:PersonName"].text for person in xmp["Iptc4xmpExt:PersonInImageWDetails"]]
    listed += _names_among(keyword_paths(xmp))
    acdsee = placed(_acdsee_regions(xmp["acdsee-rs:Regions"]))
    mwg, *pets = (
        [replace(tag, kind=kind) for tag in placed(_mwg_regions(xmp["mwg-rs:Regions"], frame, kind))]
        for kind in PersonKind
    )
    microsoft = placed(_microsoft_regions(xmp["MP:RegionInfo"]))
    iptc = placed(_iptc_regions(xmp["Iptc4xmpExt:ImageRegion"], frame))
    # Lightroom also lists a pet's name among the people, and digiKam among Microsoft's regions.
    not_people = names_of_other_regions(xmp) - {tag.name for tag in mwg}
    others = (
        [tag for tag in tags if tag.name not in not_people]
        for tags in (acdsee, microsoft, iptc, map(NameTag, listed))
    )
    return merged([mwg, [tag for tags in pets for tag in tags], *others], warnings)


def names_of_other_regions(xmp: Node) -> set[str]:
    """Of those that hold no person, such as a pet's."""
    regions = xmp["mwg-rs:Regions"]["mwg-rs:RegionList"]
    return {region["mwg-rs:Name"].text for region in regions if kind_of(region) is not PersonKind.PERSON}


def checked(tags: Sequence[NameTag], faces: Sequence[Box]) -> list[NameTag]:
    """Boxes that were drawn at another size are kept if most lie on detected faces, or none was detected.

    Otherwise only their names are.
    """
    doubtful = [tag.box for tag in tags if tag.doubtful and tag.box and not tag.kind.is_animal]
    on_a_face = sum(any(box.overlap(face) >= ON_A_FACE for face in faces) for box in doubtful)
    if not faces or not doubtful or 2 * on_a_face > len(doubtful):
        return list(tags)
    return [NameTag(tag.name, kind=tag.kind) if tag.doubtful else tag for tag in tags]


def keyword_paths(xmp: Node) -> list[tuple[str, ...]]:
    split = (path.split(mark) for name, mark in KEYWORD_TREES.items() for path in xmp[name].texts)
    return [tuple(part.translate(_SEPARATORS) for part in parts) for parts in split]


def _names_among(paths: list[tuple[str, ...]]) -> list[str]:
    people = [path for path in paths if len(path) > 1 and path[0].lower() in PEOPLE_BRANCHES]
    branches = {part for path in people for part in path[:-1]}
    # A keyword in lower case describes someone, as "bride" does, and does not name them.
    leaves = (path[-1] for path in people if path[-1] not in branches and not path[-1].islower())
    return [leaf for leaf in leaves if leaf.lower() not in GROUPS]


def merged(sources: Iterable[Iterable[NameTag]], warnings: list[str]) -> list[NameTag]:
    """One tag a face. An earlier source overrules a later one, on a face's name and on a name's place.

    Tools that know no pets list one as a person, so a pet overrules a person of its name in its place.
    """
    usable = [_usable(source, warnings) for source in sources]
    people, pets = (
        _merged([tag for tag in tags if tag.kind.is_animal == is_animal] for tags in usable)
        for is_animal in (False, True)
    )

    def is_one(tag: NameTag, pet: NameTag) -> bool:
        is_elsewhere = tag.box and not (pet.box and tag.box.is_same_animal(pet.box))
        return tag.name.casefold() == pet.name.casefold() and not is_elsewhere

    return [tag for tag in people if not any(is_one(tag, pet) for pet in pets)] + pets


def _merged(sources: Iterable[list[NameTag]]) -> list[NameTag]:
    boxed: list[NameTag] = []
    present: dict[str, NameTag] = {}
    placed: set[str] = set()
    for tags in sources:
        earlier = list(boxed)
        for tag in tags:
            if tag.box is None:
                present.setdefault(tag.name.casefold(), NameTag(tag.name, kind=tag.kind))
            elif tag.name.casefold() not in placed:
                rivals = [*earlier, *(other for other in boxed if other.name == tag.name)]
                if not any(other.box and tag.box.overlap(other.box) > SAME_FACE for other in rivals):
                    boxed.append(tag)
        placed.update(tag.name.casefold() for tag in tags if tag.box)
    return boxed + [tag for key, tag in present.items() if key not in placed]


def _usable(tags: Iterable[NameTag], warnings: list[str]) -> list[NameTag]:
    named = [replace(tag, name=tidy(tag.name)) for tag in tags]
    named = [tag for tag in named if tag.name.lower() not in NO_NAME]
    if len(named) > MAX_NAMES or any(len(tag.name) > MAX_NAME_LENGTH for tag in named):
        limits = _("Names past the limit of {count} a photo, or of {length} characters, were left out")
        warnings.append(limits.format(count=MAX_NAMES, length=MAX_NAME_LENGTH))
    return [tag for tag in named[:MAX_NAMES] if len(tag.name) <= MAX_NAME_LENGTH]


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


def kind_of(region: Node) -> PersonKind | None:
    """None for a focus point or the like. MWG has no field for a pet's kind, so it is in the description."""
    stated, description = (
        region[f"mwg-rs:{field}"].text.strip().lower() for field in ("Type", "Description")
    )
    if stated == "pet":
        return PersonKind(description) if description in (PersonKind.DOG, PersonKind.CAT) else PersonKind.PET
    return PersonKind.PERSON if stated in ("face", "") else None


def _mwg_regions(regions: Node, frame: Frame, kind: PersonKind) -> Iterator[tuple[str, list[float] | None]]:
    for region in (each for each in regions["mwg-rs:RegionList"] if kind_of(each) is kind):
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


def _acdsee_regions(regions: Node) -> Iterator[tuple[str, list[float] | None]]:
    for region in regions["acdsee-rs:RegionList"]:
        is_guess = region["acdsee-rs:NameAssignType"].text.lower() in ("auto", "suggested")
        if region["acdsee-rs:Type"].text.lower() in ("face", "") and not is_guess:
            # The box as shown, or else as detected.
            areas = (region[f"acdsee-rs:{kind}Area"] for kind in ("DLY", "ALG"))
            stated = ([number(area[f"acdsee-stArea:{field}"].text) for field in "xywh"] for area in areas)
            boxes = ([x - width / 2, y - height / 2, width, height] for x, y, width, height in stated)
            yield region["acdsee-rs:Name"].text, next((box for box in boxes if box[2] > 0), None)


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
