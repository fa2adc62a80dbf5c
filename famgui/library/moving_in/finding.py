"""Looks for other programs' photos in the few places where they usually are."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from platformdirs import user_config_path, user_desktop_path, user_downloads_path, user_pictures_path

from famgui.catalog.foreign import copying, digikam
from famgui.domain.errors import UnreadableFile
from famgui.domain.moving_in import Offer, Program
from famgui.media import zips
from famgui.media.pairing import PICASA_FILES
from famgui.media.walk import DIGIKAM_DATABASE, MEDIA_SUFFIXES, is_apple_library, suffix_of

MOST_SUBFOLDERS = 200
# Under the home folder, on Windows and macOS.
DIGIKAM_SETTINGS = ("AppData/Local/digikamrc", "Library/Preferences/digikamrc")
PICASA_FOLDERS = "AppData/Local/Google/Picasa2Albums/watchedfolders.txt"


def offers() -> list[Offer]:
    pictures = user_pictures_path()
    beside = [
        path
        for folder in dict.fromkeys((pictures, user_downloads_path(), user_desktop_path()))
        for path in _inside(folder)
    ]
    found = [Offer(Program.APPLE, (path,)) for path in beside if is_apple_library(path)]
    found += _digikam(pictures)
    for program, start in ((Program.TAKEOUT, "takeout"), (Program.ICLOUD, "icloud")):
        parts = [path for path in beside if path.name.lower().startswith(start) and _is_part(path, program)]
        found += [Offer(program, tuple(parts))] if parts else []
    below = [path for path in _inside(pictures) if path.name[0] != "." and not is_apple_library(path)]
    names = {path.name for path in below}
    names.update(path.name for folder in below[:MOST_SUBFOLDERS] for path in _inside(folder))
    if watched := _picasa_folders() or (() if names.isdisjoint(PICASA_FILES) else (pictures,)):
        found.append(Offer(Program.PICASA, watched))
    has_photos = any(suffix_of(name) in MEDIA_SUFFIXES for name in names)
    if has_photos and pictures != Path.home() and not any(pictures in offer.paths for offer in found):
        found.append(Offer(None, (pictures,)))
    return found


def _inside(folder: Path) -> list[Path]:
    try:
        return sorted(Path(entry.path) for entry in zips.entries(folder)) if folder.is_dir() else []
    except OSError:
        return []


def _is_part(path: Path, program: Program) -> bool:
    """Not a download of mail or contacts, nor the folder of iCloud Drive."""
    if not zips.is_download(path.name) and not path.is_dir():
        return False
    folders, wanted = (
        [str(path)],
        re.compile(
            r"Google.(?:Photos|Foto|Фото|フォト|포토|相)" if program is Program.TAKEOUT else r"Photos$"
        ),
    )
    with suppress(OSError):
        for _depth in range(2):
            entries = [entry for folder in folders for entry in zips.entries(folder) if entry.is_dir()]
            if any(wanted.match(entry.name) for entry in entries):
                return True
            folders = [entry.path for entry in entries[:MOST_SUBFOLDERS]]
    return False


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text("utf-8-sig", "replace").splitlines()
    except OSError:
        return []


def _digikam(pictures: Path) -> Iterator[Offer]:
    """The database's folder, and those of its collections."""
    settings = [user_config_path() / "digikamrc", *(Path.home() / name for name in DIGIKAM_SETTINGS)]
    stated = (line.partition("=") for file in settings for line in _lines(file))
    folders = [
        Path(text.strip().replace("$HOME", str(Path.home())))
        for key, _equals, text in stated
        if key.removesuffix("[$e]") == "Database Name"
    ]
    for folder in dict.fromkeys([*filter(Path.is_absolute, folders), pictures]):
        with suppress(OSError, UnreadableFile):
            if (database := folder / DIGIKAM_DATABASE).is_file():
                with copying.opened(database, in_place=True) as db:
                    stored = [Path(path).absolute() for path in digikam.collections(db).values()]
                # "/" is the top of a drive that is mounted somewhere else.
                roots = [path for path in stored if path != path.parent and path.is_dir()]
                yield Offer(Program.DIGIKAM, tuple(dict.fromkeys([*roots, folder])))


def _picasa_folders() -> tuple[Path, ...]:
    paths = (Path(line.strip()) for line in _lines(Path.home() / PICASA_FOLDERS))
    return tuple(path for path in paths if path.is_absolute() and path.is_dir())
