"""Settings for famgui's own processes. This module stays light, as each of them starts by importing it."""

import gc
import os
import threading

# Reading 100,000 rows makes Python's default collect so often that it takes half as long again.
OBJECTS_A_COLLECTION = 50_000


def tune() -> None:
    """Call it before NumPy is imported. Matrices here are small, and every core has a worker already."""
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    gc.set_threshold(OBJECTS_A_COLLECTION)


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
