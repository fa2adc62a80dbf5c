"""The commands that share photos with a relative's library, receive theirs, and settle differences."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from famgui.cli.applying import apply
from famgui.cli.common import (
    JsonOption,
    LibraryOption,
    ModelsOption,
    QueryArgument,
    models_from,
    opened,
    print_json,
    printable,
    progress_bar,
    query_from,
    say,
)
from famgui.cli.wording import confirm
from famgui.domain.errors import FamguiError
from famgui.domain.relatives import Arrival, Choices, Stage, Watcher
from famgui.domain.reports import ModelsMissing, Notice, Progress
from famgui.domain.text import name_key
from famgui.i18n import _, listed, ngettext
from famgui.library.library import Library


class Side(StrEnum):
    MINE = "mine"
    THEIRS = "theirs"


@contextmanager
def _watching() -> Iterator[Watcher]:
    with progress_bar() as bar:
        task = bar.add_task("", total=None)

        def watch(stage: Stage) -> None:
            bar.update(task, description=stage.text, completed=stage.done, total=stage.total or None)

        yield watch


def share(
    file: Annotated[Path, Argument(metavar="FILE", help="The file to write, such as ann.famshare.")],
    query: QueryArgument = None,
    size: Annotated[int | None, Option(metavar="PIXELS", help="Shrink photos to this longest side.")] = None,
    accept: Annotated[bool, Option("--accept", help="First accept the guesses about named people.")] = False,
    library: LibraryOption = None,
) -> None:
    """Write photos, with what you confirmed about them, for a relative who has famgui."""
    with opened(library) as it:
        chosen = query_from(it, query)
        if accept:
            it.correct.accept(chosen)
        guessed = it.exports.preview(chosen).guessed_faces
        with _watching() as watch:
            report = it.relatives.share(chosen, file, size, watch)
    for path, reason in report.skipped:
        say(printable(_("Skipped {path}: {reason}").format(path=path, reason=reason)))
    if guessed:
        say(_("Guesses left out (faces: {faces}). Add --accept to share them too.").format(faces=guessed))
    done = ngettext("Shared {count} photo in {path}", "Shared {count} photos in {path}", report.photos)
    print(printable(done.format(count=report.photos, path=report.path)))


def receive(
    file: Annotated[Path, Argument(metavar="FILE", help="A file from a relative's `famgui share`.")],
    destination: Annotated[Path, Argument(metavar="DEST", help="New photos go into a folder in this one.")],
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what would be added.")] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask first, also in a terminal.")] = False,
    apart: Annotated[
        list[str] | None, Option(metavar="NAME", help="Do not take this person of theirs for one of yours.")
    ] = None,
    everything: Annotated[
        bool, Option("--everything", help="Also what you took back, and smaller copies of your photos.")
    ] = False,
    library: LibraryOption = None,
    models: ModelsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add a relative's photos, and what they know, to your library. Undo takes it back."""
    with opened(library) as it:
        with _watching() as watch:
            delivery = it.relatives.open(file, watch)
            arrival = delivery.preview(choices := Choices(everything=everything), watch)
            if apart:
                arrival = delivery.preview(choices := Choices(_numbers(arrival, apart), everything), watch)
        if not as_json:
            print_arrival(arrival)
        if not dry_run:
            if not (yes or arrival.is_empty) and sys.stdin and sys.stdin.isatty():
                confirm(_("Add this to your library?"), default=True, abort=True, err=True)
            with _watching() as watch:
                arrival, outcome = delivery.accept(destination, choices, watch)
            if outcome and not as_json:
                print(printable(outcome.report), flush=True)
            if arrival.folder:
                say(printable(_("The new files are in {folder}.").format(folder=arrival.folder)))
            catch_up(it, models)
    if as_json:
        joins = [{"theirs": join.theirs, "ours": join.ours} for join in arrival.joins]
        print_json(vars(arrival) | {"joins": joins})


def _numbers(arrival: Arrival, names: list[str]) -> frozenset[int]:
    for name in names:
        if not any(name_key(join.theirs) == name_key(name) for join in arrival.joins):
            raise FamguiError(
                _("Nobody called {name} in the file is taken for one of your people.").format(name=name)
            )
    return frozenset(join.number for join in arrival.joins if name_key(join.theirs) in map(name_key, names))


def print_arrival(arrival: Arrival) -> None:
    lines = [_("This adds {things}.").format(things=listed(arrival.added))] if arrival.added else []
    lines += (join.text for join in arrival.joins)
    for line in [*([_("There is nothing new.")] if arrival.is_empty else lines), *arrival.remarks]:
        print(printable(line), flush=True)


def catch_up(library: Library, models: str | None) -> None:
    """Reads any new files, and works out what follows."""
    if library.upkeep.is_scan_due():
        with progress_bar() as bar, closing(library.scan(models_from(models))) as reports:
            task = bar.add_task("", total=None)
            for report in reports:
                if isinstance(report, Progress):
                    bar.update(
                        task, description=report.phase.label, completed=report.done, total=report.total
                    )
                elif isinstance(report, ModelsMissing | Notice):
                    say(report.message if isinstance(report, Notice) else report.reason)
    library.infer()


def settle(
    questions: Annotated[list[int], Argument(metavar="QUESTION", help="Numbers from `famgui review`.")],
    side: Annotated[Side, Argument(metavar="mine|theirs", help="Whose answer holds.")],
    library: LibraryOption = None,
) -> None:
    """Answer questions where a relative says otherwise than you."""
    apply(library, lambda it: it.relatives.disagreements.settle(questions, side is Side.THEIRS))


COMMANDS = (share, receive, settle)
