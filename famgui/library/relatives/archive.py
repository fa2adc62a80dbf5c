"""A shared file: a ZIP file with the family file and a copy of each photo. One that is read is untrusted."""

import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from famgui.catalog.sql import Db
from famgui.domain.errors import FamguiError
from famgui.domain.family_file import FamilyFile, Reach
from famgui.i18n import _
from famgui.library.family_file import codec
from famgui.library.family_file.codec import BadFamilyFile
from famgui.media.limits import MAX_FILE_BYTES, MAX_SIDECAR_BYTES, MEGABYTE
from famgui.media.walk import PICTURE_SUFFIXES, VIDEO_SUFFIXES, suffix_of

PHOTOS = "photos"  # the folder inside
MOST_EXPANSION = 100  # pictures do not shrink, and the family file to about a fifth
_DAMAGE = BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, RuntimeError, UnicodeError


def _damaged() -> BadFamilyFile:
    return BadFamilyFile(_("It is damaged, or was not made by famgui’s Share. Ask for it again."))


@contextmanager
def refusing(path: Path) -> Iterator[None]:
    """Words whatever is wrong with the file."""
    message = _("Cannot receive {file}. {reason} Nothing was changed.")
    try:
        yield
    except (*_DAMAGE, BadFamilyFile) as error:
        reason = error if isinstance(error, BadFamilyFile) else _damaged()
        raise FamguiError(message.format(file=path.name, reason=reason)) from error


def open_archive(path: Path) -> ZipFile:
    try:
        if path.exists() and not path.is_file():
            raise BadFamilyFile(_("It is not a file. Add a folder of photos as a photo folder instead."))
        with path.open("rb") as file:
            if file.read(15) == b"SQLite format 3":
                raise BadFamilyFile(_("It seems to be a backup. Restore it instead, and choose to add it."))
        return ZipFile(path)
    except OSError as error:
        raise BadFamilyFile(f"{error.strerror}.") from error
    except ValueError as error:
        raise _damaged() from error


def read_family(db: Db, archive: ZipFile, size: int) -> FamilyFile:
    """Checks all that can be checked without unpacking a photo. `size` is that of the whole file."""
    members = archive.infolist()
    if not all(map(_is_plain, members)) or codec.NAME not in archive.NameToInfo:
        raise _damaged()
    codec.check_size(archive.getinfo(codec.NAME).file_size)
    if sum(each.file_size for each in members) > MOST_EXPANSION * size:
        reason = _("It would unpack to more than the limit of {limit} times its size.")
        raise BadFamilyFile(reason.format(limit=MOST_EXPANSION))
    with archive.open(codec.NAME) as packed:
        family = codec.decode(db, packed.read(codec.MAX_BYTES))
    copies = [(entry, entry.copy.name) for entry in family.photos.values() if entry.copy]
    if family.reach is not Reach.RELATIVES or len({name for _entry, name in copies}) < len(copies):
        raise _damaged()
    for entry, name in copies:
        is_still, member = entry.seconds is None, archive.NameToInfo.get(name)
        if not member or suffix_of(name) not in (PICTURE_SUFFIXES if is_still else VIDEO_SUFFIXES):
            raise _damaged()
        if is_still and member.file_size > MAX_FILE_BYTES:
            reason = _("One of its pictures is larger than the limit of {limit} MB.")
            raise BadFamilyFile(reason.format(limit=MAX_FILE_BYTES // MEGABYTE))
    return family


def _is_plain(member: ZipInfo) -> bool:
    path = PureWindowsPath(member.filename) if ".." in member.filename or ":" in member.filename else None
    leaves = member.filename.startswith(("/", "\\")) or (path and (path.anchor or ".." in path.parts))
    return not leaves and member.header_offset >= 0 and member.compress_type in (ZIP_STORED, ZIP_DEFLATED)


def members_of(archive: ZipFile, name: str) -> dict[str, ZipInfo]:
    """By suffix: a copy, after its sidecar if it has one."""
    suffix, sidecar = PurePosixPath(name).suffix, archive.NameToInfo.get(f"{name}.xmp")
    found = {f"{suffix}.xmp": sidecar} if sidecar and sidecar.file_size <= MAX_SIDECAR_BYTES else {}
    return found | {suffix: archive.getinfo(name)}
