"""A GEDCOM file as nested records that know their line. ged4py parses 5.5.1, and gedcom7 parses 7."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

import gedcom7
from ged4py.detail.io import BinaryFileCR, check_bom
from ged4py.parser import CodecError, GedcomReader, IntegrityError, ParserError, guess_codec
from gedcom7.types import GedcomStructure

from famgui.domain.errors import FamguiError
from famgui.i18n import _

LONGEST_NAME = 120
MOST_PEOPLE = 20_000
MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")

_VERSION_7 = re.compile(r"^1 GEDC *\n2 VERS 7", re.MULTILINE)
_LINE = re.compile(r"\d\d? +(?:@[^@]+@ +)?(?P<tag>[A-Z_][A-Z0-9_]*)(?: |$)")
_PERSON = re.compile(r"@ +INDI[ \t]*\n")
_HEADER_BYTES = 100_000  # in which the character set is named
_TOO_DEEP = re.compile(r"\d{3,} ")
_FREE_TEXT = {"NOTE", "TEXT", "CONT", "CONC"}

_Line = tuple[int, str | None, str, str]  # level, cross-reference, tag, value


class BadGedcom(FamguiError):
    def __init__(self, line: int, reason: str) -> None:
        super().__init__(_("Line {line}: {reason}").format(line=line, reason=reason))


@dataclass
class Record:
    line: int
    xref: str | None
    tag: str
    value: str
    parts: list["Record"] = field(default_factory=list)

    def all(self, *tags: str) -> list["Record"]:
        return [part for part in self.parts if part.tag in tags]

    def text(self, *path: str) -> str:
        """The first value at that path of tags, or nothing."""
        if not path:
            return self.value.strip()
        return next(filter(None, (part.text(*path[1:]) for part in self.all(path[0]))), "")


def read_records(content: bytes) -> list[Record]:
    whole = _decoded(content).replace("\r\n", "\n").replace("\r", "\n").rstrip()
    _check_outline(whole)
    lines = _meaningful_lines(whole)
    numbers, text = list(lines), "\n".join(lines.values())
    try:
        parsed = list(_version_7(gedcom7.loads(text), 0) if _VERSION_7.search(text) else _version_5(text))
    except gedcom7.GedcomParseError as error:
        raise _unreadable(lines, numbers[(error.line_number or 1) - 1]) from error
    except (ParserError, IntegrityError) as error:
        raise _unreadable(lines, numbers[int(re.findall(r"at line (\d+)", str(error))[0]) - 1]) from error
    return _nested(numbers, parsed)


def _check_outline(text: str) -> None:
    """What can be refused without going through the lines, which takes long in a large file."""
    if not re.match(r"\s*0 +HEAD\b", text):
        first_line = text.count("\n", 0, len(text) - len(text.lstrip())) + 1
        raise BadGedcom(first_line, _("This is no GEDCOM file, which would start with “0 HEAD”."))
    if not re.fullmatch(r"\s*0 +TRLR", text[text.rfind("\n") + 1 :]):
        reason = _("The file ends without “0 TRLR”, so it may have been cut short.")
        raise BadGedcom(text.count("\n") + 1, reason)
    if next(islice(_PERSON.finditer(text), MOST_PEOPLE, None), None):
        reason = _("It has more than {limit} people. Export only your closer relatives.")
        raise FamguiError(reason.format(limit=MOST_PEOPLE))


def _decoded(content: bytes) -> str:
    """Bytes that are no text are replaced: some programs split a letter between two lines of a note."""
    try:
        codec = check_bom(io.BytesIO(content))
        header = BinaryFileCR(io.BytesIO(content[:_HEADER_BYTES]))
        codec = codec or guess_codec(header, require_char=True, warn=False)[0]
    except (CodecError, OSError, ValueError):
        codec = "utf-8"  # version 7 names no character set
    return content.decode(codec, "replace").removeprefix("\ufeff").rstrip("\x1a\0")


def _meaningful_lines(text: str) -> dict[int, str]:
    """By number. Leaves out blank lines, and the bare line breaks that MyHeritage writes inside notes."""
    lines, in_note = {}, False
    for number, line in enumerate(text.split("\n"), 1):
        if match := _LINE.match(line := line.lstrip()):
            in_note = match["tag"] in _FREE_TEXT
        elif not in_note and _TOO_DEEP.match(line):
            raise BadGedcom(number, _("Records can be nested at most 99 levels deep."))
        if match or (line and not in_note):
            lines[number] = line.rstrip()
    return lines


def _version_5(text: str) -> Iterator[_Line]:
    content = re.sub(r"(?m)^1\s+CHAR\s.*", "1 CHAR UTF-8", text).encode()
    with GedcomReader(io.BytesIO(content), encoding="utf-8") as reader:
        for line in reader.GedcomLines(0):
            yield line.level, line.xref_id, line.tag.upper(), (line.value or b"").decode().replace("@@", "@")


def _version_7(structures: Iterable[GedcomStructure], level: int) -> Iterator[_Line]:
    for structure in structures:
        first, *continued = (structure.pointer or structure.text).split("\n")
        yield level, structure.xref, structure.tag, first
        yield from ((level + 1, None, "CONT", text) for text in continued)
        yield from _version_7(structure.children, level + 1)


def _nested(numbers: list[int], lines: list[_Line]) -> list[Record]:
    open_records = [Record(0, None, "", "")]
    for number, (level, xref, tag, value) in zip(numbers, lines, strict=True):
        del open_records[level + 1 :]
        if tag == "CONC":
            open_records[-1].value += value
        else:
            open_records[-1].parts.append(record := Record(number, xref, tag, value))
            open_records.append(record)
    return open_records[0].parts


def _unreadable(lines: dict[int, str], number: int) -> BadGedcom:
    return BadGedcom(number, _("“{text}” is not valid GEDCOM at this point.").format(text=lines[number][:60]))
