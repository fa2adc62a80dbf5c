"""What a scan is asked to do."""

from dataclasses import dataclass
from pathlib import Path

from famgui.domain.people import Method


@dataclass(frozen=True)
class ScanOptions:
    models: Path | str | None = None  # a folder, "builtin", or None for the library's own choice
    method: Method | None = None  # None keeps the library's
    watched: bool = False  # by a window, so photos and people are shown as early as they can be
    may_download: bool = True
    thorough: bool = False  # whether a search for lying faces follows the scan
    arrivals: frozenset[Path] = frozenset()  # where given, all that changed since the last scan
