"""The catalogues of other programs that lie in the photo folders, and how each is read."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import xxhash

from famgui.catalog.foreign import apple, copying, digikam
from famgui.domain.errors import UnreadableFile
from famgui.domain.moving_in import Program, Record
from famgui.i18n import _, ngettext
from famgui.media import icloud, zips
from famgui.media.walk import DIGIKAM_DATABASE, Listing, is_apple_library

READER = 1  # raise it when catalogues that were read before must be read again

# A number says how many records will follow, and None that the work goes on.
Steps = Generator[tuple[str, Record] | int | None, None, None]


class Source(NamedTuple):
    program: Program
    path: Path
    folder: int
    state: str  # changes whenever reading it would give something else
    read: Callable[[Path, list[str]], Steps]  # given a folder to work in, and a list for problems


def sources_in(listings: Mapping[int, Listing]) -> list[Source]:
    @cache
    def sizes() -> dict[str, int]:
        return {file.path: file.size for listing in listings.values() for file in listing.files}

    in_reach = sorted(folder for folder, listing in listings.items() if listing.files)
    found, downloads = [], defaultdict(list)
    for folder, listing in listings.items():
        for path in map(Path, listing.catalogues):
            if is_apple_library(path.name):
                state = _digest(_state_of(path / apple.DATABASE), apple.schema_version(path), in_reach)
                found.append(Source(Program.APPLE, path, folder, state, partial(_read_apple, path, sizes)))
            elif path.name.lower() == DIGIKAM_DATABASE:
                read = partial(_read_digikam, path, sizes)
                found.append(Source(Program.DIGIKAM, path, folder, _digest(_state_of(path), in_reach), read))
            else:
                downloads[icloud.download_of(path)].append((folder, path))
    for download, lists in downloads.items():
        paths = sorted(path for _folder, path in lists)
        files = _files_of(download, {path.parent.parent for path in paths}, sizes())
        state = _digest([(str(path), _status(path)) for path in paths], files)
        read_lists = partial(_read_icloud, paths, files)
        found.append(Source(Program.ICLOUD, download, lists[0][0], state, read_lists))
    return found


def _digest(*parts: object) -> str:
    return xxhash.xxh3_64_hexdigest(ascii((READER, parts)).encode())


def _state_of(database: Path) -> object:
    try:
        return copying.state_of(database)
    except OSError:
        return None


def _status(path: Path) -> object:
    try:
        status = zips.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def _files_of(download: Path, parts: set[Path], files: Mapping[str, int]) -> list[str]:
    """Also those of parts that have no list."""

    @cache
    def belongs(folder: str) -> bool:
        part = Path(folder).parent
        is_named = part.name.lower().startswith("icloud")
        return part in parts or (is_named and icloud.download_of(Path(folder, "photo")) == download)

    return [path for path in files if belongs(path.rpartition(os.sep)[0])]


def _read_icloud(lists: list[Path], files: list[str], _scratch: Path, problems: list[str]) -> Steps:
    yield len(files)
    yield from icloud.records(lists, map(Path, files), problems)


def _read_apple(
    library: Path, sizes: Callable[[], Mapping[str, int]], scratch: Path, problems: list[str]
) -> Steps:
    database, schema = library / apple.DATABASE, apple.schema_version(library)
    if not database.is_file():
        if schema and schema < apple.KNOWN_SCHEMAS.start:
            old = _(
                "This library is of version {version}, from before macOS 10.15, so only its files were read. "
                "Open it once in a newer Photos to bring its names and albums"
            )
            problems.append(old.format(version=schema))
        elif schema:
            problems.append(_unread(Program.APPLE, schema, _("its database is missing")))
        return
    yield from copying.copy(database, scratch)
    version, outside = schema, Counter[str]()
    try:
        with copying.opened(scratch / database.name) as db:
            model = apple.model_version(db)
            is_known_schema = schema is None or schema in apple.KNOWN_SCHEMAS
            version = (model or schema) if is_known_schema else schema
            photos = apple.AppleLibrary(db, library)
            yield photos.count()
            for path, record in photos.records():
                if not path.startswith(str(library)) and path not in sizes() and not record.archived:
                    outside[str(Path(path).parent)] += 1
                yield path, record
    except UnreadableFile as error:
        problems.append(_unread(Program.APPLE, version, str(error)))
        raise
    if not is_known_schema or (model and model not in apple.KNOWN_MODELS):
        problems.append(_unknown(Program.APPLE, version))
    problems += _elsewhere(outside)


def _read_digikam(
    database: Path, sizes: Callable[[], Mapping[str, int]], scratch: Path, problems: list[str]
) -> Steps:
    yield from copying.copy(database, scratch)
    version = None
    try:
        with copying.opened(scratch / database.name) as db:
            version = digikam.version(db)
            photos = digikam.DigikamDatabase(db, database, sizes())
            yield photos.count()
            yield from photos.records()
    except UnreadableFile as error:
        problems.append(_unread(Program.DIGIKAM, version, str(error)))
        raise
    if version and version not in digikam.KNOWN_VERSIONS:
        problems.append(_unknown(Program.DIGIKAM, version))
    problems += _elsewhere(photos.elsewhere())


def _unread(program: Program, version: int | None, reason: str) -> str:
    if version is None:
        message = _("The catalogue of {program} is damaged, so only the files were read ({reason})")
    else:
        message = _(
            "The catalogue of {program} is damaged, or famgui cannot read its version {version}, "
            "so only the files were read ({reason})"
        )
    return message.format(program=program.label, version=version, reason=reason)


def _unknown(program: Program, version: int | None) -> str:
    message = _(
        "The catalogue of {program} is of version {version}, which famgui does not know. "
        "It was read like the versions that famgui knows, so check the names and albums"
    )
    return message.format(program=program.label, version=version)


def _elsewhere(folders: Counter[str]) -> Iterator[str]:
    if count := folders.total():
        message = ngettext(
            "{count:,} of its photos is kept in {folder}. Add that folder to bring it too",
            "{count:,} of its photos are kept in other folders, such as {folder}. "
            "Add those to bring them too",
            count,
        )
        yield message.format(count=count, folder=folders.most_common(1)[0][0])
