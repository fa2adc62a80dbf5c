"""Gathers a photo's date, caption, keywords and names from the file and its sidecars."""

import re
from collections import ChainMap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Protocol

from famgui.domain.box import ORIENTATION_OF_TURNS
from famgui.domain.errors import UnreadableFile
from famgui.domain.picture import Metadata, NameTag
from famgui.domain.text import tidy
from famgui.i18n import _, joined
from famgui.media import picasa, zips
from famgui.media.dating import Origin, StatedDates
from famgui.media.embedded import EXIV2_ERRORS, Embedded
from famgui.media.file_names import date_in_name, names_a_screenshot
from famgui.media.marks import KeywordPath, albums_among, is_mark
from famgui.media.moments import Dated, exact, parse_circa, parse_date, parse_offset
from famgui.media.orientation import combined
from famgui.media.pictures import OpenPicture
from famgui.media.positions import exif_position, xmp_position
from famgui.media.regions import (
    NO_FRAME,
    PEOPLE_BRANCHES,
    PETS_BRANCH,
    ROLES_BRANCH,
    Frame,
    keyword_paths,
    merged,
    names_in,
    names_of_other_regions,
    number,
)
from famgui.media.takeout import is_out_of_sight, parse_album, parse_takeout
from famgui.media.text import read_sidecar, writable
from famgui.media.walk import FoundFile, suffix_of
from famgui.media.xmp import TAKEN, Node, parse_xmp

# Never the dates of modification: editing a photo does not make it younger.
EXIF_DATES = ("Exif.Photo.DateTimeOriginal", "Exif.Image.DateTimeOriginal")
APPLE_SCREENSHOT = "Screenshot"  # in the user's comment
DARKTABLE = "darktable"  # the root of that program's tags, such as darktable|format|cr2
# The caption that cameras give every photo.
_BOILERPLATE = re.compile(
    r".*DIGITAL CAMERA|SONY DSC|SAMSUNG( CAMERA PICTURES| CSC)?|Screenshot"
    r"|DCIM[\\/]\d.*|default|Exif_JPEG_\w+|<.*(Samsung|Digimax).*>|"
)


class VideoTags(Protocol):
    """What a video file states."""

    metadata: Metadata  # dated only where it gives the local time
    utc: datetime | None
    xmp: bytes | None


def read_metadata(found: FoundFile, data: bytes, picture: OpenPicture) -> tuple[Metadata, list[str]]:
    """Also returns warnings. A source that cannot be read costs only what it held."""
    metadata, warnings = gather(found, picture.embedded, Frame(picture.orientation or 1, picture.size))
    if picture.is_cut_short:
        warnings.append(_("The file is cut short, so only a part of the picture shows"))
    return metadata, warnings


def gather(found: FoundFile, embedded: Embedded, frame: Frame) -> tuple[Metadata, list[str]]:
    sources = _Sources(found, frame)
    sources.read_xmp(embedded.xmp_packets())
    sources.read_exif(embedded)
    sources.read_others()
    return sources.merged()


def read_video_metadata(found: FoundFile, video: VideoTags) -> tuple[Metadata, list[str]]:
    """Names lose their boxes, since a box does not say which frame it is for."""
    sources = _Sources(found, NO_FRAME)
    sources.read_xmp(filter(None, [video.xmp]))
    if video.utc:  # taggers copy it into XMP without its zone, where it would pass for the local time
        sources.dates.discard(video.utc.replace(tzinfo=None))
    sources.stated.append(video.metadata)
    sources.dates.add(Origin.CAMERA, exact(video.metadata.taken))
    sources.read_thm()
    sources.read_others()
    sources.dates.add(Origin.SAVED, exact(video.utc))
    metadata, warnings = sources.merged()
    names = tuple(dict.fromkeys(NameTag(tag.name, kind=tag.kind) for tag in metadata.names))
    return replace(metadata, names=names, extra_turns=0), warnings


class _Sources:
    """What each source states, the most trusted first."""

    def __init__(self, found: FoundFile, frame: Frame) -> None:
        local = tuple(path for path in found.sidecars if path not in found.cloud_sidecars)
        self._found, self._frame, self._name = found._replace(sidecars=local), frame, Path(found.path).name
        waiting = _("{source} is kept in the cloud, and is read once you download it")
        self._warnings = [writable(waiting.format(source=Path(path).name)) for path in found.cloud_sidecars]
        self._caption_removed = False
        self._bookkeeping: set[str] = set()  # which IPTC and EXIF repeat without its branches
        self.stated: list[Metadata] = []
        self.dates = StatedDates()

    def merged(self) -> tuple[Metadata, list[str]]:
        stated = self.stated
        position = next((source.position for source in stated if source.position), None)
        date, date_source = self.dates.choose(position)
        captions = (writable(source.caption or "").replace("\r\n", "\n").strip() for source in stated)
        keywords = (tidy(keyword) for source in stated for keyword in source.keywords)
        camera = next((tidy(source.camera) for source in stated if source.camera), None)
        metadata = Metadata(
            taken=date.moment,
            precision=date.precision,
            date_source=date_source,
            caption=None if self._caption_removed else next(filter(None, captions), None),
            keywords=tuple(dict.fromkeys(filter(None, keywords))),
            rating=next((source.rating for source in stated if source.rating is not None), None),
            position=position,
            names=tuple(merged((source.names for source in stated), self._warnings)),
            camera=camera,
            is_screenshot=any(source.is_screenshot for source in stated)
            or (not camera and names_a_screenshot(self._name)),
            archived=any(source.archived for source in stated),
            extra_turns=next((source.extra_turns for source in stated if source.extra_turns), 0),
            live_id=next((source.live_id for source in stated if source.live_id), None),
            utc_offset=next((each.utc_offset for each in stated if each.utc_offset is not None), None),
            is_utc=not position and self.dates.is_only_utc(date.moment),
            title=next(filter(None, (tidy(writable(source.title or "")) for source in stated)), None),
            location=next(filter(None, (tidy(writable(source.location or "")) for source in stated)), None),
            albums=tuple(album for source in stated for album in source.albums),
            program=next((source.program for source in stated if source.program), None),
        )
        return metadata, list(dict.fromkeys(self._warnings))

    def read_xmp(self, packets: Iterable[bytes]) -> None:
        """Sidecars first: a tool that writes one leaves the file's own, older XMP as it was."""
        for path in self._found.sidecars_ending("xmp"):
            with self._reading(Path(path).name) as problems:
                xmp = Node(parse_xmp(read_sidecar(path)))
                self._add_xmp(xmp, Origin.SIDECAR, problems)
                if "dc:description" in xmp and not any(source.caption for source in self.stated):
                    self._caption_removed = True
                if self._found.is_raw:  # other files are turned in place, and leave a stale sidecar
                    turns = turns_between(self._frame.orientation, number(xmp["tiff:Orientation"].text))
                    self.stated.append(Metadata(extra_turns=turns))
        for packet in packets:
            with self._reading(_("The XMP inside the file")) as problems:
                self._add_xmp(Node(parse_xmp(packet)), Origin.EMBEDDED, problems)

    def _add_xmp(self, xmp: Node, origin: Origin, problems: list[str]) -> None:
        self.stated.append(xmp_metadata(xmp, self._frame, problems))
        self._bookkeeping |= _own_keywords(xmp)[1]
        *taken, created = (_date(xmp[name].text, problems) for name in TAKEN)
        years = {date.moment.year for date in taken if date and date.moment}
        circa = parse_circa(xmp["Iptc4xmpExt:CircaDateCreated"].text)
        # Other tools correct the exact date and leave the vague one behind.
        if circa and (not years or (circa.moment and circa.moment.year in years)):
            self.dates.add(origin if circa.moment else Origin.SIDECAR, circa)
        self.dates.add(origin, *taken)
        self.dates.add(Origin.EMBEDDED if origin is Origin.SIDECAR else Origin.CREATED, created)

    def read_exif(self, embedded: Embedded) -> None:
        with self._reading("EXIF") as problems:
            try:
                if not embedded.damaged:
                    stated = _exif_metadata(embedded)
                    words = tuple(word for word in stated.keywords if word not in self._bookkeeping)
                    self.stated.append(replace(stated, keywords=words))
                    self._add_exif_dates(embedded, problems)
                    return
            except EXIV2_ERRORS:
                pass
            raise UnreadableFile(_("it is damaged"))

    def _add_exif_dates(self, embedded: Embedded, problems: list[str]) -> None:
        days, times = (embedded.iptc(f"Iptc.Application2.{part}Created") for part in ("Date", "Time"))
        stated = {
            Origin.CAMERA: [embedded.text(key) for key in EXIF_DATES],
            Origin.EMBEDDED: [" ".join([day, *times[:1]]) for day in days],
            Origin.CREATED: [embedded.png_date],
            Origin.DIGITISED: [embedded.text("Exif.Photo.DateTimeDigitized")],
        }
        for origin, texts in stated.items():
            self.dates.add(origin, *(_date(text, problems) for text in texts))

    def read_thm(self) -> None:
        """Older cameras keep a clip's EXIF in a small JPEG beside it."""
        for path in self._found.sidecars_ending("thm"):
            with self._reading(Path(path).name):
                self.read_exif(Embedded(read_sidecar(path)))

    def read_others(self) -> None:
        self._read_picasa()
        for path in self._found.sidecars_ending("json"):
            with self._reading(Path(path).name) as problems:
                self._add_sidecar(parse_takeout(read_sidecar(path), self.dates, problems))
        if is_out_of_sight(Path(self._found.path).parent):
            self.stated.append(Metadata(archived=True))
        elif album := self._found.album_file:
            with self._reading(Path(album).name):
                self.stated.append(parse_album(read_sidecar(album), Path(album).parent.name))
        self.dates.add(Origin.NAME, date_in_name(self._name))

    def _read_picasa(self) -> None:
        files = {}
        for path in self._found.sidecars_ending("ini", "xml"):
            with self._reading(Path(path).name):
                status = zips.stat(path)
                parsed = _picasa_file(path, status.st_size, status.st_mtime_ns)
                if isinstance(parsed, str):
                    raise UnreadableFile(parsed)
                files[Path(path)] = parsed
        contacts = ChainMap(*(file.contacts for file in files.values()))
        orientation = 1 if self._found.is_raw else self._frame.orientation
        for ini, file in files.items():
            if ini.parent == Path(self._found.path).parent:
                with self._reading(ini.name) as problems:
                    self._add_sidecar(
                        picasa.picasa_metadata(file, self._name, contacts, orientation, problems)
                    )

    def _add_sidecar(self, metadata: Metadata) -> None:
        """Picasa's star and Google's heart outrank the rating of 0 that cameras write."""
        if metadata.rating:
            self.stated = [replace(source, rating=source.rating or None) for source in self.stated]
        self.stated.append(metadata)

    @contextmanager
    def _reading(self, source: str) -> Iterator[list[str]]:
        """Collects the problems of one source, and turns its failure into one more."""
        problems: list[str] = []
        try:
            yield problems
        except (UnreadableFile, OSError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            warning = _("{source} was not read: {reason}").format(source=source, reason=reason)
            self._warnings.append(writable(warning))
        self._warnings.extend(writable(joined(": ", (source, problem))) for problem in problems)


def xmp_metadata(xmp: Node, frame: Frame, problems: list[str]) -> Metadata:
    """All but the date."""
    return Metadata(
        caption=first_caption(xmp[name].text for name in ("dc:description", "dc:title", "acdsee:caption")),
        keywords=_keywords(xmp),
        rating=_stars(number(xmp["xmp:Rating"].text)),
        albums=albums_among(keyword_paths(xmp)),
        position=xmp_position(xmp),
        names=tuple(names_in(xmp, frame, problems)),
        camera=camera_name(xmp["tiff:Make"].text, xmp["tiff:Model"].text),
        is_screenshot=xmp["exif:UserComment"].text == APPLE_SCREENSHOT,
        title=first_caption([xmp["dc:title"].text]),
        location=_xmp_location(xmp),
    )


def _xmp_location(xmp: Node) -> str | None:
    older = ("Iptc4xmpCore:Location", "photoshop:City", "photoshop:State", "photoshop:Country")
    newer = (
        (
            place[f"Iptc4xmpExt:{part}"].text
            for part in ("Sublocation", "City", "ProvinceState", "CountryName")
        )
        for name in ("LocationShown", "LocationCreated")
        for place in xmp[f"Iptc4xmpExt:{name}"]
    )
    return next(filter(None, map(_location, [(xmp[name].text for name in older), *newer])), None)


def _location(parts: Iterable[str]) -> str | None:
    return ", ".join(dict.fromkeys(filter(None, map(str.strip, parts)))) or None


def _own_keywords(xmp: Node) -> tuple[list[KeywordPath], set[str]]:
    """The user's paths; and the words that are only there for albums, family words and darktable's tags."""
    paths = keyword_paths(xmp)
    own = [path for path in paths if path[0] not in (DARKTABLE, ROLES_BRANCH) and not is_mark(path)]
    return own, set(chain(*paths)) - set(chain(*own))


def _keywords(xmp: Node) -> tuple[str, ...]:
    """With the parents of each, but for the branches that only sort people and named pets."""
    plain, (own, bookkeeping) = xmp["dc:subject"].texts, _own_keywords(xmp)
    kept = (word for word in plain if word not in bookkeeping and not word.startswith(DARKTABLE + "|"))
    pets = {(PETS_BRANCH, name) for name in names_of_other_regions(xmp)}
    subjects = (path for path in own if path[0].lower() not in PEOPLE_BRANCHES and path not in pets)
    parents = (parent for path in subjects for parent in path[:-1])
    return (*kept, *(path[-1] for path in own), *parents)


def _exif_metadata(embedded: Embedded) -> Metadata:
    title, keywords = (embedded.text(f"Exif.Image.XP{name}") for name in ("Title", "Keywords"))
    description = embedded.text("Exif.Image.ImageDescription")
    return Metadata(
        caption=first_caption([*embedded.iptc("Iptc.Application2.Caption"), description, title]),
        keywords=(*embedded.iptc("Iptc.Application2.Keywords"), *keywords.split(";")),
        rating=next(map(_stars, embedded.numbers("Exif.Image.Rating")), None),
        position=exif_position(embedded),
        camera=camera_name(embedded.text("Exif.Image.Make"), embedded.text("Exif.Image.Model")),
        is_screenshot=embedded.raw("Exif.Photo.UserComment")
        .rstrip(b"\0")
        .endswith(APPLE_SCREENSHOT.encode()),
        live_id=embedded.live_id,
        utc_offset=parse_offset(embedded.text("Exif.Photo.OffsetTimeOriginal")),
        title=first_caption([*embedded.iptc("Iptc.Application2.ObjectName"), title]),
        location=_location(
            text
            for part in ("SubLocation", "City", "ProvinceState", "CountryName")
            for text in embedded.iptc(f"Iptc.Application2.{part}")
        ),
    )


def camera_name(make: str, model: str) -> str | None:
    """Such as "NIKON D90", from "NIKON CORPORATION" and "NIKON D90"."""
    brand = next(iter(make.split()), "")
    return (model if brand.lower() in model.lower() else f"{brand} {model}").strip()[:100] or None


@lru_cache(maxsize=16)
def _picasa_file(path: str, size: int, modified_ns: int) -> picasa.PicasaFile | str:
    """The file, or why it cannot be read. Cached, since every photo of a folder shares it."""
    try:
        return (picasa.parse_ini if suffix_of(path) == "ini" else picasa.parse_contacts)(read_sidecar(path))
    except UnreadableFile as error:
        return str(error)


def _date(text: str, problems: list[str]) -> Dated | None:
    try:
        return parse_date(text)
    except ValueError:
        problems.append(_("“{value}” is not a date such as 2019-05-17").format(value=text[:40]))
        return None


def turns_between(orientation: int, wanted: float) -> int:
    return next(
        (n for n, turn in enumerate(ORIENTATION_OF_TURNS) if combined(orientation, turn) == wanted), 0
    )


def first_caption(texts: Iterable[str]) -> str | None:
    return next((text for text in texts if not _BOILERPLATE.fullmatch(writable(text).strip())), None)


def _stars(rating: float) -> int | None:
    """Lightroom's -1, for a rejected photo, counts as no stars."""
    return max(0, round(rating)) if -1 <= rating <= 5 else None
