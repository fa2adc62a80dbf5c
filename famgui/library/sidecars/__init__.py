"""Keeps an XMP file beside each original current with what the user confirmed. Off until asked for."""

import json
from collections.abc import Iterator

from filelock import FileLock, Timeout

from famgui.catalog import meta
from famgui.catalog.database import Catalog
from famgui.domain.exports import SidecarProgress
from famgui.i18n import _

SYNCED = "sidecars synced"  # the count of writes to the library when they were last current
REPORTED = "sidecars reported"  # the folders whose trouble the user has been told of


class Sidecars:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def is_on(self) -> bool:
        with self._catalog.reading() as db:
            return bool(meta.get(db, meta.Key.SIDECARS))

    def switch(self, on: bool) -> None:
        """Switching off leaves the files. Switching on tries every folder again, and reports it again."""
        with self._catalog.writing() as db:
            meta.put(db, meta.Key.SIDECARS, int(on))
            meta.put(db, SYNCED, -1)
            meta.put(db, REPORTED, "[]")

    def is_due(self) -> bool:
        with self._catalog.reading() as db:
            is_behind = meta.get(db, SYNCED) != meta.get(db, meta.Key.WRITES)
            return is_behind and bool(meta.get(db, meta.Key.SIDECARS))

    def sync(self) -> list[str]:
        """Returns what the user should be told."""
        return [step.message for step in self.steps() if step.message]

    def steps(self) -> Iterator[SidecarProgress]:
        """The same in short steps. Whatever is left when the caller stops is done next time."""
        if not self.is_due():
            return
        from famgui.library.sidecars.writing import outdated, write_all  # door: NumPy

        try:
            lock = FileLock(self._catalog.folder / "sidecars.lock", mode=0o600, thread_local=False).acquire(0)
        except Timeout:  # the other process will find that more is due
            return
        with lock:
            with self._catalog.reading() as db:
                writes = meta.get(db, meta.Key.WRITES)
                reported = set(json.loads(meta.get(db, REPORTED, "[]")))
                work = outdated(db)
            done = 0
            for folder, count, reason in write_all(self._catalog, work):
                done, message = done + count, ""
                if reason and str(folder) not in reported:
                    text = _(
                        "Sidecars in {folder} could not be written ({reason}). Its names are safe in famgui."
                    )
                    message = text.format(folder=folder, reason=reason)
                    reported.add(str(folder))
                    self._note(REPORTED, json.dumps(sorted(reported)))
                yield SidecarProgress(done, len(work), message)
                if not self.is_on():
                    return
            self._note(SYNCED, writes)

    def _note(self, key: str, value: object) -> None:
        with self._catalog.writing(visible=False) as db:
            meta.put(db, key, value)
