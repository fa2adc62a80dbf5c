"""Commands that list and set places."""

from typing import Annotated

from typer import Argument

from famgui.cli.applying import NONE, PhotosArgument, apply, photo_ids
from famgui.cli.common import (
    JsonOption,
    LibraryOption,
    QueryArgument,
    opened,
    print_json,
    print_table,
    query_from,
)
from famgui.i18n import _
from famgui.i18n.formats import place_name


def place(
    name: Annotated[
        str,
        Argument(help="A town, region or country, such as 'Paris, Texas'; none; or reset for the file's."),
    ],
    photos: PhotosArgument,
    library: LibraryOption = None,
) -> None:
    """Say where photos were taken."""
    if name == "reset":
        return apply(library, lambda it: it.correct.reset_places(photo_ids(it, photos)))
    return apply(
        library,
        lambda it: it.correct.place(photo_ids(it, photos), None if name == NONE else it.places.find(name)),
    )


def places(query: QueryArgument = None, library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """List the places of the photos that match a search, or of all."""
    with opened(library) as it:
        countries = it.places.overview(query_from(it, query)).countries
    rows = [
        (at.town, at.region, at.country, photos) for counts in countries.values() for at, photos in counts
    ]
    if as_json:
        print_json([dict(zip(("town", "region", "country", "photos"), row, strict=True)) for row in rows])
    else:
        named = ([*(name and place_name(name, row[2]) for name in row[:3]), row[3]] for row in rows)
        print_table((_("Town"), _("Region"), _("Country"), _("Photos")), named)


COMMANDS = place, places
