"""Looking after the library: its folders, models and backups, and erasing."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from famgui.catalog import erase, folders, meta, restore
from famgui.catalog.database import Catalog
from famgui.domain.errors import Refused
from famgui.domain.relatives import Arrival, Replacement
from famgui.domain.reports import Outcome
from famgui.i18n import _, ngettext
from famgui.library.correct.common import existing_person
from famgui.library.history.history import undoable
from famgui.library.images.renditions import UNFINISHED_FOLDER, portraits_in, thumbnails_in
from famgui.library.search.grammar import renumbered
from famgui.library.sidecars import Sidecars
from famgui.library.upkeep import backups
from famgui.library.upkeep.backups import RESTORED
from famgui.library.upkeep.opening import SET_ASIDE
from famgui.media import zips
from famgui.media.walk import DIGIKAM_DATABASE


class Upkeep:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def add_folders(self, paths: Iterable[Path]) -> None:
        """A known folder may be offline; a new one must be there. A zip is read as a folder, where it is."""
        resolved = [Path(os.path.realpath(path.expanduser())) for path in paths]
        resolved = [path.parent if path.name == DIGIKAM_DATABASE else path for path in resolved]
        if not resolved:
            return
        with self._catalog.writing() as db:
            known = set(folders.paths(db).values())
            for path in resolved:
                if path not in known and not path.is_dir() and zips.zip_of(path) != path:
                    raise Refused(_("{path} is not a folder.").format(path=path))
                folders.add(db, path)

    def read_again(self) -> None:
        """Has the next scan read every file's dates, captions and names again. Known faces are kept."""
        with self._catalog.writing(visible=False) as db:
            folders.outdate_files(db)

    def choose_models(self, folder: Path) -> None:
        from famgui.vision.download import obtain_models

        verified = obtain_models(folder.expanduser().resolve())
        with self._catalog.writing(visible=False) as db:
            meta.put(db, meta.Key.MODELS_FOLDER, os.fsencode(verified))

    def remove_folder(self, folder: int) -> str:
        with self._catalog.writing() as db:
            if (path := folders.paths(db).get(folder)) is None:
                raise Refused(_("That folder is not in the library."))
            photos, faces = erase.folder(db, folder)
            thumbnails_in(self._catalog.folder).erase(photos)
            portraits_in(self._catalog.folder).erase(faces)
        done = ngettext(
            "Removed {folder}, and erased the thumbnail and faces of {count} photo.",
            "Removed {folder}, and erased the thumbnails and faces of {count} photos.",
            len(photos),
        )
        return f"{done.format(folder=path, count=len(photos))} {self._after_erasing()}"

    def forget(self, person: int) -> str:
        with self._catalog.writing() as db:
            name = existing_person(db, person).label
            faces = erase.person(db, person)
            portraits_in(self._catalog.folder).erase(faces)
        done = ngettext(
            "Forgot {name}, and erased the portrait and description of {count} face.",
            "Forgot {name}, and erased the portraits and descriptions of {count} faces.",
            len(faces),
        )
        return f"{done.format(name=name, count=len(faces))} {self._after_erasing()}"

    def _after_erasing(self) -> str:
        """Says what is left, and where."""
        self._catalog.scrub()
        shutil.rmtree(self._catalog.folder / UNFINISHED_FOLDER, ignore_errors=True)
        zips.clear_cache()
        folder, lines = self._catalog.folder, [_("Your photo files are untouched.")]
        if self.backups():
            held = _(
                "Earlier backups in {folder} may still hold names and the places of faces, "
                "but no pictures and nothing that could recognise a face."
            )
            lines.append(held.format(folder=folder / "backups"))
        if (folder / SET_ASIDE).exists():
            held = _("The damaged catalogues in {folder} may still hold descriptions of faces.")
            lines.append(held.format(folder=folder / SET_ASIDE))
        self.roll_backups()
        return " ".join(lines)

    def backups(self) -> list[Path]:
        return backups.in_library(self._catalog.folder)

    def backup(self, destination: Path | None = None) -> Path:
        return backups.save(self._catalog, destination)

    def keep_current(self) -> list[str]:
        """Writes what mirrors the library outside the catalogue. Returns what the user should be told."""
        self.roll_backups()
        return Sidecars(self._catalog).sync()

    def is_scan_due(self) -> bool:
        """Whether a correction needs a scan: a face was drawn, or a folder is no longer left out."""
        with self._catalog.reading() as db:
            return bool(meta.get(db, meta.Key.SCAN_DUE))

    def roll_backups(self) -> None:
        backups.roll(self._catalog)

    def restore(self, path: Path) -> Outcome:
        """One step, which undo takes back."""
        with restore.opened(path.expanduser()) as backup:
            self.roll_backups()
            with undoable(self._catalog) as step:
                restore.restore(step.db, backup, renumbered)
                meta.put(step.db, RESTORED, step.id)
                return step.done(_("Restore a backup"))

    def replacement(self, path: Path) -> Replacement | None:
        """What a restore would take away, if that is another library's backup and the user's own work."""
        from famgui.library.upkeep import other_backups  # door: OpenCV

        with restore.opened(path := path.expanduser()) as backup:
            is_own = path.resolve() in self.backups()  # also from before the library was rebuilt
            return None if is_own else other_backups.replacement(self._catalog, backup)

    def add_backup(self, path: Path) -> tuple[Arrival, Outcome]:
        """Adds what it states to the user's own corrections, in one step. Its folders are not added."""
        from famgui.library.upkeep import other_backups  # door: OpenCV

        with restore.opened(path.expanduser()) as backup:
            return other_backups.add(self._catalog, backup)
