"""Files for the clipboard and for a drag into another program."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import mkdtemp

from famgui.domain.exports import ExportItem, ExportOptions
from famgui.domain.withheld import Withheld
from famgui.library.export.copies import write_copy
from famgui.library.export.items import without_withheld
from famgui.library.export.names import safe_name


def files_for(items: Iterable[ExportItem], withheld: Withheld, scratch: Path) -> list[Path]:
    """Each photo's own file or, for an edited one or a print, an exported copy under `scratch`."""
    return [_copy(item, withheld, scratch) if item.differs_from_file else item.source for item in items]


def _copy(item: ExportItem, withheld: Withheld, scratch: Path) -> Path:
    item, folder = without_withheld(item, withheld), Path(mkdtemp(dir=scratch))
    (work := folder / ".new").mkdir()
    ((suffix, file),) = write_copy(item, ExportOptions(), withheld, work / "copy").items()
    return file.rename(folder / safe_name(item.relative.stem, suffix))
