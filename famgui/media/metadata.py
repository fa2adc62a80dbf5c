"""Gathers a photo's date, caption, keywords and names from the file and its sidecars."""

import re
from collections import ChainMap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from famgui.domain.errors import UnreadableFile
from famgui.domain.picture import DateSource, Metadata
from famgui.domain.text import tidy
from famgui.i18n import _
from famgui.media import picasa
from famgui.media.embedded import EXIV2_ERRORS, Embedded
from famgui.media.moments import moment_in_name, parse_moment
from famgui.media.pictures import OpenPicture
from famgui.media.positions import exif_position, xmp_position
from famgui.media.regions import Frame, merged, names_in, number
from famgui.media.takeout import parse_takeout
from famgui.media.text import read_sidecar, writable
from famgui.media.walk import FoundFile, suffix_of
from famgui.media.xmp import Node, parse_xmp

# Never the dates of modification: editing a photo does not make it younger.
EXIF_DATES = ("Exif.Photo.DateTimeOriginal", "Exif.Image.DateTimeOriginal")
XMP_DATES = ("exif:DateTimeOriginal", "photoshop:DateCreated", "xmp:CreateDate")
# The caption that cameras give every photo.
_BOILERPLATE = re.compile(
    r".*DIGITAL CAMERA|SONY DSC|SAMSUNG( CAMERA PICTURES| CSC)?"
    r"|DCIM[\\/]\d.*|default|Exif_JPEG_\w+|<.*(Samsung|Digimax).*>|"
)


def read_metadata(found: FoundFile, data: bytes, picture: OpenPicture) -> tuple[Metadata, list[str]]:
    """Also returns warnings. A source that cannot be read costs only what it held."""
    return gather(found, picture.embedded, Frame(picture.orientation or 1, picture.size))


def gather(found: FoundFile, embedded: Embedded, frame: Frame) -> tuple[Metadata, list[str]]:
    warnings: list[str] = []
    sources = [
        *_xmp_sources(found, embedded, frame, warnings),
        *_exif_sources(embedded, warnings),
        *_picasa_sources(found, frame, warnings),
    ]
    for path in found.sidecars_ending("json"):
        with _reading(Path(path).name, warnings) as problems:
            sources.append(parse_takeout(read_sidecar(path), problems))
    sources.append(Metadata(moment_in_name(Path(found.path).name), DateSource.FILE_NAME))

    dated = (
        source for kind in DateSource for source in sources if source.taken and source.date_source is kind
    )
    date = next(dated, Metadata())
    captions = (writable(source.caption or "").replace("\r\n", "\n").strip() for source in sources)
    keywords = (tidy(keyword) for source in sources for keyword in source.keywords)
    metadata = Metadata(
        taken=date.taken,
        date_source=date.date_source,
        caption=next(filter(None, captions), None),
        keywords=tuple(dict.fromkeys(filter(None, keywords))),
        rating=next((source.rating for source in sources if source.rating is not None), None),
        position=next((source.position for source in sources if source.position), None),
        names=tuple(merged((source.names for source in sources), warnings)),
    )
    return metadata, list(dict.fromkeys(warnings))


@contextmanager
def _reading(source: str, warnings: list[str]) -> Iterator[list[str]]:
    """Collects the problems of one source, and turns its failure into one more."""
    problems: list[str] = []
    try:
        yield problems
    except (UnreadableFile, OSError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        warnings.append(writable(_("{source} was not read: {reason}").format(source=source, reason=reason)))
    warnings.extend(writable(f"{source}: {problem}") for problem in problems)


def _xmp_sources(
    found: FoundFile, embedded: Embedded, frame: Frame, warnings: list[str]
) -> Iterator[Metadata]:
    """Sidecars first: a tool that writes one leaves the file's own, older XMP as it was."""
    for path in found.sidecars_ending("xmp"):
        with _reading(Path(path).name, warnings) as problems:
            yield xmp_metadata(read_sidecar(path), frame, problems)
    for packet in embedded.xmp_packets():
        with _reading(_("The XMP inside the file"), warnings) as problems:
            yield xmp_metadata(packet, frame, problems)


def xmp_metadata(packet: bytes, frame: Frame, problems: list[str]) -> Metadata:
    xmp = Node(parse_xmp(packet))
    keywords = xmp["dc:subject"].texts
    for name, separator in (("lr:hierarchicalSubject", "|"), ("digiKam:TagsList", "/")):
        keywords += [path.rpartition(separator)[2] for path in xmp[name].texts]
    return Metadata(
        taken=_first_moment((xmp[name].text for name in XMP_DATES), problems),
        date_source=DateSource.XMP,
        caption=_first_caption(xmp[name].text for name in ("dc:description", "dc:title")),
        keywords=tuple(keywords),
        rating=_stars(number(xmp["xmp:Rating"].text)),
        position=xmp_position(xmp),
        names=tuple(names_in(xmp, frame, problems)),
    )


def _exif_sources(embedded: Embedded, warnings: list[str]) -> Iterator[Metadata]:
    with _reading("EXIF", warnings) as problems:
        try:
            if not embedded.damaged:
                yield from _exif_and_iptc(embedded, problems)
                return
        except EXIV2_ERRORS:
            pass
        raise UnreadableFile(_("it is damaged"))


def _exif_and_iptc(embedded: Embedded, problems: list[str]) -> Iterator[Metadata]:
    title, keywords = (embedded.text(f"Exif.Image.XP{name}") for name in ("Title", "Keywords"))
    captions = [
        *embedded.iptc("Iptc.Application2.Caption"),
        embedded.text("Exif.Image.ImageDescription"),
        title,
    ]
    yield Metadata(
        taken=_first_moment(map(embedded.text, EXIF_DATES), problems),
        date_source=DateSource.EXIF,
        caption=_first_caption(captions),
        keywords=(*embedded.iptc("Iptc.Application2.Keywords"), *keywords.split(";")),
        rating=next(map(_stars, embedded.numbers("Exif.Image.Rating")), None),
        position=exif_position(embedded),
    )
    # IPTC's date ranks with XMP, which succeeded it. So does the moment of digitising, after both:
    # for a scan it is decades later than the date that someone typed.
    days, times = (embedded.iptc(f"Iptc.Application2.{part}Created") for part in ("Date", "Time"))
    stamps = [" ".join([day, *times[:1]]) for day in days]
    stamps += [embedded.png_date, embedded.text("Exif.Photo.DateTimeDigitized")]
    yield Metadata(_first_moment(stamps, problems), DateSource.XMP)


def _picasa_sources(found: FoundFile, frame: Frame, warnings: list[str]) -> Iterator[Metadata]:
    photo, files = Path(found.path), {}
    for path in found.sidecars_ending("ini", "xml"):
        with _reading(Path(path).name, warnings):
            status = Path(path).stat()
            parsed = _picasa_file(path, status.st_size, status.st_mtime_ns)
            if isinstance(parsed, str):
                raise UnreadableFile(parsed)
            files[Path(path)] = parsed
    contacts = ChainMap(*(file.contacts for file in files.values()))
    orientation = 1 if found.is_raw else frame.orientation
    for place, file in files.items():
        if place.parent == photo.parent:
            with _reading(place.name, warnings) as problems:
                yield picasa.picasa_metadata(file, photo.name, contacts, orientation, problems)


@lru_cache(maxsize=16)
def _picasa_file(path: str, size: int, modified_ns: int) -> picasa.PicasaFile | str:
    """The file, or why it cannot be read. Cached, since every photo of a folder shares it."""
    try:
        return (picasa.parse_ini if suffix_of(path) == "ini" else picasa.parse_contacts)(read_sidecar(path))
    except UnreadableFile as error:
        return str(error)


def _first_moment(texts: Iterable[str], problems: list[str]) -> datetime | None:
    for text in texts:
        try:
            if moment := parse_moment(text):
                return moment
        except ValueError:
            problems.append(_("“{value}” is not a date such as 2019-05-17").format(value=text[:40]))
    return None


def _first_caption(texts: Iterable[str]) -> str | None:
    return next((text for text in texts if not _BOILERPLATE.fullmatch(writable(text).strip())), None)


def _stars(rating: float) -> int | None:
    """Lightroom's -1, for a rejected photo, counts as no stars."""
    return max(0, round(rating)) if -1 <= rating <= 5 else None
