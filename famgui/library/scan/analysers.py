"""The analysers besides that of faces. Each is run, resumed and redone by itself."""

from collections.abc import Generator

from famgui.catalog.database import Catalog
from famgui.catalog.details import PhotoState
from famgui.domain.reports import Report
from famgui.library.scan.jobs import Analyser
from famgui.media.versions import fingerprints

# Deleted photos too: their corrections pass to a version that takes their place.
FINGERPRINT = Analyser(
    "fingerprint", str(fingerprints.VERSION), fingerprints.fingerprint, 200, tuple(PhotoState)
)


def slow_analysers(catalog: Catalog, may_download: bool) -> Generator[Report, None, list[Analyser]]:
    """Those that are turned on, once their models are there. They run after the scan has named everyone."""
    yield from ()
    return []
