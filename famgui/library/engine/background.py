"""The window's handle on the process that scans, watches and infers, where none of it can stall a view."""

import multiprocessing
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from famgui.domain.reports import Failed, Report
from famgui.i18n import _
from famgui.library.engine.requests import Request
from famgui.library.processes import start_as_child

STOP_SECONDS = 3


def _serve(connection: Connection, library: Path, models: Path | str | None, scan: bool) -> None:
    start_as_child()
    from famgui.library.engine.engine import serve  # door: only the engine's own process needs it

    serve(connection, library, models, scan)


class Background:
    """Starts with a scan. `on_report` is called from another thread."""

    def __init__(
        self, library: Path, on_report: Callable[[Report], None], models: Path | str | None = None
    ) -> None:
        self._library, self._models, self._on_report = library, models, on_report
        self._lock = threading.Lock()
        self._stopped = False
        self._start(scan=True)

    def _start(self, scan: bool) -> None:
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, self._library, self._models, scan))
        self._process.start()
        theirs.close()
        self._listener = threading.Thread(target=self._listen, args=(self._connection,), daemon=True)
        self._listener.start()

    def _listen(self, connection: Connection) -> None:
        with suppress(EOFError, OSError):
            while True:
                self._on_report(connection.recv())
        if not self._stopped:
            self._on_report(Failed(_("The background work stopped unexpectedly. Nothing saved is lost.")))

    def _send(self, request: Request) -> None:
        with self._lock:
            if not self._stopped and not self._process.is_alive():
                self._start(scan=False)
            with suppress(OSError):
                self._connection.send(request)

    def scan(self) -> None:
        """Also tries the download again, if the full models are missing."""
        self._send(Request.SCAN)

    def infer(self) -> None:
        self._send(Request.INFER)

    def pause(self) -> None:
        self._send(Request.PAUSE)

    def resume(self) -> None:
        self._send(Request.RESUME)

    def stop(self) -> None:
        """A long inference is simply cut short: the next start carries on."""
        self._stopped = True
        self._send(Request.STOP)
        self._process.join(STOP_SECONDS)
        self._process.kill()
        self._process.join()
        self._listener.join(STOP_SECONDS)
        self._connection.close()
