"""Loads a catalogue. Parsing a .po file is slow, so its compiled form is kept in the user's cache."""

import zlib
from contextlib import suppress
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from string import Formatter
from typing import TYPE_CHECKING

from famgui.i18n.choice import CATALOGUES, ENGLISH

if TYPE_CHECKING:
    from babel.messages import Message


@cache
def translations(code: str) -> NullTranslations:
    if code == ENGLISH:
        return NullTranslations()
    from platformdirs import user_cache_path

    source = (CATALOGUES / f"{code}.po").read_bytes()
    kept = user_cache_path("famgui", appauthor=False) / "languages" / f"{code}.mo"
    with suppress(OSError):
        data = kept.read_bytes()
        if data[:4] == _check(source, data[4:]):
            return GNUTranslations(BytesIO(data[4:]))
    compiled = _compiled(source)
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(_check(source, compiled) + compiled)
    return GNUTranslations(BytesIO(compiled))


def _check(source: bytes, compiled: bytes) -> bytes:
    """Covers both, so that neither an outdated file nor a half-written one is used."""
    return zlib.crc32(compiled, zlib.crc32(source)).to_bytes(4)


def _compiled(source: bytes) -> bytes:
    from babel.messages import mofile, pofile

    catalogue, compiled = pofile.read_po(BytesIO(source.removeprefix(b"\xef\xbb\xbf"))), BytesIO()
    for message in list(catalogue):
        if message.id and fault(message):  # it shows in English, where it would otherwise raise
            catalogue.delete(message.id, message.context)
    mofile.write_mo(compiled, catalogue)
    return compiled.getvalue()


def forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return list(text) if isinstance(text, tuple | list) else [text or ""]


def placeholders(text: str) -> set[str]:
    return {name for _words, name, _form, _conversion in Formatter().parse(text) if name is not None}


def fault(message: "Message") -> str | None:
    """Why a translation cannot be used. One for a single thing may leave its count out."""
    sources, texts = forms(message.id), forms(message.string)
    if not all(texts):
        return "not translated"
    offered = set().union(*map(placeholders, sources))
    needed = placeholders(sources[0]) & placeholders(sources[-1])
    try:
        used = list(map(placeholders, texts))
    except ValueError:
        return "a brace is not closed"
    if unknown := set().union(*used) - offered:
        return f"unknown placeholders: {sorted(unknown)}"
    lacking = [needed - {"count"} - each for each in used[:-1]] + [placeholders(sources[-1]) - used[-1]]
    return f"missing placeholders: {sorted(set().union(*lacking))}" if any(lacking) else None
