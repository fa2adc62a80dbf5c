"""The XMP of a copy: which of the original's properties go out, and what the library adds."""

from collections.abc import Iterable
from contextlib import suppress

from famgui.domain.errors import UnreadableFile
from famgui.domain.exports import ExportItem
from famgui.domain.text import name_key
from famgui.domain.withheld import Withheld
from famgui.media.marks import mark_paths
from famgui.media.regions import kind_of
from famgui.media.text import Element
from famgui.media.writing.packet import CAPTIONS, Packet, namespace_of
from famgui.media.writing.people import HIERARCHIES, drop_people, write_keywords
from famgui.media.xmp import DESCRIPTION, NAMESPACES, TAKEN, Node, parse_xmp, tag

RATING, WINDOWS_RATING = "xmp:Rating", "MicrosoftPhoto:Rating"
_WORDS = ("dc:title", "dc:description", "dc:subject", "dc:creator", "dc:rights", "photoshop:Headline")
_MARKS = ("xmp:Rating", "xmp:Label", "mwg-rs:Regions", "Iptc4xmpExt:PersonInImage")
# What a default copy keeps. The rest may hold places, serial numbers, thumbnails or paths.
HARMLESS = frozenset(map(tag, (*_WORDS, *_MARKS, *TAKEN, *(name for name, *_rest in HIERARCHIES))))
_PANORAMA = "http://ns.google.com/photos/1.0/panorama/"
# What moves from a sidecar into a picture. A RAW developer's settings would be applied to it a second time.
_DESCRIPTIVE = frozenset(NAMESPACES[prefix] for prefix in NAMESPACES.keys() - {"tiff", "xmpNote"})


def readable(packets: Iterable[bytes]) -> list[Element]:
    """Damaged XMP is left behind, since there is no telling whom it names."""
    trees = []
    for packet in packets:
        with suppress(UnreadableFile):
            trees.append(parse_xmp(packet))
    return trees


def carried_over(
    inside: list[Element], beside: list[Element], complete: bool, is_sidecar: bool, is_cropped: bool = False
) -> Packet:
    """From the XMP inside a picture and in its sidecars, which overrule it."""
    if complete:
        packet = Packet(inside + beside if is_sidecar else inside)
        for description in _descriptions([] if is_sidecar else beside):
            packet.take_from(description, lambda name: namespace_of(name) in _DESCRIPTIVE)
        return packet
    packet = Packet(prefixes=NAMESPACES | {"GPano": _PANORAMA})
    for description in _descriptions(inside + beside):
        packet.take_from(
            description, lambda name: name in HARMLESS or (namespace_of(name) == _PANORAMA and not is_cropped)
        )
    return packet


def write_words(
    packet: Packet, item: ExportItem, former: Iterable[str], withheld: Withheld, is_new_caption: bool
) -> tuple[str, ...]:
    """Writes the title, caption and keywords, and returns the last. `former` is whom the original named."""
    names = {name_key(tag.name) for tag in item.tags}
    gone = drop_people(packet, but=names) | set(map(name_key, former)) - names
    packet.withhold(withheld)
    if item.caption and (is_new_caption or not (packet["dc:description"].text or packet["dc:title"].text)):
        for name in CAPTIONS if is_new_caption else CAPTIONS[:1]:
            packet.set_translatable(name, item.caption)
    elif is_new_caption:
        packet.drop(*CAPTIONS, *([] if packet["dc:description"].text else ["dc:title"]))
    if item.title == "":
        packet.drop("dc:title")
    elif item.caption and (title := withheld.allowed(item.title)) and title != packet["dc:title"].text:
        packet.set_translatable("dc:title", title)  # without a caption, it would be read as one
    keywords = (word for word in item.keywords if name_key(word) not in gone and not withheld.is_in(word))
    if item.albums:
        packet.set_text("xmpDM:album", item.albums[0])  # it can hold only one
    return write_keywords(packet, keywords, item.tags, marks=mark_paths(item.albums, item.favourite))


def write_rating(packet: Packet, stars: int | None, stated: int | None) -> bool:
    """Returns whether the library's stars overrule those that the original states."""
    if stars is None or stars == (stated or 0):
        if stated is not None:
            packet.set_text(RATING, packet[RATING].text or str(stated))
        return False
    packet.set_text(RATING, str(stars))
    packet.drop(WINDOWS_RATING)
    return True


def is_named_thing(region: Node) -> bool:
    """Such as a barcode."""
    return bool(region["mwg-rs:Name"].text) and not kind_of(region)


def _descriptions(trees: list[Element]) -> list[Element]:
    return [description for rdf in trees for description in rdf.iterchildren(DESCRIPTION)]
