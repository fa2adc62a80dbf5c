"""Opens a library's catalogue, first creating, migrating or rebuilding it where that is needed."""

from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from famgui.catalog import migrations
from famgui.catalog.database import Catalog, format_of, plain_errors
from famgui.domain.errors import DamagedBackup, DamagedLibrary
from famgui.i18n import _

SET_ASIDE = "set-aside"


def open_catalog(folder: Path) -> tuple[Catalog, str | None]:
    """With a notice for the user, where it had to be rebuilt."""
    catalog = Catalog(folder)
    with suppress(DamagedLibrary):
        if format_of(catalog.path) == migrations.latest() and not catalog.damage_mark.exists():
            return catalog, None
    with plain_errors(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not any(folder.iterdir()):  # a folder that has other uses keeps its permissions
            folder.chmod(0o700)
        with catalog.exclusive():
            return catalog, _prepare(catalog)


def _prepare(catalog: Catalog) -> str | None:
    from famgui.catalog.backup import is_sound
    from famgui.library.upkeep import backups

    try:
        version = format_of(catalog.path)
        with plain_errors(catalog.folder):
            damaged = version > 0 and catalog.damage_mark.exists() and not is_sound(catalog.path)
    except DamagedLibrary:
        version, damaged = 0, True
    notice = None
    if damaged or (not version and backups.in_library(catalog.folder)):
        notice = _rebuild(catalog)
    elif version < migrations.latest():
        if version:
            backups.before_migration(catalog, version)
        catalog.migrate()
    catalog.damage_mark.unlink(missing_ok=True)
    return notice


def _rebuild(catalog: Catalog) -> str:
    """The new catalogue is whole before it takes the old one's place, so a crash only repeats the work."""
    from tempfile import TemporaryDirectory

    from famgui.library.images.renditions import portraits_in, thumbnails_in

    aside = catalog.folder / SET_ASIDE / f"{datetime.now():%Y-%m-%d_%H-%M-%S.%f}"
    with TemporaryDirectory(prefix=".partial-", dir=catalog.folder) as scratch:
        with closing(Catalog(Path(scratch))) as fresh:
            fresh.migrate()
            source = _restore_newest(fresh, catalog.folder)
        # Photos and faces have new ids.
        thumbnails_in(catalog.folder).clear()
        portraits_in(catalog.folder).clear()
        for part in sorted(catalog.folder.glob(f"{catalog.path.name}*")):
            aside.mkdir(parents=True, exist_ok=True)
            part.replace(aside / part.name)
        fresh.path.replace(catalog.path)
    if source is None:
        message = _("The library was damaged and had no backup, so it starts afresh. Add your folders again.")
    else:
        message = _(
            "The library was damaged and has been rebuilt from the backup {name}. "
            "Your photos come back with the next scan."
        ).format(name=source.name)
    return message + " " + _("The damaged files are in {folder}.").format(folder=aside) * aside.exists()


def _restore_newest(fresh: Catalog, folder: Path) -> Path | None:
    from famgui.catalog import restore
    from famgui.library.search.grammar import renumbered
    from famgui.library.upkeep import backups

    for path in backups.in_library(folder):
        with suppress(DamagedBackup), restore.opened(path) as backup, fresh.writing() as db:
            restore.restore(db, backup, renumbered)
            return path
    return None
