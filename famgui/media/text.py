"""Sidecar files as text, and XML as a tree."""

import json
import re
from pathlib import Path
from typing import TypeAlias

from lxml import etree

from famgui.domain.errors import UnreadableFile
from famgui.i18n import _
from famgui.media.limits import MAX_SIDECAR_BYTES, MAX_XML_ELEMENTS, MEGABYTE

Element: TypeAlias = etree._Element
# Control characters, lone surrogates and non-characters: neither XML nor SQLite can hold them all.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")


def read_sidecar(path: str) -> bytes:
    with Path(path).open("rb") as file:
        return file.read(min(Path(path).stat().st_size, MAX_SIDECAR_BYTES) + 1)


def decoded(data: bytes, limit: int = MAX_SIDECAR_BYTES) -> str:
    if len(data) > limit:
        reason = _("it is larger than the limit of {limit} MB")
        raise UnreadableFile(reason.format(limit=limit // MEGABYTE))
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        reason = _("line {line} is not UTF-8 text; save the file as UTF-8")
        raise UnreadableFile(reason.format(line=data.count(b"\n", 0, error.start) + 1)) from error


def parse_xml(data: bytes) -> Element:
    """Entities can only be declared in a document type, so none is ever expanded."""
    text = decoded(data).strip("\0 \t\r\n")
    if "<!DOCTYPE" in text:
        raise UnreadableFile(_("it declares a document type, which is never read"))
    if text.count("<") - text.count("</") > MAX_XML_ELEMENTS:
        raise UnreadableFile(_("it has more than {limit} elements").format(limit=MAX_XML_ELEMENTS))
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:  # also for nesting past libxml2's limit of 256
        raise UnreadableFile(_("it is not valid XML ({detail})").format(detail=error.msg)) from error


def writable(text: str) -> str:
    return _UNWRITABLE.sub("", text)
