"""The command line's help and Typer's own words, in the user's language."""

import io
import re
import sys
from collections.abc import Iterator
from typing import Any

import typer

from famgui.domain.text import fold
from famgui.i18n import _, english, gettext, pgettext


def helps_in(command: Any) -> Iterator[tuple[Any, str]]:
    """Each object and attribute that holds a help text. The catalogues get these texts from here too."""
    holders = [(command, "help"), (command, "short_help"), *((each, "help") for each in command.params)]
    yield from (holder for holder in holders if getattr(*holder, None))
    for inner in getattr(command, "commands", {}).values():
        yield from helps_in(inner)


def as_message(text: str) -> str:
    """Without the line ends of a docstring, which the help wraps afresh."""
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text))


def _typers_words() -> list[str]:
    """Typer has no way to translate these, so they are recognised in what it writes."""
    return [
        pgettext("command line", "Usage:"),
        pgettext("command line", "Arguments:"),
        pgettext("command line", "Options:"),
        pgettext("command line", "Commands:"),
        pgettext("command line", "Error:"),
        pgettext("command line", "Show this message and exit."),
        pgettext("command line", "[required]"),
        pgettext("command line", "[default:"),
        pgettext("command line", "[env var:"),
        pgettext("command line", "Try '{command}' for help."),
        pgettext("command line", "Missing command."),
        pgettext("command line", "Missing argument '{name}'."),
        pgettext("command line", "Missing option '{name}'."),
        pgettext("command line", "Choose from:"),
        pgettext("command line", "No such command '{name}'."),
        pgettext("command line", "Did you mean {names}?"),
        pgettext("command line", "No such option:"),
        pgettext("command line", "(Possible options:"),
        pgettext("command line", "Invalid value for '{name}':"),
        pgettext("command line", "Invalid value:"),
        pgettext("command line", "'{value}' is not one of {choices}."),
        pgettext("command line", "Input should be a valid integer, unable to parse string as an integer"),
        pgettext("command line", "Input should be a valid number, unable to parse string as a number"),
        pgettext("command line", "Option '{name}' requires an argument."),
        pgettext("command line", "Option '{name}' does not take a value."),
        pgettext("command line", "Got unexpected extra argument(s)"),
    ]


def _reworded(text: str) -> str:
    text = text.replace("Value error, ", "")  # which says nothing in any language
    for own in _typers_words():
        pattern = re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+?)", re.escape(english(own))).replace(r"\ ", r"\s+")
        text = re.sub(pattern, lambda found, own=own: own.format(**found.groupdict()), text)  # type: ignore[misc]
    return text


def _translate_help(command: Any) -> None:
    in_english = command.get_help
    command.get_help = lambda context: _reworded(in_english(context))
    for inner in getattr(command, "commands", {}).values():
        _translate_help(inner)


def run_translated(app: typer.Typer, arguments: list[str], prog_name: str) -> None:
    """As calling the app, which also ends with SystemExit."""
    command = typer.main.get_command(app)
    for holder, name in helps_in(command):
        setattr(holder, name, gettext(as_message(getattr(holder, name))))
    _translate_help(command)
    try:
        sys.exit(command.main(arguments, prog_name=prog_name, standalone_mode=False) or 0)
    except typer.Abort:
        print(_("Cancelled."), file=sys.stderr)
        sys.exit(1)
    except typer.TyperException as error:
        error.show(shown := io.StringIO())  # type: ignore[attr-defined]
        print(_reworded(shown.getvalue()), end="", file=sys.stderr)
        sys.exit(error.exit_code)


def confirm(question: str, default: bool = False, abort: bool = False, err: bool = True) -> bool:
    """As `typer.confirm`, but it also takes the user's own yes and no."""
    yes, no = fold(pgettext("answer", "yes")), fold(pgettext("answer", "no"))
    letters = f"{yes[0].upper()}/{no[0]}" if default else f"{yes[0]}/{no[0].upper()}"
    answers = {"": default, "y": True, "yes": True, "n": False, "no": False}
    answers |= {yes: True, yes[0]: True, no: False, no[0]: False}
    typed = None
    while typed not in answers:
        typed = fold(typer.prompt(f"{question} [{letters}]", "", show_default=False, err=err))
    if abort and not answers[typed]:
        raise typer.Abort
    return answers[typed]
