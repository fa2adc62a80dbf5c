"""Writes who is in a photo into its XMP, in place of whoever it named before, and its keywords."""

import re
from collections.abc import Callable, Iterable, Sequence, Set

from famgui.domain.box import Box
from famgui.domain.exports import ExportTag
from famgui.domain.people import PersonKind
from famgui.domain.text import name_key
from famgui.media.marks import KeywordPath, is_mark
from famgui.media.regions import NO_FRAME, PETS_BRANCH, ROLES_BRANCH, Frame, names_in
from famgui.media.writing.packet import Fields, Packet
from famgui.media.xmp import Node

# Each list of keyword paths, its separator, a look-alike for that in a keyword, and its RDF type.
HIERARCHIES = (("lr:hierarchicalSubject", "|", "¦", "rdf:Bag"), ("digiKam:TagsList", "/", "∕", "rdf:Seq"))
_XML_TEXT = re.compile(">([^<>]+)<")


def drop_people(packet: Packet, but: Set[str] = frozenset()) -> set[str]:
    """Takes them out of every tool's regions and keywords, and returns their `name_key`s."""
    gone = {name_key(tag.name) for tag in names_in(packet.node, NO_FRAME, [])} - but

    def names_one(text: str) -> bool:
        """As a name, as the end of a keyword path, or inside the XML that ACDSee keeps its categories in."""
        text = name_key(text)
        leaves = (text.rpartition(mark)[2].replace(twin, mark) for _name, mark, twin, _kind in HIERARCHIES)
        return not gone.isdisjoint([text, *leaves, *_XML_TEXT.findall(text)])

    if gone:
        packet.drop_items_with(names_one)
        packet.set_list("dc:subject", [word for word in packet["dc:subject"].texts if not names_one(word)])
        if names_one(packet["acdsee:categories"].text):
            packet.drop("acdsee:categories")
    return gone


def write_people(
    packet: Packet, tags: Sequence[ExportTag], frame: Frame, turns: int, keeps: Callable[[Node], bool]
) -> None:
    """`keeps` picks the MWG regions that stay. They come last, as digiKam stops at one without a name."""
    width, height = frame.stored_size
    regions = [
        _region(tag, tag.box.turned(-turns).stored(frame.orientation)) for tag in tags if tag.name and tag.box
    ]
    packet.set_regions({"stDim:w": str(width), "stDim:h": str(height), "stDim:unit": "pixel"}, regions, keeps)
    packet.set_list(
        "Iptc4xmpExt:PersonInImage", [tag.name for tag in tags if tag.name and not tag.kind.is_animal]
    )


def write_keywords(
    packet: Packet,
    keywords: Iterable[str],
    tags: Sequence[ExportTag],
    keeps_roles: bool = False,
    keeps: Callable[[str], bool] = lambda _word: False,
    marks: Sequence[KeywordPath] = (),
) -> tuple[str, ...]:
    """Every list gets every keyword, since Immich reads only the first list that it finds. Returns them.

    `keeps` picks other entries that stay in the lists that have them. `marks` are written, and not returned.
    """
    people = [("People", tag.name) for tag in tags if tag.name and not tag.kind.is_animal]
    people += [(PETS_BRANCH, tag.name) for tag in tags if tag.name and tag.kind.is_animal]
    people += [(ROLES_BRANCH, tag.called) for tag in tags if tag.called]
    known = [path for path in _paths(packet) if not is_mark(path)]
    # The roles of an earlier export may have been corrected since.
    outdated = {name_key(path[-1]) for path in known if path[:-1] == (ROLES_BRANCH,)}
    words = [word for word in keywords if keeps_roles or name_key(word) not in outdated]
    words = list({name_key(word): word for word in [*words, *(leaf for _branch, leaf in people)]}.values())
    wanted = set(map(name_key, words))
    paths = [*(path for path in known if name_key(path[-1]) in wanted), *people]
    filed = {name_key(path[-1]) for path in paths}
    # A keyword that was read as another's parent is there already.
    parents = {name_key(part) for path in paths if path in known for part in path[:-1]} - filed
    parents -= set(map(name_key, packet["dc:subject"].texts))
    words = [word for word in words if name_key(word) not in parents]
    paths += [(word,) for word in words if name_key(word) not in filed]
    paths += marks
    packet.set_list(
        "dc:subject", [*words, *(path[-1] for path in marks), *filter(keeps, packet["dc:subject"].texts)]
    )
    for name, separator, look_alike, kind in HIERARCHIES:
        texts = (separator.join(part.replace(separator, look_alike) for part in path) for path in paths)
        kept = [
            text
            for text in packet[name].texts
            if keeps(text.rpartition(separator)[2].replace(look_alike, separator))
        ]
        packet.set_list(name, [*texts, *kept], kind)
    return tuple(words)


def _paths(packet: Packet) -> list[KeywordPath]:
    return [
        tuple(part.replace(look_alike, separator) for part in text.split(separator))
        for name, separator, look_alike, _kind in HIERARCHIES
        for text in packet[name].texts
    ]


def _region(tag: ExportTag, box: Box) -> Fields:
    box = box.clipped()
    numbers = zip("xywh", (*box.centre, box.width, box.height), strict=True)
    area: Fields = {f"stArea:{field}": f"{number:.6f}" for field, number in numbers}
    described: Fields = (
        {"mwg-rs:Description": tag.kind} if tag.kind in (PersonKind.DOG, PersonKind.CAT) else {}
    )
    return {
        "mwg-rs:Name": tag.name,
        "mwg-rs:Type": "Pet" if tag.kind.is_animal else "Face",
        **described,
        "mwg-rs:Area": area | {"stArea:unit": "normalized"},
    }
