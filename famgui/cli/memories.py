"""Commands about memories."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from famgui.cli.common import JsonOption, LibraryOption, PersonArgument, opened, print_json, print_table, say
from famgui.domain.errors import FamguiError
from famgui.domain.memories import Memory
from famgui.i18n import _, pgettext


def _photos(memory: Memory) -> list[int]:
    return list({shown.photo: None for slide in memory.slides for shown in slide.pictures})


def memories(
    library: LibraryOption = None,
    as_json: JsonOption = False,
    on: Annotated[datetime | None, Option(formats=["%Y-%m-%d"], metavar="DAY", help="Not today.")] = None,
) -> None:
    """List today's memories."""
    with opened(library) as open_library:
        found = open_library.memories.all(on.date() if on else None)
    if as_json:
        print_json(
            [{"kind": m.kind, "title": m.title, "people": m.people, "photos": _photos(m)} for m in found]
        )
    else:
        rows = ((each.kind.heading, each.title, each.subtitle, len(_photos(each))) for each in found)
        print_table((pgettext("of memory", "Kind"), _("Title"), "", _("Photos")), rows)


def film(
    person: PersonArgument,
    file: Annotated[Path, Argument(metavar="FILE", help="A new file, NAME.mp4.")],
    library: LibraryOption = None,
) -> None:
    """Save a film of someone growing up, with the eyes aligned."""
    if file.suffix.lower() != ".mp4":
        raise FamguiError(_("End the file’s name with .mp4."))
    with opened(library) as open_library:
        memory = open_library.memories.growing_up(open_library.browse.find_person(person).id)
        open_library.social.save(file, open_library.memories.film(memory))
    say(_("Saved as {name}").format(name=file))
