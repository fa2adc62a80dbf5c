"""Commands that crop and enhance photos, and split scanned sheets. Each can be undone."""

from typing import Annotated

from typer import Argument, Option

from famgui.cli.applying import OffOption, PhotoArgument, PhotosArgument, apply, photo_id, photo_ids
from famgui.cli.common import LibraryOption, say
from famgui.domain.box import Box
from famgui.domain.edits import Outline
from famgui.domain.errors import Refused
from famgui.domain.people import ModelKind
from famgui.domain.reports import Outcome
from famgui.i18n import _
from famgui.library.library import Library
from famgui.library.scan.options import ScanOptions

Fraction = Annotated[float, Argument(help="A fraction of the whole upright picture, from 0 to 1.")]


def crop(
    photo: PhotoArgument,
    left: Fraction,
    top: Fraction,
    width: Fraction,
    height: Fraction,
    angle: Annotated[float, Option(metavar="DEGREES", help="Straighten: turn the picture clockwise.")] = 0.0,
    library: LibraryOption = None,
) -> None:
    """Crop and straighten a photo. The file stays as it is, and 0 0 1 1 shows all of it again."""
    apply(library, lambda it: it.correct.crop(photo_id(it, photo), Box(left, top, width, height), angle))


def enhance(
    photos: PhotosArgument,
    strength: Annotated[float, Option(help="From 0 to 1.")] = 1.0,
    off: OffOption = False,
    library: LibraryOption = None,
) -> None:
    """Correct the tone of photos, and bring back faded colour. The files stay as they are."""
    apply(library, lambda it: it.correct.enhance(photo_ids(it, photos), 0 if off else strength))


def split_prints(photos: PhotosArgument, off: OffOption = False, library: LibraryOption = None) -> None:
    """Make each print on scanned sheets a photo of its own. The files stay as they are."""

    def correction(it: Library) -> Outcome | str:
        sheets = {sheet.id: sheet for sheet in (it.prints.sheet(photo_id(it, photo)) for photo in photos)}
        if off:
            return it.correct.split_sheets(dict.fromkeys(sheets, ()))
        found: dict[int, list[Outline]] = {}
        for sheet in sheets.values():
            if sheet.prints:
                say(_("{path} is split already.").format(path=sheet.path))
            elif outlines := it.prints.find(sheet.id):
                found[sheet.id] = it.prints.upright(sheet.id, outlines)
            else:
                say(_("No prints were found on {path}.").format(path=sheet.path))
        if not found and all(sheet.prints for sheet in sheets.values()):
            return _("Nothing changed.")
        if not found:
            raise Refused(_("Nothing was split. In the window you can mark the corners yourself."))
        outcome = it.correct.split_sheets(found)
        _find_faces(it)
        return outcome

    apply(library, correction)


def _find_faces(library: Library) -> None:
    models = ModelKind.BUILTIN if library.browse.models() is ModelKind.BUILTIN else None
    for _report in library.scan_with(ScanOptions(models, may_download=False)):
        pass


COMMANDS = (crop, enhance, split_prints)
