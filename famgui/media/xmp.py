"""XMP as a tree of properties, whichever of RDF's several spellings a tool chose."""

from collections.abc import Iterator
from functools import cache

from famgui.domain.errors import UnreadableFile
from famgui.i18n import _
from famgui.media.limits import MAX_XMP_PROPERTIES
from famgui.media.text import Element, parse_xml

NAMESPACES = {
    "x": "adobe:ns:meta/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "xmpNote": "http://ns.adobe.com/xmp/note/",
    "xmpDM": "http://ns.adobe.com/xmp/1.0/DynamicMedia/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "xmpRights": "http://ns.adobe.com/xap/1.0/rights/",
    "Iptc4xmpCore": "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "Iptc4xmpExt": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
    "stArea": "http://ns.adobe.com/xmp/sType/Area#",
    "stDim": "http://ns.adobe.com/xap/1.0/sType/Dimensions#",
    "acdsee": "http://ns.acdsee.com/iptc/1.0/",
    "acdsee-rs": "http://ns.acdsee.com/regions/",
    "acdsee-stArea": "http://ns.acdsee.com/sType/Area#",
    "acdsee-stDim": "http://ns.acdsee.com/sType/Dimensions#",
    "mediapro": "http://ns.iview-multimedia.com/mediapro/1.0/",
    "expressionmedia": "http://ns.microsoft.com/expressionmedia/1.0/",
    "MicrosoftPhoto": "http://ns.microsoft.com/photo/1.0/",
    "MP": "http://ns.microsoft.com/photo/1.2/",
    "MPRI": "http://ns.microsoft.com/photo/1.2/t/RegionInfo#",
    "MPReg": "http://ns.microsoft.com/photo/1.2/t/Region#",
}
TAKEN = ("exif:DateTimeOriginal", "photoshop:DateCreated", "xmp:CreateDate")
LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


@cache
def tag(name: str) -> str:
    """The full form of a name such as "dc:subject"."""
    prefix, local = name.split(":")
    return f"{{{NAMESPACES[prefix]}}}{local}"


DESCRIPTION, ITEM = tag("rdf:Description"), tag("rdf:li")


def parse_xmp(packet: bytes) -> Element:
    """The packet's rdf:RDF element."""
    rdf = next(parse_xml(packet).iter(tag("rdf:RDF")), None)
    if rdf is None:
        raise UnreadableFile(_("it holds no XMP"))
    if sum(1 + len(part) + len(part.attrib) for part in rdf) > MAX_XMP_PROPERTIES:
        raise UnreadableFile(_("it has more than {limit} properties").format(limit=MAX_XMP_PROPERTIES))
    return rdf


class Node:
    """A packet, structure, list or value. What is missing reads as an empty node."""

    def __init__(self, value: Element | str = "") -> None:
        self._value = value

    def __getitem__(self, name: str) -> "Node":
        if isinstance(self._value, str):
            return Node()
        wanted = tag(name)
        for holder in (self._value, *self._value.iterchildren(DESCRIPTION)):
            if (found := holder.get(wanted)) is not None:
                return Node(found)
            if (found := next(holder.iterchildren(wanted), None)) is not None:
                return Node(found)
        return Node()

    def __contains__(self, name: str) -> bool:
        """True also for a property that is there but empty."""
        return not isinstance(self[name]._value, str) or bool(self[name].text)

    def __iter__(self) -> Iterator["Node"]:
        """The items of a list. Some tools write a list of one as a plain value."""
        items = [] if isinstance(self._value, str) else self._value.findall(f"*/{ITEM}")
        return iter(map(Node, items) if items else [self] if self.text else [])

    @property
    def text(self) -> str:
        """A plain value, or the default language of a translated one."""
        if isinstance(self._value, str):
            return self._value.strip()
        if items := self._value.findall(f"*/{ITEM}"):
            return Node(next((item for item in items if item.get(LANGUAGE) == "x-default"), items[0])).text
        plain = (self._value.text or "").strip() or self._value.get(tag("rdf:resource"), "")
        return plain or self["rdf:value"].text

    @property
    def texts(self) -> list[str]:
        return [text for item in self if (text := item.text)]
