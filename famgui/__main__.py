"""The `famgui` command: the window, unless a command is named."""

import multiprocessing
import os
import sys
from pathlib import Path


def main() -> None:
    multiprocessing.freeze_support()
    # Inference works on small matrices, and every core has a worker already.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imported here because every worker process imports this module.
    from famgui.cli.app import run

    sys.exit(run(sys.argv[1:], _open_window))


def _open_window(library: Path | None, folders: list[Path], models: Path | str | None) -> int:
    from famgui.ui.app import run

    return run(library, folders, models)


if __name__ == "__main__":
    main()
