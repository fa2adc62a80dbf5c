"""Files for the clipboard and for a drag into another program."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import mkdtemp

from famgui.domain.exports import ExportItem, ExportOptions
from famgui.domain.withheld import Withheld
from famgui.library.export.copies import write_copy
from famgui.library.export.items import without_withheld
from famgui.library.export.names import safe_name
from famgui.media import zips
from famgui.media.pictures import reading_file
from famgui.media.read_only import is_read_only


def files_for(items: Iterable[ExportItem], withheld: Withheld, scratch: Path) -> list[Path]:
    """Each photo's own file or, for an edited one or a print, an exported copy under `scratch`."""
    return [
        _copy(item, withheld, scratch) if item.differs_from_file else own_file(item, scratch)
        for item in items
    ]


def own_file(item: ExportItem, scratch: Path) -> Path:
    """Other programs cannot look into a zip, and must not move a file out of a library."""
    if not is_read_only(item.source.parent):
        return item.source
    copy = Path(mkdtemp(dir=scratch), safe_name(item.relative.stem, item.source.suffix))
    with reading_file(), zips.opened(item.source) as original, copy.open("wb") as file:
        shutil.copyfileobj(original, file)
    return copy


def _copy(item: ExportItem, withheld: Withheld, scratch: Path) -> Path:
    item, folder = without_withheld(item, withheld), Path(mkdtemp(dir=scratch))
    (work := folder / ".new").mkdir()
    ((suffix, file),) = write_copy(item, ExportOptions(), withheld, work / "copy").items()
    return file.rename(folder / safe_name(item.relative.stem, suffix))
