"""The commands that thin out photos."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from famgui.cli.applying import PhotoArgument, PhotosArgument, apply, photo_id
from famgui.cli.common import (
    JsonOption,
    LibraryOption,
    QueryArgument,
    opened,
    print_json,
    print_table,
    printable,
    progress_bar,
    query_from,
    say,
)
from famgui.cli.files import is_confirmed
from famgui.domain.deletion import Deleted, Deletion, FileKind
from famgui.domain.errors import Refused
from famgui.i18n import _, ngettext, pgettext
from famgui.library.library import Library

YesOption = Annotated[bool, Option("--yes", help="Do not ask first.")]
VersionsOption = Annotated[
    bool,
    Option("--versions", help="Also the resized and edited versions that famgui takes for the same shots."),
]


def delete(
    photos: PhotosArgument,
    versions: VersionsOption = False,
    yes: YesOption = False,
    library: LibraryOption = None,
) -> None:
    """Move photos to the bin, with their copies, partners and sidecars. `undo` brings them back."""
    _delete(library, lambda it: ([photo_id(it, photo) for photo in photos], []), versions, yes)


def empty_archive(
    everything: Annotated[
        bool, Option("--all", help="Also what another program or an older famgui archived.")
    ] = False,
    versions: VersionsOption = False,
    yes: YesOption = False,
    library: LibraryOption = None,
) -> None:
    """Delete all archived photos."""

    def choose(it: Library) -> tuple[list[int], list[int]]:
        own, rest = it.deleting.archived()
        return (own + rest, []) if everything else (own, rest)

    _delete(library, choose, versions, yes)


def _delete(
    folder: Path | None, choose: Callable[[Library], tuple[list[int], list[int]]], versions: bool, yes: bool
) -> None:
    """`choose` gives the photos to delete, and the archived ones that are spared."""
    with opened(folder) as it:
        chosen, spared = choose(it)
        if not chosen and not spared:
            say(_("Nothing is archived."))
            return
        plan = it.deleting.plan(chosen)
        if versions:
            plan = it.deleting.plan([*plan.photos, *plan.versions])
        _list(it, plan, set(spared).difference(plan.photos, plan.versions))
        if plan.is_empty:
            raise Refused(_("Nothing was deleted."))
        if not is_confirmed(yes):
            return
        deleted = _carry_out(it, plan)
        for path, reason in deleted.problems:
            say(printable(f"{path}: {reason}"))
        say(deleted.summary)
        it.infer()
    if deleted.problems or plan.staying_photos:
        raise Exit(1)


def _list(it: Library, plan: Deletion, spared: set[int]) -> None:
    goes, stays = pgettext("file", "goes"), pgettext("file", "stays")
    rows = [(f.photo, stays if f.reason else goes, f.kind.label, f.path, f.reason) for f in plan.files]
    guessed = _("It is only guessed to be the same shot")
    rows += [
        (file.photo, stays, pgettext("kind of file", "Version"), file.path, guessed)
        for file in it.browse.files(plan.versions)
    ]
    not_asked = _("You may have meant to keep it. Add --all to delete it too")
    rows += [
        (photo.id, stays, FileKind.ORIGINAL.label, photo.path, not_asked)
        for photo in it.browse.photos(spared).values()
    ]
    print_table((_("Photo"), "", _("Kind"), _("Path"), _("Why it stays")), rows)
    for note in plan.notes:
        say(note)
    if count := len(plan.versions):
        text = ngettext(
            "{count:,} other version stays. Add --versions to delete it too.",
            "{count:,} other versions stay. Add --versions to delete them too.",
            count,
        )
        say(text.format(count=count))


def _carry_out(it: Library, plan: Deletion) -> Deleted:
    with progress_bar() as bar:
        task = bar.add_task(_("Moving to the bin"), total=len(plan.going))

        def go_on(done: int) -> bool:
            bar.update(task, completed=done)
            return True

        return it.deleting.delete(plan, go_on)


def bursts(query: QueryArgument = None, library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """List the bursts, with the frame in which the family is sharpest and faces the camera."""
    with opened(library) as it:
        found = [(frames, it.bursts.suggest(frames)) for frames in it.bursts.among(query_from(it, query))]
        photos = it.browse.photos(suggested for _frames, suggested in found)
    if as_json:
        print_json([{"items": frames, "suggested": suggested} for frames, suggested in found])
    elif found:
        rows = ((len(frames), suggested, photos[suggested].path) for frames, suggested in found)
        print_table((_("Frames"), _("Suggested"), _("Path")), rows)
    else:
        say(_("No bursts were found."))


def keep(photo: PhotoArgument, library: LibraryOption = None) -> None:
    """Keep this frame of a burst, and archive the others."""
    apply(library, lambda it: it.correct.keep_only(chosen := photo_id(it, photo), it.bursts.of(chosen)))


COMMANDS = (delete, empty_archive, bursts, keep)
