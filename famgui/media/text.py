"""Sidecar files as text, and XML as a tree."""

import codecs
import json
import re
from typing import TypeAlias

from lxml import etree

from famgui.domain.errors import UnreadableFile
from famgui.i18n import _
from famgui.media import zips
from famgui.media.limits import MAX_SIDECAR_BYTES, MAX_XML_ELEMENTS, MEGABYTE

Element: TypeAlias = etree._Element
# Control characters, lone surrogates and non-characters: neither XML nor SQLite can hold them all.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")
_HIGH_RUN = re.compile(rb"[\x80-\xff]{4}")
# The bytes themselves tell which UTF they are, and editors change it without changing the declaration.
_DECLARED = re.compile(
    rb"""\s*<\?xml[^>]{0,60}encoding=["'](?!utf|ucs|unicode)([\w-]{1,30})""", re.IGNORECASE
)


def read_sidecar(path: str) -> bytes:
    with zips.opened(path) as file:
        return file.read(min(zips.stat(path).st_size, MAX_SIDECAR_BYTES) + 1)


def decoded(data: bytes, limit: int = MAX_SIDECAR_BYTES, encoding: str | None = None) -> str:
    if len(data) > limit:
        reason = _("it is larger than the limit of {limit} MB")
        raise UnreadableFile(reason.format(limit=limit // MEGABYTE))
    try:
        return data.decode(encoding or json.detect_encoding(data), "western")
    except UnicodeError as error:
        reason = _("line {line} is not UTF-8 text; save the file as UTF-8")
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise UnreadableFile(reason.format(line=line)) from error
    except LookupError as error:
        reason = _("its encoding “{name}” is unknown; save the file as UTF-8")
        raise UnreadableFile(reason.format(name=encoding)) from error


def _western(error: UnicodeError) -> tuple[str, int]:
    """Picasa and old taggers leave Windows-1252 letters in UTF-8. A run of them is another alphabet."""
    if not isinstance(error, UnicodeDecodeError) or _HIGH_RUN.match(
        error.object[error.start : error.start + 4]
    ):
        raise error
    return error.object[error.start : error.start + 1].decode("cp1252", "replace"), error.start + 1


codecs.register_error("western", _western)


def parse_xml(data: bytes) -> Element:
    """Entities can only be declared in a document type, so none is ever expanded.

    The text is decoded first, as lxml refuses stray Windows-1252 bytes, and UTF-8 that is declared as UTF-16.
    """
    declared = _DECLARED.match(data)
    text = decoded(data, encoding=declared[1].decode() if declared else None).strip("\0 \t\r\n")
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
    """Text that needs no change is not copied, so that a message can still be stored without its language."""
    return _UNWRITABLE.sub("", text) if _UNWRITABLE.search(text) else text
