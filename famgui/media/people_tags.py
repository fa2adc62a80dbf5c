"""Writes who is in a photo into its XMP, in place of whoever it named before."""

from collections.abc import Iterable, Sequence

from famgui.domain.box import Box
from famgui.domain.exports import ExportTag
from famgui.domain.text import name_key
from famgui.i18n import _
from famgui.media.packet import Fields, Packet
from famgui.media.regions import Frame, is_face, names_in
from famgui.media.withheld import GAP, Withheld
from famgui.media.xmp import Node

# Each list of keyword paths, its separator, a look-alike for that in a name, and its RDF type.
HIERARCHIES = (("lr:hierarchicalSubject", "|", "¦", "rdf:Bag"), ("digiKam:TagsList", "/", "∕", "rdf:Seq"))


def write_people(
    packet: Packet, tags: Sequence[ExportTag], frame: Frame, turns: int, withheld: Withheld
) -> set[str]:
    """Returns the `name_key` of each person whom the packet no longer names."""
    names = [tag.name for tag in tags if tag.name]
    roles = [tag.role.label for tag in tags if tag.role]
    former = {name_key(tag.name) for tag in names_in(packet.node, frame, [])}
    _drop_keywords(packet, former)
    packet.drop("Iptc4xmpExt:PersonInImageWDetails", "MP:RegionInfo")
    packet.drop_items(
        "Iptc4xmpExt:ImageRegion", lambda region: bool(region["Iptc4xmpExt:PersonInImage"].texts)
    )

    def is_kept(region: Node) -> bool:
        name = region["mwg-rs:Name"].text  # digiKam stops reading at the first region without one
        return name not in ("", GAP) and not is_face(region)

    if withheld:
        packet.withhold(withheld)
    width, height = frame.stored_size
    regions = [
        _region(tag, tag.box.turned(-turns).stored(frame.orientation)) for tag in tags if tag.name and tag.box
    ]
    packet.set_regions(
        {"stDim:w": str(width), "stDim:h": str(height), "stDim:unit": "pixel"}, regions, is_kept
    )
    packet.set_list("Iptc4xmpExt:PersonInImage", names)
    add_keywords(packet, [*names, *roles])
    for name, separator, look_alike, kind in HIERARCHIES:
        paths = [
            branch + separator + leaf.replace(separator, look_alike)
            for branch, leaves in ((_("People"), names), (_("Family roles"), roles))
            for leaf in leaves
        ]
        packet.set_list(name, packet[name].texts + paths, kind)
    return former - set(map(name_key, names))


def add_keywords(packet: Packet, keywords: Iterable[str]) -> None:
    packet.set_list("dc:subject", [*packet["dc:subject"].texts, *keywords])


def _drop_keywords(packet: Packet, former: set[str]) -> None:
    """Those of the people it named, and the roles of an earlier export, which may have been corrected."""
    for name, separator, look_alike, kind in HIERARCHIES:
        paths = [path.rpartition(separator) for path in packet[name].texts]
        former = former | {
            name_key(leaf) for branch, _separator, leaf in paths if branch == _("Family roles")
        }
        stale = {
            "".join(path) for path in paths if name_key(path[2].replace(look_alike, separator)) in former
        }
        packet.set_list(name, [text for text in map("".join, paths) if text not in stale], kind)
    packet.set_list(
        "dc:subject", [word for word in packet["dc:subject"].texts if name_key(word) not in former]
    )


def _region(tag: ExportTag, box: Box) -> Fields:
    box = box.clipped()
    numbers = zip("xywh", (*box.centre, box.width, box.height), strict=True)
    area: Fields = {f"stArea:{field}": f"{number:.6f}" for field, number in numbers}
    return {
        "mwg-rs:Name": tag.name,
        "mwg-rs:Type": "Face",
        "mwg-rs:Area": area | {"stArea:unit": "normalized"},
    }
