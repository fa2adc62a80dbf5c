"""Commands that correct photos and put them in albums. Each can be undone."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from famgui.cli.applying import NONE, OffOption, PhotoArgument, PhotosArgument, apply, photo_id, photo_ids
from famgui.cli.common import JsonOption, LibraryOption, opened, print_json, print_table
from famgui.domain.dates import parse_date
from famgui.domain.errors import Refused
from famgui.domain.query import InAlbum
from famgui.domain.reports import Outcome
from famgui.i18n import _
from famgui.library.library import Library


def date(
    when: Annotated[
        str,
        Argument(
            help="1985, 'summer 1985', 'about 1985', 1985-06, 1985-06-30T14:00, none for unknown, or reset."
        ),
    ],
    photos: PhotosArgument,
    library: LibraryOption = None,
) -> None:
    """Fix the date of photos."""
    if when == "reset":
        return apply(library, lambda it: it.correct.reset_dates(photo_ids(it, photos)))
    if when == NONE:
        return apply(library, lambda it: it.correct.date(photo_ids(it, photos), None))

    def correction(it: Library) -> Outcome:
        try:
            moment, precision = parse_date(when, it.browse.people())
        except Refused as error:
            raise BadParameter(str(error)) from None
        return it.correct.date(photo_ids(it, photos), moment, precision)

    return apply(library, correction)


def rotate(
    photos: PhotosArgument,
    left: Annotated[bool, Option("--left", help="Turn the other way.")] = False,
    library: LibraryOption = None,
) -> None:
    """Show photos a quarter turn to the right. The files stay as they are."""
    apply(library, lambda it: it.correct.rotate(photo_ids(it, photos), -1 if left else 1))


def caption(text: str, photos: PhotosArgument, library: LibraryOption = None) -> None:
    """Give photos a caption. An empty one removes it."""
    apply(library, lambda it: it.correct.caption(photo_ids(it, photos), text))


def title(text: str, photos: PhotosArgument, library: LibraryOption = None) -> None:
    """Give photos a title. An empty one removes it."""
    apply(library, lambda it: it.correct.title(photo_ids(it, photos), text))


def keyword(
    words: Annotated[str, Argument(help="One, or several with commas between.")],
    photos: PhotosArgument,
    off: OffOption = False,
    library: LibraryOption = None,
) -> None:
    """Give photos keywords."""
    added, removed = ([], words.split(",")) if off else (words.split(","), [])
    apply(library, lambda it: it.correct.keywords(photo_ids(it, photos), added, removed))


def favourite(photos: PhotosArgument, off: OffOption = False, library: LibraryOption = None) -> None:
    """Mark photos as favourites."""
    apply(library, lambda it: it.correct.favourite(photo_ids(it, photos), not off))


def rate(
    stars: Annotated[int, Argument(min=0, max=5, help="From 1 to 5, or 0 for none.")],
    photos: PhotosArgument,
    library: LibraryOption = None,
) -> None:
    """Give photos stars."""
    apply(library, lambda it: it.correct.rate(photo_ids(it, photos), stars))


def archive(photos: PhotosArgument, off: OffOption = False, library: LibraryOption = None) -> None:
    """Put photos out of sight. The search `archived` finds them."""
    apply(library, lambda it: it.correct.archive(photo_ids(it, photos), not off))


def unstack(photos: PhotosArgument, library: LibraryOption = None) -> None:
    """Take photos out of their stacks."""
    apply(library, lambda it: it.correct.unstack(photo_ids(it, photos), whole=False))


def best(photo: PhotoArgument, library: LibraryOption = None) -> None:
    """Choose the version that stands for its stack."""
    apply(library, lambda it: it.correct.choose_best(photo_id(it, photo)))


def leave_out(folder: Path, off: OffOption = False, library: LibraryOption = None) -> None:
    """Leave a subfolder out of the library."""
    apply(library, lambda it: it.correct.exclude_folder(folder, not off))


def albums(library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """List the albums."""
    with opened(library) as it:
        found = it.browse.albums()
        if as_json:
            print_json(
                [album._asdict() | {"items": it.browse.timeline(InAlbum(album.id)).ids} for album in found]
            )
        else:
            print_table((_("Photos"), _("Title")), ((album.photos, album.title) for album in found))


def _album_id(library: Library, title: str) -> int:
    if (album := library.browse.find_album(title)) is None:
        raise Refused(_("There is no album called “{title}”.").format(title=title))
    return album.id


def add(title: str, photos: PhotosArgument, library: LibraryOption = None) -> None:
    """Add photos to the end of an album, which is made if it is new."""

    def correction(it: Library) -> Outcome:
        album, ids = it.browse.find_album(title), photo_ids(it, photos)
        return it.correct.add_to_album(album.id, ids) if album else it.correct.create_album(title, ids)

    apply(library, correction)


def remove(title: str, photos: PhotosArgument, library: LibraryOption = None) -> None:
    """Take photos out of an album."""
    apply(library, lambda it: it.correct.remove_from_album(_album_id(it, title), photo_ids(it, photos)))


def move(
    title: str,
    photos: PhotosArgument,
    before: Annotated[Path | None, Option(metavar="PHOTO", help="Without it, they go to the end.")] = None,
    library: LibraryOption = None,
) -> None:
    """Move photos within an album."""

    def correction(it: Library) -> Outcome:
        following = photo_id(it, before) if before else None
        return it.correct.move_in_album(_album_id(it, title), photo_ids(it, photos), following)

    apply(library, correction)


def cover(title: str, photo: PhotoArgument, library: LibraryOption = None) -> None:
    """Choose an album's cover."""
    apply(library, lambda it: it.correct.album_cover(_album_id(it, title), photo_id(it, photo)))


def rename(title: str, new_title: str, library: LibraryOption = None) -> None:
    """Rename an album."""
    apply(library, lambda it: it.correct.rename_album(_album_id(it, title), new_title))


def delete(title: str, library: LibraryOption = None) -> None:
    """Delete an album. Its photos stay in the library."""
    apply(library, lambda it: it.correct.delete_album(_album_id(it, title)))


COMMANDS = (date, rotate, caption, title, keyword, favourite, rate, archive, unstack, best, leave_out, albums)
ALBUM_COMMANDS = (add, remove, move, cover, rename, delete)
