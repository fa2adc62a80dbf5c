"""The `famgui` command: the window, unless a command is named."""

import gc
import sys
from contextlib import suppress
from pathlib import Path

from famgui.i18n import _
from famgui.i18n.choice import take_option
from famgui.library.processes import EXPORT_IMPORTS, SCAN_IMPORTS, tune, worker_context

_WORKER_IMPORTS = {"index": SCAN_IMPORTS, "import": SCAN_IMPORTS, "export": EXPORT_IMPORTS}


def main() -> None:
    if getattr(sys, "frozen", False):
        from multiprocessing import freeze_support

        freeze_support()
    tune()
    with suppress(LookupError):  # which `run` reports
        take_option(sys.argv[1:])
    for command in _WORKER_IMPORTS.keys() & sys.argv[1:]:
        worker_context(_WORKER_IMPORTS[command])  # so that the workers get ready on another core meanwhile
    # Imported here because every worker process imports this module.
    from famgui.cli.app import run

    status = run(sys.argv[1:], _open_window)
    gc.freeze()  # spares Python a last walk through every object
    sys.exit(status)


def _open_window(library: Path | None, folders: list[Path], models: Path | str | None) -> int:
    try:
        from famgui.ui.app import run
    except ImportError as error:
        from famgui.ui.system import what_to_install

        print(
            _("The window cannot open. {reason}").format(reason=what_to_install(str(error))), file=sys.stderr
        )
        return 1
    return run(library, folders, models)


if __name__ == "__main__":
    main()
