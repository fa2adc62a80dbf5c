"""The command that brings the library up to date with its folders."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from famgui.cli.common import (
    JsonOption,
    LibraryOption,
    ModelsOption,
    models_from,
    opened,
    printable,
    progress_bar,
    say,
)
from famgui.cli.listing import print_people
from famgui.domain.errors import FamguiError
from famgui.domain.people import Method
from famgui.domain.reports import Finished, ModelsMissing, MovedIn, Notice, Phase, Progress
from famgui.i18n import _, ngettext
from famgui.library.library import Library
from famgui.library.scan.options import ScanOptions

MOST_LISTED = 50


def index(
    folders: Annotated[list[Path] | None, Argument(metavar="FOLDER")] = None,
    method: Annotated[Method, Option(help="famgui's own model, or the published one.")] = Method.JOINT,
    library: LibraryOption = None,
    models: ModelsOption = None,
    content: Annotated[
        bool | None,
        Option("--content/--no-content", help="Turn search by content on (one download of 813 MB) or off."),
    ] = None,
    content_model: Annotated[
        Path | None,
        Option(metavar="DIR", help="A folder that holds the model for --content, in place of the download."),
    ] = None,
    pets: Annotated[
        bool | None,
        Option(
            "--pets/--no-pets", help="Turn the search for dogs and cats on (one download of 302 MB) or off."
        ),
    ] = None,
    pet_models: Annotated[
        Path | None,
        Option(metavar="DIR", help="A folder that holds the models for --pets, in place of the download."),
    ] = None,
    again: Annotated[
        bool, Option("--again", help="Read every file's dates, captions and names again.")
    ] = False,
    thorough: Annotated[
        bool, Option("--thorough", help="Then also look for faces that lie on their side.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Add folders, scan for changes, and print the family."""
    if content is None and content_model:
        content = True
    if pets is None and pet_models:
        pets = True
    with opened(library) as it:
        it.upkeep.add_folders(folders or [])
        if not it.browse.folders():
            raise FamguiError(_("The library has no folders yet. Name one: famgui index FOLDER"))
        if again:
            it.upkeep.read_again()
        if content is not None:
            it.search.content.switch(content, content_model)
        if pets is not None:
            it.pets.switch(pets, pet_models)
        options = ScanOptions(models_from(models), method, thorough=thorough)
        with progress_bar() as bar, closing(it.scan_with(options)) as reports:
            task, finished, arrived = bar.add_task("", total=None), None, []
            for report in reports:
                if isinstance(report, Progress):
                    if report.phase is Phase.WAITING and not bar.tasks[0].description:
                        say(_("Another famgui is scanning this library. Waiting for it to finish."))
                    bar.update(
                        task, description=report.phase.label, completed=report.done, total=report.total
                    )
                elif isinstance(report, ModelsMissing):
                    say(
                        _("{reason} Carrying on with the built-in models, which are far weaker.").format(
                            reason=report.reason
                        )
                    )
                elif isinstance(report, Notice):
                    say(report.message)
                elif isinstance(report, MovedIn):
                    arrived.append(report.arrived)
                elif isinstance(report, Finished):
                    finished = finished or report
        assert finished
        _tell_of_scan(it, finished)
        for each in arrived:
            say(each.text)
        if content:
            _require_all_content(it)
        if pets:
            _require_all_pets(it)
        everyone = it.browse.people()
    if as_json:
        print_people(everyone, as_json)
        return
    known = [person for person in everyone if person.role or person.name or person.is_pet]
    known = known if any(person.role or person.name for person in known) else everyone
    print_people(known[:MOST_LISTED])
    if everyone and not any(person.role for person in everyone):
        say(_("No family stands out yet. To point to yours: famgui role PERSON ROLE"))
    if others := len(everyone) - len(known[:MOST_LISTED]):
        more = ngettext("{count} more person: famgui people", "{count} more people: famgui people", others)
        say(more.format(count=others))


def _require_all_content(library: Library) -> None:
    done, total = library.search.content.coverage()
    if done < total:
        message = _("Search by content covers {done} of {total} photos. Run this again to carry on.")
        raise FamguiError(message.format(done=done, total=total))


def _require_all_pets(library: Library) -> None:
    done, total = library.pets.coverage()
    if done < total:
        message = _("The search for pets covers {done:,} of {total:,} photos. Run this again to carry on.")
        raise FamguiError(message.format(done=done, total=total))


def _tell_of_scan(library: Library, finished: Finished) -> None:
    problems = sorted(library.browse.problems(), key=lambda problem: not problem.skipped)
    for problem in problems[:MOST_LISTED]:
        line = _("Skipped {path}: {reason}") if problem.skipped else _("{path}: {reason}")
        say(line.format(path=printable(problem.path), reason=problem.reason))
    if len(problems) > MOST_LISTED:
        say(_("{count} more: famgui problems").format(count=len(problems) - MOST_LISTED))
    for folder in library.browse.folders():
        if folder.offline:
            say(_("{path} is offline. Its photos stay in the library.").format(path=folder.path))
    summary = _("Photos: {photos}. Files read now: {read}. Other files left out: {left_out}.")
    say(summary.format(photos=library.browse.photo_count(), read=finished.read, left_out=finished.left_out))
