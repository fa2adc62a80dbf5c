"""An XMP packet that is being edited. Properties that it is not told to change stay as they were written."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy

from lxml import etree

from famgui.domain.withheld import Withheld
from famgui.media import jpeg
from famgui.media.text import Element, writable
from famgui.media.xmp import DESCRIPTION, ITEM, LANGUAGE, NAMESPACES, TAKEN, Node, tag

Fields = dict[str, "str | Fields"]
LONGEST_WORD = 1000  # a longer run without spaces is an encoded picture, in which any name may occur
_OPENING = '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>\n'.encode()
_CLOSING = b'\n<?xpacket end="w"?>'
_ABOUT, _PARSE_TYPE, _HAS_EXTENSION = map(tag, ("rdf:about", "rdf:parseType", "xmpNote:HasExtendedXMP"))
_STAYING = (_ABOUT, _HAS_EXTENSION)
_VALUES = ".//text()|.//@*[local-name() != 'lang' and local-name() != 'parseType']"
DEFAULT_LANGUAGE = "x-default"
CAPTIONS = ("dc:description", "tiff:ImageDescription")  # Immich prefers the second
CIRCA = "Iptc4xmpExt:CircaDateCreated"
_OTHER_DATES = ("exif:DateTimeDigitized", "exif:GPSTimeStamp", "xmp:ModifyDate", "tiff:DateTime", "dc:date")
DATES = (*TAKEN, CIRCA, *_OTHER_DATES)


def namespace_of(name: str) -> str:
    return name[1:].partition("}")[0]


class Packet:
    def __init__(self, sources: Iterable[Element] = (), prefixes: dict[str, str] = NAMESPACES) -> None:
        """Copies the properties of these rdf:RDF elements. A later source overrules an earlier one."""
        descriptions = [description for rdf in sources for description in rdf.iterchildren(DESCRIPTION)]
        # Phones find a motion photo's video by searching for "GCamera:…", so prefixes are kept.
        prefixes = prefixes | {key: uri for part in descriptions for key, uri in part.nsmap.items() if key}
        self._root = etree.Element(tag("x:xmpmeta"), nsmap={"x": NAMESPACES["x"]})
        rdf = etree.SubElement(self._root, tag("rdf:RDF"), nsmap={"rdf": NAMESPACES["rdf"]})
        self._properties = etree.SubElement(rdf, DESCRIPTION, {_ABOUT: ""}, prefixes)
        for description in descriptions:
            self.take_from(description)
        self.node = Node(self._properties)

    def __getitem__(self, name: str) -> Node:
        return self.node[name]

    def take_from(self, description: Element, accepts: Callable[[str], bool] = bool) -> None:
        """`accepts` is given each property's full name."""

        def is_wanted(name: str) -> bool:
            return name.startswith("{") and namespace_of(name) != NAMESPACES["rdf"] and accepts(name)

        for name, value in description.items():
            if is_wanted(name):
                self._drop(name)
                self._properties.set(name, value)
        for element in description:
            if is_wanted(element.tag):
                self._drop(element.tag)
                self._properties.append(copy(element))

    def drop(self, *names: str) -> None:
        for name in names:
            self._drop(tag(name))

    def drop_items_with(self, is_unwanted: Callable[[str], bool]) -> None:
        """Drops each item of any tool's lists that has such a text in it. Authors and captions stay."""
        for holder in self._properties:
            if namespace_of(holder.tag) != NAMESPACES["dc"]:
                for item in reversed(list(holder.iter(ITEM))):  # inner ones first, which spares the outer
                    if any(map(is_unwanted, item.xpath(".//text()|.//@*"))):
                        _remove(item)

    def set_text(self, name: str, text: str) -> None:
        self.drop(name)
        self._properties.set(tag(name), writable(text))

    def set_translatable(self, name: str, text: str) -> None:
        self.set_translations(name, {DEFAULT_LANGUAGE: text})

    def translations(self, name: str) -> dict[str, str]:
        """By language. Empty if the property is missing."""
        items = self._properties.iterfind(f"{tag(name)}/*/{ITEM}")
        found = {item.get(LANGUAGE, DEFAULT_LANGUAGE): item.text or "" for item in items}
        return found or ({DEFAULT_LANGUAGE: self[name].text} if name in self.node else {})

    def set_translations(self, name: str, texts: Mapping[str, str]) -> None:
        self.drop(name)
        choices = etree.SubElement(etree.SubElement(self._properties, tag(name)), tag("rdf:Alt"))
        for language, text in texts.items():
            etree.SubElement(choices, ITEM, {LANGUAGE: language}).text = writable(text)

    def set_default(self, name: str, text: str) -> None:
        """The other languages stay, but for those that only repeated the default."""
        old = self[name].text
        others = {language: each for language, each in self.translations(name).items() if each.strip() != old}
        self.set_translations(name, {DEFAULT_LANGUAGE: text} | others)

    def only(self, name: str) -> Node:
        part = Packet()
        part.take_from(self._properties, tag(name).__eq__)
        return part.node

    def set_list(self, name: str, texts: Iterable[str], kind: str = "rdf:Bag") -> None:
        self.drop(name)
        if distinct := dict.fromkeys(texts):
            items = etree.SubElement(etree.SubElement(self._properties, tag(name)), tag(kind))
            for text in distinct:
                etree.SubElement(items, ITEM).text = writable(text)

    def set_regions(self, size: Fields, regions: list[Fields], keep: Callable[[Node], bool]) -> None:
        """Writes MWG regions, ahead of those present that are to be kept."""
        present = self._properties.iterfind(f"{tag('mwg-rs:Regions')}//{tag('mwg-rs:RegionList')}/*/{ITEM}")
        kept = [copy(item) for item in present if keep(Node(item))]
        self.drop("mwg-rs:Regions")
        if regions or kept:
            holder = _structure(self._properties, "mwg-rs:Regions", {"mwg-rs:AppliedToDimensions": size})
            items = etree.SubElement(etree.SubElement(holder, tag("mwg-rs:RegionList")), tag("rdf:Bag"))
            for region in regions:
                _structure(items, "rdf:li", region)
            items.extend(kept)

    def withhold(self, withheld: Withheld) -> None:
        """Drops each property that names someone, or only the item where the property is a list."""

        def names_someone(text: str) -> bool:
            return (len(text) <= LONGEST_WORD or " " in text) and withheld.is_in(text)

        if not withheld:
            return
        for name, value in self._properties.items():
            if names_someone(value):
                self._drop(name)
        items = (item for item in self._properties.iter(ITEM) if LANGUAGE not in item.attrib)
        for element in [*reversed(list(items)), *self._properties]:
            if any(map(names_someone, element.xpath(_VALUES))):
                _remove(element)

    def bare(self) -> bytes:
        etree.cleanup_namespaces(self._root, keep_ns_prefixes=["xmpNote"])
        return etree.tostring(self._root, encoding="utf-8")

    def encoded(self) -> bytes:
        return _OPENING + self.bare() + _CLOSING

    def jpeg_segments(self) -> list[jpeg.Segment]:
        """Moves the largest properties to an extension until the rest fits in one segment."""
        self.drop("xmpNote:HasExtendedXMP")
        if len(whole := self.encoded()) <= jpeg.MAX_XMP:
            return jpeg.xmp_segments(whole, b"")
        extension = Packet(prefixes=self._properties.nsmap)
        self._properties.set(_HAS_EXTENSION, jpeg.extension_guid(b""))  # holds the place of the real one
        sizes = {name: len(value) for name, value in self._properties.items() if name not in _STAYING}
        sizes |= {element.tag: len(etree.tostring(element)) for element in self._properties}
        largest_last = sorted(sizes, key=sizes.__getitem__)
        while largest_last and (excess := len(self.encoded()) - jpeg.MAX_XMP) > 0:
            while largest_last and excess > 0:
                name = largest_last.pop()
                excess -= sizes[name] + 1
                if name in self._properties.attrib:
                    extension._properties.set(name, self._properties.get(name))
                extension._properties.extend(map(copy, self._properties.iterchildren(name)))
                self._drop(name)
        moved = extension.bare()
        self._properties.set(_HAS_EXTENSION, jpeg.extension_guid(moved))
        return jpeg.xmp_segments(self.encoded(), moved)

    def _drop(self, name: str) -> None:
        self._properties.attrib.pop(name, None)
        for element in list(self._properties.iterchildren(name)):
            _remove(element)


def _remove(element: Element) -> None:
    """lxml takes quadratic time to detach or move a long list, but not to take it apart or copy it."""
    for inner in reversed(list(element.iter())):
        inner.getparent().remove(inner)


def _structure(parent: Element, name: str, fields: Fields) -> Element:
    element = etree.SubElement(parent, tag(name), {_PARSE_TYPE: "Resource"})
    for field, value in fields.items():
        if isinstance(value, str):
            etree.SubElement(element, tag(field)).text = writable(value)
        else:
            _structure(element, field, value)
    return element
