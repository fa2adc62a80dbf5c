"""Google splits a Takeout wherever a part is full, so a photo's JSON may be in another part."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from famgui.media import zips

MOST_NEIGHBOURS = 2000  # beside a part; Downloads holds much else


def same_folder_elsewhere(folder: Path) -> list[Path]:
    """In the other parts: zips or folders side by side, each with or without Takeout's own top folder."""
    if not folder.parent.name.startswith("Google"):  # the rest is in the language of the account
        return []
    top, found = folder.parent.parent, []
    for part in (top, top.parent) if top.name.lower().startswith("takeout") else (top,):
        for other in _parts_in(part.parent):
            for inside in (other, other / "Takeout"):
                with suppress(OSError):
                    zips.stat(candidate := inside / folder.parent.name / folder.name)
                    found.append(candidate)
    return sorted(set(found) - {folder})


def _parts_in(folder: Path) -> list[Path]:
    try:
        return _listed(folder, zips.stat(folder).st_mtime_ns)
    except OSError:
        return []


@lru_cache(maxsize=16)
def _listed(folder: Path, modified_ns: int) -> list[Path]:
    entries = sorted(zips.entries(folder), key=lambda entry: not entry.name.lower().startswith("takeout"))
    return [Path(it.path) for it in entries[:MOST_NEIGHBOURS] if it.is_dir() or zips.is_download(it.name)]
