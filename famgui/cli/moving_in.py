"""The command that says what has come from other programs, and what else there is."""

from famgui.cli.common import JsonOption, LibraryOption, opened, print_json, printable, say
from famgui.i18n import _


def sources(library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """Say what has come from other photo programs, and what is on this computer to add."""
    with opened(library) as it:
        arrived, offers = it.moving_in.arrived(), it.moving_in.offers()
    if as_json:
        found = [{"program": offer.program, "paths": list(map(str, offer.paths))} for offer in offers]
        print_json({"arrived": [each._asdict() for each in arrived], "found": found})
        return
    for each in arrived:
        print(each.text)
    for offer in offers:
        name = offer.program.label if offer.program else _("Your pictures")
        for path in offer.paths:
            print(printable(f"{name}: {path}"))
    if offers:
        say(_("To add any of these: famgui index PATH"))
    elif not arrived:
        say(_("Nothing new was found in Pictures, in Downloads or on the desktop."))


COMMANDS = (sources,)
