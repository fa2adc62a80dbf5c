"""Picasa's per-folder ini file and its address book."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from famgui.domain.box import Box
from famgui.domain.errors import UnreadableFile
from famgui.domain.moving_in import Program
from famgui.domain.picture import InAlbum, Metadata, NameTag
from famgui.domain.text import tidy
from famgui.i18n import _
from famgui.media.limits import MAX_NAMES, MAX_PICASA_LINES
from famgui.media.pairing import folded
from famgui.media.text import decoded, parse_xml, writable

UNNAMED = frozenset({"", "ffffffffffffffff"})
_FACE = re.compile(r"rect64\(([0-9a-f]{1,16})\)\s*(?:,\s*([0-9a-f]*))?")
_ROTATION = re.compile(r"rotate\((-?[0-9])\)")  # clockwise quarters


@dataclass
class PicasaFile:
    contacts: dict[str, str] = field(default_factory=dict)  # id: name
    sections: dict[str, dict[str, str]] = field(default_factory=dict)  # by folded file name
    bad_lines: dict[str, int] = field(default_factory=dict)  # the first of each section


def parse_ini(data: bytes) -> PicasaFile:
    """Not configparser: Picasa repeats sections, and one damaged line must not cost the whole folder."""
    ini, section = PicasaFile(), ""
    lines = re.split(r"\r\n?|\n", decoded(data), maxsplit=MAX_PICASA_LINES)
    if len(lines) > MAX_PICASA_LINES:
        raise UnreadableFile(_("it has more than {limit} lines").format(limit=MAX_PICASA_LINES))
    for number, line in enumerate(lines, 1):
        line = line.strip("\0\x1a\ufeff \t\xa0")
        key, equals, value = line.partition("=")
        if line.startswith("[") and line.endswith("]"):
            section = folded(line[1:-1].strip())
        elif equals and section == "contacts2":
            ini.contacts[_contact_id(key)] = value.partition(";")[0]
        elif equals:
            ini.sections.setdefault(section, {})[key.strip().lower()] = value.strip()
        elif line and not line.startswith((";", "#")):
            ini.bad_lines.setdefault(section, number)
            if line.startswith("["):  # what follows belongs to some other photo
                section = ""
    return ini


def parse_contacts(data: bytes) -> PicasaFile:
    contacts = parse_xml(data).iter("contact")
    return PicasaFile({_contact_id(contact.get("id", "")): contact.get("name", "") for contact in contacts})


def picasa_metadata(
    ini: PicasaFile, name: str, contacts: Mapping[str, str], orientation: int, warnings: list[str]
) -> Metadata:
    entry = ini.sections.get(folded(name), {})
    if line := ini.bad_lines.get(folded(name)):
        warnings.append(_("line {line} is damaged").format(line=line))
    names = []
    # One past the limit is kept, so that `regions.merged` warns of it.
    faces = entry.get("faces", "").lower().split(";", MAX_NAMES + 1)[: MAX_NAMES + 1]
    for face in filter(None, map(str.strip, faces)):
        found = _FACE.fullmatch(face)
        if not found:
            warnings.append(_("“{value}” is not a face as Picasa writes it").format(value=face[:60]))
        elif (contact := _contact_id(found[2] or "")) in contacts and contact not in UNNAMED:
            box = _rectangle(found[1])
            names.append(NameTag(contacts[contact], box.upright(orientation) if box.area else None))
        elif contact not in UNNAMED:
            warnings.append(_("a face’s name is in Picasa’s contacts.xml; copy that file into this folder"))
    keywords = tuple(entry.get("keywords", "").split(","))
    rotation = _ROTATION.fullmatch(entry.get("rotate", "").lower())
    in_hidden_folder = ini.sections.get("picasa", {}).get("p2category") == "Hidden Folders"
    return Metadata(
        caption=entry.get("caption"),
        keywords=keywords,
        names=tuple(names),
        rating=5 if entry.get("star", "").lower() == "yes" else None,
        archived=in_hidden_folder or entry.get("hidden", "").lower() == "yes",
        extra_turns=int(rotation[1]) % 4 if rotation else 0,
        albums=tuple(_albums(ini, entry.get("albums", ""))),
        program=Program.PICASA if entry else None,
    )


def _albums(ini: PicasaFile, tokens: str) -> Iterator[InAlbum]:
    """Each folder's file describes the albums that its photos are in."""
    for token in map(str.strip, tokens.lower().split(",")):
        if title := tidy(writable(ini.sections.get(f".album:{token}", {}).get("name", ""))):
            yield InAlbum(f"{Program.PICASA}:{writable(token)}", title)


def _contact_id(text: str) -> str:
    return text.strip().lower().lstrip("0")  # Picasa drops leading zeros in some places only


def _rectangle(digits: str) -> Box:
    left, top, right, bottom = (int(digits, 16) >> shift & 0xFFFF for shift in (48, 32, 16, 0))
    return Box(*(value / 65536 for value in (left, top, max(0, right - left), max(0, bottom - top))))
