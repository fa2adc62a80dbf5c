"""What the correcting commands share: finding their subjects, and telling what they did."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from famgui.cli.common import opened, printable, say
from famgui.domain.errors import StorageError
from famgui.domain.reports import Outcome
from famgui.i18n import _
from famgui.library.library import Library

NONE = "none"
PhotoArgument = Annotated[Path, Argument(metavar="PHOTO", help="A path, or an id from `famgui photos`.")]
PhotosArgument = Annotated[list[Path], Argument(metavar="PHOTO", help="Paths, or ids from `famgui photos`.")]
OffOption = Annotated[bool, Option("--off", help="Do the opposite.")]


def apply(folder: Path | None, correction: Callable[[Library], Outcome | str]) -> None:
    """The result is printed once it is stored, and before what follows from it is worked out."""
    with opened(folder) as library:
        outcome = correction(library)
        print(printable(outcome if isinstance(outcome, str) else outcome.report), flush=True)
        for doubt in () if isinstance(outcome, str) else outcome.doubts:
            say(_("This may be wrong: {doubt} Use “famgui undo” to take it back.").format(doubt=doubt))
        try:
            for line in library.infer().lines:
                print(printable(line))
        except StorageError as error:
            say(_("The correction is saved, but what follows from it is not. {reason}").format(reason=error))


def person_id(library: Library, person: str) -> int:
    return library.browse.find_person(person).id


def photo_id(library: Library, photo: Path) -> int:
    word = str(photo)
    if re.fullmatch(r"[0-9]{1,18}", word) and library.browse.photos([int(word)]):
        return int(word)
    return library.browse.photo_at(photo)


def photo_ids(library: Library, photos: list[Path]) -> list[int]:
    """A sheet that is split stands for its prints."""
    return library.browse.in_place_of_sheets(photo_id(library, photo) for photo in photos)
