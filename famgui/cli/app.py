"""The command line: its commands, and how their failures are told."""

import io
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from famgui.cli import (
    browsing,
    circles,
    correcting,
    culling,
    editing,
    export,
    files,
    index,
    listing,
    memories,
    moving_in,
    names,
    organizing,
    places,
    relatives,
    sidecars,
    social,
    tree,
    upkeep,
)
from famgui.cli.common import LibraryOption, ModelsOption, models_from, say
from famgui.cli.wording import run_translated
from famgui.domain.errors import DamagedLibrary, FamguiError
from famgui.i18n import _, choice, listed

OpenWindow = Callable[[Path | None, list[Path], Path | str | None], int]

HELP = """Works out who your family is from your photo folders, on your own computer.

With no command, `famgui [FOLDER...]` opens the window. Every command takes --library DIR and
--language CODE."""
_VALUED_OPTIONS = ("--library", "--models")


def _build(open_window: OpenWindow) -> typer.Typer:
    def window(
        folders: Annotated[list[Path] | None, typer.Argument(metavar="FOLDER")] = None,
        library: LibraryOption = None,
        models: ModelsOption = None,
    ) -> None:
        """Open the window, adding the folders."""
        raise typer.Exit(open_window(library, folders or [], models_from(models)))

    app = typer.Typer(
        help=HELP,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    _add(app, window, index.index, *listing.COMMANDS, *correcting.COMMANDS, *organizing.COMMANDS)
    _add(app, *editing.COMMANDS, *names.COMMANDS, *circles.COMMANDS)
    _add(app, social.graph, social.predict, social.events, export.export, *upkeep.COMMANDS)
    _add(
        app,
        tree.kin,
        tree.gedcom,
        tree.matches,
        tree.death,
        memories.memories,
        memories.film,
        *places.COMMANDS,
        sidecars.sidecars,
    )
    _add(app, *files.COMMANDS, *culling.COMMANDS, *moving_in.COMMANDS, *relatives.COMMANDS)
    _add(app, *browsing.COMMANDS)
    album = typer.Typer(help="Make and change albums.", rich_markup_mode=None)
    _add(album, *organizing.ALBUM_COMMANDS)
    app.add_typer(album, name="album")
    return app


def _add(app: typer.Typer, *commands: Callable[..., None]) -> None:
    for command in commands:
        # The whole first sentence, which the list of commands would cut short.
        summary = re.split(r"\.(?:\s|$)", command.__doc__ or "")[0] + "."
        app.command(command.__name__.rstrip("_").replace("_", "-"), short_help=summary)(command)


def _command_first(arguments: list[str], commands: set[str | None]) -> list[str]:
    """Options may come before the command, and with no command the window opens."""
    for at, word in enumerate(arguments):
        if word in ("-h", "--help"):
            return [word]
        if not word.startswith("-") and not (at and arguments[at - 1] in _VALUED_OPTIONS):
            if word in commands:
                end = at + (2 if word == "album" else 1)
                return [*arguments[at:end], *arguments[:at], *arguments[end:]]
            if word.isalpha() and not Path(word).exists():
                return [word]  # a mistyped command, for which Typer has suggestions
            break
    return ["window", *arguments]


def run(arguments: list[str], open_window: OpenWindow) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a pipe or file in a code page of one script. A path need not be valid text.
            encoding = "utf-8" if sys.platform == "win32" else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        arguments = choice.take_option(arguments)
    except LookupError as error:
        message = _("famgui does not speak “{name}”. Set --language or FAMGUI_LANGUAGE to {codes}.")
        say(message.format(name=error.args[0], codes=listed(choice.available(), either=True)))
        return 2
    if arguments == ["--version"]:
        from importlib.metadata import version

        print(f"famgui {version('famgui')}")
        return 0
    app = _build(open_window)
    arguments = _command_first(arguments, {"album", *(command.name for command in app.registered_commands)})
    call = app if choice.chosen() == choice.ENGLISH else partial(run_translated, app)
    try:
        try:
            call(arguments, prog_name="famgui")
        except DamagedLibrary:
            call(arguments, prog_name="famgui")  # opening the library again rebuilds it
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else 1
    except FamguiError as error:
        say(str(error))
        return 1
    return 0
