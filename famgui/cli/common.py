"""What the commands share: options, opening the library, and printing."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from famgui.domain.errors import FamguiError, QueryError, StorageError
from famgui.domain.people import ModelKind
from famgui.domain.query import Query
from famgui.i18n import ENGLISH, _, joined, speaking, translated
from famgui.i18n.choice import chosen
from famgui.library.library import Library

if TYPE_CHECKING:
    from rich.progress import Progress

LibraryOption = Annotated[
    Path | None,
    Option("--library", envvar="FAMGUI_LIBRARY", metavar="DIR", help="Use this library, not your usual one."),
]
ModelsOption = Annotated[
    str | None,
    Option(
        "--models",
        envvar="FAMGUI_MODELS",
        metavar="DIR",
        help="A folder that holds the two face models, or 'builtin' for those that need no download.",
    ),
]


def _in_english(context: Context, as_json: bool) -> bool:
    """JSON is the same in every language. What the user is told meanwhile, `say` translates."""
    if as_json:
        context.with_resource(speaking(ENGLISH))
    return as_json


JsonOption = Annotated[bool, Option("--json", help="Print JSON, not a table.", callback=_in_english)]
PersonArgument = Annotated[str, Argument(metavar="PERSON", help="An id or a name.")]
QueryArgument = Annotated[list[str] | None, Argument(metavar="QUERY", help="A search, such as: Ann at 3")]

SHOWN_AROUND = 60  # characters either side of the error in a search
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@contextmanager
def opened(folder: Path | None) -> Iterator[Library]:
    with Library(folder) as library:
        if library.notice:
            say(library.notice)
        before = library.browse.stamp()
        yield library
        if library.browse.stamp() != before:
            _keep_current(library)


def _keep_current(library: Library) -> None:
    try:
        for message in library.upkeep.keep_current():
            say(message)
    except StorageError as error:
        say(_("The change is saved, but no backup of it could be made. {reason}").format(reason=error))


def models_from(option: str | None) -> Path | str | None:
    return Path(option) if option and option != ModelKind.BUILTIN else option or None


def query_from(library: Library, words: list[str] | None) -> Query:
    text = " ".join(words or ())
    try:
        understood = library.search.read(text)
    except QueryError as error:
        start = max(0, error.start - SHOWN_AROUND)
        marks = " " * (error.start - start) + "^" * max(1, min(error.end - error.start, SHOWN_AROUND))
        shown = printable(text[start : error.start + SHOWN_AROUND])
        raise FamguiError(joined("\n  ", (str(error), shown, marks))) from error
    for note in understood.notes:
        say(note)
    return understood.query


def printable(value: object) -> str:
    """A file name or caption must not be able to steer the terminal."""
    text = "" if value is None else str(value)
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


def say(message: str) -> None:
    """Progress and warnings."""
    print("\n".join(map(printable, translated(message, chosen()).splitlines())), file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value, default=str))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Plain columns, since Rich's tables take a minute over 100,000 rows."""
    from rich.cells import cell_len

    lines = [list(headings), *(list(map(printable, row)) for row in rows)]
    columns = []
    for cells in zip(*lines, strict=True):
        sizes = [len(cell) if cell.isascii() else cell_len(cell) for cell in cells]
        width = max(sizes)
        columns.append([cell + " " * (width - size) for cell, size in zip(cells, sizes, strict=True)])
    print("\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True)))


def progress_bar() -> "Progress":
    """Shown only on a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    console = Console(stderr=True, markup=False, highlight=False)
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
