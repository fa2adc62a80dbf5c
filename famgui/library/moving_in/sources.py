"""The catalogues of other programs that lie in the photo folders, and how each is read."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Generator, Iterator, Mapping
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import xxhash

from famgui.catalog.foreign import apple, copying, digikam, old_apple
from famgui.domain.errors import UnreadableFile
from famgui.domain.moving_in import Program, Record
from famgui.i18n import _, ngettext
from famgui.media import icloud, zips
from famgui.media.pairing import folded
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
            if is_apple_library(path):
                old = _old_databases(path)
                states = list(map(_state_of, old or [path / apple.DATABASE]))
                state = _digest(states, apple.schema_version(path), in_reach)
                read = (
                    partial(_read_old_apple, path, old, sizes) if old else partial(_read_apple, path, sizes)
                )
                found.append(Source(Program.APPLE, path, folder, state, read))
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
        too_old = _(
            "This library has no catalogue that famgui can read, so only its files were read, also any that "
            "were hidden or deleted. Open it once in Photos to bring its names and albums"
        )
        problems.append(_unread(Program.APPLE, schema, _("its database is missing")) if schema else too_old)
        return
    yield from copying.copy(database, scratch)
    version, outside = schema, Counter[str]()
    try:
        with copying.opened(scratch / database.name) as db:
            model = apple.model_version(db)
            is_known_schema = schema is None or schema in apple.KNOWN_SCHEMAS
            version = (model or schema) if is_known_schema else schema
            yield from _apples_records(apple.AppleLibrary(db, library), library, sizes(), outside)
    except UnreadableFile as error:
        problems.append(_unread(Program.APPLE, version, str(error)))
        raise
    if not is_known_schema or (model and model not in apple.KNOWN_MODELS):
        problems.append(_unknown(Program.APPLE, version))
    problems += _elsewhere(outside)


def _old_databases(library: Path) -> list[Path]:
    """The main one first. A newer library keeps an empty one of that name."""
    if (library / apple.DATABASE).is_file() or (apple.schema_version(library) or 0) in apple.KNOWN_SCHEMAS:
        return []
    if not (main := old_apple.database_of(library)):
        return []
    return [main, *filter(Path.is_file, map(main.with_name, (old_apple.FACES, old_apple.PROPERTIES)))]


def _read_old_apple(
    library: Path,
    databases: list[Path],
    sizes: Callable[[], Mapping[str, int]],
    scratch: Path,
    problems: list[str],
) -> Steps:
    scratch.mkdir(mode=0o700, exist_ok=True)
    for database in databases:
        yield from copying.copy(database, scratch / database.stem)
    outside = Counter[str]()
    try:
        with ExitStack() as stack:
            copies = {
                it.name: stack.enter_context(copying.opened(scratch / it.stem / it.name)) for it in databases
            }
            photos = old_apple.OldAppleLibrary(copies[databases[0].name], copies, library)
            yield from _apples_records(photos, library, sizes(), outside)
    except UnreadableFile as error:
        problems.append(_unread(Program.APPLE, apple.schema_version(library), str(error)))
        raise
    problems += _elsewhere(outside)


def _apples_records(
    photos: apple.AppleLibrary | old_apple.OldAppleLibrary,
    library: Path,
    known: Collection[str],
    outside: Counter[str],
) -> Steps:
    """`outside` gets the folders of the files that are in none of the `known` photo folders."""
    yield photos.count()
    inside = f"{library}{os.sep}"
    unlisted = {path for path in known if path.startswith(inside)}
    held = len(unlisted)
    # Apple's disks ignore case and how accents are composed, so a catalogue may spell a path otherwise.
    spellings = {folded(path): path for path in unlisted}
    for stated, record in photos.records():
        path = stated if stated in known else spellings.get(folded(stated), stated)
        if not path.startswith(inside) and path not in known and not record.archived:
            outside[str(Path(path).parent)] += 1
        unlisted.discard(path)
        yield path, record
    if len(unlisted) < held:  # left behind by a deletion, unless this is not their catalogue at all
        yield from ((path, Record(Program.APPLE, archived=True)) for path in sorted(unlisted))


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
