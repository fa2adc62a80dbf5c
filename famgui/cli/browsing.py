"""Commands that go through many photos: their keywords, the best of them, and those without a date."""

import sys
from typing import Annotated

from typer import Option

from famgui.cli.applying import apply
from famgui.cli.common import (
    JsonOption,
    LibraryOption,
    QueryArgument,
    opened,
    print_json,
    print_table,
    printable,
    query_from,
    say,
)
from famgui.domain.dates import parse_date
from famgui.domain.errors import Refused
from famgui.i18n import _, listed, ngettext
from famgui.library.best_of.best_of import USUAL_COUNT
from famgui.library.library import Library

SKIP, QUIT = "s", "q"


def keywords(library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """List the keywords."""
    with opened(library) as it:
        found = it.browse.keyword_list()
    if as_json:
        print_json([{"keyword": each.word, "photos": each.photos, "cover": each.cover} for each in found])
    else:
        print_table((_("Photos"), _("Keyword")), ((each.photos, each.word) for each in found))


def best_of(
    query: QueryArgument = None,
    count: Annotated[int, Option(metavar="N", help="About how many.")] = USUAL_COUNT,
    album: Annotated[str | None, Option(metavar="TITLE", help="Make a new album of them.")] = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Pick the best photos of a search, so that everyone appears and no moment repeats."""
    with opened(library) as it:
        picked = it.best_of.pick(query_from(it, query), count)
        if album is not None:
            say(it.correct.create_album(album, picked.photos).report)
        found = it.browse.photos(picked.photos)
    if picked.left_out:
        say(_("No room for {names}.").format(names=listed(person.label for person in picked.left_out)))
    photos = [found[photo] for photo in picked.photos]
    if as_json:
        print_json([{"id": photo.id, "path": photo.path} for photo in photos])
    else:
        rows = ((photo.id, photo.date and photo.date.text, photo.path) for photo in photos)
        print_table((_("Id"), _("Date"), _("Path")), rows)


def date_prints(query: QueryArgument = None, library: LibraryOption = None) -> None:
    """Ask for the date of each undated photo in turn. Each answer sharpens the next estimates."""

    def ask_all(it: Library) -> str:
        box, count = it.dating.undated(query_from(it, query)), 0
        if not box:
            return _("Every photo has a date.")
        say(_("Enter accepts the estimate, {skip} skips and {quit} stops.").format(skip=SKIP, quit=QUIT))
        for index in range(len(box)):
            if (is_dated := _ask(it, box, index)) is None:
                break
            count += is_dated
        return ngettext("Dated {count:,} photo", "Dated {count:,} photos", count).format(count=count)

    apply(library, ask_all)


def _ask(library: Library, box: list[int], index: int) -> bool | None:
    """Whether the photo was given a date, or None to stop."""
    estimate, photo = library.dating.propose(box, index).date, library.browse.photos([box[index]])[box[index]]
    while True:
        prompt = f"{index + 1}/{len(box)} {photo.named(photo.path)} [{estimate.text if estimate else '?'}] "
        print(printable(prompt), end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        if not line or (typed := line.strip()).lower() == QUIT:
            return None
        try:
            if typed.lower() == SKIP or not (
                date := parse_date(typed, library.browse.people()) if typed else estimate
            ):
                return False
            library.correct.date([photo.id], *date)
        except Refused as error:
            say(str(error))
        else:
            library.infer()
            return True


COMMANDS = (keywords, best_of, date_prints)
