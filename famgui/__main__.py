"""The `famgui` command: the window, unless a command is named."""

import sys
from pathlib import Path

from famgui.library.processes import tune


def main() -> None:
    if getattr(sys, "frozen", False):
        from multiprocessing import freeze_support

        freeze_support()
    tune()
    # Imported here because every worker process imports this module.
    from famgui.cli.app import run

    sys.exit(run(sys.argv[1:], _open_window))


def _open_window(library: Path | None, folders: list[Path], models: Path | str | None) -> int:
    from famgui.ui.app import run

    return run(library, folders, models)


if __name__ == "__main__":
    main()
