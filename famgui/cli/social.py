"""Commands about events, the graph and who comes to what."""

from datetime import MAXYEAR, MINYEAR, datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from famgui.cli.common import JsonOption, LibraryOption, opened, print_json, print_table, say
from famgui.domain.errors import FamguiError
from famgui.domain.social import Basis, Graph, Predictor
from famgui.i18n import _, number, pgettext
from famgui.i18n.formats import with_separators
from famgui.library.library import Library

LINES_SHOWN, NAMES_SHOWN = 20, 6


def _year_option(name: str, help_text: str) -> object:
    return Option(name, min=MINYEAR, max=MAXYEAR, metavar="YEAR", help=help_text)


def _names(names: list[str]) -> str:
    more = len(names) - NAMES_SHOWN
    return ", ".join(names[:NAMES_SHOWN]) + (f" +{more}" if more > 0 else "")


def graph(
    library: LibraryOption = None,
    as_json: JsonOption = False,
    by: Annotated[Basis, Option(help="What two people share that joins them.")] = Basis.PHOTOS,
    since: Annotated[int | None, _year_option("--from", "Count only photos from this year on.")] = None,
    until: Annotated[int | None, _year_option("--to", "Count only photos up to this year.")] = None,
    output: Annotated[
        Path | None,
        Option(metavar="FILE", help="A new file: NAME.graphml for the graph, NAME.ged for the tree."),
    ] = None,
) -> None:
    """Show who goes with whom."""
    years = (since or MINYEAR, until or MAXYEAR) if since or until else None
    if years and years[0] > years[1]:
        raise FamguiError(_("The year after --from is later than the year after --to."))
    with opened(library) as open_library:
        found = open_library.social.graph(by, years)
        if output:
            _export(open_library, found, output)
        if as_json:
            print_json(open_library.social.node_link(found))
        elif not output:
            _print_graph(found)


def _export(library: Library, found: Graph, path: Path) -> None:
    match path.suffix.lower():
        case ".graphml":
            library.social.save(path, library.social.graphml(found))
        case ".ged":
            library.social.save(path, library.kin.gedcom())
        case _other:
            raise FamguiError(_("End the file’s name with .graphml or .ged. The window exports pictures."))
    say(_("Saved as {name}").format(name=path))


def _print_graph(found: Graph) -> None:
    name = {id_: person.label for id_, person in found.people.items()}
    print_table(
        (_("Network"), _("Nodes"), _("Edges"), _("Density"), _("Mean degree"), _("Mean weight")),
        (
            (basis, nodes, edges, with_separators(f"{density:.3g}"), number(degree, 1), number(weight, 1))
            for basis, (nodes, edges, density, degree, weight) in found.statistics.items()
        ),
    )
    print()
    circles = (
        (each.title, len(each.people), _names([name[id_] for id_ in each.people])) for each in found.circles
    )
    print_table((_("Circle"), _("People"), _("Who")), circles)
    print()
    lines = ((name[first], name[second], weight) for first, second, weight in found.lines[:LINES_SHOWN])
    print_table((_("Most together"), "", _("Photos") if found.basis is Basis.PHOTOS else _("Events")), lines)


def predict(
    text: Annotated[list[str], Argument(metavar="TEXT", help="What the event is, such as: birthday party")],
    library: LibraryOption = None,
    as_json: JsonOption = False,
    guests: Annotated[
        list[str] | None,
        Option("--with", metavar="PERSON", help="A known guest. May be given several times."),
    ] = None,
    top: Annotated[int, Option(min=1, metavar="N", help="List this many people.")] = 10,
    method: Annotated[Predictor, Option(help="famgui's own method, or a published one.")] = Predictor.DEFAULT,
) -> None:
    """List who usually comes to such an event, the likeliest first."""
    with opened(library) as open_library:
        known = [open_library.browse.find_person(guest) for guest in guests or ()]
        if hidden := next((person for person in known if person.hidden), None):
            raise FamguiError(
                _("{name} is hidden, and so takes no part in predictions.").format(name=hidden.label)
            )
        likely = open_library.social.predict(" ".join(text), [person.id for person in known], method, top)
    if likely and not likely[0].has_words and "".join(text).strip():
        say(_("No event has those words, so this goes by all events."))
    if as_json:
        print_json(
            [
                {
                    "person": who.id,
                    "name": who.name,
                    "score": score,
                    "came": came if has_words else 0,
                    "events": events if has_words else 0,
                    "reasons": [reason.factor for reason in reasons],
                }
                for who, score, came, events, has_words, reasons in likely
            ]
        )
    else:
        record = _("{came} of {events}")
        print_table(
            (_("Id"), _("Name"), _("Score"), _("Came to"), _("Why here")),
            (
                (
                    who.id,
                    who.label,
                    number(score, 2),
                    record.format(came=came, events=events),
                    "; ".join(reason.text for reason in reasons),
                )
                for who, score, came, events, _has_words, reasons in likely
            ),
        )


def events(library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """List the events, the newest first."""
    with opened(library) as open_library:
        cards = open_library.social.events()
        name = {person.id: person.label for person in open_library.browse.people(hidden=True)}
    if as_json:
        print_json(
            [
                vars(event)
                | {
                    "title": event.title or None,
                    "start": _iso(event.start),
                    "end": _iso(event.end),
                    "people": people,
                }
                for event, _cover, people in cards
            ]
        )
    else:
        print_table(
            (
                _("Id"),
                pgettext("first day", "From"),
                pgettext("last day", "To"),
                _("Photos"),
                _("Title"),
                _("Who"),
            ),
            (
                (
                    event.id,
                    *(at and at.date() for at in (event.start, event.end)),
                    event.photos,
                    event.title,
                    _names([name[id_] for id_ in people if id_ in name]),
                )
                for event, _cover, people in cards
            ),
        )


def _iso(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None
