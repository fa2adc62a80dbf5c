"""Settings for famgui's own processes. This module stays light, as each of them starts by importing it."""

import gc
import os
import sys
import threading
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from multiprocessing.context import BaseContext

# Reading 100,000 rows makes Python's default collect so often that it takes half as long again.
OBJECTS_A_COLLECTION = 50_000
SCAN_IMPORTS = ("famgui.library.scan.pool", "famgui.library.scan.worker", "famgui.vision.full")
EXPORT_IMPORTS = ("famgui.library.export.copies", "famgui.library.export.web.pictures")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def tune() -> None:
    """Call it before NumPy is imported. Matrices here are small, and every core has a worker already."""
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    # Or glibc hands a worker's freed arrays back to the system, and each new one costs many page faults.
    os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(32 * 2**20))
    os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(64 * 2**20))
    gc.set_threshold(OBJECTS_A_COLLECTION)


def start_picture_worker() -> None:
    import cv2  # door

    start_as_child()
    cv2.setNumThreads(1)  # every core has a worker already


def start_as_child() -> None:
    """A child ends with its parent, also when that is killed, and leaves Ctrl+C to it."""
    import multiprocessing
    import signal

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    tune()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()


def worker_context(imports: tuple[str, ...]) -> "BaseContext":
    """On Linux workers are forked from one process that has the `imports` of the first call, which starts it.

    Elsewhere a fork is not safe after those imports, so each worker makes its own.
    """
    import multiprocessing

    if sys.platform == "linux":
        from multiprocessing import forkserver

        forkserver.set_forkserver_preload(list(imports))
        with suppress(OSError):  # it needs a socket in the temporary folder, whose path may be too long
            forkserver.ensure_running()
            return multiprocessing.get_context("forkserver")
    return multiprocessing.get_context("spawn")
